package search

import (
	"strconv"
	"strings"

	"rehang/converter/penn"
	"rehang/converter/tregex"
	"rehang/internal/report"
)

// A PennFormat says how to write the matches of a Tregex pattern.
type PennFormat struct {
	Show   []string // the names of the nodes to write, if not the pattern's first
	Whole  bool     // write the whole tree
	Words  bool     // without brackets
	Indent bool     // on several lines
	TSV    bool     // for a file or a pipe, and not for a terminal
}

// Printer returns what writes the matches in a file.
func (f PennFormat) Printer(file string) tregex.Printer {
	return func(out []byte, t *penn.Tree, n *penn.Node, matches []tregex.Match) []byte {
		place := f.cell(file + ":" + strconv.Itoa(t.Line) + ":")
		if f.Whole {
			n = t.Root
		}
		for _, match := range matches {
			out = append(out, place...)
			if len(f.Show) == 0 {
				out = f.appendNode(out, n)
			}
			for _, name := range f.Show {
				out = f.appendNode(out, match.Named[name])
			}
			out = append(out, '\n')
		}
		return out
	}
}

func (f PennFormat) cell(text string) string {
	if f.TSV && !f.Indent {
		return report.Field(text)
	}
	return report.Safe(text)
}

func (f PennFormat) appendNode(out []byte, n *penn.Node) []byte {
	switch {
	case n == nil:
		return append(out, "\t_"...)
	case f.Words:
		return append(append(out, '\t'), f.cell(strings.Join(n.Words(), " "))...)
	case f.Indent:
		for line := range strings.SplitSeq(n.Indented(80), "\n") {
			out = append(append(out, '\n'), report.Safe(line)...)
		}
		return out
	}
	return append(append(out, '\t'), f.cell(n.String())...)
}
