package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"

	"rehang/internal/draw"
)

// A pager shows a page over a screen, which has the keys back when it closes.
type pager struct {
	title   string
	content func(width int) string // styled
	port    viewport.Model
	under   *pager // the page that it has covered, if any
}

func newPager(title string, content func(width int) string) *pager {
	return &pager{title: title, content: content, port: viewport.New()}
}

var pagerKeys = keymap[func(*viewport.Model)]{{"Reading a page", []*command[func(*viewport.Model)]{
	bind("down", "down j", "", "A line on", func(v *viewport.Model) { v.ScrollDown(1) }),
	bind("up", "up k", "", "A line back", func(v *viewport.Model) { v.ScrollUp(1) }),
	bind("page-down", "space pgdown", "next page", "A page on", (*viewport.Model).PageDown),
	bind("page-up", "pgup", "", "A page back", (*viewport.Model).PageUp),
	bind("first", "home", "", "The top", func(v *viewport.Model) { v.GotoTop() }),
	bind("last", "end", "", "The end", func(v *viewport.Model) { v.GotoBottom() }),
	bind[func(*viewport.Model)]("close", "esc q enter", "close", "Close the page", nil),
}}}

// press returns the page to show after a key, or nil.
func (p *pager) press(w window, pressed tea.KeyPressMsg) *pager {
	p.layOut(w)
	switch c := pagerKeys.lookup(pressed); {
	case c == nil:
	case c.action == nil:
		return p.under
	default:
		c.action(&p.port)
	}
	return p
}

// withHelp returns help over the page p, which may be nil. If p is the help, it closes.
func (p *pager) withHelp(help *pager) *pager {
	if p != nil && p.title == help.title {
		return p.under
	}
	help.under = p
	return help
}

func (p *pager) layOut(w window) {
	p.port.SetHeight(max(w.height-3, 1))
	if width := max(w.width, minWidth); width != p.port.Width() {
		p.port.SetWidth(width)
		p.port.SetContent(" " + strings.ReplaceAll(p.content(width-2), "\n", "\n "))
	}
}

// view returns the page under its screen's header.
func (p *pager) view(w window, header string) tea.View {
	p.layOut(w)
	var more string
	if rest := p.port.TotalLineCount() - p.port.YOffset() - p.port.Height(); rest > 0 {
		more = faint.Render(fmt.Sprintf("%d more lines ↓", rest))
	}
	keys := append([]key.Binding{pagerKeys.hint("scroll", "up", "down")}, pagerKeys.hints("page-down", "close")...)
	return w.view(header, w.rule("─", bold.Render(draw.Visible(p.title)), more, "─"), p.port.View(), w.footer(keys))
}

// A sign is a symbol on a screen, styled, and its meaning.
type sign struct{ symbol, means string }

// newHelp returns a screen's help. It opens on the keys that matter most and on
// the signs, and goes on to every key. If commands can be rebound it gives their names.
func newHelp(first []key.Binding, signs []sign, rebindable []keyList, fixed ...keyList) *pager {
	return newPager("Help", func(width int) string {
		var legend []string
		for _, s := range signs {
			legend = append(legend, s.symbol+"  "+s.means)
		}
		keys := accent.Render("Keys to begin with") + "\n\n" + keyHelp.FullHelpView([][]key.Binding{first})
		meanings := accent.Render("Signs") + "\n\n" + strings.Join(legend, "\n")
		blocks := []string{card.Width(width).Render(keys), card.Width(width).Render(meanings)}
		if spare := min(width, 100) - lipgloss.Width(keys) - lipgloss.Width(meanings) - 2*card.GetHorizontalFrameSize() - 1; spare >= 0 {
			tall := card.Height(max(lipgloss.Height(keys), lipgloss.Height(meanings)) + card.GetVerticalFrameSize())
			left := tall.Width(lipgloss.Width(keys) + card.GetHorizontalFrameSize() + spare/2).Render(keys)
			blocks = []string{lipgloss.JoinHorizontal(lipgloss.Top, left, " ", tall.Width(min(width, 100)-lipgloss.Width(left)-1).Render(meanings))}
		}
		for i, list := range slices.Concat(rebindable, fixed, pagerKeys.lists()) {
			blocks = append(blocks, "", " "+bold.Render(list.title), list.table(width, i < len(rebindable)))
		}
		return strings.Join(blocks, "\n")
	})
}

func (l keyList) table(width int, named bool) string {
	const keysWide, nameWide, mostWide = 16, 17, 120
	columns := []lipgloss.Style{accent.Width(keysWide).Padding(0, 1), normal.Width(min(width, mostWide) - keysWide)}
	if named && width >= 100 {
		columns = append(columns, faint.Width(nameWide).PaddingLeft(1))
		columns[1] = normal.Width(columns[1].GetWidth() - nameWide)
	}
	t := table.New().BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false).
		StyleFunc(func(_, column int) lipgloss.Style { return columns[column] })
	for _, r := range l.rows {
		t.Row([]string{strings.Join(r.keys, " "), r.help, r.name}[:len(columns)]...)
	}
	return t.Render()
}

// overtakesPage reports whether a key is the screen's even while a page is open.
func overtakesPage(pressed tea.KeyPressMsg) bool {
	return pressed.String() == "?" || pressed.String() == "ctrl+c"
}
