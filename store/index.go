package store

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"rehang/internal/codec"
)

// An Indexer says on which lists a sentence stands and in which counts it is,
// from the Sentence alone. Retired sentences are in none.
type Indexer func(*Sentence, Index)

// An Index takes what an Indexer says.
type Index interface {
	OnList(list string, mark uint8)
	InCount(Counter)
}

// A Counter names a count. Person and Batch are empty where it is over all.
type Counter struct{ What, Person, Batch string }

// Total counts all sentences.
var Total = Counter{What: "total"}

// All names the list of all sentences.
const All = "all"

// A Tally is the value of a count.
type Tally struct {
	Sentences int `json:"sentences"`
	Words     int `json:"words"`
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(u Tally) Tally { return Tally{t.Sentences + u.Sentences, t.Words + u.Words} }

// Code implements [codec.Coder].
func (t *Tally) Code(c *codec.Codec) {
	codec.Number(c, &t.Sentences)
	codec.Number(c, &t.Words)
}

func (c Counter) key() string { return c.What + "\x00" + c.Person + "\x00" + c.Batch }

// An Entry is a sentence on a list.
type Entry struct {
	ID    ID
	Mark  uint8
	Place string // its sentence's
}

// Code implements [codec.Coder].
func (e *Entry) Code(c *codec.Codec) {
	codec.Number(c, &e.ID)
	codec.Number(c, &e.Mark)
}

// Place returns a string that sorts as the sentence does in the corpus. It ends
// in the ID, as two sentences may come to share an order. Two zeros end the
// order, and keep it ahead of those that extend it.
func (s *Sentence) Place() string {
	return strings.ReplaceAll(string(s.Order), "\x00", "\x00\x01") + "\x00\x00" + key(s.ID)
}

func (s *Sentence) keyOn(list string) string { return list + "\x00" + s.Place() }

// A standing is where a sentence is in the derived buckets.
type standing struct {
	lists    []listing
	counters []Counter
}

type listing struct {
	list string
	mark uint8
}

var standings = sync.Pool{New: func() any { return new(standing) }}

// standingOf returns a standing from the pool. A sentence that was never saved has none.
func (db *DB) standingOf(s *Sentence) *standing {
	st := standings.Get().(*standing)
	st.lists, st.counters = st.lists[:0], st.counters[:0]
	if s.Version != 0 && !s.Retired {
		st.lists, st.counters = append(st.lists, listing{All, 0}), append(st.counters, Total)
		db.index(s, st)
	}
	return st
}

func (st *standing) OnList(list string, mark uint8) { st.lists = append(st.lists, listing{list, mark}) }
func (st *standing) InCount(c Counter)              { st.counters = append(st.counters, c) }

// reindex gives w what changes in the derived buckets when old becomes s.
func (db *DB) reindex(w writer, old, s *Sentence) {
	before, after := db.standingOf(old), db.standingOf(s)
	defer standings.Put(before)
	defer standings.Put(after)
	moved := old.Order != s.Order
	for _, l := range before.lists {
		if moved || !slices.ContainsFunc(after.lists, func(other listing) bool { return other.list == l.list }) {
			w.put(listBucket, old.keyOn(l.list), nil)
		}
	}
	for _, l := range after.lists {
		if moved || !slices.Contains(before.lists, l) {
			w.put(listBucket, s.keyOn(l.list), encode(&Entry{ID: s.ID, Mark: l.mark}))
		}
	}
	for _, c := range before.counters {
		if i := slices.Index(after.counters, c); i >= 0 && old.Words == s.Words {
			after.counters = slices.Delete(after.counters, i, i+1)
		} else {
			w.count(c, -1, old.Words)
		}
	}
	for _, c := range after.counters {
		w.count(c, +1, s.Words)
	}
}

// index adds a sentence that the store did not have to the derived buckets.
func (tx *Tx) index(s *Sentence) { tx.db.reindex(tx, new(Sentence), s) }

// tallies are changes to the counts.
type tallies map[Counter]Tally

// count puts a sentence in a count, or with sign -1 takes it out.
func (t *tallies) count(c Counter, sign, words int) { t.change(c, Tally{sign, sign * words}) }

func (t *tallies) add(more tallies) {
	for c, by := range more {
		t.change(c, by)
	}
}

func (t *tallies) change(c Counter, by Tally) {
	if *t == nil {
		*t = tallies{}
	}
	(*t)[c] = (*t)[c].Plus(by)
}

func (tx *Tx) flushCounts() error {
	for c, change := range tx.tallies {
		if change == (Tally{}) {
			continue
		}
		t, err := tx.Count(c)
		if err != nil {
			return err
		}
		if t = t.Plus(change); t.Sentences == 0 {
			tx.delete(countBucket, c.key())
		} else {
			tx.put(countBucket, c.key(), encode(&t))
		}
	}
	return nil
}

// Count returns one count.
func (tx *Tx) Count(c Counter) (t Tally, err error) {
	if err = tx.load(countBucket, c.key(), &t); errors.Is(err, ErrNotFound) {
		err = nil
	}
	return t, err
}

// Counts returns every count that is not zero.
func (tx *Tx) Counts() (map[Counter]Tally, error) {
	counts := make(map[Counter]Tally)
	err := tx.scan(countBucket, span{}, func(k, value string) (bool, error) {
		var t Tally
		parts := strings.Split(k, "\x00")
		if len(parts) != 3 || !codec.Decode(value, &t) {
			return false, tx.garbled(countBucket, k)
		}
		counts[Counter{parts[0], parts[1], parts[2]}] = t
		return true, nil
	})
	return counts, err
}

// List calls visit with the entries of a list in corpus order, until it returns
// false. It starts after a given sentence, which need not be on the list, or at
// the top for nil.
func (tx *Tx) List(name string, after *Sentence, visit func(Entry) bool) error {
	over := span{prefix: name + "\x00"}
	if after != nil {
		over.start = after.Place() + "\x00"
	}
	return tx.entries(over, visit)
}

// List returns a whole list, in corpus order. It is read a chunk at a time, so a
// sentence that is moved meanwhile may be missed, or met twice.
func (db *DB) List(name string) (entries []Entry, _ error) {
	for part, err := range db.chunks(listBucket, span{prefix: name + "\x00"}) {
		if err != nil {
			return nil, err
		}
		for _, r := range part {
			entries = append(entries, Entry{Place: r.key[len(name)+1:]})
			if !codec.Decode(r.value, &entries[len(entries)-1]) {
				return nil, db.damaged("the list %q cannot be read", name)
			}
		}
	}
	return entries, nil
}

func (tx *Tx) entries(over span, visit func(Entry) bool) error {
	return tx.scan(listBucket, over, func(k, value string) (bool, error) {
		e := Entry{Place: k[len(over.prefix):]}
		if !codec.Decode(value, &e) {
			return false, tx.garbled(listBucket, k)
		}
		return visit(e), nil
	})
}

// Before returns the sentence before s in the corpus, or nil.
func (tx *Tx) Before(s *Sentence) (*Sentence, error) {
	return tx.first(span{All + "\x00", s.Place(), true})
}

// After returns the sentence after s in the corpus, or nil.
func (tx *Tx) After(s *Sentence) (*Sentence, error) {
	return tx.first(span{All + "\x00", s.Place() + "\x00", false})
}

func (tx *Tx) first(over span) (*Sentence, error) {
	var id ID
	if err := tx.entries(over, func(e Entry) bool { id = e.ID; return false }); err != nil || id == 0 {
		return nil, err
	}
	return tx.Sentence(id)
}
