package advice

import (
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser"
)

// A Model is the part of a [parser.Model] that an Analyzer uses. Analyze may take a second.
type Model interface {
	Analyze(*conllu.Sentence) (*parser.Analysis, error)
	Lemmas(*conllu.Word) []parser.Choice
	IsStarter() bool
	Sentences() int
}

// An Analysis is a model's, with its parse and every word's likeliest readings and taggings worked out beforehand.
type Analysis struct {
	*parser.Analysis
	Err      error // why the model has nothing to say of these words
	forms    string
	model    Model
	starter  bool // it knows no lemmas
	parsed   *conllu.Sentence
	readings [][]parser.Reading
	taggings [][]parser.Tagging
}

func analyze(m Model, s *conllu.Sentence, rules parser.Rules) *Analysis {
	a := &Analysis{forms: formsOf(s), model: m, starter: m.IsStarter(), parsed: asRead(s)}
	a.Analysis, a.Err = m.Analyze(a.parsed)
	if a.Err != nil {
		return a
	}
	a.Complete(a.parsed, func(int, conllu.Column) bool { return false }, rules)
	for word := 1; word <= len(s.Words); word++ {
		a.readings = append(a.readings, a.Analysis.Readings(word, candidates))
		a.taggings = append(a.taggings, a.Taggings(word, "", candidates))
	}
	return a
}

// lemmas returns those of a word with some tags. They are at hand if the model finds the tags likely.
func (a *Analysis) lemmas(word int, tags parser.Tagging) (lemmas []parser.Choice) {
	const leastProb, known = 0.05, 0.93 // the model keeps about the rest for lemmas that it cannot think of
	total := 0.0
	for _, t := range a.taggings[word-1] {
		if t.UPOS == tags.UPOS && t.Feats == tags.Feats {
			lemmas, total = append(lemmas, parser.Choice{Name: t.Lemma, Prob: t.Prob}), total+t.Prob
		}
	}
	if total < leastProb && tags.Prob >= leastProb {
		w := *a.parsed.Word(word)
		w.UPOS, w.Feats = tags.UPOS, tags.Feats
		return a.model.Lemmas(&w)
	}
	for i := range lemmas {
		lemmas[i].Prob *= known / total
	}
	return lemmas
}

// Readings returns up to n of a word's likeliest readings.
func (a *Analysis) Readings(word, n int) []parser.Reading {
	all := a.readings[word-1]
	return slices.Clone(all[:min(n, len(all))])
}

// Of reports whether it is an analysis of the words of s. A nil one is not.
func (a *Analysis) Of(s *conllu.Sentence) bool { return a != nil && a.forms == formsOf(s) }

// asRead returns the bare words that a model is given. One that a stray space has broken is whole in its first part.
func asRead(s *conllu.Sentence) *conllu.Sentence {
	bare := &conllu.Sentence{Words: make([]conllu.Word, len(s.Words))}
	for i, w := range s.Words {
		bare.Words[i] = conllu.Word{Form: w.Form, Head: conllu.NoHead}
		if w.Deprel == "goeswith" && w.Head > 0 && w.Head <= i {
			bare.Word(w.Head).Form += w.Form
		}
	}
	return bare
}

// formsOf returns all that an analysis depends on.
func formsOf(s *conllu.Sentence) string {
	var forms strings.Builder
	for _, w := range asRead(s).Words {
		forms.WriteString(w.Form)
		forms.WriteByte('\t')
	}
	return forms.String()
}

// SameReading reports whether one analysis serves for both sentences.
func SameReading(a, b *conllu.Sentence) bool { return formsOf(a) == formsOf(b) }

// An Analyzer has a model analyse sentences in the background, and keeps the last
// few analyses. It belongs to one goroutine, and none of its methods waits.
type Analyzer struct {
	model   Model
	rules   parser.Rules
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
func NewAnalyzer(model Model, rules parser.Rules, index *Index, post func(func()), arrived func()) *Analyzer {
	return &Analyzer{model: model, rules: rules, shared: index.cache, post: post, arrived: arrived}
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
				a := analyze(z.model, s, z.rules)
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
