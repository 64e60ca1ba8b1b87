package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/corpus/study"
	"rehang/internal/report"
)

// Names is the screen on which a person labels the authors that name lists do not.
// Each decision is saved as it is made.
type Names struct {
	lists         []string
	authors       []*study.Author
	decisions     *study.Decisions
	at, first     int
	width, height int
	err           error // of the last save
}

// nameKeys are the decisions, in the order of the footer.
var nameKeys = [...]struct{ key, label, help string }{
	{"f", study.Female, "female"}, {"m", study.Male, "male"}, {"x", "X", "other"},
	{"n", study.SetAside, "set aside"}, {"backspace", "", "clear"},
}

// NewNames opens on the first author who has no decision.
func NewNames(r *study.AuthorResult, decisions *study.Decisions) *Names {
	n := &Names{lists: r.Lists, decisions: decisions, width: 80, height: 24}
	for _, a := range r.Authors {
		if a.Open() {
			n.authors = append(n.authors, a)
		}
	}
	for n.at < len(n.authors)-1 && decisions.Get(n.authors[n.at].Field) != "" {
		n.at++
	}
	return n
}

// Init implements tea.Model.
func (*Names) Init() tea.Cmd { return nil }

// Pending implements [Screen]. A decision is saved before Update returns.
func (*Names) Pending() bool { return false }

// Close implements [Screen]. Nothing is left to save.
func (n *Names) Close() error { return n.err }

// Update implements tea.Model.
func (n *Names) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		n.width, n.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		switch key := msg.String(); key {
		case "q", "esc", "ctrl+c":
			return n, func() tea.Msg { return DoneMsg{} }
		case "down", "j":
			n.at++
		case "up", "k":
			n.at--
		default:
			n.decide(key)
		}
		n.at = max(min(n.at, len(n.authors)-1), 0)
	}
	n.first = scroll(n.first, n.at, n.rows(), len(n.authors), 2)
	return n, nil
}

func (n *Names) decide(key string) {
	for _, k := range nameKeys {
		if k.key != key || len(n.authors) == 0 {
			continue
		}
		if n.err = n.decisions.Set(n.authors[n.at].Field, k.label); n.err == nil && k.label != "" {
			n.at++
		}
	}
}

// rows is how many authors fit between the title and header, and the footer.
func (n *Names) rows() int { return max(n.height-6, 1) }

// View implements tea.Model.
func (n *Names) View() tea.View {
	table := report.NewTable("", append([]string{"", "Label", "Author", "Texts"}, n.lists...)...)
	settled := 0
	for i, a := range n.authors {
		row := []any{"", n.decisions.Get(a.Field), ansi.TruncateWc(report.Safe(a.Field), 32, "…"), a.Documents}
		if i == n.at {
			row[0] = "▸"
		}
		if row[1] != "" {
			settled++
		}
		for k := range n.lists {
			row = append(row, a.Evidence(k))
		}
		table.Add(row...)
	}
	all := strings.Split(table.String(), "\n")
	lines := []string{fmt.Sprintf("Authors that the name lists leave open · %d of %d settled", settled, len(n.authors)), "", all[0]}
	lines = append(lines, all[1+n.first:1+min(n.first+n.rows(), len(n.authors))]...)

	status, keys := "Label only those whose gender you know from more than a name.", ""
	if n.err != nil {
		status = "Not saved: " + report.Safe(n.err.Error())
	}
	for _, k := range nameKeys {
		keys += k.key + " " + k.help + "  "
	}
	lines = append(lines, "", status, keys+"↑↓ move  q quit")
	for i := range lines {
		lines[i] = ansi.TruncateWc(lines[i], n.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}
