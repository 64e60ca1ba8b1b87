package prose

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// FromMarkdown returns the text of a document, with everything on the line that it was on.
// Each heading, item of a list and cell of a table is a paragraph. Markup, front matter, blocks
// of code and of HTML, images and the addresses behind links are left out.
func FromMarkdown(document string) string {
	frontMatter := regexp.MustCompile(`\A(?:---[ \t]*\n[\pL#"][^\n]*:(?s:.*?)\n(?:---|\.\.\.)|\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+)[ \t]*(?:\n|\z)`).FindString(document)
	w := plainWriter{source: []byte(strings.Repeat("\n", strings.Count(frontMatter, "\n")) + document[len(frontMatter):])}
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote)).Parser()
	_ = ast.Walk(reader.Parse(text.NewReader(w.source)), w.visit) // which never fails
	return w.String()
}

type plainWriter struct {
	strings.Builder
	source []byte
	at     int // the line ends of the source up to here have been written
}

func (w *plainWriter) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if node.Type() == ast.TypeBlock {
		w.WriteRune(paragraphBreak)
		if entering && node.Lines().Len() > 0 {
			w.reach(node.Lines().At(0).Start)
		}
	}
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.Image:
		return ast.WalkSkipChildren, nil
	case *ast.AutoLink:
		w.Write(n.Label(w.source))
	case *ast.RawHTML:
		if bytes.HasPrefix(bytes.ToLower(n.Segments.Value(w.source)), []byte("<br")) {
			w.WriteByte(' ')
		}
	case *ast.Text:
		w.reach(n.Segment.Start)
		value := n.Segment.Value(w.source)
		if !n.IsRaw() {
			value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
		}
		w.Write(bytes.TrimRight(value, "\n"))
		if n.SoftLineBreak() || n.HardLineBreak() {
			w.reach(n.Segment.Stop + bytes.IndexByte(w.source[n.Segment.Stop:], '\n') + 1)
		}
	}
	return ast.WalkContinue, nil
}

// reach writes the line ends of the source up to an offset.
func (w *plainWriter) reach(offset int) {
	if offset > w.at {
		w.WriteString(strings.Repeat("\n", bytes.Count(w.source[w.at:offset], []byte("\n"))))
		w.at = offset
	}
}
