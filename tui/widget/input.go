package widget

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"rehang/internal/draw"
)

// An Input is a line being typed. It is drawn on the grid, like the corpus text
// that it often starts from. Bubbles' textinput would put the caret inside a
// letter, and read the clipboard of the host, which over SSH is the server's.
type Input struct {
	Before, After string // the text on each side of the caret
	Guessed       bool   // the text is only an offer, which typing a letter replaces
}

// Text returns the whole line, in NFC. The line itself stays as typed, so that Backspace takes the last sign typed.
func (in *Input) Text() string { return norm.NFC.String(in.Before + in.After) }

// Insert types s, with spaces for its line breaks and tabs.
func (in *Input) Insert(s string) {
	if in.Guessed && strings.ContainsFunc(s, inWord) {
		in.Before = ""
	}
	in.Guessed = false
	in.Before += strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// InputKeys are the keys that edit an [Input].
var InputKeys = Keymap[func(*Input)]{{"Typing an answer", []*Command[func(*Input)]{
	Bind("left", "left ctrl+b", "", "A letter back", moveBack(lastLetter)),
	Bind("right", "right ctrl+f", "", "A letter on", moveOn(FirstLetter)),
	Bind("word-left", "alt+b alt+left ctrl+left", "", "A word back", moveBack(lastWord)),
	Bind("word-right", "alt+f alt+right ctrl+right", "", "A word on", moveOn(firstWord)),
	Bind("start", "home ctrl+a", "", "To the start of the line", moveBack(whole)),
	Bind("end", "end ctrl+e", "", "To the end of the line", moveOn(whole)),
	Bind("rub", "backspace ctrl+h", "", "Delete the letter, or the one sign of a syllable, before the caret", deleteBack(LastSign)),
	Bind("delete", "delete ctrl+d", "", "Delete the letter after it", deleteOn(FirstLetter)),
	Bind("rub-word", "alt+backspace", "", "Delete the word before the caret", deleteBack(lastWord)),
	Bind("delete-word", "alt+d alt+delete", "", "Delete the word after it", deleteOn(firstWord)),
	Bind("rub-item", "ctrl+w", "", "Delete back to a space or a bar, such as one feature", deleteBack(lastItem)),
	Bind("clear", "ctrl+u", "clear", "Delete all before the caret", deleteBack(whole)),
	Bind("delete-rest", "ctrl+k", "", "Delete all after it", deleteOn(whole)),
}}}

// Press edits the line by a key, or types it. It fails if the key does neither, like one held with Alt or Ctrl.
func (in *Input) Press(pressed tea.KeyPressMsg) error {
	switch c := InputKeys.Lookup(pressed); {
	case c != nil:
		in.Guessed = false
		c.Action(in)
	case pressed.Text == "":
		return Unknown(pressed)
	default:
		in.Insert(pressed.Text)
	}
	return nil
}

// A reach returns the part of the text on one side of the caret that a key acts on.
type reach func(side string) string

func moveBack(over reach) func(*Input) {
	return func(in *Input) {
		part := over(in.Before)
		in.Before, in.After = strings.TrimSuffix(in.Before, part), part+in.After
	}
}

func moveOn(over reach) func(*Input) {
	return func(in *Input) {
		part := over(in.After)
		in.Before, in.After = in.Before+part, in.After[len(part):]
	}
}

func deleteBack(over reach) func(*Input) {
	return func(in *Input) { in.Before = strings.TrimSuffix(in.Before, over(in.Before)) }
}

func deleteOn(over reach) func(*Input) {
	return func(in *Input) { in.After = in.After[len(over(in.After)):] }
}

func whole(s string) string { return s }

// FirstLetter returns the first letter of s, with its marks.
func FirstLetter(s string) string {
	letter, _ := ansi.FirstGraphemeCluster(s, ansi.WcWidth)
	return letter
}

func lastLetter(s string) (letter string) {
	for ; s != ""; s = s[len(letter):] {
		letter = FirstLetter(s)
	}
	return letter
}

// LastSign returns what Backspace takes from the end of s. A vowel sign, a virama or a point
// is typed with a key of its own, and so goes alone. An accented letter or an emoji goes whole.
func LastSign(s string) string {
	letter := lastLetter(s)
	first, _ := utf8.DecodeRuneInString(letter)
	if !unicode.In(first, unicode.L, unicode.M) || unicode.In(first, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Hangul, unicode.Hiragana, unicode.Katakana) {
		return letter
	}
	at := strings.LastIndexFunc(letter, func(r rune) bool { return !unicode.Is(unicode.Variation_Selector, r) })
	return letter[max(at, 0):]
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

// Draw draws the text in the first row of g, moved left if need be to show the caret, and returns the caret's column.
func (in *Input) Draw(g draw.Grid) int {
	g.Reorder = false
	caret := g.Width(in.Before)
	shift := max(caret-g.W+1, 0)
	style := PlainCell
	if in.Guessed {
		style = CurrentCell
	}
	g.Text(-shift, 0, in.Text(), style)
	return caret - shift
}
