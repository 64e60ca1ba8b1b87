package store

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"rehang/internal/codec"
	"rehang/treebank"
)

// Upgrade brings a store of an older format to the present one, and returns it.
// The work is done on a copy, so a crash changes nothing, and revise is called
// on that copy last. The old file, untouched, gets the name backup. Programs that
// still have it open get ErrReplaced, and cannot write the old format into the new.
func (db *DB) Upgrade(ctx context.Context, backup string, revise func(*DB) error) (_ *DB, err error) {
	unlock, err := db.lock("upgrade", time.Now().Add(upgradePatience))
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have done it meanwhile, or an old one have saved something.
	for tries := 0; tries < 3; tries++ {
		if db, err = Open(db.path, db.index); err != nil || db.format == Format {
			return db, err
		}
		if err := db.upgradeCopy(ctx, backup, revise); err != nil && !errors.Is(err, ErrChanged) {
			return nil, err
		}
	}
	if db, err = Open(db.path, db.index); err == nil && db.format != Format {
		err = errors.New("an older rehang keeps saving to it; quit that, and try again")
	}
	return db, err
}

// upgradePatience is how long to wait for another process's upgrade.
const upgradePatience = 10 * time.Minute

// upgradeCopy makes one attempt. It returns ErrChanged if the store was saved to meanwhile.
func (db *DB) upgradeCopy(ctx context.Context, backup string, revise func(*DB) error) error {
	commit, err := Get(db, func(tx *Tx) (int, error) { return tx.file.tx.ID(), nil })
	if err != nil {
		return err
	}
	if err := db.View((*Tx).verifyPages); err != nil {
		return err
	}
	src, err := os.Open(db.path) // with no lock: a commit meanwhile is noticed below
	if err != nil {
		return db.cannot("open it", err)
	}
	r, err := Prepare(ctx, db.path, db.index, src, db.name)
	_ = src.Close()                 // only read; Windows could not replace it while open
	if errors.Is(err, ErrDamaged) { // the store is sound, so the copy was torn
		return ErrChanged
	} else if err != nil {
		return err
	}
	defer r.Close()
	if err := r.recordKinds(); err != nil {
		return err
	}
	if err := r.recount(); err != nil {
		return err
	}
	if err := revise(r.DB); err != nil {
		return err
	}

	deadline := time.Now().Add(db.Patience)
	leave, err := db.passTurnstile(deadline)
	if err != nil {
		return err
	}
	defer leave()
	f, err := db.begin(false, deadline)
	if err != nil {
		return err
	}
	now := f.tx.ID()
	f.close()
	if now != commit {
		return ErrChanged
	}
	return r.install(backup)
}

// recordKinds gives the revisions of format 1 the kind and word that it had only in their summaries.
func (db *DB) recordKinds() error {
	for part, err := range db.chunks(logBucket, span{}) {
		if err != nil {
			return err
		}
		var writes []put
		for _, record := range part {
			var rev Revision
			if !codec.Decode(record.value, &rev) {
				return db.damaged("revision %d cannot be read", lastNumber(record.key))
			}
			// The summary of a decision is its author's own reason.
			rev.Kind, rev.Word = treebank.KindOfRelease1(rev.Summary)
			if rev.Action != treebank.Finish && (rev.Kind != treebank.Ordinary || rev.Word != 0) {
				writes = append(writes, put{record.key, encode(&rev)})
			}
		}
		if len(writes) == 0 {
			continue
		}
		if err := db.Update(func(tx *Tx) error { tx.sorted[logBucket] = writes; return nil }); err != nil {
			return err
		}
	}
	return nil
}

// recount derives the counts afresh, as format 2 has more, and sets the format.
func (db *DB) recount() error {
	snap, err := db.Snapshot()
	if err != nil {
		return err
	}
	var fresh batch
	for _, s := range snap.Sentences.All() {
		db.reindex(&fresh, new(Sentence), s)
		fresh.writes[listBucket] = fresh.writes[listBucket][:0]
	}
	return db.Update(func(tx *Tx) error {
		for c, t := range fresh.tallies {
			tx.put(countBucket, c.key(), encode(&t))
		}
		tx.SetMark(formatMark, strconv.Itoa(Format))
		return nil
	})
}
