package campaign

import (
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/store"
)

// An outcome is what came of a sentence whose file has changed.
type outcome uint8

const (
	unchanged outcome = iota
	followed
	contested
	withdrawn
	stranded   // gone from the file, but worked on here
	overridden // followed, at the cost of a rewrite made here
)

// follow gives one sentence its fate.
func (m *merging) follow(r *store.Record) (changed bool, err error) {
	f := m.fates[r.ID]
	changed = r.File != f.file || r.Order != f.sentence.Order
	r.File, r.Order, f.outcome = f.file, f.sentence.Order, unchanged
	a := f.arrival
	switch {
	case f.merging == nil, a == nil && (r.Imported == 0 || len(r.From) > 0):
		return changed, nil
	case a == nil && !begun(&r.Sentence) && len(r.Flags) == 0:
		r.Imported, r.Retired, f.outcome = 0, true, withdrawn
		return true, nil
	case a == nil:
		r.Imported, r.Left, f.outcome = 0, r.Imported, stranded
		return true, nil
	}
	base := imported(r)
	changed = changed || r.Doc != a.doc || r.Left != 0
	r.Doc, r.Imported, r.Left = a.doc, base.Seq, 0
	arrived, err := a.revision()
	switch format := a.in.format; {
	case err != nil,
		format == files.CoNLLU && arrived.Text == base.Text,
		format == files.Penn && arrived.Penn == base.Penn,
		format == files.Text && r.TreeOf(arrived).Text() == r.TreeOf(base).Text():
		return changed, err
	}
	f.outcome, err = m.p.take(r, arrived, a.in.format)
	return true, err
}

// take brings the file's new tree of a sentence into its layers.
func (p *Project) take(r *store.Record, arrived *store.Revision, format files.Format) (outcome, error) {
	last := r.Revision(r.Imported)
	base, tree := r.TreeOf(last), r.TreeOf(arrived)
	// What the file mended in the carried columns goes into every layer that has not changed them itself.
	_, err := p.carry(r, arrived.Author, "merged with "+arrived.Source, func(rev *store.Revision) (*conllu.Sentence, error) {
		if !begun(&r.Sentence) && rev.Text == last.Text {
			return nil, nil // about to be replaced whole
		}
		ours := r.TreeOf(rev)
		adopt(ours, base, tree, p.Settings.Columns)
		return ours, nil
	})
	if err != nil {
		return 0, err
	}
	p.settle(r)
	auto := r.Revision(r.Layer(autoLayer).Latest)
	rewritten := auto.Source == last.Source && !p.sameTree(r.TreeOf(auto), base)
	retreed := !p.sameTree(base, tree)
	// Gold that was written to the file, and has not changed here since, goes on following it.
	inStep := last.Finished && len(r.Gold) > 0 && !r.Disputed && p.sameTree(r.TreeOf(gold(r)), base)
	seen := *arrived
	seen.Layer, seen.Finished = fileLayer, inStep
	r.Imported, r.SentID = r.Append(&seen), tree.ID()
	if proposed := *arrived; retreed || !rewritten {
		propose(r, &proposed, tree)
	}
	isTree := tree.CheckTree() == nil
	switch {
	case !begun(&r.Sentence) && retreed && rewritten:
		return overridden, nil
	case !begun(&r.Sentence) || !retreed || format != files.CoNLLU || !isTree:
		return followed, nil
	}
	layer, finished := fileLayer, *arrived
	if finished.Finished = true; inStep {
		layer = goldLayer
	}
	advance(r, layer, proposal(r, layer), &finished)
	if p.settle(r); r.Disputed {
		return contested, nil
	}
	return followed, nil
}
