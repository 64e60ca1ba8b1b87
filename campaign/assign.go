package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/internal/match"
	"rehang/store"
	"rehang/treebank"
)

// AssignOptions says what work to give out, and how.
type AssignOptions struct {
	Author string
	Names  []string
	Batch  string   // the name of the new batch; by default the next number
	Where  []string // as in a Selection
	Words  int      // give out about this many words, drawn evenly from the genres; 0 for all

	Double   float64 // the percentage of the words that several people annotate
	Ways     int     // how many those are; 0 means two
	Everyone bool    // each gets all of it
	Scratch  float64 // the percentage that starts from no tree

	Again    bool   // add annotators to sentences that have some already
	Practice bool   // give each of them sentences that have gold, to be scored against it
	From     string // take over this person's unfinished work
	Seed     uint64
}

// Assigned says what was given out.
type Assigned struct {
	Batch   string
	Total   store.Tally
	Doubled store.Tally
	Each    map[string]store.Tally
}

// Assign shares out work by document, with even loads by words. Doubled
// documents cover the genres evenly, and the pairs rotate.
func (p *Project) Assign(ctx context.Context, opts AssignOptions) (*Assigned, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	a := &assigning{AssignOptions: opts, teams: map[treebank.ID][]store.Assignment{}, result: &Assigned{Each: map[string]store.Tally{}}}
	step := &store.Step{Name: "assign " + strings.Join(opts.Names, " "), Author: opts.Author, Assigns: true}
	err := p.inStep(ctx, step, func(b *stepPlan) error {
		picked, err := p.Select(ctx, b.Sentences, Selection{Where: opts.Where})
		if err != nil {
			return err
		}
		open := picked.Where(a.open)
		if len(open) == 0 && a.Double > 0 { // asked to double when all is given out, one can only mean that work
			a.Again = true
			open = picked.Where(a.open)
		}
		if len(open) == 0 {
			return a.nothingOpen()
		}
		docs, err := p.documents(ctx, b.Sentences, open)
		if err != nil {
			return err
		}
		a.Batch = cmp.Or(a.Batch, nextBatch(b.Sentences))
		a.plan(docs, b.Sentences)
		a.result.Batch = a.Batch
		if len(a.teams) == 0 {
			return a.nothingOpen()
		}
		if a.Double > 0 && a.result.Doubled.Sentences == 0 && len(a.Names) < a.Ways {
			return fmt.Errorf("name at least %d people to annotate each doubled sentence", a.Ways)
		}
		planned := slices.DeleteFunc(open, func(s store.Packed) bool { return a.teams[s.ID] == nil })
		return b.change(ctx, planned, each(ctx, a.apply))
	})
	return a.result, err
}

func (o *AssignOptions) check() error {
	for i, name := range o.Names {
		if slices.ContainsFunc(o.Names[:i], func(other string) bool { return match.Fold(other) == match.Fold(name) }) {
			return fmt.Errorf("%q is named twice", name)
		}
	}
	if len(o.Names) == 0 {
		return errors.New("name those who are to do the work")
	}
	o.Ways = cmp.Or(o.Ways, 2)
	if o.Everyone || o.Practice {
		o.Double, o.Ways = 100, len(o.Names)
	}
	switch {
	case o.Again && o.Double == 0:
		o.Double = 100
	case slices.Contains(o.Names, o.From):
		return fmt.Errorf("%s cannot take over their own work", o.From)
	}
	return checkLabel(o.Batch)
}

// An assigning is the state of one Assign.
type assigning struct {
	AssignOptions
	teams  map[treebank.ID][]store.Assignment // who is to be added to each sentence
	result *Assigned
}

// open reports whether a sentence is among those to be given out.
func (a *assigning) open(s *store.Sentence) bool {
	switch {
	case a.From != "":
		_, has := s.Assignment(a.From)
		return has && layers.Owes(s, a.From) || layers.Returned(s.Layer(a.From))
	case a.Practice:
		return len(s.Gold) > 0 && !s.Unsettled()
	case s.Layer(layers.Gold).Finished != 0:
		return false
	case a.Again:
		return len(a.holders(s)) > 0
	}
	return len(s.Assigned) == 0 && (len(layers.Votes(s)) == 0 || a.Double > 0)
}

func (a *assigning) nothingOpen() error {
	switch {
	case a.From != "":
		return fmt.Errorf("%s has no unfinished work that these people could take over", a.From)
	case len(a.Where) > 0:
		return fmt.Errorf("there is nothing to assign among the sentences with %s", strings.Join(a.Where, " and "))
	case a.Again:
		return errors.New("there is nothing to assign again: every sentence is decided, has nobody yet, or has these people already")
	case a.Practice:
		return errors.New("there is no gold that these people have not worked on")
	}
	return errors.New("there is nothing to assign: import more text, or see --again, --practice and --from")
}

// holders returns those who have a say in a sentence already.
func (a *assigning) holders(s *store.Sentence) []string {
	return slices.DeleteFunc(layers.Annotators(s), func(name string) bool {
		_, assigned := s.Assignment(name)
		return name == a.From || layers.Practises(s, name) || !assigned && s.Layer(name).Finished == 0
	})
}

// barred returns those who cannot be given a sentence. Whoever has practised on it has
// seen the gold, and work that was begun in earnest must not turn into practice.
func (a *assigning) barred(s *store.Sentence) []string {
	practice := a.Practice || layers.Practises(s, a.From)
	return slices.DeleteFunc(layers.Annotators(s), func(name string) bool { return !practice && !layers.Practises(s, name) })
}

// plan decides who gets what.
func (a *assigning) plan(docs []*document, corpus store.Sentences) {
	rng := rand.New(rand.NewPCG(a.Seed, uint64(len(docs))))
	share, sentences := 1.0, 0
	if a.Words > 0 {
		share = min(1, float64(a.Words)/float64(wordsIn(docs)))
	}
	for _, d := range docs {
		sentences += len(d.sentences)
	}
	// Documents are divided too if there are too few to go round.
	docs = inRuns(docs, runSize(int(share*float64(sentences)), len(a.Names)), share*float64(len(docs)) < float64(len(a.Names)))
	docs, _ = draw(docs, share, rng)
	several, single := draw(docs, a.Double/100, rng)
	if a.Again {
		single = nil
	}
	d := a.newDealer(corpus)
	for i, group := range [][]*document{several, single} {
		drawn, _ := draw(group, a.Scratch/100, rng)
		scratch := map[*document]bool{}
		for _, doc := range drawn {
			scratch[doc] = true
		}
		for _, doc := range largestFirst(group, rng) {
			a.give(d, doc, i == 0, scratch[doc])
		}
	}
}

// newDealer starts from the work that people have not finished, and from the
// pairs that there have been.
func (a *assigning) newDealer(corpus store.Sentences) *dealer {
	d := &dealer{names: a.Names, load: map[string]int{}, shared: map[[2]string]int{}}
	for _, s := range corpus.All() {
		for i, x := range s.Assigned {
			if layers.Owes(s, x.Name) {
				d.load[x.Name] += s.Words
			}
			for _, y := range s.Assigned[:i] {
				d.shared[pair(x.Name, y.Name)] += s.Words
			}
		}
	}
	return d
}

// give deals out one document. Its sentences that have the same people already
// get the same new ones.
func (a *assigning) give(d *dealer, doc *document, several, scratch bool) {
	groups := map[string]*document{}
	var keys []string
	for i, s := range doc.sentences.All() {
		key := strings.Join(slices.Concat(a.holders(s), []string{"\n"}, a.barred(s), []string{"\n"}, layers.Annotators(s)), "\t")
		if groups[key] == nil {
			groups[key], keys = new(document), append(keys, key)
		}
		groups[key].add(doc.sentences[i])
	}
	for _, key := range keys {
		group := groups[key]
		first := group.sentences[0].Unpack()
		have := a.holders(first)
		need := 1 - len(have)
		switch {
		case a.Everyone || a.Practice:
			need = len(a.Names)
		case a.From != "":
			need = 1
		case several:
			need = a.Ways - len(have)
		}
		added := d.deal(group.words, slices.Concat(have, a.barred(first)), max(need, 0))
		for _, s := range group.sentences.All() {
			a.note(s, added, len(have), scratch)
		}
	}
}

// note plans to add people to a sentence.
func (a *assigning) note(s *store.Sentence, added []string, had int, scratch bool) {
	one := store.Tally{Sentences: 1, Words: s.Words}
	for _, name := range added {
		assignment := store.Assignment{Name: name, Batch: a.Batch, Practice: a.Practice, Scratch: scratch}
		if old, ok := s.Assignment(a.From); ok {
			assignment = old
			assignment.Name = name
		}
		assignment.Scratch = assignment.Scratch && s.Layer(name).Latest == 0
		a.teams[s.ID] = append(a.teams[s.ID], assignment)
		a.result.Each[name] = a.result.Each[name].Plus(one)
	}
	if len(added) > 0 {
		a.result.Total = a.result.Total.Plus(one)
		if had+len(added) > 1 {
			a.result.Doubled = a.result.Doubled.Plus(one)
		}
	}
}

func (a *assigning) apply(r *store.Record) (bool, error) {
	if a.From != "" {
		if !layers.Owes(&r.Sentence, a.From) {
			return false, nil // finished meanwhile
		}
		layers.Recall(r, a.From)
		r.Assigned = slices.DeleteFunc(r.Assigned, func(old store.Assignment) bool { return old.Name == a.From })
	}
	r.Assigned = append(r.Assigned, a.teams[r.ID]...)
	return true, nil
}

func nextBatch(corpus store.Sentences) string {
	used := map[string]bool{}
	for _, s := range corpus.All() {
		for _, a := range s.Assigned {
			used[a.Batch] = true
		}
	}
	for n := len(used) + 1; ; n++ {
		if name := fmt.Sprint("batch-", n); !used[name] {
			return name
		}
	}
}
