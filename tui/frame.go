package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/editor"
	"rehang/internal/draw"
)

// A Frame gives a screen in another package what the ones here have around their
// body: a header, a line for messages and answers, a footer and the help, the last
// two from its table of keys. Its actions are of type A.
type Frame[A any] struct {
	Message editor.Message

	window window
	keys   keymap[A]
	help   *pager
	prompt string // of the open question
	answer input
}

// NewFrame returns the frame of a screen with no keys yet.
func NewFrame[A any](title string) *Frame[A] {
	return &Frame[A]{window: newWindow(), keys: keymap[A]{{title: title}}}
}

// Bind adds a command. With a brief it can be in the footer, and the help opens on it.
func (f *Frame[A]) Bind(name, keys, brief, help string, action A) {
	f.keys[0].commands = append(f.keys[0].commands, bind(name, keys, brief, help, action))
}

// Update takes in what the terminal says of itself, and text pasted into an answer.
func (f *Frame[A]) Update(msg tea.Msg) {
	f.window.update(msg)
	if paste, ok := msg.(tea.PasteMsg); ok && f.prompt != "" {
		f.answer.insert(paste.Content)
	}
}

// Press gives a key to the help or the open question, or else returns its action.
func (f *Frame[A]) Press(pressed tea.KeyPressMsg) (action A, ok bool) {
	f.Message = editor.Message{}
	switch c := f.keys.lookup(pressed); {
	case f.help != nil && !overtakesPage(pressed):
		f.help = f.help.press(f.window, pressed)
	case f.prompt != "":
		f.answer.press(pressed)
	case c != nil:
		return c.action, true
	}
	return action, false
}

// Ask opens a question, with the start of its answer. An empty prompt closes it.
func (f *Frame[A]) Ask(prompt, start string) { f.prompt, f.answer = prompt, input{before: start} }

// Answer returns what has been typed.
func (f *Frame[A]) Answer() string { return f.answer.text() }

// Fail shows an error, if there is one.
func (f *Frame[A]) Fail(err error) {
	if err != nil {
		f.Message = editor.Message{Text: capitalize(err.Error()), Error: true}
	}
}

// ToggleHelp opens or closes the help. Each sign is a symbol and its meaning.
func (f *Frame[A]) ToggleHelp(signs ...[2]string) {
	var first []key.Binding
	for c := range f.keys.all {
		if c.Help().Desc != "" {
			first = append(first, c.Binding)
		}
	}
	legend := make([]sign, len(signs))
	for i, s := range signs {
		legend[i] = sign{bold.Render(s[0]), s[1]}
	}
	f.help = f.help.withHelp(newHelp(first, legend, nil, append(f.keys.lists(), inputKeys.lists()...)...))
}

// View returns the screen, with the named commands in its footer.
func (f *Frame[A]) View(name, title, remark string, body func(draw.Grid), commands ...string) tea.View {
	w := f.window
	header := w.header(badge.Render(name)+" "+bold.Render(draw.Visible(title)), faint.Render(draw.Visible(remark)))
	if f.help != nil {
		return f.help.view(w, header)
	}
	style, hints := plainStyle, f.keys.hints(commands...)
	if f.Message.Error {
		style = errorStyle
	}
	said := w.wrap(w.width-1, span{}, f.Message.Text, style)
	said = said[:min(len(said), mostStatus)]
	if f.Message.Text == "" {
		said = nil
	}
	if f.prompt != "" || said == nil {
		said = append(said, newLine(span{f.prompt, keyStyle}))
	}
	p := w.pane(1, w.width, max(w.height-2, len(said)))
	top := p.H - len(said)
	body(p.Sub(0, 0, p.W, top))
	p.sub(1, top, p.W-1, len(said)).lines(said)
	if f.prompt == "" {
		return w.view(header, strings.TrimSuffix(p.Styled(), "\n"), w.footer(hints))
	}
	x := min(w.face.Width(f.prompt)+2, p.W/2)
	field := p.Sub(x, p.H-1, p.W-x, 1)
	field.Fill(" ", plainStyle)
	x += f.answer.draw(field)
	hints = []key.Binding{key.NewBinding(key.WithKeys("enter"), key.WithHelp("enter", "done")), inputKeys.named("clear").Binding,
		key.NewBinding(key.WithKeys("esc"), key.WithHelp("esc", "cancel"))}
	view := w.view(header, strings.TrimSuffix(p.Styled(), "\n"), w.footer(hints))
	view.Cursor = tea.NewCursor(x, p.H)
	return view
}
