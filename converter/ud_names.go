package converter

import "strings"

// flattenName makes the first word of a name its head, unless the name is built
// like an ordinary noun phrase ("Durham University"). SD has the last word as
// the head of both kinds. A title before the name is nmod:desc, but a bare
// description ("director Louis Malle") heads it.
func (s *sentence) flattenName(last *word) {
	first := s.nameStart(last)
	if first != last && !isFlat(first, last) {
		return
	}
	if before := s.at(first, -1); before.label == "nn" && before.head == last && before.isCommonNoun() &&
		!last.has("det") && !last.in(nameNouns|months) && len(last.form) > 2 {
		first = before
	}
	if first != last {
		first.promote(last, "flat", udName, nil)
		for id := first.id + 1; id < last.id; id++ {
			if w := &s.words[id]; w.label == "nn" && w.head == first || w.label == "flat" && w.head.head == first && s.at(w, -1).tag != "HYPH" {
				w.attach(first, "flat", udName)
			}
		}
		last.guessed = !first.in(givenNames | nameParticles)
	}
	for d := range first.deps() {
		if d.label == "nn" && d.in(titles) && !first.in(nameNouns) {
			d.label, d.rule = "nmod:desc", udName
		}
	}
}

// nameStart returns the first of the proper nouns that make a name with last.
func (s *sentence) nameStart(last *word) *word {
	for first := last; ; {
		before := s.at(first, -1)
		if before.tag == "HYPH" || before.tag == "``" || before.tag == "''" {
			before = s.at(before, -1)
		}
		if before.label == "flat" && before.head.head == last {
			before = before.head
		}
		part := before.label == "nn" && before.rule.ud == "" && (before.isName() || before.tag == "FW") && last.dominates(before)
		if !part || before.in(titles|nameNouns) && !before.in(givenNames) || first.in(givenNames) && !before.in(givenNames) && len(before.form) > 2 && first != last {
			return first
		}
		first = before
	}
}

// isFlat guesses whether a name has no head of its own.
func isFlat(first, last *word) bool {
	switch {
	case last.in(nameNouns | months | weekdays | titles | streetWords):
		return false
	case first.in(givenNames|nameParticles) || last.tag == "FW" && (first.capitals > 0) == (last.capitals > 0) && last.id > first.id+1:
		return true
	case last.tag == "FW" && last.capitals == 0, first.in(commonNouns | nameAdjectives | regions), first.isShouted() != last.isShouted():
		return false
	}
	for _, ending := range [...]string{"tion", "ing", "ery", "ity", "ence", "ment", "ogy"} {
		if strings.HasSuffix(last.lower, ending) {
			return false
		}
	}
	return last.tag != "NNPS" && !last.in(commonNouns) && !last.has("det")
}
