package draw

import (
	"cmp"
	"slices"

	"rehang/conllu"
)

// A figure is a tree laid out for print: the basic arcs over the words, and
// under them the enhanced arcs that say something more.
type figure struct {
	caption     string
	nodes       []Node        // words and empty nodes
	shown       []string      // the attributes that have a line under the tags
	lit         conllu.NodeID // the word whose arc stands out, if any
	roots       []int
	over, under []span
	lanesOver   int
	lanesUnder  int
}

func newFigure(s *conllu.Sentence, show []string) figure {
	all := Nodes(s)
	f := figure{
		caption: s.ID(),
		shown:   show,
		nodes:   slices.DeleteFunc(slices.Clone(all), Node.IsToken),
	}
	position := make(map[conllu.NodeID]int, len(f.nodes))
	for i, n := range f.nodes {
		position[n.ID.NodeID] = i
	}
	for i, n := range f.nodes {
		if n.Head == Root {
			f.roots = append(f.roots, i)
		} else if n.Head >= 0 {
			f.over = append(f.over, span{head: position[all[n.Head].ID.NodeID], dep: i, label: n.Word.Deprel})
		}
		for _, d := range s.ArcsTo(n.ID.NodeID) {
			head, ok := position[d.Head]
			if ok && head != i && (!n.ID.IsWord() || d.Head != conllu.NodeID{Word: n.Word.Head}) {
				f.under = append(f.under, span{head: head, dep: i, label: d.Label})
			}
		}
	}
	f.lanesOver, f.lanesUnder = nest(f.over, len(f.nodes)), nest(f.under, len(f.nodes))
	return f
}

// Tag returns the word's UPOS, or its XPOS if it has only that.
func Tag(w *conllu.Word) string { return cmp.Or(w.UPOS, w.XPOS) }

// Attribute returns a word's value for a name in MISC, such as Gloss. LEMMA, XPOS and FEATS stand for those columns.
func Attribute(w *conllu.Word, name string) string {
	for _, c := range []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats} {
		if name == c.String() {
			return w.Get(c)
		}
	}
	return w.MiscValue(name)
}

// notes returns the small lines under a word: its tag, and the attributes that are shown.
func (f figure) notes(n Node) []string {
	notes := []string{Tag(n.Word)}
	for _, name := range f.shown {
		notes = append(notes, Attribute(n.Word, name))
	}
	return notes
}
