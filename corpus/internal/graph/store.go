package graph

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/conllu/attached"
)

// A Stored is the sentence that a graph makes. Its memory is used again by the next [Graph.Store].
type Stored struct {
	conllu.Sentence
	// Guessed lists the words that the rules left with no head, because they are new
	// or their head was deleted. They are attached as the editor would attach them.
	Guessed []int

	ids []conllu.NodeID // by node
}

// WordOf returns the ID of the word that a node has become, or 0.
func (st *Stored) WordOf(n int) int {
	if st.ids[n].Empty > 0 {
		return 0
	}
	return st.ids[n].Word
}

// Store makes the sentence that the graph stands for, with the edits of package
// conllu, so that the text, DEPS and whatever else refers to words follow.
// It fails unless a tree is still a tree, and anything else is no worse.
func (g *Graph) Store(to *Stored) error {
	g.own()
	for f := range g.faults() {
		return fmt.Errorf("%s would %s", g.Describe(f.node), f.what)
	}
	Copy(&to.Sentence, g.s)
	to.Guessed, to.ids = to.Guessed[:0], resize(to.ids, len(g.nodes))
	for n := range len(g.s.Words) + 1 {
		to.ids[n].Word = n
	}
	if g.enhanced || slices.ContainsFunc(g.journal, func(c change) bool { return c.kind < edgeAdded }) {
		if err := g.storeNodes(to); err != nil {
			return err
		}
	}
	if err := g.storeTree(to); err != nil {
		return err
	}
	for _, c := range g.meta {
		if c.value == "" {
			to.DeleteMeta(c.key)
		} else {
			to.SetMeta(c.key, unblank(c.value))
		}
	}
	return g.storeEnhanced(to)
}

// Copy makes dst like src, in its own memory.
func Copy(dst, src *conllu.Sentence) {
	dst.Comments, dst.Words = append(dst.Comments[:0], src.Comments...), append(dst.Words[:0], src.Words...)
	dst.Tokens, dst.Empty = append(dst.Tokens[:0], src.Tokens...), append(dst.Empty[:0], src.Empty...)
	dst.Columns, dst.Line = src.Columns, src.Line
	dst.TakeCaveats() // of another sentence
}

// A fault is what keeps a node from being a row of a sentence.
type fault struct {
	node int
	what string // follows "would"
}

// isEmpty reports whether a node is to be an empty node.
func (g *Graph) isEmpty(n int) bool {
	if set := g.nodes[n].wordform; set != "" {
		return set == EmptyForm
	}
	return g.loadedEmpty(n)
}

func (g *Graph) faults() iter.Seq[fault] {
	return func(yield func(fault) bool) {
		for n := range g.nodes {
			if what := g.faultOf(n); what != "" && !yield(fault{n, what}) {
				return
			}
		}
	}
}

func (g *Graph) faultOf(n int) string {
	var loaded conllu.Word
	if 0 < n && n <= len(g.s.Words) {
		loaded = *g.s.Word(n)
	}
	heads := 0
	for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
		switch edge := &g.edges[e]; {
		case n == 0:
			return "have a head; ask in the pattern for a feature that words have, such as [upos]"
		case IsEnhanced(edge.Label):
		case g.isEmpty(n) || g.isEmpty(edge.Head):
			return "have a basic edge, but an empty node can have only enhanced ones"
		case (edge.Label != loaded.Deprel || edge.Head != loaded.Head) && !isLabel(edge.Label, loaded.Deprel):
			return fmt.Sprintf("have the label %q", unblank(edge.Label))
		default:
			heads++
		}
	}
	switch place := g.nodes[n].place; {
	case n == 0 || place == Deleted:
	case place == Unordered:
		return "have no place among the words; insert it or delete it"
	case g.isEmpty(n):
	case g.Word(n).Form == "" || g.Word(n).Form == Blank:
		return "have no form"
	case heads > 1:
		return "have two heads; delete its old edge"
	case heads == 0 && loaded.Form != "" && loaded.Head != conllu.NoHead && g.nodes[loaded.Head].place != Deleted:
		return "have no head"
	}
	return ""
}

// isLabel reports whether text can take the place of a word's old label.
func isLabel(text, old string) bool {
	unfit := func(r rune) bool { return r == '|' || unicode.IsSpace(r) || unicode.IsControl(r) || string(r) == Blank }
	return text != "" && text != "_" && !strings.ContainsFunc(text, unfit) && (!isSpelledOut(text) || isSpelledOut(old))
}

// Faults measures how far the graph is from a sentence that can be stored.
func (g *Graph) Faults() (count int) {
	g.own()
	for range g.faults() {
		count++
	}
	for e := g.FirstOut(0); e > 0; e = g.NextOut(e) {
		if e != g.FirstOut(0) && !IsEnhanced(g.edges[e].Label) {
			count++
		}
	}
	if !g.enhanced && g.isCyclic() { // enhanced edges may well make cycles
		count++
	}
	return count
}

// storeTree sets the basic arcs, and refuses a new cycle or root.
func (g *Graph) storeTree(to *Stored) error {
	moved := make([]int, 0, 32) // the nodes that have another head
	for n := 1; n < len(g.nodes); n++ {
		id, e := to.WordOf(n), g.BasicIn(n)
		switch {
		case id == 0:
			continue
		case e > 0:
			to.SetArc(id, to.WordOf(g.edges[e].Head), g.edges[e].Label)
		case to.Word(id).Head == conllu.NoHead:
			continue
		default:
			to.Guessed = append(to.Guessed, id)
		}
		if n > len(g.s.Words) || e == 0 || g.edges[e].Head != g.s.Word(n).Head {
			moved = append(moved, n)
		}
	}
	if len(moved) == 0 || to.CheckTree() == nil {
		return nil
	}
	for _, n := range moved {
		id := to.WordOf(n)
		if to.Dominates(id, id) {
			return fmt.Errorf("%s would be in a cycle", g.Describe(n))
		}
		for other := 1; to.Word(id).Head == 0 && other <= len(to.Words); other++ {
			if other != id && to.Word(other).Head == 0 {
				return fmt.Errorf("%s would be a second root", g.Describe(n))
			}
		}
	}
	return nil
}

// storeEnhanced writes the DEPS of the nodes whose enhanced edges have changed.
// That of the others has followed the basic tree.
func (g *Graph) storeEnhanced(to *Stored) error {
	var changed []int
	for i := range g.journal {
		if c := &g.journal[i]; c.kind == edgeChanged && (IsEnhanced(c.edge.Label) || IsEnhanced(g.edges[c.index].Label)) {
			changed = append(changed, c.edge.Dep, g.edges[c.index].Dep)
		}
	}
	if g.enhanced && changed != nil && !slices.ContainsFunc(g.edges, func(e Edge) bool { return !e.Gone && IsEnhanced(e.Label) }) {
		for _, w := range to.Nodes() {
			w.Deps = ""
		}
		return nil
	}
	slices.Sort(changed)
	for _, n := range slices.Compact(changed) {
		if n == 0 || g.nodes[n].place == Deleted || g.isOrphan(n) {
			continue
		}
		var old []conllu.Arc
		if g.enhanced || g.isEmpty(n) {
			old = to.ArcsTo(to.ids[n])
		}
		for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
			if label, ok := strings.CutPrefix(g.edges[e].Label, enhancedMark); ok {
				arc := conllu.Arc{Dependent: to.ids[n], Head: to.ids[g.edges[e].Head], Label: unblank(label)}
				if err := to.AddArc(arc); err != nil {
					return fmt.Errorf("%s: %w", g.Describe(n), err)
				}
				old = slices.DeleteFunc(old, func(a conllu.Arc) bool { return a == arc })
			}
		}
		for _, arc := range old {
			_ = to.RemoveArc(arc) // it fails only for an arc that DEPS had twice
		}
	}
	return nil
}

// isOrphan reports whether a node's last enhanced edge went with a deleted node. It
// then keeps the arcs that the edits gave it.
func (g *Graph) isOrphan(n int) bool {
	for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
		if IsEnhanced(g.edges[e].Label) {
			return false
		}
	}
	return slices.ContainsFunc(g.edges, func(e Edge) bool { return e.Dep == n && IsEnhanced(e.Label) && g.Place(e.Head) == Deleted })
}

// storeNodes makes the rows those of the nodes.
func (g *Graph) storeNodes(to *Stored) error {
	words := make([]int, 0, len(g.order))
	for _, n := range g.order[1:] {
		if !g.isEmpty(int(n)) {
			words = append(words, int(n))
		}
	}
	r := recutting{Graph: g, to: to, moved: map[int]bool{}}
	for i := range g.journal {
		if c := &g.journal[i]; c.kind == nodeMoved {
			r.moved[c.index] = true
		}
	}
	if err := r.storeWords(words); err != nil {
		return err
	}
	clear(to.ids)
	for i, n := range words {
		to.ids[n].Word = i + 1
	}
	if err := r.storeEmptyNodes(); err != nil {
		return err
	}
	if err := r.restoreArcs(); err != nil {
		return err
	}
	for _, n := range g.order[1:] {
		if err := g.storeColumns(to, int(n), r.moved[int(n)]); err != nil {
			return fmt.Errorf("%s: %w", g.Describe(int(n)), err)
		}
	}
	return g.storeTokens(to, words)
}

// storeColumns gives a row its node's columns. What the edits have done to the
// attributes that they look after stands, unless a rule has set those too, or has
// moved the word: to the edits that is a new word, so it brings its own.
func (g *Graph) storeColumns(to *Stored, n int, moved bool) error {
	if !moved && n <= len(g.s.Words) && g.nodes[n].wordform == "" {
		if was := g.s.Word(n); sameColumns(was, g.Word(n)) && sameColumns(was, to.Node(to.ids[n])) && was.Extra == nil {
			return nil
		}
	}
	id, w := conllu.RowID{NodeID: to.ids[n]}, *g.Word(n)
	row, loaded := to.Row(id), ""
	if n < g.loadedNodes {
		loaded = g.s.Node(IDOf(g.s, n)).Misc
	}
	if row.Misc != loaded {
		for name := range conllu.Pairs(loaded + "|" + row.Misc) {
			was, _ := conllu.Lookup(loaded, name)
			switch edited, kind := row.MiscValue(name), KindOf(name); {
			case !conllu.FollowsEdits(name) || edited == was || w.MiscValue(name) != was:
			case moved && was != "" && (kind == attached.Span || kind == attached.Reference):
				return fmt.Errorf("its %s cannot move with it; delete that first, or move the other word", name)
			case !moved || was == "" || kind == "":
				_ = w.SetMisc(name, edited) // it comes from a row
			}
		}
	}
	if form := g.nodes[n].wordform; form != "" && form != EmptyForm {
		if err := w.SetMisc("wordform", unlessSame(unblank(form), row.Form)); err != nil {
			return err
		}
	}
	row.Lemma, row.UPOS, row.XPOS, row.Feats = unblank(w.Lemma), unblank(w.UPOS), unblank(w.XPOS), withoutBlanks(w.Feats)
	if row.Extra == nil {
		row.Extra = w.Extra
	}
	if id.Empty > 0 {
		row.Form = cmp.Or(unblank(w.Form), "_")
	}
	if w.Misc = withoutBlanks(w.Misc); w.Misc != row.Misc && w.SpaceAfter() != row.SpaceAfter() {
		return to.Set(id, conllu.Misc, w.Misc)
	}
	row.Misc = w.Misc
	return nil
}

// KindOf returns how an attribute is tied to the words, or "" if the edits have no such rule for it.
func KindOf(name string) attached.Kind {
	for _, b := range attached.Table {
		if slices.Contains(b.Names, name) {
			return b.Kind
		}
	}
	return ""
}

// Caveats returns what could not follow the edits that stored the graph, but for
// what they say of attributes that the rules have looked after themselves.
func (g *Graph) Caveats(st *Stored) []string {
	caveats := st.TakeCaveats()
	for i := 0; i < len(g.journal) && len(caveats) > 0; i++ {
		if c := &g.journal[i]; c.kind == nodeChanged {
			for name, value := range conllu.Pairs(g.Word(c.index).Misc) {
				if value != c.word.MiscValue(name) {
					caveats = slices.DeleteFunc(caveats, func(caveat string) bool { return strings.Contains(caveat, name+"=") })
				}
			}
		}
	}
	return caveats
}

func unlessSame(value, form string) string {
	if value == form {
		return ""
	}
	return value
}

// withoutBlanks returns FEATS or MISC without the attributes whose value is [Blank].
func withoutBlanks(column string) string {
	if !strings.Contains(column, Blank) {
		return column
	}
	return strings.Join(slices.DeleteFunc(strings.Split(column, "|"), func(item string) bool { return strings.HasSuffix(item, Blank) }), "|")
}
