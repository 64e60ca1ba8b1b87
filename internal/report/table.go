// Package report prints results: as aligned tables for a terminal, as JSON, as
// TSV files for a spreadsheet, and as one HTML page that needs no network.
//
// Text is passed in raw. Each writer escapes it for its own medium, so a word
// of the corpus never becomes a terminal command, a formula or markup.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Table is rows of text and numbers under an optional title and header.
type Table struct {
	Title string
	Note  string // printed below the rows
	// Brief limits the rows that a terminal gets: 0 is all, and below 0 a Report
	// leaves the table out. TSV and the page always have every row.
	Brief  int
	header []string
	rows   [][]Cell
}

// A Cell is one value of a table. Add makes cells from plain values.
type Cell struct {
	text   string // for people
	exact  string // for TSV, if the cell is a single number
	number bool
}

// NewTable returns an empty table. The title and the header may be empty.
func NewTable(title string, header ...string) *Table {
	return &Table{Title: title, header: header}
}

// Add appends a row. An int is printed with thousands separators, a float64 or
// Number with two decimals, nil as nothing, and anything else as text. Columns
// that hold numbers are aligned to the right.
func (t *Table) Add(values ...any) {
	row := make([]Cell, max(len(values), len(t.header)))
	for i, v := range values {
		switch v := v.(type) {
		case nil:
		case Cell:
			row[i] = v
		case int:
			row[i] = Cell{text: Int(v), exact: strconv.Itoa(v), number: true}
		case float64:
			row[i] = Fixed(v, 2)
		case Number:
			row[i] = Fixed(float64(v), 2)
		default:
			row[i] = Cell{text: fmt.Sprint(v)}
		}
	}
	t.rows = append(t.rows, row)
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Fixed is a number shown with the given decimals. TSV keeps all its digits.
func Fixed(x float64, decimals int) Cell {
	if !defined(x) {
		return Cell{text: "–", exact: "NA", number: true}
	}
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return Cell{text: text, exact: strconv.FormatFloat(x, 'f', -1, 64), number: true}
}

// Signed is a difference: Fixed with two decimals, and a plus sign if positive.
func Signed(x float64) Cell {
	c := Fixed(x, 2)
	if defined(x) && x > 0 {
		c.text = "+" + c.text
	}
	return c
}

// Range is an interval, such as "91.20 to 93.45".
func Range(low, high float64, decimals int) Cell {
	if !defined(low) || !defined(high) {
		return Fixed(math.NaN(), 0)
	}
	return Cell{text: Fixed(low, decimals).text + " to " + Fixed(high, decimals).text, number: true}
}

// String returns the cell as a terminal shows it, before escaping.
func (c Cell) String() string { return c.text }

// Int formats n with thousands separators.
func Int(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count formats n with a noun whose plural takes an s: "1 word", "1,674 words".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

// numeric reports, for each column, whether it holds a number.
func (t *Table) numeric() []bool {
	numeric := make([]bool, len(t.header))
	for _, row := range t.rows {
		for i, c := range row {
			if i == len(numeric) {
				numeric = append(numeric, false)
			}
			numeric[i] = numeric[i] || c.number
		}
	}
	return numeric
}

// grid returns the header, if there is one, and the rows, each cell through text.
func (t *Table) grid(text func(Cell) string) [][]string {
	var grid [][]string
	if len(t.header) > 0 {
		line := make([]string, len(t.header))
		for i, h := range t.header {
			line[i] = text(Cell{text: h})
		}
		grid = append(grid, line)
	}
	for _, row := range t.rows {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = text(c)
		}
		grid = append(grid, line)
	}
	return grid
}

// String returns the table aligned for a terminal, ending in a newline.
func (t *Table) String() string {
	shown := *t
	if 0 < t.Brief && t.Brief < len(t.rows) {
		shown.rows = t.rows[:t.Brief]
	}
	numeric := t.numeric()
	grid := shown.grid(func(c Cell) string { return Safe(c.text) })
	widths := make([]int, len(numeric))
	for _, line := range grid {
		for i, s := range line {
			widths[i] = max(widths[i], ansi.StringWidthWc(s))
		}
	}
	margin := "" // see unquoted
	if slices.ContainsFunc(grid, func(line []string) bool { return len(line) > 0 && strings.HasPrefix(line[0], `"`) }) {
		margin = " "
	}
	var b strings.Builder
	if t.Title != "" {
		b.WriteString(unquoted(Safe(t.Title)) + "\n")
	}
	for _, line := range grid {
		for i, s := range line {
			pad := strings.Repeat(" ", widths[i]-ansi.StringWidthWc(s))
			if numeric[i] {
				line[i] = pad + s
			} else {
				line[i] = s + pad
			}
		}
		b.WriteString(strings.TrimRight(margin+strings.Join(line, "  "), " ") + "\n")
	}
	if more := len(t.rows) - len(shown.rows); more > 0 {
		b.WriteString("… and " + Int(more) + " more\n")
	}
	if t.Note != "" {
		b.WriteString(wrap(t.Note))
	}
	return b.String()
}

// wrap folds a paragraph for a terminal of the usual width.
func wrap(text string) string { return unquoted(ansi.WordwrapWc(Safe(text), 79, "")) + "\n" }

// unquoted puts a space before each line that begins with a quotation mark. Text for a
// terminal may be saved and opened in a spreadsheet, where that would swallow the next lines.
func unquoted(text string) string { return strings.ReplaceAll("\n"+text, "\n\"", "\n \"")[1:] }

// WriteText writes the table aligned for a terminal.
func (t *Table) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

// WriteTSV writes the header and the rows with unrounded numbers. Text that a
// spreadsheet would run as a formula gets a leading apostrophe.
func (t *Table) WriteTSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, line := range t.grid(func(c Cell) string { return cmp.Or(c.exact, Field(c.text)) }) {
		_, _ = out.WriteString(strings.Join(line, "\t") + "\n") // Flush has the error
	}
	return out.Flush()
}

// Field returns text as a cell of TSV. It is [Inert], and it is quoted if it has a
// quotation mark, from which a reader would otherwise run on through tabs and lines.
func Field(text string) string {
	if text = Inert(text); strings.Contains(text, `"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// Inert returns text that a spreadsheet shows and does not run.
func Inert(text string) string {
	text = Safe(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
