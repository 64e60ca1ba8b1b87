package converter

import "strings"

// udLabel returns the UD label for a word that is in its UD place. The words
// before it have been relabelled, and those after it have not.
func (s *sentence) udLabel(w *word) string {
	if w.rule.ud != "" && w.label == w.rule.label && w.phrase != nil {
		return w.rule.ud
	}
	switch w.label {
	case "nsubjpass":
		return "nsubj:pass"
	case "csubjpass":
		return "csubj:pass"
	case "auxpass":
		return "aux:pass"
	case "aux":
		if w.tag == "TO" {
			return "mark"
		}
	case "dobj":
		return choose(isAddressee(w), "iobj", "obj")
	case "acomp", "attr":
		return "xcomp"
	case "prep":
		return s.prepositionalLabel(w)
	case "prepc", "vmod":
		w.guessed = w.guessed || w.head.has("cop")
		return choose(w.head.isWh() || modifiesNominal(w), "acl", "advcl")
	case "ccomp":
		if modifiesNominal(w) {
			return "acl"
		}
	case "rcmod":
		return choose(w.head.isVerb() || w.head.isAdverb() || w.head.isAdjective() && w.head.leftmost().lower == "how" && w.in(beForms), "advcl:relcl", "acl:relcl")
	case "tmod", "npadvmod":
		measuresPreposition := w.id < w.head.id && w.phrase != nil && category(w.phrase.Parent) == "PP" // days before the end
		return choose(modifiesNominal(w) && !measuresPreposition, "nmod:unmarked", "obl:unmarked")
	case "mark":
		if w.lower == "so" && w.first == nil && s.at(w, 1).lower != "that" && (w.isAdverb() || w.phrase == nil || category(w.phrase.Parent) != "SBAR") {
			return "advmod"
		}
		if !w.head.isClause() && w.tag == "IN" && (w.head.isNoun() || w.head.tag == "PRP") && w.phrase != nil && category(w.phrase.Parent) != "SBAR" {
			return "case"
		}
	case "nn":
		if w.in(months) && w.id > w.head.id {
			return "nmod:unmarked"
		}
		return "compound"
	case "number":
		return "compound"
	case "num":
		return "nummod"
	case "quantmod", "advmod":
		if next := s.at(w, 1); w.tag == "IN" && next == w.head && (next.lower == "least" || next.in(placeAdverbs)) {
			return "case"
		}
		if w.label == "quantmod" && (w.lower == "between" || w.lower == "from") {
			return "case"
		}
		return "advmod"
	case "neg":
		return choose(w.tag == "DT" && modifiesNominal(w), "det", "advmod")
	case "poss":
		return "nmod:poss"
	case "possessive":
		return "case"
	case "predet":
		return "det:predet"
	case "preconj":
		return choose(w.lower == "only" || w.lower == "just", "advmod", "cc:preconj")
	case "prt":
		return "compound:prt"
	case "mwe":
		return "fixed"
	case "pobj", "pcomp":
		return "obl"
	}
	return w.label
}

// isAddressee reports whether the only object of a verb such as "tell" is the person told.
func isAddressee(w *word) bool {
	verb := w.head
	isPerson := w.tag == "PRP" && w.lower != "it" || w.isName() || verb.in(sayingVerbs) && w.in(pronouns)
	return verb.in(addressingVerbs) && !verb.has("iobj") && (isPerson || verb.has("ccomp") || verb.has("xcomp"))
}

func (s *sentence) prepositionalLabel(w *word) string {
	if (!w.head.isAdjective() || w.phrase != nil && category(w.phrase.Parent) == "NP" && !w.head.has("cop") && w.head.tag != "JJR" && w.head.lower != "much") && modifiesNominal(w) {
		return "nmod"
	}
	if by := w.dep("case"); by != nil && by.lower == "by" && w.head.tag == "VBN" && w.tag != "CD" && !w.in(timeNouns) &&
		(w.head.has("aux:pass") || !w.head.has("aux")) || tagged(w.phrase, "-LGS") {
		return "obl:agent"
	}
	return "obl"
}

// modifiesNominal reports whether w is part of a noun phrase that its head
// heads, and not of a clause that the head is the predicate of.
func modifiesNominal(w *word) bool {
	h := w.head
	if h.isVerb() && !h.has("det") || h.isAdverb() {
		return false
	}
	if w.phrase != nil && w.phrase.Parent != nil {
		switch category(w.phrase.Parent) {
		case "NP", "NML", "NX", "NAC", "WHNP", "QP":
			return true
		case "VP", "S", "SQ", "SINV", "ADJP", "ADVP", "SBAR":
			return false
		}
	}
	if cop := h.dep("cop"); cop != nil {
		w.guessed = w.guessed || w.id > h.id && !h.isAdjective()
		return w.id > cop.id && !h.isAdjective()
	}
	return !h.isAdjective() || h.has("det") || h.has("case") || h.isSubject() || strings.HasSuffix(h.label, "obj")
}

// finishUD makes the changes that depend on the UD labels of other words.
func (s *sentence) finishUD(w *word) {
	if w.lower == "not" && (w.head.lower == "only" || w.head.lower == "just") && w.head.label == "advmod" {
		w.moveTo(w.head.head)
	}
	switch {
	case w.label == "cc" && w.id > w.head.id && s.neighbour(w, 1) == nil: // it stands for the conjunct that never came
		w.label = "conj"
	case w.label == "case" && w.lower == "rather" && w.head.label == "nmod" && w.head.head.id < w.id:
		w.label, w.head.label = "cc", "conj"
	}
	if !w.isSubject() {
		return
	}
	for d := w.next; d != nil && d.id < w.head.id; d = d.next {
		if d.label == "cop" && (w.head.isVerb() || secondSubject(d)) {
			w.label = w.label[:5] + ":outer"
			return
		}
	}
}

func secondSubject(cop *word) bool {
	for d := cop.next; d != nil; d = d.next {
		if d.isSubject() || d.label == "cop" {
			return true
		}
	}
	return false
}
