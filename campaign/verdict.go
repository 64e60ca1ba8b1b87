package campaign

import (
	"slices"

	"rehang/conllu"
	"rehang/store"
)

// settle derives a sentence's gold from its layers. Gold is, in this order: a
// decision; the one finished, unflagged annotation of a sentence that needs
// only one; finished annotations that agree. Annotations that differ are
// disputed. So is a decision that a later annotation contradicts, and it stands
// meanwhile. Only trees can be finished, so gold is always a tree.
func (p *Project) settle(r *store.Record) {
	r.Gold, r.Disputed = nil, false
	noteSight(&r.Sentence)
	votes := readings(&r.Sentence)
	if decision := r.Layer(goldLayer).Finished; decision != 0 {
		r.Gold = []store.Seq{decision}
		r.Disputed = slices.ContainsFunc(votes, func(l store.Layer) bool {
			return !p.same(r, l.Finished, l.Settled) && !p.same(r, l.Finished, decision)
		})
		return
	}
	var gold []store.Seq
	people := 0
	for _, l := range votes {
		if !p.same(r, l.Finished, votes[0].Finished) {
			r.Disputed = !awaited(&r.Sentence)
			return
		}
		if !isPerson(l.Name) {
			continue
		}
		// Annotations that agree may still differ in the columns carried along.
		if people++; len(gold) == 0 || r.Revision(l.Finished).Text != r.Revision(gold[0]).Text {
			gold = append(gold, l.Finished)
		}
	}
	if !awaited(&r.Sentence) && (people > 1 || len(r.Flags) == 0) {
		r.Gold = gold
	}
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

// same reports whether two revisions agree in their words and annotated columns.
func (p *Project) same(r *store.Record, a, b store.Seq) bool {
	if a == 0 || b == 0 {
		return a == b
	}
	return r.Revision(a).Text == r.Revision(b).Text || p.sameTree(r.Tree(a), r.Tree(b))
}

func (p *Project) sameTree(a, b *conllu.Sentence) bool {
	sameToken := func(x, y conllu.Multiword) bool { return x.First == y.First && x.Last == y.Last && x.Form == y.Form }
	sameNode := func(x, y conllu.EmptyNode) bool { return x.ID == y.ID && p.sameWord(x.Word, y.Word) }
	return slices.EqualFunc(a.Words, b.Words, p.sameWord) && slices.EqualFunc(a.Tokens, b.Tokens, sameToken) &&
		(!slices.Contains(p.Settings.Columns, conllu.Deps) || slices.EqualFunc(a.Empty, b.Empty, sameNode))
}

func (p *Project) sameWord(x, y conllu.Word) bool {
	return x.Form == y.Form && !slices.ContainsFunc(p.Settings.Columns, func(c conllu.Column) bool { return x.Get(c) != y.Get(c) })
}
