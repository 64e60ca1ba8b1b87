package tregex

import (
	"context"
	"fmt"
	"io"

	"rehang/converter/penn"
)

// CountAll resets m to t and returns the number of matches anywhere in it, up to [Many].
func (m *Matcher) CountAll(t *penn.Tree) (ways int64, err error) {
	m.Reset(t)
	for n := range t.Root.All() {
		ways = plus(ways, m.Count(n))
	}
	return ways, m.Err()
}

// maxShown bounds the output for one tree, which waits in memory for its turn.
const maxShown = 16 << 20

// A Printer appends to out a node at which the pattern matches.
type Printer func(out []byte, t *penn.Tree, n *penn.Node, matches []Match) []byte

// Search matches p against all the trees of r, on all cores and with Collins's
// heads, and returns the number of matches, up to [Many]. Unless show is nil,
// it writes to w what show makes of each matching node, in the order of the
// file; show is called concurrently.
func (p *Pattern) Search(ctx context.Context, r *penn.Reader, w io.Writer, show Printer) (int64, error) {
	var totals []*int64
	err := r.Stream(ctx, w, func() penn.Worker {
		m, total := p.Matcher(nil), new(int64)
		totals = append(totals, total)
		return func(out []byte, t *penn.Tree) ([]byte, error) {
			ways, err := m.CountAll(t)
			*total = plus(*total, ways)
			if ways == 0 || show == nil || err != nil {
				return out, err
			}
			m.Reset(t)
			limit := len(out) + maxShown
			for n := range t.Root.All() {
				if matches := m.Matches(n); len(matches) > 0 {
					out = show(out, t, n, matches)
				}
				if len(out) > limit {
					return out, fmt.Errorf("the matches in this tree come to over %d MiB of text: count them, or narrow the pattern", maxShown>>20)
				}
			}
			return out, m.Err()
		}
	})
	var sum int64
	for _, total := range totals {
		sum = plus(sum, *total)
	}
	return sum, err
}
