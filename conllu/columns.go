package conllu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Column is one of the ten columns of CoNLL-U.
type Column int

// The columns, in their standard order.
const (
	ID Column = iota
	Form
	Lemma
	UPOS
	XPOS
	Feats
	Head
	Deprel
	Deps
	Misc

	Extra // any column that a CoNLL-U Plus file adds; in a [Columns], Extra+i is the ith
)

var columnNames = []string{"ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"}

// String returns the column's name as the format has it, such as "DEPREL".
func (c Column) String() string {
	if c >= Extra {
		return "extra"
	}
	return columnNames[c]
}

// MarshalText returns the column's name in lower case.
func (c Column) MarshalText() ([]byte, error) { return []byte(strings.ToLower(c.String())), nil }

// UnmarshalText reads a column's name in any case.
func (c *Column) UnmarshalText(name []byte) error {
	i := slices.Index(columnNames, strings.ToUpper(string(name)))
	if i < 0 {
		return fmt.Errorf("%q is not a column; the columns are %s", name, strings.Join(columnNames, ", "))
	}
	*c = Column(i)
	return nil
}

// text returns where w keeps a column of text, and nil for ID and Head.
func (w *Word) text(c Column) *string {
	switch c {
	case Form:
		return &w.Form
	case Lemma:
		return &w.Lemma
	case UPOS:
		return &w.UPOS
	case XPOS:
		return &w.XPOS
	case Feats:
		return &w.Feats
	case Deprel:
		return &w.Deprel
	case Deps:
		return &w.Deps
	case Misc:
		return &w.Misc
	}
	if c >= Extra && int(c-Extra) < len(w.Extra) {
		return &w.Extra[c-Extra]
	}
	return nil
}

// Get returns a column as text; "" if it is unset.
func (w *Word) Get(c Column) string {
	if text := w.text(c); text != nil {
		return *text
	}
	if c == Head && w.Head != NoHead {
		return strconv.Itoa(w.Head)
	}
	return ""
}

// Copy gives w the value that from has in a column. It does not guard the tree.
func (w *Word) Copy(c Column, from *Word) {
	if text := w.text(c); text != nil {
		*text = from.Get(c)
	} else if c == Head {
		w.Head = from.Head
	}
}

// columnsKey is the key of the comment that declares a file's columns.
const columnsKey = "global.columns"

// maxColumns is the most that a file may declare; real ones have under 30.
const maxColumns = 200

// Columns is the layout of a CoNLL-U Plus file. It is immutable, and a nil
// *Columns is the standard layout.
type Columns struct {
	order []Column
	extra []string
}

var standard = &Columns{order: []Column{ID, Form, Lemma, UPOS, XPOS, Feats, Head, Deprel, Deps, Misc}}

// ParseColumns reads the names in a "global.columns" comment.
func ParseColumns(names string) (*Columns, error) {
	c := new(Columns)
	var seen []string
	for name := range strings.FieldsSeq(names) {
		if slices.Contains(seen, name) {
			return nil, fmt.Errorf("%s names %.40s twice", columnsKey, name)
		}
		seen = append(seen, name)
		if len(seen) > maxColumns {
			return nil, fmt.Errorf("%s may name at most %d columns", columnsKey, maxColumns)
		}
		c.add(name)
	}
	if !slices.Contains(c.order, Form) {
		return nil, fmt.Errorf("%s must include FORM", columnsKey)
	}
	return c, nil
}

func (c *Columns) add(name string) {
	i := slices.Index(columnNames, name)
	if i < 0 {
		i = int(Extra) + len(c.extra)
		c.extra = append(c.extra, name)
	}
	c.order = append(c.order, Column(i))
}

func (c *Columns) orStandard() *Columns {
	if c == nil {
		return standard
	}
	return c
}

// Extra returns the names of the columns that are not standard.
func (c *Columns) Extra() []string { return slices.Clone(c.orStandard().extra) }

// String returns the names of the columns, separated by spaces.
func (c *Columns) String() string { return strings.Join(c.names(), " ") }

func (c *Columns) names() []string {
	c = c.orStandard()
	all := slices.Concat(columnNames, c.extra)
	names := make([]string, len(c.order))
	for i, column := range c.order {
		names[i] = all[column]
	}
	return names
}

// union returns c if it has every column of other, and otherwise the standard
// columns followed by the extra ones of both.
func (c *Columns) union(other *Columns) *Columns {
	if c == other {
		return c
	}
	have := c.names()
	if !slices.ContainsFunc(other.names(), func(name string) bool { return !slices.Contains(have, name) }) {
		return c
	}
	u := &Columns{order: slices.Clone(standard.order)}
	for _, name := range slices.Concat(c.Extra(), other.Extra()) {
		if !slices.Contains(u.extra, name) {
			u.add(name)
		}
	}
	return u
}

// Layout returns the columns in which s is written: s.Columns, widened if an
// edit has filled a column that they lack.
func (s *Sentence) Layout() *Columns {
	if s.Columns == nil {
		return nil
	}
	for _, column := range standard.order {
		if slices.Contains(s.Columns.order, column) {
			continue
		}
		for id, w := range s.Rows() {
			if w.Get(column) != "" || column == ID && !id.IsWord() {
				return s.Columns.union(nil)
			}
		}
	}
	return s.Columns
}

// Unify gives the sentences one layout with the columns of them all, so that
// they can stand in one file.
func Unify(sentences []*Sentence) {
	if len(sentences) == 0 {
		return
	}
	all := sentences[0].Layout()
	for _, s := range sentences[1:] {
		all = all.union(s.Layout())
	}
	for _, s := range sentences {
		if s.Columns == all {
			continue
		}
		from, to := s.Columns.orStandard().extra, all.orStandard().extra
		for _, w := range s.Rows() {
			extra := make([]string, len(to))
			for i, value := range w.Extra {
				extra[slices.Index(to, from[i])] = value
			}
			w.Extra = extra
		}
		s.Columns = all
	}
}
