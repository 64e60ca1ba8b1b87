package widget

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"rehang/internal/draw"
)

// A Window is what a terminal has said of itself. Every screen has one, and
// lays its rows out with it.
//
// Lip Gloss passes escape sequences through, so users' text goes through
// [draw.Visible] before it is styled. Lip Gloss also measures Hindi and emoji
// otherwise than most terminals, so a row with such text is cut and padded here.
type Window struct {
	Width, Height int
	Face          draw.Typeface
	Theme         Theme
}

// NewWindow returns a window of the usual size, until the terminal tells its own.
func NewWindow() Window { return Window{Width: 80, Height: 24} }

// Update takes in what the terminal says of itself, and ignores other messages.
func (w *Window) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		w.Width, w.Height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		w.Theme.known, w.Theme.Light = true, !msg.IsDark()
	case tea.ColorProfileMsg:
		w.Theme.shades = msg.Profile >= colorprofile.ANSI256
	case tea.ModeReportMsg:
		// The renderer changes its measure on this answer, so the grid must too.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			w.Face.Method = ansi.GraphemeWidth
		}
	}
}

const minWidth, minHeight = 30, 8

// TooSmall reports whether there is no room for a screen.
func (w Window) TooSmall() bool { return w.Width < minWidth || w.Height < minHeight }

// View makes a screen of blocks of rows.
func (w Window) View(blocks ...string) tea.View {
	if w.TooSmall() {
		blocks = []string{w.Fit("The window is too small.", w.Width)}
	}
	return tea.View{Content: strings.Join(blocks, "\n"), AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// Measure returns the width of a styled row.
func (w Window) Measure(styled string) int { return w.Face.Method.StringWidth(styled) }

// Fit cuts or pads a styled row to a width.
func (w Window) Fit(styled string, width int) string {
	styled = w.Face.Method.Truncate(styled, width, "…")
	return styled + strings.Repeat(" ", max(width-w.Measure(styled), 0))
}

// Header returns a row with something at each end. The left gives way.
func (w Window) Header(left, right string) string {
	return w.Fit(left, w.Width-w.Measure(right)-2) + " " + right
}

var keyHelp = help.Model{
	ShortSeparator: "  ",
	Styles:         help.Styles{ShortKey: Accent, ShortDesc: Faint, FullKey: Accent.Align(lipgloss.Right).PaddingRight(1)},
}

// Footer returns a row with as many keys as fit. The last is always there, at the right.
func (w Window) Footer(keys []key.Binding) string {
	last := keyHelp.ShortHelpView(keys[len(keys)-1:])
	rest := keyHelp
	rest.SetWidth(max(w.Width-w.Measure(last)-4, 1))
	return w.Header(" "+rest.ShortHelpView(keys[:len(keys)-1]), last)
}

// Rule returns a line across the window, between two corners, that bears a styled title and remark.
func (w Window) Rule(first, title, remark, last string) string {
	if title != "" {
		title = " " + w.Face.Method.Truncate(title, w.Width-w.Measure(remark)-9, "…") + " "
	}
	if remark != "" {
		remark = " " + remark + " "
	}
	between := strings.Repeat("─", max(w.Width-w.Measure(title+remark)-4, 0))
	return Faint.Render(first+"─") + title + Faint.Render(between) + remark + Faint.Render("─"+last)
}

// An Activity is a spinner that turns only while there is work to show, and
// stands still while keys are pressed: a frame of its own would hold theirs back.
type Activity struct {
	spinner spinner.Model
	turning bool
	lastKey time.Time
}

// NewActivity returns a spinner at rest.
func NewActivity() Activity {
	return Activity{spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot), spinner.WithStyle(Accent))}
}

// Update is given every message, and whether there is work to show.
func (a *Activity) Update(msg tea.Msg, busy bool) (cmd tea.Cmd) {
	const pause = 400 * time.Millisecond
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		a.lastKey = time.Now()
	case spinner.TickMsg:
		if msg.ID != a.spinner.ID() {
			break
		}
		if a.turning = busy && time.Since(a.lastKey) > pause; a.turning {
			a.spinner, cmd = a.spinner.Update(msg)
			return cmd
		}
	}
	if !busy || a.turning {
		return nil
	}
	a.turning = true
	tick := a.spinner.Tick()
	return tea.Tick(pause, func(time.Time) tea.Msg { return tick })
}

// View returns the spinner, styled.
func (a *Activity) View() string { return a.spinner.View() }
