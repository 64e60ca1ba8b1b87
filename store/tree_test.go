package store

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestWhateverBboltWritesIsSound grows and shrinks a bucket through every shape:
// inline, one leaf, several levels, overflowing pages, and empty again. It fails
// if a new version of bbolt lays its pages out in another way.
func TestWhateverBboltWritesIsSound(t *testing.T) {
	db, rng, model := create(t), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	name := func(n int) string { return fmt.Sprintf("%04d%s", n, strings.Repeat("k", n%200)) }
	for round := range 60 {
		first, n, deleting := rng.IntN(2000), 1<<rng.IntN(11), rng.IntN(2) == 0
		if round%20 == 19 {
			first, n, deleting = 0, 4000, true
		}
		must(t, db.Update(func(tx *Tx) error {
			for i := first; i < first+n; i++ {
				if deleting {
					delete(model, name(i))
					tx.delete(modelBucket, name(i))
				} else {
					model[name(i)] = strings.Repeat("v", rng.IntN(1<<rng.IntN(14)))
					tx.put(modelBucket, name(i), []byte(model[name(i)]))
				}
			}
			return nil
		}))
		must(t, db.Copy(io.Discard))

		start := name(rng.IntN(3000))
		var before, after []string
		must(t, db.View(func(tx *Tx) error {
			for over, keys := range map[span]*[]string{{start: start, backwards: true}: &before, {start: start}: &after} {
				must(t, tx.scan(modelBucket, over, func(k, value string) (bool, error) {
					*keys = append(*keys, k)
					return value == model[k], nil
				}))
			}
			value, found, err := tx.get(modelBucket, start)
			if want, there := model[start]; value != want || found != there {
				t.Errorf("round %d: %.4s has %d bytes, want %d", round, start, len(value), len(want))
			}
			return err
		}))
		slices.Reverse(before)
		if !slices.Equal(append(before, after...), slices.Sorted(maps.Keys(model))) {
			t.Fatalf("round %d: %d and %d records, want %d", round, len(before), len(after), len(model))
		}
	}
}
