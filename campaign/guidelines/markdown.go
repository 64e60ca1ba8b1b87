package guidelines

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"rehang/internal/draw"
	"rehang/internal/report"
)

// WriteMarkdown writes the manual as CommonMark with GitHub's tables. Trees are drawn in characters.
func (m *Manual) WriteMarkdown(w io.Writer) error {
	d := &markdown{show: m.show}
	d.block("# " + inline(m.Title))
	d.text(m.Preface)
	d.block("## Labels")
	var rows []string
	for _, e := range m.Labels {
		rows = append(rows, fmt.Sprintf("| %s | %s | %s | %d |", inline(e.Name), inline(e.Title), report.Int(e.Words), len(e.Rulings)))
	}
	d.block("| Label | Meaning | In the gold | Rulings |\n|---|---|--:|--:|\n" + strings.Join(rows, "\n"))
	d.entries(m.Labels)
	if d.section("Constructions", len(m.Constructions)) {
		d.entries(m.Constructions)
	}
	if d.section("Other rulings", len(m.Rulings)) {
		d.rulings("###", m.Rulings)
	}
	if rows = nil; d.section("Parts of speech", len(m.Tags)) {
		for _, t := range m.Tags {
			rows = append(rows, fmt.Sprintf("| %s | %s | %s |", inline(t.Name), report.Int(t.Words), inline(strings.Join(t.Forms, " "))))
		}
		d.block("| Tag | In the gold | Commonest words |\n|---|--:|---|\n" + strings.Join(rows, "\n"))
	}
	if rows = nil; d.section("Rules that are checked", len(m.Rules)) {
		for _, r := range m.Rules {
			rows = append(rows, fmt.Sprintf("| %s | %s | %v |", inline(r.Name), inline(r.Message), r.Severity))
		}
		d.block("| Rule | What it asks | Kind |\n|---|---|---|\n" + strings.Join(rows, "\n"))
	}
	d.section("Changes of standard", len(m.Changes))
	for _, c := range m.Changes {
		d.text(c.Summary)
		d.code(c.Rules)
	}
	_, err := io.WriteString(w, strings.Join(d.blocks, "\n\n")+"\n")
	return err
}

// A markdown is a document being written.
type markdown struct {
	blocks []string
	show   []string
}

func (d *markdown) block(markup string) { d.blocks = append(d.blocks, markup) }

// section begins one, if it has anything in it.
func (d *markdown) section(title string, items int) bool {
	if items > 0 {
		d.block("## " + title)
	}
	return items > 0
}

func (d *markdown) text(raw string) {
	for _, p := range paragraphs(raw) {
		d.block(inline(p))
	}
}

// code writes text between fences that nothing in it can close.
func (d *markdown) code(raw string) {
	fence := "```"
	for strings.Contains(raw, fence) {
		fence += "`"
	}
	if raw != "" {
		d.block(fence + "text\n" + report.SafeLines(strings.TrimRight(raw, "\n")) + "\n" + fence)
	}
}

func (d *markdown) entries(all []Entry) {
	for _, e := range all {
		heading := e.Name
		if e.Title != "" {
			heading += " (" + e.Title + ")"
		}
		d.block("### " + inline(heading))
		d.text(e.Guideline)
		for _, p := range paragraphs(e.Example) {
			d.block("> " + inline(p))
		}
		d.examples(e.Examples)
		d.rulings("####", e.Rulings)
	}
}

func (d *markdown) rulings(level string, all []Ruling) {
	for _, r := range all {
		d.block(fmt.Sprintf("%s Ruling %d, on %s", level, r.Number, inline(r.Subject())))
		d.text(r.Text)
		for _, request := range [][2]string{{"It covers:", r.Pattern}, {"It rules out:", r.Against}} {
			if request[1] != "" {
				d.block(request[0])
				d.code(request[1])
			}
		}
		d.block("*" + inline(r.Byline()) + "*")
		d.examples(r.Examples)
	}
}

// widest is how many columns a tree may take with its arcs over the words. A wider one has a word to a row.
const widest = 100

func (d *markdown) examples(all []Example) {
	for _, e := range all {
		caption := inline(e.Tree.Text())
		if translation := e.Translation(); translation != "" {
			caption += " ‘" + inline(translation) + "’"
		}
		if e.Word > 0 {
			caption += " → **" + inline(e.Arc()) + "**"
		}
		d.block(caption + " (" + inline(e.Source()) + ")")
		drawn := draw.Lines(e.Tree, draw.PrintOptions{Arcs: true, Show: d.show})
		tooWide := func(line string) bool { return draw.Typeface{}.Width(line) > widest }
		if draw.RightToLeft(e.Tree.Text()) || slices.ContainsFunc(strings.Split(drawn, "\n"), tooWide) {
			drawn = draw.Lines(e.Tree, draw.PrintOptions{Show: d.show})
		}
		d.code(drawn)
	}
}

var (
	// markup finds what could begin emphasis, code, a link, HTML, a table's cell, an entity, a
	// formula or a heading, and what GitHub would take for an address, a mention or an emoji.
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#$@]|:[/\\w+-]+:|://|(?i:www)\\.")
	// opening finds what would make a list or a rule of a line.
	opening = regexp.MustCompile(`^(\d*)([-+=.)])`)
)

// inline makes raw text of one line stand for itself.
func inline(raw string) string {
	text := markup.ReplaceAllStringFunc(report.Safe(strings.TrimSpace(raw)), func(found string) string {
		if len(found) == 1 {
			return `\` + found
		}
		return strings.NewReplacer(":", `\:`, ".", `\.`, "_", `\_`).Replace(found)
	})
	if m := opening.FindStringSubmatch(text); m != nil && (m[1] == "") != strings.ContainsAny(m[2], ".)") {
		return m[1] + `\` + text[len(m[1]):]
	}
	return text
}
