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
}

// Printer returns what writes the matches in a file.
func (f PennFormat) Printer(file string) tregex.Printer {
	file = report.Safe(file)
	return func(out []byte, t *penn.Tree, n *penn.Node, matches []tregex.Match) []byte {
		if f.Whole {
			n = t.Root
		}
		for _, match := range matches {
			out = append(strconv.AppendInt(append(append(out, file...), ':'), int64(t.Line), 10), ':')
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

func (f PennFormat) appendNode(out []byte, n *penn.Node) []byte {
	switch {
	case n == nil:
		return append(out, "\t_"...)
	case f.Words:
		return append(append(out, '\t'), report.Safe(strings.Join(n.Words(), " "))...)
	case f.Indent:
		for line := range strings.SplitSeq(n.Indented(80), "\n") {
			out = append(append(out, '\n'), report.Safe(line)...)
		}
		return out
	}
	return append(append(out, '\t'), report.Safe(n.String())...)
}
