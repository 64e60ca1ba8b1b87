package editor

import (
	"cmp"
	"crypto/sha256"
	"errors"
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
		return []Compared{{Reading: Reading{"gold", task.Gold}}}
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

// takeVersion gives the word under the cursor all that an annotation has for it.
func (s *Session) takeVersion(v *Compared) error {
	sh := s.Sheet
	word := sh.Word()
	theirs, _ := v.Word(word)
	if forms, differ := v.Words(word); differ {
		return s.takeWords(v, forms)
	}
	if slices.ContainsFunc(sh.Versions, func(o Compared) bool { _, d := o.Words(word); return d && !sh.wordsSettled(&o, word) }) {
		return s.decideWords(word, "kept the words", sh.Sentence())
	}
	if theirs.Head == conllu.NoHead {
		return errors.New("that reading hangs from a word that is no longer there; choose a head")
	}
	var moved []int
	summary := decidedPrefix + summarize(word, theirs.Form, Describe(sh.Sentence(), theirs.Head, theirs.Deprel))
	err := s.EditSentence(summary, func(t *conllu.Sentence) (err error) {
		moved, err = graft(t, v, word)
		for _, c := range s.Columns {
			if c != conllu.Head && c != conllu.Deprel && err == nil && t.Word(word).Get(c) != theirs.Get(c) {
				err = t.Set(conllu.RowID{NodeID: sh.Cursor}, c, theirs.Get(c))
			}
		}
		return err
	})
	if err == nil {
		s.sayMoved(moved)
	}
	return err
}

// graft gives a word of t its arc in v. Where that would leave no tree, the
// words in the way take their arcs from v too, and are returned.
func graft(t *conllu.Sentence, v *Compared, word int) (moved []int, err error) {
	trial := t.Clone()
	take := func(id int) bool {
		w, _ := v.Word(id)
		if w.Head == conllu.NoHead || w.Head == trial.Word(id).Head && id != word {
			return false
		}
		if trial.SetArc(id, w.Head, w.Deprel); id != word {
			moved = append(moved, id)
		}
		return true
	}
	for progress := take(word); progress && notTree(trial); {
		progress = false
		for id := 1; id <= len(t.Words) && !progress; id++ {
			progress = id != word && (trial.Word(id).Head == 0 && roots(trial) > 1 || trial.Dominates(id, id)) && take(id)
		}
	}
	if !notTree(trial) {
		*t = *trial
		return moved, nil
	}
	w, _ := v.Word(word)
	effect, err := t.Attach(word, w.Head, w.Deprel)
	return effect.Moved, err
}

func roots(s *conllu.Sentence) int {
	n := 0
	for _, w := range s.Words {
		if w.Head == 0 {
			n++
		}
	}
	return n
}

// takeWords makes the sheet divide the text as v does at the cursor.
func (s *Session) takeWords(v *Compared, forms []string) error {
	sh := s.Sheet
	first, last := sh.Word(), sh.Word()
	for v.to[sh.Word()] == conllu.NoHead && v.to[first-1] == conllu.NoHead {
		first--
	}
	for v.to[sh.Word()] == conllu.NoHead && last+1 < len(v.to) && v.to[last+1] == conllu.NoHead {
		last++
	}
	stretches := 0
	for id := 1; id < len(v.to); id++ {
		if _, differ := v.Words(id); differ && (id < first || id > last) {
			stretches++
		}
	}
	next := v.Sentence // where that is the only difference of words, their tree has the right arcs for them
	if stretches > 0 || len(sh.fixed) > 0 {
		next = sh.Sentence().Clone()
		if err := respell(next, first, last, forms); err != nil {
			return err
		}
	}
	return s.decideWords(min(first, len(next.Words)), "words "+strings.Join(forms, " "), next)
}

// decideWords records that the text is divided at a word as it is in next.
func (s *Session) decideWords(word int, what string, next *conllu.Sentence) error {
	sh := s.Sheet
	before, summary := sh.Sentence(), dividedPrefix+summarize(word, next.Word(word).Form, what)
	sh.push(step{sentence: next, summary: summary})
	sh.alternatives = nil
	s.changed(Edit, summary, before)
	sh.GoWord(len(next.Words))
	s.nextDifference()
	return nil
}

// respell replaces the words first to last of s with others: by joining and
// splitting as far as they spell the same text, else by inserting and retyping.
func respell(s *conllu.Sentence, first, last int, forms []string) (err error) {
	for ; last > first && err == nil; last-- {
		err = s.JoinWords(first)
	}
	if len(forms) == 0 {
		return cmp.Or(err, s.DeleteWord(first))
	}
	for i := 0; i < len(forms) && err == nil; i++ {
		switch id, rest := first+i, s.Word(first+i).Form; {
		case i == len(forms)-1:
			err = s.Set(conllu.RowID{NodeID: conllu.NodeID{Word: id}}, conllu.Form, forms[i])
		case strings.HasPrefix(rest, forms[i]) && rest != forms[i]:
			err = s.SplitWord(id, len(forms[i]))
		default:
			err = s.InsertWord(id-1, forms[i])
		}
	}
	return err
}

// nextDifference moves on from a difference that has been settled: along the
// list being worked through, unless the sentence can now be decided.
func (s *Session) nextDifference() {
	switch sh := s.Sheet; {
	case sh.Count(Differs) == 0:
		if s.Message.Text == "" && s.Role == Adjudicating {
			s.Say("No difference is open: finish the sentence to record the decision.")
		}
	case s.walk.route && s.walk.byWord && s.walk.At+1 < len(s.walk.Hits):
		s.visit(s.walk.At + 1)
	default:
		sh.NextMark(1)
	}
}

// A Confusion is one kind of difference between annotators, and where it is.
type Confusion struct {
	Name string // such as "obj / obl"
	Hits []Hit
}

// Confusions sorts the open differences of the queue by kind, the commonest first, and hands them to show.
func (s *Session) Confusions(show func([]Confusion)) {
	current, opts := s.Sheet.Task, s.Options
	s.await(func() (func(), error) {
		queue, err := s.corpus.Queue()
		scan := &Session{Options: opts, index: newIndex(nil)} // has no oracle, and saves nothing
		kinds := make(map[string][]Hit)
		for i := 0; i < len(queue) && err == nil; i++ {
			task := current
			if queue[i].ID != current.ID {
				if task, err = s.corpus.Open(queue[i].ID); err != nil {
					break
				}
			}
			scan.show(&opened{task: task}, 0)
			for at, m := range scan.Sheet.Marks {
				if m.Kind == Differs {
					name := scan.confusion(at + 1)
					kinds[name] = append(kinds[name], Hit{ID: task.ID, Word: at + 1})
				}
			}
		}
		var list []Confusion
		for name, hits := range kinds {
			list = append(list, Confusion{name, hits})
		}
		slices.SortFunc(list, func(a, b Confusion) int { return cmp.Or(len(b.Hits)-len(a.Hits), strings.Compare(a.Name, b.Name)) })
		return func() { show(list) }, err
	})
}

// confusion names the kind of difference at a word.
func (s *Session) confusion(word int) string {
	sh := s.Sheet
	var columns []conllu.Column
	for i := range sh.Versions {
		columns = append(columns, s.Differences(&sh.Versions[i], word)...)
	}
	column := columns[0]
	switch {
	case slices.Contains(columns, conllu.ID):
		return "the words"
	case slices.Contains(columns, conllu.Deprel):
		column = conllu.Deprel
	case slices.Contains(columns, conllu.Head):
		return "head of " + sh.Sentence().Word(word).Deprel
	case column != conllu.UPOS && column != conllu.XPOS:
		return column.String()
	}
	values := []string{sh.Sentence().Word(word).Get(column)}
	for i := range sh.Versions {
		w, _ := sh.Versions[i].Word(word)
		values = append(values, w.Get(column))
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " / ")
}

// WorkThrough visits the differences of one kind, and only those.
func (s *Session) WorkThrough(c Confusion) {
	s.StartWalk(c.Name, c.Hits, 0)
	s.walk.route, s.walk.byWord = true, true
}
