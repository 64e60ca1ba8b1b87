package exchange

import "rehang/store"

// A placer gives sentences their places in the corpus.
type placer struct {
	corpus store.Sentences // as it was
	last   store.Order
	orders map[store.ID]*store.Order // of the sentences that belong to a changed file
}

// A slot is a sentence that is to have a place.
type slot struct {
	order  *store.Order
	stayed bool // it is among its file's sentences already
}

func newPlacer(corpus store.Sentences) *placer {
	pl := &placer{corpus: corpus, orders: map[store.ID]*store.Order{}}
	if n := len(corpus); n > 0 {
		pl.last = corpus[n-1].Order
	}
	return pl
}

// slotsOf returns, in a file's order, a slot for each sentence that belongs to it or is about to.
func (pl *placer) slotsOf(f *file) (slots []slot) {
	for _, s := range f.sentences {
		switch p := s.pair; {
		case p == nil && s.outcome.Refusal == "":
			slots = append(slots, slot{order: &s.order})
		case p == nil || !p.own:
		case s == p.sentences[0]:
			for _, l := range p.live {
				pl.orders[l.ID] = &l.Order
				slots = append(slots, slot{&l.Order, !p.moved})
			}
		default: // it may be about to be split off
			slots = append(slots, slot{order: &s.order})
		}
	}
	return slots
}

// arrange puts a changed file's sentences, new ones too, in the file's order. Those
// that are in order keep their places, so that they need not be saved. Of the ones
// that it had, those that it no longer has stay after their predecessor.
func (pl *placer) arrange(slots []slot, had store.Sentences, paired map[store.ID]bool) {
	followers := map[*store.Order][]slot{}
	here := make(map[*store.Order]bool, len(slots))
	for _, s := range slots {
		here[s.order] = true
	}
	var before *store.Order
	for _, s := range had {
		if !s.Retired && !paired[s.ID] {
			pl.orders[s.ID] = &s.Order
			followers[before] = append(followers[before], slot{&s.Order, true})
		} else if order := pl.orders[s.ID]; here[order] {
			before = order
		}
	}
	sequence := followers[nil]
	for _, s := range slots {
		sequence = append(append(sequence, s), followers[s.order]...)
	}
	var anchor store.Order
	var run []slot // those to go after the anchor, or before the first
	for _, s := range sequence {
		if !s.stayed || *s.order <= anchor {
			run = append(run, s)
			continue
		}
		if anchor == "" {
			pl.placeBefore(run, *s.order)
		} else {
			pl.placeAfter(run, anchor)
		}
		anchor, run = *s.order, nil
	}
	if anchor == "" {
		pl.placeAtEnd(run)
	} else {
		pl.placeAfter(run, anchor)
	}
}

func (pl *placer) place(slots []slot, low, high store.Order) {
	for i, order := range store.Between(low, high, len(slots)) {
		*slots[i].order = order
		pl.last = max(pl.last, order)
	}
}

func (pl *placer) placeAtEnd(run []slot) { pl.place(run, pl.last, "") }

// Two files may both grow into the gap between them, so each takes its half.

func (pl *placer) placeAfter(run []slot, anchor store.Order) {
	if len(run) > 0 {
		_, next := pl.corpus.Around(anchor)
		pl.place(run, anchor, middle(anchor, next))
	}
}

func (pl *placer) placeBefore(run []slot, anchor store.Order) {
	if len(run) > 0 {
		previous, _ := pl.corpus.Around(anchor)
		pl.place(run, middle(previous, anchor), anchor)
	}
}

func middle(low, high store.Order) store.Order { return store.Between(low, high, 1)[0] }
