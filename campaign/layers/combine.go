package layers

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// A verdict is all the finished work on a sentence, merged.
type verdict struct {
	first      *store.Revision  // the decision, or else the first annotation
	tree       *conllu.Sentence // nil if it is first's own
	objections []objection
}

// An objection is a conflict between the merged tree, which is ours, and a layer.
type objection struct {
	layer string
	conllu.Conflict
}

// An offer is a layer's finished tree, and the one that this work began from.
type offer struct {
	layer      string
	base, work *store.Revision
	// accepts means that its author checked all the annotated columns, so that a
	// value left there counts as much as one that was changed.
	accepts bool
}

// combine merges the votes that no decision has settled onto that decision, or
// with none onto each other. There must be one or the other.
func (rules Rules) combine(r *store.Record, votes []store.Layer) verdict {
	v := verdict{first: r.Revision(r.Layer(Gold).Finished)}
	offers := offersOf(r, votes, func(l store.Layer) store.Seq {
		if v.first == nil {
			return 0
		}
		return l.Settled
	})
	if v.first == nil {
		i := max(0, slices.IndexFunc(offers, func(o offer) bool { return IsPerson(o.layer) }))
		v.first = offers[i].work
		if FromScratch(r, offers[i].layer) {
			v.tree = workOf(r, offers[i].layer)
		}
		offers = slices.Delete(offers, i, i+1)
	}
	rules.mergeOffers(r, &v, offers)
	return v
}

// offersOf returns the votes that differ from what has been taken of them already.
// Work that began from the gold comes after the work that made that gold.
func offersOf(r *store.Record, votes []store.Layer, taken func(store.Layer) store.Seq) (offers []offer) {
	votes = slices.Clone(votes)
	slices.SortStableFunc(votes, func(a, b store.Layer) int { return a.Rank - b.Rank })
	for _, l := range votes {
		if base := taken(l); base != l.Finished {
			o := offer{l.Name, r.Revision(cmp.Or(base, l.Start, Start(r, l.Name))), r.Revision(l.Finished), base == 0 && IsPerson(l.Name)}
			offers = append(offers, o)
		}
	}
	return offers
}

// mergeOffers merges offers into a verdict.
func (rules Rules) mergeOffers(r *store.Record, v *verdict, offers []offer) {
	var contested []offer
	for _, o := range offers {
		if v.tree == nil && sameText(o.work, v.first) {
			continue
		}
		if v.tree == nil {
			v.tree = r.TreeOf(v.first)
		}
		merged, conflicts := rules.mergeOffer(r, v.tree, o)
		v.tree = merged
		if len(conflicts) > 0 {
			contested = append(contested, o)
		}
	}
	// Later work may have moved a conflict's words, or come round to its value.
	for _, o := range contested {
		var conflicts []conllu.Conflict
		v.tree, conflicts = rules.mergeOffer(r, v.tree, o)
		for _, c := range conflicts {
			v.objections = append(v.objections, objection{o.layer, c})
		}
	}
}

// mergeOffer merges one offer into a tree, whose authors checked the annotated columns.
func (rules Rules) mergeOffer(r *store.Record, tree *conllu.Sentence, o offer) (*conllu.Sentence, []conllu.Conflict) {
	base, work, checked := r.TreeOf(o.base), workOf(r, o.layer), rules.checked()
	if r.Err() != nil {
		return tree, nil
	}
	if o.accepts {
		return conllu.Merge(base, tree, work, checked...)
	}
	// Only what it changed is on offer, but in those columns that too needs a decision.
	changed, conflicts := conllu.Merge(base, tree, work)
	merged, overruled := conllu.Merge(tree, tree, changed, checked...)
	return merged, append(conflicts, overruled...)
}

// workOf returns a layer's finished tree. One that was built from scratch was begun
// without the enhanced graph, and gets that back.
func workOf(r *store.Record, layer string) *conllu.Sentence {
	tree := r.Tree(r.Layer(layer).Finished)
	if !FromScratch(r, layer) || tree.HasEnhanced() {
		return tree
	}
	start := r.Tree(Start(r, layer))
	if !start.HasEnhanced() || r.Err() != nil {
		return tree
	}
	return conllu.Take(start, tree, func(c conllu.Cell) bool { return c.Column != conllu.Deps && c.Row.Empty == 0 })
}

// disputes returns a verdict's objections by cell, with who has which value.
func (v verdict) disputes(versions []treebank.Annotation) (disputes []treebank.Dispute) {
	if len(v.objections) == 0 {
		return nil
	}
	differences := make([][]conllu.Conflict, len(versions))
	for i, version := range versions {
		differences[i] = conllu.Diff(v.tree, version.Sentence)
	}
	slices.SortStableFunc(v.objections, func(a, b objection) int { return a.Compare(b.Cell) })
	for i, o := range v.objections {
		if i == 0 || o.Cell != v.objections[i-1].Cell {
			var holders []string
			for j, version := range versions {
				objects := slices.ContainsFunc(v.objections, func(x objection) bool { return x.Cell == o.Cell && x.layer == version.Name })
				if !objects && !slices.ContainsFunc(differences[j], func(d conllu.Conflict) bool { return d.Cell == o.Cell }) {
					holders = append(holders, version.Name)
				}
			}
			ours := treebank.Value{Name: cmp.Or(strings.Join(holders, ", "), Gold), Value: o.Ours}
			disputes = append(disputes, treebank.Dispute{Cell: o.Cell, Form: o.Form, Values: []treebank.Value{ours}})
		}
		d := &disputes[len(disputes)-1]
		if j := slices.IndexFunc(d.Values[1:], func(x treebank.Value) bool { return x.Value == o.Theirs }); j >= 0 {
			d.Values[1+j].Name += ", " + o.layer
		} else {
			d.Values = append(d.Values, treebank.Value{Name: o.layer, Value: o.Theirs})
		}
	}
	return disputes
}

// LayOut sets out a sentence for an adjudicator. The transaction that read r must be open.
func (rules Rules) LayOut(t *treebank.Task, r *store.Record) {
	own, votes := r.Layer(Gold), Votes(&r.Sentence)
	t.Start, t.State, t.Held = r.Tree(Start(r, Gold)), reviewState(&r.Sentence), r.Held
	for _, l := range votes {
		t.Annotations = append(t.Annotations, treebank.Annotation{Name: l.Name, Sentence: workOf(r, l.Name), OfFile: l.Name == File})
	}
	if own.Finished == 0 && len(votes) == 0 {
		t.Sentence = r.TreeOf(Latest(r))
		return
	}
	v := rules.combine(r, votes)
	if v.tree == nil {
		v.tree = r.TreeOf(v.first)
	}
	versions := t.Annotations
	if own.Finished != 0 {
		versions = append([]treebank.Annotation{{Name: Gold, Sentence: r.Tree(own.Finished)}}, versions...)
	}
	t.Sentence, t.Merged, t.Disputes = v.tree, v.tree, v.disputes(versions)
	if StateOf(own) == treebank.Draft {
		rules.resumeDraft(t, r, votes)
	}
}

// resumeDraft merges into an adjudicator's draft the work that has come in since,
// or deciding would drop that unseen. What clashes with the draft is disputed too.
func (rules Rules) resumeDraft(t *treebank.Task, r *store.Record, votes []store.Layer) {
	draft := rules.ontoDraft(r, votes)
	t.Sentence, t.Overtaken = draft.tree, len(draft.objections) > 0
	for _, d := range conllu.Diff(t.Merged, draft.tree) { // which has the IDs that disputes go by
		i := slices.IndexFunc(draft.objections, func(o objection) bool {
			return o.Column == d.Column && o.Name == d.Name && (o.Form == d.Form || o.Column == conllu.ID)
		})
		if i >= 0 && !slices.ContainsFunc(t.Disputes, func(known treebank.Dispute) bool { return known.Cell == d.Cell }) {
			values := []treebank.Value{{Name: draft.objections[i].layer, Value: d.Ours}, {Name: Gold, Value: d.Theirs}}
			t.Disputes = append(t.Disputes, treebank.Dispute{Cell: d.Cell, Form: d.Form, Values: values})
		}
	}
	slices.SortStableFunc(t.Disputes, func(a, b treebank.Dispute) int { return a.Compare(b.Cell) })
}

// ontoDraft merges the votes onto an adjudicator's draft.
func (rules Rules) ontoDraft(r *store.Record, votes []store.Layer) verdict {
	own := r.Layer(Gold)
	draft := verdict{first: r.Revision(own.Latest), tree: r.Tree(own.Latest)}
	rules.mergeOffers(r, &draft, offersOf(r, votes, func(l store.Layer) store.Seq { return cmp.Or(MadeOver(r, draft.first, l.Name), l.Settled) }))
	return draft
}

// DraftOver returns what an adjudicator's next draft is made over, given the
// annotations on their screen. One that clashed with the last draft is not taken
// in until they decide, so that the clash shows whenever they come back.
func (rules Rules) DraftOver(r *store.Record, action treebank.Action, shown []store.Seq) []store.Seq {
	last := r.Revision(r.Layer(Gold).Latest)
	if action == treebank.Undo && last != nil && last.Finished && last.Parent != 0 {
		return r.Revision(last.Parent).Over
	}
	if last == nil || last.Finished || slices.Equal(last.Over, shown) {
		return shown
	}
	objections := rules.ontoDraft(r, Votes(&r.Sentence)).objections
	over := slices.Clone(shown)
	for i, seq := range over {
		if layer := r.Revision(seq).Layer; slices.ContainsFunc(objections, func(o objection) bool { return o.layer == layer }) {
			over[i] = MadeOver(r, last, layer)
		}
	}
	return slices.DeleteFunc(over, func(seq store.Seq) bool { return seq == 0 })
}

// MadeOver returns the revision of a layer that an adjudicator had before them in making rev, or 0.
func MadeOver(r *store.Record, rev *store.Revision, layer string) store.Seq {
	if rev != nil {
		for _, seq := range rev.Over {
			if r.Revision(seq).Layer == layer {
				return seq
			}
		}
	}
	return 0
}
