package lexicon

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/tui/widget"
)

type action = func(*Screen, tea.KeyPressMsg) error

// newFrame returns the screen's frame, with its keys. Each has the name, and so any
// new binding, of the editor's command with the same key.
func newFrame() *widget.Frame[action] {
	do := func(act func(*Screen) error) action {
		return func(s *Screen, _ tea.KeyPressMsg) error { return act(s) }
	}
	move := func(by int) action { return do(func(s *Screen) error { s.move(by); return nil }) }
	edit := func(column conllu.Column, name string) action {
		return do(func(s *Screen) error { return s.edit(column, name) })
	}
	f := widget.NewFrame[action]("The lexicon")
	f.Bind("down", "down j", "", "Next row", move(1))
	f.Bind("up", "up k", "", "Previous row", move(-1))
	f.Bind("page-down", "pgdown", "", "Ten rows on", move(10))
	f.Bind("page-up", "pgup", "", "Ten rows back", move(-10))
	f.Bind("first", "home", "", "First row", move(math.MinInt32))
	f.Bind("last", "end", "", "Last row", move(math.MaxInt32))
	f.Bind("finish", "enter", "open", "List the entry's sentences; among them, open the editor", do((*Screen).open))
	f.Bind("keep", "space", "choose", "Choose a sentence, so that a correction changes only the chosen ones", do((*Screen).choose))
	f.Bind("pick", "1 2 3 4 5 6 7 8 9", "pick", "Correct the entry to that other analysis of its form", func(s *Screen, digit tea.KeyPressMsg) error {
		return s.pick(f.Keys().Named("pick").Index(digit) + 1)
	})
	f.Bind("lemma", "e", "lemma", "Correct the lemma", edit(conllu.Lemma, "Lemma"))
	f.Bind("upos", "p", "tag", "Correct the part of speech (UPOS)", edit(conllu.UPOS, "Tag"))
	f.Bind("feats", "F", "features", "Correct the features", edit(conllu.Feats, "Features"))
	f.Bind("undo", "u", "undo", "Take back the last correction, in all its sentences", do((*Screen).undo))
	f.Bind("search", "/", "find", "List only some forms, lemmas, tags or features", do((*Screen).find))
	f.Bind("confusions", "c", "conflicts", "List only the doubtful entries, or all again", do((*Screen).toggleConflicts))
	f.Bind("cancel", "esc", "back", "Back to the entries; there, forget what was searched for", do((*Screen).back))
	f.Bind("help", "?", "help", "Help", do(func(s *Screen) error {
		s.frame.ToggleHelp([2]string{doubtSign, "a doubtful entry"}, [2]string{chosenSign, "a chosen sentence"})
		return nil
	}))
	quit := do(func(s *Screen) error { s.leaving = true; return nil })
	f.Bind("quit", "q", "quit", "Quit; every correction is already saved", quit)
	f.Bind("interrupt", "ctrl+c", "", "Quit from anywhere", quit)
	return f
}

// Keys returns the screen's keys, for the manual.
func Keys() []widget.KeyList { return newFrame().Keys().Lists() }

// Rebind applies a person's own bindings, which are the editor's.
func (s *Screen) Rebind(bindings map[string][]string) error { return s.frame.Rebind(bindings) }
