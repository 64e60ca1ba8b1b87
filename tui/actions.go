package tui

import (
	"rehang/conllu"
	"rehang/editor"
)

// This file has the actions that ask nothing.

// marksReady refuses a key that goes by the marks while the model has yet to make its own.
func marksReady(b *editor.Buffer) error {
	if b.Hints.Awaits != editor.Nothing && b.Count(editor.Differs) == 0 {
		return editor.ErrNoHints
	}
	return nil
}

func goToMark(s *editor.Session, by int) error {
	err := marksReady(s.Buffer)
	if err == nil && !s.Buffer.NextMark(by) {
		s.Say("No word here is in doubt.")
	}
	return err
}

func keep(s *editor.Session) error {
	b := s.Buffer
	if err := marksReady(b); err != nil {
		return err
	}
	if err := b.Keep(); err != nil || b.Dispute() != nil {
		return err
	}
	if !b.NextMark(1) {
		s.Say("No word here is in doubt.")
	}
	return nil
}

func toHead(b *editor.Buffer) error {
	if head := b.Node().Head; head > 0 {
		b.GoWord(head)
	}
	return nil
}

func goeswith(b *editor.Buffer) error {
	return b.Edit("goes with the word before", func(s *conllu.Sentence) error { return s.Goeswith(b.Word()) })
}

func joinWords(b *editor.Buffer) error {
	return b.Edit("joined with the next", func(s *conllu.Sentence) error { return s.JoinWords(b.Word()) })
}

func toggleSpace(b *editor.Buffer) error {
	id := b.Word()
	return b.Edit("space after", func(s *conllu.Sentence) error {
		w := s.Word(id)
		if token := s.TokenOf(id); token != nil {
			w = &token.Word
		}
		return s.SetSpaceAfter(id, !w.SpaceAfter())
	})
}

func deleteNode(b *editor.Buffer) error {
	return b.Edit("deleted", func(s *conllu.Sentence) error {
		if b.Word() == 0 {
			return s.DeleteEmpty(b.Cursor)
		}
		return s.DeleteWord(b.Word())
	})
}

func toggle(b *bool) error {
	*b = !*b
	return nil
}

func toggleStay(s *editor.Session) error {
	s.Stay = !s.Stay
	if s.Stay {
		s.Say("The cursor now stays after a pick.")
	} else {
		s.Say("A pick now goes on to the likeliest error.")
	}
	return nil
}
