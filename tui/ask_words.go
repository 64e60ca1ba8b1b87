package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/editor"
	"rehang/parser"
)

// This file has the commands that change one word, or which words there are.

func (e *Editor) nextMark(by int) error {
	if !e.Sheet.NextMark(by) {
		e.Say("No word here is in doubt.")
	}
	return nil
}

func (e *Editor) keep() error {
	if err := e.Keep(); err != nil {
		return err
	}
	return e.nextMark(1)
}

func (e *Editor) toHead() error {
	if head := e.Sheet.Node().Head; head > 0 {
		e.Sheet.GoWord(head)
	}
	return nil
}

// askChoice asks for one of choices by part of its name. What is typed can itself be chosen if isNew allows it.
func (e *Editor) askChoice(prompt string, choices []parser.Choice, isNew func(string) bool, accept func(string) error) error {
	var shown []parser.Choice
	p := &picker{prompt: prompt, numbered: true, size: func() int { return len(shown) }}
	p.refresh = func() {
		typed := strings.TrimSpace(p.text())
		shown = editor.Narrow(choices, typed)
		if typed != "" && isNew(typed) && (len(shown) == 0 || shown[0].Name != typed) {
			shown = append(shown, parser.Choice{Name: typed, Prob: -1})
		}
	}
	p.row = func(i int) line {
		c, about := shown[i], ""
		if g, ok := e.Scheme.Guideline(c.Name); c.Prob < 0 {
			about = "new"
		} else if ok {
			about = g.Title
		}
		return newLine(span{percent(max(c.Prob, 0)) + "  ", faintStyle}, span{c.Name, labelStyle}, span{"  " + about, faintStyle})
	}
	p.detail = func(i, width int) []line { return e.labelLines(width, shown[i].Name) }
	p.accept = func(i int) error {
		if i < 0 {
			return fmt.Errorf("this scheme has nothing like %q", p.text())
		}
		return accept(shown[i].Name)
	}
	return e.ask(p)
}

func (e *Editor) askLabel() error {
	return e.askChoice("Label of "+e.Sheet.Node().Form, e.Labels(), e.Scheme.Allows, e.Relabel)
}

func (e *Editor) askTag() error {
	isNew := func(tag string) bool { return tag == "_" || e.Scheme.Tags() == nil }
	return e.askChoice("UPOS of "+e.Sheet.Node().Form, e.Tags(), isNew, func(tag string) error { return e.Set(conllu.UPOS, tag) })
}

// askText asks for a line, which starts as initial.
func (e *Editor) askText(prompt, initial string, accept func(string) error) error {
	p := &picker{prompt: prompt, input: input{before: initial}}
	p.accept = func(int) error { return accept(p.text()) }
	return e.ask(p)
}

// askColumn asks for a column's text, and offers completions from the corpus.
// In FEATS and MISC they complete the last item, or replace them all.
func (e *Editor) askColumn(column conllu.Column) error {
	node := e.Sheet.Node()
	prompt, initial := column.String()+" of "+node.Form, node.Get(column)
	set := func(value string) error { return e.Set(column, value) }
	if column == conllu.Form {
		return e.askText(prompt, initial, set)
	}
	values := e.Completions(column)
	var shown, filled []string
	p := &picker{prompt: prompt, input: input{before: initial}, size: func() int { return len(shown) }}
	p.refresh = func() {
		shown, filled = nil, nil
		typed := p.text()
		cut := 0
		if column == conllu.Feats || column == conllu.Misc {
			cut = strings.LastIndex(typed, "|") + 1
		}
		for _, v := range values {
			switch whole := strings.Contains(v, "|"); {
			case typed == initial && v != initial && (whole || cut == 0):
				shown, filled = append(shown, v), append(filled, v)
			case typed != initial && (cut == 0 || !whole) && strings.HasPrefix(strings.ToLower(v), strings.ToLower(typed[cut:])):
				shown, filled = append(shown, v), append(filled, typed[:cut]+v)
			}
		}
	}
	p.row = func(i int) line { return newLine(span{shown[i], plainStyle}) }
	p.complete = func(i int) string { return filled[i] }
	p.accept = func(int) error { return set(p.text()) }
	return e.ask(p)
}

// An option is a row of a menu.
type option struct {
	text string
	run  func() error
}

// askMenu asks for one of a few options, by digit, arrows, or part of its text.
func (e *Editor) askMenu(prompt string, options []option) error {
	var shown []option
	p := &picker{prompt: prompt, numbered: true, size: func() int { return len(shown) }}
	p.refresh = func() {
		shown = slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !strings.Contains(o.text, p.text()) })
	}
	p.row = func(i int) line { return newLine(span{shown[i].text, plainStyle}) }
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("nothing is chosen")
		}
		return shown[i].run()
	}
	return e.ask(p)
}

func (e *Editor) askExtra() error {
	sh := e.Sheet
	var options []option
	for i, name := range sh.Sentence().Columns.Extra() {
		var value string
		if extra := sh.Node().Extra; i < len(extra) {
			value = extra[i]
		}
		options = append(options, option{name + " = " + orBlank(value), func() error {
			return e.askText(name, value, func(text string) error {
				return e.Edit(name+" "+text, func(s *conllu.Sentence) error { return s.SetExtra(conllu.RowID{NodeID: sh.Cursor}, name, text) })
			})
		}})
	}
	if len(options) == 0 {
		return errors.New("this sentence has only the standard columns")
	}
	return e.askMenu("Column", options)
}

func (e *Editor) askComment() error {
	comments := append(slices.Clone(e.Sheet.Sentence().Comments), "")
	options := make([]option, len(comments))
	for i, comment := range comments {
		options[i] = option{comment, func() error {
			return e.askText("Comment (empty to delete it)", comment, func(text string) error {
				lines := slices.Replace(slices.Clone(comments), i, i+1, text)
				return e.EditSentence("comments", func(s *conllu.Sentence) error { return s.SetComments(lines) })
			})
		}}
	}
	options[len(options)-1].text = "add a comment"
	return e.askMenu("Comment", options)
}

func (e *Editor) askEnhanced() error {
	sh := e.Sheet
	options := []option{{"add an arc", e.askEnhancedArc}}
	for _, arc := range sh.Sentence().ArcsTo(sh.Cursor) {
		what := fmt.Sprintf("%s:%s", arc.Head, arc.Label)
		options = append(options, option{"remove " + what, func() error {
			return e.Edit("enhanced arc "+what+" removed", func(s *conllu.Sentence) error { return s.RemoveArc(arc) })
		}})
	}
	return e.askMenu("Enhanced arcs of "+sh.Node().Form, options)
}

func (e *Editor) askEnhancedArc() error {
	sh := e.Sheet
	var targets []conllu.NodeID
	for id := range sh.Sentence().Nodes() {
		if id != sh.Cursor {
			targets = append(targets, id)
		}
	}
	e.mode = &pointer{prompt: "Enhanced head", targets: append(targets, conllu.NodeID{}), at: sh.Cursor, accept: func(head conllu.NodeID) error {
		anything := func(string) bool { return true } // enhanced labels take case markers
		return e.askChoice("Enhanced label", append(e.Labels(), parser.Choice{Name: "ref"}), anything, func(label string) error {
			arc := conllu.Arc{Dependent: sh.Cursor, Head: head, Label: label}
			return e.Edit(fmt.Sprintf("enhanced arc %s:%s", head, label), func(s *conllu.Sentence) error { return s.AddArc(arc) })
		})
	}}
	return nil
}

func (e *Editor) goeswith() error {
	return e.Edit("goes with the word before", func(s *conllu.Sentence) error { return s.Goeswith(e.Sheet.Word()) })
}

func (e *Editor) joinWords() error {
	return e.Edit("joined with the next", func(s *conllu.Sentence) error { return s.JoinWords(e.Sheet.Word()) })
}

func (e *Editor) toggleSpace() error {
	id := e.Sheet.Word()
	return e.Edit("space after", func(s *conllu.Sentence) error {
		w := s.Word(id)
		if token := s.TokenOf(id); token != nil {
			w = &token.Word
		}
		return s.SetSpaceAfter(id, !w.SpaceAfter())
	})
}

func (e *Editor) deleteNode() error {
	sh := e.Sheet
	return e.Edit("deleted", func(s *conllu.Sentence) error {
		if sh.Word() == 0 {
			return s.DeleteEmpty(sh.Cursor)
		}
		return s.DeleteWord(sh.Word())
	})
}

// askSplit lists the places at which the word can be cut. Digit n cuts after n letters.
func (e *Editor) askSplit() error {
	id, form := e.Sheet.Word(), e.Sheet.Node().Form
	var options []option
	for at := 0; ; {
		letter, _ := ansi.FirstGraphemeCluster(form[at:], ansi.WcWidth)
		if at += len(letter); at == len(form) || len(options) == maxSplits {
			break
		}
		cut, what := at, form[:at]+" │ "+form[at:]
		options = append(options, option{what, func() error {
			return e.Edit("split as "+what, func(s *conllu.Sentence) error { return s.SplitWord(id, cut) })
		}})
	}
	if len(options) == 0 {
		return errors.New("a word of one letter cannot be split")
	}
	return e.askMenu("Split", options)
}

// maxSplits bounds the menu of a form that is no word.
const maxSplits = 500

func (e *Editor) askInsert() error {
	sh := e.Sheet
	p := &picker{prompt: "Insert", variants: []string{"a word after " + sh.Node().Form, "a word before it", "an empty node after it"}}
	p.accept = func(int) error {
		form, at := p.text(), conllu.NodeID{Word: sh.Cursor.Word + 1}
		if p.variant == 1 && sh.Word() > 0 {
			at.Word--
		}
		err := e.EditSentence(fmt.Sprintf("inserted %q", form), func(s *conllu.Sentence) (err error) {
			if p.variant == 2 {
				at, err = s.InsertEmpty(sh.Cursor, orBlank(form))
				return err
			}
			return s.InsertWord(at.Word-1, form)
		})
		if err == nil {
			sh.Go(at)
		}
		return err
	}
	return e.ask(p)
}

func (e *Editor) askToken() error {
	sh := e.Sheet
	id, s := sh.Word(), sh.Sentence()
	if token := s.TokenOf(id); token != nil {
		row := conllu.RowID{NodeID: conllu.NodeID{Word: token.First}, Last: token.Last}
		change := func(column conllu.Column) option {
			return option{"change its " + column.String(), func() error {
				return e.askText(column.String()+" of the token", token.Get(column), func(text string) error {
					return e.Edit("token's "+column.String()+" "+text, func(s *conllu.Sentence) error { return s.Set(row, column, text) })
				})
			}}
		}
		return e.askMenu("Token "+token.Form, []option{
			{"unmake it", func() error {
				return e.Edit("token unmade", func(s *conllu.Sentence) error { return s.UnmakeToken(id) })
			}},
			change(conllu.Form), change(conllu.Misc),
		})
	}
	var options []option
	form := sh.Node().Form
	for last := id + 1; last <= min(len(s.Words), id+9) && s.TokenOf(last) == nil; last++ {
		form += s.Word(last).Form
		options = append(options, option{fmt.Sprintf("%d-%d %s", id, last, form), func() error {
			return e.Edit("token made", func(s *conllu.Sentence) error { return s.MakeToken(id, last) })
		}})
	}
	if len(options) == 0 {
		return errors.New("a multiword token needs a free word after this one")
	}
	return e.askMenu("Make the token", options)
}
