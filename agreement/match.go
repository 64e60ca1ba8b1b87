package agreement

import (
	"rehang/conllu"
	"rehang/internal/match"
)

// Match pairs the sentences of two versions of a corpus. For each sentence of
// a it returns the index of its partner in b, or -1.
//
// Partners have the same characters, spaces aside, though they may divide them
// into other words. They are found by sent_id where the two number their
// sentences alike, and otherwise by their order. Sentences whose forms are
// masked are paired only where their ids or their places leave no doubt.
func Match(a, b []*conllu.Sentence) []int { return match.Exact(match.Keys(a), match.Keys(b)) }

// A Key is all that [Match] looks at in a sentence: its ID, and the characters
// of its Words and of its Tokens.
type Key = match.Key

// KeyOf returns the key of s, which shares no memory with it.
func KeyOf(s *conllu.Sentence) Key { return match.KeyOf(s) }

// MatchKeys is [Match] for corpora that are too large to hold.
func MatchKeys(a, b []Key) []int { return match.Exact(a, b) }
