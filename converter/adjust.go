package converter

// adjustSD does what is easier to say of dependencies than of phrases.
func (s *sentence) adjustSD(lex lexicon) {
	s.joinMultiwords(lex, SD)
	for w := range s.all() {
		if w.hangsTooLow() {
			w.moveTo(w.head.head)
		}
		switch w.label {
		case "auxpass":
			markPassiveSubject(w.head)
		case "advmod", "discourse", "neg", "prep", "advcl", "mark", "tmod":
			s.moveToConjunct(w)
			s.raiseFromDirection(w)
		case "ccomp", "parataxis":
			s.demoteFiller(w)
		case "appos": // 1 cup (240 ml) milk
			if before := s.neighbour(w.leftmost(), -1); w.id < w.head.id && before != nil && before.head == w.head {
				w.moveTo(before)
			}
		case "dep": // a citation such as [3] supports a statement
			for w.tag == "CD" && s.at(w, -1).form == "[" && (!w.head.isClause() || s.at(w, -2).tag == ".") && w.head.head.id > 0 {
				w.moveTo(w.head.head)
			}
		case "rcmod": // a parser left it in the verb phrase
			noun := s.neighbour(w.leftmost(), -1)
			if w.head.isVerb() && w.rule.ud == "" && noun != nil && noun.isNoun() && !w.dominates(noun) {
				w.moveTo(noun)
			}
		case "dobj": // ran and waved goodbye
			if other := w.head.dep("conj"); other != nil && other.id < w.id && other.isVerb() && w.head.in(intransitives) {
				w.moveTo(other)
			}
		case "cc": // flavouring (and other chemicals)
			if conjunct := w.head; conjunct.label == "conj" && w.id < conjunct.id && conjunct.head.id < w.id {
				w.moveTo(conjunct.head)
			}
		case "pobj": // 4 - 7
			if dash := s.at(w.leftmost(), -1); dash.label == "prep" && dash.head == w.head {
				w.moveTo(dash)
			}
		}
	}
}

// hangsTooLow reports whether the head of w is a word that takes no such dependent.
func (w *word) hangsTooLow() bool {
	switch h := w.head; h.label {
	case "prt": // gave up [on it]
		return w.id > h.id && w.label != "conj" && w.label != "cc" && w.label != "punct"
	case "dobj": // took a coat [because it rained]
		return h.isNoun() && (w.label == "advcl" || w.label == "parataxis" && category(w.phrase) == "S")
	case "prep": // from May [to June]
		object := h.dep("pobj")
		return w.label == "prep" && object != nil && object.id < w.id
	case "discourse": // oh [well]
		return w.label == "discourse"
	}
	return false
}

// markPassiveSubject relabels the subject of a passive verb, unless it goes with a copula further out.
func markPassiveSubject(verb *word) {
	var subject *word
	for d := range verb.deps() {
		if d.isSubject() {
			subject = d
		} else if d.label == "cop" {
			subject = nil
		}
	}
	if subject != nil && (subject.label == "nsubj" || subject.label == "csubj") {
		subject.label += "pass"
	}
}

var fillerRule = step("filler")

// moveToConjunct attaches what stands between a conjunction and its conjunct to
// the conjunct: "and then it rained", ", so we left".
func (s *sentence) moveToConjunct(w *word) {
	if w.id < w.head.id {
		return
	}
	next := w.nextWord()
	for next.label == "advmod" || next.label == "discourse" || next.label == "prep" {
		next = next.nextWord()
	}
	if s.opens(w, next) {
		w.moveTo(next)
		return
	}
	if next.label != "conj" && next.label != "parataxis" || w.nextWord().label == "cc" {
		return
	}
	before := s.at(w.leftmost(), -1)
	if before.tag == "," && s.at(before, -1).label == "cc" {
		before = s.at(before, -1)
	}
	if before.label == "cc" && before.head == w.head || before.head == next && before.id < next.leftmost().id+1 ||
		before.label == "punct" && (w.lower == "so" || w.lower == "then" || w.label == "discourse" && w.next == next) {
		w.moveTo(next)
	}
}

// opens reports whether w is the start of its later sister, with no conjunction: "birds, [especially] owls", "[not] because".
func (s *sentence) opens(w, next *word) bool {
	adjacent := w.nextWord() == next && next != nobody
	switch {
	case next.label == "appos" && (w.label == "advmod" || w.label == "discourse") && s.at(w.leftmost(), -1).label == "punct":
		return true
	case w.lower == "so" || w.lower == "then":
		return adjacent && w.label == "advmod" && (next.label == "parataxis" || next.label == "advcl")
	case w.lower == "not":
		return w.next == next && next.label == "advcl" && !s.at(w, -1).isVerb()
	}
	return adjacent && w.label == "discourse" && (w.isFiller() || w.lower == "like")
}

// raiseFromDirection attaches both parts of "went back to work" to the verb.
func (s *sentence) raiseFromDirection(w *word) {
	if h := w.head; w.label == "prep" && w.id > h.id && h.label == "advmod" && h.head.isVerb() && w.lower != "of" && w.lower != "from" {
		switch h.lower {
		case "back", "up", "down", "out", "over":
			w.moveTo(h.head)
		}
	}
}

// demoteFiller makes "I mean", "you know" and a closing "I think" depend on their clause.
func (s *sentence) demoteFiller(clause *word) {
	verb := clause.head
	subject := s.at(verb, -1)
	isFiller := subject.lower == "i" && verb.lower == "mean" || subject.lower == "you" && verb.lower == "know" && (s.at(verb, 1).tag == "," || verb.head.id == 0)
	isQuestion := verb.lower == "know" && s.at(verb, 1).isWh()
	closes := subject.lower == "i" && verb.tag == "VBP" && s.at(subject, -1).tag == "," && s.neighbour(verb, 1) == nil // it is late, I think
	if (verb.id < clause.id && isFiller && !isQuestion || closes) && !verb.has("aux") && !clause.has("mark") {
		clause.promote(verb, "parataxis", fillerRule, func(d *word) bool { return d == subject })
	}
}
