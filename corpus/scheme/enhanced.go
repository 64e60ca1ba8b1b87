package scheme

import (
	"strings"
	"unicode"

	"rehang/conllu"
)

// enhancedHeads reports whether every item of DEPS is an arc from a node that exists.
func (c *checker) enhancedHeads() bool {
	ok := true
	for id, w := range c.s.Rows() {
		if w.Deps == "" || id.Last > 0 {
			continue
		}
		for item := range strings.SplitSeq(w.Deps, "|") {
			text, _, isArc := strings.Cut(item, ":")
			switch head, isID := conllu.ParseNodeID(text); {
			case !isArc:
				c.report(id, "invalid-deps", "%.40q in DEPS is not an arc such as 4:nsubj", item)
			case !isID:
				c.report(id, "invalid-ehead", "%.40q in DEPS is not the ID of a head", text)
			case head != conllu.NodeID{} && c.s.Node(head) == nil:
				c.report(id, "unknown-ehead", "DEPS has an arc from %v, but there is no such node", head)
			default:
				continue
			}
			ok = false
		}
	}
	return ok
}

// deps checks the order and the labels of a node's enhanced arcs.
func (c *checker) deps(id conllu.RowID, deps string) {
	if deps == "" {
		return
	}
	lastHead, lastLabel := conllu.NodeID{Word: -1}, ""
	for item := range strings.SplitSeq(deps, "|") {
		text, label, _ := strings.Cut(item, ":")
		head, ok := conllu.ParseNodeID(text)
		if !ok {
			continue
		}
		switch order := head.Compare(lastHead); {
		case order < 0:
			c.report(id, "unsorted-deps", "the arcs in DEPS are not in the order of their heads")
		case order == 0 && label < lastLabel:
			c.report(id, "unsorted-deps-2", "the arcs from %v in DEPS are not in the order of their labels", head)
		case order == 0 && label == lastLabel:
			c.report(id, "repeated-deps", "DEPS has %.40s twice", item)
		}
		lastHead, lastLabel = head, label
		if head == id.NodeID {
			c.report(id, "deps-self-loop", "it is its own head in DEPS")
		}
		if c.scheme.Base == UD {
			c.enhancedLabel(id, head, label)
		}
	}
}

func (c *checker) enhancedLabel(id conllu.RowID, head conllu.NodeID, label string) {
	universal := conllu.Universal(label)
	switch {
	case c.scheme.known[label]:
	case !isEnhancedDeprel(label):
		c.report(id, "invalid-edeprel", "%.40q in DEPS is not a label such as obl:in or nmod:because_of:gen", label)
	case universal != "ref" && !c.scheme.known[universal]:
		c.report(id, "unknown-eudeprel", "%.40q in DEPS is not a label of the scheme %s", label, c.scheme.Name)
	}
	switch fromRoot := head == (conllu.NodeID{}); {
	case c.level < 3:
	case fromRoot && universal != "root":
		c.report(id, "enhanced-0-is-not-root", "an arc from 0 in DEPS is labelled root, not %.40s", label)
	case !fromRoot && universal == "root":
		c.report(id, "enhanced-root-is-not-0", "only an arc from 0 in DEPS is labelled root")
	}
}

// isEnhancedDeprel reports whether label has the parts that the format allows,
// in order: a relation, a subtype, a case marker in any script, and a case.
func isEnhancedDeprel(label string) bool {
	universal, rest, more := strings.Cut(label, ":")
	if !consists(universal, isLower) {
		return false
	}
	const marker, slots = 1, 3
	for slot := 0; more; slot++ {
		var part string
		part, rest, more = strings.Cut(rest, ":")
		if !consists(part, isLower) {
			if slot > marker || !isMarker(part) {
				return false
			}
			slot = marker
		}
		if slot >= slots {
			return false
		}
	}
	return true
}

// isMarker reports whether text is words without capitals, joined by underscores.
func isMarker(text string) bool {
	other := func(r rune) bool { return !unicode.In(r, unicode.Ll, unicode.Lm, unicode.Lo, unicode.M) }
	for word := range strings.SplitSeq(text, "_") {
		if word == "" || strings.ContainsFunc(word, other) {
			return false
		}
	}
	return true
}
