package metadata

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
)

// A Sheet is a table as a spreadsheet saves it, less its empty rows.
type Sheet struct {
	Name      string
	Separator rune
	Rows      []Row
}

// A Row is the cells of one record, without the space around them.
type Row struct {
	Line  int
	Cells []string
}

// Cell returns cell i, or "" if the row is shorter.
func (r Row) Cell(i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

// Index returns the first cell that is one of the names, or -1. Letter case is
// ignored, and spaces, hyphens and underscores are alike.
func (r Row) Index(names ...string) int {
	return slices.IndexFunc(r.Cells, func(cell string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return columnKey(cell) == columnKey(name) })
	})
}

func columnKey(name string) string {
	parts := strings.FieldsFunc(match.Fold(name), func(r rune) bool { return strings.ContainsRune(" \u00a0-_", r) })
	return strings.TrimPrefix(strings.Join(parts, "_"), metaPrefix)
}

// ReadSheet reads a file whose cells are separated by tabs, semicolons, commas or bars.
func ReadSheet(path string) (*Sheet, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseSheet(files.Name(path), text)
}

func parseSheet(name, text string) (*Sheet, error) {
	sheet := &Sheet{Name: name, Separator: separatorOf(text)}
	err := sheet.readQuoted(text)
	if err != nil && sheet.Separator == '\t' {
		// Most programs write TSV with no quoting: there a quotation mark is text.
		sheet.Rows, err = nil, nil
		for i, line := range strings.Split(text, "\n") {
			sheet.add(i+1, strings.Split(line, "\t"))
		}
	}
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w; put the cell in quotation marks and double those inside it", name, bad.StartLine, bad.Err)
	}
	return sheet, err
}

// separatorOf returns the separator that gives the most lines one width.
func separatorOf(text string) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord = separator, -1
		widths := make(map[int]int)
		for range 200 {
			if cells, err := r.Read(); err == nil && len(cells) > 1 {
				widths[len(cells)]++
				if widths[len(cells)] > most {
					best, most = separator, widths[len(cells)]
				}
			}
		}
	}
	return best
}

func (s *Sheet) readQuoted(text string) error {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = s.Separator, -1, s.Separator != '\t'
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		s.add(line, cells)
	}
}

func (s *Sheet) add(line int, cells []string) {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	if slices.ContainsFunc(cells, isSet) {
		s.Rows = append(s.Rows, Row{line, cells})
	}
}

// Table finds the header, which is the first row that has one of the names
// beside another cell, and returns it with the rows below. Rows above are titles.
// With no such row, the header has no cells. A row that goes on past the header
// is an error, since its cells may all have slipped.
func (s *Sheet) Table(names ...string) (header Row, rows []Row, err error) {
	at := slices.IndexFunc(s.Rows, func(r Row) bool {
		i := r.Index(names...)
		return i >= 0 && (slices.ContainsFunc(r.Cells[:i], isSet) || slices.ContainsFunc(r.Cells[i+1:], isSet))
	})
	if at < 0 {
		return Row{}, nil, nil
	}
	header, rows = s.Rows[at], s.Rows[at+1:]
	for _, r := range rows {
		if width := len(header.Cells); len(r.Cells) > width && slices.ContainsFunc(r.Cells[width:], isSet) {
			return Row{}, nil, fmt.Errorf("%s:%d: this row has more cells than the header on line %d; name every column, and put quotation marks around a cell that holds %q",
				s.Name, r.Line, header.Line, s.Separator)
		}
	}
	return header, rows, nil
}

// join overwrites values from the column named key, if the sheet has one.
func (s *Sheet) join(values []string, corpus []*conllu.Sentence, docs []Document, key string) error {
	header, rows, err := s.Table(key)
	if header.Cells == nil {
		return err
	}
	column := header.Index(key)
	idColumn, ids := findIDs(header, rows, corpus, docs)
	if ids == nil {
		return fmt.Errorf("%s:%d: no column has ids of this corpus; add one with its sent_ids, its document ids, or the values of a comment such as speaker_id",
			s.Name, header.Line)
	}
	if idColumn == column {
		return nil // the key is what the sheet is joined by
	}
	byID := make(map[string]Row)
	spelling := make(map[string]string) // "f" and "F" are one value, spelt as first seen
	for _, r := range rows {
		id, value := match.Fold(r.Cell(idColumn)), r.Cell(column)
		if id == "" || value == "" {
			continue
		}
		if first, seen := byID[id]; seen && match.Fold(first.Cell(column)) != match.Fold(value) {
			return fmt.Errorf("%s:%d: %q has the %s %q here and %q on line %d; keep one", s.Name, r.Line, r.Cell(idColumn), key, value, first.Cell(column), first.Line)
		}
		byID[id] = r
		if folded := match.Fold(value); spelling[folded] == "" {
			spelling[folded] = value
		}
	}
	for i, id := range ids {
		if r, ok := byID[match.Fold(id)]; ok {
			values[i] = spelling[match.Fold(r.Cell(column))]
		}
	}
	return nil
}

// findIDs returns the column that names the most sentences, and the name of each
// sentence in its terms: a sent_id, a document id, or a comment of the same key.
func findIDs(header Row, rows []Row, corpus []*conllu.Sentence, docs []Document) (column int, ids []string) {
	sentIDs, docIDs := make([]string, len(corpus)), make([]string, len(corpus))
	for i, s := range corpus {
		sentIDs[i] = s.ID()
	}
	fill(docIDs, docs, func(id string) string { return id })
	known := Row{Cells: keys(corpus)}
	most, mostDistinct := 0, 0
	for c, name := range header.Cells {
		candidates := [][]string{sentIDs, docIDs}
		if k := known.Index(name); k >= 0 {
			candidates = append(candidates, declared(corpus, docs, known.Cells[k]))
		}
		cells := make(map[string]bool)
		for _, r := range rows {
			cells[match.Fold(r.Cell(c))] = true
		}
		for _, candidate := range candidates {
			found, distinct := 0, make(map[string]bool)
			for _, id := range candidate {
				if id = match.Fold(id); id != "" && cells[id] {
					found++
					distinct[id] = true
				}
			}
			// An id tells rows apart, where a column such as genre only covers them.
			if len(distinct) > mostDistinct || len(distinct) == mostDistinct && found > most {
				column, ids, most, mostDistinct = c, candidate, found, len(distinct)
			}
		}
	}
	return column, ids
}
