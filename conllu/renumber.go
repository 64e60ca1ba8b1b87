package conllu

import (
	"slices"
	"strings"
)

// A renumbering gives a node's new ID, or false if the node is going away.
// It maps the root to the root.
type renumbering func(NodeID) (NodeID, bool)

// referringAttributes are those of MISC whose values begin with an ID.
var referringAttributes = []string{"CopyOf", "CxnElt"}

func refersToNodes(misc string) bool {
	return slices.ContainsFunc(referringAttributes, func(name string) bool { return strings.Contains(misc, name+"=") })
}

// redirect makes every reference to a node in HEAD, DEPS and MISC use its new
// ID. It moves no row. A head or an arc that refers to a lost node is unset.
func (s *Sentence) redirect(to renumbering) {
	for _, w := range s.Rows() {
		if w.Head > 0 {
			if head, ok := to(NodeID{Word: w.Head}); ok {
				w.Head = head.Word
			} else {
				w.Head = NoHead
			}
		}
		w.Deps = redirectList(w.Deps, "|", to)
		for _, name := range referringAttributes {
			if value := w.MiscValue(name); value != "" {
				w.Misc = withPair(w.Misc, name, redirectList(value, ",", to))
			}
		}
	}
}

// redirectList renumbers a list of items of the form ID or ID:TEXT.
func redirectList(list, sep string, to renumbering) string {
	if list == "" {
		return ""
	}
	var items []string
	for item := range strings.SplitSeq(list, sep) {
		text, _, _ := strings.Cut(item, ":")
		if id, ok := ParseNodeID(text); ok {
			if id, ok = to(id); !ok {
				continue
			}
			item = id.String() + item[len(text):]
		}
		items = append(items, item)
	}
	return strings.Join(items, sep)
}

// renumber gives the words the IDs that word returns, in every reference and
// token range, and numbers the empty nodes afresh after them. The caller adds
// or removes the words themselves.
func (s *Sentence) renumber(word func(id int) int) {
	moved := make(map[NodeID]NodeID, len(s.Empty))
	var last NodeID
	for _, e := range s.Empty {
		if anchor := word(e.ID.Word); anchor != last.Word {
			last = NodeID{Word: anchor}
		}
		last.Empty++
		moved[e.ID] = last
	}
	s.redirect(func(id NodeID) (NodeID, bool) {
		if id.Empty == 0 {
			return NodeID{Word: word(id.Word)}, true
		}
		to, ok := moved[id]
		return to, ok
	})
	for i := range s.Empty {
		s.Empty[i].ID = moved[s.Empty[i].ID]
	}
	for i := range s.Tokens {
		t := &s.Tokens[i]
		t.First, t.Last = word(t.First), word(t.Last)
	}
}

// shift renumbers the words from the given ID on by delta.
func (s *Sentence) shift(from, delta int) {
	s.renumber(func(id int) int {
		if id >= from {
			return id + delta
		}
		return id
	})
}
