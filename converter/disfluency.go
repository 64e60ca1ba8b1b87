package converter

import "rehang/converter/penn"

// A parser has no EDITED, and makes what it can of a speaker's repetitions and false
// starts. The plain ones are found from the words, and bracketed as a treebank would.

// longestRepair is in words.
const longestRepair = 6

func (j *job) bracketRepairs() {
	for id, free := 2, 1; id < len(j.words); id++ {
		again := &j.words[id]
		if first := j.falseStart(again); first != nil && first.id >= free {
			j.bracket("EDITED", first.phrase, j.at(again, -1).phrase)
			j.hasRepairs, free = true, id
		}
	}
}

// falseStart returns the first word of what the speaker gives up to begin again at a word, or nil.
func (s *sentence) falseStart(again *word) *word {
	last, paused, broken := s.at(again, -1), false, false
	for gap := 0; gap < longestRepair && (last.tag == "," || last.tag == ":" || last.isFiller()); gap++ {
		paused, broken = true, broken || last.lower == "--" || last.lower == "—" || last.lower == "–"
		last = s.at(last, -1)
	}
	if last == nobody || isPunctuation(again.tag) || again.isFiller() {
		return nil
	}
	for length := 1; length <= longestRepair; length++ {
		first := s.at(last, 1-length)
		if first == nobody || isPunctuation(first.tag) {
			break
		}
		if first.key != again.key || first.lower != again.lower {
			continue
		}
		same := 1
		for same < length && s.at(first, same).lower == s.at(again, same).lower {
			same++
		}
		switch {
		case same == length && (broken || last.isUnfinished()) && (length > 1 || first.tag == again.tag || paused),
			last.cut && (length <= 3 || same > 1),
			broken && (same > 1 || length <= 3 && (last.isUnfinished() || first.tag == "PRP")):
			return first
		}
		break
	}
	if last.cut && again.tag != "CC" && again.tag != "TO" && !again.cut || last.cut && !paused && again.cut {
		return last
	}
	return nil
}

func (w *word) isFiller() bool { return w.lower == "uh" || w.lower == "um" }

// isUnfinished reports whether a phrase is unlikely to end with w.
func (w *word) isUnfinished() bool {
	switch w.tag {
	case "DT", "IN", "TO", "CC", "MD", "PRP", "PRP$", "WP", "WRB", "EX":
		return true
	}
	return w.in(auxiliaries) && w.lower != "had" && w.lower != "do" || w.lower == "n't" || w.lower == "just"
}

// bracket makes one phrase of the words from one tag to another, dividing the phrases that it cuts across.
func (j *job) bracket(label string, first, last *penn.Node) {
	top := first.Parent
	for !contains(top, last) {
		top = top.Parent
	}
	for first.Parent != top {
		if whole := first.Parent; first.Prev == nil {
			first = whole
		} else {
			first = j.wrap(category(whole), first, whole.Last)
			first.Detach()
			whole.Parent.Insert(first, whole.Next)
		}
	}
	for last.Parent != top {
		if whole := last.Parent; last.Next == nil {
			last = whole
		} else {
			last = j.wrap(category(whole), whole.First, last)
			last.Detach()
			whole.Parent.Insert(last, whole)
		}
	}
	for first.Prev == nil && last.Next == nil && first.Parent != j.tree.Root {
		first, last = first.Parent, first.Parent
	}
	j.wrap(label, first, last)
}
