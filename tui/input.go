package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/internal/draw"
)

// An input is a line being typed. It is drawn on the grid, like the corpus text
// that it often starts from. Bubbles' textinput would put the caret inside a
// letter, and read the clipboard of the host, which over SSH is the server's.
type input struct {
	before, after string // the text on each side of the caret
	guessed       bool   // the text is only an offer, which typing a letter replaces
}

func (in *input) text() string { return in.before + in.after }

// insert types s, with spaces for its line breaks and tabs.
func (in *input) insert(s string) {
	if in.guessed && strings.ContainsFunc(s, inWord) {
		in.before = ""
	}
	in.guessed = false
	in.before += strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

var inputKeys = keymap[func(*input)]{{"Typing an answer", []*command[func(*input)]{
	bind("left", "left ctrl+b", "", "A letter back", moveBack(lastLetter)),
	bind("right", "right ctrl+f", "", "A letter on", moveOn(firstLetter)),
	bind("word-left", "alt+b alt+left ctrl+left", "", "A word back", moveBack(lastWord)),
	bind("word-right", "alt+f alt+right ctrl+right", "", "A word on", moveOn(firstWord)),
	bind("start", "home ctrl+a", "", "To the start of the line", moveBack(whole)),
	bind("end", "end ctrl+e", "", "To the end of the line", moveOn(whole)),
	bind("rub", "backspace ctrl+h", "", "Delete the letter before the caret", deleteBack(lastLetter)),
	bind("delete", "delete ctrl+d", "", "Delete the letter after it", deleteOn(firstLetter)),
	bind("rub-word", "alt+backspace", "", "Delete the word before the caret", deleteBack(lastWord)),
	bind("delete-word", "alt+d alt+delete", "", "Delete the word after it", deleteOn(firstWord)),
	bind("rub-item", "ctrl+w", "", "Delete back to a space or a bar, such as one feature", deleteBack(lastItem)),
	bind("clear", "ctrl+u", "clear", "Delete all before the caret", deleteBack(whole)),
	bind("delete-rest", "ctrl+k", "", "Delete all after it", deleteOn(whole)),
}}}

func (in *input) press(pressed tea.KeyPressMsg) {
	if c := inputKeys.lookup(pressed); c != nil {
		in.guessed = false
		c.action(in)
	} else {
		in.insert(pressed.Text) // a key held with Alt or Ctrl has none
	}
}

// A reach returns the part of the text on one side of the caret that a key acts on.
type reach func(side string) string

func moveBack(over reach) func(*input) {
	return func(in *input) {
		part := over(in.before)
		in.before, in.after = strings.TrimSuffix(in.before, part), part+in.after
	}
}

func moveOn(over reach) func(*input) {
	return func(in *input) {
		part := over(in.after)
		in.before, in.after = in.before+part, in.after[len(part):]
	}
}

func deleteBack(over reach) func(*input) {
	return func(in *input) { in.before = strings.TrimSuffix(in.before, over(in.before)) }
}

func deleteOn(over reach) func(*input) {
	return func(in *input) { in.after = in.after[len(over(in.after)):] }
}

func whole(s string) string { return s }

func firstLetter(s string) string {
	letter, _ := ansi.FirstGraphemeCluster(s, ansi.WcWidth)
	return letter
}

func lastLetter(s string) (letter string) {
	for ; s != ""; s = s[len(letter):] {
		letter = firstLetter(s)
	}
	return letter
}

// A word is letters and digits, as in a shell, with their marks and joiners.
func inWord(r rune) bool      { return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Join_Control) }
func outsideWord(r rune) bool { return !inWord(r) }

func firstWord(s string) string {
	return strings.TrimSuffix(s, strings.TrimLeftFunc(strings.TrimLeftFunc(s, outsideWord), inWord))
}

func lastWord(s string) string {
	return s[len(strings.TrimRightFunc(strings.TrimRightFunc(s, outsideWord), inWord)):]
}

func lastItem(s string) string { return s[strings.LastIndexAny(strings.TrimRight(s, " |"), " |")+1:] }

// draw draws the text in the first row of g, moved left if need be to show the caret, and returns the caret's column.
func (in *input) draw(g draw.Grid) int {
	g.Reorder = false
	caret := g.Width(in.before)
	shift := max(caret-g.W+1, 0)
	style := plainStyle
	if in.guessed {
		style = cursorStyle
	}
	g.Text(-shift, 0, in.text(), style)
	return caret - shift
}
