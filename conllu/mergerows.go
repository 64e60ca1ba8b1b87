package conllu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A slot is a row of the result, and the row of each version that stands for it.
type slot struct {
	id    RowID
	ourID RowID
	index [sides]int // in that version's list of such rows, counting from 1; 0 for none
	rows  [sides]*Word
}

// A region is words that one side or both have split, joined, inserted or deleted.
type region struct {
	spans   [sides]span
	changed [sides]bool
	refusal string // what we changed in the words that they recut, if that is why ours stand

	first    int // the ID of its first word in the result
	winner   side
	disputed bool
}

// findRegions joins those of our and their hunks that overlap in the base.
func findRegions(our, their []hunk) (regions []region) {
	hunks := [sides][]hunk{ours: our, theirs: their}
	var shift [sides]int // how many more words than the base each has so far
	for len(hunks[ours])+len(hunks[theirs]) > 0 {
		next := ours
		if len(hunks[ours]) == 0 || len(hunks[theirs]) > 0 && compareSpans(hunks[theirs][0].old, hunks[ours][0].old) < 0 {
			next = theirs
		}
		old, before := hunks[next][0].old, shift
		var r region
		for more := true; more; {
			more = false
			for _, v := range []side{ours, theirs} {
				if len(hunks[v]) > 0 && (hunks[v][0].old == old || hunks[v][0].old.start < old.end) {
					h := hunks[v][0]
					old.end, shift[v] = max(old.end, h.old.end), shift[v]+h.now.len()-h.old.len()
					hunks[v], r.changed[v], more = hunks[v][1:], true, true
				}
			}
		}
		for v := range sides {
			r.spans[v] = span{old.start + before[v], old.end + shift[v]}
		}
		regions = append(regions, r)
	}
	return regions
}

func compareSpans(a, b span) int { return cmp.Or(a.start-b.start, a.end-b.end) }

// gone is added to the IDs of nodes that are not in the result, so that a
// reference to one can still be compared.
const gone = 100_000_000

// A numbering takes one version's IDs to those of the result.
type numbering struct {
	words []placed // by ID
	empty map[NodeID]NodeID
}

// placed says where a word has gone.
type placed struct {
	id          int  // the word that takes its arcs
	first, last int  // the words that its region has become
	opens, ends bool // it begins, or ends, where they do
}

func (n numbering) node(id NodeID) (NodeID, bool) {
	if to, ok := n.empty[id]; ok {
		return to, true
	} else if id.Empty == 0 && id.Word < len(n.words) {
		return NodeID{Word: n.words[id.Word].id}, true
	}
	return id, true
}

// layWords decides which words the result has.
func (m *merger) layWords() {
	m.words = make([]slot, 0, len(m.given[ours].Words))
	for v, s := range m.given {
		m.numbering[v].words = make([]placed, 1, len(s.Words)+1)
	}
	pairOff := func(end int) {
		for len(m.numbering[base].words) <= end {
			s := m.addWord()
			for v := range sides {
				m.place(v, s)
			}
		}
	}
	for i := range m.regions {
		pairOff(m.regions[i].spans[base].start)
		m.layRegion(&m.regions[i])
	}
	pairOff(len(m.given[base].Words))
}

func (m *merger) addWord() *slot {
	m.words = append(m.words, slot{id: wordRow(len(m.words) + 1)})
	return &m.words[len(m.words)-1]
}

func wordRow(id int) RowID { return RowID{NodeID: NodeID{Word: id}} }

// place makes a version's next word its row in a slot.
func (m *merger) place(v side, s *slot) {
	n, id := &m.numbering[v], s.id.Word
	s.index[v], n.words = len(n.words), append(n.words, placed{id, id, id, true, true})
}

func (m *merger) forms(r *region, v side) string {
	forms := make([]string, 0, r.spans[v].len())
	for _, w := range m.given[v].Words[r.spans[v].start:r.spans[v].end] {
		forms = append(forms, strings.ReplaceAll(w.Form, " ", "·")) // or a join would not show
	}
	return strings.Join(forms, " ")
}

// division describes a region as a conflict, at the word with that ID or the last.
func (m *merger) division(r *region, id int) Conflict {
	return Conflict{Cell: Cell{Row: wordRow(id)}, Base: m.forms(r, base), Ours: m.forms(r, ours), Theirs: m.forms(r, theirs), Cause: Recut}
}

// alike reports whether two versions divide a region into words in the same way.
func (m *merger) alike(r *region, a, b side) bool {
	return r.changed[a] == r.changed[b] &&
		(!r.changed[a] || r.spans[a].len() == r.spans[b].len() && m.forms(r, a) == m.forms(r, b))
}

func (m *merger) layRegion(r *region) {
	r.first, r.winner, r.disputed = len(m.words)+1, ours, false
	switch {
	case m.alike(r, ours, theirs):
	case m.isChecked(Form), r.changed[ours] && r.changed[theirs]:
		r.disputed = true
	case r.changed[ours]:
	case m.ourRows || r.refusal != "" || m.take != nil && !m.take(m.division(r, min(r.spans[ours].start+1, len(m.given[ours].Words)))):
		r.disputed = true
	default:
		r.winner = theirs
	}
	for range r.spans[r.winner].len() {
		m.addWord()
	}
	slots, heir := m.words[r.first-1:], m.top(r, r.winner)
	for v := range sides {
		if m.alike(r, v, r.winner) {
			for i := range slots {
				m.place(v, &slots[i])
			}
			continue
		}
		like := base // words that go one for one with the base's have its top, and its IDs once gone
		if r.changed[v] {
			like = v
		}
		top, words := m.top(r, like), r.spans[v]
		for i := range words.len() {
			p := placed{gone + int(like)*MaxWords + r.spans[like].start + i, r.first, len(m.words), i == 0, i == words.len()-1}
			if heir >= 0 {
				p.id = r.first + heir
			}
			if heir >= 0 && i == top {
				slots[heir].index[v] = words.start + i + 1
			}
			m.numbering[v].words = append(m.numbering[v].words, p)
		}
	}
}

// top returns the index in a region of a version's one word that depends on none of the others, or -1.
func (m *merger) top(r *region, v side) int {
	top, words := -1, r.spans[v]
	for i, w := range m.given[v].Words[words.start:words.end] {
		if w.Head > words.start && w.Head <= words.end {
			continue
		} else if top >= 0 {
			return -1
		}
		top = i
	}
	return top
}

// placeRecut looks at what one side changed in the words that the other recut.
// It reports false if that is a reason to refuse a region of theirs.
func (m *merger) placeRecut() bool {
	for i := range m.regions {
		r := &m.regions[i]
		c := m.division(r, min(r.first, len(m.words)))
		switch other := ours + theirs - r.winner; {
		case r.disputed && r.refusal != "":
			c.Ours += r.refusal
		case r.disputed && m.isChecked(Form):
			c.Cause = NotAgreed
		case r.disputed:
		case r.changed[other]:
			continue
		case other == ours:
			if r.refusal = m.stranded(r, ours); r.refusal != "" {
				return false
			}
			continue
		default:
			lost := m.stranded(r, theirs)
			if lost == "" {
				continue
			}
			c.Theirs += lost
		}
		m.conflicts = append(m.conflicts, c)
	}
	for i := range m.regions {
		m.equateHeirs(&m.regions[i])
	}
	return true
}

// heirOf returns the slot of a region in which a version that was recut has a word, or nil.
func (m *merger) heirOf(r *region, v side) *slot {
	if heir := m.top(r, r.winner); heir >= 0 && m.words[r.first-1+heir].index[v] != 0 && !m.alike(r, v, r.winner) {
		return &m.words[r.first-1+heir]
	}
	return nil
}

// stranded describes the first change of v's that has no place in a region that
// the other side recut, or returns "".
func (m *merger) stranded(r *region, v side) string {
	heir := m.heirOf(r, v)
	for i := range r.spans[base].len() {
		was, is := m.renumbered[base].Words[r.spans[base].start+i], m.renumbered[v].Words[r.spans[v].start+i]
		if heir != nil && heir.index[v] == r.spans[v].start+i+1 {
			lemma := is.Lemma
			is, was = is.spelling(), was.spelling()
			if lemma == heir.rows[r.winner].Lemma {
				was.Lemma = lemma
			}
		}
		for c := Form; c < Extra+Column(len(is.Extra)) && !was.equal(&is); c++ {
			if was.Get(c) != is.Get(c) {
				return fmt.Sprintf(" (%s %s)", m.cell(wordRow(i+1), c).Label(), cmp.Or(m.given[v].Words[r.spans[v].start+i].Get(c), "_"))
			}
		}
	}
	return ""
}

// spelling returns what belongs to a word's characters, and cannot pass to other ones.
func (w *Word) spelling() Word {
	spelled := Word{Form: w.Form, Lemma: w.Lemma}
	spelled.takeSpacing(w)
	return spelled
}

// equateHeirs leaves the spelling of a recut word to the side whose words stand.
func (m *merger) equateHeirs(r *region) {
	for v := range sides {
		s := m.heirOf(r, v)
		if s == nil {
			continue
		}
		w, like := s.rows[v], s.rows[r.winner]
		if v != base {
			like = cmp.Or(s.rows[base], like)
			w.Lemma = like.Lemma
		}
		w.Form = like.Form
		w.takeSpacing(like)
	}
}

// mergeOrder returns our keys in order, with those that only they have after
// what comes before them there.
func mergeOrder[K comparable](our, their []K) []K {
	const start = -1
	at := make(map[K]int, len(our))
	for i, k := range our {
		at[k] = i
	}
	after, last := map[int][]K{}, start
	for _, k := range their {
		if i, ok := at[k]; ok {
			last = i
		} else {
			after[last] = append(after[last], k)
		}
	}
	all := after[start]
	for i, k := range our {
		all = append(append(all, k), after[i]...)
	}
	return all
}

// slotsOf returns a slot for each row that ours or theirs has, given each version's keys.
func slotsOf[K comparable](keys [sides][]K) ([]K, []slot) {
	order := mergeOrder(keys[ours], keys[theirs])
	at, slots := make(map[K]int, len(order)), make([]slot, len(order))
	for i, k := range order {
		at[k] = i
	}
	for v := range sides {
		for i, k := range keys[v] {
			if j, ok := at[k]; ok {
				slots[j].index[v] = i + 1
			}
		}
	}
	return order, slots
}

// keeps reports whether the result has a token or an empty node, whose forms are given.
func (m *merger) keeps(s slot, forms [sides]string, checked bool) bool {
	has := func(v side) bool { return s.index[v] != 0 }
	c := Conflict{Cell: Cell{Row: s.ourID}, Form: cmp.Or(forms[ours], forms[theirs]), Base: forms[base], Ours: forms[ours], Theirs: forms[theirs]}
	switch {
	case has(ours) == has(theirs):
		return has(ours)
	case checked:
		c.Cause = NotAgreed
	case has(ours) == has(base) && (m.ourRows || m.take != nil && !m.take(c)):
		c.Cause = Recut
	case has(base):
		m.dropped = append(m.dropped, s)
		return false
	default:
		return true
	}
	c.Row = s.id
	m.conflicts = append(m.conflicts, c)
	return has(ours)
}

// An emptyKey tells the same empty node in each version.
type emptyKey struct {
	after int // the word of the result that it follows
	nth   int // of the base's there or, if negative, of those that a side added
}

// emptyKeys aligns a version's empty nodes with those that the base has in the same place.
func (m *merger) emptyKeys(v side) (keys []emptyKey) {
	group := func(v side) map[int][]Word {
		groups := map[int][]Word{}
		for _, e := range m.given[v].Empty {
			after := m.numbering[v].words[e.ID.Word].last
			groups[after] = append(groups[after], e.Word)
		}
		return groups
	}
	old, now := group(base), group(v)
	for len(keys) < len(m.given[v].Empty) {
		after := m.numbering[v].words[m.given[v].Empty[len(keys)].ID.Word].last
		i, nth, added := 0, 0, 0
		end := span{len(now[after]), len(now[after])}
		for _, h := range append(align(old[after], now[after]), hunk{now: end}) {
			for ; i < h.now.start; i, nth = i+1, nth+1 {
				keys = append(keys, emptyKey{after, nth})
			}
			for nth = h.old.end; i < h.now.end; i, added = i+1, added+1 {
				keys = append(keys, emptyKey{after, -1 - added})
			}
		}
	}
	return keys
}

// layEmpty decides which empty nodes the result has.
func (m *merger) layEmpty() {
	if len(m.given[base].Empty)+len(m.given[ours].Empty)+len(m.given[theirs].Empty) == 0 {
		return
	}
	keys := [sides][]emptyKey{m.emptyKeys(base), m.emptyKeys(ours), m.emptyKeys(theirs)}
	order, slots := slotsOf(keys)
	ids, count := map[emptyKey]NodeID{}, map[int]int{}
	for i, s := range slots {
		after := order[i].after
		s.id.NodeID = NodeID{after, count[after] + 1}
		var forms [sides]string
		for _, v := range []side{base, theirs, ours} {
			if s.index[v] != 0 {
				e := m.given[v].Empty[s.index[v]-1]
				forms[v], s.ourID.NodeID = e.Form, e.ID
			}
		}
		if m.keeps(s, forms, m.isChecked(Deps)) {
			m.empty, ids[order[i]] = append(m.empty, s), s.id.NodeID
			count[after]++
		}
	}
	slices.SortFunc(m.empty, func(a, b slot) int { return a.id.Compare(b.id.NodeID) })
	for v := range sides {
		m.numbering[v].empty = map[NodeID]NodeID{}
		for i, k := range keys[v] {
			if _, ok := ids[k]; !ok {
				ids[k] = NodeID{gone, len(ids) + 1}
			}
			m.numbering[v].empty[m.given[v].Empty[i].ID] = ids[k]
		}
	}
}

// layTokens decides which multiword tokens the result has, and reports whether they fit its words.
func (m *merger) layTokens() (fit bool) {
	if len(m.given[ours].Tokens)+len(m.given[theirs].Tokens) == 0 {
		return true
	}
	type key struct {
		id     RowID
		broken bool // its words are not all there
	}
	var keys [sides][]key
	for v, s := range m.given {
		for _, t := range s.Tokens {
			first, last := m.numbering[v].words[t.First], m.numbering[v].words[t.Last]
			broken := !first.opens || !last.ends || last.last-first.first < min(1, t.Last-t.First)
			keys[v] = append(keys[v], key{RowID{NodeID{Word: first.first}, max(1, last.last)}, broken})
		}
	}
	order, slots := slotsOf(keys)
	fit = true
	for i, s := range slots {
		s.id, s.ourID = order[i].id, order[i].id
		var forms [sides]string
		for v := range sides {
			if s.index[v] != 0 {
				t := m.given[v].Tokens[s.index[v]-1]
				forms[v] = t.Form
				if v == ours {
					s.ourID = RowID{NodeID{Word: t.First}, t.Last}
				}
			}
		}
		if m.keeps(s, forms, m.isChecked(Form)) {
			m.tokens, fit = append(m.tokens, s), fit && !order[i].broken
		}
	}
	slices.SortFunc(m.tokens, func(a, b slot) int { return a.id.Word - b.id.Word })
	for i := 1; i < len(m.tokens); i++ {
		fit = fit && m.tokens[i-1].id.Last < m.tokens[i].id.Word
	}
	return fit
}

// renumber makes each version refer to the rows of the result, and fills the slots.
func (m *merger) renumber() {
	for v, s := range m.given {
		if len(m.regions) > 0 || m.numbering[v].empty != nil {
			s = s.Clone()
			s.redirect(m.numbering[v].node)
		}
		m.renumbered[v] = s
		for _, slots := range [][]slot{m.words, m.tokens, m.empty, m.dropped} {
			for i := range slots {
				switch row, at := &slots[i], slots[i].index[v]-1; {
				case at < 0:
				case row.id.Last > 0:
					row.rows[v] = &s.Tokens[at].Word
				case row.id.Empty > 0:
					row.rows[v] = &s.Empty[at].Word
				default:
					row.rows[v], row.ourID = &s.Words[at], wordRow(row.index[ours])
				}
			}
		}
	}
}

// placeDropped looks at what one side changed in the tokens and empty nodes that
// the other removed. It reports false if we changed one.
func (m *merger) placeDropped() bool {
	for _, s := range m.dropped {
		was := s.rows[base]
		if w := s.rows[ours]; w != nil && !w.equal(was) {
			return false
		} else if w := s.rows[theirs]; w != nil && !w.equal(was) {
			m.conflicts = append(m.conflicts, Conflict{Cell: Cell{Row: s.id}, Form: w.Form, Base: was.Form, Theirs: w.Form, Cause: Recut})
		}
	}
	return true
}
