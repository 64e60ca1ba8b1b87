package widget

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

// A Pager shows a page over a screen, which has the keys back when it closes.
type Pager struct {
	title   string
	content func(width int) string // styled
	port    viewport.Model
	under   *Pager // the page that it has covered, if any
	unknown error  // what is to be said of the last key
}

// NewPager returns a page whose styled content is laid out anew for each width.
func NewPager(title string, content func(width int) string) *Pager {
	return &Pager{title: title, content: content, port: viewport.New()}
}

// PagerKeys are the keys of an open [Pager].
var PagerKeys = Keymap[func(*viewport.Model)]{{"Reading a page", []*Command[func(*viewport.Model)]{
	Bind("down", "down j", "", "A line on", func(v *viewport.Model) { v.ScrollDown(1) }),
	Bind("up", "up k", "", "A line back", func(v *viewport.Model) { v.ScrollUp(1) }),
	Bind("page-down", "space pgdown", "next page", "A page on", (*viewport.Model).PageDown),
	Bind("page-up", "pgup", "", "A page back", (*viewport.Model).PageUp),
	Bind("first", "home", "", "The top", func(v *viewport.Model) { v.GotoTop() }),
	Bind("last", "end", "", "The end", func(v *viewport.Model) { v.GotoBottom() }),
	Bind[func(*viewport.Model)]("close", "esc q enter", "close", "Close the page", nil),
}}}

// Press returns the page to show after a key, or nil.
func (p *Pager) Press(w Window, pressed tea.KeyPressMsg) *Pager {
	p.layOut(w)
	p.unknown = nil
	switch c := PagerKeys.Lookup(pressed); {
	case c == nil:
		p.unknown = Unknown(pressed)
	case c.Action == nil:
		return p.under
	default:
		c.Action(&p.port)
	}
	return p
}

// WithHelp returns help over the page p, which may be nil. If p is the help, it closes.
func (p *Pager) WithHelp(help *Pager) *Pager {
	if p != nil && p.title == help.title {
		return p.under
	}
	help.under = p
	return help
}

func (p *Pager) layOut(w Window) {
	p.port.SetHeight(max(w.Height-3, 1))
	if width := max(w.Width, minWidth); width != p.port.Width() {
		p.port.SetWidth(width)
		p.port.SetContent(" " + strings.ReplaceAll(p.content(width-2), "\n", "\n "))
	}
}

// View returns the page under its screen's header.
func (p *Pager) View(w Window, header string) tea.View {
	return p.ViewWith(w, header, append([]key.Binding{PagerKeys.Hint("scroll", "up", "down")}, PagerKeys.Hints("page-down", "close")...))
}

// ViewWith is View with other keys in the footer.
func (p *Pager) ViewWith(w Window, header string, keys []key.Binding) tea.View {
	p.layOut(w)
	var more string
	if rest := p.port.TotalLineCount() - p.port.YOffset() - p.port.Height(); rest > 0 {
		more = Faint.Render(fmt.Sprintf("%d more lines ↓", rest))
	}
	if p.unknown != nil {
		more = Alarm.Render(w.Face.Method.Truncate(draw.Visible(Capitalize(p.unknown.Error())), w.Width-12, "…"))
	}
	return w.View(header, w.Rule("─", Bold.Render(draw.Visible(p.title)), more, "─"), p.port.View(), w.Footer(keys))
}

// A Sign is a symbol on a screen, styled, and its meaning.
type Sign struct{ Symbol, Means string }

// NewHelp returns a screen's help. It opens on the keys that matter most and on
// the signs, and goes on to every key. If commands can be rebound it gives their names.
func NewHelp(first []key.Binding, signs []Sign, rebindable []KeyList, fixed ...KeyList) *Pager {
	return NewPager("Help", func(width int) string {
		var legend []string
		for _, s := range signs {
			legend = append(legend, s.Symbol+"  "+s.Means)
		}
		keys := Accent.Render("Keys to begin with") + "\n\n" + keyHelp.FullHelpView([][]key.Binding{first})
		meanings := Accent.Render("Signs") + "\n\n" + strings.Join(legend, "\n")
		blocks := []string{card.Width(width).Render(keys), card.Width(width).Render(meanings)}
		if spare := min(width, 100) - lipgloss.Width(keys) - lipgloss.Width(meanings) - 2*card.GetHorizontalFrameSize() - 1; spare >= 0 {
			tall := card.Height(max(lipgloss.Height(keys), lipgloss.Height(meanings)) + card.GetVerticalFrameSize())
			left := tall.Width(lipgloss.Width(keys) + card.GetHorizontalFrameSize() + spare/2).Render(keys)
			blocks = []string{lipgloss.JoinHorizontal(lipgloss.Top, left, " ", tall.Width(min(width, 100)-lipgloss.Width(left)-1).Render(meanings))}
		}
		for i, list := range slices.Concat(rebindable, fixed, PagerKeys.Lists()) {
			blocks = append(blocks, "", " "+Bold.Render(list.Title), list.table(width, i < len(rebindable)))
		}
		return strings.Join(blocks, "\n")
	})
}

func (l KeyList) table(width int, named bool) string {
	const keysWide, nameWide, mostWide = 16, 17, 120
	columns := []lipgloss.Style{Accent.Width(keysWide).Padding(0, 1), Normal.Width(min(width, mostWide) - keysWide)}
	if named && width >= 100 {
		columns = append(columns, Faint.Width(nameWide).PaddingLeft(1))
		columns[1] = Normal.Width(columns[1].GetWidth() - nameWide)
	}
	t := table.New().BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false).
		StyleFunc(func(_, column int) lipgloss.Style { return columns[column] })
	for _, r := range l.Rows {
		t.Row([]string{strings.Join(r.Keys, " "), r.Help, r.Name}[:len(columns)]...)
	}
	return t.Render()
}

// OvertakesPage reports whether a key is the screen's even while a page is open.
func OvertakesPage(pressed tea.KeyPressMsg) bool {
	names := spellings(pressed)
	return slices.Contains(names[:], "?") || slices.Contains(names[:], "ctrl+c")
}
