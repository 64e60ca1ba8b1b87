package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rehang/conllu"
)

// An index is the trees on a shelf that one person sees, and counts over them.
// It serves precedents, completions, the sentence list and search, and is safe
// for concurrent use.
type index struct {
	*Shelf
	entries []*entry // by slot; nil for a sentence that is not there
	tokens  []int32  // how many words each lexeme has, by its symbol
	shapes  map[shape]*shapeCount
	byTag   map[symbol][]*shapeCount
}

// newIndex returns an empty index, on a shelf of its own if it is given none.
func newIndex(shelf *Shelf) *index {
	shelf = cmp.Or(shelf, new(Shelf))
	shelf.init()
	return &index{Shelf: shelf, shapes: map[shape]*shapeCount{}, byTag: map[symbol][]*shapeCount{}}
}

// update takes in what has changed since a version, and tells changed of each sentence.
func (x *index) update(ctx context.Context, corpus Corpus, since Version, changed func(ID)) (Version, error) {
	x.filling.Lock()
	defer x.filling.Unlock()
	shelved := func(id ID, edition Version) bool {
		changed(id)
		return x.putShelved(id, edition)
	}
	return corpus.Trees(ctx, since, shelved, func(t Tree) {
		changed(t.ID)
		x.put(t)
	})
}

// putShelved is put for a tree that is on the shelf already. It reports whether it is.
func (x *index) putShelved(id ID, edition Version) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	at := x.slot(id)
	e := x.slots[at].common
	if e == nil || e.edition != edition {
		return false
	}
	x.set(at, e)
	return true
}

// put adds, replaces or removes a sentence.
func (x *index) put(t Tree) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if at := x.slot(t.ID); t.Sentence == nil {
		x.set(at, nil)
	} else {
		x.set(at, x.shelve(at, t))
	}
}

func (x *index) set(at int32, e *entry) {
	x.entries = append(x.entries, make([]*entry, len(x.slots)-len(x.entries))...)
	x.tokens = append(x.tokens, make([]int32, len(x.lexemes)-len(x.tokens))...)
	if old := x.entries[at]; old != nil {
		x.count(old, -1)
	}
	if x.entries[at] = e; e != nil {
		x.count(e, 1)
	}
}

// count adds the words and arcs of e to the counts (by is 1), or takes them away (-1).
func (x *index) count(e *entry, by int) {
	for _, w := range e.words {
		x.tokens[w.lexeme] += int32(by)
	}
	x.countShapes(x.shapes, e, by*e.weight(), func(c *shapeCount) { x.byTag[c.tag] = append(x.byTag[c.tag], c) })
}

// A snapshot is the sentences of an index at one moment. It needs no lock.
type snapshot struct {
	vocabulary
	entries []*entry
}

func (x *index) snapshot() snapshot {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return snapshot{x.vocabulary, slices.Clone(x.entries)}
}

// Peek returns a sentence as the index has it, for showing in a list, or nil.
func (s *Session) Peek(id ID) *conllu.Sentence {
	x := s.index
	x.mu.RLock()
	defer x.mu.RUnlock()
	e := x.entry(id)
	if e == nil {
		return nil
	}
	sentence := new(conllu.Sentence)
	x.unpack(e, sentence)
	return sentence
}

// entry returns a sentence, or nil. The caller holds the lock.
func (x *index) entry(id ID) *entry {
	if at, ok := x.slotOf[id]; ok && int(at) < len(x.entries) {
		return x.entries[at]
	}
	return nil
}

// entriesOf returns the sentences of a queue, with nil for any that it lacks.
func (x *index) entriesOf(queue []Entry) []*entry {
	x.mu.RLock()
	defer x.mu.RUnlock()
	entries := make([]*entry, len(queue))
	for i, e := range queue {
		entries[i] = x.entry(e.ID)
	}
	return entries
}

// eachUse calls visit with the words that have the form, the last in the corpus
// first, outside sentence except, until it returns false. The caller holds the lock.
func (x *index) eachUse(form string, except ID, visit func(e *entry, i int) bool) {
	folded := x.symbols[strings.ToLower(form)]
	for _, u := range slices.Backward(x.uses[folded]) {
		if int(u.slot) >= len(x.entries) {
			continue
		}
		e, i := x.entries[u.slot], int(u.word)
		has := e != nil && i < len(e.words) && x.lexemes[e.words[i].lexeme].folded == folded
		if has && e.id != except && !visit(e, i) {
			return
		}
	}
}
