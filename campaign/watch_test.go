package campaign

import (
	"errors"
	"testing"
	"time"
)

func TestTheDailyBackupWaitsForAChangeAndThenForAPause(t *testing.T) {
	f := newFixture(t, owls)
	look := f.backUpWhenDue()
	f.must(errors.Join(look(t.Context()), look(t.Context())))
	f.want("backups before any change", len(Backups(f.Dir)), 0)
	f.sit("ann").finish(owls)
	f.must(look(t.Context()))
	f.want("backups while work goes on", len(Backups(f.Dir)), 0)
	f.must(look(t.Context()))
	f.want("backups after a pause", len(Backups(f.Dir)), 1)
}

func TestBackupsRotate(t *testing.T) {
	f, now := newFixture(t, owls), time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	f.now = func() time.Time { return now }
	for range 10 * 4 { // four a day for ten days
		f.must(f.rotateBackups())
		now = now.Add(6 * time.Hour)
	}
	all := Backups(f.Dir)
	f.want("kept, and the oldest", []any{len(all), backupTime(all[0]).Format(time.DateOnly)}, []any{keptDays + keptLatest - 1, "2030-01-05"})
}
