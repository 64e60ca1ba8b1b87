package rewrite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rehang/conllu"
)

// A Namer gives each sentence of a corpus, in order, a sent_id of its own. The
// zero value is ready to use.
type Namer struct {
	taken, reserved map[string]bool
	repeats         map[string]int // the last number put after each stem
	lastSeen        string         // the last id that a sentence came with
}

func (n *Namer) init() {
	if n.taken == nil {
		n.taken, n.reserved, n.repeats = map[string]bool{}, map[string]bool{}, map[string]int{}
	}
}

// Reserve keeps an id for the first sentence that comes with it.
func (n *Namer) Reserve(id string) {
	n.init()
	n.reserved[id] = true
}

// Next returns the id for the next sentence, which came with the given one.
// Spaces become underscores, and a repeated id gets "-2", "-3" and so on.
// A missing id repeats the one before it, or at first is the file's name and a number.
func (n *Namer) Next(file, given string) string {
	n.init()
	stem := strings.Join(strings.Fields(given), "_")
	switch {
	case stem != "":
		stem = strings.Clone(stem)
		n.lastSeen = stem
	case n.lastSeen != "":
		stem = n.lastSeen
	default:
		stem, _, _ = strings.Cut(strings.Join(strings.Fields(filepath.Base(file)), "_"), ".")
		if stem = cmp.Or(stem, "s"); !n.taken[stem] {
			n.taken[stem], n.repeats[stem] = true, -1
		}
	}
	id := stem
	for n.taken[id] || id != given && n.reserved[id] {
		n.repeats[stem]++
		id = fmt.Sprintf("%s-%d", stem, n.repeats[stem]+1)
	}
	n.taken[id] = true
	return id
}

// Name mends the sent_id of the next sentence, and reports whether it had to.
func (n *Namer) Name(file string, s *conllu.Sentence) bool { return SetID(s, n.Next(file, s.ID())) }

// SetID gives a sentence a well-formed sent_id, before its text, and reports whether that is a change.
func SetID(s *conllu.Sentence, id string) bool {
	at := slices.IndexFunc(s.Comments, hasKey("sent_id"))
	if id == s.ID() && strings.HasSuffix(s.Comments[at], id) {
		return false
	}
	if text := slices.IndexFunc(s.Comments, hasKey("text")); at < 0 && text >= 0 {
		s.Comments = slices.Insert(s.Comments, text, "# sent_id")
	}
	s.SetMeta("sent_id", id)
	return true
}
