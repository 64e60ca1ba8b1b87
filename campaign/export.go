package campaign

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// An Export is a layer of some of a project's sentences, as they were at one
// moment. Each is in its document and paragraph, whatever has been left out.
type Export struct {
	Sentences  int
	LeftOut    int // selected, but not in this layer
	Drafts     int // selected, and with unfinished edits that this layer lacks
	Disputed   int // gold that stands though later work contradicts it
	Unreviewed int // gold arcs that a change of scheme had to guess
	Held       int // selected, and with finished work that is not gold until an adjudicator has seen it

	p         *Project
	layer     string // or whose assignments they are
	corpus    store.Sentences
	sentences store.Sentences
	pick      func(*store.Record) *store.Revision
}

// Export prepares a layer for reading: "gold", "auto", "latest" (every sentence
// in its most advanced state) or an annotator's name (their finished work).
func (p *Project) Export(ctx context.Context, layer string, sel Selection) (*Export, error) {
	has, draft := func(*store.Sentence) bool { return true }, func(*store.Sentence) bool { return false }
	var pick func(*store.Record) *store.Revision
	switch layer {
	case layers.Auto:
		pick = layers.Proposal
	case latestLayer:
		pick = layers.Latest
	case layers.Gold:
		has, draft, pick = func(s *store.Sentence) bool { return len(s.Gold) > 0 }, layers.HasDraft, layers.GoldOf
	default:
		if err := p.checkKnown(layer, "a layer: gold, auto, latest, assigned NAME, or an annotator"); err != nil {
			return nil, err
		}
		has = func(s *store.Sentence) bool { return s.Layer(layer).Finished != 0 }
		draft = func(s *store.Sentence) bool { return layers.StateOf(s.Layer(layer)) == treebank.Draft }
		pick = func(r *store.Record) *store.Revision { return r.Revision(r.Layer(layer).Finished) }
	}
	return p.export(ctx, layer, sel, pick, func(e *Export, s *store.Sentence) bool {
		if draft(s) {
			e.Drafts++
		}
		if layer == layers.Gold && (s.Held == treebank.BreaksRule || s.Held == treebank.NeedsApproval) {
			e.Held++
		}
		if layer == layers.Gold && has(s) {
			e.Unreviewed += len(s.Guessed)
			if s.Disputed {
				e.Disputed++
			}
		}
		return has(s)
	})
}

// Assigned prepares name's sentences, as name may see them. It gives each tree to
// mark, with the revision that it is made from and how far name has come with it.
func (p *Project) Assigned(ctx context.Context, name string, sel Selection, mark func(*conllu.Sentence, store.ID, store.Seq, treebank.State)) (*Export, error) {
	if err := p.checkKnown(name, "an annotator"); err != nil {
		return nil, err
	}
	v := layers.Viewer{Name: name, Annotating: true}
	pick := func(r *store.Record) *store.Revision {
		own, tree, rev := r.Layer(name), p.Rules().OwnTree(r, v), new(store.Revision)
		state := layers.StateOf(own)
		if layers.AsReturned(r, own) { // no other tool could finish a draft
			state = treebank.Untouched
		}
		mark(tree, r.ID, cmp.Or(own.Latest, v.Start(r)), state)
		rev.SetTree(tree)
		return rev
	}
	return p.export(ctx, name, sel, pick, func(_ *Export, s *store.Sentence) bool { return slices.Contains(layers.Annotators(s), name) })
}

func (p *Project) checkKnown(name, what string) error {
	people, err := p.People()
	if err != nil || slices.Contains(people, name) {
		return err
	}
	if len(people) == 0 {
		return fmt.Errorf("%q is not %s (there are none yet)", name, what)
	}
	return fmt.Errorf("%q is not %s (%s)", name, what, strings.Join(people, ", "))
}

func (p *Project) export(ctx context.Context, layer string, sel Selection, pick func(*store.Record) *store.Revision, has func(*Export, *store.Sentence) bool) (*Export, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	selected, err := p.Select(ctx, snap.Sentences, sel)
	if err != nil {
		return nil, err
	}
	e := &Export{p: p, layer: layer, corpus: snap.Sentences, pick: pick}
	e.sentences = selected.Where(func(s *store.Sentence) bool { return has(e, s) })
	e.Sentences, e.LeftOut = len(e.sentences), len(selected)-len(e.sentences)
	return e, nil
}

// Project returns the project that the export is of.
func (e *Export) Project() *Project { return e.p }

// Revisions calls use with the sentences in corpus order, unparsed. If none is left
// out it adds no comment, so that files come back byte for byte.
func (e *Export) Revisions(ctx context.Context, use func(*store.Revision) error) error {
	asIs := func(_ *store.Record, rev *store.Revision) (*store.Revision, error) { return rev, nil }
	if len(e.sentences) == len(e.corpus) {
		return stream.Chosen(ctx, e.p.Store, e.sentences, e.pick, asIs, use)
	}
	return streamExport(ctx, e, asIs, &treebank.Excerpt[*store.Revision]{Use: func(rev *store.Revision, opening []string) error {
		if len(opening) > 0 {
			opened := *rev
			opened.Text, rev = strings.Join(opening, "\n")+"\n"+rev.Text, &opened
		}
		return use(rev)
	}})
}

// All yields the sentences in corpus order.
func (e *Export) All(ctx context.Context) iter.Seq2[*conllu.Sentence, error] {
	return parallel.Seq(func(use func(*conllu.Sentence) error) error {
		return streamExport(ctx, e, stream.TreeOf, treebank.Reopen(use))
	})
}

// Trees returns the sentences in corpus order.
func (e *Export) Trees(ctx context.Context) (trees []*conllu.Sentence, _ error) {
	err := streamExport(ctx, e, stream.TreeOf, treebank.Reopen(stream.AppendTo(&trees)))
	return trees, err
}

// streamExport gives an excerpt what work makes of each of the export's sentences, and
// the comments of all the others, which say where documents and paragraphs begin.
func streamExport[T any](ctx context.Context, e *Export, work func(*store.Record, *store.Revision) (T, error), excerpt *treebank.Excerpt[T]) error {
	if len(e.sentences) == 0 || len(e.sentences) == len(e.corpus) && len(fileEnds(e.corpus)) == 1 { // nothing needs opening
		return stream.Chosen(ctx, e.p.Store, e.sentences, e.pick, work, func(item T) error { return excerpt.Use(item, nil) })
	}
	kept := make(map[store.ID]bool, len(e.sentences))
	for _, s := range e.sentences {
		kept[s.ID] = true
	}
	choose := func(r *store.Record) *store.Revision {
		if kept[r.ID] {
			return e.pick(r)
		}
		return described(r)
	}
	type piece struct {
		head
		item T
	}
	err := stream.Chosen(ctx, e.p.Store, e.corpus, choose, func(r *store.Record, rev *store.Revision) (p piece, err error) {
		if p.head, err = headOf(r, rev); err == nil && kept[r.ID] {
			p.item, err = work(r, rev)
		}
		return p, err
	}, func(p piece) error {
		if kept[p.id] {
			return excerpt.Keep(p.file, p.Sentence, p.item)
		}
		return excerpt.Skip(p.file, p.Sentence)
	})
	if err != nil {
		return err
	}
	return excerpt.Close()
}

// Split divides the export by document into parts with about the given shares of
// its words, and of each genre's. With too few documents it takes runs of sentences.
func (e *Export) Split(ctx context.Context, shares []float64, seed uint64) ([]*Export, error) {
	docs, err := e.p.documents(ctx, e.corpus, e.sentences)
	if err != nil {
		return nil, err
	}
	if len(docs) < len(shares) {
		docs = inRuns(docs, runSize(len(e.sentences), len(shares)), true)
	}
	if len(docs) < len(shares) {
		return nil, fmt.Errorf("%d parts need at least as many sentences, and there are %d", len(shares), len(docs))
	}
	left := 0.0
	for _, share := range shares {
		left += share
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	parts := make([]*Export, len(shares))
	// The first part, usually the large one, takes what the others leave.
	for i, share := range slices.Backward(shares) {
		drawn := docs
		if i > 0 {
			drawn, docs = draw(docs, share/left, rng)
		}
		left -= share
		parts[i] = &Export{p: e.p, layer: e.layer, corpus: e.corpus, pick: e.pick}
		for _, d := range drawn {
			parts[i].sentences = append(parts[i].sentences, d.sentences...)
		}
		parts[i].sentences.Sort()
		parts[i].Sentences = len(parts[i].sentences)
	}
	return parts, nil
}
