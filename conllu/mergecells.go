package conllu

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// mergeRows fills the result. It reports false if that needs a row that they removed, or cannot have one that they added.
func (m *merger) mergeRows() (fits bool) {
	our := m.given[ours]
	m.result = &Sentence{Words: make([]Word, len(m.words)), Columns: our.Columns, Line: our.Line}
	if len(m.words) == 0 {
		return false
	}
	for i := range m.words {
		m.mergeArc(&m.words[i], &m.result.Words[i])
	}
	if slices.ContainsFunc(m.result.Words, func(w Word) bool { return w.Head >= gone }) || !m.keepTree() {
		return false
	}
	for i := range m.words {
		m.mergeRow(&m.words[i], &m.result.Words[i])
	}
	for _, s := range m.tokens {
		m.result.Tokens = append(m.result.Tokens, Multiword{s.id.Word, s.id.Last, m.mergeWhole(&s)})
	}
	for _, s := range m.empty {
		m.result.Empty = append(m.result.Empty, EmptyNode{s.id.NodeID, m.mergeWhole(&s)})
	}
	for i, c := range m.conflicts {
		if w := m.result.Row(c.Row); w != nil && c.Form == "" {
			m.conflicts[i].Form = w.Form
		}
	}
	return !m.refersToGone()
}

func (m *merger) mergeWhole(s *slot) (w Word) {
	m.mergeArc(s, &w)
	m.mergeRow(s, &w)
	return w
}

// goneID matches a reference to a node that is not in the result.
var goneID = regexp.MustCompile(`\b1000\d{5}(\.\d+)?\b`)

func (m *merger) isGone(c Column, value string) bool {
	return m.renumbered[ours] != m.given[ours] && (c == Head || c == Deps || c == Misc && refersToNodes(value)) && goneID.MatchString(value)
}

func (m *merger) refersToGone() bool {
	for _, w := range m.result.Rows() {
		if m.isGone(Deps, w.Deps) || m.isGone(Misc, w.Misc) {
			return true
		}
	}
	return false
}

// complete stands in for the rows that some versions lack, so that they change nothing.
func (s *slot) complete() {
	r := &s.rows
	switch {
	case r[ours] == nil:
		r[base], r[ours] = r[theirs], r[theirs]
	case r[theirs] == nil:
		r[base] = cmp.Or(r[base], r[ours])
		r[theirs] = r[base]
	case r[base] == nil:
		r[base] = &Word{Head: NoHead}
	}
}

func (m *merger) cell(row RowID, c Column) Cell {
	if c >= Extra {
		return Cell{row, Extra, m.given[ours].Columns.extra[c-Extra]}
	}
	return Cell{Row: row, Column: c}
}

// choose returns the side whose value a cell of a slot gets. All merging comes down to this.
func (m *merger) choose(s *slot, cell Cell, values [sides]string) side {
	if values[ours] == values[theirs] {
		return ours
	}
	c := Conflict{Cell: cell, Base: values[base], Ours: values[ours], Theirs: values[theirs]}
	c.Row = s.ourID
	switch {
	case values[ours] != values[base] && values[theirs] != values[base]:
	case m.isChecked(cell.Column) && !cell.IsComment() && (s.id.IsWord() || cell.Column == Form && s.id.Last > 0 || s.id.Empty > 0 && m.isChecked(Deps)):
		c.Cause = NotAgreed
	case values[theirs] == values[base]:
		return ours
	case m.isGone(cell.Column, values[theirs]):
		c.Cause = Recut
	case m.take == nil || m.take(c):
		return theirs
	}
	m.refuse(s, c)
	return ours
}

func (m *merger) refuse(s *slot, c Conflict) {
	c.Row = s.id
	for _, value := range []*string{&c.Name, &c.Base, &c.Ours, &c.Theirs} {
		if m.isGone(c.Column, *value) {
			*value = goneID.ReplaceAllString(*value, "?")
		}
	}
	m.conflicts = append(m.conflicts, c)
}

func (s *slot) values(c Column) [sides]string {
	return [sides]string{s.rows[base].Get(c), s.rows[ours].Get(c), s.rows[theirs].Get(c)}
}

// mergeArc makes w our row, with the merged head and label.
func (m *merger) mergeArc(s *slot, w *Word) {
	s.complete()
	*w = *s.rows[ours]
	w.Extra = slices.Clone(w.Extra)
	if their := s.rows[theirs]; w.Head != their.Head || w.Deprel != their.Deprel {
		for _, c := range []Column{Head, Deprel} {
			w.Copy(c, s.rows[m.choose(s, Cell{Row: s.id, Column: c}, s.values(c))])
		}
	}
}

// keepTree gives up those of their arcs that do not make a tree with ours, and
// reports whether that was enough.
func (m *merger) keepTree() bool {
	fault := m.result.CheckTree()
	if fault == nil || m.given[ours].CheckTree() != nil || m.given[theirs].CheckTree() != nil {
		return true
	}
	for ; fault != nil; fault = m.result.CheckTree() {
		at, _ := errors.AsType[*TreeError](fault)
		blamed := func(id int) bool {
			w, our := m.result.Word(id), m.words[id-1].rows[ours]
			switch {
			case w.Head == our.Head || our.Head >= gone:
				return false
			case at.Fault == SecondRoot:
				return w.Head == 0
			}
			return m.result.Dominates(id, at.Word) && m.result.Dominates(at.Word, id)
		}
		i := slices.IndexFunc(m.words, func(s slot) bool { return blamed(s.id.Word) })
		if i < 0 { // the trouble is further off
			i = slices.IndexFunc(m.words, func(s slot) bool {
				return m.result.Word(s.id.Word).Head != s.rows[ours].Head && s.rows[ours].Head < gone
			})
		}
		if i < 0 {
			return false
		}
		s, w := &m.words[i], &m.result.Words[i]
		for _, c := range []Column{Head, Deprel} {
			if v := s.values(c); w.Get(c) != v[ours] {
				m.refuse(s, Conflict{Cell: Cell{Column: c}, Base: v[base], Ours: v[ours], Theirs: v[theirs], Cause: NotATree})
				w.Copy(c, s.rows[ours])
			}
		}
	}
	return true
}

// mergeRow merges the rest of a row into w, after mergeArc.
func (m *merger) mergeRow(s *slot, w *Word) {
	if s.rows[ours].equal(s.rows[theirs]) {
		return
	}
	for _, c := range []Column{Form, Lemma, UPOS, XPOS} {
		w.Copy(c, s.rows[m.choose(s, Cell{Row: s.id, Column: c}, s.values(c))])
	}
	if n := len(m.result.Columns.orStandard().extra); n > 0 {
		w.Extra = make([]string, n)
		for c := Extra; c < Extra+Column(n); c++ {
			w.Copy(c, s.rows[m.choose(s, m.cell(s.id, c), s.values(c))])
		}
	}
	w.Misc = m.mergeAttributes(s, Misc, s.values(Misc))
	feats := s.values(Feats)
	if w.Feats = m.mergeAttributes(s, Feats, feats); w.Feats != feats[ours] && w.Feats != feats[theirs] {
		w.Feats = sortUnique(splitItems(w.Feats), "|")
	}
	deps := m.followedDeps(s, w)
	if w.Deps = m.mergeAttributes(s, Deps, deps); w.Deps != deps[ours] && w.Deps != deps[theirs] {
		w.setArcs(s.id.NodeID, w.arcs(s.id.NodeID))
	}
}

// followedDeps returns each version's DEPS as it would be with the basic arc of
// merged, unless that would wipe out a change made to DEPS itself.
func (m *merger) followedDeps(s *slot, merged *Word) [sides]string {
	follow := func(w Word, to *Word) string {
		if s.id.IsWord() && w.Deps != "" && (w.Head != to.Head || w.Deprel != to.Deprel) {
			w.follow(move{s.id.Word, to.Head, to.Deprel})
		}
		return w.Deps
	}
	var deps [sides]string
	for v, w := range s.rows {
		deps[v] = follow(*w, merged)
	}
	for _, v := range []side{ours, theirs} {
		w := s.rows[v]
		if deps[v] == deps[base] && w.Deps != s.rows[base].Deps && w.Deps != follow(*s.rows[base], w) {
			return s.values(Deps)
		}
	}
	return deps
}

func (m *merger) mergeAttributes(s *slot, c Column, values [sides]string) string {
	if values[ours] == values[theirs] {
		return values[ours]
	}
	separator := "="
	if c == Deps {
		separator = ":"
	}
	lists := [sides][]string{splitItems(values[base]), splitItems(values[ours]), splitItems(values[theirs])}
	return strings.Join(m.mergeItems(s, c, lists, func(item string) string {
		name, _, _ := strings.Cut(item, separator)
		return name
	}), "|")
}

// mergeItems merges lists of attributes or comments. Of those with one name, the
// first is a cell, and so is the second.
func (m *merger) mergeItems(s *slot, c Column, lists [sides][]string, nameOf func(string) string) (merged []string) {
	type key struct {
		name string
		nth  int
	}
	var keys [sides][]key
	for v, list := range lists {
		count := map[string]int{}
		for _, item := range list {
			name := nameOf(item)
			keys[v] = append(keys[v], key{name, count[name]})
			count[name]++
		}
	}
	order, items := slotsOf(keys)
	conflicts := len(m.conflicts)
	for i, item := range items {
		var values [sides]string
		for v, at := range item.index {
			if at != 0 {
				values[v] = lists[v][at-1]
			}
		}
		if v := m.choose(s, Cell{s.id, c, order[i].name}, values); item.index[v] != 0 {
			merged = append(merged, values[v])
		}
	}
	if len(m.conflicts) == conflicts && m.take == nil && slices.Equal(lists[ours], lists[base]) {
		return slices.Clone(lists[theirs]) // in their order
	}
	return merged
}

// mergeComments merges the comments. Where "# text" only spells words that they
// changed, it is no cell of its own, and follows the merged words.
func (m *merger) mergeComments() {
	our, their := m.given[ours], m.given[theirs]
	lists := [sides][]string{m.given[base].Comments, our.Comments, their.Comments}
	if slices.Equal(lists[ours], lists[theirs]) {
		m.result.Comments = slices.Clone(lists[ours])
		return
	}
	i, j := our.commentIndex("text"), their.commentIndex("text")
	follows := i >= 0 && (j < 0 || our.Comments[i] != their.Comments[j] && their.spellsText() && our.spellsText()) &&
		!slices.Equal(their.pieces(), m.given[base].pieces())
	if follows && j >= 0 {
		lists[theirs] = slices.Clone(lists[theirs])
		lists[theirs][j] = our.Comments[i]
		if k := m.given[base].commentIndex("text"); k >= 0 && lists[base][k] == our.Comments[i] && slices.Equal(their.pieces(), m.result.pieces()) {
			defer m.result.SetMeta("text", their.Text()) // with their spacing
		}
	}
	m.result.Comments = m.mergeItems(new(slot), ID, lists, func(comment string) string {
		key, _ := SplitComment(comment)
		return key
	})
	if follows {
		m.result.respell(our.pieces())
	}
}

func (s *Sentence) spellsText() bool {
	_, spelled := gaps(s.Text(), s.pieces())
	return spelled
}
