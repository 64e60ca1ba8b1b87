package layers

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/match"
	"rehang/store"
	"rehang/treebank"
)

// Approval says whose work needs an adjudicator's approval where nobody else has annotated the sentence.
type Approval struct {
	Everyone bool
	Names    []string
}

// Covers reports whether name's does.
func (a Approval) Covers(name string) bool {
	return a.Everyone || slices.ContainsFunc(a.Names, func(other string) bool { return match.Fold(other) == match.Fold(name) })
}

// KeepingHolds returns rules that hold what is held already and nothing else, for
// trees that the scheme is no judge of.
func (rules Rules) KeepingHolds() Rules {
	rules.Scheme = nil
	return rules
}

// hold says why the revision that the votes come to cannot be the gold yet. What
// is gold already stays so, whatever has been asked of new work since.
func (rules Rules) hold(r *store.Record, rev *store.Revision, votes []store.Layer, standing []store.Seq, was treebank.Hold) treebank.Hold {
	decision := r.Revision(r.Layer(Gold).Finished)
	people := slices.DeleteFunc(slices.Clone(votes), func(l store.Layer) bool { return !IsPerson(l.Name) })
	switch {
	case len(standing) > 0 && sameText(r.Revision(standing[0]), rev), decision != nil && sameText(decision, rev):
		return treebank.NotHeld
	case rules.Scheme == nil && was != treebank.SentBack:
		return was
	}
	tree, done := r.Skim(rev)
	defer done()
	switch {
	case rules.addsFault(r, tree, decision):
		return treebank.BreaksRule
	case decision == nil && len(people) == 1 && rules.Approval.Covers(people[0].Name):
		return treebank.NeedsApproval
	}
	return treebank.NotHeld
}

func (rules Rules) addsFault(r *store.Record, tree *conllu.Sentence, accepted *store.Revision) bool {
	return len(rules.NewFaults(r, tree, accepted)) > 0
}

// NewFaults returns the errors of a tree that an accepted revision, if there is one, does not have.
func (rules Rules) NewFaults(r *store.Record, tree *conllu.Sentence, accepted *store.Revision) []scheme.Fault {
	if rules.Scheme == nil {
		return nil
	}
	found := slices.DeleteFunc(rules.Scheme.Check(tree), func(f scheme.Fault) bool { return f.Severity != scheme.Error })
	if len(found) > 0 && accepted != nil {
		for _, known := range rules.Scheme.Check(r.TreeOf(accepted)) {
			found = slices.DeleteFunc(found, func(f scheme.Fault) bool { return f.Node == known.Node && f.Message == known.Message })
		}
	}
	return found
}

// Approve lets the work that waits only for approval become the gold, and reports
// whether there is any. It is no decision: the gold is still that annotator's.
func (rules Rules) Approve(r *store.Record) bool {
	if !Approvable(&r.Sentence) {
		return false
	}
	rules.Approval = Approval{}
	rules.Settle(r)
	return r.Held == treebank.NotHeld
}

// Approvable reports whether approval is all that a sentence waits for.
func Approvable(s *store.Sentence) bool {
	return s.Held == treebank.NeedsApproval && len(s.Flags) == 0 && StateOf(s.Layer(Gold)) != treebank.Draft
}

// Returned reports whether a layer's work has been sent back, and not finished again.
func Returned(l store.Layer) bool { return l.Returned != 0 && l.Returned == l.Finished }

// AsReturned reports whether a layer's work has been sent back, and not changed since.
func AsReturned(r *store.Record, l store.Layer) bool {
	return Returned(l) && sameText(r.Revision(l.Latest), r.Revision(l.Finished))
}

// Owes reports whether name has yet to finish a sentence, or to finish it again.
func Owes(s *store.Sentence, name string) bool {
	l := s.Layer(name)
	return l.Finished == 0 || Returned(l)
}

// SendBack makes a draft of an annotator's finished work. That work is kept, but
// gold that rests on it is withdrawn, and what they do next is not independent.
func SendBack(r *store.Record, name, author string) error {
	l := r.Layer(name)
	if !IsPerson(name) || l.Finished == 0 || Practises(&r.Sentence, name) {
		return fmt.Errorf("%s has no finished work on this sentence to send back", name)
	}
	Withdraw(r, name)
	l.Returned, l.Seen = l.Finished, true
	r.SetLayer(l)
	rev := NewRevision(r.Tree(l.Latest), author, treebank.Bulk, "sent back")
	rev.Kind, rev.Source = treebank.Returned, r.Revision(l.Latest).Source
	Advance(r, name, l.Start, rev)
	return r.Err()
}

// Withdraw takes away gold that has name's work in it and no decision on that work.
func Withdraw(r *store.Record, name string) {
	if l := r.Layer(name); l.Finished != l.Settled && !r.Unsettled() {
		r.Gold = nil
	}
}

// Recall takes back the sending back of name's work. Edits that they have made since stay a draft.
func Recall(r *store.Record, name string) {
	l := r.Layer(name)
	if !Returned(l) {
		return
	}
	if AsReturned(r, l) {
		l.Latest = l.Finished
	}
	l.Returned = 0
	r.SetLayer(l)
}

// standingOr returns the gold that stands while work is disputed or held.
func standingOr(standing []store.Seq, decision store.Seq) []store.Seq {
	if len(standing) > 0 {
		return standing[:1]
	}
	if decision == 0 {
		return nil
	}
	return []store.Seq{decision}
}
