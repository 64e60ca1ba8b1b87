package layers

import (
	"maps"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// FromFormat1 brings one sentence, which has its whole history, from format 1.
func (rules Rules) FromFormat1(r *store.Record) error {
	history := make([]*store.Revision, len(r.History))
	for i, seq := range r.History {
		history[i] = r.Revision(seq)
	}
	rankLayers(r, history)
	if err := rules.restoreDropped(r); err != nil {
		return err
	}
	keepOldGold(r)
	rules.reopenUnseen(r)
	rules.reopenFileChanges(r, history)
	rules.Settle(r)
	return r.Err()
}

// rankLayers notes in which order the layers were begun, and who has adjudicated.
func rankLayers(r *store.Record, history []*store.Revision) {
	var begun []string
	for _, rev := range history {
		if !slices.Contains(begun, rev.Layer) && r.Layer(rev.Layer).Latest != 0 {
			begun = append(begun, rev.Layer)
		}
		if rev.Layer == Gold && rev.Step == 0 {
			Witness(&r.Sentence, rev.Author)
		}
	}
	for i, l := range r.Layers {
		r.Layers[i].Rank = max(0, slices.Index(begun, l.Name))
	}
}

// restoreDropped gives work that came back through another tool what that tool
// dropped. Format 1 stored it as it came.
func (rules Rules) restoreDropped(r *store.Record) error {
	_, err := rules.Carry(r, ourselves, "restored what another tool had dropped", func(rev *store.Revision) (*conllu.Sentence, error) {
		if rev.Source == "" || rev.Layer == Auto || rev.Layer == File {
			return nil, nil
		}
		tree, start := r.TreeOf(rev), r.Tree(Start(r, rev.Layer))
		if rev.Layer == Gold || FromScratch(r, rev.Layer) || !rev.Finished {
			if len(tree.Comments) == 0 {
				tree.Comments = start.Comments
			}
			return tree, nil
		}
		var kept conllu.Inventory
		kept.Add(tree)
		return kept.Restore(tree, start), r.Err()
	})
	return err
}

// keepOldGold stores gold that format 1 put together whenever it was read: in a
// clash, the first annotation's value won.
func keepOldGold(r *store.Record) {
	if len(r.Gold) < 2 {
		return
	}
	v := verdict{first: GoldOf(r), tree: workOf(r, GoldOf(r).Layer)}
	for _, seq := range r.Gold[1:] {
		l := r.Layer(r.Revision(seq).Layer)
		v.tree, _ = conllu.Merge(r.Tree(l.Start), v.tree, workOf(r, l.Name))
	}
	r.Gold = []store.Seq{keep(r, revisionOf(r, v, nil))}
}

// reopenUnseen unsettles the cells that an adjudicator was never shown. They began
// from one annotation, with the others' lemmas, XPOS and features where those did
// not clash, and saw differences only in the annotated columns.
func (rules Rules) reopenUnseen(r *store.Record) {
	decision := r.Revision(r.Layer(Gold).Finished)
	votes := slices.DeleteFunc(Votes(&r.Sentence), func(l store.Layer) bool { return l.Settled == 0 || !IsPerson(l.Name) })
	if decision == nil || decision.Source != "" || len(votes) < 2 {
		return
	}
	decided := r.TreeOf(decision)
	for _, l := range votes {
		work, start := r.Tree(l.Settled), r.Tree(l.Start)
		changed, unseen := valuesIn(work, start), map[conllu.Cell]bool{}
		for cell, value := range valuesIn(work, decided) {
			old, isChange := changed[cell]
			if !isChange || rules.isChecked(cell) || FromScratch(r, l.Name) && cell.Column == conllu.Deps {
				continue
			}
			if value == old {
				unseen[cell] = cell.Column > conllu.Feats || cell.IsComment()
				continue
			}
			unseen[cell] = slices.ContainsFunc(votes, func(other store.Layer) bool {
				theirs, differs := valuesIn(work, r.Tree(other.Settled))[cell]
				return differs && theirs == value
			})
		}
		if seen := conllu.Take(work, start, func(c conllu.Cell) bool { return unseen[c] }); !seen.Equal(work) {
			l.Settled = rules.aside(r, seen, l.Name, "as much of it as the decision was made over")
			r.SetLayer(l)
		}
	}
}

// valuesIn returns other's value for each cell of s in which it differs.
func valuesIn(s, other *conllu.Sentence) map[conllu.Cell]string {
	values := map[conllu.Cell]string{}
	for _, d := range conllu.Diff(s, other) {
		values[d.Cell] = d.Theirs
	}
	return values
}

// aside adds a revision that is in a layer's history, but is no state of its work.
func (rules Rules) aside(r *store.Record, tree *conllu.Sentence, layer, summary string) store.Seq {
	rev := NewRevision(tree, ourselves, treebank.Bulk, summary)
	rev.Layer, rev.Kind = layer, treebank.Merged
	return r.Append(rev)
}

// reopenFileChanges offers the gold what imports of a changed file did not bring
// into the work that there was by then.
func (rules Rules) reopenFileChanges(r *store.Record, history []*store.Revision) {
	if r.File == "" || len(history) == 0 {
		return
	}
	var base, missed *conllu.Sentence // the file before the first change that was missed, and with all of them
	var arrived *store.Revision
	inFile, latest := history[0], map[string]*store.Revision{}
	for _, rev := range history[1:] {
		switch {
		case rev.Layer == Auto:
		case rev.Layer != File:
			latest[rev.Layer] = rev
		case rev.Parent == 0 && rev.Start == 0: // what the file held, when read or written
			before, after := r.TreeOf(inFile), r.TreeOf(rev)
			inFile = rev
			if rev.Source == "" {
				continue
			}
			lacking := rules.lacking(r, before, after, slices.Collect(maps.Values(latest)))
			if lacking.Equal(before) {
				continue
			}
			if base == nil {
				base, missed = before, before
			}
			missed, _ = conllu.Merge(before, lacking, missed)
			arrived = rev
		}
	}
	if base == nil {
		return
	}
	l := r.Layer(File)
	if l.Finished != l.Settled { // the file's tree is in dispute already
		missed, _ = conllu.Merge(base, r.Tree(l.Finished), missed)
	}
	rev := NewRevision(missed, arrived.Author, treebank.Bulk, "changes in "+arrived.Source+" that had been passed over")
	rev.Source, rev.Kind, rev.Finished = arrived.Source, treebank.Imported, true
	start := rules.aside(r, base, File, "the file before those changes")
	Advance(r, File, start, rev)
	l = r.Layer(File)
	l.Start, l.Settled = start, 0
	r.SetLayer(l)
}

// lacking returns a file's sentence with those of its changes, outside the
// annotated columns, that some work did not get.
func (rules Rules) lacking(r *store.Record, before, after *conllu.Sentence, work []*store.Revision) *conllu.Sentence {
	changes, got := conllu.Diff(before, after), map[conllu.Cell]int{}
	for _, rev := range work {
		has := valuesIn(before, r.TreeOf(rev))
		for _, c := range changes {
			if value, changed := has[c.Cell]; changed && value == c.Theirs {
				got[c.Cell]++
			}
		}
	}
	return conllu.Take(before, after, func(c conllu.Cell) bool { return !rules.isChecked(c) && got[c] < len(work) })
}
