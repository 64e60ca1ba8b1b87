package study

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/metadata"
)

// The labels that name lists give.
const (
	Female = "F"
	Male   = "M"
)

// A NameList counts the women and men who have each first name.
type NameList struct {
	Name   string
	counts map[string]NameCount
}

// A NameCount is what one list says of a name.
type NameCount struct {
	Female int `json:"female"`
	Male   int `json:"male"`
}

// Gender returns the majority, or "" for a tie or an unknown name.
func (c NameCount) Gender() string {
	switch {
	case c.Female > c.Male:
		return Female
	case c.Male > c.Female:
		return Male
	}
	return ""
}

// Ambiguity is the minority's share, from 0 to 0.5; 0 for an unknown name.
func (c NameCount) Ambiguity() float64 { return percent(min(c.Female, c.Male), c.Female+c.Male) / 100 }

// ReadNames reads a list of names with their female and male counts, or with a sex
// and a count as in the yearly files of the US Social Security Administration.
// A folder is read as one list, of its .txt, .csv and .tsv files. Counts are summed.
func ReadNames(name, path string) (*NameList, error) {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, e := range entries {
			if ext := strings.ToLower(filepath.Ext(e.Name())); e.Name()[0] != '.' && (ext == ".txt" || ext == ".csv" || ext == ".tsv") {
				paths = append(paths, filepath.Join(path, e.Name()))
			}
		}
	}
	l := &NameList{name, make(map[string]NameCount)}
	for _, p := range paths {
		sheet, err := metadata.ReadSheet(p)
		if err != nil {
			return nil, err
		}
		if err := l.add(sheet); err != nil {
			return nil, err
		}
	}
	if len(l.counts) == 0 {
		return nil, fmt.Errorf("%s: there are no names in it; %s", path, rowLayout)
	}
	return l, nil
}

var (
	femaleWords = []string{"f", "female", "females", "female count", "women", "girls", "girl"}
	maleWords   = []string{"m", "male", "males", "male count", "men", "boys", "boy"}
)

func (l *NameList) add(sheet *metadata.Sheet) error {
	// With no header, the columns are name, female, male, or else name, sex, count.
	name, first, second, rows := 0, 1, 2, sheet.Rows
	cells := 3 // the fewest that tell a sex from a count
	header, below, err := sheet.Table("name", "first name", "firstname", "given name")
	if err != nil {
		return err
	}
	if header.Cells != nil {
		name, rows = header.Index("name", "first name", "firstname", "given name"), below
		cells = 2
		first, second = header.Index(femaleWords...), header.Index(maleWords...)
		if first < 0 || second < 0 {
			first, second = header.Index("sex", "gender"), header.Index("count", "number", "n", "births")
		}
		if first < 0 || second < 0 {
			return fmt.Errorf("%s:%d: the header needs the columns female and male, or sex and count", sheet.Name, header.Line)
		}
	}
	for _, row := range rows {
		if len(row.Cells) < cells {
			return fmt.Errorf("%s:%d: a cell is missing; %s", sheet.Name, row.Line, rowLayout)
		}
		if err := l.addRow(row.Cell(name), [2]string{row.Cell(first), row.Cell(second)}); err != nil {
			return fmt.Errorf("%s:%d: %w; %s", sheet.Name, row.Line, err, rowLayout)
		}
	}
	return nil
}

const rowLayout = "each row needs a name, a female count and a male count"

// addRow adds a name with its two counts, or with a sex and a count.
func (l *NameList) addRow(name string, counts [2]string) error {
	if name != "" && !strings.ContainsFunc(name, unicode.IsLetter) {
		return fmt.Errorf("%q is not a name", name)
	}
	if indexFold(femaleWords, counts[0]) >= 0 {
		counts = [2]string{counts[1], ""}
	} else if indexFold(maleWords, counts[0]) >= 0 {
		counts[0] = ""
	}
	key := nameKey(name)
	c := l.counts[key]
	for k, sum := range []*int{&c.Female, &c.Male} {
		n, ok := parseCount(counts[k])
		if !ok {
			return fmt.Errorf("%q is not a whole number", counts[k])
		}
		*sum += n
	}
	l.counts[key] = c
	return nil
}

// parseCount reads a whole number, with or without separators between thousands.
// An empty cell is zero.
func parseCount(text string) (int, bool) {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",.' \u00a0\u202f", r) })
	for i, g := range groups {
		if i > 0 && (len(g) != 3 || groups[0] == "0") {
			return 0, false
		}
	}
	n, err := strconv.ParseUint("0"+strings.Join(groups, ""), 10, 40)
	return int(n), err == nil
}

// Lookup returns the counts of a first name in any letter case. Lists often lack
// accents and hyphens, so it then tries without them, and then the part before a hyphen.
func (l *NameList) Lookup(name string) NameCount {
	name = nameKey(name)
	part, _, _ := strings.Cut(name, "-")
	for _, key := range []string{name, plainLetters(name), part, plainLetters(part)} {
		if c, ok := l.counts[key]; ok && key != "" {
			return c
		}
	}
	return NameCount{}
}

func plainLetters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, norm.NFD.String(name))
}
