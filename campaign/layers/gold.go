package layers

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Settle derives a sentence's gold from its layers. Gold is a decision with all
// later finished work merged onto it or, with none, the merge of the finished
// annotations, once nobody is awaited and unless a lone one is flagged. A
// conflict in any cell is a dispute, and work may be held; what was gold stands
// meanwhile. Only trees can be finished, so gold is always a tree.
func (rules Rules) Settle(r *store.Record) {
	noteSight(&r.Sentence)
	votes, standing, held, decision := Votes(&r.Sentence), r.Gold, r.Held, r.Layer(Gold).Finished
	r.Gold, r.Disputed, r.Held = nil, false, treebank.NotHeld
	people := len(votes)
	if r.Layer(File).Finished != 0 {
		people--
	}
	if slices.ContainsFunc(votes, Returned) {
		r.Held = treebank.SentBack
	}
	if decision == 0 && (people == 0 || awaited(&r.Sentence)) {
		return
	}
	if r.Held == treebank.NotHeld {
		v := rules.combine(r, votes)
		r.Disputed = len(v.objections) > 0
		if decision == 0 && people == 1 && len(r.Flags) > 0 {
			return
		}
		if !r.Disputed {
			rev := revisionOf(r, v, standing)
			r.Held = rules.hold(r, rev, votes, standing, held)
			if r.Held == treebank.NotHeld {
				standing = []store.Seq{keep(r, rev)}
			}
		}
	}
	r.Gold = standingOr(standing, decision)
}

// ourselves is the author of what no person wrote.
const ourselves = "rehang"

// revisionOf returns a revision that has a verdict's tree: a new one, with no number, if it must.
func revisionOf(r *store.Record, v verdict, standing []store.Seq) *store.Revision {
	if v.tree == nil {
		return v.first
	}
	rev := NewRevision(v.tree, ourselves, treebank.Bulk, "merged the finished work")
	known := []store.Seq{v.first.Seq}
	for _, l := range Votes(&r.Sentence) {
		known = append(known, l.Finished)
	}
	for _, seq := range append(known, standing...) {
		if sameText(r.Revision(seq), rev) {
			return r.Revision(seq)
		}
	}
	rev.Layer, rev.Kind, rev.Start, rev.Finished = Gold, treebank.Merged, v.first.Seq, true
	return rev
}

// keep returns a revision's number, and adds it to the history if it has none.
func keep(r *store.Record, rev *store.Revision) store.Seq {
	if rev.Seq == 0 {
		return r.Append(rev)
	}
	return rev.Seq
}

func sameText(a, b *store.Revision) bool { return a.Text == b.Text && a.Columns == b.Columns }

// GoldOf returns a sentence's gold, or nil.
func GoldOf(r *store.Record) *store.Revision {
	if len(r.Gold) == 0 {
		return nil
	}
	return r.Revision(r.Gold[0])
}

// Votes returns the finished layers that have a say in the gold.
func Votes(s *store.Sentence) []store.Layer {
	var votes []store.Layer
	for _, l := range s.Layers {
		if l.Finished != 0 && l.Name != Gold && !Practises(s, l.Name) {
			votes = append(votes, l)
		}
	}
	return votes
}

// Practises reports whether name has a sentence for practice, with no say in its gold.
func Practises(s *store.Sentence, name string) bool {
	a, _ := s.Assignment(name)
	return a.Practice
}

// awaited reports whether the gold is waiting for someone to finish.
func awaited(s *store.Sentence) bool {
	return slices.ContainsFunc(s.Assigned, func(a store.Assignment) bool {
		return !a.Practice && s.Layer(a.Name).Finished == 0
	})
}

// Begun reports whether anyone has worked on a sentence.
func Begun(s *store.Sentence) bool { return len(s.Layers) > 1 }

// Overturns settles a sentence, and reports whether that changed its verdict.
func (rules Rules) Overturns(r *store.Record) bool {
	gold, disputed, held := r.Gold, r.Disputed, r.Held
	rules.Settle(r)
	return !slices.Equal(gold, r.Gold) || disputed != r.Disputed || held != r.Held
}

// Check verifies that a sentence's gold follows from its layers, and is a tree.
func (rules Rules) Check(r *store.Record) error {
	if rules.KeepingHolds().Overturns(r) { // another version may have had other rules of grammar
		return fmt.Errorf("the gold of sentence %s does not follow from its layers", NameOf(&r.Sentence))
	}
	if rev := GoldOf(r); rev != nil {
		if err := r.TreeOf(rev).CheckTree(); err != nil {
			return fmt.Errorf("the gold of sentence %s is not a tree: %w", NameOf(&r.Sentence), err)
		}
	}
	return nil
}

// FirstDifference returns the first word at which two trees differ in their words
// or an annotated column, and whether they do.
func (rules Rules) FirstDifference(a, b *conllu.Sentence) (word int, differ bool) {
	for _, d := range conllu.Diff(a, b) {
		if rules.isChecked(d.Cell) {
			return d.Row.Word, true
		}
	}
	return 0, false
}

func (rules Rules) differ(a, b *conllu.Sentence) bool {
	_, differ := rules.FirstDifference(a, b)
	return differ
}

// isChecked reports whether a cell is one that annotators are asked to check.
func (rules Rules) isChecked(c conllu.Cell) bool {
	switch {
	case c.IsComment(), c.Row.Empty > 0 && !slices.Contains(rules.Columns, conllu.Deps):
		return false
	case c.Column == conllu.ID || c.Column == conllu.Form:
		return true
	}
	return c.Row.Last == 0 && slices.Contains(rules.Columns, c.Column)
}
