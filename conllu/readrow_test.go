package conllu

import (
	"slices"
	"strings"
	"testing"
)

func FuzzFieldEnds(f *testing.F) {
	f.Add("1\tOwls\t\t\x08\t\x89\x0a\t_")
	f.Add(strings.Repeat("ab\t\t\x08", 40))
	f.Fuzz(func(t *testing.T, line string) {
		var want []int
		for i, b := range []byte(line + "\t") {
			if b == '\t' {
				want = append(want, i)
			}
		}
		if got := fieldEnds(line, nil); !slices.Equal(got, want[:len(got)]) || len(got) < min(len(want), maxColumns+1) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
