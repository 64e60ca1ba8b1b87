package converter

import "strings"

var (
	sdConform = step("sd:conform")
	udConform = step("ud:conform")
)

// conformSD mends what SD forbids and odd trees, or the corrector, can lead to.
func (s *sentence) conformSD() {
	for w := range s.all() {
		for isAuxiliaryLabel(w.head.label) && !mayModifyAuxiliary(w) {
			w.attach(w.head.head, w.label, sdConform)
		}
	}
	for w := range s.all() {
		if w.label == "auxpass" {
			markPassiveSubject(w.head)
		}
		if label := conformingSDLabel(w); label != w.label && !w.firm {
			w.label, w.rule = label, sdConform
		}
	}
}

func isAuxiliaryLabel(label string) bool {
	return label == "aux" || label == "auxpass" || label == "cop"
}

func mayModifyAuxiliary(w *word) bool {
	switch w.label {
	case "cc", "conj", "preconj", "mwe", "goeswith", "punct", "dep":
		return true
	}
	return false
}

func conformingSDLabel(w *word) string {
	switch {
	case w.label == "conj" && w.id < w.head.id:
		return "parataxis"
	case (w.label == "dobj" || w.label == "nn") && (w.tag == "IN" || w.tag == "TO") && w.has("pobj"):
		return "prep"
	case w.label == "nn" && w.has("possessive"):
		return "poss"
	case w.label == "dobj" && w.head.dep("dobj") != w:
		return choose(w.isNoun(), "dep", "npadvmod")
	case isPrepositionalComplement(w.label) && w.hasLaterSister(isPrepositionalComplement):
		return choose(w.isAdverb() || w.tag == "DT", "advmod", "dep")
	case w.isSubject() && !w.head.has("cop") && (w.hasLaterSister(isSubjectLabel) || w.head.subject() != w):
		return choose(w.in(timeNouns), "tmod", "dep")
	}
	return w.label
}

func isPrepositionalComplement(label string) bool { return label == "pobj" || label == "pcomp" }

func (w *word) hasLaterSister(test func(label string) bool) bool {
	d := w.next
	for d != nil && !test(d.label) {
		d = d.next
	}
	return d != nil
}

// conformUD mends what the UD guidelines forbid and odd trees can lead to.
func (s *sentence) conformUD() {
	for w := range s.all() {
		for isFunctionLabel(w.head.label) && !mayModifyFunctionWord(w) || strings.HasPrefix(w.head.label, "det") && !mayModifyDeterminer(w) {
			w.attach(w.head.head, w.label, udConform)
		}
	}
	for w := range s.all() {
		for label := conformingUDLabel(w); label != w.label; label = conformingUDLabel(w) {
			w.label, w.rule, w.guessed = label, udConform, true
		}
	}
}

func isFunctionLabel(label string) bool {
	switch label {
	case "case", "mark", "cc", "aux", "aux:pass", "cop", "fixed", "goeswith":
		return true
	}
	return false
}

func mayModifyFunctionWord(w *word) bool {
	switch w.label {
	case "punct", "goeswith", "reparandum":
		return true
	case "fixed", "conj", "cc":
		return w.head.label != "fixed" && w.head.label != "goeswith" && (w.label != "cc" || w.head.label != "cc")
	}
	return false
}

func mayModifyDeterminer(w *word) bool {
	switch relation, _, _ := strings.Cut(w.label, ":"); relation {
	case "advmod", "obl", "det", "case", "flat", "compound", "discourse", "parataxis":
		return true
	}
	return mayModifyFunctionWord(w)
}

func conformingUDLabel(w *word) string {
	nominal := w.isNoun() || w.tag == "CD" || w.tag == "PRP"
	switch {
	case !fitsDirection(w.label, w):
		return choose(w.label == "flat", "compound", "parataxis")
	case w.label == "aux" && w.tag == "TO":
		return "mark"
	case (isAuxiliaryLabel(w.label) || w.label == "aux:pass") && w.moved && !fits(w.label, w):
		return "dep"
	case w.label == "fixed" && w.isName():
		return "flat"
	case w.label == "advmod" && nominal && !w.has("fixed"):
		return choose(modifiesNominal(w), "nmod:unmarked", "obl:unmarked")
	case w.label == "nummod" && w.tag != "CD" && !w.isCommonNoun():
		return choose(w.isAdjective(), "amod", "compound")
	case strings.HasPrefix(w.label, "obl") && (w.head.isNoun() || w.head.tag == "PRP") && !w.head.has("cop") && isArgumentLabel(w.head.label):
		return choose(w.label == "obl:unmarked", "nmod:unmarked", "nmod")
	case w.label == "obj" && w.head.dep("obj") != w:
		return "obl:unmarked"
	case w.isSubject() && !w.isOuter():
		for d := w.next; d != nil; d = d.next {
			if d.isSubject() && !d.isOuter() {
				return choose(w.head.has("cop"), w.label[:5]+":outer", "dislocated")
			}
		}
	}
	return w.label
}

func isArgumentLabel(label string) bool {
	return isSubjectLabel(label) && label[0] == 'n' || label == "obj" || label == "iobj" || label == "vocative" || label == "dislocated" ||
		label == "expl" || strings.HasPrefix(label, "obl") || strings.HasPrefix(label, "nmod")
}
