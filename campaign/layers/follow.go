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

// Successors returns the trees of a sentence that have all that a file last had
// of it, or what someone who saw that put in its place.
func Successors(r *store.Record, last *store.Revision) (revs []*store.Revision) {
	if last == nil || !Ripe(&r.Sentence) && len(r.Gold) > 0 || r.Disputed {
		return nil
	}
	if len(r.Gold) > 0 {
		revs = append(revs, GoldOf(r))
	}
	if l := r.Layer(File); l.Finished != l.Settled || last.Kind == treebank.WrittenBack {
		return revs
	}
	if !last.Finished {
		return append(revs, Latest(r), Proposal(r))
	}
	if own := r.Layer(last.Author); own.Finished != 0 {
		revs = append(revs, r.Revision(own.Finished))
	}
	return revs
}

// Ripe reports whether a sentence has gold that may take the place of what its file
// has. A split or a join makes drafts of finished work, which may be in the file.
func Ripe(s *store.Sentence) bool {
	return len(s.Gold) > 0 && !s.Unsettled() && (len(s.From) == 0 || !slices.ContainsFunc(s.Layers, func(l store.Layer) bool {
		return l.Finished == 0 && l.Name != Auto && l.Name != File && !Practises(s, l.Name)
	}))
}
