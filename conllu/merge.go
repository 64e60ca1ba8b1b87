package conllu

import "slices"

// Merge combines the changes that ours and theirs have made to base, cell by
// cell. A cell that one side changed, or both alike, has that value. One that
// they changed differently is a conflict, and keeps our value.
//
// Words are aligned by the characters that they cover, or by position where a
// form was retyped, and an arc follows its words, so a split in one place does
// not stop the merge in another. What one side changed in a word that the other
// split or joined goes to the part that heads the rest; a form, a lemma or a
// space has no such place, and is a conflict. DEPS and "# text" follow the merged
// arcs and words. If ours and theirs are trees, so is the result, and spans
// such as mentions stay whole.
//
// In the checked columns, leaving a value is a judgement too: any difference
// between ours and theirs is a conflict. Form stands there for the words and
// multiword tokens, and Deps for the empty nodes as well.
//
// The result is a new sentence, and the three are left as they are.
func Merge(base, ours, theirs *Sentence, checked ...Column) (*Sentence, []Conflict) {
	switch {
	case ours.Equal(theirs), len(checked) == 0 && theirs.Equal(base):
		return ours.Clone(), nil
	case len(checked) == 0 && ours.Equal(base):
		return theirs.Clone(), nil
	}
	return (&merger{checked: checked}).merge(base, ours, theirs)
}

// Diff returns the cells in which two versions of a sentence differ, in order and
// with the IDs of a. Ours is a's value, and Theirs is b's. What merely follows
// from another difference, in DEPS or "# text", is left out.
func Diff(a, b *Sentence) []Conflict {
	if a.Equal(b) {
		return nil
	}
	_, differences := (&merger{take: func(Conflict) bool { return false }}).merge(a, a, b)
	return differences
}

// Take returns a copy of ours with their values in the wanted cells, which are
// among those that [Diff] lists. An arc that would spoil the tree is not taken.
func Take(ours, theirs *Sentence, wanted func(Cell) bool) *Sentence {
	s, _ := (&merger{take: func(c Conflict) bool { return wanted(c.Cell) }}).merge(ours, ours, theirs)
	return s
}

// Equal reports whether s and other have the same comments and rows.
func (s *Sentence) Equal(other *Sentence) bool {
	return s == other || slices.EqualFunc(s.Words, other.Words, func(a, b Word) bool { return a.equal(&b) }) &&
		slices.Equal(s.Comments, other.Comments) &&
		slices.EqualFunc(s.Tokens, other.Tokens, func(a, b Multiword) bool { return a.First == b.First && a.Last == b.Last && a.equal(&b.Word) }) &&
		slices.EqualFunc(s.Empty, other.Empty, func(a, b EmptyNode) bool { return a.ID == b.ID && a.equal(&b.Word) }) &&
		(s.Columns == other.Columns || s.Columns.String() == other.Columns.String())
}

func (w *Word) equal(v *Word) bool {
	same := w.Head == v.Head && w.Deprel == v.Deprel && w.UPOS == v.UPOS && w.Feats == v.Feats && w.Lemma == v.Lemma &&
		w.Form == v.Form && w.XPOS == v.XPOS && w.Deps == v.Deps && w.Misc == v.Misc
	for i := 0; same && i < max(len(w.Extra), len(v.Extra)); i++ {
		same = w.Get(Extra+Column(i)) == v.Get(Extra+Column(i))
	}
	return same
}

// A side is one of the three versions in a merge.
type side int

const (
	base side = iota
	ours
	theirs
	sides
)

// A merger lays out the rows of the result (mergerows.go), gives all three
// versions its numbering, and then merges each row's cells (mergecells.go).
// Where their rows turn out not to fit, it refuses them and starts again.
type merger struct {
	checked []Column
	take    func(Conflict) bool // if set, which of their changes are wanted; it is given our IDs

	given   [sides]*Sentence
	regions []region
	ourRows bool // none of their changes to which rows there are can be made

	attempt
}

// An attempt is what a merger forgets when it starts again.
type attempt struct {
	numbering            [sides]numbering
	renumbered           [sides]*Sentence // the given ones, referring to the rows of the result
	words, tokens, empty []slot
	dropped              []slot // the tokens and empty nodes that one side removed
	result               *Sentence
	conflicts            []Conflict
}

func (m *merger) merge(from, our, their *Sentence) (*Sentence, []Conflict) {
	m.given = [sides]*Sentence{from, our, their}
	if from.Columns != our.Columns || our.Columns != their.Columns {
		m.given = [sides]*Sentence{from.Clone(), our.Clone(), their.Clone()}
		Unify([]*Sentence{m.given[ours], m.given[theirs], m.given[base]})
	}
	m.regions = findRegions(align(from.Words, our.Words), align(from.Words, their.Words))
	for !m.try() {
		m.attempt = attempt{}
	}
	m.mergeAttached()
	m.mergeComments()
	m.keepGraphWhole()
	slices.SortStableFunc(m.conflicts, func(a, b Conflict) int { return a.Compare(b.Cell) })
	return m.result, m.conflicts
}

// try merges the rows, or refuses more of theirs and reports false.
func (m *merger) try() bool {
	m.layWords()
	m.layEmpty()
	fits := m.layTokens()
	m.renumber()
	if !m.placeRecut() {
		return false
	}
	if fits && m.placeDropped() && m.mergeRows() || m.ourRows {
		return true
	}
	m.ourRows = true
	return false
}

func (m *merger) isChecked(c Column) bool { return slices.Contains(m.checked, c) }

// keepGraphWhole mends an enhanced graph that neither side left unconnected.
func (m *merger) keepGraphWhole() {
	broken := func(s *Sentence) bool { return s.HasEnhanced() && !s.connected() }
	if broken(m.result) && !broken(m.given[ours]) && !broken(m.given[theirs]) {
		m.result.connect()
	}
}
