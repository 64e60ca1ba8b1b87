package campaign_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/layers"
	"rehang/treebank"
)

// everything returns all that a project has to show.
func (f fixture) everything() string {
	status, err := f.Status()
	f.must(err)
	text, err := json.Marshal(status)
	f.must(err)
	for _, layer := range []string{layers.Auto, layers.Gold, "latest", "ann", "bob"} {
		text = append(text, f.exported(layer)...)
	}
	return string(text)
}

// TestAnyStepsAreUndoneExactly makes steps and undoes them at random, over
// people's work, and now and then goes on from a dump.
func TestAnyStepsAreUndoneExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	label := func() string { return []string{"nsubj", "obj", "obl"}[rng.IntN(3)] }
	tree := func(n int) string { return fmt.Sprintf("s%d w%[1]d/2/%s hoot/0/root", n, label()) }
	person := func() string { return []string{"ann", "bob"}[rng.IntN(2)] }
	f := newFixture(t, tree(0), tree(1), tree(2), tree(3), tree(4))
	f.sit("ann").finish(tree(0))
	f.sit("bob").finish(tree(0))
	f.sit("bob").draft(tree(1))
	f.sit("ann").note("s2", treebank.Flag, "hm")

	var before []string // each step that stands
	for op := range 80 {
		now, file, err := f.everything(), fmt.Sprint(op, ".conllu"), error(nil)
		stood := f.standingSteps()
		switch rng.IntN(9) {
		case 0:
			f.load(file, exchange.Options{}, tree(10+op), tree(100+op))
		case 1:
			f.load(file, exchange.Options{As: person()}, tree(rng.IntN(2)), tree(2+rng.IntN(3)))
		case 2:
			f.load(file, exchange.Options{Gold: true}, tree(rng.IntN(5)))
		case 3:
			_, err = f.Rewrite(t.Context(), relabel(label(), label()))
		case 4:
			_, _ = f.Assign(t.Context(), campaign.AssignOptions{Names: []string{"ann", "bob"}, Double: 50}) // there may be nothing left
		case 5:
			f.Project = f.throughADump()
			f.want("after a dump", f.everything(), now)
		default:
			if last := len(before) - 1; last >= 0 {
				_, err = f.Undo(t.Context(), 0, "lead")
				f.want(fmt.Sprint("after the undo at ", op), f.everything(), before[last])
				before = before[:last]
			}
		}
		f.must(err)
		if f.standingSteps() > stood {
			before = append(before, now)
		}
		f.must(f.Check(t.Context()))
		if t.Failed() {
			return
		}
	}
}

func (f fixture) standingSteps() int {
	steps, err := f.Steps()
	f.must(err)
	return len(steps)
}

// throughADump restores the project from its own dump, and opens it again.
func (f fixture) throughADump() *campaign.Project {
	var dump strings.Builder
	f.must(f.Dump(f.t.Context(), &dump))
	f.must(os.WriteFile(f.Path("dump"), []byte(dump.String()), 0o666))
	_, err := campaign.Restore(f.t.Context(), f.Dir, f.Path("dump"))
	f.must(err)
	p, err := campaign.Open(f.Dir)
	f.must(err)
	return p
}
