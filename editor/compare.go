package editor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/parser"
)

// A Compared is an annotation that is shown beside the sheet's own.
type Compared struct {
	Reading
	alias    string // its name when names are hidden
	to, from []int  // from the sheet's word IDs to its own, and back
}

// alignTo matches the annotation's words with those of the sheet's sentence.
func (c *Compared) alignTo(sheet *conllu.Sentence) {
	c.to, c.from = align(sheet, c.Sentence), slices.Repeat([]int{conllu.NoHead}, len(c.Sentence.Words)+1)
	for ours, theirs := range c.to {
		if theirs != conllu.NoHead {
			c.from[theirs] = ours
		}
	}
}

// Word returns the annotation's version of a word of the sheet, with its head
// as an ID of the sheet, or NoHead if the sheet has no such word. It returns
// false if the annotation divides the text otherwise there.
func (c *Compared) Word(id int) (conllu.Word, bool) {
	if c.to[id] == conllu.NoHead {
		return conllu.Word{Head: conllu.NoHead}, false
	}
	w := *c.Sentence.Word(c.to[id])
	if w.Head != conllu.NoHead {
		w.Head = c.from[w.Head]
	}
	return w, true
}

// Words returns the annotation's forms for the stretch of text at a word of
// the sheet, and whether they are not simply that word.
func (c *Compared) Words(id int) (forms []string, differ bool) {
	first, last := id-1, id
	for c.to[first] == conllu.NoHead {
		first--
	}
	for last < len(c.to) && c.to[last] == conllu.NoHead {
		last++
	}
	end := len(c.Sentence.Words)
	if last == id && id < len(c.to)-1 {
		end = c.to[id]
	} else if last > id && last < len(c.to) {
		end = c.to[last] - 1
	}
	start := c.to[first]
	if last == id && first < id-1 { // what lies before belongs to the unmatched words there
		start = c.to[id] - 1
	}
	for _, w := range c.Sentence.Words[start:end] {
		forms = append(forms, w.Form)
	}
	return forms, last > id || len(forms) != 1
}

// Alias returns what to call a person: their name, unless names are hidden.
func (s *Session) Alias(name string) string {
	if !s.HideNames || s.Sheet == nil || s.Role != Adjudicating {
		return name
	}
	for _, v := range s.Sheet.Versions {
		if v.Name == name {
			return v.alias
		}
	}
	return name
}

// ToggleNames hides or shows whose reading is whose.
func (s *Session) ToggleNames() {
	s.HideNames = !s.HideNames
	s.Sheet.Versions, s.Sheet.alternatives = s.versions(s.Sheet.Task), nil
	s.mark()
}

// versions returns the annotations to show beside a task's sentence, by name.
// With hidden names their order differs from one sentence to the next, or it would tell.
func (s *Session) versions(task *Task) []Compared {
	var versions []Compared
	if s.Role == Reviewing && task.Gold != nil {
		return []Compared{{Reading: Reading{Name: "gold", Sentence: task.Gold}}}
	}
	for _, r := range task.Readings {
		versions = append(versions, Compared{Reading: r})
	}
	key := func(c Compared) string {
		if s.HideNames {
			return fmt.Sprint(sha256.Sum256(fmt.Append(nil, task.ID, c.Name)))
		}
		return c.Name
	}
	slices.SortFunc(versions, func(a, b Compared) int { return strings.Compare(key(a), key(b)) })
	for i := range versions {
		versions[i].alias = string(rune('A' + i))
	}
	return versions
}

// compare returns the sentence that work on a task starts from, and what to show beside it.
func (s *Session) compare(task *Task) (*conllu.Sentence, []Compared) {
	versions := s.versions(task)
	if s.Role != Adjudicating || len(versions) == 0 {
		return cmp.Or(task.Start, task.Sentence), versions
	}
	return merge(task.Start, versions), versions
}

// merge returns the first annotation, which has all that they agree on. A column
// that it left as it was in start takes the change that another one made.
func merge(start *conllu.Sentence, versions []Compared) *conllu.Sentence {
	merged := versions[0].Sentence.Clone()
	if start == nil || !start.SameWords(merged) {
		return merged
	}
	for _, v := range versions[1:] {
		if !v.Sentence.SameWords(merged) {
			continue
		}
		for i := range merged.Words {
			for _, c := range []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats} {
				if w := &merged.Words[i]; w.Get(c) == start.Words[i].Get(c) {
					w.Copy(c, &v.Sentence.Words[i])
				}
			}
		}
	}
	return merged
}

// Differences returns the annotated columns in which an annotation differs from
// the sheet at a word. A difference in the words themselves is one in ID.
func (s *Session) Differences(v *Compared, word int) []conllu.Column {
	if _, differ := v.Words(word); differ {
		return []conllu.Column{conllu.ID}
	}
	theirs, _ := v.Word(word)
	ours := s.Sheet.Sentence().Word(word)
	return slices.DeleteFunc(slices.Clone(s.Columns), func(c conllu.Column) bool {
		return theirs.Get(c) == ours.Get(c) || c == conllu.Head && theirs.Head == conllu.NoHead
	})
}

// Agreed reports whether a word stands as every annotator has it, so that the model's doubts are beside the point.
func (s *Session) Agreed(word int) bool {
	versions := s.Sheet.Versions
	for i := range versions {
		if len(s.Differences(&versions[i], word)) > 0 {
			return false
		}
	}
	return len(versions) > 0
}

// markDifferences marks the words at which an annotation differs in a column that is not yet settled.
// While the words themselves are open nothing else is, since the rest depends on them.
func (s *Session) markDifferences(raise func(int, Mark)) {
	sh := s.Sheet
	if sh.Finished() && s.Role == Adjudicating {
		return
	}
	open := make(map[int]conllu.Column)
	wordsOpen := false
	for i := range sh.Versions {
		for word := 1; word <= len(sh.Marks); word++ {
			for _, c := range s.Differences(&sh.Versions[i], word) {
				if c == conllu.ID && sh.wordsSettled(&sh.Versions[i], word) || c != conllu.ID && sh.settled[word-1].has(c) && s.Role == Adjudicating {
					continue
				}
				if _, seen := open[word]; !seen || c == conllu.ID {
					open[word] = c
				}
				wordsOpen = wordsOpen || c == conllu.ID
			}
		}
	}
	for word, c := range open {
		if c == conllu.ID {
			raise(word, Mark{Differs, "The words themselves differ here."})
		} else if !wordsOpen {
			raise(word, Mark{Kind: Differs})
		}
	}
}

// wordsSettled reports whether the stretch around a word that v divides otherwise has been decided.
func (sh *Sheet) wordsSettled(v *Compared, word int) bool {
	for _, by := range []int{-1, 1} {
		for id := word; id >= 1 && id <= len(sh.settled) && (id == word || v.to[id] == conllu.NoHead); id += by {
			if sh.settled[id-1]&settledWords != 0 {
				return true
			}
		}
	}
	return false
}

// versionsOf returns each annotation's reading of a word, if any differs from the sheet's.
func (s *Session) versionsOf(word int) []Alternative {
	list := []Alternative{}
	if s.Agreed(word) {
		return list
	}
	for i := range s.Sheet.Versions {
		v := &s.Sheet.Versions[i]
		w, _ := v.Word(word)
		list = append(list, Alternative{parser.Reading{Head: w.Head, Deprel: w.Deprel}, v})
	}
	return list
}
