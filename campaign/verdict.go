package campaign

import (
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// settle derives a sentence's gold from its layers. Gold is a decision with all
// later finished work merged onto it or, with none, the merge of the finished
// annotations, once nobody is awaited and unless a lone one is flagged. A
// conflict in any cell is a dispute, and what was gold stands meanwhile. Only
// trees can be finished, so gold is always a tree.
func (p *Project) settle(r *store.Record) {
	noteSight(&r.Sentence)
	votes, standing := readings(&r.Sentence), r.Gold
	r.Gold, r.Disputed = nil, false
	decided, people := r.Layer(goldLayer).Finished != 0, len(votes)
	if r.Layer(fileLayer).Finished != 0 {
		people--
	}
	if !decided && (people == 0 || awaited(&r.Sentence)) {
		return
	}
	v := p.combine(r, votes)
	r.Disputed = len(v.objections) > 0
	switch {
	case !decided && people == 1 && len(r.Flags) > 0:
	case r.Disputed && decided && len(standing) == 0:
		r.Gold = []store.Seq{r.Layer(goldLayer).Finished}
	case r.Disputed:
		r.Gold = standing[:min(1, len(standing))]
	default:
		r.Gold = []store.Seq{p.keep(r, v, standing)}
	}
}

// ourselves is the author of what no person wrote.
const ourselves = "rehang"

// keep returns a revision that has a verdict's tree, and adds one if it must.
func (p *Project) keep(r *store.Record, v verdict, standing []store.Seq) store.Seq {
	if v.tree == nil {
		return v.first.Seq
	}
	rev := p.revision(v.tree, ourselves, treebank.Bulk, "merged the finished work")
	known := []store.Seq{v.first.Seq}
	for _, l := range readings(&r.Sentence) {
		known = append(known, l.Finished)
	}
	for _, seq := range append(known, standing...) {
		if sameText(r.Revision(seq), rev) {
			return seq
		}
	}
	rev.Layer, rev.Kind, rev.Start, rev.Finished = goldLayer, treebank.Merged, v.first.Seq, true
	return r.Append(rev)
}

func sameText(a, b *store.Revision) bool { return a.Text == b.Text && a.Columns == b.Columns }

// gold returns a sentence's gold, or nil.
func gold(r *store.Record) *store.Revision {
	if len(r.Gold) == 0 {
		return nil
	}
	return r.Revision(r.Gold[0])
}

// readings returns the finished layers that have a say in the gold.
func readings(s *store.Sentence) []store.Layer {
	var votes []store.Layer
	for _, l := range s.Layers {
		if l.Finished != 0 && l.Name != goldLayer && !practises(s, l.Name) {
			votes = append(votes, l)
		}
	}
	return votes
}

func practises(s *store.Sentence, name string) bool {
	a, _ := s.Assignment(name)
	return a.Practice
}

// awaited reports whether the gold is waiting for someone to finish.
func awaited(s *store.Sentence) bool {
	return slices.ContainsFunc(s.Assigned, func(a store.Assignment) bool {
		return !a.Practice && s.Layer(a.Name).Finished == 0
	})
}

// begun reports whether anyone has worked on a sentence.
func begun(s *store.Sentence) bool { return len(s.Layers) > 1 }

func (p *Project) sameTree(a, b *conllu.Sentence) bool {
	sameToken := func(x, y conllu.Multiword) bool { return x.First == y.First && x.Last == y.Last && x.Form == y.Form }
	sameNode := func(x, y conllu.EmptyNode) bool { return x.ID == y.ID && p.sameWord(x.Word, y.Word) }
	return slices.EqualFunc(a.Words, b.Words, p.sameWord) && slices.EqualFunc(a.Tokens, b.Tokens, sameToken) &&
		(!slices.Contains(p.Settings.Columns, conllu.Deps) || slices.EqualFunc(a.Empty, b.Empty, sameNode))
}

func (p *Project) sameWord(x, y conllu.Word) bool {
	return x.Form == y.Form && !slices.ContainsFunc(p.Settings.Columns, func(c conllu.Column) bool { return x.Get(c) != y.Get(c) })
}
