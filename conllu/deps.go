package conllu

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
)

// An Arc is an edge of the enhanced graph, written in its dependent's DEPS.
type Arc struct {
	Dependent, Head NodeID
	Label           string
}

// String returns the arc as DEPS has it, such as "4:obl:in".
func (a Arc) String() string { return a.Head.String() + ":" + a.Label }

func (a Arc) compare(b Arc) int {
	return cmp.Or(a.Head.Compare(b.Head), strings.Compare(a.Label, b.Label))
}

// parseArc reads one item of DEPS.
func parseArc(dependent NodeID, item string) (Arc, bool) {
	text, label, _ := strings.Cut(item, ":")
	head, ok := ParseNodeID(text)
	return Arc{dependent, head, label}, ok && label != ""
}

// Node returns the word or empty node with the given ID, or nil.
func (s *Sentence) Node(id NodeID) *Word {
	if id.Empty == 0 && s.hasWord(id.Word) {
		return s.Word(id.Word)
	}
	if i := s.emptyIndex(id); i >= 0 {
		return &s.Empty[i].Word
	}
	return nil
}

func (s *Sentence) emptyIndex(id NodeID) int {
	if i, found := s.searchEmpty(id); found {
		return i
	}
	return -1
}

// searchEmpty returns the index that an empty node has, or would have.
func (s *Sentence) searchEmpty(id NodeID) (i int, found bool) {
	i = sort.Search(len(s.Empty), func(i int) bool { return s.Empty[i].ID.Compare(id) >= 0 })
	return i, i < len(s.Empty) && s.Empty[i].ID == id
}

// Nodes yields the words and empty nodes in order.
func (s *Sentence) Nodes() iter.Seq2[NodeID, *Word] {
	return func(yield func(NodeID, *Word) bool) {
		for id, w := range s.Rows() {
			if id.Last == 0 && !yield(id.NodeID, w) {
				return
			}
		}
	}
}

// HasEnhanced reports whether any word has something in DEPS.
func (s *Sentence) HasEnhanced() bool {
	for i := range s.Words {
		if s.Words[i].Deps != "" {
			return true
		}
	}
	return false
}

// ArcsTo returns the enhanced arcs in a node's DEPS. It skips what is not an arc.
func (s *Sentence) ArcsTo(id NodeID) []Arc {
	w := s.Node(id)
	if w == nil {
		return nil
	}
	return w.arcs(id)
}

func (w *Word) arcs(id NodeID) (arcs []Arc) {
	for item := range strings.SplitSeq(w.Deps, "|") {
		if arc, ok := parseArc(id, item); ok {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

// setArcs writes arcs to a node's DEPS, in order and without repeats or loops.
// Items there that are not arcs are kept, at the end.
func (s *Sentence) setArcs(id NodeID, arcs []Arc) { s.Node(id).setArcs(id, arcs) }

func (w *Word) setArcs(id NodeID, arcs []Arc) {
	slices.SortFunc(arcs, Arc.compare)
	var items []string
	for _, arc := range arcs {
		if arc.Head != id {
			items = append(items, arc.String())
		}
	}
	for _, item := range splitItems(w.Deps) {
		if _, ok := parseArc(id, item); !ok {
			items = append(items, item)
		}
	}
	w.Deps = strings.Join(slices.Compact(items), "|")
}

// SortDeps puts the arcs of every node in order, and drops repeats and loops.
func (s *Sentence) SortDeps() {
	for id, w := range s.Nodes() {
		if only, ok := parseArc(id, w.Deps); strings.Contains(w.Deps, "|") || ok && only.Head == id {
			s.setArcs(id, s.ArcsTo(id))
		}
	}
}

// AddArc adds an enhanced arc. A sentence that has none yet first gets a copy
// of its basic tree, since DEPS holds the whole graph or nothing.
func (s *Sentence) AddArc(arc Arc) error {
	var err error
	if arc.Label, err = cleanValue(Deps, arc.Label); err != nil {
		return err
	}
	if err := s.checkArc(arc); err != nil {
		return err
	}
	s.startEnhanced()
	s.setArcs(arc.Dependent, append(s.ArcsTo(arc.Dependent), arc))
	return nil
}

// RemoveArc removes an enhanced arc. It may leave the graph unconnected, as a
// step towards another one.
func (s *Sentence) RemoveArc(arc Arc) error {
	arcs := s.ArcsTo(arc.Dependent)
	i := slices.Index(arcs, arc)
	if i < 0 {
		return fmt.Errorf("%v has no enhanced arc %v", arc.Dependent, arc)
	}
	s.setArcs(arc.Dependent, slices.Delete(arcs, i, i+1))
	return nil
}

func (s *Sentence) checkArc(arc Arc) error {
	switch {
	case s.Node(arc.Dependent) == nil:
		return errNoNode(arc.Dependent)
	case arc.Head != NodeID{} && s.Node(arc.Head) == nil:
		return errNoNode(arc.Head)
	case arc.Head == arc.Dependent:
		return fmt.Errorf("%v cannot be its own head", arc.Head)
	case arc.Label == "" || strings.Contains(arc.Label, "|"):
		return fmt.Errorf("%q is not the label of one arc", arc.Label)
	}
	return nil
}

func errNoNode(id fmt.Stringer) error { return fmt.Errorf("the sentence has no node %v", id) }

// startEnhanced copies the basic tree into DEPS if that is empty.
func (s *Sentence) startEnhanced() {
	if s.HasEnhanced() {
		return
	}
	for i := range s.Words {
		s.addBasicArc(i + 1)
	}
}

func (s *Sentence) addBasicArc(word int) {
	if w, id := s.Word(word), (NodeID{Word: word}); w.Head != NoHead {
		s.setArcs(id, append(s.ArcsTo(id), Arc{id, NodeID{Word: w.Head}, cmp.Or(w.Deprel, labelDep)}))
	}
}

// mirror returns the index among arcs of the one that repeats w's basic arc, or -1.
func mirror(w *Word, arcs []Arc) int {
	best, bestLikeness := -1, 0
	for i, arc := range arcs {
		likeness := 0
		switch {
		case arc.Head != NodeID{Word: w.Head}:
		case arc.Label == w.Deprel:
			likeness = 3
		case strings.HasPrefix(arc.Label, w.Deprel+":"):
			likeness = 2
		case Universal(arc.Label) == Universal(w.Deprel) || len(arcs) == 1:
			likeness = 1
		}
		if likeness > bestLikeness {
			best, bestLikeness = i, likeness
		}
	}
	return best
}

// follow moves the enhanced copy of a word's basic arc, before the arc itself
// moves. A word whose enhanced heads are all different ones keeps them.
func (w *Word) follow(m move) {
	id := NodeID{Word: m.dep}
	label := cmp.Or(m.deprel, labelDep)
	if only, ok := parseArc(id, w.Deps); ok && only == (Arc{id, NodeID{Word: w.Head}, w.Deprel}) && m.head >= 0 && m.head != m.dep {
		w.Deps = Arc{id, NodeID{Word: m.head}, label}.String() // most words have just that arc
		return
	}
	arcs := w.arcs(id)
	if i := mirror(w, arcs); i >= 0 {
		if marker, ok := strings.CutPrefix(arcs[i].Label, w.Deprel+":"); ok && sharesMarkers(w.Deprel, label) {
			label += ":" + marker
		}
		arcs = slices.Delete(arcs, i, i+1)
	} else if len(arcs) > 0 {
		return
	}
	if m.head != NoHead {
		arcs = append(arcs, Arc{id, NodeID{Word: m.head}, label})
	}
	w.setArcs(id, arcs)
}

// sharesMarkers reports whether what DEPS appends to one label, such as the
// preposition of "nmod:in", still applies under another.
func sharesMarkers(old, label string) bool {
	marked := func(label string) bool {
		return label == "nmod" || label == "obl" || label == "acl" || label == "advcl"
	}
	return old == label || marked(old) && marked(label)
}

// doubtedArcs returns the enhanced arcs that were derived from the basic arcs
// which the moves are about to change: those that go beyond the basic tree and
// touch a moved word or one of its conjuncts, and those whose label may name a
// moved preposition or conjunction.
func (s *Sentence) doubtedArcs(moves []move) []Arc {
	if !s.HasEnhanced() {
		return nil
	}
	touched, marked := map[NodeID]bool{}, map[NodeID]bool{}
	isMarker := func(deprel string) bool { return deprel == "case" || deprel == "mark" || deprel == "cc" }
	for _, m := range moves {
		w := s.Word(m.dep)
		touched[NodeID{Word: m.dep}] = true
		for _, id := range s.dependents(m.dep) {
			if s.Word(id).Deprel == "conj" {
				touched[NodeID{Word: id}] = true
			}
		}
		if isMarker(w.Deprel) {
			marked[NodeID{Word: w.Head}] = true
		}
		if isMarker(m.deprel) {
			marked[NodeID{Word: m.head}] = true
		}
	}
	var doubted []Arc
	for id, w := range s.Nodes() {
		arcs := s.ArcsTo(id)
		basic := mirror(w, arcs)
		for i, arc := range arcs {
			takesMarker := arc.Label != w.Deprel || sharesMarkers("nmod", arc.Label) || arc.Label == "conj"
			if marked[id] && takesMarker || i != basic && (touched[id] || touched[arc.Head]) {
				doubted = append(doubted, arc)
			}
		}
	}
	return doubted
}

// Unreachable returns the nodes that no path of enhanced arcs leads to from the root.
func (s *Sentence) Unreachable() []NodeID {
	// Nodes are numbered: the root, the words, then the empty nodes.
	index := func(id NodeID) int {
		if id.Empty == 0 && id.Word <= len(s.Words) {
			return id.Word
		}
		if i := s.emptyIndex(id); i >= 0 {
			return len(s.Words) + 1 + i
		}
		return -1
	}
	type edge struct{ dependent, next int32 } // next links the edges of one head, from 1
	size := 1 + len(s.Words) + len(s.Empty)
	edges, first := make([]edge, 1, size+size/4), make([]int32, size)
	for id, w := range s.Nodes() {
		for item := range strings.SplitSeq(w.Deps, "|") {
			if arc, ok := parseArc(id, item); ok && index(arc.Head) >= 0 {
				head := index(arc.Head)
				edges = append(edges, edge{int32(index(id)), first[head]})
				first[head] = int32(len(edges) - 1)
			}
		}
	}
	reached := make([]bool, size)
	for stack := append(make([]int32, 0, 32), 0); len(stack) > 0; {
		head := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for e := first[head]; e != 0; e = edges[e].next {
			if d := edges[e].dependent; !reached[d] {
				reached[d], stack = true, append(stack, d)
			}
		}
	}
	var lost []NodeID
	for id := range s.Nodes() {
		if !reached[index(id)] {
			lost = append(lost, id)
		}
	}
	return lost
}

func (s *Sentence) connected() bool { return s.HasEnhanced() && len(s.Unreachable()) == 0 }

// keepConnected runs an edit and, if that breaks a whole enhanced graph, mends it.
func (s *Sentence) keepConnected(edit func()) {
	whole := s.connected()
	edit()
	if whole {
		s.connect()
	}
}

// connect makes every node of the enhanced graph reachable with few new arcs:
// an empty node that has lost its heads hangs from the root, and then the
// highest unreachable word gets its basic arc back, until none is left.
func (s *Sentence) connect() {
	hang := func(id NodeID) { s.setArcs(id, append(s.ArcsTo(id), Arc{id, NodeID{}, labelRoot})) }
	for _, e := range s.Empty {
		if e.Deps == "" {
			hang(e.ID)
		}
	}
	tried := map[NodeID]bool{}
	height := func(id NodeID) int {
		if id.Empty > 0 {
			return len(s.Words) + 2
		}
		return s.depth(id.Word)
	}
	for {
		lost := slices.DeleteFunc(s.Unreachable(), func(id NodeID) bool { return tried[id] })
		if len(lost) == 0 {
			return
		}
		id := slices.MinFunc(lost, func(a, b NodeID) int { return cmp.Compare(height(a), height(b)) })
		tried[id] = true
		if id.Empty > 0 {
			hang(id)
		} else {
			s.addBasicArc(id.Word)
		}
	}
}
