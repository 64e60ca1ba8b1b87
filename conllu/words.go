package conllu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rehang/conllu/attached"
)

// The edits in this file change which words there are. Each checks first and
// then changes; keeps IDs, heads, DEPS, SpaceAfter, "# text" and all that is
// attached to the words in step; and leaves a tree if it found one.

// SplitWord cuts word id in two at a byte offset in its form, dropping any
// space there. The part that is likelier to be the stem keeps the annotation, and
// the other becomes its dependent, labelled "dep". The text does not change.
func (s *Sentence) SplitWord(id, at int) error {
	if err := cmp.Or(s.checkWord(id), s.checkRoom(1)); err != nil {
		return err
	}
	form := s.Word(id).Form
	if at <= 0 || at >= len(form) || !utf8.RuneStart(form[at]) {
		return fmt.Errorf("%q can be split only between two of its characters", form)
	}
	left, right := strings.TrimSpace(form[:at]), strings.TrimSpace(form[at:])
	if left == "" || right == "" {
		return fmt.Errorf("%q has only space on one side of that place", form)
	}
	s.restructure(func() fate {
		first, stem := Word{Form: left, Head: NoHead}, id+1
		t := s.TokenOf(id)
		first.setSpaceAfter(t != nil || left+right != form)
		s.Word(id).Form = right
		s.insert(id, first, id+1)
		if t != nil {
			t.First = min(t.First, id)
		}
		if attached.FirstIsStem(left, right, s.Word(id+1).Lemma) {
			s.swapAnnotation(id, id+1)
			stem = id
		}
		return shifted(id, 1).except(id, id, id+1, stem)
	})
	return nil
}

// swapAnnotation makes two words change places in all but their forms and spacing.
func (s *Sentence) swapAnnotation(a, b int) {
	x, y := *s.Word(a), *s.Word(b)
	*s.Word(a), *s.Word(b) = y, x
	s.Word(a).Form, s.Word(b).Form = x.Form, y.Form
	s.Word(a).takeSpacing(&x)
	s.Word(b).takeSpacing(&y)
	s.redirect(func(id NodeID) (NodeID, bool) {
		if id.Empty == 0 && (id.Word == a || id.Word == b) {
			id.Word = a + b - id.Word
		}
		return id, true
	})
}

// InsertWord adds a word after the given one, or at the start for 0. It depends
// on its neighbour, labelled "dep". Between two words of a multiword token it
// joins the token, and the text does not change.
func (s *Sentence) InsertWord(after int, form string) error {
	if after != 0 {
		if err := s.checkWord(after); err != nil {
			return err
		}
	}
	form, err := cleanValue(Form, form)
	if err = cmp.Or(err, s.checkRoom(1)); err != nil {
		return err
	}
	s.restructure(func() fate {
		w, head := Word{Form: form, Head: NoHead}, after
		if after == 0 {
			head = 2
		}
		if s.tokenAcross(after) == nil {
			s.makeRoom(after, &w)
		}
		s.insert(after+1, w, head)
		return shifted(after+1, 1)
	})
	return nil
}

// checkRoom refuses more words than could be read back.
func (s *Sentence) checkRoom(more int) error {
	if len(s.Words)+more > MaxWords {
		return fmt.Errorf("a sentence may have at most %d words", MaxWords)
	}
	return nil
}

// makeRoom sets the spaces on both sides of w, which is to follow word after.
// Punctuation that touched a word there touches the new one, and text that is
// written without spaces gets none.
func (s *Sentence) makeRoom(after int, w *Word) {
	pieces := s.pieces()
	spaced := len(pieces) < 3 || slices.ContainsFunc(pieces[:len(pieces)-1], func(p piece) bool { return p.space })
	if after == 0 {
		w.setSpaceAfter(spaced)
		return
	}
	previous := s.surfaceOf(after)
	closed := !previous.SpaceAfter()
	opens := closed && after < len(s.Words) && isPunctuation(previous.Form) && !isPunctuation(s.Word(after+1).Form)
	closes := strings.Trim(w.Form, ".,;:!?)]") == ""
	w.setSpaceAfter(!closed || opens && spaced)
	previous.setSpaceAfter(spaced && !opens && !closes)
}

// insert adds w as word id. It is attached to head, a new ID, unless that word
// is itself unattached.
func (s *Sentence) insert(id int, w Word, head int) {
	s.shift(id, 1)
	s.Words = slices.Insert(s.Words, id-1, w)
	if s.hasWord(head) && s.Word(head).Head != NoHead {
		s.SetArc(id, head, labelDep)
	}
}

// JoinWords makes one word of word id and the next. The one that is higher in
// the tree keeps its annotation and takes the other's dependents. The text does
// not change, so a space between the two stays in the form.
func (s *Sentence) JoinWords(id int) error {
	if err := s.checkWord(id); err != nil {
		return err
	}
	if id == len(s.Words) {
		return fmt.Errorf("word %d is the last, and has none to join", id)
	}
	token := s.tokenAcross(id)
	if t := cmp.Or(s.TokenOf(id), s.TokenOf(id+1)); t != token {
		return errInToken(t)
	}
	s.restructure(func() fate {
		first, second := *s.Word(id), *s.Word(id + 1)
		kept, lost := id, id+1
		if s.outranks(lost, kept) {
			kept, lost = lost, kept
		}
		w, other := s.Word(kept), *s.Word(lost)
		gap := ""
		if token == nil && first.SpaceAfter() {
			gap = " "
		}
		if first.lemmaIsForm() && second.lemmaIsForm() {
			w.Lemma = first.Lemma + gap + second.Lemma
		}
		w.Form = first.Form + gap + second.Form
		if token != nil && token.Last-token.First == 1 {
			w.Form = token.Form
		}
		w.Misc = withMissing(w.Misc, other.Misc)
		w.takeSpacing(&second)
		s.remove(lost, kept)
		return shifted(id+1, -1)
	})
	return nil
}

func (w *Word) lemmaIsForm() bool { return strings.EqualFold(w.Lemma, w.Form) }

// outranks reports whether word a is attached, and higher in the tree than b.
func (s *Sentence) outranks(a, b int) bool {
	switch {
	case s.Dominates(a, b):
		return true
	case s.Dominates(b, a) || s.Word(a).Head == NoHead:
		return false
	}
	if x, y := isPunctuation(s.Word(a).Form), isPunctuation(s.Word(b).Form); x != y && s.Word(b).Head != NoHead {
		return y
	}
	return s.Word(b).Head == NoHead || s.depth(a) < s.depth(b)
}

// DeleteWord removes word id from the sentence and its text. Its dependents go
// to its head; those of the root go to the likeliest of them, the new root.
func (s *Sentence) DeleteWord(id int) error {
	if err := s.checkWord(id); err != nil {
		return err
	}
	if len(s.Words) == 1 {
		return errors.New("the only word of a sentence cannot be deleted")
	}
	s.restructure(func() fate {
		w := s.Word(id)
		heir := w.Head
		if below := s.dependents(id); len(below) > 0 && (heir <= 0 || heir == id) {
			heir = s.likeliestHead(below)
			s.SetArc(heir, w.Head, w.Deprel)
		}
		t := s.TokenOf(id)
		if t != nil && t.First == t.Last {
			s.dissolve(*t)
			t = nil
		}
		switch {
		case t == nil && id > 1:
			s.closeGap(id)
		case t != nil && s.runTogether(t.First, t.Last) == t.Form:
			t.Form = s.runTogether(t.First, id-1) + s.runTogether(id+1, t.Last)
		}
		s.remove(id, heir)
		return shifted(id, -1).except(id, 0, 0, 0)
	})
	return nil
}

// closeGap sets the one space that is left when word id goes.
func (s *Sentence) closeGap(id int) {
	previous, w := s.surfaceOf(id-1), s.Word(id)
	switch {
	case id == len(s.Words):
		previous.setSpaceAfter(w.SpaceAfter())
	case isPunctuation(w.Form):
		previous.setSpaceAfter(previous.SpaceAfter() || w.SpaceAfter())
	default:
		previous.setSpaceAfter(previous.SpaceAfter() && w.SpaceAfter())
	}
}

// remove takes word id out. What referred to it refers to heir, if that is
// another word.
func (s *Sentence) remove(id, heir int) {
	s.redirect(func(node NodeID) (NodeID, bool) {
		if node != (NodeID{Word: id}) {
			return node, true
		}
		return NodeID{Word: heir}, heir > 0 && heir != id
	})
	if heir > 0 && s.Word(heir).Head == heir {
		s.Word(heir).Head = NoHead
	}
	t := s.TokenOf(id)
	opened := t != nil && t.First == id
	s.shift(id, -1)
	s.Words = slices.Delete(s.Words, id-1, id)
	if opened {
		t.First = id
	}
	s.SortDeps()
	if t != nil && t.First == t.Last {
		s.dissolve(*t)
	}
}

// Goeswith marks word id as the rest of the word before it, which a stray
// space has split. The first part stands for the whole: it takes the place of
// whichever part was higher in the tree, and all the dependents. If the
// sentence has UPOS tags, the other columns are set as UD requires: Typo=Yes
// and the whole lemma on the first part, and only the tag X on the later one.
func (s *Sentence) Goeswith(id int) error {
	if err := s.checkWord(id); err != nil {
		return err
	}
	if id == 1 {
		return errors.New("the first word cannot continue another")
	}
	if t := s.tokenAcross(id - 1); t != nil {
		return errInToken(t)
	}
	if !s.surfaceOf(id - 1).SpaceAfter() {
		return fmt.Errorf("no space comes before %q; join the two words instead", s.Word(id).Form)
	}
	first := id - 1
	if w := s.Word(first); w.Deprel == labelGoeswith && 0 < w.Head && w.Head < first {
		first = w.Head
	}
	s.restructure(func() fate {
		whole, part := s.Word(first), s.Word(id)
		carries := s.outranks(id, first)
		if slices.ContainsFunc(s.Words, func(w Word) bool { return w.UPOS != "" }) {
			mergeColumns(whole, part, carries, s.runTogether(first, id-1))
		}
		if carries {
			whole.Head, whole.Deprel, whole.Deps = part.Head, part.Deprel, part.Deps
		}
		enhanced := s.HasEnhanced()
		s.redirect(func(node NodeID) (NodeID, bool) {
			if node == (NodeID{Word: id}) {
				node.Word = first
			}
			return node, true
		})
		if whole.Head == first {
			whole.Head = NoHead
		}
		part.Head, part.Deprel, part.Deps = first, labelGoeswith, ""
		if enhanced {
			s.addBasicArc(id)
			s.SortDeps()
		}
		return unmoved
	})
	return nil
}

// mergeColumns moves the morphology of a later part of a word to its first
// part, whose form so far is spelled.
func mergeColumns(whole, part *Word, carries bool, spelled string) {
	if (carries || whole.UPOS == "X") && part.UPOS != "X" && part.UPOS != "" {
		whole.UPOS, whole.Feats = part.UPOS, part.Feats
	}
	switch {
	case part.Deprel == labelGoeswith && part.Lemma == "": // merged before
	case strings.EqualFold(whole.Lemma, spelled):
		whole.Lemma += cmp.Or(part.Lemma, part.Form)
	case carries && whole.Lemma != "":
		whole.Lemma = strings.ToLower(spelled) + cmp.Or(part.Lemma, part.Form)
	}
	whole.Feats = withPair(whole.Feats, "Typo", "Yes")
	part.Lemma, part.UPOS, part.Feats = "", "X", ""
}

// InsertEmpty adds an empty node after the given node (the zero ID for the
// start) and returns its ID. It depends on the root word in the enhanced graph,
// labelled "dep"; a sentence with no such graph gets a copy of its basic tree.
func (s *Sentence) InsertEmpty(after NodeID, form string) (NodeID, error) {
	if after != (NodeID{}) && s.Node(after) == nil {
		return NodeID{}, errNoNode(after)
	}
	form, err := cleanValue(Form, cmp.Or(form, "_"))
	if err != nil {
		return NodeID{}, err
	}
	s.startEnhanced()
	id := NodeID{after.Word, after.Empty + 1}
	at, _ := s.searchEmpty(id)
	arc := Arc{Head: NodeID{Word: s.Root()}, Label: labelDep}
	if arc.Head.Word == 0 {
		arc.Label = labelRoot
	}
	s.replacingEmpty(at, 0, 1, func() {
		// Until it is numbered, the node has an ID that nothing refers to.
		s.Empty = slices.Insert(s.Empty, at, EmptyNode{NodeID{after.Word, -1}, Word{Form: form, Head: NoHead, Deps: arc.String()}})
		s.shift(1, 0)
	})
	return id, nil
}

// DeleteEmpty removes an empty node and its arcs. Words that hung only from it
// get their basic arc back.
func (s *Sentence) DeleteEmpty(id NodeID) error {
	i := s.emptyIndex(id)
	if i < 0 {
		return errNoNode(id)
	}
	s.replacingEmpty(i, 1, 0, func() {
		s.keepConnected(func() {
			s.Empty = slices.Delete(s.Empty, i, i+1)
			s.shift(1, 0)
		})
	})
	return nil
}

// DropEnhanced removes the enhanced graph: all DEPS, and the empty nodes.
func (s *Sentence) DropEnhanced() {
	for i := range s.Words {
		s.Words[i].Deps = ""
	}
	if len(s.Empty) > 0 {
		s.replacingEmpty(0, len(s.Empty), 0, func() { s.Empty = nil })
	}
}

func (s *Sentence) restructure(edit func() fate) {
	s.carrying(func() (words fate) {
		s.keepText(func() { s.keepConnected(func() { words = edit() }) })
		return words
	})
}

// rearrange is restructure for an edit that leaves the words and their arcs where they are.
func (s *Sentence) rearrange(edit func()) {
	s.carrying(func() fate {
		s.keepText(edit)
		return unmoved
	})
}
