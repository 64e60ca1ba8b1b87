package store

import (
	"cmp"
	"iter"
	"slices"

	"rehang/internal/codec"
)

// A Packed is a [Sentence] as it is stored, in a quarter of the memory.
type Packed struct {
	ID      ID
	Order   Order
	Words   int
	Retired bool
	data    string // known to decode
}

// pack checks a stored sentence, by decoding it into scratch.
func (db *DB) pack(id ID, data string, scratch *Sentence) (Packed, error) {
	if !codec.Decode(data, scratch) {
		return Packed{}, db.damaged("sentence %d cannot be read", id)
	}
	return Packed{id, scratch.Order, scratch.Words, scratch.Retired, data}, nil
}

// Unpack returns the sentence.
func (p Packed) Unpack() *Sentence {
	s := new(Sentence)
	p.unpack(s)
	return s
}

func (p Packed) unpack(into *Sentence) {
	into.ID = p.ID
	codec.Decode(p.data, into)
}

// Sentences are what a long job holds of a corpus. [DB.Read] gives their revisions.
type Sentences []Packed

// All yields each sentence, which is valid only until the next.
func (all Sentences) All() iter.Seq2[int, *Sentence] {
	return func(yield func(int, *Sentence) bool) {
		var s Sentence
		for i, p := range all {
			p.unpack(&s)
			if !yield(i, &s) {
				return
			}
		}
	}
}

// Where returns the sentences for which keep is true.
func (all Sentences) Where(keep func(*Sentence) bool) (kept Sentences) {
	for i, s := range all.All() {
		if keep(s) {
			kept = append(kept, all[i])
		}
	}
	return kept
}

// Sort puts the sentences in corpus order.
func (all Sentences) Sort() {
	slices.SortFunc(all, func(a, b Packed) int { return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID)) })
}

// SortByID puts the sentences in the order that Find needs.
func (all Sentences) SortByID() { slices.SortFunc(all, byID) }

// Find returns a sentence from among those in order of ID.
func (all Sentences) Find(id ID) (Packed, bool) {
	if i, found := slices.BinarySearchFunc(all, Packed{ID: id}, byID); found {
		return all[i], true
	}
	return Packed{}, false
}

// Around returns the orders next below and above a given one, among sentences in
// corpus order. Either is "" if there is none.
func (all Sentences) Around(order Order) (below, above Order) {
	i, _ := slices.BinarySearchFunc(all, order, func(p Packed, order Order) int { return cmp.Compare(p.Order, order) })
	if i > 0 {
		below = all[i-1].Order
	}
	if j := slices.IndexFunc(all[i:], func(p Packed) bool { return p.Order > order }); j >= 0 {
		above = all[i+j].Order
	}
	return below, above
}

// packed returns a sentence, retired or not, or ErrNotFound.
func (tx *Tx) packed(id ID) (Packed, error) {
	data, found, err := tx.get(sentenceBucket, key(id))
	if err != nil || !found {
		return Packed{}, cmp.Or(err, ErrNotFound)
	}
	return tx.db.pack(id, data, new(Sentence))
}

// Sentences returns some sentences, each as it is when its turn comes.
func (db *DB) Sentences(ids []ID) (Sentences, error) {
	all := make(Sentences, len(ids))
	return all, db.inTurns(len(ids), func(tx *Tx, i int) (err error) {
		all[i], err = tx.packed(ids[i])
		return err
	})
}

// scanSentences reads the sentences that have a prefix in a bucket, a chunk at a time.
func (db *DB) scanSentences(b bucket, prefix string) (all Sentences, err error) {
	var scratch Sentence
	for part, err := range db.chunks(b, span{prefix: prefix}) {
		if err != nil {
			return nil, err
		}
		if len(all)+len(part) > cap(all) { // append would grow it by only a quarter
			all = slices.Grow(all, 3*len(all)+len(part))
		}
		for _, r := range part {
			p, err := db.pack(ID(lastNumber(r.key)), r.value, &scratch)
			if err != nil {
				return nil, err
			}
			all = append(all, p)
		}
	}
	return all, nil
}

// A Snapshot is sentences as they were at one version, in corpus order.
type Snapshot struct {
	Version   Seq
	Sentences Sentences
	Retired   Sentences
}

// Snapshot reads every sentence.
func (db *DB) Snapshot() (*Snapshot, error) {
	start, err := Get(db, (*Tx).Version)
	if err != nil {
		return nil, err
	}
	all, err := db.scanSentences(sentenceBucket, "")
	if err != nil {
		return nil, err
	}
	snap, total, err := db.catchUp(all, start)
	// A damaged page can lose records and leave the rest sound.
	if err == nil && total != len(snap.Sentences) {
		return nil, db.damaged("it should have %d sentences, and has %d", total, len(snap.Sentences))
	}
	return snap, err
}

// Since reads the sentences that were saved after a version.
func (db *DB) Since(version Seq) (*Snapshot, error) {
	snap, _, err := db.catchUp(nil, version)
	return snap, err
}

// catchUp brings sentences, which are in order of ID and no older than version,
// to one moment. It reads what has been saved since, until so little is left
// that one transaction can take it all. It also returns the corpus's size then.
func (db *DB) catchUp(all Sentences, version Seq) (*Snapshot, int, error) {
	for {
		var many []ID
		var newer Sentences
		var total Tally
		err := db.View(func(tx *Tx) error {
			ids, err := tx.Changed(version)
			if len(ids) > chunk/4 {
				many, ids = ids, nil
			}
			newer = make(Sentences, len(ids))
			for i := 0; i < len(ids) && err == nil; i++ {
				newer[i], err = tx.packed(ids[i])
			}
			if err == nil {
				total, err = tx.Count(Total)
			}
			if err == nil {
				version, err = tx.Version()
			}
			return err
		})
		if err == nil && many != nil {
			newer, err = db.Sentences(many)
		}
		if err != nil {
			return nil, 0, err
		}
		all = all.with(newer)
		if many == nil {
			return newSnapshot(all, version), total.Sentences, nil
		}
	}
}

// with replaces or adds sentences, and keeps the order of ID.
func (all Sentences) with(newer Sentences) Sentences {
	known := all
	for _, p := range newer {
		if i, found := slices.BinarySearchFunc(known, p, byID); found {
			all[i] = p
		} else {
			all = append(all, p)
		}
	}
	if len(all) > len(known) {
		all.SortByID()
	}
	return all
}

func byID(a, b Packed) int { return cmp.Compare(a.ID, b.ID) }

func newSnapshot(all Sentences, version Seq) *Snapshot {
	all.Sort()
	snap := &Snapshot{Version: version, Sentences: all[:0]}
	for _, p := range all {
		if p.Retired {
			snap.Retired = append(snap.Retired, p)
		} else {
			snap.Sentences = append(snap.Sentences, p)
		}
	}
	return snap
}

// A saving lists the sentences that one transaction saved, or a chunk of them.
type saving []ID

func (s *saving) Code(c *codec.Codec) { codec.List(c, (*[]ID)(s), codec.Number) }

// noteSaves adds the transaction's saves to the changes bucket.
func (tx *Tx) noteSaves() error {
	for part := range slices.Chunk(tx.saved, chunk) {
		seq, err := tx.take(1)
		if err != nil {
			return err
		}
		tx.put(changeBucket, key(seq), encode(&part))
	}
	return nil
}

// Changed returns, in order of ID, the sentences that were saved after a version.
func (tx *Tx) Changed(since Seq) ([]ID, error) {
	var ids []ID
	err := tx.scan(changeBucket, span{start: key(since + 1)}, func(k, value string) (bool, error) {
		var part saving
		if !codec.Decode(value, &part) {
			return false, tx.garbled(changeBucket, k)
		}
		ids = append(ids, part...)
		return true, nil
	})
	slices.Sort(ids)
	return slices.Compact(ids), err
}
