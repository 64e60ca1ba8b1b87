package conllu

import (
	"slices"
	"strings"

	"rehang/conllu/attached"
)

// A renumbering gives a node's new ID, or false if the node is going away.
// It maps the root to the root.
type renumbering func(NodeID) (NodeID, bool)

func refersToNodes(misc string) bool {
	return slices.ContainsFunc(attached.Referring, func(name string) bool { return strings.Contains(misc, name+"=") })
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
		w.Deps = redirectDeps(w.Deps, to)
		for _, name := range attached.Referring {
			if value := w.MiscValue(name); value != "" {
				w.Misc = withPair(w.Misc, name, attached.Renumber(value, to.text))
			}
		}
	}
}

// text renumbers an ID as it is written, and leaves what is no ID.
func (to renumbering) text(old string) (string, bool) {
	id, ok := ParseNodeID(old)
	if !ok {
		return old, true
	}
	id, ok = to(id)
	return id.String(), ok
}

func redirectDeps(deps string, to renumbering) string {
	var items []string
	for _, item := range splitItems(deps) {
		old, _, _ := strings.Cut(item, ":")
		if id, ok := to.text(old); ok {
			items = append(items, id+item[len(old):])
		}
	}
	return strings.Join(items, "|")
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
