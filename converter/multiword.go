package converter

import "slices"

var multiwordRule = step("multiword")

func (s *sentence) joinMultiwords(lex lexicon, scheme Scheme) {
	for w := range s.all() {
		if w.in(connectiveStarts|adverbStarts) && w.label != "mwe" {
			s.joinMultiword(w, lex.multiwords[w.lower], scheme)
		}
	}
}

// joinMultiword makes the first word of an expression such as "because of" the
// head of the others, however the tree had them.
func (s *sentence) joinMultiword(first *word, expressions []multiword, scheme Scheme) {
	for _, m := range expressions {
		if first.id+len(m.rest) >= len(s.words) || scheme == SD && !m.inSD {
			continue
		}
		words := s.words[first.id : first.id+1+len(m.rest)]
		if !slices.EqualFunc(words[1:], m.rest, func(w word, text string) bool { return w.lower == text }) {
			continue
		}
		if first.lower == "that" && !isPunctuation(s.at(first, 2).tag) {
			continue
		}
		if top := m.top(words); top != nil {
			label := m.label(top, &words[len(words)-1])
			if top != first {
				first.attach(top.head, label, top.rule)
				first.phrase = top.phrase
			}
			first.label = label
			for i := range words[1:] {
				w := &words[i+1]
				w.attach(first, "mwe", multiwordRule)
				for d := range w.deps() {
					d.moveTo(first)
				}
			}
			return
		}
	}
}

// top returns the word whose arc the expression takes over, or nil if the words are not the expression here.
func (m multiword) top(words []word) (top *word) {
	first, last := &words[0], &words[len(words)-1]
	if first.tag == "RP" || last.label == "aux" && !m.adverb || first.lower == "so" && last.label != "mark" ||
		len(words) == 3 && words[1].lower == "well" && last.label == "mark" { // played as well as we could
		return nil
	}
	inside := func(w *word) bool { return first.id <= w.id && w.id <= last.id }
	for i := range words {
		w := &words[i]
		for d := range w.deps() {
			if !inside(d) && !m.admits(d, first) {
				return nil
			}
		}
		if !inside(w.head) && (top == nil || !top.dominates(w) && top.label != "mark") {
			top = w
		}
	}
	for above := top.head; above != nil; above = above.head {
		if inside(above) {
			return nil // joining them would make a cycle
		}
	}
	return top
}

// admits reports whether the expression can have a dependent: "a kind of bird" is not "kind of".
func (m multiword) admits(d, first *word) bool {
	switch {
	case d.label == "punct":
		return true
	case m.adverb:
		return false
	}
	return d.id > first.id || d.label == "advmod" || d.label == "neg" || d.label == "cop" || d.isSubject()
}

// label returns the label of the whole expression.
func (m multiword) label(top, last *word) string {
	switch top.label {
	case "root", "conj", "quantmod", "cc", "mark":
		return top.label
	}
	switch {
	case last.lower == "other" || last.lower == "another":
		return top.label
	case last.label == "mark":
		return "mark"
	case m.adverb:
		return "advmod"
	case last.has("pobj") || last.has("pcomp"):
		return "prep"
	}
	return top.label
}
