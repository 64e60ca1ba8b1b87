package conllu

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// takeRow reads the line of a word, a multiword token or an empty node.
func (r *Reader) takeRow(line string) {
	layout := r.columns.orStandard()
	if r.ends = fieldEnds(line, r.ends[:0]); len(r.ends) != len(layout.order) {
		r.refuseColumns(line, len(layout.order))
		return
	}
	// The row is read in the place of the next word, since nearly all are words.
	s := &r.s
	s.Words = append(s.Words, Word{})
	w := &s.Words[len(s.Words)-1]
	idText, head := r.readColumns(line, layout, w)
	id, ok := RowID{NodeID: NodeID{Word: len(s.Words)}}, true
	if idText != "" || slices.Contains(layout.order, ID) {
		id, ok = parseRowID(idText)
	}
	if !ok || !id.IsWord() {
		s.Words = s.Words[:len(s.Words)-1]
	}
	if !ok {
		r.refuseID(idText)
		return
	}
	if w.Head, ok = number(head); !ok {
		w.Head = NoHead
		if head != "" {
			r.noteSpace(Head, head)
			r.refuse(headCheck(id, "invalid-head"), `word %v %.40q: head %.40q is not a word's ID, 0 or "_"`, id, w.Form, head)
		}
	}
	switch {
	case id.Last > 0:
		r.placeToken(Multiword{id.Word, id.Last, *w})
	case id.Empty > 0:
		r.placeEmpty(EmptyNode{id.NodeID, *w})
	case id.Word != len(s.Words):
		r.refuseSequence(id.Word)
	case id.Word > MaxWords:
		r.refuse("too-long", "a sentence may have at most %d words; divide it with a blank line", MaxWords)
	}
}

// readColumns fills the columns of w that are text, and returns the other two.
// The head is "" if it is unset.
func (r *Reader) readColumns(line string, layout *Columns, w *Word) (id, head string) {
	// In the order of the standard columns.
	targets := [...]*string{&id, &w.Form, &w.Lemma, &w.UPOS, &w.XPOS, &w.Feats, &head, &w.Deprel, &w.Deps, &w.Misc}
	if len(layout.extra) > 0 {
		w.Extra = make([]string, len(layout.extra))
	}
	start := 0
	for i, column := range layout.order {
		field := line[start:r.ends[i]]
		start = r.ends[i] + 1
		if field == "" && column != ID {
			r.tidyEmpty(column)
			field = "_"
		}
		switch {
		case field == "_" && column > Form:
		case column < Extra:
			*targets[column] = field
		default:
			w.Extra[column-Extra] = field
		}
	}
	return id, head
}

func (r *Reader) tidyEmpty(column Column) {
	r.tidy("empty-column", `an empty column, where "_" is meant`)
	if column == XPOS && r.Exhaustive {
		r.tidy("empty-string-in-xpos", "XPOS is empty")
	}
}

// fieldEnds appends the offset of each tab in line, and then its length. Fields
// are too short for IndexByte to pay, so it finds the tabs of eight bytes at a time.
// Past maxColumns it may leave some out.
func fieldEnds(line string, ends []int) []int {
	const ones, low7 = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	at := 0
	for at+8 <= len(line) {
		if len(ends) > maxColumns {
			return ends
		}
		base, tabs := at, uint64(0) // a bit for each of up to 64 bytes
		for ; at+8 <= len(line) && at-base < 64; at += 8 {
			b := line[at : at+8]
			x := '\t'*ones ^ (uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
				uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56)
			zeros := ^((x&low7 + low7) | x | low7)                         // the top bit of each zero byte
			tabs |= (zeros >> 7 * 0x0102040810204080 >> 56) << (at - base) // gathered into one byte
		}
		for ; tabs != 0; tabs &= tabs - 1 {
			ends = append(ends, base+bits.TrailingZeros64(tabs))
		}
	}
	for ; at < len(line); at++ {
		if line[at] == '\t' {
			ends = append(ends, at)
		}
	}
	return append(ends, len(line))
}

// refuseSequence refuses a sentence for the first word ID that is out of place.
func (r *Reader) refuseSequence(id int) {
	switch {
	case r.highest > 0:
	case id == 1:
		r.refuse("word-id-sequence", "word IDs start again at 1; if a new sentence begins here, put a blank line before it")
	default:
		r.refuse("word-id-sequence", "word %d stands where word %d should", id, len(r.s.Words))
	}
	r.highest = max(r.highest, id)
}

// headCheck names a bad HEAD. Only words may have one at all.
func headCheck(id RowID, forWord string) string {
	switch {
	case id.Last > 0:
		return "mwt-nonempty-field"
	case id.Empty > 0:
		return "empty-node-nonempty-field"
	}
	return forWord
}

// noteSpace tells a validator of white space in a column that is not kept as text.
func (r *Reader) noteSpace(column Column, field string) {
	if r.Exhaustive && strings.ContainsFunc(field, unicode.IsSpace) {
		r.tidy("invalid-whitespace", column.String()+" cannot hold a space")
	}
}

func parseRowID(text string) (RowID, bool) {
	if word, ok := number(text); ok {
		return RowID{NodeID: NodeID{Word: word}}, word > 0
	}
	if from, to, isRange := strings.Cut(text, "-"); isRange {
		first, firstOK := number(from)
		last, lastOK := number(to)
		return RowID{NodeID{Word: first}, last}, firstOK && lastOK && first > 0 && last > 0
	}
	node, ok := ParseNodeID(text)
	return RowID{NodeID: node}, ok
}

func (r *Reader) placeToken(t Multiword) {
	s := &r.s
	switch {
	case t.Last < t.First:
		r.refuse("reversed-word-interval", "the range %d-%d runs backwards", t.First, t.Last)
	case r.highest > 0: // with the words out of sequence, its place cannot be judged
	case t.First != len(s.Words)+1:
		r.refuse("misplaced-word-interval", "the range %d-%d must stand just before word %[1]d", t.First, t.Last)
	case len(s.Tokens) > 0 && t.First <= s.Tokens[len(s.Tokens)-1].Last:
		r.refuse("overlapping-word-intervals", "the range %d-%d overlaps the one before it", t.First, t.Last)
	default:
		s.Tokens = append(s.Tokens, t)
	}
}

func (r *Reader) placeEmpty(e EmptyNode) {
	s := &r.s
	want := NodeID{len(s.Words), 1}
	if n := len(s.Empty); n > 0 && s.Empty[n-1].ID.Word == want.Word {
		want.Empty += s.Empty[n-1].ID.Empty
	}
	switch {
	case r.highest > 0:
	case e.ID != want:
		r.refuse("misplaced-empty-node", "empty node %v stands where %v should", e.ID, want)
	case len(s.Tokens) > 0 && s.Tokens[len(s.Tokens)-1].First > want.Word:
		r.refuse("misplaced-empty-node", "empty node %v must stand before the range line above it", e.ID)
	default:
		s.Empty = append(s.Empty, e)
	}
}

// checkReferences refuses heads and ranges that point past the last word.
func (r *Reader) checkReferences() {
	s, n := &r.s, len(r.s.Words)
	line := s.Line + len(s.Comments)
	for id, w := range s.Rows() {
		if w.Head > n {
			r.refuseAt(line, headCheck(id, "unknown-head"), "word %v %.40q: head %d is past the last word (%d)", id, w.Form, w.Head, n)
			w.Head = NoHead
		}
		line++
	}
	if r.highest > n {
		r.refuseAt(line-1, "word-interval-out", "there is a word %d, but only %d words", r.highest, n)
	}
	if len(s.Tokens) > 0 {
		if t := s.Tokens[len(s.Tokens)-1]; t.Last > n {
			r.refuseAt(line-1, "word-interval-out", "the range %d-%d goes past the last word (%d)", t.First, t.Last, n)
		}
	}
}

func (r *Reader) refuseID(text string) {
	check := "invalid-word-id"
	if text == "" || text[0] < '0' || text[0] > '9' {
		check = "invalid-line"
	} else {
		r.noteSpace(ID, text)
	}
	r.refuse(check, "%.40q is not an ID such as 7, 7-8 or 7.1%s", text, spreadsheetHint(text))
}

// spreadsheetHint says how a line that begins so was spoilt, if a spreadsheet did it.
func spreadsheetHint(text string) string {
	_, month, _ := strings.Cut(text, "-")
	switch {
	case strings.HasPrefix(text, `"#`):
		return "; a spreadsheet has put quotation marks around cells, so save it again without them"
	case len(month) == 3 && unicode.IsUpper(rune(month[0])):
		return "; a spreadsheet has taken a range for a date, so load the columns there as text"
	}
	return ""
}

// refuseColumns names the likeliest reason for a wrong number of columns.
func (r *Reader) refuseColumns(line string, want int) {
	have := 1 + strings.Count(line, "\t")
	found := fmt.Sprintf("%d columns, not %d", have, want)
	if have == 1 {
		found = fmt.Sprintf("1 column, not %d", want)
	}
	switch {
	case strings.Contains(line, "\x00"):
		r.refuse("invalid-encoding", notText)
	case strings.Contains(line, "\r"):
		r.refuse("number-of-columns", bareCR)
	case (have == 1 || r.Exhaustive && r.columns == nil) && (line[0] < '0' || line[0] > '9'):
		r.refuse("invalid-line", "%.40q is not a word line, a comment or a blank line%s", line, spreadsheetHint(line))
	case have == 1 && max(strings.Count(line, ";"), strings.Count(line, ",")) >= want-1:
		r.refuse("number-of-columns", "%s; this is CSV, so save it as tab-delimited text", found)
	case have == 1 && len(strings.Fields(line)) > 1:
		r.refuse("number-of-columns", "%s; columns are separated by tabs, not spaces", found)
	case have < want && r.lines.ended && runTogether(line, want) != "":
		r.refuse("number-of-columns", "%s; in %.40q a space stands between two columns", found, runTogether(line, want))
	case have < want && !r.lines.ended:
		r.refuse("number-of-columns", "%s; the file is cut off in the middle of this line", found)
	case have == 7 && r.columns == nil && len(r.s.Words) == 0:
		r.refuse("number-of-columns", `%s; if this is CoreNLP's conll format, begin the file with "# %s = ID FORM LEMMA XPOS CORENLP:NER HEAD DEPREL"`, found, columnsKey)
	case have < want && len(r.s.Words) == 0:
		r.refuse("number-of-columns", `%s; write "_" for each unset one, or name the file's columns in a first line "# %s = ID FORM ..."`, found, columnsKey)
	case have < want:
		r.refuse("number-of-columns", `%s; write "_" for each unset one`, found)
	case strings.Count(strings.TrimRight(line, "\t "), "\t") < want:
		r.refuse("number-of-columns", "%s; remove the tab at the end of the line", found)
	case len(strings.FieldsFunc(line, func(c rune) bool { return c == '\t' })) == want:
		r.refuse("number-of-columns", "%s; remove one of the two tabs that stand together", found)
	default:
		r.refuse("number-of-columns", `%s; declare extra columns in a first line "# %s = ID FORM ..."`, found, columnsKey)
	}
}

// runTogether returns the field in which a line that lacks columns has a space for a
// tab, or "". A form or a gloss may have spaces of its own, so the spaces must make
// the count exact and stand beside a number, a tag or "_".
func runTogether(line string, want int) string {
	if len(strings.Fields(line)) != want {
		return ""
	}
	isColumn := func(text string) bool {
		_, isNumber := number(text)
		return isNumber || text == "_" || text == "" || text == strings.ToUpper(text) && text != strings.ToLower(text)
	}
	for field := range strings.SplitSeq(line, "\t") {
		if strings.Contains(field, " ") && slices.ContainsFunc(strings.Split(field, " "), isColumn) {
			return field
		}
	}
	return ""
}
