package advice

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/treebank"
)

// An Index is the trees in a cache that one person sees, and counts over them.
// It serves precedents, completions, the sentence list and search. It is safe for
// concurrent use, and answers from what it has so far while it is being filled.
type Index struct {
	*cache
	entries []*entry       // by slot; nil for a sentence that is not there
	tokens  []int32        // how many words each lexeme has, by its symbol
	feats   map[string]int // how many lexemes that are in use have each FEATS
	shapes  map[shape]*shapeCount
	byTag   map[symbol][]*shapeCount
	arcs    int // weighed as in shapes
	morphology
}

// cache is Cache under a name that an Index does not export.
type cache = Cache

// NewIndex returns an empty index, with a cache of its own if it is given none.
func NewIndex(shared *Cache) *Index {
	shared = cmp.Or(shared, new(Cache))
	shared.init()
	return &Index{
		cache: shared, feats: map[string]int{}, shapes: map[shape]*shapeCount{}, byTag: map[symbol][]*shapeCount{},
		morphology: morphology{bundles: map[string]map[string]int{}, joints: map[string]int{}, closed: map[[2]string]int{}},
	}
}

// Trees calls visit with each sentence that has changed since the given version:
// with all of them, in corpus order, for version 0. It returns the present version,
// and is cheap when nothing has changed. It may first ask cached about each sentence
// and its edition, and leave out those for which that is true. A tree is
// valid only during its visit, but its strings last.
type Trees func(ctx context.Context, since treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error)

// Update takes in what has changed since a version, and tells changed of each sentence.
func (x *Index) Update(ctx context.Context, trees Trees, since treebank.Version, changed func(treebank.ID)) (treebank.Version, error) {
	x.filling.Lock()
	defer x.filling.Unlock()
	if len(x.slots) == 0 {
		// A heap that grows from nothing is collected at each doubling, on every idle core, and a key
		// that comes meanwhile waits for one. Room that is never touched puts those collections off.
		defer runtime.KeepAlive(make([]byte, 96<<20))
	}
	cached := func(id treebank.ID, edition treebank.Version) bool {
		changed(id)
		return x.putCached(id, edition)
	}
	return trees(ctx, since, cached, func(t treebank.Tree) {
		changed(t.ID)
		x.put(t)
	})
}

// putCached is put for a tree that is in the cache already. It reports whether it is.
func (x *Index) putCached(id treebank.ID, edition treebank.Version) bool {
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
func (x *Index) put(t treebank.Tree) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if at := x.slot(t.ID); t.Sentence == nil {
		x.set(at, nil)
	} else {
		x.set(at, x.keep(at, t))
	}
}

func (x *Index) set(at int32, e *entry) {
	x.entries = append(x.entries, make([]*entry, len(x.slots)-len(x.entries))...)
	x.tokens = append(x.tokens, make([]int32, len(x.lexemes)-len(x.tokens))...)
	x.trust = append(x.trust, make([]int32, len(x.lexemes)-len(x.trust))...)
	x.parts = append(x.parts, make([]int32, len(x.strings)-len(x.parts))...)
	if old := x.entries[at]; old != nil {
		x.count(old, -1)
	}
	x.entries[at] = e
	if e != nil {
		x.count(e, 1)
	}
}

// count adds the words and arcs of e to the counts (by is 1), or takes them away (-1).
func (x *Index) count(e *entry, by int) {
	for _, w := range e.words {
		x.tokens[w.lexeme] += int32(by)
		if x.tokens[w.lexeme] == int32(max(by, 0)) { // its first use has come, or its last gone
			x.feats[x.lexemes[w.lexeme].feats] += by
		}
		x.countLexeme(w.lexeme, int32(by)*e.trust())
		if w.deprel != 0 {
			x.arcs += by * e.weight()
		}
	}
	x.countShapes(x.shapes, e, by*e.weight(), func(c *shapeCount) { x.byTag[c.tag] = append(x.byTag[c.tag], c) })
}

// A snapshot is the sentences of an index at one moment. It needs no lock.
type snapshot struct {
	vocabulary
	entries []*entry
}

func (x *Index) snapshot() snapshot {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return snapshot{x.vocabulary, slices.Clone(x.entries)}
}

// Peek returns a sentence as the index has it, for showing in a list, or nil.
func (x *Index) Peek(id treebank.ID) *conllu.Sentence {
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

// Has reports whether [Index.Peek] would find a sentence.
func (x *Index) Has(id treebank.ID) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.entry(id) != nil
}

// entry returns a sentence, or nil. The caller holds the lock.
func (x *Index) entry(id treebank.ID) *entry {
	if at, ok := x.slotOf[id]; ok && int(at) < len(x.entries) {
		return x.entries[at]
	}
	return nil
}

// entriesOf returns the sentences of a queue, with nil for any that it lacks.
func (x *Index) entriesOf(queue []treebank.Entry) []*entry {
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
func (x *Index) eachUse(form string, except treebank.ID, visit func(e *entry, i int) bool) {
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
