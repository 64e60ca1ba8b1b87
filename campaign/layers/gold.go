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
// conflict in any cell is a dispute, and what was gold stands meanwhile. Only
// trees can be finished, so gold is always a tree.
func (rules Rules) Settle(r *store.Record) {
	noteSight(&r.Sentence)
	votes, standing := Votes(&r.Sentence), r.Gold
	r.Gold, r.Disputed = nil, false
	decided, people := r.Layer(Gold).Finished != 0, len(votes)
	if r.Layer(File).Finished != 0 {
		people--
	}
	if !decided && (people == 0 || awaited(&r.Sentence)) {
		return
	}
	v := rules.combine(r, votes)
	r.Disputed = len(v.objections) > 0
	switch {
	case !decided && people == 1 && len(r.Flags) > 0:
	case r.Disputed && decided && len(standing) == 0:
		r.Gold = []store.Seq{r.Layer(Gold).Finished}
	case r.Disputed:
		r.Gold = standing[:min(1, len(standing))]
	default:
		r.Gold = []store.Seq{rules.keep(r, v, standing)}
	}
}

// ourselves is the author of what no person wrote.
const ourselves = "rehang"

// keep returns a revision that has a verdict's tree, and adds one if it must.
func (rules Rules) keep(r *store.Record, v verdict, standing []store.Seq) store.Seq {
	if v.tree == nil {
		return v.first.Seq
	}
	rev := NewRevision(v.tree, ourselves, treebank.Bulk, "merged the finished work")
	known := []store.Seq{v.first.Seq}
	for _, l := range Votes(&r.Sentence) {
		known = append(known, l.Finished)
	}
	for _, seq := range append(known, standing...) {
		if sameText(r.Revision(seq), rev) {
			return seq
		}
	}
	rev.Layer, rev.Kind, rev.Start, rev.Finished = Gold, treebank.Merged, v.first.Seq, true
	return r.Append(rev)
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

// Check verifies that a sentence's gold follows from its layers, and is a tree.
func (rules Rules) Check(r *store.Record) error {
	stored, disputed := r.Gold, r.Disputed
	rules.Settle(r)
	if !slices.Equal(stored, r.Gold) || disputed != r.Disputed {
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
