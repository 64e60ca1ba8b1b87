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
)

// This file has the commands that list sentences, revisions and notes.

func (e *Editor) askSearch() error {
	p := &picker{prompt: "Search", wide: true}
	p.refresh = func() { p.search = e.Search(p.text()) }
	p.size = func() int { return len(p.search.Hits) }
	p.row = func(i int) line { return e.concordance(p.search.Hits[i]) }
	p.accept = func(i int) error {
		if i < 0 {
			return cmp.Or(p.search.Err, errors.New("nothing matches"))
		}
		e.StartWalk(p.text(), p.search.Hits, i)
		return nil
	}
	return e.ask(p)
}

// askPrecedent lists the gold uses of the word. Typing narrows them by label.
func (e *Editor) askPrecedent() error {
	form, all := e.Sheet.Node().Form, e.PrecedentHits()
	if len(all) == 0 {
		return fmt.Errorf("no other gold sentence has %q", form)
	}
	var hits []editor.Hit
	p := &picker{prompt: "Precedents of " + form + ", with the label", wide: true, size: func() int { return len(hits) }}
	p.refresh = func() {
		hits = slices.DeleteFunc(slices.Clone(all), func(h editor.Hit) bool { return !strings.HasPrefix(h.Reason, p.text()) })
	}
	p.row = func(i int) line { return e.concordance(hits[i]) }
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("no precedent has such a label")
		}
		e.StartWalk("precedents of "+form, hits, i)
		return nil
	}
	return e.ask(p)
}

// concordance shows a word between its neighbours, after its label, with its head lit.
func (e *Editor) concordance(hit editor.Hit) line {
	s := e.Peek(hit.ID)
	if s == nil || hit.Word > len(s.Words) {
		return newLine(span{"(changed since)", faintStyle})
	}
	const labelWide = 13
	at := max(hit.Word, 1)
	w, room := s.Word(at), (e.width-labelWide)*2/5
	styled := func(id int) span {
		switch id {
		case hit.Word:
			return span{s.Word(id).Form, cursorStyle}
		case w.Head:
			return span{s.Word(id).Form, headStyle}
		}
		return span{s.Word(id).Form, plainStyle}
	}
	first := at
	for ; first > 1 && e.face.Width(s.Word(first-1).Form) < room; first-- {
		room -= e.face.Width(s.Word(first-1).Form) + 1
	}
	label := ansi.TruncateWc(w.Deprel, labelWide-1, "…")
	spans := []span{{label, labelStyle}, {strings.Repeat(" ", max(labelWide-e.face.Width(label)+room, 0)), plainStyle}}
	for id := first; id <= min(len(s.Words), at+e.width/2); id++ {
		spans = append(spans, styled(id), span{" ", plainStyle})
	}
	return newLine(spans...)
}

var stateSigns = [...]span{editor.Untouched: {"  ", plainStyle}, editor.Draft: {"✎ ", noteStyle}, editor.Finished: {"✓ ", goodStyle}}

func (e *Editor) askSentence() error {
	p := &picker{prompt: "Sentence (id, words, " + strings.Join(editor.Filters, " ") + ")", wide: true}
	if e.width < 100 {
		p.prompt = "Sentence (id, words, is:todo…)"
	}
	p.refresh = func() {
		if p.search = e.List(p.text()); p.text() == "" {
			n, _ := e.Position()
			p.at = max(n-1, 0)
		}
	}
	p.size = func() int { return len(p.search.Hits) }
	p.row = func(i int) line {
		id := p.search.Hits[i].ID
		entry, _ := e.Entry(id)
		flag := span{"  ", plainStyle}
		if entry.Flagged {
			flag = span{"⚑ ", noteStyle}
		}
		s := cmp.Or(e.Peek(id), &conllu.Sentence{})
		wide := e.width / 4
		name := e.tail(s.ID(), wide)
		return newLine(stateSigns[entry.State], flag, span{name + strings.Repeat(" ", wide+2-e.face.Width(name)), faintStyle}, span{s.Text(), plainStyle})
	}
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("no sentence matches")
		}
		e.Open(p.search.Hits[i].ID, 0)
		return nil
	}
	return e.ask(p)
}

// tail cuts an id to a width from the left, since its end is what tells it apart.
func (e *Editor) tail(id string, width int) string {
	if e.face.Width(id) <= width {
		return id
	}
	runes := []rune(id)
	for runes = runes[max(len(runes)-width, 0):]; len(runes) > 0 && e.face.Width(string(runes)) >= width; {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

// askRevision lists the history, and shows the tree of the selected revision.
func (e *Editor) askRevision() error {
	e.History(func(all []editor.Revision) {
		var shown []editor.Revision
		p := &picker{prompt: "Restore a revision (type to filter)", size: func() int { return len(shown) }}
		who := func(r editor.Revision) string {
			if r.Author == "" || r.Author == r.Layer {
				return r.Layer
			}
			return r.Layer + "/" + r.Author
		}
		p.refresh = func() {
			shown = slices.DeleteFunc(slices.Clone(all), func(r editor.Revision) bool { return !strings.Contains(who(r)+" "+r.Summary, p.text()) })
		}
		p.row = func(i int) line {
			r, state := shown[i], span{" ", plainStyle}
			if r.Finished {
				state = span{" ✓ ", goodStyle}
			}
			return newLine(span{r.Time.Local().Format("01-02 15:04 "), faintStyle}, span{who(r), boldStyle}, state, span{r.Summary, plainStyle})
		}
		p.detail = func(i, width int) []line {
			r := shown[i]
			return e.wrap(width, span{who(r), boldStyle}, r.Time.Local().Format("2006-01-02 15:04:05 ")+r.Summary, plainStyle)
		}
		p.preview = func(i int) view { return previewOf(shown[i].Sentence, e.Sheet) }
		p.accept = func(i int) error {
			if i < 0 {
				return errors.New("no revision is chosen")
			}
			return e.Restore(shown[i])
		}
		e.Fail(e.ask(p))
	})
	return nil
}

func (e *Editor) askConfusion() error {
	if e.Role == editor.Annotating {
		return errors.New("only adjudication and review have differences to sort")
	}
	e.Confusions(func(kinds []editor.Confusion) {
		var options []option
		for _, c := range kinds {
			options = append(options, option{fmt.Sprintf("%4d  %s", len(c.Hits), c.Name), func() error { e.WorkThrough(c); return nil }})
		}
		if len(options) == 0 {
			e.Say("No difference is open.")
			return
		}
		e.Fail(e.askMenu("Kind of difference", options))
	})
	return nil
}

func (e *Editor) askFlag() error {
	sh := e.Sheet
	p := &picker{prompt: "Flag", variants: []string{"the word " + sh.Node().Form, "the whole sentence"}}
	p.accept = func(int) error {
		note := editor.Note{Kind: editor.Flag, Text: strings.TrimSpace(p.text())}
		if p.variant == 0 {
			note.Word = sh.Cursor.Word
		}
		e.Note(note)
		return nil
	}
	return e.ask(p)
}

// askResolve closes the thread, or for one annotator of several their part in it.
// An adjudicator may keep what they say as a ruling on the label, the word or both.
func (e *Editor) askResolve() error {
	sh := e.Sheet
	w := sh.Node()
	notes := []editor.Note{{Kind: editor.Resolve}}
	p := &picker{prompt: "Resolve", variants: []string{"the thread"}}
	switch own := func(flag editor.Note) bool { return flag.Author == e.Name }; {
	case e.Role == editor.Adjudicating:
		p.variants = append(p.variants, "with a ruling on "+w.Deprel, "with a ruling on "+w.Form, "with a ruling on "+w.Form+" as "+w.Deprel)
		notes = append(notes, editor.Note{Kind: editor.Ruling, Label: w.Deprel}, editor.Note{Kind: editor.Ruling, Form: w.Form},
			editor.Note{Kind: editor.Ruling, Label: w.Deprel, Form: w.Form})
	case !sh.Flagged():
		return errors.New("this sentence has no open flag")
	case e.Files:
	case !slices.ContainsFunc(editor.Flags(sh.Notes), own):
		return errors.New("the flag is not yours; an adjudicator resolves it")
	default:
		p.prompt, p.variants[0], notes[0].Kind = "Withdraw", "your flag", editor.Withdraw
	}
	p.accept = func(int) error {
		note := notes[p.variant]
		if note.Text = strings.TrimSpace(p.text()); note.Kind == editor.Ruling && note.Text == "" {
			return errors.New("a ruling needs its words")
		}
		if note.Kind == editor.Ruling {
			note.Word = sh.Cursor.Word
		}
		e.Note(note)
		return nil
	}
	return e.ask(p)
}

func (e *Editor) askReason() error {
	if e.Role != editor.Adjudicating {
		return errors.New("only a decision has a reason; to leave a note, flag the sentence")
	}
	return e.askText("Reason for the decision", e.Sheet.Reason, func(text string) error {
		e.Sheet.Reason = strings.TrimSpace(text)
		return nil
	})
}
