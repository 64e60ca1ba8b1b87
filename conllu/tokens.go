package conllu

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// TokenOf returns the multiword token that word id is part of, or nil.
func (s *Sentence) TokenOf(id int) *Multiword {
	i := sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].Last >= id })
	if i < len(s.Tokens) && s.Tokens[i].First <= id {
		return &s.Tokens[i]
	}
	return nil
}

// surfaceOf returns the row that stands in the text for word id.
func (s *Sentence) surfaceOf(id int) *Word {
	if t := s.TokenOf(id); t != nil {
		return &t.Word
	}
	return s.Word(id)
}

// tokenAcross returns the multiword token that holds both word id and the next, or nil.
func (s *Sentence) tokenAcross(id int) *Multiword {
	if t := s.TokenOf(id); t != nil && id < t.Last {
		return t
	}
	return nil
}

// SetSpaceAfter says whether a space follows word id, or the multiword token
// that it ends. The "# text" comment follows.
func (s *Sentence) SetSpaceAfter(id int, space bool) error {
	if err := s.checkWord(id); err != nil {
		return err
	}
	if t := s.tokenAcross(id); t != nil {
		return errInToken(t)
	}
	s.keepText(func() { s.surfaceOf(id).setSpaceAfter(space) })
	return nil
}

// MakeToken makes the words first to last one multiword token, whose form is
// theirs run together. To get "du" over "de le", split the word, make the
// token and then set the two forms: the token keeps its own.
func (s *Sentence) MakeToken(first, last int) error {
	if first >= last {
		return fmt.Errorf("a multiword token needs two words or more, not %d-%d", first, last)
	}
	for _, id := range []int{first, last} {
		if err := s.checkWord(id); err != nil {
			return err
		}
	}
	at := 0
	for i, t := range s.Tokens {
		if t.Last < first {
			at = i + 1
		} else if t.First <= last {
			return errInToken(&t)
		}
	}
	token := Multiword{first, last, Word{Form: s.runTogether(first, last), Head: NoHead}}
	if strings.ContainsFunc(token.Form, unicode.IsSpace) {
		return fmt.Errorf("%q has a space, which a multiword token cannot hold", token.Form)
	}
	s.rearrange(func() {
		token.takeSpacing(s.Word(last))
		for id := first; id <= last; id++ {
			s.Word(id).takeSpacing(&Word{})
		}
		s.Tokens = slices.Insert(s.Tokens, at, token)
	})
	return nil
}

// UnmakeToken removes the multiword token that word id is part of. If its
// words spell it, the text stays the same; if not, they stand in the text
// with spaces between them.
func (s *Sentence) UnmakeToken(id int) error {
	t := s.TokenOf(id)
	if t == nil {
		return fmt.Errorf("word %d is not part of a multiword token", id)
	}
	s.rearrange(func() { s.dissolve(*t) })
	return nil
}

// dissolve removes a token, and hands its spacing down to its words.
func (s *Sentence) dissolve(t Multiword) {
	spelled := s.runTogether(t.First, t.Last) == t.Form
	for id := t.First; id < t.Last; id++ {
		s.Word(id).setSpaceAfter(!spelled)
	}
	last := s.Word(t.Last)
	last.takeSpacing(&t.Word)
	for name, value := range Pairs(t.Misc) {
		if value == "" { // an item that is no attribute
			last.Misc = withMissing(last.Misc, name)
		}
	}
	s.Tokens = slices.DeleteFunc(s.Tokens, func(other Multiword) bool { return other.First == t.First })
}

func (s *Sentence) runTogether(first, last int) string {
	var form strings.Builder
	for id := first; id <= last; id++ {
		form.WriteString(s.Word(id).Form)
	}
	return form.String()
}

func errInToken(t *Multiword) error {
	return fmt.Errorf("words %d-%d are the multiword token %q; unmake it first", t.First, t.Last, t.Form)
}

func isPunctuation(form string) bool {
	return !strings.ContainsFunc(form, func(r rune) bool { return !unicode.IsPunct(r) })
}

// A piece is a token as the text has it.
type piece struct {
	form  string
	space bool // SpaceAfter
}

func (s *Sentence) pieces() []piece {
	pieces := make([]piece, 0, len(s.Words))
	for _, w := range s.Surface() {
		pieces = append(pieces, piece{w.Form, w.SpaceAfter()})
	}
	return pieces
}

// gaps returns the white space that text has after each piece, and false if
// the pieces do not spell it.
func gaps(text string, pieces []piece) ([]string, bool) {
	gaps := make([]string, len(pieces))
	for i, p := range pieces {
		rest, ok := strings.CutPrefix(text, p.form)
		if !ok {
			return nil, false
		}
		text = strings.TrimLeftFunc(rest, unicode.IsSpace)
		gaps[i] = rest[:len(rest)-len(text)]
	}
	return gaps, text == ""
}

// keepText runs an edit and makes the same change in the "# text" comment.
// Away from the edit the text keeps its own spacing, which may be richer than
// SpaceAfter. A text that the tokens did not spell beforehand may be the only
// record of the original, so it is left for the validator to report.
func (s *Sentence) keepText(edit func()) {
	before := s.pieces()
	edit()
	s.respell(before)
}

// respell brings up to date a text that spelled other tokens.
func (s *Sentence) respell(before []piece) {
	after := s.pieces()
	text, _ := s.Meta("text")
	old, spelled := gaps(text, before)
	if !spelled || slices.Equal(before, after) {
		return
	}
	same := 0
	for same < min(len(before), len(after)) && before[same].form == after[same].form {
		same++
	}
	var spelling strings.Builder
	for i, p := range after {
		spelling.WriteString(p.form)
		was := i // the piece that ended here before the edit, if any
		if i >= same {
			was += len(before) - len(after)
		}
		switch {
		case i == len(after)-1:
		case (i < same || was >= same) && was < len(before)-1 && before[was].space == p.space:
			spelling.WriteString(old[was])
		case p.space:
			spelling.WriteByte(' ')
		}
	}
	if spelling.String() != text {
		s.SetMeta("text", spelling.String())
	}
}
