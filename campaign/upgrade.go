package campaign

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/campaign/standard"
	"rehang/internal/parallel"
	"rehang/store"
)

// upgrade brings a project of format 1 to the present one. Its old store stays among the backups.
func (p *Project) upgrade() error {
	from := p.Store.Format()
	backup := filepath.Join(p.Path(backupsDir), fmt.Sprintf("format-%d-%s.db", from, p.now().UTC().Format(timeLayout)))
	err := os.MkdirAll(p.Path(backupsDir), 0o777)
	if err == nil {
		p.Store, err = p.Store.Upgrade(context.Background(), backup, p.reviewFormat1)
	}
	if err != nil {
		return fmt.Errorf("the project is of format %d, and could not be brought to format %d; nothing was changed: %w", from, store.Format, err)
	}
	if _, err := os.Stat(backup); err == nil { // and not another process's doing
		p.Upgraded = backup
	}
	return nil
}

// reviewFormat1 reaches every verdict again. Format 1 picked one whole tree and
// patched it. What that passed over is now merged or, if it clashes, disputed,
// with the gold that there was left standing.
func (p *Project) reviewFormat1(db *store.DB) error {
	snap, err := db.Snapshot()
	if err != nil {
		return err
	}
	steps, err := store.Get(db, standingSteps)
	if err != nil {
		return err
	}
	sources := findOldSources(steps, snap.Retired)
	for batch := range slices.Chunk(snap.Sentences.Where(layers.Begun), batchSize) {
		records, err := db.Read(batch, func(_ int, r *store.Record) { r.FillHistory() })
		if err != nil {
			return err
		}
		if err := parallel.Each(context.Background(), records, func(_ int, r *store.Record) error { return p.Rules().FromFormat1(r) }); err != nil {
			return err
		}
		for _, r := range records {
			sources.link(r)
		}
		err = db.Update(func(tx *store.Tx) (err error) {
			for i := 0; i < len(records) && err == nil; i++ {
				err = tx.Save(records[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := db.Update(func(tx *store.Tx) error { return sources.record(tx, steps) }); err != nil {
		return err
	}
	return db.Update(func(tx *store.Tx) error { return cmp.Or(standard.FromFormat1(tx), rulings.FromFormat1(tx)) })
}
