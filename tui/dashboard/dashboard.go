// Package dashboard is the screen that shows where a project stands, and from which it is run.
package dashboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/campaign/inbox"
	"rehang/campaign/reports"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/treebank"
	"rehang/tui"
	"rehang/tui/widget"
)

// A Dashboard shows where a project stands, and opens the editor on what any of
// its rows is about. An adjudicator also has forms that run the project.
type Dashboard struct {
	screens *tui.Screens
	project *campaign.Project // under the settings as they last were
	inbox   *inbox.Inbox
	name    string
	role    campaign.Role // an annotator is offered only their own work
	ctx     context.Context
	stop    context.CancelFunc

	status      *campaign.Status
	letters     []treebank.Letter
	steps       []reports.Event // those that can be undone, newest first
	trouble     error           // why the last poll failed
	insight     *insight
	stopInsight func() // ends the working out of an insight; nil if none is under way
	training    bool
	message     editor.Message
	farewells   map[editor.Role]string // of the last editor in each role
	unsaved     []error                // what editors said on closing, to be said again at the end

	window   widget.Window
	keys     widget.Keymap[action]
	help     *widget.Pager
	activity widget.Activity
	port     viewport.Model
	rows     []entry // as last drawn, for the mouse
	cursor   string  // the key of the selected row, so that it stays as rows come and go

	reading  []treebank.Letter // the inbox, while it is open
	form     *form
	proposal *proposal
	stopJob  func() // nil if none is under way
	jobs     sync.WaitGroup

	editor  *tui.Editor
	playing editor.Role // the editor's
	opening bool        // an editor is about to open
	held    []tea.Msg   // keys typed meanwhile
}

// An insight is the figures that take more than a moment to work out.
type insight struct {
	project *campaign.Project
	version treebank.Version
	due     time.Time // when they may be worked out again
	agreed  *reports.Agreed
	paces   reports.Paces
	missed  []treebank.Hit
}

type (
	statusMsg struct {
		project *campaign.Project
		inbox   *inbox.Inbox
		letters []treebank.Letter
		steps   []reports.Event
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
	p, _ := s.Project.Current() // the first poll tells of spoilt settings
	status, err := p.Status()
	if err != nil {
		return nil, err
	}
	d := &Dashboard{screens: s, project: p, inbox: inbox.New(p, name), name: name, role: role, status: status, farewells: map[editor.Role]string{}}
	d.window, d.keys, d.activity, d.port = widget.NewWindow(), dashboardKeys(role), widget.NewActivity(), viewport.New()
	d.ctx, d.stop = context.WithCancel(ctx)
	return d, nil
}

// Init implements tea.Model.
func (d *Dashboard) Init() tea.Cmd { return d.poll(true) }

// poll returns a command that reads where the project stands, under its settings as they then are.
func (d *Dashboard) poll(again bool) tea.Cmd {
	was, box := d.project, d.inbox
	return func() tea.Msg {
		p, spoilt := was.Current()
		msg := statusMsg{project: p, inbox: box, again: again}
		if p != was {
			msg.inbox = inbox.New(p, d.name)
		}
		var errs [4]error
		msg.version, errs[0] = p.Version()
		msg.status, errs[1] = p.Status()
		msg.letters, errs[2] = msg.inbox.Letters()
		if d.role == campaign.Adjudicator {
			msg.steps, errs[3] = reports.Steps(p)
			msg.steps = slices.DeleteFunc(msg.steps, func(e reports.Event) bool { return !e.Undoable })
		}
		if err := cmp.Or(errs[:]...); err != nil {
			return statusMsg{again: again, err: err}
		}
		msg.err = spoilt
		return msg
	}
}

// workOut returns an insight. It takes at most a tenth of a core, however busy the project.
func (d *Dashboard) workOut(ctx context.Context, p *campaign.Project, version treebank.Version) tea.Msg {
	began := time.Now()
	in := &insight{project: p, version: version}
	var errs [3]error
	in.missed, errs[0] = reports.Missed(ctx, p, d.name)
	if d.role != campaign.Annotator && ctx.Err() == nil {
		in.paces, errs[1] = reports.MeasurePaces(p)
		in.agreed, errs[2] = reports.Agreement(ctx, p, reports.AgreeOptions{Viewer: d.name})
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
	return d, tea.Batch(cmd, d.activity.Update(msg, d.editor == nil && (d.training || d.opening || d.stopJob != nil || d.insight == nil && d.stopInsight != nil)))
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
		return d.poll(false)
	case outcomeMsg:
		return d.takeOutcome(msg)
	case openMsg:
		return d.open(msg)
	}
	return d.input(msg)
}

func (d *Dashboard) fail(err error) {
	if err != nil {
		d.message = editor.Message{Text: widget.Capitalize(err.Error()), Error: true}
	}
}

func (d *Dashboard) takeStatus(msg statusMsg) tea.Cmd {
	var cmds []tea.Cmd
	d.trouble = msg.err
	if msg.status != nil {
		d.project, d.inbox, d.status, d.letters, d.steps = msg.project, msg.inbox, msg.status, msg.letters, msg.steps
	}
	if msg.again {
		poll := d.poll(true)
		cmds = append(cmds, tea.Tick(pollInterval, func(time.Time) tea.Msg { return poll() }))
	}
	if msg.status == nil {
		return tea.Batch(cmds...)
	}
	stale := d.insight == nil || d.insight.project != d.project || d.insight.version != msg.version && time.Now().After(d.insight.due)
	if stale && d.stopInsight == nil && d.editor == nil {
		ctx, stop := context.WithCancel(d.ctx)
		d.stopInsight = stop
		cmds = append(cmds, func() tea.Msg { return d.workOut(ctx, msg.project, msg.version) })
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
	case tea.PasteMsg:
		if d.form != nil && d.proposal == nil && d.stopJob == nil {
			d.form.paste(msg.Content)
		}
	case tea.MouseWheelMsg:
		return d.press(widget.WheelKey(msg.Mouse()))
	case tea.MouseClickMsg:
		y := msg.Y - dashboardTop
		if at := d.port.YOffset() + y; !d.opening && d.help == nil && d.form == nil && d.proposal == nil && y >= 0 && y < d.port.Height() && at < len(d.rows) && d.rows[at].open != nil {
			d.cursor = d.rows[at].key()
			return d.rows[at].open()
		}
	}
	return nil
}

// opener returns what opens the editor in a role: on the person's queue or, if
// find is not nil, on the sentences that it finds.
func (d *Dashboard) opener(role editor.Role, title string, find func(*campaign.Project) ([]treebank.Hit, error)) func() tea.Cmd {
	return func() tea.Cmd {
		d.opening = true
		p := d.project
		return func() tea.Msg {
			msg := openMsg{editor.Options{Name: d.name, Role: role, Title: title}, p.Admit(d.name, true)}
			if msg.err == nil && find != nil {
				msg.opts.Hits, msg.err = find(p)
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
	return d.poll(false)
}

func (d *Dashboard) train() tea.Cmd {
	if d.training {
		return nil
	}
	d.training = true
	p := d.project
	return func() tea.Msg { return trainedMsg{training.RetrainInChild(d.ctx, p)} }
}

// Pending implements [tui.Screen].
func (d *Dashboard) Pending() bool { return d.editor != nil && d.editor.Pending() }

// Close implements [tui.Screen].
func (d *Dashboard) Close() error {
	d.stop()
	d.closeEditor()
	d.jobs.Wait()
	return errors.Join(d.unsaved...)
}

// Farewell implements [tui.Screen].
func (d *Dashboard) Farewell() string {
	return strings.Join(slices.Compact(slices.DeleteFunc([]string{d.farewells[editor.Annotating], d.farewells[editor.Adjudicating], d.farewells[editor.Reviewing]}, func(said string) bool { return said == "" })), " ")
}
