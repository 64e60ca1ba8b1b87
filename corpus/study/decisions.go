package study

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"rehang/corpus/metadata"
	"rehang/internal/files"
	"rehang/internal/report"
)

// SetAside is the decision that an author field is to have no label.
const SetAside = "none"

// Decisions are a person's labels for author fields, kept in a sheet with the
// columns author and label. Its other columns and its titles are preserved.
type Decisions struct {
	path          string
	sheet         *metadata.Sheet
	author, label int            // columns
	rows          map[string]int // by author
}

// OpenDecisions reads the sheet at path. With create, it need not be there yet.
func OpenDecisions(path string, create bool) (*Decisions, error) {
	sheet, err := metadata.ReadSheet(path)
	if create && errors.Is(err, fs.ErrNotExist) || err == nil && len(sheet.Rows) == 0 {
		sheet, err = &metadata.Sheet{Separator: '\t', Rows: []metadata.Row{{Cells: []string{"author", "label"}}}}, nil
		if strings.EqualFold(filepath.Ext(path), ".csv") {
			sheet.Separator = ','
		}
	}
	if err != nil {
		return nil, err
	}
	header, rows, err := sheet.Table("author")
	if err != nil {
		return nil, err
	}
	d := &Decisions{path, sheet, header.Index("author"), header.Index("label", "gender", "sex", "author_gender"), make(map[string]int)}
	if d.label < 0 {
		return nil, fmt.Errorf("%s:%d: it needs a header with the columns author and label", path, max(header.Line, 1))
	}
	for i, row := range rows {
		key := decisionKey(row.Cell(d.author))
		if first, seen := d.rows[key]; seen && key != "" && shorten(sheet.Rows[first].Cell(d.label)) != shorten(row.Cell(d.label)) {
			return nil, fmt.Errorf("%s:%d: %q has another label on line %d; keep one", path, row.Line, row.Cell(d.author), sheet.Rows[first].Line)
		}
		d.rows[key] = len(sheet.Rows) - len(rows) + i
	}
	return d, nil
}

// decisionKey is the same for a field and for the cell that it is written as.
func decisionKey(field string) string { return nameKey(report.Inert(field)) }

// Get returns the decision on an author field, or "". d may be nil.
func (d *Decisions) Get(field string) string {
	if d == nil || field == "" {
		return ""
	}
	i, ok := d.rows[decisionKey(field)]
	if !ok {
		return ""
	}
	label := d.sheet.Rows[i].Cell(d.label)
	if strings.EqualFold(label, SetAside) {
		return SetAside
	}
	return label
}

// Set records a decision, or with "" withdraws it, and saves the sheet.
func (d *Decisions) Set(field, label string) error {
	key := decisionKey(field)
	if _, ok := d.rows[key]; !ok {
		d.rows[key], d.sheet.Rows = len(d.sheet.Rows), append(d.sheet.Rows, metadata.Row{})
	}
	row := &d.sheet.Rows[d.rows[key]]
	before := row.Cells
	row.Cells = slices.Concat(before, make([]string, max(d.author+1, d.label+1, len(before))-len(before)))
	row.Cells[d.author], row.Cells[d.label] = report.Inert(field), label
	err := files.Write(d.path, func(w io.Writer) error {
		out := csv.NewWriter(w)
		out.Comma = d.sheet.Separator
		for _, r := range d.sheet.Rows {
			_ = out.Write(r.Cells) // Error has it
		}
		out.Flush()
		return out.Error()
	})
	if err != nil {
		row.Cells = before
	}
	return err
}
