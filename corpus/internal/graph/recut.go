package graph

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
)

// maxRecutting bounds the edits to one sentence's words, times the words that each
// must renumber, at about a second.
const maxRecutting = 2_000_000

var errRecutting = errors.New("the rules change too many words of so long a sentence; divide it")

// A recutting finds the edits that turn a sentence's words into a graph's nodes.
// Where new words spell old ones, those are split or joined, so the text and its
// spaces stay as they are. Other words are inserted, deleted or retyped.
type recutting struct {
	*Graph
	to    *Stored
	moved map[int]bool // the nodes that commands have placed or deleted
	at    int          // the ID of the first word that is not yet right
	work  int
}

// stays reports whether a node is a word of the sentence that has kept its place.
func (r *recutting) stays(n int) bool {
	return n <= len(r.s.Words) && !r.moved[n] && !r.isEmpty(n)
}

func (r *recutting) form(n int) string { return unblank(r.Word(n).Form) }

// storeWords goes from one untouched word to the next.
func (r *recutting) storeWords(words []int) error {
	r.at = 1
	next, from := 1, 0 // the first old word and the first node since an untouched one
	for i, n := range words {
		if r.stays(n) && r.Word(n).Form == r.s.Word(n).Form {
			if err := r.replace(next, n, words[from:i]); err != nil {
				return err
			}
			r.at, next, from = r.at+1, n+1, i+1
		}
	}
	return r.replace(next, len(r.s.Words)+1, words[from:])
}

// replace turns the words that had the IDs from old up to end into some nodes.
func (r *recutting) replace(old, end int, nodes []int) error {
	for old < end || len(nodes) > 0 {
		r.work += len(r.to.Words)
		if r.work > maxRecutting {
			return errRecutting
		}
		var err error
		olds, news := r.sameSpelling(old, end, nodes)
		token := r.expansion(old, end, nodes)
		switch {
		case olds > 0:
			err = r.recut(olds, nodes[:news])
		case token > 0: // as a person makes "de le" of "du"
			olds, news = 1, token
			var spelled strings.Builder
			for _, n := range nodes[:news] {
				spelled.WriteString(r.form(n))
			}
			if err = r.to.Set(row(r.at), conllu.Form, spelled.String()); err == nil {
				err = r.recut(olds, nodes[:news])
			}
		case old < end && len(nodes) > 0 && nodes[0] == old && r.stays(old):
			olds, news, err = 1, 1, r.to.Set(row(r.at), conllu.Form, r.form(old))
		case old < end && (len(nodes) == 0 || len(r.to.Words) > 1 && (!r.stays(old) || !slices.Contains(nodes, old))):
			olds, err = 1, r.to.DeleteWord(r.at)
		default:
			news, err = 1, r.to.InsertWord(r.at-1, r.form(nodes[0]))
		}
		if err != nil {
			return err
		}
		r.at, old, nodes = r.at+news, old+olds, nodes[news:]
	}
	return nil
}

// sameSpelling returns the fewest old words and nodes that have the same letters, or zeros.
func (r *recutting) sameSpelling(old, end int, nodes []int) (olds, news int) {
	var a, b string // the letters of each that the other has yet to match
	for {
		if a == "" && old+olds < end {
			a, olds = letters(r.s.Word(old+olds).Form), olds+1
		}
		if b == "" && news < len(nodes) {
			b, news = letters(r.form(nodes[news])), news+1
		}
		n := min(len(a), len(b))
		if n == 0 || a[:n] != b[:n] {
			return 0, 0
		}
		if a, b = a[n:], b[n:]; a == "" && b == "" {
			return olds, news
		}
	}
}

func letters(form string) string { return strings.Join(strings.Fields(form), "") }

// expansion returns how many nodes are the words of a token that word old was, or 0.
func (r *recutting) expansion(old, end int, nodes []int) int {
	if old == end || len(nodes) < 2 || r.textform(nodes[0]) != r.s.Word(old).Form {
		return 0
	}
	count := 1
	for count < len(nodes) && r.nodes[nodes[count]].textform == "_" {
		count++
	}
	if count == 1 || slices.ContainsFunc(nodes[:count], func(n int) bool { return n != old && n <= len(r.s.Words) }) {
		return 0
	}
	return count
}

// recut joins some words, and splits the result into nodes that spell it.
func (r *recutting) recut(olds int, nodes []int) error {
	s, first, last := &r.to.Sentence, r.at, r.at+len(nodes)-1
	r.work += len(s.Words) * (olds + len(nodes) - 2)
	if r.work > maxRecutting {
		return errRecutting
	}
	for range olds - 1 {
		if s.TokenOf(first) != s.TokenOf(first+1) {
			unmakeTokens(s, first, first+1)
		}
		if err := s.JoinWords(first); err != nil {
			return err
		}
	}
	for i, n := range nodes {
		if id := first + i; id < last {
			if err := s.SplitWord(id, after(s.Word(id).Form, len(letters(r.form(n))))); err != nil {
				return err
			}
		}
		if err := s.Set(row(first+i), conllu.Form, r.form(n)); err != nil {
			return err
		}
	}
	// The arcs belong to the node that had them, whichever part the edits chose.
	top := first
	for top < last && first <= s.Word(top).Head && s.Word(top).Head <= last {
		top++
	}
	return swapArcs(s, top, first+max(0, slices.IndexFunc(nodes, r.stays)))
}

// after returns the offset in form after so many bytes that are not space.
func after(form string, size int) int {
	for i, r := range form {
		if size <= 0 {
			return i
		}
		if !unicode.IsSpace(r) {
			size -= len(string(r))
		}
	}
	return len(form)
}

// swapArcs gives each of two words the other's place in the tree and in DEPS.
func swapArcs(s *conllu.Sentence, a, b int) error {
	if a == b {
		return nil
	}
	x, y := s.Word(a), s.Word(b)
	x.Head, x.Deprel, x.Deps, y.Head, y.Deprel, y.Deps = y.Head, y.Deprel, y.Deps, x.Head, x.Deprel, x.Deps
	for id, w := range s.Nodes() {
		if w.Head == a || w.Head == b {
			w.Head = a + b - w.Head
		}
		var items []string
		swapped := false
		for _, arc := range s.ArcsTo(id) {
			if head := &arc.Head; head.Empty == 0 && (head.Word == a || head.Word == b) {
				head.Word, swapped = a+b-head.Word, true
			}
			items = append(items, arc.String())
		}
		if swapped {
			if err := s.Set(conllu.RowID{NodeID: id}, conllu.Deps, strings.Join(items, "|")); err != nil {
				return err
			}
		}
	}
	return nil
}

func unmakeTokens(s *conllu.Sentence, first, last int) {
	for id := first; id <= last; id++ {
		_ = s.UnmakeToken(id) // it fails only where there is none
	}
}

// storeEmptyNodes deletes and inserts empty nodes, once the words are right.
func (r *recutting) storeEmptyNodes() error {
	keeps := func(n int) bool { return r.loadedEmpty(n) && r.isEmpty(n) && !r.moved[n] }
	for n := r.loadedNodes - 1; n > len(r.s.Words); n-- {
		if !keeps(n) {
			if err := r.to.DeleteEmpty(r.to.Empty[n-len(r.s.Words)-1].ID); err != nil {
				return err
			}
		}
	}
	var empty []int // in the order of their rows
	for _, n := range r.order[1:] {
		if keeps(int(n)) {
			empty = append(empty, int(n))
		}
	}
	if !r.enhanced { // the sentence's own are not in the graph
		empty = make([]int, len(r.to.Empty))
	}
	for place, n := range r.order {
		if n := int(n); r.isEmpty(n) && !keeps(n) {
			before := int(r.order[place-1])
			after := r.to.ids[before]
			if i := slices.Index(empty, before); before > 0 && i >= 0 {
				after = r.to.Empty[i].ID
			}
			r.work += len(r.order)
			id, err := r.to.InsertEmpty(after, "")
			if r.work > maxRecutting {
				err = errRecutting
			}
			if err != nil {
				return err
			}
			empty = slices.Insert(empty, slices.IndexFunc(r.to.Empty, func(e conllu.EmptyNode) bool { return e.ID == id }), n)
		}
	}
	for i, n := range empty {
		if n > 0 {
			r.to.ids[n] = r.to.Empty[i].ID
		}
	}
	return nil
}

// restoreArcs gives back the arcs to and from the rows that have moved, which the
// edits took for deleted. Changes to those arcs then follow as for any other row.
func (r *recutting) restoreArcs() error {
	hasMoved := func(n int) bool {
		return n >= 0 && (n <= len(r.s.Words) || r.enhanced) && r.moved[n] && r.Place(n) != Deleted
	}
	idOf := func(n int) (_ conllu.NodeID, ok bool) {
		if n > len(r.s.Words) && !r.enhanced { // an empty node that is not in the graph
			return r.to.Empty[n-len(r.s.Words)-1].ID, true
		}
		return r.to.ids[n], r.Place(n) != Deleted
	}
	if len(r.moved) == 0 || !r.s.HasEnhanced() {
		return nil
	}
	for old, w := range r.s.Nodes() {
		n, arcs := r.nodeOf(old), r.s.ArcsTo(old)
		id, ok := idOf(n)
		if !ok || !hasMoved(n) && !slices.ContainsFunc(arcs, func(a conllu.Arc) bool { return hasMoved(r.nodeOf(a.Head)) }) {
			continue
		}
		var items []string
		for _, arc := range arcs {
			if head := r.nodeOf(arc.Head); head >= 0 {
				if arc.Head, ok = idOf(head); ok {
					items = append(items, arc.String())
				}
			}
		}
		if items == nil {
			continue
		}
		if id.Empty == 0 && w.Head != conllu.NoHead && (w.Head == 0 || r.to.WordOf(w.Head) > 0) {
			r.to.Word(id.Word).Head, r.to.Word(id.Word).Deprel = r.to.WordOf(w.Head), w.Deprel
		}
		if err := r.to.Set(conllu.RowID{NodeID: id}, conllu.Deps, strings.Join(items, "|")); err != nil {
			return err
		}
	}
	return nil
}

// storeTokens makes and unmakes the multiword tokens where rules have set a
// textform: a word whose textform is "_" is in one token with the word before it.
func (g *Graph) storeTokens(to *Stored, words []int) error {
	isSet := func(n int) bool { return g.nodes[n].textform != "" }
	if !slices.ContainsFunc(words, isSet) {
		return nil
	}
	var tokens []conllu.Multiword // and single words
	for i, n := range words {
		t, form := to.TokenOf(i+1), unblank(g.textform(n))
		switch {
		case i > 0 && (isSet(n) && form == "_" || !isSet(n) && t != nil && t.First <= i):
			tokens[len(tokens)-1].Last++
			continue
		case !isSet(n) && t != nil:
			form = t.Form
		}
		tokens = append(tokens, conllu.Multiword{First: i + 1, Last: i + 1, Word: conllu.Word{Form: cmp.Or(form, to.Word(i+1).Form)}})
	}
	for i, t := range tokens {
		if i*len(words) > maxRecutting {
			return errRecutting
		}
		if slices.ContainsFunc(words[t.First-1:t.Last], isSet) {
			if err := makeToken(&to.Sentence, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeToken makes a token of some words. That of one word is noted in its MISC, as Grew does.
func makeToken(s *conllu.Sentence, t conllu.Multiword) error {
	id := conllu.RowID{NodeID: conllu.NodeID{Word: t.First}, Last: t.Last}
	if s.Row(id) == nil {
		unmakeTokens(s, t.First, t.Last)
		if w := s.Word(t.First); t.First == t.Last {
			return w.SetMisc("textform", unlessSame(t.Form, w.Form))
		}
		if err := s.MakeToken(t.First, t.Last); err != nil {
			return err
		}
	}
	return s.Set(id, conllu.Form, t.Form)
}
