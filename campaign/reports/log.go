package reports

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// An Event is a line of the log: a step, a revision or a note.
type Event struct {
	Time     time.Time `json:"time"`
	Author   string    `json:"author"`
	Step     int       `json:"step,omitempty"`
	Sentence string    `json:"sentence,omitempty"`
	Layer    string    `json:"layer,omitempty"`
	State    string    `json:"state,omitempty"` // of a revision, draft or finished; of a step, undone
	Summary  string    `json:"summary"`
	Changes  []string  `json:"changes,omitempty"` // in one sentence's log, from the revision before
}

func eventOf(s *store.Sentence, rev *store.Revision) Event {
	e := Event{Time: rev.Time, Author: rev.Author, Step: rev.Step, Sentence: layers.NameOf(s), Layer: rev.Layer, Summary: layers.SummaryOf(rev)}
	if rev.Finished {
		e.State = treebank.Finished.String()
	} else if layers.IsPerson(rev.Layer) || rev.Layer == layers.Gold {
		e.State = treebank.Draft.String()
	}
	if e.Summary == e.State {
		e.Summary = ""
	}
	return e
}

// Log returns the latest steps and edits that name may see, newest first.
func Log(p *campaign.Project, name string, limit int) ([]Event, error) {
	events, err := latestEdits(p, name, limit)
	if err != nil {
		return nil, err
	}
	steps, err := store.Get(p.Store, (*store.Tx).Steps)
	undone := campaign.UndoneSteps(steps)
	for _, step := range slices.Backward(steps) {
		e := Event{Time: step.Time, Author: step.Author, Step: step.Number, Summary: fmt.Sprintf("%s (sentences: %d)", step.Name, step.Sentences)}
		if undone[step.Number] {
			e.State = "undone"
		}
		events = append(events, e)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	return events[:min(limit, len(events))], err
}

// latestEdits returns up to limit edits that name may see, newest first.
func latestEdits(p *campaign.Project, name string, limit int) ([]Event, error) {
	events := []Event{}
	err := edits(p, func(s *store.Sentence, rev *store.Revision) bool {
		if rev.Layer == name || !layers.Blind(s, name) {
			events = append(events, eventOf(s, rev))
		}
		return len(events) < limit
	})
	return events, err
}

// edits calls visit with the revisions that are part of no step, newest first and
// each with its sentence as it is now, until it returns false.
func edits(p *campaign.Project, visit func(*store.Sentence, *store.Revision) bool) error {
	for edits, err := range p.Store.Edits() {
		if err != nil {
			return err
		}
		ids := make([]treebank.ID, len(edits))
		for i, rev := range edits {
			ids[i] = rev.Sentence
		}
		sentences, err := p.Store.Sentences(ids)
		if err != nil {
			return err
		}
		for i, s := range sentences.All() {
			if !visit(s, edits[i]) {
				return nil
			}
		}
	}
	return nil
}

// SentenceLog returns all that name may see of the history of the sentences
// with a sent_id, oldest first.
func SentenceLog(p *campaign.Project, name, sentID string) ([]Event, error) {
	ids, err := p.Find(sentID)
	events := []Event{}
	for i := 0; i < len(ids) && err == nil; i++ {
		var more []Event
		more, err = sentenceLog(p, layers.Viewer{Name: name}, ids[i])
		events = append(events, more...)
	}
	return events, err
}

func sentenceLog(p *campaign.Project, v layers.Viewer, id treebank.ID) ([]Event, error) {
	return store.Get(p.Store, func(tx *store.Tx) ([]Event, error) {
		r, err := tx.Record(id)
		if err != nil {
			return nil, err
		}
		var events []Event
		seen := map[store.Seq]*conllu.Sentence{}
		for _, rev := range v.History(r) {
			e := eventOf(&r.Sentence, rev)
			seen[rev.Seq] = r.TreeOf(rev)
			if before := seen[max(rev.Parent, rev.Start)]; before != nil {
				e.Changes = Differences(before, seen[rev.Seq])
			}
			events = append(events, e)
		}
		notes, err := v.Notes(tx, r)
		for _, n := range notes {
			summary := [...]string{treebank.Flag: "flag", treebank.Resolve: "resolved", treebank.Rule: "ruling", treebank.Dismiss: "no error", treebank.Withdraw: "flag withdrawn", treebank.SendBack: "sent back to " + n.To}[n.Kind]
			if n.Word > 0 {
				summary += fmt.Sprint(" at word ", n.Word)
			}
			if n.Text != "" {
				summary += ": " + n.Text
			}
			events = append(events, Event{Time: n.Time, Author: n.Author, Sentence: layers.NameOf(&r.Sentence), Summary: summary})
		}
		slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
		return events, cmp.Or(err, r.Err())
	})
}

// Differences describes, a word a line, how one tree of a sentence differs from another.
func Differences(before, after *conllu.Sentence) []string {
	if !before.SameWords(after) {
		return []string{fmt.Sprintf("words: %d → %d: %s", len(before.Words), len(after.Words), after.Spell())}
	}
	var lines []string
	show := func(w *conllu.Word, c conllu.Column) string {
		if value := w.Get(c); value != "" {
			return value
		}
		return "_"
	}
	for i := range after.Words {
		was, is := &before.Words[i], &after.Words[i]
		line := ""
		for c := conllu.Lemma; c <= conllu.Misc; c++ {
			if was.Get(c) != is.Get(c) && (c != conllu.Deps || line == "") {
				line += fmt.Sprintf(", %v %s → %s", c, show(was, c), show(is, c))
			}
		}
		if line != "" {
			lines = append(lines, fmt.Sprintf("%d %s:%s", i+1, is.Form, line[1:]))
		}
	}
	return lines
}
