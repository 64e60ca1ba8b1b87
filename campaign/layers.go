package campaign

import (
	"cmp"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// revision returns a revision that is in no layer yet.
func (p *Project) revision(tree *conllu.Sentence, author string, action treebank.Action, summary string) *store.Revision {
	rev := &store.Revision{Author: author, Time: p.now(), Action: action, Summary: summary}
	rev.SetTree(tree)
	return rev
}

// advance makes rev the latest revision of a layer, which if it is new begins
// from start.
func advance(r *store.Record, layer string, start store.Seq, rev *store.Revision) {
	l := r.Layer(layer)
	if l.Latest == 0 && start != 0 {
		l.Start, l.Seen = start, r.Revision(start).Layer != autoLayer
	}
	if l.Latest == 0 && slices.Contains(r.Witnesses, layer) {
		l.Seen = true
	}
	rev.Layer, rev.Parent, rev.Start = layer, l.Latest, l.Start
	l.Latest = r.Append(rev)
	if rev.Finished {
		rev.Replaces, l.Finished = l.Finished, l.Latest
		if isPerson(layer) && !l.Seen {
			l.Blind = l.Latest
		}
	}
	r.SetLayer(l)
	if rev.Finished && layer == goldLayer {
		// A decision settles the annotations that it was made over.
		rev.Over = nil
		for i, l := range r.Layers {
			r.Layers[i].Settled = l.Finished
			if l.Finished != 0 && l.Name != goldLayer {
				rev.Over = append(rev.Over, l.Finished)
			}
		}
		if len(r.Gold) > 0 {
			rev.Stood = r.Gold[0]
		}
		r.Gold, r.Guessed = []store.Seq{l.Latest}, nil
	}
}

// propose makes rev, whose tree is given too, the auto layer's latest revision.
func propose(r *store.Record, rev *store.Revision, tree *conllu.Sentence) {
	advance(r, autoLayer, 0, rev)
	r.SentID, r.Words = tree.ID(), len(tree.Words)
}

// inUse returns the revisions that a sentence's layers and its gold point to, oldest first.
func inUse(r *store.Record) []store.Seq {
	seqs := slices.Clone(r.Gold)
	for _, l := range r.Layers {
		seqs = append(seqs, l.Start, l.Latest, l.Finished, l.Blind, l.Settled)
	}
	slices.Sort(seqs)
	return slices.DeleteFunc(slices.Compact(seqs), func(seq store.Seq) bool { return seq == 0 })
}

// carry passes every revision in use through change, in all layers at once, so
// that states and decisions stand as they did. change returns nil to leave a
// tree as it is. carry reports whether anything changed.
func (p *Project) carry(r *store.Record, author, summary string, change func(*store.Revision) (*conllu.Sentence, error)) (bool, error) {
	moved := map[store.Seq]store.Seq{}
	for _, seq := range inUse(r) {
		old := r.Revision(seq)
		tree, err := change(old)
		if err != nil {
			return false, err
		}
		if tree == nil {
			continue
		}
		rev := p.revision(tree, author, treebank.Bulk, summary)
		if rev.Text == old.Text {
			continue
		}
		rev.Layer, rev.Parent, rev.Start, rev.Finished = old.Layer, seq, old.Start, old.Finished
		rev.Kind, rev.Source, rev.Version, rev.Penn = treebank.Rewritten, old.Source, old.Version, old.Penn
		for _, over := range old.Over {
			rev.Over = append(rev.Over, cmp.Or(moved[over], over))
		}
		moved[seq] = r.Append(rev)
	}
	for i := range r.Layers {
		for _, pointer := range r.Layers[i].Pointers() {
			*pointer = cmp.Or(moved[*pointer], *pointer)
		}
	}
	r.Gold = slices.Clone(r.Gold)
	for i, seq := range r.Gold {
		r.Gold[i] = cmp.Or(moved[seq], seq)
	}
	return len(moved) > 0, nil
}
