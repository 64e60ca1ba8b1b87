package conllu

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Row returns the word, multiword token or empty node with the given ID, or nil.
func (s *Sentence) Row(id RowID) *Word {
	if id.Last == 0 {
		return s.Node(id.NodeID)
	}
	if t := s.TokenOf(id.Word); t != nil && t.First == id.Word && t.Last == id.Last {
		return &t.Word
	}
	return nil
}

// Set changes one column of a row to what a person typed. The value is trimmed
// and put in Unicode's NFC; "" and "_" unset it. FEATS and DEPS are sorted.
// The "# text" comment follows a form or SpaceAfter, and DEPS follows a label.
//
// Set refuses, and changes nothing for, what would damage the file: a tab or a
// line break, a space where the format allows none, a column that such a row
// does not have. Heads are changed with [Sentence.Attach].
func (s *Sentence) Set(id RowID, column Column, value string) error {
	w := s.Row(id)
	if w == nil {
		return errNoNode(id)
	}
	value, err := cleanValue(column, value)
	switch {
	case err != nil:
		return err
	case column == ID || column == Head:
		return fmt.Errorf("%v is not set as text", column)
	case value == "" && column != Form:
	case id.Last > 0 && column != Form && column != Misc && column != Feats:
		return fmt.Errorf("a multiword token has no %v; its words do", column)
	case id.Empty > 0 && column == Deprel:
		return errors.New("an empty node has no DEPREL; its arcs are in DEPS")
	}
	switch {
	case column == Deprel && id.IsWord():
		_, err = s.Relabel(id.Word, value)
	case column == Deps && id.Last == 0:
		err = s.setDeps(id.NodeID, value)
	case column == Feats:
		w.Feats = SortFeats(value)
	case column == Form && value != w.Form:
		s.rearrange(func() { w.Form = value })
	case column == Misc && (&Word{Misc: value}).SpaceAfter() != w.SpaceAfter():
		s.keepText(func() { *w.text(column) = value })
	default:
		*w.text(column) = value
	}
	return err
}

// SetExtra is [Sentence.Set] for a column that a CoNLL-U Plus file declares.
func (s *Sentence) SetExtra(id RowID, name, value string) error {
	names := s.Columns.Extra()
	w, i := s.Row(id), slices.Index(names, name)
	switch {
	case w == nil:
		return errNoNode(id)
	case i < 0:
		return fmt.Errorf("the file has no column %s", name)
	}
	value, err := cleanValue(Misc, value)
	if err != nil {
		return err
	}
	extra := make([]string, len(names))
	copy(extra, w.Extra)
	extra[i], w.Extra = value, extra
	return nil
}

func (s *Sentence) setDeps(id NodeID, deps string) error {
	var arcs []Arc
	for _, item := range splitItems(deps) {
		arc, ok := parseArc(id, item)
		if !ok {
			return fmt.Errorf("%q is not an enhanced arc such as 4:nsubj", item)
		}
		if err := s.checkArc(arc); err != nil {
			return err
		}
		arcs = append(arcs, arc)
	}
	if len(arcs) > 0 {
		s.startEnhanced()
	}
	s.Node(id).Deps = ""
	s.setArcs(id, arcs)
	return nil
}

// SetComments replaces the comments. It drops blank lines and gives "# " to a
// line that lacks its '#'.
func (s *Sentence) SetComments(lines []string) error {
	var comments []string
	for _, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\n\r\x00") {
			return fmt.Errorf("the comment %.40q is not one line of text", line)
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		if line[0] != '#' {
			line = "# " + line
		}
		if key, _ := SplitComment(line); key == columnsKey && !slices.Contains(s.Comments, line) {
			return fmt.Errorf("%s describes the whole file, and cannot be changed in one sentence", columnsKey)
		}
		comments = append(comments, line)
	}
	s.Comments = comments
	return nil
}

// cleanValue returns typed text as a column holds it.
func cleanValue(column Column, value string) (string, error) {
	value = strings.TrimSpace(value)
	if err := checkValue(column, value); err != nil {
		return "", err
	}
	switch {
	case column == Form && value == "":
		return "", errors.New("a word needs a form")
	case column != Form && value == "_":
		return "", nil
	}
	return norm.NFC.String(value), nil
}

func checkValue(column Column, value string) error {
	switch {
	case !utf8.ValidString(value):
		return fmt.Errorf("%.40q is not UTF-8 text", value)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fmt.Errorf("%.40q has a tab, a line break or another control character, which no column can hold", value)
	case column != Form && column != Lemma && column != Misc && strings.ContainsFunc(value, unicode.IsSpace):
		return fmt.Errorf("%.40q has a space, which %v cannot hold", value, column)
	}
	return nil
}
