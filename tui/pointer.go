package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/parser"
	"rehang/tui/widget"
)

// hintLetters are in order of ease, home row first. j and k move, and q is
// left out because a second press of it would quit.
const hintLetters = "fdsaghlrewtuiocvnmpxzybFDSAGHLREWTUIOCVNMPXZYB"

// A pointer is the mode that asks for a word of the sentence: by its hint
// letter, its number, the arrows or the mouse.
type pointer struct {
	prompt  string
	targets []conllu.NodeID // the likeliest first; the zero ID is the root
	at      conllu.NodeID   // the one that Enter takes
	moved   bool            // the person has changed at, so the screen follows it
	number  string          // as typed so far
	accept  func(conllu.NodeID) error

	heads []parser.Reading // if it asks for a head, the targets with their probabilities
}

// letter returns a node's hint letter, or "".
func (p *pointer) letter(id conllu.NodeID) string {
	if i := slices.Index(p.targets[:min(len(p.targets), len(hintLetters))], id); i >= 0 {
		return hintLetters[i : i+1]
	}
	return ""
}

type pointerAction = func(*pointer, *questions) error

var pointerKeys = func() widget.Keymap[pointerAction] {
	move := func(by int) pointerAction { return func(p *pointer, _ *questions) error { p.move(by); return nil } }
	return widget.Keymap[pointerAction]{{Title: "Choosing a word, if not by its hint letter", Commands: []*widget.Command[pointerAction]{
		widget.Bind("accept", "enter", "", "Take the word whose number is typed, or that is lit", (*pointer).confirm),
		widget.Bind("cancel", "esc", "cancel", "Cancel", func(_ *pointer, q *questions) error { q.mode = nil; return nil }),
		widget.Bind("down", "down j right", "", "Light the next word", move(1)),
		widget.Bind("up", "up k left", "", "Light the previous word", move(-1)),
		widget.Bind("rub", "backspace", "", "Delete the last digit", func(p *pointer, _ *questions) error {
			p.retype(p.number[:max(len(p.number)-1, 0)])
			return nil
		}),
	}}}
}()

func (p *pointer) press(q *questions, pressed tea.KeyPressMsg) error {
	name := widget.Latin(pressed).String()
	switch c, letter := pointerKeys.Lookup(pressed), strings.Index(hintLetters, name); {
	case c != nil:
		return c.Action(p, q)
	case len(name) != 1:
		return widget.Unknown(pressed)
	case strings.ContainsAny(name, "0123456789."):
		p.retype(p.number + name)
	case letter >= 0 && letter < len(p.targets):
		q.lettered = true
		return p.choose(q, p.targets[letter])
	default:
		return fmt.Errorf("no word has the letter %s", name)
	}
	return nil
}

func (p *pointer) confirm(q *questions) error {
	typed := p.number
	id, ok := conllu.ParseNodeID(typed)
	switch {
	case typed != "" && (!ok || !slices.Contains(p.targets, id)):
		p.number = ""
		return fmt.Errorf("%s cannot be chosen here", typed)
	case typed != "":
		return p.choose(q, id)
	case slices.Contains(p.targets, p.at):
		return p.choose(q, p.at)
	}
	q.mode = nil
	return nil
}

func (*pointer) takesText() bool { return false }

func (p *pointer) retype(number string) {
	p.number = number
	if id, ok := conllu.ParseNodeID(number); ok && slices.Contains(p.targets, id) {
		p.at, p.moved = id, true
	}
}

// move goes to the nearest target in the sentence's order.
func (p *pointer) move(by int) {
	inOrder := slices.SortedFunc(slices.Values(p.targets), conllu.NodeID.Compare)
	i, found := slices.BinarySearchFunc(inOrder, p.at, conllu.NodeID.Compare)
	if found || by < 0 {
		i += by
	}
	p.at, p.moved, p.number = inOrder[min(max(i, 0), len(inOrder)-1)], true, ""
}

func (p *pointer) choose(q *questions, id conllu.NodeID) error {
	q.mode = nil
	return p.accept(id)
}

// described returns a hint for keys that are in no table.
func described(keys, does string) key.Binding {
	return key.NewBinding(key.WithKeys(keys), key.WithHelp(keys, does))
}

func (p *pointer) hints() []key.Binding {
	hints := []key.Binding{described("[letter]", "choose")}
	if slices.Contains(p.targets, conllu.NodeID{}) {
		hints = append(hints, described(strings.TrimSpace(p.letter(conllu.NodeID{})+" 0"), "root"))
	}
	return append(hints, described("number or ↑↓, enter", "choose"), pointerKeys.Named("cancel").Binding)
}

// lines lists the likeliest heads, which may be off the screen, with the label that each would bring.
func (p *pointer) lines(q *questions, height int) []line {
	b := q.session.Buffer
	lines := []line{newLine(span{"Heads for ", widget.FaintCell}, span{b.Node().Form, widget.BoldCell})}
	for _, r := range p.heads[:min(len(p.heads), max(height-1, 0))] {
		id := conllu.NodeID{Word: r.Head}
		spans := []span{bracketed(p.letter(id)), {" " + percent(r.Prob) + "  ", widget.FaintCell}}
		spans = append(spans, arcSpans(b.Sentence(), r.Head, q.session.Buffer.LabelWith(r.Head))...)
		lines = append(lines, line{spans: spans, selected: id == p.at, click: func() error { return p.choose(q, id) }})
	}
	return lines
}

func (q *questions) askHead() error {
	b := q.session.Buffer
	p := &pointer{prompt: "Head of " + b.Node().Form, at: b.Cursor, heads: b.Hints.Heads(b.Word())}
	p.accept = func(id conllu.NodeID) error { return q.session.Buffer.Attach(id.Word) }
	if head := b.Node().Head; head != conllu.NoHead {
		p.at = conllu.NodeID{Word: head}
	}
	for _, r := range p.heads {
		p.targets = append(p.targets, conllu.NodeID{Word: r.Head})
	}
	q.mode = p
	return nil
}

// askJump gives the easiest letters to the marked words, and the rest to those that come next.
func (q *questions) askJump() error {
	b := q.session.Buffer
	var marked, others []conllu.NodeID
	for i := range b.Marks {
		id := conllu.NodeID{Word: (b.Cursor.Word+i)%len(b.Marks) + 1}
		if b.Marks[id.Word-1].Kind != editor.Unmarked {
			marked = append(marked, id)
		} else {
			others = append(others, id)
		}
	}
	for _, n := range b.Sentence().Empty {
		others = append(others, n.ID)
	}
	q.mode = &pointer{prompt: "Go to", targets: append(marked, others...), at: b.Cursor, accept: func(id conllu.NodeID) error {
		b.Go(id)
		return nil
	}}
	return nil
}

// percent writes a probability in four columns.
func percent(p float64) string {
	switch {
	case p == 0:
		return "    "
	case p < 0.005:
		return " <1%"
	}
	return fmt.Sprintf("%3.0f%%", min(100*p, 99))
}

// arcSpans shows an arc of s as "nsubj of 9 good".
func arcSpans(s *conllu.Sentence, head int, label string) []span {
	switch head {
	case conllu.NoHead:
		return []span{{label + " ", widget.LabelCell}, {"unattached", widget.FaintCell}}
	case 0:
		return []span{{advice.Describe(s, 0, label), widget.LabelCell}}
	}
	return []span{{orBlank(label), widget.LabelCell}, {" of " + strconv.Itoa(head) + " ", widget.FaintCell}, {s.Word(head).Form, widget.PlainCell}}
}

// orBlank writes an unset column as CoNLL-U does.
func orBlank(value string) string {
	if value == "" {
		return "_"
	}
	return value
}
