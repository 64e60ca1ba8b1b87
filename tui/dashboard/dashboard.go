// Package dashboard is the screen that shows where a project stands, and from which it is run.
package dashboard

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/treebank"
	"rehang/tui"
	"rehang/tui/widget"
)

// A Dashboard shows where a project stands, and opens the editor on what any of
// its rows is about.
type Dashboard struct {
	screens *tui.Screens
	project *campaign.Project
	name    string
	role    campaign.Role // an annotator is offered only their own work
	ctx     context.Context
	stop    context.CancelFunc

	status      *campaign.Status
	insight     *insight
	stopInsight func() // ends the working out of an insight; nil if none is under way
	training    bool
	message     editor.Message
	farewells   map[editor.Role]string // of the last editor in each role
	unsaved     []error                // what editors said on closing, to be said again at the end

	window   widget.Window
	keys     widget.Keymap[func(*Dashboard) tea.Cmd]
	help     *widget.Pager
	activity widget.Activity
	port     viewport.Model
	rows     []entry // as last drawn, for the mouse
	cursor   string  // the title of the selected row, so that it stays as rows come and go

	editor  *tui.Editor
	playing editor.Role // the editor's
	opening bool        // an editor is about to open
	held    []tea.Msg   // keys typed meanwhile
}

// An insight is the figures that take more than a moment to work out.
type insight struct {
	version treebank.Version
	due     time.Time // when they may be worked out again
	agreed  *reports.Agreed
	paces   reports.Paces
	missed  []treebank.Hit
}

type (
	statusMsg struct {
		status  *campaign.Status
		version treebank.Version
		again   bool // it is one of the regular polls
		err     error
	}
	insightMsg struct {
		*insight
		err error
	}
	openMsg struct {
		opts editor.Options
		err  error
	}
	trainedMsg struct{ err error }
)

const pollInterval = 2 * time.Second

// New returns the dashboard for one person.
func New(ctx context.Context, s *tui.Screens, name string, role campaign.Role) (*Dashboard, error) {
	status, err := s.Project.Status()
	if err != nil {
		return nil, err
	}
	d := &Dashboard{screens: s, project: s.Project, name: name, role: role, status: status, farewells: map[editor.Role]string{}}
	d.window, d.keys, d.activity, d.port = widget.NewWindow(), dashboardKeys(role), widget.NewActivity(), viewport.New()
	d.ctx, d.stop = context.WithCancel(ctx)
	return d, nil
}

// Init implements tea.Model.
func (d *Dashboard) Init() tea.Cmd { return func() tea.Msg { return d.poll(true) } }

func (d *Dashboard) poll(again bool) tea.Msg {
	version, versionErr := d.project.Version()
	status, err := d.project.Status()
	return statusMsg{status, version, again, errors.Join(err, versionErr)}
}

// workOut returns an insight. It takes at most a tenth of a core, however busy the project.
func (d *Dashboard) workOut(ctx context.Context, version treebank.Version) tea.Msg {
	began := time.Now()
	in := &insight{version: version}
	var errs [3]error
	in.missed, errs[0] = reports.Missed(ctx, d.project, d.name)
	if d.role != campaign.Annotator && ctx.Err() == nil {
		in.paces, errs[1] = reports.MeasurePaces(d.project)
		in.agreed, errs[2] = reports.Agreement(ctx, d.project, reports.AgreeOptions{Viewer: d.name})
	}
	in.due = began.Add(10 * time.Since(began))
	return insightMsg{in, errors.Join(errs[:]...)}
}

// Update implements tea.Model.
func (d *Dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, left := msg.(tui.DoneMsg); left {
		return d, d.closeEditor()
	}
	d.window.Update(msg)
	cmd := d.update(msg)
	return d, tea.Batch(cmd, d.activity.Update(msg, d.editor == nil && (d.training || d.opening || d.insight == nil && d.stopInsight != nil)))
}

func (d *Dashboard) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case statusMsg:
		return d.takeStatus(msg)
	case insightMsg:
		d.stopInsight()
		d.stopInsight = nil
		if msg.err == nil {
			d.insight = msg.insight
		} else if !errors.Is(msg.err, context.Canceled) {
			d.fail(msg.err)
		}
		return nil
	case trainedMsg:
		d.training = false
		d.fail(msg.err)
		return d.refresh
	case openMsg:
		return d.open(msg)
	}
	return d.input(msg)
}

func (d *Dashboard) refresh() tea.Msg { return d.poll(false) }

func (d *Dashboard) fail(err error) {
	if err != nil {
		d.message = editor.Message{Text: widget.Capitalize(err.Error()), Error: true}
	}
}

func (d *Dashboard) takeStatus(msg statusMsg) tea.Cmd {
	var cmds []tea.Cmd
	if msg.again {
		cmds = append(cmds, tea.Tick(pollInterval, func(time.Time) tea.Msg { return d.poll(true) }))
	}
	if msg.err != nil {
		d.fail(msg.err)
		return tea.Batch(cmds...)
	}
	d.status = msg.status
	stale := d.insight == nil || d.insight.version != msg.version && time.Now().After(d.insight.due)
	if stale && d.stopInsight == nil && d.editor == nil {
		ctx, stop := context.WithCancel(d.ctx)
		d.stopInsight = stop
		cmds = append(cmds, func() tea.Msg { return d.workOut(ctx, msg.version) })
	}
	return tea.Batch(cmds...)
}

// input handles a message, or hands it to the editor.
func (d *Dashboard) input(msg tea.Msg) tea.Cmd {
	if d.editor != nil {
		_, cmd := d.editor.Update(msg)
		return cmd
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if d.opening {
			d.held = append(d.held, msg)
			return nil
		}
		return d.press(msg)
	case tea.MouseWheelMsg:
		return d.press(widget.WheelKey(msg.Mouse()))
	case tea.MouseClickMsg:
		y := msg.Y - dashboardTop
		if at := d.port.YOffset() + y; !d.opening && d.help == nil && y >= 0 && y < d.port.Height() && at < len(d.rows) && d.rows[at].open != nil {
			d.cursor = d.rows[at].title
			return d.rows[at].open()
		}
	}
	return nil
}

// Keys returns an adjudicator's keys, as the manual lists them.
func Keys() []widget.KeyList { return dashboardKeys(campaign.Adjudicator).Lists() }

func dashboardKeys(role campaign.Role) widget.Keymap[func(*Dashboard) tea.Cmd] {
	type action = func(*Dashboard) tea.Cmd
	move := func(by int) action { return func(d *Dashboard) tea.Cmd { d.move(by); return nil } }
	row := func(name, key, brief, help string) *widget.Command[action] {
		return widget.Bind(name, key, brief, help, func(d *Dashboard) tea.Cmd { return d.openRow(name) })
	}
	rows := []*widget.Command[action]{
		row("annotate", "a", "annotate", "Correct the sentences that wait for you"),
		row("review", "r", "review your differences", "See where your finished work differs from the gold"),
	}
	if role == campaign.Adjudicator {
		rows = append(rows,
			row("adjudicate", "d", "decide disputes", "Decide the disputed and flagged sentences"),
			row("flags", "f", "answer flags", "Go through the open threads"),
			row("train", "t", "train the parser", "Train the parser on the gold, in the background"))
	}
	return widget.Keymap[action]{{Title: "The dashboard", Commands: slices.Concat([]*widget.Command[action]{
		widget.Bind("down", "down j tab", "", "Next row", move(1)),
		widget.Bind("up", "up k shift+tab", "", "Previous row", move(-1)),
		widget.Bind("open", "enter ctrl+j", "open", "Open the editor on the sentences behind the row", func(d *Dashboard) tea.Cmd { return d.move(0).open() }),
	}, rows, []*widget.Command[action]{
		widget.Bind("help", "?", "help", "Help", func(d *Dashboard) tea.Cmd { d.help = d.help.WithHelp(d.newHelp()); return nil }),
		widget.Bind("quit", "q ctrl+c", "quit", "Quit", func(*Dashboard) tea.Cmd { return func() tea.Msg { return tui.DoneMsg{} } }),
	})}}
}

func (d *Dashboard) press(pressed tea.KeyPressMsg) tea.Cmd {
	if d.help != nil && !widget.OvertakesPage(pressed) {
		d.help = d.help.Press(d.window, pressed)
		return nil
	}
	d.message = editor.Message{}
	if c := d.keys.Lookup(pressed); c != nil {
		return c.Action(d)
	}
	return nil
}

// move moves the cursor among the rows that open something, and returns the one that it is then on.
func (d *Dashboard) move(by int) entry {
	entries := slices.DeleteFunc(d.entries(), func(e entry) bool { return e.open == nil })
	at := max(0, slices.IndexFunc(entries, func(e entry) bool { return e.title == d.cursor }))
	to := entries[min(max(at+by, 0), len(entries)-1)]
	d.cursor = to.title
	return to
}

// openRow opens the row that has a command of its own.
func (d *Dashboard) openRow(command string) tea.Cmd {
	entries := d.entries()
	row := entries[slices.IndexFunc(entries, func(e entry) bool { return e.command == command })]
	d.cursor = row.title
	return row.open()
}

// opener returns what opens the editor in a role: on the person's queue or, if
// find is not nil, on the sentences that it finds.
func (d *Dashboard) opener(role editor.Role, title string, find func() ([]treebank.Hit, error)) func() tea.Cmd {
	return func() tea.Cmd {
		d.opening = true
		return func() tea.Msg {
			msg := openMsg{editor.Options{Name: d.name, Role: role, Title: title}, d.project.Admit(d.name, true)}
			if msg.err == nil && find != nil {
				msg.opts.Hits, msg.err = find()
				if msg.err == nil && len(msg.opts.Hits) == 0 {
					msg.err = errors.New("there are no such sentences that you may see")
				}
			}
			return msg
		}
	}
}

func (d *Dashboard) open(msg openMsg) tea.Cmd {
	held := d.held
	d.opening, d.held = false, nil
	if msg.err == nil {
		d.editor, msg.err = d.screens.Editor(msg.opts)
	}
	var cmds []tea.Cmd
	d.fail(msg.err)
	if msg.err == nil {
		if d.stopInsight != nil {
			d.stopInsight() // it would slow the keys
		}
		cmds = append(cmds, d.editor.Init())
		d.editor.SetWindow(d.window)
		d.playing = msg.opts.Role
	}
	for _, key := range held {
		cmds = append(cmds, d.input(key))
	}
	return tea.Batch(cmds...)
}

// closeEditor comes back from the editor. With none open it returns nil, which ends the program.
func (d *Dashboard) closeEditor() tea.Cmd {
	if d.editor == nil {
		return nil
	}
	err := d.editor.Close()
	d.message = editor.Message{Text: d.editor.Farewell()}
	d.farewells[d.playing] = d.message.Text
	d.fail(err)
	d.editor, d.unsaved = nil, append(d.unsaved, err)
	if d.insight != nil {
		d.insight.due = time.Time{}
	}
	return d.refresh
}

func (d *Dashboard) train() tea.Cmd {
	if d.training {
		return nil
	}
	d.training = true
	return func() tea.Msg { return trainedMsg{training.RetrainInChild(d.ctx, d.project)} }
}

// Pending implements [tui.Screen].
func (d *Dashboard) Pending() bool { return d.editor != nil && d.editor.Pending() }

// Close implements [tui.Screen].
func (d *Dashboard) Close() error {
	d.stop()
	d.closeEditor()
	return errors.Join(d.unsaved...)
}

// Farewell implements [tui.Screen].
func (d *Dashboard) Farewell() string {
	return strings.Join(slices.Compact(slices.DeleteFunc([]string{d.farewells[editor.Annotating], d.farewells[editor.Adjudicating], d.farewells[editor.Reviewing]}, func(said string) bool { return said == "" })), " ")
}
