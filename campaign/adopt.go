package campaign

import (
	"slices"

	"rehang/conllu"
)

// undrop gives a tree that has been through another tool what that tool dropped:
// the comments that only from has, and the columns.
func undrop(tree, from *conllu.Sentence) {
	has := func(s *conllu.Sentence, comment string) bool {
		key, _ := conllu.SplitComment(comment)
		_, ok := s.Meta(key)
		return ok
	}
	if slices.ContainsFunc(from.Comments, func(comment string) bool { return !has(tree, comment) }) {
		own := slices.DeleteFunc(slices.Clone(tree.Comments), func(comment string) bool { return has(from, comment) })
		text := tree.Text()
		if tree.Comments = slices.Concat(from.Comments, own); !tree.SameWords(from) {
			tree.SetMeta("text", text)
		}
	}
	if !tree.SameWords(from) {
		return
	}
	for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Misc} {
		if !slices.ContainsFunc(tree.Words, func(w conllu.Word) bool { return w.Get(c) != "" }) {
			for i := range tree.Words {
				tree.Words[i].Copy(c, &from.Words[i])
			}
		}
	}
	if !tree.HasEnhanced() {
		takeGraph(tree, from)
	}
}

// takeGraph gives tree the enhanced graph of from, made to follow tree's own arcs.
func takeGraph(tree, from *conllu.Sentence) {
	if !tree.SameWords(from) || !from.HasEnhanced() {
		return
	}
	from = from.Clone()
	for i := range tree.Words {
		from.SetArc(i+1, tree.Words[i].Head, tree.Words[i].Deprel)
		tree.Words[i].Deps = from.Words[i].Deps
	}
	tree.Empty = from.Empty
}

var allColumns = []conllu.Column{
	conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Head, conllu.Deprel, conllu.Deps, conllu.Misc,
}

// adopt merges three ways: what theirs changed from base and ours did not, ours
// takes over. It leaves alone the tree and the columns to keep, and it needs
// the same words on all sides.
func adopt(ours, base, theirs *conllu.Sentence, keep []conllu.Column) {
	if !ours.SameWords(base) || !ours.SameWords(theirs) {
		return
	}
	if slices.Equal(ours.Comments, base.Comments) {
		ours.Comments = theirs.Comments
	}
	keep = append([]conllu.Column{conllu.Head, conllu.Deprel}, keep...)
	if len(ours.Empty)+len(theirs.Empty) > 0 {
		// DEPS may name empty nodes, so the enhanced graph moves whole or not at all.
		if !slices.Contains(keep, conllu.Deps) && sameGraph(ours, base) {
			ours.Empty = theirs.Empty
			for i := range ours.Words {
				ours.Words[i].Deps = theirs.Words[i].Deps
			}
		}
		keep = append(keep, conllu.Deps)
	}
	for i := range ours.Words {
		w, was, their := &ours.Words[i], &base.Words[i], &theirs.Words[i]
		for _, c := range allColumns {
			followsOtherArc := c == conllu.Deps && (w.Head != their.Head || w.Deprel != their.Deprel)
			if !slices.Contains(keep, c) && !followsOtherArc && w.Get(c) == was.Get(c) {
				w.Copy(c, their)
			}
		}
		if slices.Equal(w.Extra, was.Extra) && ours.Columns.String() == theirs.Columns.String() {
			w.Extra = their.Extra
		}
	}
}

func sameGraph(a, b *conllu.Sentence) bool {
	return slices.EqualFunc(a.Words, b.Words, func(x, y conllu.Word) bool { return x.Deps == y.Deps }) &&
		slices.EqualFunc(a.Empty, b.Empty, func(x, y conllu.EmptyNode) bool { return x.ID == y.ID && x.Deps == y.Deps })
}
