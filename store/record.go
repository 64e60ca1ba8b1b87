package store

import (
	"cmp"
	"errors"
	"fmt"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/internal/patch"
)

// provisional marks the number of a revision that is not yet stored.
const provisional Seq = 1 << 63

// A Record is a sentence together with its revisions. It is changed in memory,
// then saved by [Tx.Save] or staged by [Staging.Stage]. The zero Record is a new
// sentence. It is not safe for concurrent use, even to read.
type Record struct {
	Sentence
	was     Packed // as it was read
	tx      *Tx    // that read it
	fetched []*fetched
	fresh   []*Revision // appended and not yet stored
	peeked  *spares     // its revisions, during DB.Peek
	err     error
}

// A fetched revision is decoded when it is first asked for.
type fetched struct {
	seq   Seq
	value string
	rev   *Revision
}

// Revision returns a revision of the sentence, or nil for 0. Once the
// transaction that read the record is over, it has only those that were asked
// for or filled in. On a failure it returns an empty revision; see Err.
func (r *Record) Revision(seq Seq) *Revision {
	if seq == 0 {
		return nil
	}
	if seq&provisional != 0 {
		return r.fresh[seq&^provisional]
	}
	if r.peeked != nil {
		return r.peek(seq)
	}
	f := r.fetch(seq)
	if f.rev == nil {
		if f.rev = (&Revision{Seq: seq}); !codec.Decode(f.value, f.rev) || !r.unpatch(f.rev) {
			r.fail(seq, "cannot be read")
		}
	}
	return f.rev
}

// unpatch gives a decoded revision its Text, if that is stored as a patch.
func (r *Record) unpatch(rev *Revision) (ok bool) {
	if rev.base == 0 || rev.base >= rev.Seq {
		return rev.base == 0
	}
	rev.Text, ok = rev.patch.Apply(r.Revision(rev.base).Text)
	return ok
}

// fetch copies a revision out of the store, with its base.
func (r *Record) fetch(seq Seq) *fetched {
	if f := r.held(seq); f != nil {
		return f
	}
	f := &fetched{seq: seq}
	r.fetched = append(r.fetched, f)
	if r.tx == nil || r.tx.over() {
		r.err = cmp.Or(r.err, fmt.Errorf("revision %d was not read with its sentence", seq))
		return f
	}
	value, found, err := r.tx.get(logBucket, key(seq))
	f.value, r.err = value, cmp.Or(r.err, err)
	if !found {
		r.fail(seq, "is missing")
	} else if base := baseOf(value); base != 0 {
		r.fetch(base)
	}
	return f
}

func (r *Record) held(seq Seq) *fetched {
	for _, f := range r.fetched {
		if f.seq == seq {
			return f
		}
	}
	return nil
}

func (r *Record) fail(seq Seq, how string) {
	if r.err == nil {
		r.err = r.tx.db.damaged("revision %d %s", seq, how)
	}
}

// Fill fetches every revision that the sentence points to, for use after the transaction.
func (r *Record) Fill() {
	for seq := range r.pointers() {
		if *seq != 0 && *seq&provisional == 0 {
			r.fetch(*seq)
		}
	}
}

// FillHistory is Fill for all the revisions that the sentence has had.
func (r *Record) FillHistory() {
	for _, seq := range r.History {
		r.fetch(seq)
	}
}

// Tree parses a revision's tree anew, or returns nil for 0. On a failure it
// returns a sentence with no words; see Err.
func (r *Record) Tree(seq Seq) *conllu.Sentence {
	if seq == 0 {
		return nil
	}
	return r.TreeOf(r.Revision(seq))
}

// TreeOf is Tree for any revision of the sentence.
func (r *Record) TreeOf(rev *Revision) *conllu.Sentence {
	s, err := rev.Tree()
	if err != nil {
		r.err = cmp.Or(r.err, unreadable(rev.Seq, err))
		return new(conllu.Sentence)
	}
	return s
}

// Skim is TreeOf for a tree that is needed only until done is called; see [Content.Skim].
func (r *Record) Skim(rev *Revision) (tree *conllu.Sentence, done func()) {
	tree, done, err := rev.Content().Skim()
	r.err = cmp.Or(r.err, err)
	return tree, done
}

// Err returns the first failure to read a revision or a tree. Every save reports it too.
func (r *Record) Err() error { return r.err }

// Append adds a revision to the history, and returns a number for the sentence
// and other new revisions to point to. Storing it gives it its real number, in
// all those places.
func (r *Record) Append(rev *Revision) Seq {
	rev.Seq = provisional | Seq(len(r.fresh))
	r.fresh = append(r.fresh, rev)
	r.History = append(r.History, rev.Seq)
	return rev.Seq
}

// Record returns a sentence, filled, or ErrNotFound.
func (tx *Tx) Record(id ID) (*Record, error) {
	p, err := tx.packed(id)
	if err != nil {
		return nil, err
	}
	r := tx.record(p)
	r.Fill()
	return r, r.err
}

func (tx *Tx) record(p Packed) *Record {
	r := &Record{was: p, tx: tx}
	p.unpack(&r.Sentence)
	return r
}

// Read returns the records of the sentences, each with the revisions that ask
// has asked it for. ask runs inside a transaction, and must be quick.
func (db *DB) Read(sentences Sentences, ask func(i int, r *Record)) ([]*Record, error) {
	records := make([]*Record, len(sentences))
	return records, db.inTurns(len(sentences), func(tx *Tx, i int) error {
		records[i] = tx.record(sentences[i])
		ask(i, records[i])
		return records[i].err
	})
}

// numbers is how many sequence numbers saving r takes: one for each new
// revision, and one for its version.
func (r *Record) numbers() int { return len(r.fresh) + 1 }

// number gives r its numbers, from first on, and a new sentence its ID. It
// returns the new revisions.
func (r *Record) number(first Seq, step int) []*Revision {
	fix := func(seq *Seq) {
		if *seq&provisional != 0 {
			*seq = first + *seq&^provisional
		}
	}
	if r.ID == 0 {
		r.ID, r.Step = ID(first), step
	}
	for seq := range r.pointers() {
		fix(seq)
	}
	for i := range r.History {
		fix(&r.History[i])
	}
	fresh := r.fresh
	for _, rev := range fresh {
		rev.Sentence, rev.Step = r.ID, step
		for _, seq := range []*Seq{&rev.Seq, &rev.Parent, &rev.Start, &rev.Replaces, &rev.Stood} {
			fix(seq)
		}
		for i := range rev.Over {
			fix(&rev.Over[i])
		}
		r.fetched = append(r.fetched, &fetched{seq: rev.Seq, rev: rev})
	}
	r.Version, r.fresh = first+Seq(len(fresh)), nil
	return fresh
}

// shrink has a new revision stored as a patch, if it is close to where the work
// began. A patch is never on another, so any revision takes at most two reads.
func (r *Record) shrink(rev *Revision) {
	rev.base, rev.patch = 0, nil
	if r.held(rev.Start) == nil {
		return
	}
	base := r.Revision(rev.Start)
	if base.base != 0 {
		base = r.Revision(base.base)
	}
	// A quarter of the text is about half of what compressing it would leave.
	if p, ok := patch.ByLines(base.Text, rev.Text, len(rev.Text)/4); ok && base.Seq < rev.Seq && r.err == nil {
		rev.base, rev.patch = base.Seq, p
	}
}

// A writer takes writes: a transaction, or a batch for a later one.
type writer interface {
	put(b bucket, key string, value []byte)
	count(c Counter, sign, words int)
}

// write numbers r from first on, and gives w all that saving it over old
// changes. A new sentence's old is the zero Sentence.
func (db *DB) write(w writer, r *Record, old *Sentence, first Seq, step int) {
	for _, rev := range r.number(first, step) {
		r.shrink(rev)
		w.put(logBucket, key(rev.Seq), encode(rev))
	}
	if step != 0 {
		w.put(undoBucket, key(uint64(step), uint64(r.ID)), encode(old))
	}
	w.put(sentenceBucket, key(r.ID), encode(&r.Sentence))
	db.reindex(w, old, &r.Sentence)
}

// ErrChanged means that a sentence was saved by someone else since it was read.
var ErrChanged = errors.New("the sentence has changed since it was read")

// Save stores the record's new revisions and its sentence, and brings the
// derived buckets up to date. It returns ErrChanged, and does nothing, if the
// record is out of date.
func (tx *Tx) Save(r *Record) (err error) {
	if r.err != nil {
		return r.err
	}
	old := new(Sentence)
	if r.Version != 0 {
		if old, err = tx.Sentence(r.ID); err != nil {
			return err
		}
		if old.Version != r.Version {
			return ErrChanged
		}
	}
	first, err := tx.take(r.numbers())
	if err != nil {
		return err
	}
	tx.db.write(tx, r, old, first, tx.step)
	tx.saved = append(tx.saved, r.ID)
	return nil
}
