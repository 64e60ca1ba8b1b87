package campaign

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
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
	Apply  func(*conllu.Sentence) (guessed []int, err error)
	Scheme string               // the scheme that the trees are in afterwards, if that changes
	Only   map[treebank.ID]bool // if not nil, the sentences to change
	// Opinion says that the change is its author's judgement of some words, and no rule. Where
	// they are blind it is made in their own layer alone, as it would be in the editor.
	Opinion bool
}

// A Preview is what a rewrite would do to a sentence.
type Preview struct {
	ID            treebank.ID
	Name          string
	Before, After *conllu.Sentence
}

// Preview calls visit, in corpus order, with each sentence that a rewrite would
// change, as its author may see it. It changes nothing.
func (p *Project) Preview(ctx context.Context, rw Rewrite, visit func(Preview) error) error {
	snap, err := p.Store.Snapshot()
	if err != nil {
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
		return &Preview{r.ID, layers.NameOf(&r.Sentence), before.Clone(), after}, nil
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
	Step      int
	Sentences int
	Guessed   int // arcs queued for review
}

// Rewrite changes all layers at once, as one step, so that no false disagreement
// or stale decision appears. With a change of scheme, the project's model goes
// out of use, and arcs that were guessed in people's work are queued for review.
func (p *Project) Rewrite(ctx context.Context, rw Rewrite) (Rewritten, error) {
	step := &store.Step{Name: "rewrite " + rw.Name, Author: rw.Author}
	if rw.Scheme == p.Settings.Scheme {
		return Rewritten{}, fmt.Errorf("the project is in %s already", rw.Scheme)
	}
	if rw.Scheme != "" {
		step.Scheme, step.Rules = p.Settings.Scheme, rw.Name
	}
	var mu sync.Mutex
	guesses := map[treebank.ID]int{}
	err := p.inStep(ctx, step, func(b *stepPlan) error {
		if rw.Scheme != "" {
			maps.Copy(b.marks, schemeMarks(rw.Scheme))
		}
		return b.change(ctx, rw.covered(b.Sentences), each(ctx, func(r *store.Record) (bool, error) {
			changed, queued, err := p.rewriteLayers(r, rw, step.Name)
			if changed {
				mu.Lock()
				defer mu.Unlock()
				guesses[r.ID] = queued
			}
			return changed, err
		}))
	})
	done := Rewritten{Step: step.Number, Sentences: step.Sentences}
	for _, n := range guesses {
		done.Guessed += n
	}
	if err != nil {
		return done, err
	}
	return done, p.followScheme()
}

// rewriteLayers rewrites one sentence, and returns how many arcs it has queued for review.
func (p *Project) rewriteLayers(r *store.Record, rw Rewrite, summary string) (changed bool, queued int, err error) {
	type rewritten struct {
		from    *store.Revision
		tree    *conllu.Sentence // nil if it is as it was
		guessed []int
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
	var best store.Seq
	if len(r.Gold) > 0 {
		best = r.Gold[0]
	} else {
		best = layers.Latest(r).Seq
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
			i, done = len(done), append(done, rewritten{rev, tree, guessed})
		}
		if guessed := done[i].guessed; rev.Seq == best && rev.Finished && len(guessed) > 0 {
			r.Guessed, queued = guessed, len(guessed)
		}
		return done[i].tree, nil
	})
	return changed, queued, err
}

// OldScheme returns the rules of the last change of scheme among some steps, or
// nil, and a measure of how many more of a tree's labels fit the scheme before it.
func (p *Project) OldScheme(steps []*store.Step) (_ *rewrite.Rules, lead func(*conllu.Sentence) int, _ error) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s *store.Step) bool { return s.Scheme == "" })
	if len(steps) == 0 {
		return nil, nil, nil
	}
	rules, err := rewrite.Load(steps[len(steps)-1].Rules)
	if err != nil || rules.From == "" {
		return nil, nil, err
	}
	old, err := scheme.Load(rules.From)
	return rules, func(tree *conllu.Sentence) (lead int) {
		for _, w := range tree.Words {
			if was, is := old.Allows(w.Deprel), p.Scheme.Allows(w.Deprel); was && !is {
				lead++
			} else if is && !was {
				lead--
			}
		}
		return lead
	}, err
}
