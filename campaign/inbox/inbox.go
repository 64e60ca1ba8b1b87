// Package inbox gathers what a project has to tell one person: answers to their
// flags, work that is sent back to them, and rulings.
//
// Letters are not stored. They are derived from the notes and rulings that the
// person may see, so one that blindness hides arrives when that ends. The store
// keeps only which have been read.
package inbox

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/store"
	"rehang/treebank"
)

// An Inbox is one person's. It is cheap to read often, and safe for concurrent use.
type Inbox struct {
	p       *campaign.Project
	name    string
	rulings rulings.Cache

	mu        sync.Mutex
	notesMark *string // as it was when addressed was read
	addressed []addressed
}

// An addressed note is one for the person, whether or not they may see it yet.
type addressed struct {
	store.Note
	asked string // the flag of theirs that was open
}

// New returns name's inbox.
func New(p *campaign.Project, name string) *Inbox { return &Inbox{p: p, name: name} }

func (in *Inbox) readMark() string { return "read by " + in.name }

// Letters returns the unread letters and then the rest, each newest first. Work that
// was sent back is there until it is finished again.
func (in *Inbox) Letters() ([]treebank.Letter, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return store.Get(in.p.Store, func(tx *store.Tx) ([]treebank.Letter, error) {
		letters, err := in.onSentences(tx)
		if err != nil {
			return nil, err
		}
		if letters, err = in.withRulings(tx, letters); err != nil {
			return nil, err
		}
		keys, err := tx.Mark(in.readMark())
		read := map[string]bool{}
		for key := range strings.FieldsSeq(keys) {
			read[key] = true
		}
		slices.SortStableFunc(letters, func(a, b treebank.Letter) int { return b.Time.Compare(a.Time) })
		var unread, rest []treebank.Letter
		for _, l := range letters {
			l.Unread = !read[l.Key]
			if l.Unread {
				unread = append(unread, l)
			} else {
				rest = append(rest, l)
			}
		}
		return append(unread, rest...), err
	})
}

// MarkRead records that the person has seen some letters.
func (in *Inbox) MarkRead(letters ...treebank.Letter) error {
	var keys string
	for _, l := range letters {
		if l.Unread {
			keys += l.Key + " "
		}
	}
	if keys == "" {
		return nil
	}
	return in.p.Store.Update(func(tx *store.Tx) error {
		read, err := tx.Mark(in.readMark())
		tx.SetMark(in.readMark(), read+keys)
		return err
	})
}

// keyOf names a letter by its time and text, which a note keeps when its sentence is split or joined.
func keyOf(t time.Time, text string) string {
	return fmt.Sprintf("%x:%x", t.UnixMilli(), crc32.ChecksumIEEE([]byte(text)))
}

func (in *Inbox) onSentences(tx *store.Tx) (letters []treebank.Letter, _ error) {
	if err := in.readNotes(tx); err != nil {
		return nil, err
	}
	for _, n := range in.addressed {
		s, err := tx.Sentence(n.Sentence)
		if err != nil {
			return nil, err
		}
		if s.Retired || !(layers.Viewer{Name: in.name}).SeesNote(s, n.Note.Note) {
			continue
		}
		l := treebank.Letter{Key: keyOf(n.Time, n.Text), Time: n.Time, Text: n.Text, Asked: n.asked, ID: s.ID, Word: n.Word, SentBack: n.Kind == treebank.SendBack}
		did := "answered your flag on"
		switch {
		case l.SentBack && !layers.Owes(s, in.name):
			continue
		case l.SentBack:
			did = "sent back"
			letters = slices.DeleteFunc(letters, func(earlier treebank.Letter) bool { return earlier.SentBack && earlier.ID == s.ID })
		case n.Kind != treebank.Flag && n.Text == "":
			did = "resolved your flag on"
		}
		l.Heading = fmt.Sprintf("%s %s %s", n.Author, did, layers.NameOf(s))
		letters = append(letters, l)
	}
	return letters, nil
}

// readNotes finds the notes that are for the person, if there are any new notes.
func (in *Inbox) readNotes(tx *store.Tx) error {
	mark, err := tx.Mark(store.NoteMark)
	if err != nil || in.notesMark != nil && *in.notesMark == mark {
		return err
	}
	notes, err := tx.Notes(0)
	if err != nil {
		return err
	}
	in.notesMark, in.addressed = &mark, nil
	var open []treebank.Note // the flags of the thread so far
	for i, n := range notes {
		if i > 0 && notes[i-1].Sentence != n.Sentence {
			open = nil
		}
		a, asks := addressed{Note: n}, false
		for _, flag := range open {
			if flag.Author == in.name {
				a.asked, asks = cmp.Or(flag.Text, a.asked), true
				a.Word = cmp.Or(n.Word, flag.Word)
			}
		}
		if n.Kind == treebank.SendBack && n.To == in.name || n.Answers && asks && n.Author != in.name {
			in.addressed = append(in.addressed, a)
		}
		open = treebank.Flags(append(open, n.Note))
	}
	return nil
}

// withRulings adds others' rulings, but for those that answered the person's own flag.
func (in *Inbox) withRulings(tx *store.Tx, letters []treebank.Letter) ([]treebank.Letter, error) {
	all, err := in.rulings.For(tx, in.name)
	for _, r := range all {
		answered := func(l treebank.Letter) bool { return l.ID == r.Sentence && l.Text == r.Text }
		if r.Editor == in.name || slices.ContainsFunc(letters, answered) {
			continue
		}
		did := "ruled on"
		if !r.Changed.Equal(r.Time) {
			did = "changed the ruling on"
		}
		letters = append(letters, treebank.Letter{
			Key: keyOf(r.Changed, r.Text), Time: r.Changed, Heading: fmt.Sprintf("%s %s %s", r.Editor, did, r.Subject()),
			Text: r.Text, ID: r.Sentence, Word: r.Word, Ruling: true,
		})
	}
	return letters, err
}
