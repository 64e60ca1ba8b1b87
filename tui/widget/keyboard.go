package widget

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// A layout is what the keys of a keyboard type, in the order of [us]: without Shift, and then with it.
type layout []rune

func newLayout(rows ...string) layout { return layout(strings.Join(rows, "")) }

var us = newLayout(
	"`1234567890-=", `qwertyuiop[]\`, "asdfghjkl;'", "zxcvbnm,./",
	"~!@#$%^&*()_+", "QWERTYUIOP{}|", `ASDFGHJKL:"`, "ZXCVBNM<>?")

// usual are the layouts that are assumed where a terminal does not tell a key's
// place, as in X11's xkeyboard-config. A space stands for a key that types no one sign.
var usual = []layout{
	newLayout( // Russian
		"ё1234567890-=", `йцукенгшщзхъ\`, "фывапролджэ", "ячсмитьбю.",
		`Ё!"№;%:?*()_+`, "ЙЦУКЕНГШЩЗХЪ/", "ФЫВАПРОЛДЖЭ", "ЯЧСМИТЬБЮ,"),
	newLayout( // Ukrainian
		"'1234567890-=", "йцукенгшщзхїґ", "фівапролджє", "ячсмитьбю.",
		` !"№;%:?*()_+`, "ЙЦУКЕНГШЩЗХЇҐ", "ФІВАПРОЛДЖЄ", "ЯЧСМИТЬБЮ,"),
	newLayout( // Greek, where X11 has a second Σ for W
		"`1234567890-=", `;ςερτυθιοπ[]\`, "ασδφγηξκλ '", "ζχψωβνμ,./",
		"~!@#$%^&*()_+", ": ΕΡΤΥΘΙΟΠ{}|", `ΑΣΔΦΓΗΞΚΛ "`, "ΖΧΨΩΒΝΜ<>?"),
	newLayout( // Hebrew, whose capitals are Latin
		";1234567890-=", `/'קראטוןםפ][\`, "שדגכעיחלךף,", "זסבהנמצתץ.",
		"~!@#$%^&*)(_+", "QWERTYUIOP}{|", `ASDFGHJKL:"`, "ZXCVBNM><?"),
	newLayout( // Arabic
		"ذ1234567890-=", `ضصثقفغعهخحجد\`, "شسيبلاتنمكط", "ئءؤر\ufefbىةوزظ",
		"\u0651!@#$%^&*)(_+", "\u064e\u064b\u064f\u064c\ufef9إ`÷×؛<>…", "\u0650\u064d][\ufef7أـ،/:\"", "~\u0652}{\ufef5آ',.؟"),
	newLayout( // Persian
		" ۱۲۳۴۵۶۷۸۹۰-=", `ضصثقفغعهخحجچ\`, "شسیبلاتنمکگ", "ظطزرذدپو./",
		"÷!٬٫﷼٪×،*)(ـ+", "\u0652\u064c\u064d\u064b\u064f\u0650\u064e\u0651][}{|", "ؤئيإأآة»«:؛", "ك\u0653ژ\u0670\u200c\u0654ء><؟"),
}

// place returns what the key that types r would type on a US keyboard, or 0.
func (l layout) place(r rune) rune {
	if at := slices.Index(l, r); at >= 0 && r != ' ' {
		return us[at]
	}
	return 0
}

// A Keyboard follows a person's layout, so that a command has its place on the
// keyboard in any alphabet. In the Latin one, commands go by their letters.
type Keyboard struct {
	commands guess // by the last letter that was a command
	typed    guess // by the last letter, even of an answer
	asks     bool  // a command's letter has been foreign
	told     bool  // the terminal has told a key's place
}

// A guess is what some letter says of the layout.
type guess struct {
	foreign bool   // it is not Latin
	layout  layout // the usual one for it, if there is one
}

// Place returns a key with, as its BaseCode, what it would type on a US keyboard, or 0
// if it is to be taken as it is. Signs such as / are in every layout, and go by the last
// letter. But people change layouts to type an answer, so its letters count only within it.
func (k *Keyboard) Place(pressed tea.KeyPressMsg, answering bool) tea.KeyPressMsg {
	if !answering {
		k.typed = k.commands
	}
	r, size := utf8.DecodeRuneInString(pressed.Text)
	if pressed.Text == "" {
		r = pressed.Code
	}
	if size < len(pressed.Text) || r > unicode.MaxRune || r <= ' ' {
		return pressed
	}
	k.typed.follow(r)
	now := k.typed
	if !answering {
		k.commands, k.asks = now, k.asks || now.foreign
	}
	k.told = k.told || now.foreign && pressed.BaseCode != 0
	if k.told && pressed.BaseCode == 0 && r <= unicode.MaxASCII { // a place is not told if it is the key's own
		pressed.BaseCode = pressed.Code
	}
	switch at := slices.Index(us, pressed.BaseCode); {
	case r > unicode.MaxASCII && unicode.IsDigit(r):
		pressed.BaseCode = asciiDigit(r)
	case !now.foreign:
		pressed.BaseCode = 0
	case at < 0 && (!k.told || r > unicode.MaxASCII):
		pressed.BaseCode = now.layout.place(r)
	case at >= 0 && at < len(us)/2 && pressed.Text != "" && shifted(pressed, r):
		pressed.BaseCode = us[at+len(us)/2]
	}
	return pressed
}

// follow takes in what a character says of the layout.
func (g *guess) follow(r rune) {
	at := slices.IndexFunc(usual, func(l layout) bool { return slices.Contains(l, r) })
	switch {
	case unicode.Is(unicode.Latin, r):
		if unicode.IsLower(r) || g.layout.place(r) == 0 {
			*g = guess{}
		}
	case r <= unicode.MaxLatin1, g.layout.place(r) != 0:
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul): // an input method's, and no key's
	case at >= 0 && (!unicode.Is(unicode.Common, r) || r >= '،' && r <= 'ـ'): // Arabic has punctuation of its own
		*g = guess{true, usual[at]}
	case unicode.In(r, unicode.L, unicode.M):
		*g = guess{foreign: true}
	}
}

func shifted(pressed tea.KeyPressMsg, r rune) bool {
	return unicode.IsUpper(r) || !unicode.IsLower(r) && pressed.Mod.Contains(tea.ModShift)
}

// asciiDigit relies on Unicode's having every script's digits in a row, from zero.
func asciiDigit(r rune) rune {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (r-first)%10
}

// Enhancements returns what to ask of the terminal. It tells the places of keys only
// if it reports them all as escape codes, which is not asked until it is of use.
func (k *Keyboard) Enhancements() tea.KeyboardEnhancements {
	return tea.KeyboardEnhancements{ReportAlternateKeys: k.asks, ReportAllKeysAsEscapeCodes: k.asks, ReportAssociatedText: k.asks}
}

// IsModifier reports whether a key is one such as Shift, which some terminals report by itself.
func IsModifier(pressed tea.KeyPressMsg) bool {
	c := pressed.Code
	return c >= tea.KeyLeftShift && c <= tea.KeyIsoLevel5Shift || c >= tea.KeyCapsLock && c <= tea.KeyNumLock
}

// Latin returns a key that has been through [Keyboard.Place] as a US keyboard would have sent it.
func Latin(pressed tea.KeyPressMsg) tea.KeyPressMsg {
	if pressed.BaseCode <= ' ' || pressed.BaseCode >= unicode.MaxASCII {
		return pressed
	}
	latin := tea.KeyPressMsg{Code: pressed.BaseCode, Mod: pressed.Mod}
	if pressed.Text != "" {
		latin.Text = string(pressed.BaseCode)
	}
	return latin
}

// spellings returns the names by which a key may be bound, the one that wins first.
func spellings(pressed tea.KeyPressMsg) [2]string {
	typed, placed := pressed.String(), Latin(pressed).String()
	if typed != "" && typed[0] > unicode.MaxASCII { // the person has bound it, if anyone has
		return [2]string{typed, placed}
	}
	return [2]string{placed, typed}
}

// Unknown returns what a screen says of a key that is none of its own.
func Unknown(pressed tea.KeyPressMsg) error {
	name, hint := pressed.String(), ""
	switch latin := Latin(pressed).String(); {
	case latin != name:
		name += " (" + latin + ")"
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
		hint = "; try a Latin layout"
	}
	return fmt.Errorf("the key %s does nothing here%s", name, hint)
}
