package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A Report is a sequence of paragraphs, tables, plots and excerpts. A terminal
// gets the paragraphs and tables; the page gets everything.
type Report struct {
	Title  string // of the page
	blocks []block
}

// A block has one of its fields set.
type block struct {
	Text     string
	Table    *Table
	Plot     *Plot
	HeatMap  *HeatMap
	Excerpts *Excerpts
}

// Say adds a paragraph.
func (r *Report) Say(format string, args ...any) {
	r.blocks = append(r.blocks, block{Text: fmt.Sprintf(format, args...)})
}

// Table adds a table, unless it has no rows.
func (r *Report) Table(t *Table) {
	if t.Len() > 0 {
		r.blocks = append(r.blocks, block{Table: t})
	}
}

// Plot adds a plot, unless it has no rows.
func (r *Report) Plot(p *Plot) {
	if len(p.rows) > 0 {
		r.blocks = append(r.blocks, block{Plot: p})
	}
}

// HeatMap adds a heat map, unless it has no rows.
func (r *Report) HeatMap(h *HeatMap) {
	if len(h.Rows) > 0 {
		r.blocks = append(r.blocks, block{HeatMap: h})
	}
}

// Excerpts adds a list of sentences, folded until it is opened or linked to.
func (r *Report) Excerpts(e *Excerpts) { r.blocks = append(r.blocks, block{Excerpts: e}) }

// Excerpts are sentences that show something.
type Excerpts struct {
	Title  string
	Anchor int // what a cell of a heat map links to; from 1
	Lines  []Excerpt
}

// An Excerpt is a sentence with one word marked.
type Excerpt struct {
	ID                  string
	Before, Word, After string
	Note                string
}

// ExcerptAt marks the word with the given ID, counting from 1, and shows so many
// words on each side.
func ExcerptAt(forms []string, id, context int) Excerpt {
	first, end := max(id-1-context, 0), min(id+context, len(forms))
	e := Excerpt{Before: strings.Join(forms[first:id-1], " "), Word: forms[id-1], After: strings.Join(forms[id:end], " ")}
	if first > 0 {
		e.Before = "… " + e.Before
	}
	if end < len(forms) {
		e.After += " …"
	}
	return e
}

// Text returns the sentence with the word in brackets.
func (e Excerpt) Text() string {
	return strings.TrimSpace(e.Before + " [" + e.Word + "] " + e.After)
}

// WriteText writes the paragraphs and tables for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var parts []string
	for _, b := range r.blocks {
		switch {
		case b.Text != "":
			parts = append(parts, wrap(b.Text))
		case b.Table != nil && b.Table.Brief >= 0:
			parts = append(parts, b.Table.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// Save writes the page, if path ends in .html. Otherwise path is a folder, which
// gets the page as report.html and each table as a TSV file named for its title.
// Save returns the path of the page. It has write write each file.
func (r *Report) Save(path string, write func(path string, fill func(io.Writer) error) error) (string, error) {
	if IsPage(path) {
		return path, write(path, r.WriteHTML)
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return "", err
	}
	used := make(map[string]int)
	for _, b := range r.blocks {
		if b.Table == nil {
			continue
		}
		name := fileName(b.Table.Title)
		used[name]++
		if used[name] > 1 {
			name += fmt.Sprint("_", used[name])
		}
		if err := write(filepath.Join(path, name+".tsv"), b.Table.WriteTSV); err != nil {
			return "", err
		}
	}
	page := filepath.Join(path, "report.html")
	return page, write(page, r.WriteHTML)
}

// IsPage reports whether Save takes path for a page and not a folder.
func IsPage(path string) bool { return strings.EqualFold(filepath.Ext(path), ".html") }

// fileName makes a name of the first few words of a title, up to any comma.
func fileName(title string) string {
	title, _, _ = strings.Cut(strings.ToLower(title), ",")
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "summary"
	}
	return string(name[:min(len(name), 48)])
}
