package pieces

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A charsmap is SentencePiece's normaliser: a double-array trie (in the layout
// of darts-clone) whose values are offsets of replacements, each ended by a zero.
type charsmap struct {
	trie         []byte
	replacements string
}

func newCharsmap(data []byte) (charsmap, error) {
	if len(data) == 0 {
		return charsmap{}, nil
	}
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return charsmap{}, errors.New("the tokeniser's normaliser is cut short")
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return charsmap{data[4:end], string(data[end:])}, nil
}

func (m charsmap) unit(at uint32) uint32 {
	if int64(at) >= int64(len(m.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(m.trie[4*at:])
}

// find returns the replacement for the shortest prefix of text that has one.
func (m charsmap) find(text string) (string, bool) {
	const leaf, hasLeaf, extended = 1 << 31, 1 << 8, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & extended >> 6) }
	at := offset(m.unit(0))
	for _, b := range []byte(text) {
		at ^= uint32(b)
		unit := m.unit(at)
		if b == 0 || unit&(leaf|0xff) != uint32(b) {
			break
		}
		at ^= offset(unit)
		if unit&hasLeaf != 0 {
			start := min(int(m.unit(at)&^leaf), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// normalize replaces short graphemes whole, and others character by character.
// SentencePiece itself takes the longest match, but the encoders' users do not.
func (m charsmap) normalize(text string) string {
	const longestWhole = 5 // bytes
	var b strings.Builder
	for g := graphemes.FromString(text); g.Next(); {
		if replacement, ok := m.find(g.Value()); ok && len(g.Value()) <= longestWhole {
			b.WriteString(replacement)
			continue
		}
		for _, r := range g.Value() {
			if replacement, ok := m.find(string(r)); ok {
				b.WriteString(replacement)
			} else {
				b.WriteRune(r)
			}
		}
	}
	return b.String()
}
