package widget

import (
	"maps"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/editor"
	"rehang/internal/draw"
)

// A Frame is all that a simple screen has around its body: a header, a line for
// messages and answers, a footer and the help, the last two from its table of keys.
// Its actions are of type A.
type Frame[A any] struct {
	Message editor.Message

	window Window
	keys   Keymap[A]
	help   *Pager
	prompt string // of the open question
	answer Input
	latin  bool // its keys go by their places
}

// NewFrame returns the frame of a screen with no keys yet.
func NewFrame[A any](title string) *Frame[A] {
	return &Frame[A]{window: NewWindow(), keys: Keymap[A]{{Title: title}}}
}

// Bind adds a command. With a brief it can be in the footer, and the help opens on it.
func (f *Frame[A]) Bind(name, keys, brief, help string, action A) {
	f.keys[0].Commands = append(f.keys[0].Commands, Bind(name, keys, brief, help, action))
}

// Rebind applies those of a person's bindings that name the screen's commands.
func (f *Frame[A]) Rebind(bindings map[string][]string) error {
	own := maps.Clone(bindings)
	maps.DeleteFunc(own, func(name string, _ []string) bool { return f.keys.Named(name) == nil })
	return f.keys.Rebind(own)
}

// Keys returns the screen's table of keys.
func (f *Frame[A]) Keys() Keymap[A] { return f.keys }

// Update takes in what the terminal says of itself, and text pasted into an answer.
func (f *Frame[A]) Update(msg tea.Msg) {
	f.window.Update(msg)
	if paste, ok := msg.(tea.PasteMsg); ok && f.prompt != "" {
		f.answer.Insert(paste.Content)
	}
}

// Press gives a key to the help or the open question, or else returns its action.
func (f *Frame[A]) Press(pressed tea.KeyPressMsg) (action A, ok bool) {
	f.Message = editor.Message{}
	switch c := f.keys.Lookup(pressed); {
	case f.help != nil && !OvertakesPage(pressed):
		f.help = f.help.Press(f.window, pressed)
	case f.prompt != "" && f.latin:
		f.Fail(f.answer.Press(Latin(pressed)))
	case f.prompt != "":
		f.Fail(f.answer.Press(pressed))
	case c != nil:
		return c.Action, true
	default:
		f.Fail(Unknown(pressed))
	}
	return action, false
}

// Ask opens a question, with the start of its answer. An empty prompt closes it.
func (f *Frame[A]) Ask(prompt, start string) {
	f.prompt, f.answer, f.latin = prompt, Input{Before: start}, false
}

// InLatin says that every answer to the open question is in Latin letters, so keys go by their places.
func (f *Frame[A]) InLatin() { f.latin = true }

// Answer returns what has been typed.
func (f *Frame[A]) Answer() string { return f.answer.Text() }

// Fail shows an error, if there is one.
func (f *Frame[A]) Fail(err error) {
	if err != nil {
		f.Message = editor.Message{Text: Capitalize(err.Error()), Error: true}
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
	legend := make([]Sign, len(signs))
	for i, s := range signs {
		legend[i] = Sign{Bold.Render(s[0]), s[1]}
	}
	f.help = f.help.WithHelp(NewHelp(first, legend, f.keys.Lists(), InputKeys.Lists()...))
}

// View returns the screen, with the named commands in its footer.
func (f *Frame[A]) View(name, title, remark string, body func(draw.Grid), commands ...string) tea.View {
	w := f.window
	header := w.Header(Badge.Render(name)+" "+Bold.Render(draw.Visible(title)), Faint.Render(draw.Visible(remark)))
	if f.help != nil {
		return f.help.View(w, header)
	}
	style, hints := PlainCell, f.keys.Hints(commands...)
	if f.Message.Error {
		style = AlarmCell
	}
	var said []string
	if f.Message.Text != "" {
		said = w.Face.Wrap(" "+f.Message.Text, max(w.Width-1, 1))
		said = said[:min(len(said), MostStatus)]
	}
	rows := len(said)
	if f.prompt != "" || rows == 0 {
		rows++
	}
	g := draw.NewGrid(w.Width, max(w.Height-2, rows), w.Face)
	body(g.Sub(0, 0, g.W, g.H-rows))
	status := g.Sub(1, g.H-rows, g.W-1, rows)
	for y, text := range said {
		status.Fit(0, y, status.W, text, style)
	}
	if f.prompt == "" {
		return w.View(header, strings.TrimSuffix(g.Styled(), "\n"), w.Footer(hints))
	}
	status.Fit(0, rows-1, status.W, f.prompt, AccentCell)
	x := min(w.Face.Width(f.prompt)+2, g.W/2)
	field := g.Sub(x, g.H-1, g.W-x, 1)
	field.Fill(" ", PlainCell)
	x += f.answer.Draw(field)
	hints = []key.Binding{key.NewBinding(key.WithKeys("enter"), key.WithHelp("enter", "done")), InputKeys.Named("clear").Binding,
		key.NewBinding(key.WithKeys("esc"), key.WithHelp("esc", "cancel"))}
	view := w.View(header, strings.TrimSuffix(g.Styled(), "\n"), w.Footer(hints))
	view.Cursor = tea.NewCursor(x, g.H)
	return view
}

// MostStatus is how many rows a message may take.
const MostStatus = 3

// Capitalize makes an error's text begin as a sentence does.
func Capitalize(s string) string {
	if first, _, _ := strings.Cut(s, " "); s == "" || s[0] >= 0x80 || strings.ContainsAny(first, "./") {
		return s // it begins with a file's name or a word of the corpus
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
