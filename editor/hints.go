package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/parser"
	"rehang/treebank"
)

// Hints are the advice on the open sentence, and where it comes from.
type Hints struct {
	*advice.Advisor
	Source string // for the person: the model's name, "counts" or "no hints"
	Awaits Awaited

	precedents bool // they are there, and may be shown
}

// Awaited is what hints are still waiting for.
type Awaited uint8

// What hints wait for.
const (
	Nothing  Awaited = iota
	TheModel         // to load, or to analyse the sentence; no key waits with them
	TheIndex         // there is no model for it, and the counts are not yet complete
)

// ErrNoHints is the answer to a command that depends on hints that have not arrived.
var ErrNoHints = errors.New("that key did nothing, as the parser's hints had not arrived")

// A hinter is a session's model, as far as it has been loaded.
type hinter struct {
	search  *Searcher
	rules   parser.Rules
	mail    *mailbox
	changed func() // called when there is more to make hints from
	fail    func(error)

	memory   advice.Memory
	loading  bool
	model    *parser.Model // nil if there is none
	name     string
	analyzer *advice.Analyzer
	failure  string // the last that the person was told
}

// forTask returns the source of one buffer's hints. A model that replaces another serves from the next sentence on.
func (h *hinter) forTask(task *treebank.Task) func(advice.Subject) Hints {
	var analysis *advice.Analysis
	var former []*advice.Analysis
	var source string
	lexicon := advice.NewLexicon(h.search.Index, &h.memory, task.ID)
	return func(subject advice.Subject) Hints {
		subject.Index = h.search.Index
		if h.search.Indexed() {
			subject.Lexicon = lexicon
		}
		hints := Hints{Advisor: advice.WithoutHints(subject), Source: "loading", Awaits: TheModel, precedents: h.search.Indexed()}
		if task.Scratch {
			return Hints{Advisor: hints.Advisor, Source: "no hints"}
		}
		if analysis != nil && !analysis.Of(subject.Sentence) {
			if analysis.Err == nil && !slices.Contains(former, analysis) {
				former = append(former, analysis)
			}
			analysis = nil
		}
		subject.Former = former
		usable := h.usableOn(task, subject.Sentence)
		if analysis == nil && usable {
			analysis, source = h.analyzer.Get(subject.Sentence), h.name
			if analysis != nil && analysis.Err != nil {
				h.report(analysis.Err)
			}
		}
		switch {
		case analysis != nil && analysis.Err == nil:
			hints.Advisor, hints.Source, hints.Awaits = advice.FromModel(subject, analysis), source, Nothing
		case h.loading:
		case analysis == nil && usable:
			hints.Source = h.name
		case !h.search.Indexed():
			hints.Awaits = TheIndex
		default:
			hints.Advisor, hints.Source, hints.Awaits = advice.FromCounts(subject), "counts", Nothing
		}
		return hints
	}
}

// usableOn reports whether there is a model that may give hints on a task. One that
// was trained on the sentence would tell a blind annotator what others made of it.
func (h *hinter) usableOn(task *treebank.Task, s *conllu.Sentence) bool {
	return h.model != nil && parser.CheckLength(s) == nil && !task.Scratch &&
		(!task.Blind || !h.model.Saw(cmp.Or(task.Start, s)) && !h.model.Saw(s))
}

// advise follows a change in what the hints are made from.
func (s *Session) advise() {
	if s.Buffer != nil && s.Buffer.Hints.Awaits != Nothing {
		s.Buffer.mark()
	}
	s.lookAhead()
}

// lookAhead has the open sentence analysed, and then those that are likely to come next.
func (s *Session) lookAhead() {
	const ahead = 3
	b := s.Buffer
	if b == nil || b.Task.Scratch || s.hinter.analyzer == nil {
		return
	}
	next := s.Queue.unfinishedAfter(b.Task.ID, ahead)
	if s.walk.route || s.walk.CanReturn() {
		next = s.walk.sentencesAfter(b.Task.ID, ahead)
	}
	wanted := []*conllu.Sentence{b.Sentence()}
	for _, id := range next {
		wanted = append(wanted, s.Searcher.Index.Peek(id))
	}
	wanted = append(wanted, b.After) // all that is known of what is next, until the index is there
	s.hinter.analyzer.Want(slices.DeleteFunc(wanted, func(t *conllu.Sentence) bool { return t == nil })...)
}

// How often a session looks for changes made elsewhere, and for a model after one has failed to load.
const pollEvery, retryModel = 2 * time.Second, time.Minute

// follow, in the background, loads the model and any that replaces it.
func (h *hinter) follow(ctx context.Context, load func() (*parser.Model, string, error)) {
	var last *parser.Model
	for first := true; ; first = false {
		model, name, err := load()
		if model != nil && err == nil {
			_, err = model.Encoder() // whose weights this machine may lack
		}
		wait := pollEvery
		switch {
		case errors.Is(err, treebank.ErrBusy):
			h.mail.post(h.stopWaiting)
		case err != nil:
			h.mail.post(func() { h.report(err); h.stopWaiting() })
			wait = retryModel
		case first || model != last:
			last = model
			h.mail.post(func() { h.use(model, name) })
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

func (h *hinter) use(model *parser.Model, name string) {
	if h.analyzer != nil {
		h.analyzer.Want()
	}
	h.model, h.name, h.analyzer = model, name, nil
	if model != nil {
		h.analyzer = advice.NewAnalyzer(model, h.rules, h.search.Index, h.mail.post, h.changed)
	}
	h.stopWaiting()
}

// stopWaiting goes on with the model that there is, if any.
func (h *hinter) stopWaiting() {
	h.loading = false
	h.changed()
}

// report tells the person of a model's failure in one line, and once.
func (h *hinter) report(err error) {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	if cause != h.failure {
		h.failure = cause
		h.fail(fmt.Errorf("going on without this parser: %s", cause))
	}
}
