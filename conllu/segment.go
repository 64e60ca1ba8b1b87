package conllu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu/attached"
)

// Split returns the two sentences that s falls into when it is cut after the
// given word; s does not change. Each part keeps the arcs that lie within it.
// Of its words that lose their head, the likeliest becomes its root and takes
// the others, so the parts of a tree are trees.
//
// The parts' sent_ids are the old one with "a" and "b". The other comments
// follow as [attached.Comments] says.
func Split(s *Sentence, after int) (first, second *Sentence, err error) {
	if after < 1 || after >= len(s.Words) {
		return nil, nil, errors.New("a sentence can be split only between two of its words")
	}
	if t := s.tokenAcross(after); t != nil {
		return nil, nil, errInToken(t)
	}
	first, second = s.part(1, after), s.part(after+1, len(s.Words))
	s.divideComments(first, second)
	if opening := second.surfaceOf(1); opening.MiscValue("NewPar") == "Yes" {
		opening.Misc = withPair(opening.Misc, "NewPar", "")
		second.Comments = slices.Insert(second.Comments, 0, "# newpar")
	}
	if id := s.ID(); id != "" {
		first.SetMeta("sent_id", id+"a")
		second.SetMeta("sent_id", id+"b")
	}
	if text, ok := s.Meta("text"); ok {
		left, right := first.Spell(), second.Spell()
		if _, spelled := gaps(text, s.pieces()); spelled {
			cut := skipLetters(text, len(letters(first)))
			left, right = text[:cut], strings.TrimSpace(text[cut:])
		}
		first.SetMeta("text", left)
		second.SetMeta("text", right)
	}
	return first, second, nil
}

// divideComments gives the parts of s their comments, but for the text and the id.
func (s *Sentence) divideComments(first, second *Sentence) {
	parts := [2]attached.Part{first.asPart(), second.asPart()}
	opening := second.surfaceOf(1)
	opening.Misc = withPair(opening.Misc, attached.NewSpeaker, "")
	first.Comments, second.Comments = nil, nil
	for _, comment := range s.Comments {
		key, value := SplitComment(comment)
		left, right, caveat := value, value, ""
		if key != "text" {
			left, right, caveat = attached.Divide(key, value, parts)
		}
		first.caution(caveat)
		give := func(part *Sentence, own string, always bool) {
			if own == value && (always || own != "") {
				part.Comments = append(part.Comments, comment)
			} else if own != "" {
				part.Comments = append(part.Comments, "# "+key+" = "+own)
			}
		}
		give(first, left, true)
		give(second, right, key == "sent_id" || key == "text")
	}
}

// part returns the words from first to last as a sentence of their own.
func (s *Sentence) part(first, last int) *Sentence {
	p := s.Clone()
	inside := func(id int) bool { return first <= id && id <= last }
	holds := func(id NodeID) bool { return inside(id.Word) || id.Word == 0 && (first == 1 || id.Empty == 0) }
	var tops []int
	root := 0
	for id := first; id <= last; id++ {
		if head := s.Word(id).Head; head > 0 && !inside(head) {
			tops = append(tops, id)
		} else if head == 0 && root == 0 {
			root = id
		}
	}
	if root == 0 && len(tops) > 0 {
		root = s.likeliestHead(tops)
		p.SetArc(root, 0, s.rootLabel())
	}
	for _, id := range tops {
		if id != root {
			p.SetArc(id, root, p.Word(id).Deprel)
		}
	}
	p.redirect(func(id NodeID) (NodeID, bool) { return id, holds(id) })
	p.Empty = slices.DeleteFunc(p.Empty, func(e EmptyNode) bool { return !holds(e.ID) })
	p.Tokens = slices.DeleteFunc(p.Tokens, func(t Multiword) bool { return !inside(t.First) })
	p.shift(first, 1-first)
	p.Words = p.Words[first-1 : last]
	if s.connected() {
		p.connect()
	}
	if s.hasAttached() {
		skipped := slices.IndexFunc(s.Empty, func(e EmptyNode) bool { return holds(e.ID) })
		p.carry(s.view(), func(id int) (int, int, int) {
			if !inside(id) {
				return 0, 0, 0
			}
			return shifted(first, 1-first)(id)
		}, func(k int) int {
			if !holds(s.Empty[k].ID) {
				return -1
			}
			return k - skipped
		}, attached.Elsewhere)
	}
	return p
}

// rootLabel returns the label that the sentence's scheme gives to a root.
func (s *Sentence) rootLabel() string {
	if root := s.Root(); root != 0 {
		return cmp.Or(s.Word(root).Deprel, labelRoot)
	}
	return labelRoot
}

// SplitLike splits s where model is split after the given word. The two are
// annotations of one sentence, but their words may differ, so the place is
// found by counting the characters of the text, from whichever end the two
// agree on. A word or multiword token of s that lies across it is cut too.
func SplitLike(s, model *Sentence, after int) (first, second *Sentence, err error) {
	left, _, err := Split(model, after)
	if err != nil {
		return nil, nil, err
	}
	have, want, offset := letters(s), letters(model), len(letters(left))
	exact := true
	switch {
	case len(have) >= offset && slices.Equal(have[:offset], want[:offset]):
	case len(have) >= len(want)-offset && slices.Equal(have[len(have)-len(want)+offset:], want[offset:]):
		offset += len(have) - len(want)
	default:
		offset, exact = offset*len(have)/len(want), false
	}
	s = s.Clone()
	if after = s.boundaryNear(offset, exact); after == 0 {
		return nil, nil, fmt.Errorf("%.40q has no place to split that matches", s.Text())
	}
	return Split(s, after)
}

// boundaryNear returns the word after which the text has offset letters, or
// else the nearest one that a token ends with; 0 if there is only one token.
// With cut set, it first divides the token that lies across the offset.
func (s *Sentence) boundaryNear(offset int, cut bool) int {
	best, bestDistance, end := 0, 0, 0
	for id, w := range s.Surface() {
		start := end
		end += len(squeeze(w.Form))
		if cut && start < offset && offset < end {
			if id.Last == 0 && s.SplitWord(id.Word, skipLetters(w.Form, offset-start)) == nil {
				return id.Word
			}
			if id.Last > 0 && s.runTogether(id.Word, id.Last) == w.Form {
				s.rearrange(func() { s.dissolve(*s.TokenOf(id.Word)) })
				return s.boundaryNear(offset, cut)
			}
		}
		last, distance := max(id.Word, id.Last), max(end-offset, offset-end)
		if last < len(s.Words) && (best == 0 || distance < bestDistance) {
			best, bestDistance = last, distance
		}
	}
	return best
}

// letters returns the characters of the tokens, white space aside.
func letters(s *Sentence) []rune { return squeeze(s.Spell()) }

func squeeze(text string) []rune { return slices.DeleteFunc([]rune(text), unicode.IsSpace) }

// skipLetters returns the offset in text just after n characters that are not white space.
func skipLetters(text string, n int) int {
	for i, r := range text {
		if n == 0 {
			return i
		}
		if !unicode.IsSpace(r) {
			n--
		}
	}
	return len(text)
}

// Join returns one sentence with the words of first and then second; neither
// changes. The root of the second becomes a parataxis dependent of the root of
// the first. The result has the first's sent_id (the original one, for the
// parts of a [Split]) and the comments of both, as [attached.Comments] says.
// Documents are never joined, nor words that are timed in different recordings.
func Join(first, second *Sentence) (*Sentence, error) {
	if _, ok := second.NewDoc(); ok {
		return nil, errors.New("the second sentence begins a new document; remove its newdoc comment to join them")
	}
	if err := cmp.Or(first.checkRoom(len(second.Words)), checkRecordings(first, second)); err != nil {
		return nil, err
	}
	s, tail := first.Clone(), second.Clone()
	Unify([]*Sentence{s, tail})
	n, root := len(s.Words), s.Root()
	s.joinComments(tail)
	if tail.hasAttached() {
		v := tail.view()
		attached.Continue(&s.view().Sentence, &v.Sentence)
		v.store(tail)
	}
	if s.HasEnhanced() || tail.HasEnhanced() {
		s.startEnhanced()
		tail.startEnhanced()
	}

	// Empty nodes before the second's first word follow those after the first's last.
	trailing := 0
	if k := len(s.Empty); k > 0 && s.Empty[k-1].ID.Word == n {
		trailing = s.Empty[k-1].ID.Empty
	}
	move := func(id NodeID) (NodeID, bool) {
		if id.Word == 0 && id.Empty > 0 {
			id.Empty += trailing
		}
		if id != (NodeID{}) {
			id.Word += n
		}
		return id, true
	}
	tail.redirect(move)
	s.Words = append(s.Words, tail.Words...)
	for _, e := range tail.Empty {
		e.ID, _ = move(e.ID)
		s.Empty = append(s.Empty, e)
	}
	for _, t := range tail.Tokens {
		s.Tokens = append(s.Tokens, Multiword{t.First + n, t.Last + n, t.Word})
	}
	if root != 0 {
		s.subordinate(n, root)
	}
	return s, nil
}

// checkRecordings refuses a join after which the times of the second would be read in the recording of the first.
func checkRecordings(first, second *Sentence) error {
	own, _ := first.Meta("sound_url")
	next, _ := second.Meta("sound_url")
	timed := slices.ContainsFunc(second.Words, func(w Word) bool { return w.MiscValue("AlignBegin") != "" })
	if timed && own != "" && next != "" && own != next {
		return errors.New("the two are timed in different recordings; give them one sound_url to join them")
	}
	return nil
}

// subordinate hangs the roots after word n, basic and enhanced, from root.
func (s *Sentence) subordinate(n, root int) {
	for id, w := range s.Nodes() {
		if id.Word <= n {
			continue
		}
		if w.Head == 0 {
			w.Head, w.Deprel = root, labelParataxis
		}
		arcs := s.ArcsTo(id)
		if i := slices.IndexFunc(arcs, func(arc Arc) bool { return arc.Head == NodeID{} }); i >= 0 {
			arcs[i] = Arc{id, NodeID{Word: root}, labelParataxis}
			s.setArcs(id, arcs)
		}
	}
}

// joinComments adds the comments of tail, whose words are about to follow.
func (s *Sentence) joinComments(tail *Sentence) {
	text := s.Text() + tail.Text()
	if s.surfaceOf(len(s.Words)).SpaceAfter() {
		text = s.Text() + " " + tail.Text()
	}
	parts := [2]attached.Part{s.asPart(), tail.asPart()}
	_, last := attached.Speakers(s.speaker())
	next, _ := attached.Speakers(tail.speaker())
	opening := tail.surfaceOf(1)
	if parts[1].NewTurn = last != next && last != "" && next != ""; parts[1].NewTurn {
		opening.Misc = withPair(opening.Misc, attached.NewSpeaker, "Yes")
	}
	united := map[string]bool{}
	for _, comment := range slices.Concat(s.Comments, tail.Comments) {
		key, _ := SplitComment(comment)
		own, _ := s.Meta(key)
		value, _ := tail.Meta(key)
		if _, done := united[key]; done || key == "text" {
			continue
		}
		whole, caveat := attached.Unite(key, own, value, parts)
		if united[key] = whole != ""; whole != "" && whole != own {
			s.SetMeta(key, whole)
		}
		s.caution(caveat)
	}
	for i, comment := range tail.Comments {
		key, value := SplitComment(comment)
		own, shared := s.Meta(key)
		switch {
		case key == "newpar" || key == "newpar id":
			opening.Misc = withPair(opening.Misc, "NewPar", "Yes")
		case united[key] && i == tail.commentIndex(key):
		case !shared:
			s.Comments = append(s.Comments, comment)
		case key == "sent_id":
			if stem, ok := strings.CutSuffix(own, "a"); ok && stem != "" && value == stem+"b" {
				s.SetMeta(key, stem)
			}
		case own != value && key != "text" && key != columnsKey:
			s.Comments = append(s.Comments, comment)
		}
	}
	if _, ok := s.Meta("text"); ok {
		s.SetMeta("text", text)
	}
}

func (s *Sentence) speaker() string {
	id, _ := s.Meta("speaker_id")
	name, _ := s.Meta("speaker")
	return cmp.Or(id, name)
}
