package layers

import (
	"cmp"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Blind reports whether name is one of a sentence's annotators, and they have
// not all finished it. Nothing may then show name another's tree, note or gold.
func Blind(s *store.Sentence, name string) bool {
	own := s.Layer(name)
	mine, assigned := s.Assignment(name)
	if !assigned && (own.Latest == 0 || own.Seen) {
		return false
	}
	// Those who practise on a sentence are annotators of it only to one another.
	return own.Finished == 0 || slices.ContainsFunc(s.Assigned, func(a store.Assignment) bool {
		return s.Layer(a.Name).Finished == 0 && (!a.Practice || mine.Practice && mine.Batch == a.Batch)
	})
}

// noteSight marks the layers whose authors can now see others' work. What they
// finish from here on is no longer independent.
func noteSight(s *store.Sentence) {
	if len(s.Layers) < 3 { // auto, and one more
		return
	}
	waiting := awaited(s)
	for i, l := range s.Layers {
		if IsPerson(l.Name) && !l.Seen && l.Finished != 0 && !waiting && (!Practises(s, l.Name) || !Blind(s, l.Name)) {
			s.Layers[i].Seen = true
		}
	}
}

// Witness records that name, who has not begun a sentence, has seen others' work
// on it, so that theirs will not count as blind. It reports whether that is news.
func Witness(s *store.Sentence, name string) bool {
	news := s.Layer(name).Latest == 0 && !slices.Contains(s.Witnesses, name)
	if news {
		s.Witnesses = append(s.Witnesses, name)
	}
	return news
}

// Expose records that name has been shown, outside the editor, whatever work others
// have done on a sentence. It reports whether that is news which could matter: a
// sentence that is decided is given to nobody again, but for practice.
func Expose(s *store.Sentence, name string) bool {
	others := slices.ContainsFunc(s.Layers, func(l store.Layer) bool { return l.Name != Auto && l.Name != name && !Practises(s, l.Name) })
	own := s.Layer(name)
	switch {
	case !others || own.Seen || s.Layer(Gold).Finished != 0 && !Blind(s, name):
		return false
	case own.Latest == 0:
		return Witness(s, name)
	}
	own.Seen = true
	s.SetLayer(own)
	s.Witnesses = append(s.Witnesses, name)
	return true
}

// KeepSight gives an earlier state of a sentence those who have seen others' work
// on it since, which no undo takes back.
func KeepSight(prior, now *store.Sentence) {
	for i, l := range prior.Layers {
		if slices.Contains(now.Witnesses, l.Name) {
			prior.Layers[i].Seen = true
		}
	}
	prior.Witnesses = now.Witnesses
}

// A Viewer is someone looking at a project.
type Viewer struct {
	Name       string
	Annotating bool // whatever they open, they may be about to annotate
}

// Hidden reports whether others' work on s must be kept from v.
func (v Viewer) Hidden(s *store.Sentence) bool {
	return Blind(s, v.Name) || v.Annotating && len(s.Gold) == 0 && s.Layer(v.Name).Finished == 0
}

// History returns the revisions of a sentence that v may see, oldest first. The
// transaction that read r must be open.
func (v Viewer) History(r *store.Record) (seen []*store.Revision) {
	hidden := v.Hidden(&r.Sentence)
	for _, seq := range r.History {
		// A later proposal may have been learned from, or be a copy of, another's work.
		if rev := r.Revision(seq); !hidden || rev.Layer == v.Name || seq == Start(r, v.Name) && !FromScratch(r, v.Name) {
			seen = append(seen, rev)
		}
	}
	return seen
}

// Start returns the auto revision that name starts from: the one that the
// first person to work on the sentence had.
func Start(r *store.Record, name string) store.Seq {
	layers := append([]store.Layer{r.Layer(name)}, r.Layers...)
	for _, l := range layers {
		if l.Start != 0 && r.Revision(l.Start).Layer == Auto {
			return l.Start
		}
	}
	return r.Layer(Auto).Latest
}

// FromScratch reports whether name is to build a sentence from no tree.
func FromScratch(r *store.Record, name string) bool {
	a, _ := r.Assignment(name)
	return a.Scratch
}

// Start returns the revision from which v's work on a sentence began, or would.
func (v Viewer) Start(r *store.Record) store.Seq {
	switch own := r.Layer(v.Name); {
	case own.Start != 0:
		return own.Start
	case v.SeesGold(&r.Sentence):
		return r.Gold[0]
	}
	return Start(r, v.Name)
}

// StartTree returns the tree from which v's work began, or would.
func (rules Rules) StartTree(r *store.Record, v Viewer) *conllu.Sentence {
	tree := r.Tree(v.Start(r))
	if FromScratch(r, v.Name) {
		rules.Strip(tree)
	}
	return tree
}

// OwnTree returns where v's work on a sentence stands.
func (rules Rules) OwnTree(r *store.Record, v Viewer) *conllu.Sentence {
	if latest := r.Layer(v.Name).Latest; latest != 0 {
		return r.Tree(latest)
	}
	return rules.StartTree(r, v)
}

// Strip unsets all that the project annotates, and the enhanced graph, which
// would give the tree away.
func (rules Rules) Strip(s *conllu.Sentence) {
	unset := conllu.Word{Head: conllu.NoHead}
	s.Empty = nil
	for i := range s.Words {
		s.Words[i].Deps = ""
		for _, c := range rules.Columns {
			if c != conllu.Misc { // SpaceAfter is part of the text
				s.Words[i].Copy(c, &unset)
			}
		}
	}
}

// Visible returns the best revision of a sentence that v may see. Show its tree
// only through asSeen.
func (v Viewer) Visible(r *store.Record) *store.Revision {
	switch own := r.Layer(v.Name); {
	case v.SeesGold(&r.Sentence):
		return GoldOf(r)
	case own.Latest != 0:
		return r.Revision(own.Latest)
	case v.Hidden(&r.Sentence):
		return r.Revision(v.Start(r))
	}
	return Latest(r)
}

// SeesGold reports whether a sentence has gold that v may see.
func (v Viewer) SeesGold(s *store.Sentence) bool { return len(s.Gold) > 0 && !v.Hidden(s) }

// SeesBare reports whether v has yet to begin a sentence from scratch.
func (v Viewer) SeesBare(r *store.Record) bool {
	return r.Layer(v.Name).Latest == 0 && FromScratch(r, v.Name)
}

// AsSeen strips the tree of what is visible to v, if they see it bare, and returns it.
func (rules Rules) AsSeen(r *store.Record, v Viewer, visible *conllu.Sentence) *conllu.Sentence {
	if v.SeesBare(r) {
		rules.Strip(visible)
	}
	return visible
}

// Proposal returns the auto layer's latest revision.
func Proposal(r *store.Record) *store.Revision { return r.Revision(r.Layer(Auto).Latest) }

// Latest returns a sentence's most advanced state, drafts included.
func Latest(r *store.Record) *store.Revision {
	best, bestRank := r.Layer(Auto), 0
	for _, l := range r.Layers {
		rank := 1 // a draft
		switch {
		case l.Name == Auto || l.Name == File || Practises(&r.Sentence, l.Name):
			continue
		case l.Latest != l.Finished && slices.Contains(r.Gold, l.Start):
			rank = 4 // a draft made from the gold
		case l.Name == Gold:
			rank = 3
		case l.Finished != 0:
			rank = 2
		}
		if rank > bestRank || rank == bestRank && slices.Index(r.History, l.Latest) > slices.Index(r.History, best.Latest) {
			best, bestRank = l, rank
		}
	}
	if len(r.Gold) > 0 && best.Latest == best.Finished {
		return GoldOf(r)
	}
	return r.Revision(best.Latest)
}

// flagged reports whether a sentence has a flag that v may know of.
func (v Viewer) flagged(s *store.Sentence) bool {
	return slices.Contains(s.Flags, v.Name) || len(s.Flags) > 0 && !v.Hidden(s)
}

// SeesNote reports whether v may see a note on a sentence. One who is blind is still
// told why their work was sent back, and gets answers if nobody else annotates it.
func (v Viewer) SeesNote(s *store.Sentence, n treebank.Note) bool {
	return n.Author == v.Name || n.To == v.Name && n.Kind == treebank.SendBack || !v.Hidden(s) ||
		n.Answers && !Practises(s, v.Name) && !slices.ContainsFunc(Annotators(s), func(name string) bool { return name != v.Name })
}

// Notes returns the notes on a sentence that v may see.
func (v Viewer) Notes(tx *store.Tx, r *store.Record) ([]treebank.Note, error) {
	all, err := tx.Notes(r.ID)
	hidden := v.Hidden(&r.Sentence)
	var seen []treebank.Note
	for _, n := range all {
		if v.SeesNote(&r.Sentence, n.Note) {
			seen = append(seen, Placed(r, n.Note, v.Visible(r)))
		}
	}
	for _, word := range r.Guessed {
		if !hidden {
			seen = append(seen, treebank.Note{Kind: treebank.Flag, Word: word, Author: "rewrite", Text: guessedFrom(r, word)})
		}
	}
	return seen, err
}

// guessedFrom says why a word is queued for review.
func guessedFrom(r *store.Record, word int) string {
	const text = "the change of scheme had to guess this arc"
	rev := cmp.Or(GoldOf(r), Latest(r))
	if rev.Kind != treebank.Rewritten || rev.Parent == 0 {
		return text
	}
	if was := r.Tree(rev.Parent); word <= len(was.Words) && was.SameWords(r.TreeOf(rev)) {
		return text + ", which was " + was.Word(word).Deprel
	}
	return text
}

// Edition returns the [treebank.Tree.Edition] of what is visible to v. That is
// the sentence's version if v sees what an annotator with no part in it does:
// the gold, or if there is none the proposal.
func (v Viewer) Edition(s *store.Sentence) treebank.Version {
	common := !v.Hidden(s)
	if len(s.Gold) == 0 {
		own := s.Layer(v.Name)
		assignment, _ := s.Assignment(v.Name)
		common = own.Start == 0 && own.Latest == 0 && !assignment.Scratch && (v.Hidden(s) || !Begun(s))
	}
	if !common || s.Retired {
		return 0
	}
	return treebank.Version(s.Version)
}
