package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	options "flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"rehang/treebank"
)

var trials = options.Int("trials", 1500, "how many ways TestDamageIsReportedAndNeverMisread spoils a store")

// worked returns a store with every kind of record, and with old versions of
// its pages lying free.
func worked(t testing.TB, sentences int) *DB {
	db, records := create(t), newRecords(sentences)
	must(t, db.Update(saveAll(records)))
	must(t, db.Update(func(tx *Tx) error { return tx.PutModel(&Model{Recipe: Recipe{Preset: "quick"}}) }))
	must(t, db.Update(func(tx *Tx) error {
		return tx.InStep(&Step{Name: "rewrite"}, func() error {
			for _, r := range records {
				write(r, "auto", "rewritten")
			}
			return saveAll(records)(tx)
		})
	}))
	for i := 0; i < len(records); i += 10 {
		must(t, edit(db, records[i].ID, "ann", "hers"))
		must(t, db.Update(func(tx *Tx) error {
			return tx.AddNote(records[i].ID, treebank.Note{Text: strings.Repeat("hm ", 10*i)})
		}))
	}
	return db
}

func scanned(db *DB, b bucket, over span) ([]stored, error) {
	return Get(db, func(tx *Tx) (all []stored, err error) {
		err = tx.scan(b, over, func(key, value string) (bool, error) {
			all = append(all, stored{key, value})
			return true, nil
		})
		return all, err
	})
}

// What the tests need of bbolt's layout, which package pages describes.
const pageHead, elementSize, headerSize, branchPage = 16, 16, 64, 1

// spoil returns a copy of a store with one fault, mostly where no checksum reaches.
func spoil(rng *rand.Rand, whole []byte) (data []byte, how string) {
	size := os.Getpagesize()
	data = slices.Clone(whole)
	anyPage := func() []byte { return data[rng.IntN(len(data)/size)*size:][:size] }
	for {
		p, at := anyPage(), rng.IntN(size)
		kind, count := binary.NativeEndian.Uint16(p[8:]), int(binary.NativeEndian.Uint16(p[10:]))
		switch rng.IntN(8) {
		case 0:
			return data[:rng.IntN(len(data))], "cut short"
		case 1:
			clear(p[at/512*512:][:512])
			return data, "a sector of zeros"
		case 2:
			copy(p, anyPage())
			return data, "a page written in the wrong place"
		case 3:
			at = rng.IntN(pageHead)
		case 4:
			at = (pageHead + rng.IntN(max(headerSize, count*elementSize))) % size
		case 5:
			if kind != branchPage {
				continue
			}
			child := p[pageHead+rng.IntN(count)*elementSize+8:]
			copy(child, [][]byte{p, anyPage(), anyPage()}[rng.IntN(3)][:8])
			return data, "a branch that leads elsewhere"
		}
		p[at] ^= 1 << rng.IntN(8)
		return data, fmt.Sprintf("a changed bit at %d of a page", at)
	}
}

// Every way of reading gives what was written or ErrDamaged. If any does not,
// Check and Copy fail too. Writing fails or succeeds, and no more.
func TestDamageIsReportedAndNeverMisread(t *testing.T) {
	db := worked(t, 150)
	var want [buckets][]stored
	for b := range buckets {
		var err error
		want[b], err = scanned(db, b, span{})
		must(t, err)
	}
	snap, err := db.Snapshot()
	must(t, err)
	history := func(into *[]Content) func(int, *Record) {
		return func(_ int, r *Record) {
			for _, seq := range r.History {
				*into = append(*into, r.Revision(seq).Content())
			}
		}
	}
	var trees []Content
	_, err = db.Read(snap.Sentences, history(&trees))
	must(t, err)
	whole, err := os.ReadFile(db.path)
	must(t, err)
	whole = bytes.TrimRight(whole, "\x00")
	whole = append(whole, make([]byte, -len(whole)&(os.Getpagesize()-1))...)

	rng, noticed := rand.New(rand.NewPCG(3, 4)), 0
	for trial := range *trials {
		data, how := spoil(rng, whole)
		must(t, os.WriteFile(db.path, data, 0o666))
		damaged := false
		judge := func(what string, right bool, err error) {
			damaged = damaged || err != nil
			if err != nil && !errors.Is(err, ErrDamaged) || err == nil && !right {
				t.Fatalf("trial %d, %s: %s goes wrong, with error %v", trial, how, what, err)
			}
		}
		for b, records := range want {
			at := rng.IntN(len(records))
			after, err := scanned(db, bucket(b), span{start: records[at].key})
			judge("reading "+bucketNames[b], slices.Equal(after, records[at:]), err)
			before, err := scanned(db, bucket(b), span{start: records[at].key, backwards: true})
			slices.Reverse(before)
			judge("reading "+bucketNames[b]+" backwards", slices.Equal(before, records[:at]), err)
			value, err := Get(db, func(tx *Tx) (string, error) { v, _, err := tx.get(bucket(b), records[at].key); return v, err })
			judge("a lookup in "+bucketNames[b], value == records[at].value, err)
		}
		var peeked []Content
		err := db.Peek(snap.Sentences, history(&peeked))
		judge("peeking", slices.Equal(peeked, trees), err)
		if damaged {
			noticed++
			judge("Check", false, check(db))
			judge("Copy", false, db.Copy(io.Discard))
		}
		if trial%8 == 0 {
			judge("saving", true, edit(db, ID(lastNumber(want[sentenceBucket][rng.IntN(150)].key)), "bob", "his"))
		}
	}
	t.Logf("%d of %d did harm", noticed, *trials)
	if noticed < *trials/3 {
		t.Error("the test has lost its aim")
	}
}

func TestCheckFindsWhatNoReaderWould(t *testing.T) {
	change := func(change func(*Tx, *Record)) func(*Tx) error {
		return func(tx *Tx) error {
			r, err := tx.Record(1)
			change(tx, r)
			return errors.Join(err, tx.Save(r))
		}
	}
	for want, harm := range map[string]func(*Tx) error{
		"queues do not match": change(func(tx *Tx, r *Record) { tx.put(listBucket, "bob\x00"+r.Place(), encode(&Entry{ID: r.ID})) }),
		"counts do not match": change(func(tx *Tx, _ *Record) { tx.put(countBucket, Counter{What: "more"}.key(), encode(&Tally{1, 1})) }),
		"cannot be read":      change(func(_ *Tx, r *Record) { r.Append(&Revision{Text: "no tree"}) }),
		"out of place":        change(func(_ *Tx, r *Record) { r.History = append(r.History, 3) }),
		"not in its history":  change(func(_ *Tx, r *Record) { r.Imported = 3 }),
		"is missing":          func(tx *Tx) error { tx.delete(logBucket, key(1)); return nil },
		"past the end":        func(tx *Tx) error { tx.SetMark(sequenceMark, "2"); return nil },
	} {
		db := worked(t, 3)
		must(t, db.Update(harm))
		if err := check(db); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
