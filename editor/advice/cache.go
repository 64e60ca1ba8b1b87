package advice

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rehang/conllu"
	"rehang/treebank"
)

// A Cache holds the trees of one corpus in about 30 bytes a word, beside their
// comments and vocabulary, for all the indexes that are given it. An index
// takes from it only what its own [Trees] name, so sharing shows nobody
// anything more. The zero value is an empty cache.
type Cache struct {
	filling   sync.Mutex   // indexes read the corpus in turn, so that each finds what the last one left
	analyzing atomic.Int32 // analyses under way, for all who share it

	mu sync.RWMutex // guards the indexes too
	vocabulary
	symbols  map[string]symbol
	lexemeOf map[lexeme]symbol
	slotOf   map[treebank.ID]int32
	slots    []slot  // in corpus order, and then in that of their coming
	uses     [][]use // by folded form

	edges     map[edge][]symbol  // lexemes
	tokenUses map[string][]int32 // the slots that have had a multiword token, by its folded form
}

// A vocabulary is enough to spell entries out. Its slices only grow, so a copy can be read with no lock.
type vocabulary struct {
	strings []string     // by symbol; 0 is the empty string
	lexemes []lexemeInfo // by symbol
}

type symbol uint32

// A lexeme is the columns that tend to recur together.
type lexeme struct{ form, lemma, upos, xpos, feats string }

type lexemeInfo struct {
	lexeme
	folded, tag symbol // the form in lower case; UPOS, or else XPOS
}

// A slot is the place of one sentence.
type slot struct {
	common    *entry     // the last to have an edition
	spellings [][]packed // its trees that brought new uses
}

// A use is a place at which some tree of a sentence has a form.
type use struct{ slot, word int32 }

// An entry is a packed [treebank.Tree]. It never changes.
type entry struct {
	id       treebank.ID
	edition  treebank.Version
	gold     bool
	checked  bool
	comments string // joined by line feeds
	columns  *conllu.Columns
	words    []packed
	others   []packedRow // multiword tokens and empty nodes
}

type packed struct {
	lexeme, deprel, deps, misc symbol // misc is followed by any extra columns, after tabs
	head                       int32
}

type packedRow struct {
	id conllu.RowID
	packed
}

func (c *Cache) init() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.symbols == nil {
		c.strings, c.uses = []string{""}, [][]use{nil}
		c.symbols, c.lexemeOf, c.slotOf = map[string]symbol{"": 0}, map[lexeme]symbol{}, map[treebank.ID]int32{}
		c.edges, c.tokenUses = map[edge][]symbol{}, map[string][]int32{}
	}
}

// slot returns the place of a sentence, which for a new one is the last.
func (c *Cache) slot(id treebank.ID) int32 {
	at, known := c.slotOf[id]
	if !known {
		at = int32(len(c.slots))
		c.slotOf[id], c.slots = at, append(c.slots, slot{})
	}
	return at
}

// keep packs a tree, and records where its forms are.
func (c *Cache) keep(at int32, t treebank.Tree) *entry {
	e, slot := c.pack(t), &c.slots[at]
	if e.edition != 0 {
		slot.common = e
	}
	respelled := false
	for i, w := range e.words {
		folded := c.lexemes[w.lexeme].folded
		recorded := func(words []packed) bool { return i < len(words) && c.lexemes[words[i].lexeme].folded == folded }
		if !slices.ContainsFunc(slot.spellings, recorded) {
			c.uses[folded], respelled = append(c.uses[folded], use{at, int32(i)}), true
		}
	}
	for _, r := range e.others {
		folded := c.strings[c.lexemes[r.lexeme].folded]
		if slots := c.tokenUses[folded]; r.id.Last > 0 && (len(slots) == 0 || slots[len(slots)-1] != at) {
			c.tokenUses[folded] = append(slots, at)
		}
	}
	if respelled {
		slot.spellings = append(slot.spellings, e.words)
	}
	return e
}

func (c *Cache) pack(t treebank.Tree) *entry {
	s := t.Sentence
	e := &entry{id: t.ID, edition: t.Edition, gold: t.Gold, checked: t.Checked, columns: s.Columns, words: make([]packed, 0, len(s.Words))}
	e.comments = strings.Join(s.Comments, "\n")
	if len(s.Comments) == 1 {
		e.comments = strings.Clone(e.comments) // or it would keep the reader's block alive
	}
	for id, w := range s.Rows() {
		misc := w.Misc
		if len(w.Extra) > 0 {
			misc += "\t" + strings.Join(w.Extra, "\t")
		}
		p := packed{c.internLexeme(w), c.intern(w.Deprel), c.intern(w.Deps), c.intern(misc), int32(w.Head)}
		if id.IsWord() {
			e.words = append(e.words, p)
		} else {
			e.others = append(e.others, packedRow{id, p})
		}
	}
	return e
}

func (c *Cache) intern(s string) symbol {
	if s == "" {
		return 0
	}
	sym, ok := c.symbols[s]
	if !ok {
		s, sym = strings.Clone(s), symbol(len(c.strings))
		c.symbols[s], c.strings, c.uses = sym, append(c.strings, s), append(c.uses, nil)
	}
	return sym
}

func (c *Cache) internLexeme(w *conllu.Word) symbol {
	sym, ok := c.lexemeOf[lexeme{w.Form, w.Lemma, w.UPOS, w.XPOS, w.Feats}]
	if !ok {
		own := func(s string) string { sym := c.intern(s); return c.strings[sym] }
		l := lexeme{own(w.Form), own(w.Lemma), own(w.UPOS), own(w.XPOS), own(w.Feats)}
		sym = symbol(len(c.lexemes))
		c.lexemeOf[l], c.lexemes = sym, append(c.lexemes, lexemeInfo{l, c.intern(strings.ToLower(w.Form)), c.intern(tagOf(w))})
		if _, parts := l.parts(); len(parts) > 1 {
			for _, part := range parts {
				c.intern(part)
			}
		}
		if edges := edgesOf(c.strings[c.lexemes[sym].folded]); l.upos+l.lemma != "" {
			for _, at := range slices.Compact(edges[:]) {
				c.edges[at] = append(c.edges[at], sym)
			}
		}
	}
	return sym
}

func tagOf(w *conllu.Word) string { return cmp.Or(w.UPOS, w.XPOS) }

// unpack spells e out in s, whose memory it reuses.
func (v *vocabulary) unpack(e *entry, s *conllu.Sentence) {
	s.Comments, s.Words, s.Tokens, s.Empty, s.Columns = s.Comments[:0], s.Words[:0], s.Tokens[:0], s.Empty[:0], e.columns
	if e.comments != "" {
		s.Comments = slices.AppendSeq(s.Comments, strings.SplitSeq(e.comments, "\n"))
	}
	for _, p := range e.words {
		s.Words = append(s.Words, v.word(p, e))
	}
	for _, r := range e.others {
		if r.id.Last > 0 {
			s.Tokens = append(s.Tokens, conllu.Multiword{First: r.id.Word, Last: r.id.Last, Word: v.word(r.packed, e)})
		} else {
			s.Empty = append(s.Empty, conllu.EmptyNode{ID: r.id.NodeID, Word: v.word(r.packed, e)})
		}
	}
}

func (v *vocabulary) word(p packed, e *entry) conllu.Word {
	l := &v.lexemes[p.lexeme]
	w := conllu.Word{
		Form: l.form, Lemma: l.lemma, UPOS: l.upos, XPOS: l.xpos, Feats: l.feats,
		Head: int(p.head), Deprel: v.strings[p.deprel], Deps: v.strings[p.deps], Misc: v.strings[p.misc],
	}
	if e.columns != nil {
		columns := strings.Split(w.Misc, "\t")
		w.Misc, w.Extra = columns[0], columns[1:]
	}
	return w
}
