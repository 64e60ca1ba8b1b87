package tui

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/editor"
)

// A Dashboard shows where a project stands, and opens the editor on what any of
// its rows is about.
type Dashboard struct {
	project *campaign.Project
	name    string
	role    campaign.Role // an annotator is offered only their own work
	ctx     context.Context
	stop    context.CancelFunc

	status   *campaign.Status
	insight  *insight
	stopDig  func() // ends the working out of an insight; nil if none is under way
	training bool
	message  span
	unsaved  []error // what editors said on closing, to be said again at the end

	cursor   string // the title of the selected row, so that it stays as rows come and go
	top      int
	shown    []entry // as last drawn, for the mouse
	width    int
	height   int
	terminal map[reflect.Type]tea.Msg // what the terminal has said of itself, for the editor

	editor  Screen
	opening bool      // an editor is about to open
	held    []tea.Msg // keys typed meanwhile
}

// An insight is the figures that take more than a moment to work out.
type insight struct {
	version editor.Version
	due     time.Time // when they may be worked out again
	agreed  *campaign.Agreed
	paces   campaign.Paces
	missed  []editor.Hit
}

type (
	statusMsg struct {
		status  *campaign.Status
		version editor.Version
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

// NewDashboard returns the dashboard of a project, for one person.
func NewDashboard(ctx context.Context, p *campaign.Project, name string, role campaign.Role) (*Dashboard, error) {
	status, err := p.Status()
	if err != nil {
		return nil, err
	}
	d := &Dashboard{project: p, name: name, role: role, status: status, width: 80, height: 24, terminal: map[reflect.Type]tea.Msg{}}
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

// dig works out an insight. It takes at most a tenth of a core, however busy the project.
func (d *Dashboard) dig(ctx context.Context, version editor.Version) tea.Msg {
	began := time.Now()
	in := &insight{version: version}
	var errs [3]error
	if in.missed, errs[0] = d.project.Missed(ctx, d.name); d.role != campaign.Annotator && ctx.Err() == nil {
		in.paces, errs[1] = d.project.Paces()
		in.agreed, errs[2] = d.project.Agreed(ctx, campaign.AgreeOptions{Viewer: d.name})
	}
	in.due = began.Add(10 * time.Since(began))
	return insightMsg{in, errors.Join(errs[:]...)}
}

// Update implements tea.Model.
func (d *Dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case statusMsg:
		return d, d.takeStatus(msg)
	case insightMsg:
		d.stopDig()
		if d.stopDig = nil; !errors.Is(msg.err, context.Canceled) && !d.failed(msg.err) {
			d.insight = msg.insight
		}
		return d, nil
	case trainedMsg:
		d.training, d.message = false, span{}
		d.failed(msg.err)
		return d, d.refresh
	case openMsg:
		return d, d.open(msg)
	case DoneMsg:
		return d, d.closeEditor()
	case tea.WindowSizeMsg:
		d.width, d.height = msg.Width, msg.Height
		d.terminal[reflect.TypeOf(msg)] = msg
	case tea.ColorProfileMsg, tea.ModeReportMsg:
		d.terminal[reflect.TypeOf(msg)] = msg
	}
	return d, d.input(msg)
}

func (d *Dashboard) refresh() tea.Msg { return d.poll(false) }

func (d *Dashboard) failed(err error) bool {
	if err != nil {
		d.message = span{capitalize(err.Error()), errorStyle}
	}
	return err != nil
}

func (d *Dashboard) takeStatus(msg statusMsg) tea.Cmd {
	var cmds []tea.Cmd
	if msg.again {
		cmds = append(cmds, tea.Tick(pollInterval, func(time.Time) tea.Msg { return d.poll(true) }))
	}
	if d.failed(msg.err) {
		return tea.Batch(cmds...)
	}
	d.status = msg.status
	stale := d.insight == nil || d.insight.version != msg.version && time.Now().After(d.insight.due)
	if stale && d.stopDig == nil && d.editor == nil {
		ctx, stop := context.WithCancel(d.ctx)
		d.stopDig = stop
		cmds = append(cmds, func() tea.Msg { return d.dig(ctx, msg.version) })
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
		return d.press(msg.String())
	case tea.MouseWheelMsg:
		return d.press(map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[msg.Button])
	case tea.MouseClickMsg:
		if y := msg.Y - dashboardTop; !d.opening && y >= 0 && y < len(d.shown) && d.shown[y].open != nil {
			d.cursor = d.shown[y].title
			return d.shown[y].open()
		}
	}
	return nil
}

var dashboardHints = []hint{{"↑↓", "move"}, {"enter", "open"}, {"q", "quit"}}

func (d *Dashboard) press(key string) tea.Cmd {
	d.message = span{}
	entries := slices.DeleteFunc(d.entries(), func(e entry) bool { return e.open == nil })
	at := max(0, slices.IndexFunc(entries, func(e entry) bool { return e.title == d.cursor }))
	var cmd tea.Cmd
	switch key {
	case "q", "ctrl+c":
		return func() tea.Msg { return DoneMsg{} }
	case "down", "j", "tab":
		at = min(at+1, len(entries)-1)
	case "up", "k", "shift+tab":
		at = max(at-1, 0)
	case "enter", "ctrl+j":
		cmd = entries[at].open()
	default:
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == key && key != "" }); i >= 0 {
			at, cmd = i, entries[i].open()
		}
	}
	d.cursor = entries[at].title
	return cmd
}

// opener returns what opens the editor in a role: on the person's queue or, if
// find is not nil, on the sentences that it finds.
func (d *Dashboard) opener(role editor.Role, title string, find func() ([]editor.Hit, error)) func() tea.Cmd {
	return func() tea.Cmd {
		d.opening = true
		return func() tea.Msg {
			msg := openMsg{editor.Options{Name: d.name, Role: role, Title: title}, d.project.Admit(d.name, true)}
			if msg.err == nil && find != nil {
				if msg.opts.Hits, msg.err = find(); msg.err == nil && len(msg.opts.Hits) == 0 {
					msg.err = errors.New("there are no such sentences that you may see")
				}
			}
			return msg
		}
	}
}

func (d *Dashboard) open(msg openMsg) tea.Cmd {
	held := d.held
	if d.opening, d.held = false, nil; msg.err == nil {
		d.editor, msg.err = OpenEditor(d.project, msg.opts)
	}
	var cmds []tea.Cmd
	if !d.failed(msg.err) {
		if d.stopDig != nil {
			d.stopDig() // it would slow the keys
		}
		cmds = append(cmds, d.editor.Init())
		for _, fact := range d.terminal {
			d.editor.Update(fact)
		}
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
	if err := d.editor.Close(); d.failed(err) {
		d.unsaved = append(d.unsaved, err)
	}
	if d.editor = nil; d.insight != nil {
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

// Pending implements [Screen].
func (d *Dashboard) Pending() bool { return d.editor != nil && d.editor.Pending() }

// Close implements [Screen].
func (d *Dashboard) Close() error {
	d.stop()
	if d.editor != nil {
		d.unsaved = append(d.unsaved, d.editor.Close())
	}
	return errors.Join(d.unsaved...)
}
