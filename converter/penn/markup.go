package penn

import "strings"

// IsMarkup reports whether n holds only what its treebank put among the words:
// Switchboard's marks of disfluency, a CODE node, or the ID of a tree and the empty
// elements with no tag that the historical corpora have, as in (NP-SBJ *con*) and (C 0).
// It is false for the empty elements under [EmptyTag].
func (n *Node) IsMarkup() bool {
	switch {
	case n.IsLeaf():
		return false
	case n.Label == "-DFL-" || n.Label == "CODE" || n.isID():
		return true
	case !n.IsTag():
		return false
	}
	switch word := n.First.Label; word[0] {
	case '0':
		category := Category(n.Label)
		return word == "0" && (category == "C" || len(category) > 2 && category[0] == 'W' && strings.HasSuffix(category, "P"))
	case '*':
		rest, index, _ := Index(word)
		return !IsPennTag(Category(n.Label)) && n.Label != EmptyTag &&
			(len(rest) > 2 && rest[len(rest)-1] == '*' && rest[1] != '*' || rest == "*" && (index > 0 || IsPhrase(n.Label)))
	}
	return false
}

func (n *Node) isID() bool {
	return n.Label == "ID" && n.IsTag() && n.Parent != nil && n.Parent.Parent == nil
}

// ID returns what the tree's ID node says, or "".
func (t *Tree) ID() string {
	for n := t.Root.First; n != nil; n = n.Next {
		if n.isID() {
			return n.First.Label
		}
	}
	return ""
}

// IsPhrase reports whether a label is that of one of the common phrases, or of a root.
func IsPhrase(label string) bool {
	switch Category(label) {
	case "", "ROOT", "TOP", "S", "SBAR", "SBARQ", "SINV", "SQ", "NP", "VP", "PP", "ADJP", "ADVP", "FRAG", "INTJ", "PRN", "PRT", "QP", "NML", "NX", "WHNP", "WHADVP":
		return true
	}
	return false
}

// IsPennTag reports whether a tag is in the Penn Treebank's English set, as OntoNotes and the Web Treebank extended it.
func IsPennTag(tag string) bool {
	switch tag {
	case "NN", "NNS", "NNP", "NNPS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "JJ", "JJR", "JJS", "RB", "RBR", "RBS", "RP",
		"DT", "PDT", "WDT", "WP", "WP$", "WRB", "PRP", "PRP$", "EX", "POS", "IN", "TO", "CC", "CD", "UH", "FW", "LS", "SYM",
		",", ".", ":", "``", "''", `"`, "$", "#", "-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-", "HYPH", "NFP", "ADD", "AFX", "GW", "XX":
		return true
	}
	return false
}
