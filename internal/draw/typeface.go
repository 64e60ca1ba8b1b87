package draw

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	levels "github.com/go-text/typesetting/bidi"
	"golang.org/x/text/unicode/bidi"

	"rehang/internal/report"
)

// A Typeface says how a terminal sets text. The zero value suits most.
type Typeface struct {
	// Method measures a grapheme cluster. It must be the renderer's own,
	// or Hindi and emoji push the columns after them aside.
	Method ansi.Method
	// Reorder draws right-to-left text in visual order,
	// for terminals that leave it as it comes.
	Reorder bool
}

// Width returns the number of columns that Grid.Text gives s.
func (f Typeface) Width(s string) int {
	total := 0
	for _, w := range f.clusters(s) {
		total += w
	}
	return total
}

// Wrap breaks s at spaces into lines of at most width columns.
// A word wider than that is broken wherever it must be.
func (f Typeface) Wrap(s string, width int) []string {
	f.Reorder = false // the lines are reordered when they are drawn
	var lines []string
	line, used := "", 0
	for word := range strings.FieldsSeq(s) {
		if used > 0 && used+1+f.Width(word) > width {
			lines, line, used = append(lines, line), "", 0
		} else if used > 0 {
			line, used = line+" ", used+1
		}
		for text, w := range f.clusters(word) {
			if used > 0 && used+w > width {
				lines, line, used = append(lines, line), "", 0
			}
			line, used = line+text, used+w
		}
	}
	if used > 0 {
		lines = append(lines, line)
	}
	return lines
}

// clusters yields what is drawn for s, from left to right, with its widths.
func (f Typeface) clusters(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		if printableASCII(s) {
			for i := range len(s) {
				if !yield(s[i:i+1], 1) {
					break
				}
			}
			return
		}
		rest := Visible(s)
		if f.Reorder {
			words := strings.TrimSpace(rest) // spaces around them are the layout's, and stay put
			rest = strings.Replace(rest, words, visualOrder(words), 1)
		}
		for rest != "" {
			text, w := ansi.FirstGraphemeCluster(rest, f.Method)
			rest = rest[len(text):]
			if r, _ := utf8.DecodeRuneInString(text); w == 0 || unicode.IsMark(r) {
				// A mark with no base would join the cell before it.
				text = "◌" + text
				w = max(f.Method.StringWidth(text), 1)
			}
			if !yield(text, w) {
				return
			}
		}
	}
}

func printableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// Visible is [report.Safe], and also writes out the characters that take no
// room, which would put a grid out of step with the terminal. The joiners and
// tags that spelling and emoji need are kept.
func Visible(s string) string { return writeOut(report.Safe(s), hidden) }

// writeOut replaces some characters of s with their numbers.
func writeOut(s string, which func(rune) bool) string {
	for at := strings.IndexFunc(s, which); at >= 0; at = strings.IndexFunc(s, which) {
		r, _ := utf8.DecodeRuneInString(s[at:])
		s = strings.ReplaceAll(s, string(r), fmt.Sprintf("<%U>", r))
	}
	return s
}

func hidden(r rune) bool {
	if r < 0x80 || r == '\u200c' || r == '\u200d' || r >= 0xE0020 && r <= 0xE007F {
		return false
	}
	return r == 0xFFFE || r == 0xFFFF || unicode.Is(unicode.Cf, r)
}

// RightToLeft reports whether the first letter of s is written from right to left.
func RightToLeft(s string) bool {
	for _, r := range s {
		switch p, _ := bidi.LookupRune(r); p.Class() {
		case bidi.L:
			return false
		case bidi.R, bidi.AL:
			return true
		}
	}
	return false
}

// visualOrder lays s out by Unicode's bidirectional algorithm, whose rule L2
// reverses each stretch of runs at or above a level, from the highest down.
func visualOrder(s string) string {
	type run struct {
		text  string
		level levels.Level
	}
	text, highest := []rune(s), levels.Level(0)
	segments := new(levels.Paragraph).Segment(text, levels.Neutral)
	runs := make([]run, segments.NumRuns())
	for i := range runs {
		r := segments.Run(i)
		runs[i], highest = (run{string(text[r.Start:r.End]), r.Level}), max(highest, r.Level)
		if !r.IsLeftToRight() {
			runs[i].text = reverse(runs[i].text)
		}
	}
	for level := highest; level > 0; level-- {
		start := 0
		for end := range len(runs) + 1 {
			if end == len(runs) || runs[end].level < level {
				slices.Reverse(runs[start:end])
				start = end + 1
			}
		}
	}
	var b strings.Builder
	for _, r := range runs {
		b.WriteString(r.text)
	}
	return b.String()
}

// reverse turns s round, keeping marks on their letters and mirroring brackets.
func reverse(s string) string {
	var clusters []string
	for s != "" {
		c, _ := ansi.FirstGraphemeCluster(s, ansi.WcWidth)
		s = s[len(c):]
		if utf8.RuneCountInString(c) == 1 {
			c = bidi.ReverseString(c)
		}
		clusters = append(clusters, c)
	}
	slices.Reverse(clusters)
	return strings.Join(clusters, "")
}
