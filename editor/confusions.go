package editor

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/treebank"
)

// A Confusion is one kind of difference between annotators, and where it is.
type Confusion struct {
	Name string // such as "obj / obl"
	Hits []treebank.Hit
}

// mostSorted is how many sentences Confusions looks at: a sitting's work, and about a second's wait.
const mostSorted = 1000

// Confusions sorts by kind the open differences of the next sentences in the
// queue, the commonest first, and hands them to show.
func (s *Session) Confusions(show func([]Confusion)) {
	// The open sentence is not opened again, which would hide a change made elsewhere from its next save.
	current, open, opts := s.Buffer.Task.ID, s.Buffer.differences(), s.Options
	s.Saver.await(func() (func(), error) {
		queue, err := s.corpus.Queue()
		if at := slices.IndexFunc(queue, func(e treebank.Entry) bool { return e.ID == current }); len(queue) > mostSorted {
			at = min(max(at, 0), len(queue)-mostSorted)
			queue = queue[at : at+mostSorted]
		}
		unadvised := host{hints: func(subject advice.Subject) Hints { return Hints{Advisor: advice.WithoutHints(subject)} }}
		kinds := make(map[string][]treebank.Hit)
		for i := 0; i < len(queue) && err == nil; i++ {
			found := open
			if id := queue[i].ID; id != current {
				var task *treebank.Task
				if task, err = s.corpus.Open(id); err != nil {
					break
				}
				found = newBuffer(task, 0, &opts, unadvised, nil).differences()
			}
			for _, hit := range found {
				kinds[hit.Reason] = append(kinds[hit.Reason], treebank.Hit{ID: hit.ID, Word: hit.Word})
			}
		}
		var list []Confusion
		for name, hits := range kinds {
			list = append(list, Confusion{name, hits})
		}
		slices.SortFunc(list, func(a, b Confusion) int { return cmp.Or(len(b.Hits)-len(a.Hits), strings.Compare(a.Name, b.Name)) })
		return func() { show(list) }, err
	})
}

// differences returns the open differences, each with its kind as its reason.
func (b *Buffer) differences() (hits []treebank.Hit) {
	for i, m := range b.Marks {
		if m.Kind == Differs {
			hits = append(hits, treebank.Hit{ID: b.Task.ID, Word: i + 1, Reason: b.Comparison.confusion(i + 1)})
		}
	}
	return hits
}

// confusion names the kind of difference at a word.
func (c *Comparison) confusion(word int) string {
	if d := c.disputeAt(word); d != nil {
		return d.origin.Label()
	}
	columns := c.Differing(word)
	column := columns[0]
	switch {
	case slices.Contains(columns, conllu.ID):
		return "the words"
	case slices.Contains(columns, conllu.Deprel):
		column = conllu.Deprel
	case slices.Contains(columns, conllu.Head):
		return "head of " + c.sentence.Word(word).Deprel
	case column != conllu.UPOS && column != conllu.XPOS:
		return column.String()
	}
	values := []string{c.sentence.Word(word).Get(column)}
	for i := range c.Versions {
		w, _ := c.Versions[i].Word(word)
		values = append(values, w.Get(column))
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " / ")
}

// WorkThrough visits the differences of one kind, and only those.
func (s *Session) WorkThrough(c Confusion) {
	s.StartWalk(c.Name, c.Hits, 0)
	s.walk.route, s.walk.byWord = true, true
}
