package editor

import (
	"errors"
	"slices"
	"strings"

	"rehang/treebank"
)

// An Inbox has the letters for the person who is working. Its methods may block.
type Inbox interface {
	Letters() ([]treebank.Letter, error)
	MarkRead(...treebank.Letter) error
}

// Letters are the person's inbox, as far as the session knows it.
type Letters struct {
	All  []treebank.Letter
	read map[string]bool // in this sitting, which a reading that was under way may have missed
}

// Unread counts those that are.
func (l *Letters) Unread() int { return treebank.Unread(l.All) }

// checkInbox, in the background, hands the letters to the screen's goroutine.
func (s *Session) checkInbox() {
	if s.Inbox == nil || s.ctx.Err() != nil {
		return
	}
	if letters, err := s.Inbox.Letters(); err == nil { // a store that fails is reported by the index, which reads it too
		s.mail.post(func() { s.takeLetters(letters) })
	}
}

// takeLetters tells of those that have just come, and shows the open sentence afresh if one is about it.
func (s *Session) takeLetters(letters []treebank.Letter) {
	var fresh []treebank.Letter
	for i, l := range letters {
		letters[i].Unread = l.Unread && !s.Letters.read[l.Key]
		if letters[i].Unread && !slices.ContainsFunc(s.Letters.All, func(known treebank.Letter) bool { return known.Key == l.Key }) {
			fresh = append(fresh, l)
		}
	}
	s.Letters.All = letters
	if len(fresh) > 0 && (s.Message.Text == "" || strings.HasPrefix(s.Message.Text, "✉")) {
		s.Say("✉ %s", fresh[0])
	}
	if !s.Searcher.Indexed() {
		return // they are from before this sitting
	}
	if slices.ContainsFunc(fresh, func(l treebank.Letter) bool { return l.SentBack }) {
		s.loadQueue()
	}
	unsaved, _ := s.Saver.Unsaved()
	if b := s.Buffer; b != nil && !unsaved && !s.Asking && !s.Saver.Waiting() && s.Role != Adjudicating &&
		slices.ContainsFunc(fresh, func(l treebank.Letter) bool { return l.ID == b.Task.ID }) {
		s.open(b.Task.ID, b.Cursor.Word)
	}
}

// ReadLetters returns the letters, which from then on count as read.
func (s *Session) ReadLetters() ([]treebank.Letter, error) {
	switch {
	case s.Inbox == nil:
		return nil, errors.New("only a project has an inbox")
	case len(s.Letters.All) == 0:
		return nil, errors.New("your inbox is empty; answers to your flags, work that is sent back and new rulings come here")
	case s.Letters.read == nil:
		s.Letters.read = map[string]bool{}
	}
	letters := slices.Clone(s.Letters.All)
	for i, l := range letters {
		s.Letters.read[l.Key], s.Letters.All[i].Unread = true, false
	}
	s.Saver.worker.add(job{run: func() error {
		_ = s.Inbox.MarkRead(letters...) // at worst they are new again next time, which must hold up no save
		return nil
	}})
	return letters, nil
}

// OpenLetter opens the sentence that a letter is about, if there is one, and says all that it says.
func (s *Session) OpenLetter(l treebank.Letter) error {
	say := func() { s.Say("%s", l) }
	switch {
	case l.SentBack && s.Role == Adjudicating:
		return errors.New("that is your work as an annotator; it waits for you in 'annotate'")
	case l.ID == 0:
		say()
	case l.SentBack:
		s.open(l.ID, l.Word)
	default:
		s.startWalk("inbox", []treebank.Hit{{ID: l.ID, Word: l.Word}}, 0, say)
	}
	return nil
}

// Annotators returns those to whom the open sentence can be sent back, in the order of their readings.
func (s *Session) Annotators() (names []string, _ error) {
	if s.Role != Adjudicating {
		return nil, errors.New("only an adjudicator sends work back")
	}
	for _, v := range s.Buffer.Comparison.Versions {
		if !v.OfFile {
			names = append(names, v.Name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("no annotator has finished this sentence")
	}
	return names, nil
}

// SendBack makes the open sentence some annotators' work again, and opens the next.
func (s *Session) SendBack(names []string, word int, text string) error {
	if text = strings.TrimSpace(text); text == "" {
		return errors.New("say what is to be looked at again")
	}
	aliases := make([]string, len(names))
	for i, name := range names {
		s.Note(treebank.Note{Kind: treebank.SendBack, To: name, Word: word, Text: text})
		aliases[i] = s.Buffer.Comparison.Alias(name)
	}
	s.Buffer.Task.Held = treebank.SentBack
	delete(s.drafts, s.Buffer.Task.ID)
	s.onward(func() {
		if !s.Message.Error {
			s.Say("%s", strings.TrimSpace("Sent back to "+strings.Join(aliases, " and ")+". "+s.Message.Text))
		}
	})
	return nil
}

// brokenAt returns the word for which the sentence is held as breaking a rule, or 0.
func (b *Buffer) brokenAt() int {
	if b.Task.Held != treebank.BreaksRule {
		return 0
	}
	return b.firstMarked(Broken)
}

// sentBackAt returns the word at which the sentence was last sent back, or 0.
func (b *Buffer) sentBackAt() int {
	for _, n := range slices.Backward(b.Thread()) {
		if n.Kind == treebank.SendBack {
			return n.Word
		}
	}
	return 0
}

// Thread returns the notes that bear on the work in hand: the open flags, the answers to
// the person's own, and why it was last sent back.
func (b *Buffer) Thread() (notes []treebank.Note) {
	open, asked, name := treebank.Flags(b.Notes), false, b.opts.Name
	for _, n := range b.Notes {
		asked = asked || n.Kind == treebank.Flag && n.Author == name
		switch {
		case n.Kind == treebank.SendBack && !b.Finished() && (n.To == name || b.opts.Role == Adjudicating):
			notes = slices.DeleteFunc(notes, func(earlier treebank.Note) bool { return earlier.To == n.To })
			notes = append(notes, n)
		case slices.Contains(open, n), n.Answers && asked && n.Author != name:
			notes = append(notes, n)
		}
	}
	return notes
}
