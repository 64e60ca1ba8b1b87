package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/treebank"
	"rehang/tui/widget"
)

// This file has the questions that list sentences, revisions and notes.

func (q *questions) askSearch() error {
	p := &picker{prompt: "Search", wide: true}
	p.refresh = func() { p.search = q.session.Searcher.Search(p.text()) }
	p.size = func() int { return len(p.search.Hits) }
	p.row = func(i int) line { return q.concordance(p.search.Hits[i]) }
	p.accept = func(i int) error {
		if i < 0 {
			return cmp.Or(p.search.Err, errors.New("nothing matches"))
		}
		q.session.StartWalk(p.text(), p.search.Hits, i)
		return nil
	}
	return q.ask(p)
}

// askPrecedent lists the gold uses of the word. Typing narrows them by label.
func (q *questions) askPrecedent() error {
	form, all := q.session.Buffer.Node().Form, q.session.Buffer.PrecedentHits()
	if len(all) == 0 {
		return fmt.Errorf("no other gold sentence has %q", form)
	}
	var hits []treebank.Hit
	p := &picker{prompt: "Precedents of " + form + ", with the label", wide: true, size: func() int { return len(hits) }}
	p.refresh = func() {
		hits = slices.DeleteFunc(slices.Clone(all), func(h treebank.Hit) bool { return !strings.HasPrefix(h.Reason, p.text()) })
	}
	p.row = func(i int) line { return q.concordance(hits[i]) }
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("no precedent has such a label")
		}
		q.session.StartWalk("precedents of "+form, hits, i)
		return nil
	}
	return q.ask(p)
}

// concordance shows a word between its neighbours, after its label, with its head lit.
func (q *questions) concordance(hit treebank.Hit) line {
	s := q.session.Searcher.Index.Peek(hit.ID)
	if s == nil || hit.Word > len(s.Words) {
		return newLine(span{"(changed since)", widget.FaintCell})
	}
	const labelWide = 13
	at := max(hit.Word, 1)
	w, room := s.Word(at), (q.window.Width-labelWide)*2/5
	styled := func(id int) span {
		switch id {
		case hit.Word:
			return span{s.Word(id).Form, widget.CurrentCell}
		case w.Head:
			return span{s.Word(id).Form, headStyle}
		}
		return span{s.Word(id).Form, widget.PlainCell}
	}
	first := at
	for ; first > 1 && q.window.Face.Width(s.Word(first-1).Form) < room; first-- {
		room -= q.window.Face.Width(s.Word(first-1).Form) + 1
	}
	label := ansi.TruncateWc(w.Deprel, labelWide-1, "…")
	spans := []span{{label, widget.LabelCell}, {strings.Repeat(" ", max(labelWide-q.window.Face.Width(label)+room, 0)), widget.PlainCell}}
	for id := first; id <= min(len(s.Words), at+q.window.Width/2); id++ {
		spans = append(spans, styled(id), span{" ", widget.PlainCell})
	}
	return newLine(spans...)
}

var stateSigns = [...]span{treebank.Untouched: {"  ", widget.PlainCell}, treebank.Draft: {"✎ ", widget.NotedCell}, treebank.Finished: {"✓ ", widget.GoodCell}}

func (q *questions) askSentence() error {
	p := &picker{prompt: "Sentence (id, words, " + strings.Join(advice.Filters, " ") + ")", wide: true}
	if q.window.Width < 100 {
		p.prompt = "Sentence (id, words, is:todo…)"
	}
	p.refresh = func() {
		p.search = q.session.Searcher.List(p.text(), &q.session.Queue)
		if p.text() == "" {
			n, _ := q.session.Queue.Find(q.session.Buffer.Task.ID)
			p.at = max(n-1, 0)
		}
	}
	p.size = func() int { return len(p.search.Hits) }
	p.row = func(i int) line {
		id := p.search.Hits[i].ID
		_, entry := q.session.Queue.Find(id)
		flag := span{"  ", widget.PlainCell}
		if entry.Flagged {
			flag = span{"⚑ ", widget.NotedCell}
		}
		s := cmp.Or(q.session.Searcher.Index.Peek(id), &conllu.Sentence{})
		wide := q.window.Width / 4
		name := tail(*q.window, s.ID(), wide)
		return newLine(stateSigns[entry.State], flag, span{name + strings.Repeat(" ", wide+2-q.window.Face.Width(name)), widget.FaintCell}, span{s.Text(), widget.PlainCell})
	}
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("no sentence matches")
		}
		q.session.Open(p.search.Hits[i].ID, 0)
		return nil
	}
	return q.ask(p)
}

// askRevision lists the history, and shows the tree of the selected revision.
func (q *questions) askRevision() error {
	q.session.History(func(all []treebank.Revision) {
		var shown []treebank.Revision
		p := &picker{prompt: "Restore a revision (type to filter)", size: func() int { return len(shown) }}
		who := func(r treebank.Revision) string {
			if r.Author == "" || r.Author == r.Layer {
				return r.Layer
			}
			return r.Layer + "/" + r.Author
		}
		p.refresh = func() {
			shown = slices.DeleteFunc(slices.Clone(all), func(r treebank.Revision) bool { return !strings.Contains(who(r)+" "+r.Summary, p.text()) })
		}
		p.row = func(i int) line {
			r, state := shown[i], span{" ", widget.PlainCell}
			if r.Finished {
				state = span{" ✓ ", widget.GoodCell}
			}
			return newLine(span{r.Time.Local().Format("01-02 15:04 "), widget.FaintCell}, span{who(r), widget.BoldCell}, state, span{r.Summary, widget.PlainCell})
		}
		p.detail = func(i, width int) []line {
			r := shown[i]
			return wrap(*q.window, width, span{who(r), widget.BoldCell}, r.Time.Local().Format("2006-01-02 15:04:05 ")+r.Summary, widget.PlainCell)
		}
		p.preview = func(i int) view { return previewOf(shown[i].Sentence, q.session.Buffer) }
		p.accept = func(i int) error {
			if i < 0 {
				return errors.New("no revision is chosen")
			}
			return q.session.Buffer.Restore(shown[i])
		}
		q.session.Fail(q.ask(p))
	})
	return nil
}

func (q *questions) askConfusion() error {
	if q.session.Role == editor.Annotating {
		return errors.New("only adjudication and review have differences to sort")
	}
	q.session.Confusions(func(kinds []editor.Confusion) {
		var options []option
		for _, c := range kinds {
			options = append(options, option{fmt.Sprintf("%4d  %s", len(c.Hits), c.Name), func() error { q.session.WorkThrough(c); return nil }})
		}
		if len(options) == 0 {
			q.session.Say("No difference is open.")
			return
		}
		q.session.Fail(q.askMenu("Kind of difference", options))
	})
	return nil
}

func (q *questions) askFlag() error {
	b := q.session.Buffer
	p := &picker{prompt: "Flag", variants: []string{"the word " + b.Node().Form, "the whole sentence"}}
	p.accept = func(int) error {
		note := treebank.Note{Kind: treebank.Flag, Text: strings.TrimSpace(p.text())}
		if p.variant == 0 {
			note.Word = b.Cursor.Word
		}
		q.session.Note(note)
		return nil
	}
	return q.ask(p)
}

// askResolve closes the thread, or for one annotator of several their part in it.
// An adjudicator may keep what they say as a ruling on the label, the word or both.
func (q *questions) askResolve() error {
	b := q.session.Buffer
	notes := []treebank.Note{{Kind: treebank.Resolve}}
	p := &picker{prompt: "Resolve", variants: []string{"the thread"}}
	switch own := func(flag treebank.Note) bool { return flag.Author == q.session.Name }; {
	case q.session.Role == editor.Adjudicating:
		variants, rulings := q.rulingVariants()
		p.variants, notes = append(p.variants, variants...), append(notes, rulings...)
	case !b.Flagged():
		return errors.New("this sentence has no open flag")
	case q.session.Files:
	case !slices.ContainsFunc(treebank.Flags(b.Notes), own):
		return errors.New("the flag is not yours; an adjudicator resolves it")
	default:
		p.prompt, p.variants[0], notes[0].Kind = "Withdraw", "your flag", treebank.Withdraw
	}
	p.accept = func(int) error {
		note := notes[p.variant]
		note.Text = strings.TrimSpace(p.text())
		if note.Kind == treebank.Rule && note.Text == "" {
			return errors.New("a ruling needs its words")
		}
		q.session.Note(note)
		return nil
	}
	return q.ask(p)
}

func (q *questions) askReason() error {
	if q.session.Role != editor.Adjudicating {
		return errors.New("only a decision has a reason; to leave a note, flag the sentence")
	}
	return q.askText("Reason for the decision", q.session.Buffer.Reason, func(text string) error {
		q.session.Buffer.Reason = strings.TrimSpace(text)
		return nil
	})
}
