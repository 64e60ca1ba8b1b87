package layers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// StartOf returns the revision from which a layer's work began, or would, and the
// tree as its author saw it. Given a revision, it returns that one so.
func (in Importer) StartOf(r *store.Record, layer string, seq store.Seq) (*store.Revision, *conllu.Sentence) {
	if seq == 0 {
		seq = Start(r, layer)
	}
	rev := r.Revision(seq)
	tree := r.TreeOf(rev)
	if rev.Layer == Auto && FromScratch(r, layer) {
		in.Rules.Strip(tree)
	}
	return rev, tree
}

// Origin guesses what a tree that has no stamp was made from. If the sentence's
// file has changed, it may be from before that, and must not seem to take it back.
// Where nothing tells, it is from where the layer's work began.
func Origin(r *store.Record, layer string, tree *conllu.Sentence) store.Seq {
	best, least := Start(r, layer), -1
	if !fileChanged(r, 0) {
		return best
	}
	for _, seq := range slices.Backward(r.History) {
		if rev := r.Revision(seq); rev.Layer == Auto {
			if n := len(conllu.Diff(r.TreeOf(rev), tree)); least < 0 || n < least || n == least && seq == r.Layer(layer).Start {
				best, least = seq, n
			}
		}
	}
	return best
}

// Ancestor returns a proposal from before any change of the sentence's file, for work
// whose own origin is lost. Merged from there, it takes back none of those changes.
func Ancestor(r *store.Record, layer string) store.Seq {
	i := slices.IndexFunc(r.History, func(seq store.Seq) bool { return r.Revision(seq).Layer == Auto })
	if i < 0 || !fileChanged(r, 0) {
		return Start(r, layer)
	}
	return r.History[i]
}

// fileChanged reports whether a sentence's file has changed it since a revision.
func fileChanged(r *store.Record, since store.Seq) bool {
	i := slices.Index(r.History, max(r.Imported, r.Left))
	return i > max(1, slices.Index(r.History, since)) || i == 1 && r.Revision(r.History[1]).Layer == Auto
}

// Return takes in work that went out with a stamp. What has changed here since
// is merged with it. force settles a clash with its author's own later work.
func (in Importer) Return(r *store.Record, inc Incoming, force bool) Outcome {
	own := r.Layer(inc.Layer)
	if own.Latest == 0 {
		return in.Deliver(r, inc, force)
	}
	now := r.Revision(own.Latest)
	tree := inc.Tree
	if now.Seq != inc.From.Seq {
		var conflicts []conllu.Conflict
		tree, conflicts = conllu.Merge(inc.Base, inc.Tree, r.TreeOf(now))
		if len(conflicts) > 0 && !force {
			return Outcome{Refusal: fmt.Sprintf("it has changed here since it was exported (%s); --force takes the file's side", listed(conflicts))}
		}
		if len(conllu.Diff(tree, r.TreeOf(now))) == 0 && (now.Finished || !inc.Revision.Finished || now.Kind == treebank.Returned) {
			return Outcome{}
		}
		if !now.Finished && editedAfter(r, now, inc.From.Seq) && len(conllu.Diff(tree, inc.Tree)) > 0 {
			inc.Revision.Finished = false // it now has a draft's edits in it
		}
	}
	return in.place(r, inc, inc.revision(tree), own.Start)
}

// editedAfter reports whether its author made any edit on the way from one revision to a later one.
func editedAfter(r *store.Record, rev *store.Revision, earlier store.Seq) bool {
	for ; rev != nil && rev.Seq != earlier; rev = r.Revision(rev.Parent) {
		if rev.Action != treebank.Bulk {
			return true
		}
	}
	return false
}

// Deliver takes in a tree as a layer's work, in the place of any that an earlier
// file gave it. force lets it replace work that was done here.
func (in Importer) Deliver(r *store.Record, inc Incoming, force bool) (out Outcome) {
	own, tree := r.Layer(inc.Layer), inc.Tree
	now := r.Revision(own.Latest)
	start := r.Revision(Start(r, inc.Layer))
	if inc.Layer == Gold && fileChanged(r, inc.From.Seq) {
		start = Proposal(r)
	}
	// It needs no change that it was made after, and a newer parse is nobody's work.
	later := slices.Index(r.History, inc.From.Seq) > slices.Index(r.History, start.Seq)
	if later || now == nil && inc.From.Seq != 0 && !fileChanged(r, inc.From.Seq) && start.Kind == treebank.Parsed {
		start = inc.From
	}
	var conflicts []conllu.Conflict
	var began *conllu.Sentence
	if start.Seq != inc.From.Seq {
		_, began = in.StartOf(r, inc.Layer, start.Seq)
		tree, conflicts = conllu.Merge(inc.Base, inc.Tree, began)
	}
	contested := IsPerson(inc.Layer) && start.Seq != inc.From.Seq && fileChanged(r, inc.From.Seq) &&
		(len(conflicts) > 0 || in.Rules.differ(inc.Base, began) && in.Rules.differ(inc.Tree, began))
	if contested {
		tree = inc.Tree
	} else if len(conflicts) > 0 {
		out.Notice = fmt.Sprintf("it replaces what was changed here after it was made (%s)", listed(conflicts))
	}
	rev := inc.revision(tree)
	switch {
	case inc.Layer == Gold && !rev.Finished:
		return Outcome{Refusal: "it is not a finished tree, and cannot be gold"}
	case now != nil && now.Text == rev.Text && now.Finished == rev.Finished && (inc.Layer != Gold || !r.Unsettled()):
		return Outcome{}
	case now != nil && now.Source == "" && !force:
		return Outcome{Refusal: now.Author + " edited it here, which may be newer; --force takes it all the same"}
	case inc.Layer == Gold && began != nil && in.Rules.addsFault(r, tree, inc.revision(inc.Tree)):
		return Outcome{Refusal: "with what has changed here since it was made, it would break a rule; decide it in adjudication"}
	case inc.Layer == Gold:
		if notice := overruled(r, tree); notice != "" {
			out.Notice = notice
		}
	case contested && r.Layer(File).Finished != r.Layer(File).Settled:
		// The file's later changes are on offer already. Now the earlier ones are too.
		start = r.Revision(in.stored(r, inc.From, inc.Base))
		offer := r.Layer(File)
		offer.Start, offer.Settled = start.Seq, 0
		r.SetLayer(offer)
	case contested:
		change := Incoming{Layer: Auto, Revision: *r.Revision(max(r.Imported, r.Left)), Tree: began, From: inc.From, Base: inc.Base}
		if err := in.contest(r, change); err != nil {
			return Outcome{Refusal: err.Error()}
		}
		start = r.Revision(in.stored(r, inc.From, inc.Base))
	}
	if now != nil {
		own.Start = start.Seq
		r.SetLayer(own)
	}
	placed := in.place(r, inc, rev, start.Seq)
	placed.Notice, placed.Replaced = out.Notice, own.Finished != 0
	if now == nil && start.Layer == File { // it is no one else's work that they began from
		own = r.Layer(inc.Layer)
		own.Seen, own.Blind = false, own.Finished
		r.SetLayer(own)
	}
	return placed
}

// PlainStart returns the proposal from which a person's first work on a sentence
// must have been made, or nil if there is more to it than that.
func PlainStart(r *store.Record, name string) *store.Revision {
	if !IsPerson(name) || r.Layer(name).Latest != 0 || FromScratch(r, name) || fileChanged(r, 0) {
		return nil
	}
	return r.Revision(Start(r, name))
}

// DeliverText is Deliver for a revision that has its text, and was made from a [PlainStart].
func (in Importer) DeliverText(r *store.Record, name string, rev store.Revision, start *store.Revision) Outcome {
	rev.Summary = "imported from " + rev.Source
	return in.place(r, Incoming{Layer: name}, &rev, start.Seq)
}

// overruled names the finished changes that a new decision does not have, or returns "".
func overruled(r *store.Record, decision *conllu.Sentence) string {
	var all []string
	for _, l := range Votes(&r.Sentence) {
		if l.Finished == l.Settled {
			continue
		}
		with, _ := conllu.Merge(r.Tree(cmp.Or(l.Settled, l.Start)), r.Tree(l.Finished), decision)
		if lost := conllu.Diff(with, decision); len(lost) > 0 {
			all = append(all, fmt.Sprintf("the gold overrules %s (%s)", l.Name, listed(lost)))
		}
	}
	return strings.Join(all, "; ")
}

// listed names the first few of some conflicts, and counts the rest.
func listed(conflicts []conllu.Conflict) string {
	const shown = 6
	var names []string
	for _, c := range conflicts[:min(shown, len(conflicts))] {
		names = append(names, c.String())
	}
	if len(conflicts) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(conflicts)-shown))
	}
	return strings.Join(names, "; ")
}

func (in Importer) place(r *store.Record, inc Incoming, rev *store.Revision, start store.Seq) Outcome {
	was := r.Disputed
	rev.Version, rev.Penn, rev.Rules = "", "", nil // those explain a proposal
	if now := r.Revision(r.Layer(inc.Layer).Latest); now != nil && inc.Layer != Gold && now.Text == rev.Text && now.Finished == rev.Finished {
		return Outcome{}
	}
	Advance(r, inc.Layer, start, rev)
	if len(inc.Guessed) > 0 {
		r.Guessed = inc.Guessed
	}
	contested := r.Layer(File).Finished != r.Layer(File).Settled
	if contested {
		in.Rules.Settle(r)
	}
	return Outcome{Changed: true, Draft: !rev.Finished, Disputed: contested && r.Disputed && !was}
}
