package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rehang/internal/testenv"
)

// byLayer lists and counts each sentence under the names of its layers.
func byLayer(s *Sentence, in Index) {
	for _, l := range s.Layers {
		in.OnList(l.Name, 0)
		in.InCount(Counter{What: "layer", Person: l.Name})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t testing.TB) *DB {
	db, err := Create(filepath.Join(t.TempDir(), "test.db"), byLayer)
	must(t, err)
	return db
}

func check(db *DB) error {
	return db.Check(context.Background(), func(*Record) error { return nil })
}

func write(r *Record, layer, form string) {
	l := r.Layer(layer)
	l.Latest = r.Append(&Revision{Layer: layer, Parent: l.Latest, Text: "1\t" + form + "\t_\t_\t_\t_\t0\troot\t_\t_\n\n"})
	r.SetLayer(l)
}

func newRecords(n int) []*Record {
	var records []*Record
	for i, order := range Between("", "", n) {
		r := &Record{Sentence: Sentence{Order: order, Words: 1}}
		write(r, "auto", fmt.Sprint("w", i))
		records = append(records, r)
	}
	return records
}

func saveAll(records []*Record) func(*Tx) error {
	return func(tx *Tx) error {
		for _, r := range records {
			if err := tx.Save(r); err != nil {
				return err
			}
		}
		return nil
	}
}

func edit(db *DB, id ID, layer, form string) error {
	return db.Update(func(tx *Tx) error {
		r, err := tx.Record(id)
		if err != nil {
			return err
		}
		write(r, layer, form)
		return tx.Save(r)
	})
}

// contents returns each sentence as "layer=form ...", in corpus order.
func contents(db *DB) ([]string, error) {
	snap, err := db.Snapshot()
	if err != nil {
		return nil, err
	}
	var all []string
	_, err = db.Read(snap.Sentences, func(_ int, r *Record) {
		var layers []string
		for _, l := range r.Layers {
			layers = append(layers, l.Name+"="+r.Tree(l.Latest).Spell())
		}
		all = append(all, strings.Join(layers, " "))
	})
	return all, err
}

func TestThereIsAlwaysRoomBetweenOrders(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		orders := []Order{"", ""}
		for range 30 {
			i := rapid.IntRange(1, len(orders)-1).Draw(t, "place")
			n := rapid.SampledFrom([]int{1, 1, 2, 300}).Draw(t, "n")
			orders = slices.Insert(orders, i, Between(orders[i-1], orders[i], n)...)
		}
		for i := 2; i < len(orders)-1; i++ {
			a, b := Sentence{ID: 2, Order: orders[i-1]}, Sentence{ID: 1, Order: orders[i]}
			if a.Order >= b.Order || a.Place() >= b.Place() {
				t.Fatalf("%x is not before %x", a.Order, b.Order)
			}
		}
	})
}

func TestWritersInManyProcessesLoseNothing(t *testing.T) {
	db, records := create(t), newRecords(1)
	must(t, db.Update(saveAll(records)))
	var wg sync.WaitGroup
	for process := range 4 {
		// Separate DBs share only the file and its locks, as processes do.
		own, err := Open(db.path, byLayer)
		must(t, err)
		for goroutine := range 4 {
			wg.Go(func() {
				for range 5 {
					if err := edit(own, records[0].ID, fmt.Sprint(process, goroutine), "w"); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	wg.Wait()
	snap, err := db.Snapshot()
	must(t, err)
	if n := len(snap.Sentences[0].Unpack().History); n != 81 {
		t.Errorf("%d revisions, want 81", n)
	}
	must(t, check(db))
}

func TestStaleRecordIsRefused(t *testing.T) {
	db, records := create(t), newRecords(1)
	must(t, db.Update(saveAll(records)))
	must(t, edit(db, records[0].ID, "ann", "hers"))
	write(records[0], "bob", "his")
	if err := db.Update(saveAll(records)); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestHeldLockGivesBusy(t *testing.T) {
	db := create(t)
	other, err := Open(db.path, byLayer)
	must(t, err)
	other.Patience = 20 * time.Millisecond
	must(t, db.Update(func(*Tx) error {
		if _, err := other.Snapshot(); !errors.Is(err, ErrBusy) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}

func TestStagedStepIsInvisibleAndACrashedOneIsSwept(t *testing.T) {
	db := create(t)
	crashed, err := db.Begin(&Step{Name: "crashed"})
	must(t, err)
	must(t, crashed.Stage(newRecords(50)))
	if got, _ := contents(db); len(got) != 0 {
		t.Errorf("staged sentences show: %q", got)
	}
	must(t, check(db))
	crashed.unlock()

	st, err := db.Begin(&Step{Name: "whole"})
	must(t, err)
	records := newRecords(3)
	must(t, st.Stage(records))
	must(t, st.Commit(0, func(*Tx, []ID) error { return nil }))
	st.Close()
	must(t, edit(db, records[0].ID, "ann", "hers"))

	stored, edits := 0, 0
	must(t, db.View(func(tx *Tx) error {
		return tx.scan(logBucket, span{}, func(string, string) (bool, error) { stored++; return true, nil })
	}))
	for some, err := range db.Edits() {
		must(t, err)
		edits += len(some)
	}
	steps, err := Get(db, (*Tx).Steps)
	must(t, err)
	if stored != 4 || edits != 1 || len(steps) != 1 || steps[0].Sentences != 3 {
		t.Errorf("%d revisions, %d edits, steps %+v", stored, edits, steps)
	}
	must(t, check(db))
}

func TestNewerFormatIsRefused(t *testing.T) {
	db := create(t)
	must(t, db.Update(func(tx *Tx) error { tx.SetMark(formatMark, "3"); return nil }))
	if _, err := Open(db.path, byLayer); err == nil || !strings.Contains(err.Error(), "a newer rehang") {
		t.Errorf("got %v", err)
	}
}
