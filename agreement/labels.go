package agreement

import (
	"slices"
	"strings"

	"rehang/conllu"
)

// relationOf returns as much of a label as LAS compares: all but its subtypes. In SUD that
// includes the kind of complement or of pile, for which UD has relations of their own. UD
// treebanks have conj:coord too, as a mere subtype, so only in a sentence of SUD does it count.
func relationOf(label string, sud bool) string {
	relation := conllu.Universal(label)
	if relation != "comp" && (relation != "conj" || !sud) || !strings.HasPrefix(label[len(relation):], ":") {
		return relation
	}
	return label[:len(relation)+1+len(conllu.Universal(label[len(relation)+1:]))]
}

// isSUD reports whether a sentence has a relation that SUD has and UD does not.
func isSUD(s *conllu.Sentence) bool {
	return slices.ContainsFunc(s.Words, func(w conllu.Word) bool {
		switch conllu.Universal(w.Deprel) {
		case "subj", "comp", "mod", "udep", "unk":
			return true
		}
		return false
	})
}

// sameRelation reports whether two labels, of words in the two sentences, differ only in subtypes.
func sameRelation(a, b string, x, y *conllu.Sentence) bool {
	return a == b || relationOf(a, true) == relationOf(b, true) || relationOf(a, false) == relationOf(b, false) && !isSUD(x) && !isSUD(y)
}
