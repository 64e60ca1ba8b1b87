package guidelines

import (
	_ "embed"
	"encoding/hex"
	"html/template"
	"io"
	"regexp"

	"rehang/internal/draw"
	"rehang/internal/report"
)

//go:embed manual.html
var pageSource string

var notInAnchors = regexp.MustCompile(`[^A-Za-z0-9:]`)

// anchor returns an id for a label that is its alone, and that stays the same from one manual to the next.
func anchor(label string) string {
	return "label-" + notInAnchors.ReplaceAllStringFunc(label, func(char string) string { return "-" + hex.EncodeToString([]byte(char)) + "-" })
}

// WriteHTML writes the manual as one page, with no script and nothing to fetch.
func (m *Manual) WriteHTML(w io.Writer) error {
	page, err := template.New("manual").Funcs(template.FuncMap{
		"safe": report.Safe, "lines": report.SafeLines, "int": report.Int, "paragraphs": paragraphs, "anchor": anchor,
		"language": func() string { return m.Language },
		"rtl":      func(e Example) bool { return draw.RightToLeft(e.Tree.Text()) },
		"svg": func(e Example) template.HTML {
			return template.HTML(draw.InlineSVG(e.Tree, e.Word, m.show...)) //nolint:gosec // draw escapes all text
		},
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, m)
}
