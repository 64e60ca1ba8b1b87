package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// A Rewrite is a change to be made to every tree of a project.
type Rewrite struct {
	Name   string // of the rules
	Author string
	// Apply changes a tree in place, and returns the words whose arcs it had to
	// guess. It must be safe for concurrent use, and leave a tree a tree.
	Apply   func(*conllu.Sentence) (guessed []int, err error)
	Scheme  string                 // the scheme that the trees are in afterwards, if that changes
	Only    map[treebank.ID]bool   // if not nil, the sentences to change
	SentIDs map[treebank.ID]string // new ones, for some sentences
	// Opinion says that the change is its author's judgement of some words, and no rule. Where
	// they are blind it is made in their own layer alone, as it would be in the editor.
	Opinion bool

	// Rules, if Apply is theirs and covers every tree, are kept in the project. They
	// are then part of its standard, which later trees pass through, unless OneOff is set.
	Rules  *rewrite.Rules
	OneOff bool
}

// ByRules returns the rewrite that applies some rules, and lasts.
func ByRules(rules *rewrite.Rules) Rewrite {
	return Rewrite{Name: rules.Name, Apply: rules.Apply, Scheme: rules.To, Rules: rules}
}

// CheckRewrite refuses a rewrite that does not suit the project's scheme.
func (p *Project) CheckRewrite(rw Rewrite) error {
	switch base := p.Scheme.Base; {
	case rw.Rules != nil && rw.Rules.From != "" && base != rw.Rules.From && base != scheme.Open:
		return fmt.Errorf("%s is for trees in %s, but the project's scheme is %s", rw.Name, rw.Rules.From, base)
	case rw.Scheme == p.Settings.Scheme:
		return fmt.Errorf("the project is in %s already", rw.Scheme)
	case rw.Scheme != "" && rw.OneOff:
		return fmt.Errorf("%s changes the scheme, so it cannot be a one-off", rw.Name)
	}
	return nil
}

// Standard returns the project's rewrites as they are now.
func (p *Project) Standard() (*standard.Standard, error) { return store.Get(p.Store, standard.Read) }

// SetLasting is [standard.SetLasting] for the project.
func (p *Project) SetLasting(step int, lasts bool, rules *rewrite.Rules) error {
	return p.Store.Update(func(tx *store.Tx) error { return standard.SetLasting(tx, step, lasts, rules) })
}

// HouseLabel returns a test for the labels that are the project's own, of which a
// change of scheme knows nothing.
func (p *Project) HouseLabel(rw Rewrite) (func(label string) bool, error) {
	if rw.Scheme == "" || rw.Rules == nil {
		return func(string) bool { return false }, nil
	}
	known, err := scheme.Load(cmp.Or(rw.Rules.From, p.Scheme.Base))
	return func(label string) bool { return label != "" && !known.Allows(label) }, err
}

// A Preview is what a rewrite would do to a sentence.
type Preview struct {
	ID            treebank.ID
	Name          string
	Before, After *conllu.Sentence
	Breaks        string // of gold, the first rule of the scheme that it would break anew
}

// Preview calls visit, in corpus order, with each sentence that a rewrite would
// change, as its author may see it. It changes nothing.
func (p *Project) Preview(ctx context.Context, rw Rewrite, visit func(Preview) error) error {
	snap, err := p.Store.Snapshot()
	if err = cmp.Or(p.CheckRewrite(rw), err); err != nil {
		return err
	}
	v := layers.Viewer{Name: rw.Author}
	return stream.Chosen(ctx, p.Store, rw.covered(snap.Sentences), v.Visible, func(r *store.Record, rev *store.Revision) (*Preview, error) {
		before, done := r.Skim(rev)
		defer done()
		after, _, err := rw.apply(r, p.Rules().AsSeen(r, v, before))
		if after == nil {
			return nil, err
		}
		change := &Preview{ID: r.ID, Name: layers.NameOf(&r.Sentence), Before: before.Clone(), After: after}
		if rw.Scheme == "" && v.SeesGold(&r.Sentence) {
			if faults := p.Rules().NewFaults(r, after, rev); len(faults) > 0 {
				change.Breaks = faults[0].Message
			}
		}
		return change, nil
	}, func(change *Preview) error {
		if change == nil {
			return nil
		}
		return visit(*change)
	})
}

func (rw Rewrite) covered(corpus store.Sentences) store.Sentences {
	return slices.DeleteFunc(slices.Clone(corpus), func(s store.Packed) bool { return rw.Only != nil && !rw.Only[s.ID] })
}

// apply returns what the rewrite makes of a tree, or nil if that is the same.
func (rw Rewrite) apply(r *store.Record, tree *conllu.Sentence) (after *conllu.Sentence, guessed []int, err error) {
	after = tree.Clone()
	if id, ok := rw.SentIDs[r.ID]; ok {
		rewrite.SetID(after, id)
	}
	if guessed, err = rw.Apply(after); err == nil && rewrite.Same(tree, after) {
		return nil, guessed, nil
	}
	if err == nil && tree.CheckTree() == nil {
		err = after.CheckTree()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("sentence %s: %w", layers.NameOf(&r.Sentence), err)
	}
	return after, guessed, nil
}

// Rewritten says what a rewrite did.
type Rewritten struct {
	Step      int // 0 if there was nothing to do
	Sentences int
	Guessed   int  // arcs queued for review
	Lasts     bool // it is now part of the standard
}

// Rewrite changes all layers at once, as one step, so that no false disagreement
// or stale decision appears. With a change of scheme, the project's model goes out
// of use, and house labels and the arcs that were guessed in people's work are queued for review.
func (p *Project) Rewrite(ctx context.Context, rw Rewrite) (Rewritten, error) {
	isHouse, err := p.HouseLabel(rw)
	if err = cmp.Or(p.Store.View(p.CheckScheme), p.CheckRewrite(rw), err); err != nil {
		return Rewritten{}, err
	}
	step := &store.Step{Name: standard.StepName(rw.Name), Author: rw.Author}
	if rw.Scheme != "" {
		step.Scheme = p.Settings.Scheme
	}
	var mu sync.Mutex
	guesses := map[treebank.ID]int{}
	err = p.inStep(ctx, step, func(b *stepPlan) error {
		if rw.Scheme != "" {
			maps.Copy(b.marks, schemeMarks(rw.Scheme))
		}
		err := b.change(ctx, rw.covered(b.Sentences), each(ctx, func(r *store.Record) (bool, error) {
			changed, queued, err := p.rewriteLayers(r, rw, isHouse)
			if changed {
				mu.Lock()
				defer mu.Unlock()
				guesses[r.ID] = queued
			}
			return changed, err
		}))
		return cmp.Or(err, b.keep(step, rw))
	})
	done := Rewritten{Sentences: step.Sentences}
	if err != nil || step.Version == 0 {
		return done, err
	}
	done.Step, done.Lasts = step.Number, rw.Rules != nil && !rw.OneOff
	for _, n := range guesses {
		done.Guessed += n
	}
	return done, p.followStep(step)
}

// keep records a rewrite in its step. Rules that last make a step even if they change
// nothing yet, unless the standard has them already.
func (b *stepPlan) keep(step *store.Step, rw Rewrite) error {
	std, err := b.p.Standard()
	if err != nil || rw.Opinion {
		return err
	}
	if rw.Rules != nil && !rw.OneOff && (b.planned > 0 || std.Having(rw.Rules.Grammar) == nil) {
		b.marks[standard.EditionMark] = fmt.Sprint("step ", step.Number)
	}
	step.Rewrite, err = standard.Record(rw.Rules, rw.OneOff, rw.Scheme, b.Version)
	return err
}

// rewriteLayers rewrites one sentence, and returns how many arcs it has queued for review.
func (p *Project) rewriteLayers(r *store.Record, rw Rewrite, isHouse func(string) bool) (changed bool, queued int, err error) {
	summary := standard.StepName(rw.Name)
	type rewritten struct {
		from    *store.Revision
		tree    *conllu.Sentence // nil if it is as it was
		guessed []int
		house   []int // the words that had a house label
	}
	var done []rewritten // most of a sentence's trees are the same
	own := rw.Opinion && layers.Blind(&r.Sentence, rw.Author)
	if v := (layers.Viewer{Name: rw.Author}); own && r.Layer(v.Name).Latest == 0 {
		tree, _, err := rw.apply(r, p.Rules().StartTree(r, v))
		if tree != nil {
			layers.Advance(r, v.Name, v.Start(r), layers.NewRevision(tree, v.Name, treebank.Bulk, summary))
		}
		return tree != nil, 0, err
	}
	best, review := cmp.Or(layers.GoldOf(r), layers.Latest(r)).Seq, []int(nil)
	earlier := r.Guessed                       // the words that were queued before
	counts := func(rev *store.Revision) bool { // it is the gold, or may yet be
		return rev.Seq == best || (len(r.Gold) == 0 || r.Unsettled()) && rev.Seq == r.Layer(rev.Layer).Finished && !layers.Practises(&r.Sentence, rev.Layer)
	}
	changed, err = p.Rules().Carry(r, rw.Author, summary, func(rev *store.Revision) (*conllu.Sentence, error) {
		if own && rev.Layer != rw.Author {
			return nil, nil
		}
		i := slices.IndexFunc(done, func(d rewritten) bool { return d.from.Text == rev.Text && d.from.Columns == rev.Columns })
		if i < 0 {
			before, release := r.Skim(rev)
			defer release()
			tree, guessed, err := rw.apply(r, before)
			if err != nil {
				return nil, err
			}
			i, done = len(done), append(done, rewritten{from: rev, tree: tree, guessed: guessed})
			for k := range before.Words {
				if isHouse(before.Words[k].Deprel) {
					done[i].house = append(done[i].house, k+1)
				}
			}
		}
		if tree := done[i].tree; tree != nil && rev.Seq == r.Layer(layers.Auto).Latest { // rules may change its words and comments
			r.SentID, r.Words = tree.ID(), len(tree.Words)
		}
		if tree := done[i].tree; tree != nil && rev.Seq == best && len(r.Guessed) > 0 {
			earlier = renumbered(r.TreeOf(rev), r.Guessed, tree)
		}
		if counts(rev) && rev.Finished {
			review = append(review, done[i].guessed...)
		}
		if counts(rev) && rev.Source != layers.ParserSource && rev.Source != layers.ConverterSource {
			review = append(review, done[i].house...)
		}
		return done[i].tree, nil
	})
	review = slices.Compact(slices.Sorted(slices.Values(review)))
	r.Guessed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier, review))))
	return changed || len(review) > 0, len(review), err
}

// renumbered finds some words of a tree in what a rewrite has made of it.
func renumbered(old *conllu.Sentence, words []int, now *conllu.Sentence) (found []int) {
	for _, word := range words {
		if word = layers.SameWord(old, word, now); word > 0 {
			found = append(found, word)
		}
	}
	return found
}
