package advice

import (
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser"
)

// A Model is the part of a [parser.Model] that an Analyzer uses. It may take a second.
type Model interface {
	Analyze(*conllu.Sentence) (*parser.Analysis, error)
}

// An Analysis is a model's, with every word's likeliest readings worked out beforehand.
type Analysis struct {
	*parser.Analysis
	Err      error // why the model has nothing to say of these words
	forms    string
	readings [][]parser.Reading
}

func analyze(m Model, s *conllu.Sentence) *Analysis {
	a := &Analysis{forms: formsOf(s)}
	a.Analysis, a.Err = m.Analyze(s)
	for word := 1; word <= len(s.Words) && a.Err == nil; word++ {
		a.readings = append(a.readings, a.Analysis.Readings(word, candidates))
	}
	return a
}

// Readings returns up to n of a word's likeliest readings.
func (a *Analysis) Readings(word, n int) []parser.Reading {
	all := a.readings[word-1]
	return slices.Clone(all[:min(n, len(all))])
}

// Of reports whether it is an analysis of the words of s. A nil one is not.
func (a *Analysis) Of(s *conllu.Sentence) bool { return a != nil && a.forms == formsOf(s) }

// formsOf returns all that an analysis depends on.
func formsOf(s *conllu.Sentence) string {
	var forms strings.Builder
	for i := range s.Words {
		forms.WriteString(s.Words[i].Form)
		forms.WriteByte('\t')
	}
	return forms.String()
}

// An Analyzer has a model analyse sentences in the background, and keeps the last
// few analyses. It belongs to one goroutine, and none of its methods waits.
type Analyzer struct {
	model   Model
	shared  *Cache
	post    func(func()) // has the owner's goroutine run a function
	arrived func()       // called there when the open sentence's analysis is ready

	wanted  []*conllu.Sentence // the open sentence, and those expected next
	running []string           // by their forms
	kept    []*Analysis        // the most recently wanted last
}

// mostKept is enough for the sentences ahead, and for going back over a few.
const mostKept = 12

// afterFrame lets the key that led to an analysis be drawn first. The system would
// otherwise give the new thread the core of the one that woke it.
const afterFrame = 10 * time.Millisecond

// NewAnalyzer returns an analyzer that shares the cores with those of the index's cache.
func NewAnalyzer(model Model, index *Index, post func(func()), arrived func()) *Analyzer {
	return &Analyzer{model: model, shared: index.cache, post: post, arrived: arrived}
}

// Get returns the analysis of the words of s, or nil if it is not there yet.
func (z *Analyzer) Get(s *conllu.Sentence) *Analysis {
	forms := formsOf(s)
	at := slices.IndexFunc(z.kept, func(a *Analysis) bool { return a.forms == forms })
	if at < 0 {
		return nil
	}
	a := z.kept[at]
	z.kept = append(slices.Delete(z.kept, at, at+1), a)
	return a
}

// Want says what to analyse: the open sentence, and after it those ahead. What was
// wanted before and is not yet begun is forgotten; with no sentences, all is.
func (z *Analyzer) Want(sentences ...*conllu.Sentence) {
	z.wanted = sentences
	z.next()
}

// Busy reports whether any analysis is under way.
func (z *Analyzer) Busy() bool { return len(z.running) > 0 }

// next begins an analysis if it is time. One that is under way cannot be stopped, so
// the open sentence may run beside it. Those ahead run alone, and only on a free core.
func (z *Analyzer) next() {
	for i, s := range z.wanted {
		if z.Get(s) != nil {
			continue
		}
		forms := formsOf(s)
		if i == 0 && len(z.running) < 2 && !slices.Contains(z.running, forms) ||
			len(z.running) == 0 && int(z.shared.analyzing.Load()) < parallel.Cores() {
			z.running = append(z.running, forms)
			z.shared.analyzing.Add(1)
			go func() {
				time.Sleep(afterFrame)
				a := analyze(z.model, s)
				z.shared.analyzing.Add(-1)
				z.post(func() { z.take(a) })
			}()
		}
		return
	}
}

func (z *Analyzer) take(a *Analysis) {
	z.running = slices.DeleteFunc(z.running, func(forms string) bool { return forms == a.forms })
	z.kept = append(slices.Delete(z.kept, 0, max(len(z.kept)+1-mostKept, 0)), a)
	if len(z.wanted) > 0 && a.Of(z.wanted[0]) {
		z.arrived()
	}
	z.next()
}
