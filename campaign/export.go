package campaign

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/store"
)

// An Export is a layer of some of a project's sentences, as they were at one
// moment, ready to be written.
type Export struct {
	Sentences  int
	LeftOut    int // selected, but not in this layer
	Disputed   int // gold that stands though a later annotation contradicts it
	Unreviewed int // gold arcs that a change of scheme had to guess

	p         *Project
	corpus    store.Sentences
	sentences store.Sentences
	pick      func(*store.Record) *store.Revision
}

// Export prepares a layer for writing: "gold", "auto", "latest" (every sentence
// in its most advanced state) or an annotator's name (their finished work).
func (p *Project) Export(ctx context.Context, layer string, sel Selection) (*Export, error) {
	all := func(*store.Sentence) bool { return true }
	switch layer {
	case autoLayer:
		return p.export(ctx, sel, all, latestProposal)
	case latestLayer:
		return p.export(ctx, sel, all, latest)
	case goldLayer:
		e, err := p.export(ctx, sel, func(s *store.Sentence) bool { return len(s.Gold) > 0 }, gold)
		if err != nil {
			return nil, err
		}
		for _, s := range e.sentences.All() {
			if e.Unreviewed += len(s.Guessed); s.Disputed {
				e.Disputed++
			}
		}
		return e, nil
	}
	if err := p.checkKnown(layer, "a layer: gold, auto, latest, assigned NAME, or an annotator"); err != nil {
		return nil, err
	}
	return p.export(ctx, sel, func(s *store.Sentence) bool { return s.Layer(layer).Finished != 0 },
		func(r *store.Record) *store.Revision { return r.Revision(r.Layer(layer).Finished) })
}

// ExportAssigned prepares name's sentences, as name may see them, to be worked
// on elsewhere. Each is stamped, so that Import knows it again.
func (p *Project) ExportAssigned(ctx context.Context, name string, sel Selection) (*Export, error) {
	if err := p.checkKnown(name, "an annotator"); err != nil {
		return nil, err
	}
	identity, err := p.mark(identityMark)
	if err != nil {
		return nil, err
	}
	v := viewer{name, true}
	return p.export(ctx, sel, func(s *store.Sentence) bool { return slices.Contains(annotators(s), name) },
		func(r *store.Record) *store.Revision {
			own, tree := r.Layer(name), p.ownTree(r, v)
			st := stamp{project: identity, sentence: r.ID, revision: own.Latest, digest: p.digest(tree), name: name, state: stateNames[stateOf(own)]}
			if own.Latest == 0 {
				st.revision = v.start(r)
			}
			st.putOn(tree)
			rev := new(store.Revision)
			rev.SetTree(tree)
			return rev
		})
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

func (p *Project) export(ctx context.Context, sel Selection, has func(*store.Sentence) bool, pick func(*store.Record) *store.Revision) (*Export, error) {
	snap, err := p.db.Snapshot()
	if err != nil {
		return nil, err
	}
	selected, err := p.filter(ctx, snap.Sentences, sel)
	if err != nil {
		return nil, err
	}
	e := &Export{p: p, corpus: snap.Sentences, sentences: selected.Where(has), pick: pick}
	e.Sentences, e.LeftOut = len(e.sentences), len(selected)-len(e.sentences)
	return e, nil
}

// CheckTarget refuses to write the export over an imported file that has more
// than it, which would be lost from there.
func (e *Export) CheckTarget(path string) error {
	if _, err := os.Stat(path); err != nil {
		return nil //nolint:nilerr // there is nothing to lose
	}
	name := relative(e.p.Dir, path)
	fromFile := func(s *store.Sentence) bool { return s.File == name }
	switch has, format := len(e.corpus.Where(fromFile)), files.FormatOf(path); {
	case has == 0:
	case format == files.Penn || format == files.Text:
		return fmt.Errorf("%s: this was imported, and is not CoNLL-U; name another file", path)
	case len(e.sentences.Where(fromFile)) < has:
		return fmt.Errorf("%s: this was imported, and would lose sentences; name another file, or update it with 'rehang export gold --write-back %[1]s'", path)
	}
	return nil
}

// Write writes the sentences in corpus order. No lock is held while it writes.
func (e *Export) Write(ctx context.Context, w io.Writer) error {
	return e.p.writeChosen(ctx, w, e.sentences, e.pick)
}

// writeChosen writes one revision of each sentence, as a file.
func (p *Project) writeChosen(ctx context.Context, w io.Writer, sentences store.Sentences, choose func(*store.Record) *store.Revision) error {
	plus, err := p.mark(plusMark)
	if err != nil {
		return err
	}
	if plus == "" {
		text := func(_ *store.Record, rev *store.Revision) (string, error) { return rev.Text, nil }
		return streamChosen(ctx, p, sentences, choose, text, func(text string) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	// A CoNLL-U Plus file declares its columns once, so they must all be known first.
	var layout *conllu.Sentence // has them
	err = streamChosen(ctx, p, sentences, choose, treeOf, func(s *conllu.Sentence) error {
		layout = cmp.Or(layout, &conllu.Sentence{Columns: s.Layout()})
		conllu.Unify([]*conllu.Sentence{layout, s})
		return nil
	})
	if err != nil {
		return err
	}
	out := conllu.NewWriter(w)
	err = streamChosen(ctx, p, sentences, choose, treeOf, func(s *conllu.Sentence) error {
		conllu.Unify([]*conllu.Sentence{layout, s})
		return out.Write(s)
	})
	return cmp.Or(err, out.Flush())
}

// All yields the sentences in corpus order.
func (e *Export) All(ctx context.Context) iter.Seq2[*conllu.Sentence, error] {
	return sequence(func(use func(*conllu.Sentence) error) error {
		return streamChosen(ctx, e.p, e.sentences, e.pick, treeOf, use)
	})
}

// Trees returns the sentences in corpus order.
func (e *Export) Trees(ctx context.Context) ([]*conllu.Sentence, error) {
	return gatherChosen(ctx, e.p, e.sentences, e.pick, (*store.Record).TreeOf)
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
		parts[i] = &Export{p: e.p, corpus: e.corpus, pick: e.pick}
		for _, d := range drawn {
			parts[i].sentences = append(parts[i].sentences, d.sentences...)
		}
		parts[i].sentences.Sort()
		parts[i].Sentences = len(parts[i].sentences)
	}
	return parts, nil
}
