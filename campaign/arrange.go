package campaign

import "rehang/store"

// A slot is a sentence that is to have a place in the corpus.
type slot struct {
	order *store.Order
	home  bool // it is among its file's sentences already
}

// slotsOf returns a slot for each arrival but those that were split or joined here.
func (m *merging) slotsOf(arrivals []*arrival) (slots []slot) {
	for _, a := range arrivals {
		if a.to == 0 {
			slots = append(slots, slot{order: &a.order})
		} else if f := m.fates[a.to]; f != nil {
			slots = append(slots, slot{&f.sentence.Order, !f.moved})
		}
	}
	return slots
}

func (m *merging) place(slots []slot, orders []store.Order) {
	for i, s := range slots {
		*s.order = orders[i]
		m.last = max(m.last, orders[i])
	}
}

// sequence returns a changed file's sentences in its order. Those that it does
// not have stay after their predecessor.
func (m *merging) sequence(in *input) []slot {
	followers := map[*store.Order][]slot{}
	var last *store.Order
	for _, s := range m.byFile[in.Path] {
		switch f := m.fates[s.ID]; {
		case f == nil || f.moved:
		case f.arrival != nil:
			last = &f.sentence.Order
		default:
			followers[last] = append(followers[last], slot{&f.sentence.Order, true})
		}
	}
	sequence := followers[nil]
	for _, s := range m.slotsOf(in.arrivals) {
		sequence = append(append(sequence, s), followers[s.order]...)
	}
	return sequence
}

// arrange puts a changed file's sentences, new ones too, in the file's order.
// Those that are in order keep their places, so that they need not be saved.
func (m *merging) arrange(in *input) {
	var anchor store.Order
	var run []slot // those to go after the anchor, or before the first
	for _, s := range m.sequence(in) {
		if !s.home || *s.order <= anchor {
			run = append(run, s)
			continue
		}
		if anchor == "" {
			m.placeBefore(run, *s.order)
		} else {
			m.placeAfter(run, anchor)
		}
		anchor, run = *s.order, nil
	}
	if anchor == "" {
		m.place(run, m.atEnd(len(run)))
	} else {
		m.placeAfter(run, anchor)
	}
}

// Two files may both grow into the gap between them, so each takes its half.

func (m *merging) placeAfter(run []slot, anchor store.Order) {
	if len(run) > 0 {
		_, next := m.Sentences.Around(anchor)
		m.place(run, store.Between(anchor, middle(anchor, next), len(run)))
	}
}

func (m *merging) placeBefore(run []slot, anchor store.Order) {
	if len(run) > 0 {
		previous, _ := m.Sentences.Around(anchor)
		m.place(run, store.Between(middle(previous, anchor), anchor, len(run)))
	}
}

func middle(low, high store.Order) store.Order { return store.Between(low, high, 1)[0] }
