package plain

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"rehang/treebank"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Each random sitting writes megabytes. -rapid.checks asks for more.
	if err := flag.Set("rapid.checks", "5"); err != nil {
		panic(err)
	}
	m.Run()
}

// shown returns all that the editor is told of the sentences before the last.
func (f *fixture) shown() string {
	var all strings.Builder
	queue := must(f.Queue())
	for _, e := range queue[:len(queue)-1] {
		task := must(f.Open(e.ID))
		fmt.Fprintln(&all, e.State, e.Flagged, task.Segment, task.Undone != nil, len(task.Notes), task.Start, task.Sentence)
		for _, r := range task.Own {
			fmt.Fprintln(&all, r.Action, r.Finished, r.Sentence)
		}
	}
	return all.String()
}

func TestWhateverWasSavedOutlastsAQuitOrACrash(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		last := rapid.SampledFrom([]string{strings.ReplaceAll(owls, "Owls", "Bees"), padding}).Draw(r, "last")
		f := open(t, owls+frogs+last)
		for range 25 {
			queue := must(f.Queue())
			at := rapid.IntRange(0, len(queue)-2).Draw(r, "sentence")
			// A split, a join or its undo may be refused, which changes nothing.
			switch id, step := queue[at].ID, rapid.IntRange(0, 8).Draw(r, "step"); step {
			case 0, 1:
				f.check(f.relabel(id, rapid.SampledFrom([]string{"nsubj", "obj"}).Draw(r, "label")))
			case 2:
				f.finish(id)
			case 3:
				f.check(f.Note(id, treebank.Note{}))
			case 4:
				_, _ = f.Split(id, 2)
			case 5:
				if at < len(queue)-2 {
					_, _ = f.Join(id)
				}
			case 6:
				_, _ = f.Unsegment(id)
			default:
				before := f.shown()
				if step == 7 {
					f.crash()
				}
				f.check(f.Close())
				f.open()
				if f.shown() != before {
					r.Fatalf("it was\n%s\nand is\n%s", before, f.shown())
				}
			}
		}
		f.check(f.Close())
		if !strings.HasSuffix(string(must(os.ReadFile(f.path))), last) {
			r.Fatal("the last sentence has changed")
		}
	})
}
