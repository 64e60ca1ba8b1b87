package converter

import "cmp"

// attachPunctuation places punctuation as the UD guidelines ask: a pair of
// brackets or quotes goes to the head of what it encloses, a mark between
// conjuncts to the one after it, and any other to the head of the phrase that
// it sets off. No arc that it makes crosses another.
func (s *sentence) attachPunctuation() {
	for w := range s.all() {
		if w.label == "punct" {
			for d := range w.deps() {
				d.moveTo(w.head)
			}
		}
	}
	s.reaches = append(s.reaches[:0], make([]reach, len(s.words))...)
	for w := range s.all() {
		s.reaches[w.id] = reach{w.id, w.id}
	}
	for w := range s.all() {
		if w.label != "punct" {
			s.noteArc(w)
		}
	}
	partners := s.pairMarks()
	for _, paired := range [...]bool{true, false} {
		for w := range s.all() {
			if w.label != "punct" || (partners[w] != nil) != paired {
				continue
			}
			if best := s.punctuationHead(w, partners[w]); best != nil {
				w.attach(cmp.Or(s.visible(w, best), best), "punct", udPunctuation)
				s.noteArc(w)
			}
		}
	}
}

// A reach is the first and last word that a word has an arc with, of the arcs that are settled.
type reach struct{ first, last int }

func (s *sentence) noteArc(w *word) {
	own, head := &s.reaches[w.id], &s.reaches[w.head.id]
	own.first, own.last = min(own.first, w.head.id), max(own.last, w.head.id)
	head.first, head.last = min(head.first, w.id), max(head.last, w.id)
}

// visible returns the word nearest to best that mark can be attached to without
// crossing an arc or, if there is none on that side, the first on the other.
func (s *sentence) visible(mark, best *word) (found *word) {
	side := cmp.Compare(best.id, mark.id)
	for _, side := range [...]int{side, -side} {
		passed := reach{mark.id, mark.id}
		for w := s.at(mark, side); w != nobody; w = s.at(w, side) {
			if w.label != "punct" && min(w.id, mark.id) <= passed.first && passed.last <= max(w.id, mark.id) {
				found = w
				if (best.id-w.id)*side <= 0 {
					return found
				}
			}
			passed = reach{min(passed.first, s.reaches[w.id].first), max(passed.last, s.reaches[w.id].last)}
			if w == best && found != nil || side < 0 && passed.last > mark.id || side > 0 && passed.first < mark.id {
				break
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// pairMarks returns the partner of each bracket and quote that has one.
func (s *sentence) pairMarks() (partners map[*word]*word) {
	var open []*word
	for w := range s.all() {
		if w.label != "punct" {
			continue
		}
		kind, opening, closing := markKind(w)
		i := len(open) - 1
		for ; i >= 0 && closing; i-- {
			if other, _, _ := markKind(open[i]); other == kind {
				break
			}
		}
		switch {
		case closing && i >= 0:
			if partners == nil {
				partners = map[*word]*word{}
			}
			partners[w], partners[open[i]], open = open[i], w, open[:i]
		case opening && len(open) < maxOpenMarks:
			open = append(open, w)
		}
	}
	return partners
}

const maxOpenMarks = 16

// markKind says whether w can open or close a pair, by its Penn tag or else its form.
func markKind(w *word) (kind byte, opening, closing bool) {
	switch w.tag {
	case "``", "''":
		return '"', w.tag == "``", w.tag == "''"
	case "-LRB-", "-RRB-":
		return '(', w.tag == "-LRB-", w.tag == "-RRB-"
	}
	switch w.form {
	case "(", "[", "{", "（":
		return '(', true, false
	case ")", "]", "}", "）":
		return '(', false, true
	case "„", "‘", "「":
		return '"', true, false
	case "’", "」":
		return '"', false, true
	case `"`, "“", "”", "«", "»":
		return '"', true, true
	}
	return 0, false, false
}

// neighbour returns the nearest word on one side of w that is not punctuation, or nil.
func (s *sentence) neighbour(w *word, side int) *word {
	for w = s.at(w, side); w != nobody; w = s.at(w, side) {
		if w.label != "punct" {
			return w
		}
	}
	return nil
}

// climb returns the highest ancestor of w, or w itself, that is reached without leaving the words from and to.
func climb(w *word, from, to int) *word {
	for from <= w.head.id && w.head.id <= to {
		w = w.head
	}
	return w
}

func (s *sentence) punctuationHead(mark, partner *word) *word {
	left, right := s.neighbour(mark, -1), s.neighbour(mark, 1)
	switch {
	case partner != nil && partner.id > mark.id && right != nil && right.id < partner.id:
		return climb(right, mark.id, partner.id)
	case partner != nil && partner.id < mark.id && left != nil && left.id > partner.id:
		return climb(left, partner.id, mark.id)
	case left == nil && right == nil:
		return nil
	case left == nil:
		return climb(right, 1, len(s.words))
	case right == nil:
		return climb(left, 1, len(s.words))
	}
	// Each side has a chain of ancestors that the mark can reach. They meet at
	// a common head, and the mark goes to the dependent of that which it borders.
	l, r := climb(left, 1, mark.id), climb(right, mark.id, len(s.words))
	if r.dominates(l) || mark.tag == "." && r.label == "dep" {
		return l
	}
	return r
}
