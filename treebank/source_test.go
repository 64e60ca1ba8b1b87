package treebank

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"rehang/conllu"
)

const count = 30_000 // sentences, which make several parts

func corpus(t *testing.T, last string) Files {
	t.Helper()
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "# sent_id = %d\n1\tw\t_\t_\t_\t_\t0\troot\t_\t_\n\n", i)
	}
	path := filepath.Join(t.TempDir(), "c.conllu")
	if err := os.WriteFile(path, []byte(text.String()+last), 0o600); err != nil {
		t.Fatal(err)
	}
	return Files{path}
}

func TestResultsComeInOrderUpToARefusal(t *testing.T) {
	seen := 0
	err := Each(t.Context(), corpus(t, "stray\n"), func(at Place, s *conllu.Sentence) error {
		if at.Line != 3*seen+1 || s.ID() != strconv.Itoa(seen) {
			t.Fatalf("sentence %d is from line %d", seen, at.Line)
		}
		seen++
		return nil
	})
	if problems, _ := errors.AsType[conllu.Problems](err); seen != count || len(problems) != 1 || problems[0].Line != 3*count+1 {
		t.Errorf("%d sentences, then %v", seen, err)
	}
}

func TestAnInterruptionIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	err := Each(ctx, corpus(t, ""), func(Place, *conllu.Sentence) error {
		seen++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || seen == count {
		t.Errorf("%d sentences, then %v", seen, err)
	}
}

func TestAVisitorsErrorNamesItsPlaceInEverySource(t *testing.T) {
	files := corpus(t, "")
	for want, src := range map[string]Source{files[0] + ":7: no": files, "sentence 2: no": Read(files[0])} {
		taken := 0
		err := src.Walk(t.Context(), func(at Place, _ *conllu.Sentence) (func() error, error) {
			if at.SentID == "2" {
				return nil, errors.New("no")
			}
			return func() error { taken++; return nil }, nil
		})
		if fmt.Sprint(err) != want || taken != 2 {
			t.Errorf("got %v after %d sentences, want %s", err, taken, want)
		}
	}
}
