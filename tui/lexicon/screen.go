// Package lexicon is the screen that lists a corpus's lexicon and the uses of an
// entry, and corrects all or some of them as one step.
package lexicon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/corpus/lexicon"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/match"
	"rehang/internal/report"
	"rehang/treebank"
	"rehang/tui"
	"rehang/tui/widget"
)

// A Corpus is what the screen reads and corrects.
type Corpus struct {
	treebank.Source
	Scheme *scheme.Scheme
	// Correct makes a correction as one step.
	Correct func(context.Context, lexicon.Correction) (Step, error)
}

// A Step is a correction that has been made.
type Step struct {
	Sentences int // that it changed
	// Undo takes it back, but for so many sentences that have been edited since.
	Undo func(context.Context) (left int, err error)
}

// A Screen shows the entries or, once one is opened, its uses. The person may leave
// it for the editor: see [Screen.Visit]. It can then be run again.
type Screen struct {
	corpus Corpus
	ctx    context.Context
	frame  *widget.Frame[action]

	all, shown lexicon.Lexicon
	conflicts  bool
	filter     string
	entries    cursor

	uses   []lexicon.Use // of the entry under the cursor, while that is open
	chosen map[int]bool  // among the uses
	use    cursor

	answered func(string) error // set while a question is open
	typing   func(string)       // follows the answer as it is typed, if set

	job     chan func()       // gives what ends the job under way, if there is one
	held    []tea.KeyPressMsg // typed meanwhile
	made    []made
	visit   []lexicon.Use
	leaving bool
}

type made struct {
	Step
	lexicon.Correction
}

// New returns the screen for a corpus and its lexicon.
func New(ctx context.Context, corpus Corpus, all lexicon.Lexicon, conflicts bool) *Screen {
	s := &Screen{corpus: corpus, ctx: ctx, frame: newFrame(), all: all, conflicts: conflicts}
	s.show(lexicon.Word{})
	return s
}

// Visit returns the uses that the person left to see in the editor, or nil if they quit.
func (s *Screen) Visit() []lexicon.Use { return s.visit }

// Init implements tea.Model.
func (s *Screen) Init() tea.Cmd {
	if s.visit != nil {
		s.change(s.entry().Word, func() (string, error) { return "", nil })
	}
	s.visit, s.leaving, s.held = nil, false, nil
	return s.await()
}

// A doneMsg says that the job has given its result.
type doneMsg struct{}

// start does a job in the background. Keys wait until what it returns has been run.
func (s *Screen) start(job func() (then func())) {
	s.job = make(chan func(), 1)
	go func(result chan<- func()) { result <- job() }(s.job)
}

func (s *Screen) await() tea.Cmd {
	result := s.job
	if result == nil {
		return nil
	}
	return func() tea.Msg {
		result <- <-result // it stays there for Update or, should this message be dropped, for Close
		return doneMsg{}
	}
}

func (s *Screen) finishJob() {
	if result := s.job; result != nil {
		s.job = nil
		then := <-result
		result <- then // await may have yet to see it
		then()
	}
}

// Update implements tea.Model.
func (s *Screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	s.frame.Update(msg)
	switch msg := msg.(type) {
	case doneMsg:
		s.finishJob()
	case tea.KeyPressMsg:
		s.held = append(s.held, msg)
	case tea.MouseWheelMsg:
		if by := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]; s.job == nil && s.answered == nil {
			s.move(by)
		}
	}
	if s.job != nil || s.leaving {
		return s, nil
	}
	for len(s.held) > 0 && s.job == nil && !s.leaving {
		pressed := s.held[0]
		s.held = s.held[1:]
		s.frame.Fail(s.press(pressed))
	}
	if s.leaving {
		return s, func() tea.Msg { return tui.DoneMsg{} }
	}
	return s, s.await()
}

func (s *Screen) press(pressed tea.KeyPressMsg) error {
	if key := pressed.String(); s.answered != nil && (key == "enter" || key == "esc" || key == "ctrl+c") {
		s.frame.Message = editor.Message{}
		if key == "enter" {
			if err := s.answered(s.frame.Answer()); err != nil {
				return err
			}
		} else if s.typing != nil {
			s.typing("")
		}
		s.frame.Ask("", "")
		s.answered, s.typing, s.leaving = nil, nil, key == "ctrl+c"
		return nil
	}
	if act, ok := s.frame.Press(pressed); ok {
		return act(s, pressed)
	}
	if s.typing != nil {
		s.typing(s.frame.Answer())
	}
	return nil
}

// Pending implements [tui.Screen].
func (s *Screen) Pending() bool { return s.job != nil }

// Close implements [tui.Screen]. It waits for a correction that is under way.
func (s *Screen) Close() error {
	s.finishJob()
	return nil
}

// Farewell implements [tui.Screen].
func (s *Screen) Farewell() string {
	var said []string
	for _, m := range s.made {
		said = append(said, report.Safe(m.describe()))
	}
	return strings.Join(said, "\n")
}

func (m made) describe() string {
	return fmt.Sprintf("Corrected %v, in %s.", m.Correction, report.Count(m.Sentences, "sentence"))
}

// entry returns the entry under the cursor; the zero one if there are none.
func (s *Screen) entry() lexicon.Entry {
	if len(s.shown) == 0 {
		return lexicon.Entry{}
	}
	return s.shown[s.entries.at]
}

// show lists the entries that are asked for. The cursor goes to a word if that is
// among them, else to its form, and else stays where it is.
func (s *Screen) show(at lexicon.Word) {
	terms := strings.Fields(s.filter)
	s.shown = s.all.Where(func(e lexicon.Entry) bool {
		return (!s.conflicts || e.Doubt != "") && !slices.ContainsFunc(terms, func(term string) bool { return !matches(e, term) })
	})
	i := slices.IndexFunc(s.shown, func(e lexicon.Entry) bool { return e.Word == at })
	if i < 0 {
		i = slices.IndexFunc(s.shown, func(e lexicon.Entry) bool { return e.Form == at.Form })
	}
	if i >= 0 {
		s.entries.at = i
	}
	s.entries.move(0, len(s.shown))
}

// matches reports whether a term begins an entry's form or lemma, or is its tag or one of its features.
func matches(e lexicon.Entry, term string) bool {
	if strings.Contains(term, "=") && strings.Contains("|"+e.Feats, "|"+term) {
		return true
	}
	begins := func(text string) bool { ok, _ := match.Begins(text, term); return ok }
	return e.UPOS == term || begins(e.Form) || begins(e.Lemma)
}

func (s *Screen) find() error {
	s.uses, s.chosen = nil, nil
	s.frame.Ask("Form, lemma, TAG or Feature=Value:", s.filter)
	s.answered = func(string) error { return nil }
	s.typing = func(text string) {
		if text != s.filter {
			s.filter, s.entries = text, cursor{}
			s.show(lexicon.Word{})
		}
	}
	return nil
}

func (s *Screen) toggleConflicts() error {
	s.uses, s.chosen, s.conflicts = nil, nil, !s.conflicts
	s.show(s.entry().Word)
	return nil
}

func (s *Screen) move(by int) {
	if s.uses != nil {
		s.use.move(by, len(s.uses))
	} else {
		s.entries.move(by, len(s.shown))
	}
}

var (
	errNoEntry = errors.New("there is no entry here")
	errGone    = errors.New("the corpus has changed, and no longer has this entry")
)

// open lists the uses of the entry or, if it is open, leaves to see them in the
// editor from the one under the cursor on.
func (s *Screen) open() error {
	if s.uses != nil {
		s.visit, s.leaving = slices.Concat(s.uses[s.use.at:], s.uses[:s.use.at]), true
		return nil
	}
	if len(s.shown) == 0 {
		return errNoEntry
	}
	w := s.entry().Word
	s.start(func() func() {
		uses, err := s.usesOf(w)
		return func() {
			s.frame.Fail(err)
			s.uses, s.chosen, s.use = uses, map[int]bool{}, cursor{}
		}
	})
	return nil
}

func (s *Screen) usesOf(w lexicon.Word) ([]lexicon.Use, error) {
	uses, err := lexicon.Uses(s.ctx, s.corpus, w)
	switch {
	case err != nil:
		return nil, err
	case uses == nil:
		return nil, errGone
	}
	return uses, nil
}

func (s *Screen) back() error {
	if s.uses == nil {
		s.filter = ""
	}
	s.uses, s.chosen = nil, nil
	s.show(s.entry().Word)
	return nil
}

func (s *Screen) choose() error {
	switch {
	case s.uses == nil:
		return errors.New("open the entry first, to choose among its sentences")
	case s.chosen[s.use.at]:
		delete(s.chosen, s.use.at)
	default:
		s.chosen[s.use.at] = true
	}
	s.move(1)
	return nil
}

// scope says which uses a correction would change.
func (s *Screen) scope() string {
	switch n := s.entry().Count; {
	case len(s.chosen) > 0:
		return "the " + report.Int(len(s.chosen)) + " chosen"
	case n > 1:
		return "all " + report.Int(n)
	}
	return "its one use"
}

func (s *Screen) edit(column conllu.Column, name string) error {
	if len(s.shown) == 0 {
		return errNoEntry
	}
	a := s.entry().Analysis
	s.frame.Ask(name+" for "+s.scope()+":", map[conllu.Column]string{conllu.Lemma: a.Lemma, conllu.Feats: a.Feats}[column])
	if tags := strings.Join(s.corpus.Scheme.Tags(), ""); column == conllu.UPOS && tags != "" && utf8.RuneCountInString(tags) == len(tags) {
		s.frame.InLatin()
	}
	s.answered = func(text string) error {
		if column == conllu.UPOS && text == "" {
			return nil
		}
		to, err := a.With(column, text, s.corpus.Scheme)
		if err == nil {
			s.correct(to)
		}
		return err
	}
	return nil
}

// rivals returns the other analyses of the entry's form, as far as there are keys for them.
func (s *Screen) rivals() lexicon.Lexicon {
	w := s.entry().Word
	rivals := s.all.Of(w.Form).Where(func(e lexicon.Entry) bool { return e.Word != w })
	return rivals[:min(len(rivals), len(s.frame.Keys().Named("pick").Keys()))]
}

func (s *Screen) pick(n int) error {
	rivals := s.rivals()
	if n > len(rivals) {
		return fmt.Errorf("this form has no analysis %d", n)
	}
	s.correct(rivals[n-1].Analysis)
	return nil
}

// correct gives the chosen uses, or else all, another analysis.
func (s *Screen) correct(to lexicon.Analysis) {
	w, uses := s.entry().Word, s.uses
	if to == w.Analysis {
		return
	}
	after := lexicon.Word{Form: w.Form, Analysis: to}
	if len(s.chosen) > 0 {
		uses, after = nil, w
		for i, u := range s.uses {
			if s.chosen[i] {
				uses = append(uses, u)
			}
		}
	}
	s.change(after, func() (_ string, err error) {
		if uses == nil {
			if uses, err = s.usesOf(w); err != nil {
				return "", err
			}
		}
		m := made{Correction: lexicon.Correct(w, to, uses)}
		if m.Step, err = s.corpus.Correct(s.ctx, m.Correction); err != nil {
			return "", err
		}
		if m.Sentences == 0 {
			return "", errGone
		}
		s.made = append(s.made, m)
		return m.describe() + " " + s.frame.Keys().Key("undo") + " takes it back.", nil
	})
}

func (s *Screen) undo() error {
	if len(s.made) == 0 {
		return errors.New("there is no correction to take back")
	}
	last := s.made[len(s.made)-1]
	s.change(last.Word, func() (string, error) {
		left, err := last.Undo(s.ctx)
		if err != nil {
			return "", err
		}
		s.made = s.made[:len(s.made)-1]
		if left > 0 {
			return fmt.Sprintf("Took back %v, but for %s edited since.", last.Correction, report.Count(left, "sentence")), nil
		}
		return fmt.Sprintf("Took back %v.", last.Correction), nil
	})
	return nil
}

// change does a job that may change the corpus, reads that again, and returns to
// the entries, at the given one. Until then s.made is the job's.
func (s *Screen) change(at lexicon.Word, job func() (said string, err error)) {
	s.start(func() func() {
		said, err := job()
		if err != nil && !errors.Is(err, errGone) {
			return func() { s.frame.Fail(err) }
		}
		all, readErr := lexicon.Read(s.ctx, s.corpus)
		return func() {
			s.frame.Message = editor.Message{Text: said}
			s.frame.Fail(errors.Join(err, readErr))
			if readErr == nil {
				s.all = all
			}
			s.uses, s.chosen = nil, nil
			s.show(at)
		}
	})
}
