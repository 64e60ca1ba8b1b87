package tui

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/progress"
	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"rehang/internal/draw"
)

// A window is what a terminal has said of itself. Every screen has one, and
// lays its rows out with it.
//
// Lip Gloss passes escape sequences through, so users' text goes through
// [draw.Visible] before it is styled. Lip Gloss also measures Hindi and emoji
// otherwise than most terminals, so a row with such text is cut and padded here.
type window struct {
	width, height int
	face          draw.Typeface
	theme         theme
}

func newWindow() window { return window{width: 80, height: 24} }

func (w *window) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		w.width, w.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		w.theme.known, w.theme.light = true, !msg.IsDark()
	case tea.ColorProfileMsg:
		w.theme.shades = msg.Profile >= colorprofile.ANSI256
	case tea.ModeReportMsg:
		// The renderer changes its measure on this answer, so the grid must too.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			w.face.Method = ansi.GraphemeWidth
		}
	}
}

// The sizes at which the layout changes.
const (
	minWidth, minHeight = 30, 8
	sideBySide          = 70  // columns, for the panel to stand beside the tree
	spacious            = 120 // columns, for those that are not annotated to be shown
	roomy               = 32  // rows, for the neighbouring sentences to be shown unasked
)

func (w window) tooSmall() bool { return w.width < minWidth || w.height < minHeight }

// view makes a screen of blocks of rows.
func (w window) view(blocks ...string) tea.View {
	if w.tooSmall() {
		blocks = []string{w.fit("The window is too small.", w.width)}
	}
	return tea.View{Content: strings.Join(blocks, "\n"), AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

func (w window) measure(styled string) int { return w.face.Method.StringWidth(styled) }

// fit cuts or pads a styled row to a width.
func (w window) fit(styled string, width int) string {
	styled = w.face.Method.Truncate(styled, width, "…")
	return styled + strings.Repeat(" ", max(width-w.measure(styled), 0))
}

// header returns a row with something at each end. The left gives way.
func (w window) header(left, right string) string {
	return w.fit(left, w.width-w.measure(right)-2) + " " + right
}

var dot = faint.Render(" · ")

var keyHelp = help.Model{
	ShortSeparator: "  ",
	Styles:         help.Styles{ShortKey: accent, ShortDesc: faint, FullKey: accent.Align(lipgloss.Right).PaddingRight(1)},
}

// footer returns a row with as many keys as fit. The last is always there, at the right.
func (w window) footer(keys []key.Binding) string {
	last := keyHelp.ShortHelpView(keys[len(keys)-1:])
	rest := keyHelp
	rest.SetWidth(max(w.width-w.measure(last)-4, 1))
	return w.header(" "+rest.ShortHelpView(keys[:len(keys)-1]), last)
}

// rule returns a line across the window, between two corners, that bears a styled title and remark.
func (w window) rule(first, title, remark, last string) string {
	if title != "" {
		title = " " + w.face.Method.Truncate(title, w.width-w.measure(remark)-9, "…") + " "
	}
	if remark != "" {
		remark = " " + remark + " "
	}
	between := strings.Repeat("─", max(w.width-w.measure(title+remark)-4, 0))
	return faint.Render(first+"─") + title + faint.Render(between) + remark + faint.Render("─"+last)
}

// Bar returns a share, from 0 to 1, as a styled bar.
func Bar(share float64, width int) string {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '╌'))
	bar.FullColor, bar.EmptyColor = good.GetForeground(), normal.GetForeground()
	return bar.ViewAs(share)
}

// An activity is a spinner that turns only while there is work to show, and
// stands still while keys are pressed: a frame of its own would hold theirs back.
type activity struct {
	spinner spinner.Model
	turning bool
	lastKey time.Time
}

func newActivity() activity {
	return activity{spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot), spinner.WithStyle(accent))}
}

func (a *activity) update(msg tea.Msg, busy bool) (cmd tea.Cmd) {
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

func (a *activity) view() string { return a.spinner.View() }
