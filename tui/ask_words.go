package tui

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/parser"
	"rehang/tui/widget"
)

// This file has the questions that change one word, or which words there are.

// askChoice asks for one of choices by part of its name. What is typed can itself be chosen if isNew allows it.
func (q *questions) askChoice(prompt string, choices []parser.Choice, isNew func(string) bool, accept func(string) error) error {
	const notLatin = "я"
	var shown []parser.Choice
	p := &picker{prompt: prompt, numbered: true, size: func() int { return len(shown) }}
	p.latin = !isNew(notLatin) && !slices.ContainsFunc(choices, func(c parser.Choice) bool { return utf8.RuneCountInString(c.Name) < len(c.Name) })
	p.refresh = func() {
		typed := strings.TrimSpace(p.text())
		shown = advice.Narrow(choices, typed)
		if typed != "" && isNew(typed) && (len(shown) == 0 || shown[0].Name != typed) {
			shown = append(shown, parser.Choice{Name: typed, Prob: -1})
		}
	}
	p.row = func(i int) line {
		c, about := shown[i], ""
		if g, ok := q.session.Scheme.Guideline(c.Name); c.Prob < 0 {
			about = "new"
		} else if ok {
			about = g.Title
		}
		return newLine(span{percent(max(c.Prob, 0)) + "  ", widget.FaintCell}, span{c.Name, widget.LabelCell}, span{"  " + about, widget.FaintCell})
	}
	p.detail = func(i, width int) []line { return q.panel().labelLines(width, shown[i].Name) }
	p.accept = func(i int) error {
		if i < 0 {
			return fmt.Errorf("this scheme has nothing like %q", p.text())
		}
		return accept(shown[i].Name)
	}
	return q.ask(p)
}

func (q *questions) askLabel() error {
	return q.askChoice("Label of "+q.session.Buffer.Node().Form, q.session.Buffer.Hints.Labels(q.session.Buffer.Word()), q.session.Scheme.Allows, q.session.Buffer.Relabel)
}

func (q *questions) askTag() error {
	isNew := func(tag string) bool {
		return tag == "_" || q.session.Scheme.Tags() == nil
	}
	return q.askChoice("UPOS of "+q.session.Buffer.Node().Form, q.session.Buffer.Hints.Tags(q.session.Buffer.Cursor), isNew, q.session.Buffer.Retag)
}

// askText asks for a line, which starts as initial.
func (q *questions) askText(prompt, initial string, accept func(string) error) error {
	p := &picker{prompt: prompt, input: widget.Input{Before: initial}}
	p.accept = func(int) error { return accept(p.text()) }
	return q.ask(p)
}

// askColumn asks for a column's text, and offers completions from the corpus.
// In FEATS and MISC they complete the last item, or replace them all.
func (q *questions) askColumn(column conllu.Column) error {
	node := q.session.Buffer.Node()
	prompt, initial := column.String()+" of "+node.Form, node.Get(column)
	set := func(value string) error { return q.session.Buffer.Set(column, value) }
	if column == conllu.Form {
		return q.askText(prompt, initial, set)
	}
	values := q.session.Buffer.Hints.Completions(node, column)
	var shown, filled []string
	p := &picker{prompt: prompt, input: widget.Input{Before: initial}, size: func() int { return len(shown) }}
	initial = p.text()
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
	p.row = func(i int) line { return newLine(span{shown[i], widget.PlainCell}) }
	p.complete = func(i int) string { return filled[i] }
	p.accept = func(int) error { return set(p.text()) }
	return q.ask(p)
}

// An option is a row of a menu.
type option struct {
	text string
	run  func() error
}

// askMenu asks for one of a few options, by digit, arrows, or part of its text.
func (q *questions) askMenu(prompt string, options []option) error {
	var shown []option
	p := &picker{prompt: prompt, numbered: true, size: func() int { return len(shown) }}
	p.refresh = func() {
		shown = slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !strings.Contains(o.text, p.text()) })
	}
	p.row = func(i int) line { return newLine(span{shown[i].text, widget.PlainCell}) }
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("nothing is chosen")
		}
		return shown[i].run()
	}
	return q.ask(p)
}

func (q *questions) askExtra() error {
	b := q.session.Buffer
	var options []option
	for i, name := range b.Sentence().Columns.Extra() {
		var value string
		if extra := b.Node().Extra; i < len(extra) {
			value = extra[i]
		}
		options = append(options, option{name + " = " + orBlank(value), func() error {
			return q.askText(name, value, func(text string) error {
				return q.session.Buffer.Edit(name+" "+text, func(s *conllu.Sentence) error { return s.SetExtra(conllu.RowID{NodeID: b.Cursor}, name, text) })
			})
		}})
	}
	if len(options) == 0 {
		return errors.New("this sentence has only the standard columns")
	}
	return q.askMenu("Column", options)
}

// askShown offers the attributes in MISC, to be given a column or to lose it.
func (q *questions) askShown() error {
	s := q.session
	names := slices.Clone(s.Show)
	for _, w := range s.Buffer.Sentence().Rows() {
		for name := range conllu.Pairs(w.Misc) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var options []option
	for _, name := range slices.Compact(names) {
		text, next := "show "+name, append(slices.Clone(s.Show), name)
		if at := slices.Index(s.Show, name); at >= 0 {
			text, next = "hide "+name, slices.Delete(slices.Clone(s.Show), at, at+1)
		}
		options = append(options, option{text, func() error { s.Show = next; return nil }})
	}
	if len(options) == 0 {
		return errors.New("this sentence has nothing in MISC")
	}
	return q.askMenu("Column", options)
}

// play plays the sentence or the word, and asks before a remote address is fetched.
func (q *questions) play(wordOnly bool) error {
	return q.session.Play(wordOnly, func(address string, agree func()) error {
		q.session.Say("The recording is at %s", address)
		remote, _ := url.Parse(address) // it has been parsed once
		return q.askMenu("Fetch it?", []option{
			{"no", func() error { return nil }},
			{"yes, from " + remote.Host, func() error { agree(); return nil }},
		})
	})
}

func (q *questions) askComment() error {
	comments := append(slices.Clone(q.session.Buffer.Sentence().Comments), "")
	options := make([]option, len(comments))
	for i, comment := range comments {
		options[i] = option{comment, func() error {
			return q.askText("Comment (empty to delete it)", comment, func(text string) error {
				lines := slices.Replace(slices.Clone(comments), i, i+1, text)
				return q.session.Buffer.EditSentence("comments", func(s *conllu.Sentence) error { return s.SetComments(lines) })
			})
		}}
	}
	options[len(options)-1].text = "add a comment"
	return q.askMenu("Comment", options)
}

func (q *questions) askEnhanced() error {
	b := q.session.Buffer
	options := []option{{"add an arc", q.askEnhancedArc}}
	for _, arc := range b.Sentence().ArcsTo(b.Cursor) {
		what := fmt.Sprintf("%s:%s", arc.Head, arc.Label)
		options = append(options, option{"remove " + what, func() error {
			return q.session.Buffer.Edit("enhanced arc "+what+" removed", func(s *conllu.Sentence) error { return s.RemoveArc(arc) })
		}})
	}
	return q.askMenu("Enhanced arcs of "+b.Node().Form, options)
}

func (q *questions) askEnhancedArc() error {
	b := q.session.Buffer
	var targets []conllu.NodeID
	for id := range b.Sentence().Nodes() {
		if id != b.Cursor {
			targets = append(targets, id)
		}
	}
	q.mode = &pointer{prompt: "Enhanced head", targets: append(targets, conllu.NodeID{}), at: b.Cursor, accept: func(head conllu.NodeID) error {
		anything := func(string) bool { return true } // enhanced labels take case markers
		return q.askChoice("Enhanced label", append(q.session.Buffer.Hints.Labels(q.session.Buffer.Word()), parser.Choice{Name: "ref"}), anything, func(label string) error {
			arc := conllu.Arc{Dependent: b.Cursor, Head: head, Label: label}
			return q.session.Buffer.Edit(fmt.Sprintf("enhanced arc %s:%s", head, label), func(s *conllu.Sentence) error { return s.AddArc(arc) })
		})
	}}
	return nil
}

// askSplit lists the places at which the word can be cut. Digit n cuts after n letters.
func (q *questions) askSplit() error {
	id, form := q.session.Buffer.Word(), q.session.Buffer.Node().Form
	var options []option
	for at := 0; ; {
		letter, _ := ansi.FirstGraphemeCluster(form[at:], ansi.WcWidth)
		at += len(letter)
		if at == len(form) || len(options) == maxSplits {
			break
		}
		cut, what := at, form[:at]+" │ "+form[at:]
		options = append(options, option{what, func() error {
			return q.session.Buffer.Edit("split as "+what, func(s *conllu.Sentence) error { return s.SplitWord(id, cut) })
		}})
	}
	if len(options) == 0 {
		return errors.New("a word of one letter cannot be split")
	}
	return q.askMenu("Split", options)
}

// maxSplits bounds the menu of a form that is no word.
const maxSplits = 500

func (q *questions) askInsert() error {
	b := q.session.Buffer
	p := &picker{prompt: "Insert", variants: []string{"a word after " + b.Node().Form, "a word before it", "an empty node after it"}}
	p.accept = func(int) error {
		form, at := p.text(), conllu.NodeID{Word: b.Cursor.Word + 1}
		if p.variant == 1 && b.Word() > 0 {
			at.Word--
		}
		err := q.session.Buffer.EditSentence(fmt.Sprintf("inserted %q", form), func(s *conllu.Sentence) (err error) {
			if p.variant == 2 {
				at, err = s.InsertEmpty(b.Cursor, orBlank(form))
				return err
			}
			return s.InsertWord(at.Word-1, form)
		})
		if err == nil {
			b.Go(at)
		}
		return err
	}
	return q.ask(p)
}

func (q *questions) askToken() error {
	b := q.session.Buffer
	id, s := b.Word(), b.Sentence()
	if token := s.TokenOf(id); token != nil {
		row := conllu.RowID{NodeID: conllu.NodeID{Word: token.First}, Last: token.Last}
		change := func(column conllu.Column) option {
			return option{"change its " + column.String(), func() error {
				return q.askText(column.String()+" of the token", token.Get(column), func(text string) error {
					return q.session.Buffer.Edit("token's "+column.String()+" "+text, func(s *conllu.Sentence) error { return s.Set(row, column, text) })
				})
			}}
		}
		return q.askMenu("Token "+token.Form, []option{
			{"unmake it", func() error {
				return q.session.Buffer.Edit("token unmade", func(s *conllu.Sentence) error { return s.UnmakeToken(id) })
			}},
			change(conllu.Form), change(conllu.Misc),
		})
	}
	var options []option
	form := b.Node().Form
	for last := id + 1; last <= min(len(s.Words), id+9) && s.TokenOf(last) == nil; last++ {
		form += s.Word(last).Form
		options = append(options, option{fmt.Sprintf("%d-%d %s", id, last, form), func() error {
			return q.session.Buffer.Edit("token made", func(s *conllu.Sentence) error { return s.MakeToken(id, last) })
		}})
	}
	if len(options) == 0 {
		return errors.New("a multiword token needs a free word after this one")
	}
	return q.askMenu("Make the token", options)
}
