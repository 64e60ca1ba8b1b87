package conllu

import (
	"maps"
	"slices"

	"rehang/conllu/attached"
)

// mergeAttached merges again the attributes that follow edits, since a bracket, a
// count or a time means something else on other words. It carries each version's
// onto the rows of the result, and compares them there. If the cells that win do
// not make whole spans, then ours stand throughout; or theirs, if they were asked for.
func (m *merger) mergeAttached() {
	if !m.attachedDiffer() {
		return
	}
	given := [sides]*view{m.given[base].view(), m.given[ours].view(), m.given[theirs].view()}
	families := attached.Families(&given[ours].Sentence, &given[theirs].Sentence, &given[base].Sentence)
	if len(families) == 0 {
		return
	}
	var carried [sides]*view
	for v := range sides {
		carried[v] = m.carried(v, given[v])
	}
	merged := m.result.view()
	slots := make([]*slot, len(merged.ids))
	for _, list := range [][]slot{m.words, m.empty} {
		for i := range list {
			slots[merged.index[list[i].id.NodeID]] = &list[i]
		}
	}
	for _, family := range families {
		merged.copy(family, carried[ours])
		var taken []Conflict
		for _, name := range family {
			taken = append(taken, m.mergeCarried(name, slots, carried, merged)...)
		}
		broken := func(name string) bool {
			return !attached.Whole(name, &merged.Sentence, &carried[ours].Sentence, &carried[theirs].Sentence)
		}
		switch {
		case taken == nil || !slices.ContainsFunc(family, broken):
		case m.take != nil:
			merged.copy(family, carried[theirs])
		default:
			merged.copy(family, carried[ours])
			m.conflicts = append(m.conflicts, taken...)
		}
	}
	for i, c := range m.conflicts {
		if w := m.result.Row(c.Row); w != nil && c.Form == "" && c.Column >= Misc {
			m.conflicts[i].Form = w.Form
		}
	}
	merged.store(m.result)
}

func (v *view) copy(names []string, from *view) {
	for i, row := range v.Nodes {
		for _, name := range names {
			row.Values[name] = from.Nodes[i].Values[name]
		}
	}
}

// attachedDiffer reports whether ours and theirs may differ in what is attached to their words, or in where.
func (m *merger) attachedDiffer() bool {
	if !m.given[ours].hasAttached() && !m.given[theirs].hasAttached() {
		return false
	}
	differs := func(s slot) bool {
		our, their := s.rows[ours], s.rows[theirs]
		return s.index[ours] == 0 || s.index[theirs] == 0 || our.Misc != their.Misc || !slices.Equal(our.Extra, their.Extra)
	}
	return len(m.regions)+len(m.dropped) > 0 || slices.ContainsFunc(m.words, differs) || slices.ContainsFunc(m.empty, differs)
}

// carried returns the rows of the result, with what a version has attached to its own.
func (m *merger) carried(v side, given *view) *view {
	after, places := m.result.view(), make([]attached.Place, len(given.ids))
	same := len(given.ids) == len(after.ids)
	for i, id := range given.ids {
		places[i] = attached.Deleted
		if at, kept := after.index[m.numbering[v].empty[id]]; kept {
			places[i] = attached.At(at)
		} else if p := m.numbering[v].words[id.Word]; id.Empty == 0 && p.first <= p.last {
			places[i] = attached.Place{First: after.word(p.first), Last: after.word(p.last), Heir: after.word(p.first)}
			if p.id < gone {
				places[i].Heir = after.word(p.id)
			}
		}
		same = same && places[i] == attached.At(i)
	}
	for i, row := range after.Nodes {
		if row.Values = map[string]string{}; same {
			maps.Copy(row.Values, given.Nodes[i].Values)
		}
	}
	if !same {
		attached.Follow(&given.Sentence, &after.Sentence, places) // what has no place is a conflict over the words
	}
	return after
}

// mergeCarried merges one attribute into merged, which has ours so far. It returns
// the cells that it took from them, as they would be if refused.
func (m *merger) mergeCarried(name string, slots []*slot, carried [sides]*view, merged *view) (taken []Conflict) {
	cell, prefix := Cell{Column: Misc, Name: name}, name+"="
	if slices.Contains(merged.Columns, name) {
		cell.Column, prefix = Extra, ""
	}
	m.conflicts = slices.DeleteFunc(m.conflicts, func(c Conflict) bool { return c.Column == cell.Column && c.Name == name && c.Row.Last == 0 })
	lackEmpty := slices.ContainsFunc(m.empty, func(s slot) bool { return s.index[base] != 0 && s.index[theirs] == 0 })
	untouched := func(s *slot) bool {
		return s.index[base] != 0 && s.index[theirs] != 0 && merged.row(s.rows[theirs]).Values[name] == merged.row(s.rows[base]).Values[name]
	}
	value := func(v side, i int) string { return carried[v].Nodes[i].Values[name] }
	for i, s := range slots {
		var values [sides]string
		for v := range sides {
			if value(v, i) != "" {
				values[v] = prefix + value(v, i)
			}
		}
		// What only follows from a change of their rows that was not made is no change.
		if m.refused(s) || lackEmpty && untouched(s) {
			values[theirs] = values[base]
		}
		if cell.Row = s.id; m.choose(s, cell, values) == theirs {
			merged.Nodes[i].Values[name] = value(theirs, i)
			taken = append(taken, Conflict{Cell: cell, Base: values[base], Ours: values[ours], Theirs: values[theirs], Cause: NotWhole})
		}
	}
	return taken
}

// refused reports whether a slot is one that they removed or recut in vain.
func (m *merger) refused(s *slot) bool {
	if s.id.Empty > 0 {
		return s.index[base] != 0 && s.index[theirs] == 0
	}
	return slices.ContainsFunc(m.regions, func(r region) bool {
		return r.disputed && r.changed[theirs] && r.first <= s.id.Word && s.id.Word < r.first+r.spans[ours].len()
	})
}
