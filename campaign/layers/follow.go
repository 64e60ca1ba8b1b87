package layers

import (
	"cmp"
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// An Importer brings trees from files into sentences' layers.
type Importer struct {
	Rules  Rules
	Author string // who is importing
}

// An Incoming is a tree from a file, on its way into a layer of a sentence.
type Incoming struct {
	Layer    string
	Revision store.Revision // all but the text
	Tree     *conllu.Sentence
	Guessed  []int // the arcs that bringing it into the project's scheme had to guess

	// What it was made from. From need not be stored yet, and Base may differ from
	// its tree as Tree differs from the file's.
	From *store.Revision
	Base *conllu.Sentence
}

// An Outcome is what came of an [Incoming].
type Outcome struct {
	Changed  bool
	Disputed bool   // it clashes with work here
	Replaced bool   // it took the place of finished work, from which it was not made
	Draft    bool   // it came in unfinished
	Refusal  string // why it was left out
	Notice   string // what was lost, or may not have been meant
}

// And returns the outcome of two trees together.
func (a Outcome) And(b Outcome) Outcome {
	return Outcome{
		a.Changed || b.Changed, a.Disputed || b.Disputed, a.Replaced || b.Replaced, a.Draft || b.Draft,
		cmp.Or(a.Refusal, b.Refusal), cmp.Or(a.Notice, b.Notice),
	}
}

func (inc Incoming) revision(tree *conllu.Sentence) *store.Revision {
	rev := inc.Revision
	rev.SetTree(tree)
	rev.Finished = rev.Finished && tree.CheckTree() == nil
	if inc.Layer != Auto {
		rev.Summary = "imported from " + rev.Source
	}
	return &rev
}

// Begin gives a new sentence its first tree, which is in no layer yet. Under
// someone's work or gold its auto layer is bare, or whoever annotated it next
// would start from the answer.
func (in Importer) Begin(r *store.Record, layer string, rev *store.Revision) {
	if layer == Auto || layer == Gold && !rev.Finished {
		rev.Finished = false
		Advance(r, Auto, 0, rev)
		return
	}
	auto := *rev
	auto.Author, auto.Finished, auto.Rules = in.Author, false, nil
	auto.SetTree(in.bare(r.TreeOf(rev)))
	Advance(r, Auto, 0, &auto)
	rev.Summary, rev.Version, rev.Penn, rev.Rules = "imported from "+rev.Source, "", "", nil
	Advance(r, layer, auto.Seq, rev)
}

func (in Importer) bare(tree *conllu.Sentence) *conllu.Sentence {
	tree = tree.Clone()
	in.Rules.Strip(tree)
	return tree
}

// Keep stores what a file has for a sentence, and returns its number. It is a
// revision of no layer's work, unless one of those has the same text.
func Keep(r *store.Record, rev store.Revision) store.Seq {
	if n := len(r.History); n > 0 {
		if last := r.Revision(r.History[n-1]); last.Text == rev.Text && last.Finished == rev.Finished && last.Penn == rev.Penn && last.Standard == rev.Standard {
			return last.Seq
		}
	}
	rev.Layer, rev.Parent, rev.Start, rev.Rules = File, 0, r.Layer(Auto).Latest, nil
	return r.Append(&rev)
}

// Untouched reports whether nobody has done anything here to a sentence whose
// file went to the given layer.
func Untouched(r *store.Record, layer string) bool {
	return len(r.Flags) == 0 && len(r.From) == 0 && !slices.ContainsFunc(r.Layers, func(l store.Layer) bool {
		return l.Name != Auto && (l.Name != layer || r.Revision(l.Latest).Kind != treebank.Imported)
	})
}

// Follow merges into a sentence what has changed in a file since it was last read
// or written. Whatever clashes with work here is disputed. With own set, the
// sentence came from that file, and its auto layer follows too.
func (in Importer) Follow(r *store.Record, inc Incoming, own bool) (out Outcome) {
	was := r.Disputed
	if !Begun(&r.Sentence) && (inc.Layer == Auto || !inc.revision(inc.Tree).Finished) {
		return in.Propose(r, inc)
	}
	changes := conllu.Diff(inc.Base, inc.Tree)
	if len(changes) == 0 {
		return out
	}
	out.Changed = true
	if !slices.ContainsFunc(changes, func(c conllu.Conflict) bool { return in.Rules.isChecked(c.Cell) }) && (own || inc.Layer == Gold) && in.spread(r, inc) {
		return out
	}
	if !in.followInLayer(r, inc) && !in.followInGold(r, inc) {
		if err := in.contest(r, inc); err != nil {
			return Outcome{Refusal: err.Error()}
		}
	}
	if own {
		if inc.Layer != Auto {
			inc.Layer, inc.Base, inc.Tree = Auto, in.bare(inc.Base), in.bare(inc.Tree)
		}
		in.Propose(r, inc)
	}
	in.Rules.Settle(r)
	out.Disputed = r.Disputed && !was
	return out
}

// Propose merges a file's change into the auto layer. The file wins over a parse
// or a rewrite made here.
func (in Importer) Propose(r *store.Record, inc Incoming) Outcome {
	auto, tree := Proposal(r), inc.Tree
	inc.Layer, inc.Revision.Finished = Auto, false
	out := Outcome{Changed: true}
	if auto.Text != inc.From.Text {
		var conflicts []conllu.Conflict
		tree, conflicts = conllu.Merge(inc.Base, inc.Tree, r.TreeOf(auto))
		if auto.Kind != treebank.Parsed && len(conflicts) > 0 {
			out.Notice = fmt.Sprintf("the file replaces what was rewritten here (%s)", listed(conflicts))
		} else if auto.Kind == treebank.Parsed && !inc.Tree.HasHeads() {
			inc.Revision.Source, inc.Revision.Version = auto.Source, auto.Version // its tree is still the parser's
		}
	}
	Propose(r, inc.revision(tree), tree)
	return out
}

// spread gives a change to every tree in use, so that states and decisions stand
// as they did. If it clashes with any of them it does nothing, and reports false.
func (in Importer) spread(r *store.Record, inc Incoming) bool {
	merged := map[store.Seq]*conllu.Sentence{}
	for _, seq := range inUse(r) {
		if rev := r.Revision(seq); inc.Layer == Auto && rev.Text == inc.From.Text && rev.Columns == inc.From.Columns {
			merged[seq] = inc.Tree
			continue
		}
		tree, conflicts := conllu.Merge(inc.Base, r.Tree(seq), inc.Tree)
		if len(conflicts) > 0 {
			return false
		}
		merged[seq] = tree
	}
	if len(r.Gold) > 0 && in.spoilsGold(r, inc, merged[r.Gold[0]]) {
		return false
	}
	if auto := merged[r.Layer(Auto).Latest]; auto != nil {
		r.SentID = auto.ID()
	}
	_, _ = in.Rules.Carry(r, in.Author, "merged with "+inc.Revision.Source, func(rev *store.Revision) (*conllu.Sentence, error) {
		return merged[rev.Seq], nil // and so carry cannot fail
	})
	return true
}

// spoilsGold reports whether a change from a file that is not vouched for as gold
// would have the gold break a rule.
func (in Importer) spoilsGold(r *store.Record, inc Incoming, tree *conllu.Sentence) bool {
	return inc.Layer != Gold && in.Rules.addsFault(r, tree, GoldOf(r))
}

// followInLayer gives the change to the person whose work the file is, if it fits.
func (in Importer) followInLayer(r *store.Record, inc Incoming) bool {
	own := r.Layer(inc.Layer)
	if !IsPerson(inc.Layer) || own.Latest == 0 || inc.From.Kind == treebank.WrittenBack {
		return false
	}
	now := r.Revision(own.Latest)
	tree, conflicts := conllu.Merge(inc.Base, r.TreeOf(now), inc.Tree)
	if len(conflicts) > 0 || !now.Finished && now.Kind != treebank.Imported {
		return false
	}
	Advance(r, inc.Layer, own.Start, inc.revision(tree))
	return true
}

// followInGold makes a decision of the change if the file had the gold, so that
// whoever changed it overruled nobody unseen.
func (in Importer) followInGold(r *store.Record, inc Incoming) bool {
	pending := r.Layer(File).Finished != r.Layer(File).Settled
	if inc.Layer != Gold && !inc.From.Finished && !pending {
		return false
	}
	in.Rules.Settle(r)
	if len(r.Gold) == 0 || r.Unsettled() || StateOf(r.Layer(Gold)) == treebank.Draft {
		return false
	}
	decide := func(rev *store.Revision) {
		guessed := r.Guessed
		rev.Finished = true
		Advance(r, Gold, Start(r, Gold), rev)
		r.Guessed = guessed
	}
	standing := r.TreeOf(GoldOf(r))
	tree, conflicts := conllu.Merge(inc.Base, standing, inc.Tree)
	saw := inc.Layer == Gold || inc.From.Finished && !in.Rules.differ(standing, inc.Base) && in.Rules.differ(standing, tree)
	if saw && len(conflicts) == 0 && tree.CheckTree() == nil && !in.spoilsGold(r, inc, tree) {
		decide(inc.revision(tree))
		return true
	}
	// The file's layer has one base. If the file has had the gold since, its earlier changes are settled first.
	if pending && r.Revision(r.Layer(File).Finished).Text != inc.From.Text {
		decide(NewRevision(standing, in.Author, treebank.Bulk, "stood when "+inc.Revision.Source+" changed"))
	}
	return false
}

// contest makes the file's change a reading, which is merged with the others, or
// disputed, like an annotator's.
func (in Importer) contest(r *store.Record, inc Incoming) error {
	l, tree := r.Layer(File), inc.Tree
	if l.Finished != l.Settled {
		earlier := r.Revision(l.Finished)
		var conflicts []conllu.Conflict
		tree, conflicts = conllu.Merge(inc.Base, inc.Tree, r.TreeOf(earlier))
		if len(conflicts) > 0 && earlier.Source != inc.Revision.Source {
			return fmt.Errorf("it clashes with %s (%s); import it again once that is adjudicated", earlier.Source, listed(conflicts))
		}
	} else {
		l.Start, l.Settled, l.Rank = in.stored(r, inc.From, inc.Base), 0, len(r.Layers)
		r.SetLayer(l)
	}
	rev := inc.revision(tree)
	rev.Finished = true
	Advance(r, File, l.Start, rev)
	return nil
}

// stored returns the number of a revision with the given tree: from, if it will do.
func (in Importer) stored(r *store.Record, from *store.Revision, tree *conllu.Sentence) store.Seq {
	rev := NewRevision(tree, in.Author, treebank.Bulk, "")
	if from.Seq != 0 && from.Text == rev.Text {
		return from.Seq
	}
	rev.Kind, rev.Source = treebank.Imported, from.Source
	return Keep(r, *rev)
}
