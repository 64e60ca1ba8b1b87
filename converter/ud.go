package converter

import "strings"

// The steps from SD to UD, by the names that --explain gives them.
var (
	udCase        = step("ud:case")
	udCopula      = step("ud:copula")
	udConjunction = step("ud:conjunction")
	udName        = step("ud:name")
	udDate        = step("ud:date")
	udRelative    = step("ud:free-relative")
	udExpletive   = step("ud:expletive")
	udObject      = step("ud:raised-object")
	udFixed       = step("ud:fixed")
	udPunctuation = step("ud:punctuation")
)

// toUD turns an SD tree into a UD one, punctuation aside. Where the words know
// their phrases it takes hints from them.
//
// First come the changes of structure, which go by SD labels. The object of a
// preposition takes over its label, prep, until all are relabelled at the end.
func (s *sentence) toUD(lex lexicon) {
	s.joinMultiwords(lex, UD)
	for w := range s.all() {
		switch {
		case w.in(beForms) && w.first != nil && w.isVerb():
			s.demoteCopula(w)
		case w.label == "mwe" && w.head.lower == "at": // "at least" is an ordinary phrase
			w.label, w.head.label = "pobj", "prep"
		case w.label == "mwe" && w.id < w.head.id:
			w.promote(w.head, "mwe", udFixed, nil)
		case w.label == "goeswith" && w.id < w.head.id:
			w.promote(w.head, "goeswith", udFixed, nil)
		}
	}
	for w := range s.all() {
		if w.label == "pobj" || w.label == "pcomp" {
			s.demotePreposition(w)
		}
	}
	for w := range s.all() {
		switch {
		case w.isWh():
			s.headFreeRelative(w)
		case w.label == "xcomp" || w.label == "ccomp" && w.head.in(causatives):
			raiseSubject(w)
		case w.label == "num" && w.head.in(clockWords) && w.id < w.head.id:
			w.promote(w.head, "nmod:unmarked", udDate, nil)
		case w.label == "cc":
			lowerConjunction(w)
		case w.lower == "it" && (w.label == "nsubj" || w.label == "nsubjpass" || w.label == "dobj"):
			extrapose(w)
		case w.first != nil && (w.isName() || w.tag == "FW"):
			s.flattenName(w)
		}
	}
	for w := range s.all() {
		w.label = s.udLabel(w)
	}
	for w := range s.all() {
		s.finishUD(w)
	}
}

// demoteCopula makes the predicate the head where SD has "be" with a
// prepositional phrase, an adverb or a clause.
func (s *sentence) demoteCopula(be *word) {
	if be.has("expl") || be.label == "cop" || be.label == "aux" || be.label == "auxpass" || be.label == "mwe" {
		return
	}
	if like := be.dep("prt"); like != nil && like.lower == "like" { // I was like, "no"
		return
	}
	var predicate *word
	for d := range be.deps() {
		if tagged(d.phrase, "-PRD") || predicate == nil && s.isPredicate(d) {
			predicate = d
		}
	}
	if predicate == nil {
		return
	}
	if predicate.label == "prep" {
		for _, label := range [...]string{"pobj", "pcomp"} {
			if object := predicate.dep(label); object != nil {
				s.demotePreposition(object)
				predicate = object
				break
			}
		}
	}
	predicate.guessed = true
	phrase := predicate.phrase
	predicate.promote(be, "cop", udCopula, nil)
	be.phrase = phrase
}

// isPredicate guesses whether a dependent of "be" is what is said of the subject.
func (s *sentence) isPredicate(d *word) bool {
	be := d.head
	after := d.id > be.id
	switch d.label {
	case "ccomp", "xcomp", "acomp", "dobj", "prt", "attr":
		return after
	case "advcl":
		return d.leftmost() == s.at(be, 1) || d.leftmost().lower == "like" && s.at(d.leftmost(), -1).head == be && s.at(d.leftmost(), -1).isAdverb()
	case "prep":
		return after && s.at(d.leftmost(), -1).tag != "," || d.first != nil && d.first.isWh()
	case "advmod":
		if d.isWh() && d.lower != "when" && d.lower != "why" && !hasLaterPredicate(be) {
			return true
		}
		if !after { // here is the key
			subject := be.subject()
			return d.in(placeAdverbs) && subject != nil && (subject.id > be.id || subject.id > d.id && (d.lower == "here" || d.lower == "there") && !hasLaterPredicate(be))
		}
		next := d.nextWord()
		return d.in(placeAdverbs) || (d.next == nil || d.lower == "ago" || !d.isAdverb() && next == nobody) && !strings.HasSuffix(d.lower, "ly")
	}
	return false
}

func hasLaterPredicate(be *word) bool {
	for d := range be.deps() {
		if d.id > be.id && (d.label == "prep" || d.label == "xcomp" || d.label == "ccomp") {
			return true
		}
	}
	return false
}

// demotePreposition puts the object of a preposition in its place.
func (s *sentence) demotePreposition(object *word) {
	prep := object.head
	if prep.id == 0 || prep.label == "case" || prep.label == "mark" {
		object.label = "prep"
		return
	}
	label := choose(object.isClause() && !object.has("det"), "mark", "case")
	elliptical := (prep.lower == "as" || prep.lower == "than") && prep.first == object && !prep.head.isVerb() && // as soon as possible
		(object.isAdjective() && !object.has("det") || object.label == "pcomp" && object.tag == "IN")
	if object.label == "pcomp" {
		if inner := object.dep("pobj"); inner != nil { // from behind the door
			s.demotePreposition(inner)
			object, label = inner, "case"
		}
	}
	if elliptical {
		label = "mark"
	}
	firstConjunct := object.id
	object.promote(prep, label, udCase, func(d *word) bool {
		return d.label == "mwe" || d.label == "goeswith" || (d.label == "conj" || d.label == "cc") && d.id < firstConjunct && d.id > prep.id
	})
	if label == "mark" && object.label == "prep" {
		object.label = "prepc"
	}
}

// lowerConjunction attaches a conjunction to the conjunct after it.
func lowerConjunction(cc *word) {
	if cc.id < cc.head.id {
		return
	}
	for d := cc.next; d != nil; d = d.next {
		if d.label == "conj" {
			cc.attach(d, "cc", udConjunction)
			return
		}
	}
	for d := cc.next; d != nil; d = d.next {
		if d.label != "punct" && d.label != "cc" {
			cc.attach(d, "cc", udConjunction)
			cc.guessed = true
			return
		}
	}
}

// raiseSubject makes the subject of a small clause the object of the verb above: "made [it] [easy]".
func raiseSubject(clause *word) {
	subject, verb := clause.subject(), clause.head
	if subject == nil || subject.id < verb.id || subject.label[0] != 'n' || !verb.isVerb() || verb.has("cop") || clause.isFinite() && clause.tag != "VBP" {
		return
	}
	for d := range clause.deps() {
		if d.label == "mark" || d.isFinite() && (d.label == "aux" || d.label == "auxpass" || d.label == "cop") {
			return
		}
	}
	subject.attach(verb, "dobj", udObject)
	clause.label = "xcomp"
}

// extrapose makes "it" an expletive where a later clause is what it stands for, and of the weather.
func extrapose(it *word) {
	h := it.head
	if it.label == "nsubj" && h.isVerb() && (h.base() == "rain" || h.base() == "snow") {
		it.label, it.rule = "expl", udExpletive
	}
	for d := range h.deps() {
		marked := tagged(d.phrase, "-EXP") ||
			tagged(it.phrase, "-EXP") && (d.label == "ccomp" || d.label == "xcomp" && !h.in(linkingVerbs) || d.label == "vmod" || d.label == "advcl" && d.has("aux") && d.dep("aux").tag == "TO")
		if d.id < h.id || d.label != "ccomp" && d.label != "xcomp" && !marked {
			continue
		}
		if h.in(toughAdjectives) && !marked && d.rightmost() == d && !d.in(intransitives) {
			return // in "it is hard to read", "it" is what is read
		}
		if marked || it.label != "dobj" && (h.has("cop") && !h.isVerb() || (it.label == "nsubjpass" || h.in(linkingVerbs)) && d.label == "ccomp") {
			label := "csubj" + strings.TrimPrefix(it.label, "nsubj")
			if it.label == "dobj" {
				label = "ccomp"
			}
			d.label, it.label = label, "expl"
			d.rule, it.rule = udExpletive, udExpletive
			d.guessed, it.guessed = !marked, !marked
			return
		}
	}
}

// isQuestion reports whether a wh-clause that is a verb's complement is an indirect question. A treebank
// says that it is not with the tag NOM. With no tags, it is after a verb that takes no free relative:
// after such as "see" and "learn", the English treebanks mostly have one.
func (s *sentence) isQuestion(clause *word) bool {
	if s.handmade && clause.phrase != nil && clause.head.in(clauseVerbs|sayingVerbs|askingVerbs) {
		return !tagged(clause.phrase, "-NOM")
	}
	return clause.head.in(askingVerbs)
}

// laterCopula returns the subject and copula that follow a predicate in that order, if they do.
func laterCopula(predicate *word) (subject, cop *word) {
	for d := range predicate.deps() {
		switch {
		case d.id < predicate.id:
		case d.isSubject() && subject == nil:
			subject = d
		case d.label == "cop" && subject != nil:
			return subject, d
		}
	}
	return nil, nil
}

// headFreePredicate makes a free relative of "look at what it is", where the wh-word is a head already.
func (s *sentence) headFreePredicate(wh, subject, cop *word) {
	switch {
	case wh.dep("cop") != cop: // that is what it is
	case wh.label == "ccomp" && !s.isQuestion(wh):
		wh.label = "dobj"
	case wh.label == "prepc":
		wh.label = "prep"
	case wh.label != "prep" && wh.label != "dobj":
		return
	}
	cop.attach(wh, "rcmod", udRelative)
	for d := range wh.deps() {
		if d.label == "mark" && wh.label == "prep" {
			d.label = "case"
		} else if d != cop && d.id >= subject.id {
			d.moveTo(cop)
		}
	}
}

// headFreeRelative makes the wh-phrase the head in "I ate what you cooked".
func (s *sentence) headFreeRelative(wh *word) {
	if wh.lower == "that" || wh.lower == "which" || wh.lower == "whether" || wh.label == "mark" {
		return
	}
	first := wh.id
	if next := wh.head; next.id > wh.id && (wh.label == "det" || wh.lower == "how" && next.id == wh.id+1 && !next.isVerb() && !next.isNoun()) {
		if wh = next; wh.label == "amod" {
			wh = wh.head
		}
	}
	if subject, cop := laterCopula(wh); cop != nil && (wh.dep("cop") != cop || wh.head.id > 0 && wh.leftmost().id >= first-1) {
		s.headFreePredicate(wh, subject, cop)
		return
	}
	clause := wh.head
	for clause.id > wh.id && clause.head.id > wh.id && (clause.label == "xcomp" || clause.label == "ccomp") {
		clause = clause.head
	}
	if clause.id < wh.id || wh.id == 0 {
		return
	}
	label := clause.label
	switch cop := clause.dep("cop"); {
	case cop != nil && cop.id < wh.id, label == "root" && clause.subject() == nil && s.at(wh, 1).tag == "TO":
	case label == "conj" && (clause.head.isWh() && clause.head.has("rcmod") || wh.lower == "what" && clause.head.isNoun() && !clause.head.isClause()): // who we are and where we go
	case label == "root" && category(clause.phrase) == "SBAR" && clause.rightmost().lower != "?" && wh.lower != "when": // a heading
	case label == "csubj" || label == "csubjpass":
		label = "n" + label[1:]
	case label == "prepc":
		label = "prep"
	case (label == "ccomp" || label == "xcomp") && clause.id > clause.head.id && !s.isQuestion(clause) && clause.leftmost().id >= wh.leftmost().id:
		label = "dobj"
	default:
		return
	}
	relation := "rcmod"
	if to := clause.dep("aux"); to != nil && to.tag == "TO" {
		relation = "vmod"
	}
	s.noteGap(wh)
	for d := range wh.deps() {
		if d.label == "case" && d.id > clause.id { // stranded
			d.attach(wh.head, "obl", udRelative)
		}
	}
	wh.promote(clause, relation, udRelative, func(d *word) bool {
		return d.id > wh.id && (d.label != "conj" && d.label != "cc" || d.phrase == nil || category(d.phrase.Parent) != "SBAR")
	})
	wh.label, wh.guessed = label, true
	for d := range wh.deps() {
		if d.label == "mark" && label == "prep" {
			d.label = "case"
		}
	}
}

// noteGap remembers the arc of a word that is about to leave its clause.
func (s *sentence) noteGap(w *word) {
	s.gaps = append(s.gaps, gap{ghost: &word{id: -1, head: w.head, label: w.label, rule: w.rule, spelling: noSpelling}, word: w})
}
