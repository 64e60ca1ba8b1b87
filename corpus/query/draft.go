package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
)

// A draft is one match being rewritten. Between commands its arcs are any graph
// at all, so they are kept apart until the end; features are changed in the
// sentence itself, and can be taken back.
type draft struct {
	s     *conllu.Sentence
	rule  *rule
	match Match

	opened []int // the words whose arcs commands have touched, in order
	arcs   []arc // the arcs that those words had, and new ones
	named  []int // the index in arcs of each named edge
	final  []arc // the arcs that are new, one to a word, in order

	saved    []savedWord
	comments []string

	// For each rule, a screen of its that no word of the sentence passes, if one
	// is known. Such a rule is not tried again until a changed word passes it.
	barren []screen
}

type arc struct {
	head, dep int
	label     string
	gone      bool
}

type savedWord struct {
	id   int
	word conllu.Word
}

// run starts afresh and runs the commands of a rule on a match.
func (d *draft) run(r *rule, m Match) error {
	d.rule, d.match, d.opened, d.arcs, d.final, d.saved = r, m, d.opened[:0], d.arcs[:0], d.final[:0], d.saved[:0]
	d.named = slices.Grow(d.named[:0], r.edges)[:r.edges]
	for i, e := range r.pattern.edges {
		d.open(m[e.dep])
		d.named[i] = slices.IndexFunc(d.arcs, func(a arc) bool { return a.dep == m[e.dep] })
	}
	for _, command := range r.commands {
		if err := command(d); err != nil {
			return err
		}
	}
	if err := d.settle(); err != nil {
		return err
	}
	return d.checkTree()
}

// open puts the arc of a word among d.arcs. It must come before any change to the arcs that lead there.
func (d *draft) open(id int) {
	at, known := slices.BinarySearch(d.opened, id)
	if known || id == 0 {
		return
	}
	w := d.s.Word(id)
	d.opened, d.arcs = slices.Insert(d.opened, at, id), append(d.arcs, arc{w.Head, id, w.Deprel, w.Head == conllu.NoHead})
}

func (d *draft) namedArc(e int) *arc { return &d.arcs[d.named[e]] }

// save notes a word as it is, before a command changes it.
func (d *draft) save(id int) {
	if len(d.saved) == 0 {
		d.comments = append(d.comments[:0], d.s.Comments...)
	}
	if !slices.ContainsFunc(d.saved, func(s savedWord) bool { return s.id == id }) {
		d.saved = append(d.saved, savedWord{id, *d.s.Word(id)})
	}
}

// discard takes back the draft's changes to features in s, the sentence or a copy of it.
func (d *draft) discard(s *conllu.Sentence) {
	for _, saved := range d.saved {
		*s.Word(saved.id) = saved.word
	}
	if len(d.saved) > 0 {
		copy(s.Comments, d.comments)
	}
}

// settle finds the one arc of each opened word, and leaves in final those that are new.
func (d *draft) settle() error {
	d.final = append(d.final, make([]arc, len(d.opened))...)
	for _, a := range d.arcs {
		switch i, _ := slices.BinarySearch(d.opened, a.dep); {
		case a.gone:
		case a.dep == 0:
			return errAnchor
		case d.final[i].dep != 0 && d.final[i] != a:
			return fmt.Errorf("%s would have two heads; delete its old edge", d.name(a.dep))
		default:
			d.final[i] = a
		}
	}
	moved := d.final[:0]
	for i, a := range d.final {
		switch w := d.s.Word(d.opened[i]); {
		case a.dep == 0 && w.Head != conllu.NoHead:
			return fmt.Errorf("%s would have no head", d.name(d.opened[i]))
		case a.dep == 0 || a.head == w.Head && a.label == w.Deprel:
		case a.label == "" || a.label == "_" || strings.ContainsFunc(a.label, func(r rune) bool { return unicode.IsSpace(r) || r == '|' }):
			return fmt.Errorf("%s would have the label %q", d.name(i+1), a.label)
		default:
			moved = append(moved, a)
		}
	}
	d.final = moved
	return nil
}

// checkTree refuses a new cycle or root. With [draft.settle], that keeps a tree
// a tree, and anything else from getting worse.
func (d *draft) checkTree() error {
	head := func(id int) int {
		if i, moved := slices.BinarySearchFunc(d.final, id, func(a arc, id int) int { return a.dep - id }); moved {
			return d.final[i].head
		}
		return d.s.Word(id).Head
	}
	for _, a := range d.final {
		if a.head == d.s.Word(a.dep).Head {
			continue
		}
		for id, steps := a.head, 0; id > 0 && steps <= len(d.s.Words); id, steps = head(id), steps+1 {
			if id == a.dep {
				return fmt.Errorf("%s would be in a cycle", d.name(id))
			}
		}
		for id := 1; a.head == 0 && id <= len(d.s.Words); id++ {
			if id != a.dep && head(id) == 0 {
				return fmt.Errorf("%s would be a second root", d.name(a.dep))
			}
		}
	}
	return nil
}

// changes reports whether the draft differs from the sentence that it began as.
func (d *draft) changes() bool {
	return len(d.final) > 0 || slices.ContainsFunc(d.saved, func(s savedWord) bool {
		a, b := &s.word, d.s.Word(s.id)
		return a.Form != b.Form || a.Lemma != b.Lemma || a.UPOS != b.UPOS || a.XPOS != b.XPOS || a.Feats != b.Feats || a.Misc != b.Misc
	})
}

// commit gives the new arcs to s, the sentence or a copy of it.
func (d *draft) commit(s *conllu.Sentence) {
	for _, a := range d.final {
		s.SetArc(a.dep, a.head, a.label)
	}
}

func (d *draft) name(id int) string { return fmt.Sprintf("word %d %.40q", id, d.s.Word(id).Form) }
