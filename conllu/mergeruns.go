package conllu

import (
	"slices"
	"strings"
)

// MergeRuns is [Merge] for a stretch of text that the three versions may divide
// into sentences differently. A split or a join is a change like any other: it is
// made in the other versions too, and then each sentence is merged. If that would
// lose a change, such as an arc across the new boundary, the whole run is one
// conflict, and ours stands. So it is for any difference in the sentences if
// Form is checked.
func MergeRuns(from, our, their []*Sentence, checked ...Column) (merged []*Sentence, conflicts []Conflict) {
	runs := [sides][]*Sentence{from, our, their}
	if len(from) != 1 || len(our) != 1 || len(their) != 1 {
		var fits bool
		if runs, fits = resegment(runs, slices.Contains(checked, Form)); !fits {
			for _, s := range our {
				merged = append(merged, s.Clone())
			}
			return merged, []Conflict{{Base: textOf(from), Ours: textOf(our), Theirs: textOf(their), Cause: Resegmented}}
		}
	}
	for i := range runs[ours] {
		s, more := Merge(runs[base][i], runs[ours][i], runs[theirs][i], checked...)
		for _, c := range more {
			c.Sentence = i
			conflicts = append(conflicts, c)
		}
		merged = append(merged, s)
	}
	return merged, conflicts
}

// resegment gives three runs the same sentences, and reports whether it could.
func resegment(runs [sides][]*Sentence, checked bool) (recut [sides][]*Sentence, ok bool) {
	if slices.ContainsFunc(runs[:], func(run []*Sentence) bool { return len(run) == 0 }) {
		return recut, false
	}
	// Boundaries are counted in the letters of the base's words.
	var ends [sides][]int
	whole := concatenate(runs[base])
	for v, run := range runs {
		at, flat := 0, concatenate(run)
		for _, s := range run[:len(run)-1] {
			at += countLetters(s.Words)
			ends[v] = append(ends[v], carryOffset(at, flat.Words, whole.Words))
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ends[ours], ends[theirs]))))
	wanted := slices.DeleteFunc(all, func(end int) bool {
		return slices.Contains(ends[base], end) && slices.Contains(ends[ours], end) != slices.Contains(ends[theirs], end)
	})
	if checked && !slices.Equal(ends[ours], ends[theirs]) {
		return recut, false
	}
	for v, run := range runs {
		recut[v], ok = recutRun(run, ends[v], wanted, whole.Words)
		if !ok || side(v) != base && !slices.Equal(ends[v], wanted) && losesChanges(runs[base], run, recut[v]) {
			return recut, false
		}
	}
	return recut, true
}

func textOf(run []*Sentence) string {
	texts := make([]string, len(run))
	for i, s := range run {
		texts[i] = s.Text()
	}
	return strings.Join(texts, " ‖ ")
}

// concatenate returns the words of a run, with their arcs and all their roots.
func concatenate(run []*Sentence) *Sentence {
	whole := new(Sentence)
	for _, s := range run {
		n, part := len(whole.Words), s.Clone()
		part.redirect(func(id NodeID) (NodeID, bool) {
			if id != (NodeID{}) {
				id.Word += n
			}
			return id, true
		})
		whole.Words = append(whole.Words, part.Words...)
	}
	return whole
}

func countLetters(words []Word) (n int) {
	for i := range words {
		n += len(squeeze(words[i].Form))
	}
	return n
}

// carryOffset finds the place that is so many letters into one version in another.
func carryOffset(offset int, from, to []Word) int {
	hunks := align(from, to)
	carried := 0
	for i, j := 0, 0; i < len(from) || len(hunks) > 0; {
		h := hunk{span{i, i + 1}, span{j, j + 1}}
		if len(hunks) > 0 && hunks[0].old.start == i {
			h, hunks = hunks[0], hunks[1:]
		}
		here, there := countLetters(from[i:h.old.end]), countLetters(to[j:h.now.end])
		if offset < here || offset == 0 {
			return carried + min(offset, there)
		}
		offset, carried, i, j = offset-here, carried+there, h.old.end, h.now.end
	}
	return carried
}

// recutRun joins and splits a run whose sentences end at some places in whole, so
// that they end at the wanted ones.
func recutRun(run []*Sentence, ends, wanted []int, whole []Word) (recut []*Sentence, ok bool) {
	words, before := concatenate(run).Words, 0
	s := run[0]
	for i := 0; ; i++ {
		for len(wanted) > 0 && (i == len(ends) || wanted[0] < ends[i]) {
			s = s.Clone()
			after := s.boundaryNear(s.surfaceOffset(carryOffset(wanted[0], whole, words)-before), true)
			first, second, err := Split(s, after)
			if err != nil {
				return nil, false
			}
			recut, s, wanted, before = append(recut, first), second, wanted[1:], before+countLetters(first.Words)
		}
		switch {
		case i == len(ends):
			return append(recut, s), true
		case len(wanted) > 0 && wanted[0] == ends[i]:
			recut, s, wanted, before = append(recut, s), run[i+1], wanted[1:], before+countLetters(s.Words)
		default:
			var err error
			if s, err = Join(s, run[i+1]); err != nil {
				return nil, false
			}
		}
	}
}

// surfaceOffset converts a count of letters in the words to one in the tokens.
func (s *Sentence) surfaceOffset(offset int) (surface int) {
	for id, w := range s.Surface() {
		inWords := countLetters(s.Words[id.Word-1 : max(id.Word, id.Last)])
		if offset < inWords {
			return surface + offset
		}
		offset, surface = offset-inWords, surface+len(squeeze(w.Form))
	}
	return surface
}

// losesChanges reports whether recutting a run has undone any of its changes to the base.
func losesChanges(from, run, recut []*Sentence) bool {
	words := concatenate(run)
	changed := Diff(words, concatenate(from))
	for _, d := range Diff(words, concatenate(recut)) {
		if slices.ContainsFunc(changed, func(c Conflict) bool { return c.Cell == d.Cell }) {
			return true
		}
	}
	comments := func(run []*Sentence) (all []string) {
		for _, s := range run {
			all = append(all, s.Comments...)
		}
		return all
	}
	old, kept := comments(from), strings.Join(comments(recut), "\n")
	return slices.ContainsFunc(comments(run), func(comment string) bool {
		key, value := SplitComment(comment)
		derived := key == "text" || key == "sent_id" && len(from) != len(run)
		return !derived && !slices.Contains(old, comment) && (!strings.Contains(kept, key) || !strings.Contains(kept, value))
	})
}
