package editor

import (
	"context"
	"errors"

	"rehang/conllu"
	"rehang/corpus/ruling"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// A Ruler is a [Corpus] that keeps rulings. A note of the kind [treebank.Rule] makes one.
type Ruler interface {
	// Rulings returns those in force.
	Rulings() ([]treebank.Ruling, error)
	// Amend changes one. If it was to be reviewed, it has then been.
	Amend(number int, change func(*treebank.Ruling)) error
}

// A Rulebook is the project's rulings as a session last saw them.
type Rulebook struct {
	All []*ruling.Matcher

	session *Session
}

// set takes in the rulings, and compiles those that are new.
func (k *Rulebook) set(rulings []treebank.Ruling) {
	known := map[treebank.Ruling]*ruling.Matcher{}
	for _, m := range k.All {
		known[m.Ruling] = m
	}
	k.All = nil
	for _, r := range rulings {
		m := known[r]
		if m == nil {
			m, _ = ruling.Compile(r)
		}
		if m == nil { // its words still stand
			m = &ruling.Matcher{Ruling: r}
		}
		k.All = append(k.All, m)
	}
}

// Refresh reads the rulings again, once all is saved, and then calls then.
func (k *Rulebook) Refresh(then func()) error {
	return k.after(func(Ruler) error { return nil }, then)
}

// Amend changes a ruling, and says that it has.
func (k *Rulebook) Amend(r treebank.Ruling, done string, change func(*treebank.Ruling)) error {
	changed := r
	change(&changed)
	if err := ruling.Revise(r, &changed, k.session.Scheme); err != nil { // at once, so that what was typed can be mended
		return err
	}
	return k.after(func(ruler Ruler) error { return ruler.Amend(r.Number, change) }, func() {
		if k.session.Say("Ruling %d %s.", r.Number, done); !changed.Withdrawn && ruling.MissesExample(changed) {
			k.session.Say("Ruling %d %s, but does not cover the word that prompted it.", r.Number, done)
		}
	})
}

func (k *Rulebook) after(do func(Ruler) error, then func()) error {
	ruler, keeps := k.session.corpus.(Ruler)
	if !keeps {
		return errors.New("only a project has rulings")
	}
	k.session.Saver.await(func() (func(), error) {
		if err := do(ruler); err != nil {
			return nil, err
		}
		rulings, err := ruler.Rulings()
		return func() { k.set(rulings); then() }, err
	})
	return nil
}

// Contradictions starts a search for the gold that contradicts a ruling.
func (k *Rulebook) Contradictions(m *ruling.Matcher) *Search {
	f := k.session.Searcher
	return f.start(func(ctx context.Context, report func([]treebank.Hit)) ([]treebank.Hit, error) {
		return f.Index.SearchGold(ctx, m.Contradictions, ruling.Objection(m.Ruling), report)
	})
}

// Guidelines returns what the scheme says of a label, and of the constructions
// that the word under the cursor seems to be in, and the rulings on that label or word.
func (s *Session) Guidelines(label string) (guidelines []scheme.Label, rulings []treebank.Ruling) {
	b := s.Buffer
	if g, ok := s.Scheme.Guideline(label); ok {
		guidelines = append(guidelines, g)
	}
	if b.Word() > 0 {
		guidelines = append(guidelines, s.Scheme.ConstructionsAt(b.Sentence(), b.Word())...)
	}
	for _, m := range s.Rulings.All {
		if m.Bears(b.Sentence(), b.Word(), label) {
			rulings = append(rulings, m.Ruling)
		}
	}
	return guidelines, rulings
}

// A Case is a word that a ruling could be made on.
type Case struct {
	ID int
	conllu.Word
	Open bool // its label has yet to be decided
}

// Cases returns the word under the cursor and, before that, the one whose decision
// has just moved the cursor there.
func (b *Buffer) Cases() (cases []Case) {
	open := func(id int) bool { return id > 0 && b.Marks[id-1].Kind == Differs }
	if last := b.history.present(); last.kind == treebank.Decided && last.word != b.Word() && open(b.Word()) && last.word > 0 && last.word <= len(b.Marks) {
		cases = append(cases, Case{last.word, *b.Sentence().Word(last.word), open(last.word)})
	}
	return append(cases, Case{b.Word(), *b.Node(), open(b.Word())})
}
