package conllu

import (
	"slices"
	"strings"
)

// An Inventory is the columns, and the kinds of comment and row, that occur
// anywhere in a file. Tools drop what they do not know, so what is missing
// throughout was not deleted by anyone. The zero value is empty.
type Inventory struct {
	columns       [Extra]bool
	tokens, empty bool
	sentences     int
	names         map[string]int // how many sentences have each extra column, and after a '#' each kind of comment
}

// Add notes what a sentence has.
func (inv *Inventory) Add(s *Sentence) {
	if inv.names == nil {
		inv.names = map[string]int{}
	}
	inv.sentences++
	kinds := make([]string, 0, 8)
	for _, comment := range s.Comments {
		if kind := commentKind(comment); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
			inv.names[kind]++
		}
	}
	inv.tokens, inv.empty = inv.tokens || len(s.Tokens) > 0, inv.empty || len(s.Empty) > 0
	for c := Form; c < Extra; c++ {
		for i := 0; i < len(s.Words) && !inv.columns[c]; i++ {
			inv.columns[c] = s.Words[i].Get(c) != ""
		}
	}
	for i := range s.Tokens {
		inv.columns[Misc] = inv.columns[Misc] || s.Tokens[i].Misc != ""
	}
	for _, name := range s.Columns.orStandard().extra {
		inv.names[name]++
	}
}

// commentKind returns a comment's key. Comments in free text are all of one kind.
func commentKind(comment string) string {
	key, value := SplitComment(comment)
	if value == "" && !strings.HasPrefix(key, "new") {
		return "#"
	}
	return "#" + key
}

// Include adds all that other has.
func (inv *Inventory) Include(other *Inventory) {
	if inv.names == nil {
		inv.names = map[string]int{}
	}
	inv.sentences += other.sentences
	for c, has := range other.columns {
		inv.columns[c] = inv.columns[c] || has
	}
	inv.tokens, inv.empty = inv.tokens || other.tokens, inv.empty || other.empty
	for name, n := range other.names {
		inv.names[name] += n
	}
}

// Throughout reports whether there are several sentences, and each has a comment of this one's kind.
func (inv *Inventory) Throughout(comment string) bool {
	return inv.sentences > 1 && inv.names[commentKind(comment)] == inv.sentences
}

// Restore returns s, a sentence of the file, with all that from has and the whole
// file lacks. DEPS follows the arcs of s. If nothing was dropped it returns s itself.
func (inv *Inventory) Restore(s, from *Sentence) *Sentence {
	var had Inventory
	had.Add(from)
	if inv.covers(&had) {
		return s
	}
	restored, dropped := (&merger{take: func(c Conflict) bool { return c.Theirs != "" || !inv.lacks(c, s, from) }}).merge(from, from, s)
	if len(dropped) == 0 {
		return s
	}
	restored.Line = s.Line
	return restored
}

// DropsNothing reports whether one sentence's text has the comments and rows of
// another's, and a value wherever that has one, so that no Inventory would restore anything.
func DropsNothing(text, from string) bool {
	for was := range strings.Lines(from) {
		rest, same := strings.CutPrefix(text, was)
		if !same {
			var row string
			if row, rest, _ = strings.Cut(text, "\n"); was[0] == '#' || !fills(row, strings.TrimSuffix(was, "\n")) {
				return false
			}
		}
		text = rest
	}
	return text == ""
}

// fills reports whether a row has the ID of another, and a value wherever that has one.
func fills(row, other string) bool {
	for first := true; other != ""; first = false {
		var is, was string
		is, row, _ = strings.Cut(row, "\t")
		was, other, _ = strings.Cut(other, "\t")
		if is != was && (first || is == "_" || is == "") {
			return false
		}
	}
	return row == ""
}

func (inv *Inventory) covers(other *Inventory) bool {
	for c, has := range other.columns {
		if has && !inv.columns[c] {
			return false
		}
	}
	for name := range other.names {
		if inv.names[name] == 0 {
			return false
		}
	}
	return (inv.tokens || !other.tokens) && (inv.empty || !other.empty)
}

// lacks reports whether the file has nothing of the kind that s has lost in a cell.
func (inv *Inventory) lacks(c Conflict, s, from *Sentence) bool {
	switch {
	case c.IsComment():
		return inv.names[commentKind(c.Ours)] == 0
	case c.Column == Extra:
		return inv.names[c.Name] == 0
	case c.Column != ID:
		return !inv.columns[c.Column]
	case c.Row.Empty > 0:
		return !inv.empty && !inv.columns[Deps]
	case c.Row.Last > 0: // whoever unmakes a token makes its words spell the text
		_, hasText := s.Meta("text")
		return !inv.tokens && s.Spell() != from.Spell() && (!hasText || s.Spell() != s.Text())
	}
	return false
}
