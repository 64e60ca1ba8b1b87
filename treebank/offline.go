package treebank

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
)

// Work that is done offline carries its state and its flags in comments:
//
//	# rehang_state = draft
//	# rehang_flag = 3 is this an object?
//
// A flag begins with the number of its word, or 0. One that says "withdrawn" takes
// back those that the sentence had when it was exported. Answers, and why work was
// sent back, go out in comments that are only to be read:
//
//	# rehang_note = lead sent back s12: 3 is no object
const (
	StateKey = "rehang_state"
	FlagKey  = "rehang_flag"
	NoteKey  = "rehang_note"

	Withdrawn = "withdrawn"
)

var stateNames = [...]string{Untouched: "untouched", Draft: "draft", Finished: "finished"}

func (s State) String() string { return stateNames[s] }

// StateOf returns the state that a sentence's comment gives.
func StateOf(s *conllu.Sentence) State {
	name, _ := s.Meta(StateKey)
	return StateNamed(name)
}

// StateNamed returns the state with a name in any case, or else Untouched.
func StateNamed(name string) State {
	return State(max(0, slices.Index(stateNames[:], strings.ToLower(name))))
}

// SetState gives a sentence one comment with its state.
func SetState(s *conllu.Sentence, state State) {
	s.SetMeta(StateKey, stateNames[state])
	seen := false
	s.Comments = slices.DeleteFunc(s.Comments, func(comment string) bool { // a join may have left two
		key, _ := conllu.SplitComment(comment)
		again := seen && key == StateKey
		seen = seen || key == StateKey
		return again
	})
}

// NotesOf returns the notes that a sentence's comments give, with no author or time.
func NotesOf(s *conllu.Sentence) (notes []Note) {
	for _, comment := range s.Comments {
		switch key, value := conllu.SplitComment(comment); {
		case key != FlagKey:
		case value == Withdrawn:
			notes = append(notes, Note{Kind: Withdraw})
		default:
			number, text, _ := strings.Cut(value, " ")
			word, err := strconv.Atoi(number)
			if err != nil {
				text = value
			}
			if word < 0 || word > len(s.Words) {
				word = 0
			}
			notes = append(notes, Note{Kind: Flag, Word: word, Text: strings.Clone(text)})
		}
	}
	return notes
}

// AddNote records in a sentence's comments a note that opens or closes a flag.
func AddNote(s *conllu.Sentence, n Note) {
	switch n.Kind {
	case Flag:
		s.Comments = append(s.Comments, strings.Join(strings.Fields(fmt.Sprintf("# %s = %d %s", FlagKey, n.Word, n.Text)), " "))
	case Resolve, Rule, Withdraw:
		s.DeleteMeta(FlagKey)
		s.SetMeta(FlagKey, Withdrawn)
	case Dismiss, SendBack:
	}
}

// Flags returns the flags that are still open after some notes.
func Flags(notes []Note) (open []Note) {
	for _, n := range notes {
		switch n.Kind {
		case Flag:
			open = append(open, n)
		case Resolve, Rule:
			open = nil
		case Withdraw:
			open = slices.DeleteFunc(open, func(flag Note) bool { return flag.Author == n.Author })
		case SendBack:
			open = slices.DeleteFunc(open, func(flag Note) bool { return flag.Author == n.Author || flag.Author == n.To })
		case Dismiss:
		}
	}
	return open
}
