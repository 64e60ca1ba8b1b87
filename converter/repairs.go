package converter

import (
	"strings"

	"rehang/converter/penn"
)

// What a speaker breaks off and says again is under EDITED in Switchboard and
// OntoNotes. It is converted apart from the rest, whose rules then see a fluent
// sentence, and depends on what replaces it.

// A repair is an EDITED phrase, and the phrase that takes its place or else the one that it stood in.
type repair struct{ edited, place *penn.Node }

// setRepairsAside moves the EDITED phrases under n to the end of the root.
func (j *job) setRepairsAside(n *penn.Node) {
	isSpoken := func(c *penn.Node) bool { return category(c) != "EDITED" && !isPunctuation(c.Label) }
	fluent := false
	for c := n.First; c != nil; c = c.Next {
		fluent = fluent || isSpoken(c)
	}
	var next *penn.Node // the nearest later sister that can be a repair
	for c := n.Last; c != nil; {
		previous := c.Prev
		if !c.IsTag() {
			j.setRepairsAside(c)
		}
		switch cat := category(c); {
		case cat == "EDITED" && fluent:
			j.setAside(c, next)
		case isSpoken(c) && cat != "INTJ" && cat != "UH" && cat != "PRN":
			next = c
		}
		c = previous
	}
}

func (j *job) setAside(edited, next *penn.Node) {
	first, last := edited.First, edited.Last
	for first != last && isPunctuation(last.Label) {
		last = last.Prev
	}
	r := repair{edited, edited.Parent}
	if first != last {
		j.wrap(category(edited.Parent), first, last) // "we were, we are": the start of such a phrase as it stands in
	} else if next != nil && (category(next) == category(first) || j.firstWord(next).lower == j.firstWord(first).lower) {
		r.place = next
	}
	edited.Detach()
	j.tree.Root.Append(edited)
	j.repairs = append(j.repairs, r)
}

// attachRepairs gives each phrase that was set aside its head.
func (j *job) attachRepairs() {
	for _, r := range j.repairs {
		w, head := j.wordOf(r.edited), j.wordOf(r.place)
		if w.id <= 0 {
			continue
		}
		if again := j.repetition(w, j.firstWord(r.edited), w.rightmost()); again != nil {
			head = again
		}
		if head.id > 0 && !w.dominates(head) {
			w.moveTo(head)
		}
	}
}

// repetition returns the word that replaces w, the head of a false start from first to last, or nil.
func (s *sentence) repetition(w, first, last *word) *word {
	var start *word
	for i := 1; i <= longestRepair; i++ {
		again := s.at(last, i)
		if again.lower == w.lower && !w.cut || w.cut && !again.cut && strings.HasPrefix(again.lower, w.lower[:len(w.lower)-1]) {
			if again.rule.ud == "reparandum" && w == first { // the last of several tries
				continue
			}
			if w != first && isAuxiliaryLabel(again.label) {
				return again.head
			}
			return again
		}
		if start == nil && again.lower == first.lower {
			start = again
		}
	}
	if start != nil {
		return start.head
	}
	return nil
}
