package treebank

import (
	"strings"
	"time"
)

// A Letter is something in a person's inbox: an answer to their flag, work that is
// sent back to them, or a ruling.
type Letter struct {
	Key     string // tells it from every other
	Time    time.Time
	Heading string // who did what, as in "lead sent back s12"
	Text    string
	Asked   string // the text of the flag that it answers

	ID       ID // of the sentence that it is about, or 0
	Word     int
	SentBack bool
	Ruling   bool // it is for everyone
	Unread   bool
}

func (l Letter) String() string { return strings.TrimSuffix(l.Heading+": "+l.Text, ": ") }

// Mentions reports whether the letter has a text in it, in any case.
func (l Letter) Mentions(text string) bool {
	return strings.Contains(strings.ToLower(l.String()), strings.ToLower(text))
}

// Unread counts the letters that are.
func Unread(letters []Letter) (n int) {
	for _, l := range letters {
		if l.Unread {
			n++
		}
	}
	return n
}
