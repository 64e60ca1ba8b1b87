package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	Undoable bool      `json:"-"`                 // it is a step that stands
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

// A Reader says who reads the log, and so what they may see, and whose part in it they want.
type Reader struct {
	Name      string
	Annotator string // "" for everyone's
}

// wants reports whether an event is the annotator's doing, or was done to their work.
func (r Reader) wants(e Event) bool {
	return r.Annotator == "" || e.Author == r.Annotator || e.Layer == r.Annotator
}

// check refuses an annotator who is not known, unless they have done something all the same, as an adjudicator has.
func (r Reader) check(p *campaign.Project, events []Event) ([]Event, error) {
	if len(events) == 0 && r.Annotator != "" {
		return events, p.CheckAnnotator(r.Annotator)
	}
	return events, nil
}

// Log returns the latest steps and edits, newest first.
func Log(p *campaign.Project, reader Reader, limit int) ([]Event, error) {
	events, err := latestEdits(p, reader, limit)
	if err != nil {
		return nil, err
	}
	steps, err := Steps(p)
	if err != nil {
		return nil, err
	}
	events = append(events, slices.DeleteFunc(steps, func(e Event) bool { return !reader.wants(e) })...)
	slices.SortStableFunc(events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	return reader.check(p, events[:min(limit, len(events))])
}

// Steps returns the project's steps, newest first.
func Steps(p *campaign.Project) (events []Event, _ error) {
	steps, err := store.Get(p.Store, (*store.Tx).Steps)
	undone := campaign.UndoneSteps(steps)
	for _, step := range slices.Backward(steps) {
		e := Event{Time: step.Time, Author: step.Author, Step: step.Number, Summary: fmt.Sprintf("%s (sentences: %d)", step.Name, step.Sentences)}
		if undone[step.Number] {
			e.State = "undone"
		}
		e.Undoable = step.Undoes == 0 && !undone[step.Number]
		events = append(events, e)
	}
	return events, err
}

// latestEdits returns up to limit edits, newest first.
func latestEdits(p *campaign.Project, reader Reader, limit int) ([]Event, error) {
	events := []Event{}
	err := edits(p, func(s *store.Sentence, rev *store.Revision) bool {
		if e := eventOf(s, rev); reader.wants(e) && (rev.Layer == reader.Name || !layers.Blind(s, reader.Name)) {
			events = append(events, e)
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

// SentenceLog returns the history of the sentences with a sent_id, oldest first.
func SentenceLog(p *campaign.Project, reader Reader, sentID string) ([]Event, error) {
	ids, err := p.Find(sentID)
	events := []Event{}
	for i := 0; i < len(ids) && err == nil; i++ {
		var more []Event
		more, err = sentenceLog(p, layers.Viewer{Name: reader.Name}, ids[i])
		events = append(events, slices.DeleteFunc(more, func(e Event) bool { return !reader.wants(e) })...)
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(events, func(e Event) bool { return e.Layer != reader.Name && e.Layer != layers.Auto }) {
		_ = p.Witness(reader.Name, ids) // whoever cannot write to the store cannot annotate either
	}
	return reader.check(p, events)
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

// Differences describes how one tree of a sentence differs from another: a word a line,
// and then comments, multiword tokens, empty nodes and extra columns.
func Differences(before, after *conllu.Sentence) []string {
	lines, sameWords := wordDifferences(before, after), before.SameWords(after)
	for _, d := range conllu.Diff(before, after) {
		ofWord := !d.IsComment() && d.Row.IsWord() && d.Column != conllu.Extra
		if !ofWord && (sameWords || !d.IsComment() || d.Name != "text") {
			lines = append(lines, Change(d))
		}
	}
	return lines
}

// Change describes a difference as a change from ours to theirs.
func Change(d conllu.Conflict) string {
	place := d.Label()
	if !d.IsComment() {
		place = fmt.Sprintf("%v %s: %s", d.Row, d.Form, place)
	}
	value := func(text string) string {
		if _, bare := conllu.SplitComment(text); d.IsComment() && bare != "" {
			return bare
		}
		return cmp.Or(text, "_")
	}
	return fmt.Sprintf("%s %s → %s", place, value(d.Ours), value(d.Theirs))
}

func wordDifferences(before, after *conllu.Sentence) (lines []string) {
	ids := before.Counterparts(after)
	paired := len(before.Words) == len(after.Words) && !slices.Contains(ids[1:], 0)
	old, now := 0, 0 // the last pair of words
	recut := func(oldEnd, nowEnd int) {
		if oldEnd > old || nowEnd > now {
			lines = append(lines, fmt.Sprintf("words at %d: %s → %s", now+1, forms(before.Words[old:oldEnd]), forms(after.Words[now:nowEnd])))
		}
	}
	for i, id := range ids {
		if id == 0 {
			continue
		}
		recut(i-1, id-1)
		old, now = i, id
		was, line := *before.Word(i), ""
		if !paired { // numbers change with the words
			was.Deps = after.Word(id).Deps
			if was.Head > 0 {
				was.Head = cmp.Or(ids[was.Head], after.Word(id).Head)
			}
		}
		for c := conllu.Form; c <= conllu.Misc; c++ {
			if from, to := was.Get(c), after.Word(id).Get(c); from != to && (c != conllu.Deps || line == "") {
				line += fmt.Sprintf(", %v %s → %s", c, cmp.Or(from, "_"), cmp.Or(to, "_"))
			}
		}
		if line != "" {
			lines = append(lines, fmt.Sprintf("%d %s:%s", id, after.Word(id).Form, line[1:]))
		}
	}
	recut(len(before.Words), len(after.Words))
	return lines
}

func forms(words []conllu.Word) string {
	quoted := make([]string, len(words))
	for i := range words {
		quoted[i] = "[" + words[i].Form + "]"
	}
	return cmp.Or(strings.Join(quoted, " "), "_")
}
