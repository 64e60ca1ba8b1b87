package conllu

import (
	"strings"
	"testing"
)

func TestDropsNothing(t *testing.T) {
	const from = "# note = a\n1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\tde\tADP\t_\t_\t2\tcase\t_\t_\n2\tel\tel\tDET\tda\t_\t0\troot\t_\tGloss=the\n\n"
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"case", "case", true},
		{"case", "mark", true},
		{"ADP\t_", "ADP\tsp", true},
		{"\tda\t", "\t_\t", false},
		{"Gloss=the", "_", false},
		{"# note = a\n", "", false},
		{"# note = a\n", "# other = a\n", false},
		{"# note = a\n", "# note = a\n# newpar\n", false},
		{"1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n", "", false},
		{"the\n", "the\n3\tmar\t_\t_\t_\t_\t2\tdep\t_\t_\n", false},
	} {
		if got := DropsNothing(strings.Replace(from, c.old, c.new, 1), from); got != c.want {
			t.Errorf("with %q for %q: %v", c.new, c.old, got)
		}
	}
}
