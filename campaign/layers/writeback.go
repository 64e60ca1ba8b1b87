package layers

import (
	"slices"

	"rehang/store"
	"rehang/treebank"
)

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
