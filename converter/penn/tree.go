// Package penn reads and writes phrase-structure trees in the bracketed
// notation of the Penn Treebank:
//
//	( (S (NP-SBJ (NNS Owls)) (VP (VBP hoot)) (. .)) )
//
// Trees are kept as written: the outer bracket, function tags, indices, empty
// elements and escapes are all there. [Category], [Index] and [Unescape] take
// labels and words apart. Only a parser's scores are dropped, and brackets that
// are words are escaped if they were not.
package penn

import (
	"iter"
	"strings"
)

// A Node is a phrase, a part-of-speech tag or, with no children, a word.
type Node struct {
	Label string

	Parent      *Node
	First, Last *Node // children
	Prev, Next  *Node // sisters

	id int
}

// A Tree owns its nodes.
type Tree struct {
	Root   *Node // the outermost bracket, whose label may be empty
	Line   int   // where the tree opens in its file
	Number int   // its place among the file's trees, from 1

	block []Node // nodes are handed out from here; a full block is replaced, never moved
	size  int
}

// NewNode returns an unattached node that belongs to t.
func (t *Tree) NewNode(label string) *Node {
	if len(t.block) == cap(t.block) {
		t.block = make([]Node, 0, max(32, 2*cap(t.block)))
	}
	t.block = append(t.block, Node{Label: label, id: t.size})
	t.size++
	return &t.block[len(t.block)-1]
}

// Size returns the number of nodes that t has made, attached or not.
func (t *Tree) Size() int { return t.size }

// Reset empties t and keeps its memory. Its nodes must not be used again.
func (t *Tree) Reset() { *t = Tree{block: t.block[:0]} }

// Words returns the words under n, unescaped, without empty elements or markup.
func (n *Node) Words() []string {
	var words []string
	for d := n; d != nil; {
		if !d.IsLeaf() && !d.IsMarkup() {
			d = d.First
			continue
		}
		if d.IsLeaf() && d.Parent != nil && d.Parent.Label != EmptyTag {
			words = append(words, Unescape(d.Label))
		}
		d = d.After(n)
	}
	return words
}

// ID tells the nodes of a tree apart. It is less than the tree's Size, and so
// can index a slice.
func (n *Node) ID() int { return n.id }

// IsLeaf reports whether n is a word or an empty element.
func (n *Node) IsLeaf() bool { return n.First == nil }

// IsTag reports whether n is a part-of-speech tag: its only child is a leaf.
func (n *Node) IsTag() bool { return n.First != nil && n.First == n.Last && n.First.First == nil }

// All yields n and its descendants, each node before its children.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for d := n; d != nil && yield(d); {
			if d.First != nil {
				d = d.First
			} else {
				d = d.After(n)
			}
		}
	}
}

// After returns the highest node that begins where n ends, or nil if n ends
// where its ancestor top does. A nil top stands for the root.
func (n *Node) After(top *Node) *Node {
	for ; n != top; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// Before is the mirror image of [Node.After].
func (n *Node) Before(top *Node) *Node {
	for ; n != top; n = n.Parent {
		if n.Prev != nil {
			return n.Prev
		}
	}
	return nil
}

// Append makes the unattached node child the last child of n.
func (n *Node) Append(child *Node) {
	child.Parent, child.Prev = n, n.Last
	if n.Last == nil {
		n.First = child
	} else {
		n.Last.Next = child
	}
	n.Last = child
}

// Insert puts the unattached node child among the children of n, before one of
// them or, if that is nil, last.
func (n *Node) Insert(child, before *Node) {
	if before == nil {
		n.Append(child)
		return
	}
	child.Parent, child.Prev, child.Next = n, before.Prev, before
	before.Prev = child
	if child.Prev == nil {
		n.First = child
	} else {
		child.Prev.Next = child
	}
}

// Detach takes n, with its descendants, away from its parent.
func (n *Node) Detach() {
	if n.Prev == nil {
		n.Parent.First = n.Next
	} else {
		n.Prev.Next = n.Next
	}
	if n.Next == nil {
		n.Parent.Last = n.Prev
	} else {
		n.Next.Prev = n.Prev
	}
	n.Parent, n.Prev, n.Next = nil, nil, nil
}

// Wrap puts the sisters from first to last under a new node, and returns it.
func (t *Tree) Wrap(label string, first, last *Node) *Node {
	n := t.NewNode(label)
	first.Parent.Insert(n, first)
	for n.Last != last {
		c := n.Next
		c.Detach()
		n.Append(c)
	}
	return n
}

// Unwrap puts the children of n, which must have a parent, in its place.
func (n *Node) Unwrap() {
	for c := n.First; c != nil; c = n.First {
		c.Detach()
		n.Parent.Insert(c, n)
	}
	n.Detach()
}

// String returns the tree on one line. [Parse] reads it back.
func (t *Tree) String() string { return t.Root.String() }

// String returns the subtree on one line.
func (n *Node) String() string { return string(n.AppendTo(nil)) }

// AppendTo appends the subtree to b, on one line.
func (n *Node) AppendTo(b []byte) []byte {
	if n.IsLeaf() && n.Parent != nil {
		return append(b, n.Label...)
	}
	b = n.appendOpening(b)
	for c := n.First; c != nil; c = c.Next {
		b = c.AppendTo(append(b, ' '))
	}
	return append(b, ')')
}

// Indented returns the tree laid out for reading; see [Node.Indented].
func (t *Tree) Indented(width int) string { return t.Root.Indented(width) }

// Indented returns the subtree with each phrase on a line of its own, indented
// by its depth. Tagged words share a line while it stays within width
// characters. There is no final newline.
func (n *Node) Indented(width int) string {
	return string(n.appendIndented(nil, 0, width))
}

func (n *Node) appendIndented(b []byte, indent, width int) []byte {
	if n.IsLeaf() || n.IsTag() {
		return n.AppendTo(b)
	}
	b = n.appendOpening(b)
	column := indent + 1 + len(n.Label)
	for c := n.First; c != nil; c = c.Next {
		size := width // a phrase fills its line
		if c.IsLeaf() || c.IsTag() {
			size = len([]rune(c.String()))
		}
		if column+1+size > width {
			b = append(append(b, '\n'), strings.Repeat(" ", indent+2)...)
			column = indent + 2 + size
		} else {
			b = append(b, ' ')
			column += 1 + size
		}
		b = c.appendIndented(b, indent+2, width)
	}
	return append(b, ')')
}

// appendOpening appends n's bracket and label. With no label, a word would be
// read back as one, so an empty bracket, which is read as nothing, stands between.
func (n *Node) appendOpening(b []byte) []byte {
	if n.Label == "" && n.First != nil && n.First.IsLeaf() {
		return append(b, "(()"...)
	}
	return append(append(b, '('), n.Label...)
}
