package editor

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
)

// A Confusion is one kind of difference between annotators, and where it is.
type Confusion struct {
	Name string // such as "obj / obl"
	Hits []Hit
}

// mostSorted is how many sentences Confusions looks at: a sitting's work, and about a second's wait.
const mostSorted = 1000

// Confusions sorts by kind the open differences of the next sentences in the
// queue, the commonest first, and hands them to show.
func (s *Session) Confusions(show func([]Confusion)) {
	// The open sentence is not opened again, which would hide a change made elsewhere from its next save.
	current, open, opts := s.Sheet.Task.ID, s.differences(), s.Options
	s.await(func() (func(), error) {
		queue, err := s.corpus.Queue()
		if at := slices.IndexFunc(queue, func(e Entry) bool { return e.ID == current }); len(queue) > mostSorted {
			at = min(max(at, 0), len(queue)-mostSorted)
			queue = queue[at : at+mostSorted]
		}
		scan := &Session{Options: opts, index: newIndex(nil)} // has no oracle, and saves nothing
		kinds := make(map[string][]Hit)
		for i := 0; i < len(queue) && err == nil; i++ {
			found := open
			if id := queue[i].ID; id != current {
				var task *Task
				if task, err = s.corpus.Open(id); err != nil {
					break
				}
				scan.show(&opened{task: task}, 0)
				found = scan.differences()
			}
			for _, hit := range found {
				kinds[hit.Reason] = append(kinds[hit.Reason], Hit{ID: hit.ID, Word: hit.Word})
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

// differences returns the sheet's open differences, each with its kind as its reason.
func (s *Session) differences() (hits []Hit) {
	for i, m := range s.Sheet.Marks {
		if m.Kind == Differs {
			hits = append(hits, Hit{ID: s.Sheet.Task.ID, Word: i + 1, Reason: s.confusion(i + 1)})
		}
	}
	return hits
}

// confusion names the kind of difference at a word.
func (s *Session) confusion(word int) string {
	sh := s.Sheet
	var columns []conllu.Column
	for i := range sh.Versions {
		columns = append(columns, s.Differences(&sh.Versions[i], word)...)
	}
	column := columns[0]
	switch {
	case slices.Contains(columns, conllu.ID):
		return "the words"
	case slices.Contains(columns, conllu.Deprel):
		column = conllu.Deprel
	case slices.Contains(columns, conllu.Head):
		return "head of " + sh.Sentence().Word(word).Deprel
	case column != conllu.UPOS && column != conllu.XPOS:
		return column.String()
	}
	values := []string{sh.Sentence().Word(word).Get(column)}
	for i := range sh.Versions {
		w, _ := sh.Versions[i].Word(word)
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
