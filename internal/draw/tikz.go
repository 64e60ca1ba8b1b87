package draw

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"rehang/conllu"
)

// TikZBegin and TikZEnd make a LaTeX document of what [TikZ] returns.
const (
	TikZEnd   = "\n\\end{document}\n"
	TikZBegin = `\documentclass{article}
% Compile with lualatex or xelatex, and a font that has them, for scripts other than Latin.
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\usepackage{tikz-dependency}
\newsavebox\tree
% A tree that is wider than the page is shrunk to fit.
\newenvironment{fitted}{\begin{lrbox}\tree}{\end{lrbox}%
  \par\bigskip\noindent\ifdim\wd\tree>\linewidth\resizebox{\linewidth}{!}{\usebox\tree}\else\usebox\tree\fi\par}
\pagestyle{empty}
\begin{document}
`
)

// TikZ returns a tree as a dependency environment of the tikz-dependency
// package, which can be pasted into a paper. Each [Attribute] to show has a line under the words.
func TikZ(s *conllu.Sentence, show ...string) []byte {
	f, w := newFigure(s, show), new(bytes.Buffer)
	rows := make([][]string, 2+len(show))
	for _, n := range f.nodes {
		rows[0] = append(rows[0], "{"+tex(n.Word.Form)+"}")
		for i, note := range f.notes(n) {
			rows[1+i] = append(rows[1+i], `{\scriptsize `+tex(note)+"}")
		}
	}
	fmt.Fprintf(w, "\n%% %s\n\\begin{fitted}\n\\begin{dependency}\n  \\begin{deptext}[column sep=1.2em]\n", tex(f.caption))
	for _, row := range rows {
		fmt.Fprintf(w, "    %s \\\\\n", strings.Join(row, ` \& `))
	}
	fmt.Fprint(w, "  \\end{deptext}\n")
	const lane = 3 // ex
	for _, i := range f.roots {
		fmt.Fprintf(w, "  \\deproot[edge height=%dex]{%d}{%s}\n", lane*(f.lanesOver+2), i+1, tex(f.nodes[i].Word.Deprel))
	}
	edges := func(spans []span, options string) {
		for _, s := range spans {
			fmt.Fprintf(w, "  \\depedge[%sedge height=%dex]{%d}{%d}{%s}\n", options, lane*s.lane, s.head+1, s.dep+1, tex(s.label))
		}
	}
	edges(f.over, "")
	edges(f.under, "edge below, edge style={densely dashed}, ")
	fmt.Fprint(w, "\\end{dependency}\n\\end{fitted}\n")
	return w.Bytes()
}

// tex makes s plain text in TeX. Characters go by number because \& parts the words of a deptext.
func tex(s string) string {
	// TeX's fonts lack the pictures by which Visible would show control characters.
	s = writeOut(s, unicode.IsControl)
	const ligating = "-`',<>!?" // -- would be a dash, and !` an inverted mark
	var b strings.Builder
	var last rune
	for _, r := range Visible(s) {
		if strings.ContainsRune(ligating, last) && strings.ContainsRune(ligating, r) {
			b.WriteString(`\/`)
		}
		last = r
		if strings.ContainsRune(`\{}$&#^_%~<>|`, r) {
			fmt.Fprintf(&b, `\symbol{%d}`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
