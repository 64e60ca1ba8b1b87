package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/parser"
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

func (p *pointer) press(e *Editor, key tea.KeyPressMsg) error {
	switch name := key.String(); {
	case name == "esc":
		e.mode = nil
	case name == "enter" && p.number != "":
		id, ok := conllu.ParseNodeID(p.number)
		if !ok || !slices.Contains(p.targets, id) {
			typed := p.number
			p.number = ""
			return fmt.Errorf("%s cannot be chosen here", typed)
		}
		return p.choose(e, id)
	case name == "enter" && !slices.Contains(p.targets, p.at):
		e.mode = nil
	case name == "enter":
		return p.choose(e, p.at)
	case name == "down" || name == "j" || name == "right":
		p.move(1)
	case name == "up" || name == "k" || name == "left":
		p.move(-1)
	case name == "backspace":
		p.retype(p.number[:max(len(p.number)-1, 0)])
	case len(name) == 1 && strings.ContainsAny(name, "0123456789."):
		p.retype(p.number + name)
	case len(name) == 1:
		if i := strings.Index(hintLetters, name); i >= 0 && i < len(p.targets) {
			e.hinted = true
			return p.choose(e, p.targets[i])
		}
		return fmt.Errorf("no word has the letter %s", name)
	}
	return nil
}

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

func (p *pointer) choose(e *Editor, id conllu.NodeID) error {
	e.mode = nil
	return p.accept(id)
}

func (p *pointer) footer() []hint {
	hints := []hint{{"letter", "choose"}}
	if slices.Contains(p.targets, conllu.NodeID{}) {
		hints = append(hints, hint{strings.TrimSpace(p.letter(conllu.NodeID{}) + " 0"), "root"})
	}
	return append(hints, hint{"number or ↑↓, enter", "choose"}, hint{"esc", "cancel"})
}

// lines lists the likeliest heads, which may be off the screen, with the label that each would bring.
func (p *pointer) lines(e *Editor, height int) []line {
	sh := e.Sheet
	lines := []line{newLine(span{"Heads for ", faintStyle}, span{sh.Node().Form, boldStyle})}
	for _, r := range p.heads[:min(len(p.heads), max(height-1, 0))] {
		id := conllu.NodeID{Word: r.Head}
		spans := []span{{fmt.Sprintf("%1s", p.letter(id)), hintStyle}, {" " + percent(r.Prob) + "  ", faintStyle}}
		spans = append(spans, arcSpans(sh.Sentence(), r.Head, e.LabelWith(r.Head))...)
		lines = append(lines, line{spans, id == p.at, func() error { return p.choose(e, id) }})
	}
	return lines
}

func (e *Editor) askHead() error {
	sh := e.Sheet
	p := &pointer{prompt: "Head of " + sh.Node().Form, at: sh.Cursor, heads: e.Heads()}
	p.accept = func(id conllu.NodeID) error { return e.Attach(id.Word) }
	if head := sh.Node().Head; head != conllu.NoHead {
		p.at = conllu.NodeID{Word: head}
	}
	for _, r := range p.heads {
		p.targets = append(p.targets, conllu.NodeID{Word: r.Head})
	}
	e.mode = p
	return nil
}

// askJump gives the easiest letters to the marked words, and the rest to those that come next.
func (e *Editor) askJump() error {
	sh := e.Sheet
	var marked, others []conllu.NodeID
	for i := range sh.Marks {
		id := conllu.NodeID{Word: (sh.Cursor.Word+i)%len(sh.Marks) + 1}
		if sh.Marks[id.Word-1].Kind != editor.Unmarked {
			marked = append(marked, id)
		} else {
			others = append(others, id)
		}
	}
	for _, n := range sh.Sentence().Empty {
		others = append(others, n.ID)
	}
	e.mode = &pointer{prompt: "Go to", targets: append(marked, others...), at: sh.Cursor, accept: func(id conllu.NodeID) error {
		sh.Go(id)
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
		return []span{{label + " ", labelStyle}, {"unattached", faintStyle}}
	case 0:
		return []span{{editor.Describe(s, 0, label), labelStyle}}
	}
	return []span{{orBlank(label), labelStyle}, {" of " + strconv.Itoa(head) + " ", faintStyle}, {s.Word(head).Form, plainStyle}}
}

// orBlank writes an unset column as CoNLL-U does.
func orBlank(value string) string {
	if value == "" {
		return "_"
	}
	return value
}
