package converter

import "strings"

var splitWord = step("split-word")

// joinSplitWords makes "(GW rea) (RB lly)" one word to the rules: an RB with
// the whole form, which stands for the first part.
func (j *job) joinSplitWords() {
	for part := range j.all() {
		if part.xpos != "GW" || part.label != "" {
			continue
		}
		first, last, whole := j.splitWordAt(part)
		node := whole.phrase
		var form strings.Builder
		for id := first.id; id <= last.id; id++ {
			w := &j.words[id]
			form.WriteString(w.form)
			if w != whole {
				w.phrase.Detach()
			}
			if w != first {
				w.head, w.label, w.rule, w.firm, w.phrase = first, "goeswith", splitWord, true, nil
			}
		}
		first.tag = whole.tag
		first.spell(j.rules.spell(form.String()))
		node.First.Label, j.note(node).word = first.lower, first
	}
}

// splitWordAt returns the parts of the word that a GW belongs to: the first, the last, and the one with the real tag.
func (j *job) splitWordAt(part *word) (first, last, whole *word) {
	// Some treebanks tag the later part instead, and then it ends its phrase.
	before := j.wordOf(part.phrase.Prev)
	if part.phrase.Next == nil && before.id == part.id-1 && before.label == "" && !isPunctuation(before.tag) {
		return before, part, before
	}
	last = part
	for last.xpos == "GW" && j.at(last, 1) != nobody && !isPunctuation(j.at(last, 1).tag) {
		last = j.at(last, 1)
	}
	return part, last, last
}
