package editor

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rehang/editor/advice"
	"rehang/treebank"
)

func FuzzRescue(f *testing.F) {
	r := rescuer{dirs: []string{f.TempDir()}, owner: ".owner.json"}
	_ = r.keep([]job{{id: 1, before: tree(soup), change: &treebank.Change{Sentence: tree("a/0/root")}}}, errors.New("full")) // it names the file
	path := r.find()[0].path
	seed, _ := os.ReadFile(path)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		r.dirs = []string{t.TempDir()}
		if err := os.WriteFile(filepath.Join(r.dirs[0], filepath.Base(path)), data, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, found := range r.find() {
			for _, u := range found.Sentences {
				if e, here := u.locate(advice.NewIndex(nil), false); here && (len(e.base.Words) == 0 || len(e.mine.Words) == 0) {
					t.Errorf("an edit of no words: %+v", u)
				}
			}
		}
	})
}
