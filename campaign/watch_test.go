package campaign_test

import (
	"errors"
	"testing"
	"time"

	"rehang/campaign"
)

func TestTheDailyBackupWaitsForAChangeAndThenForAPause(t *testing.T) {
	f := newFixture(t, owls)
	look := campaign.BackUpWhenDue(f.Project)
	f.must(errors.Join(look(t.Context()), look(t.Context())))
	f.want("backups before any change", len(campaign.Backups(f.Dir)), 0)
	f.sit("ann").finish(owls)
	f.must(look(t.Context()))
	f.want("backups while work goes on", len(campaign.Backups(f.Dir)), 0)
	f.must(look(t.Context()))
	f.want("backups after a pause", len(campaign.Backups(f.Dir)), 1)
}

func TestBackupsRotate(t *testing.T) {
	f, now := newFixture(t, owls), time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	for range 10 * 4 { // four a day for ten days
		f.must(campaign.RotateBackupsAt(f.Project, now))
		now = now.Add(6 * time.Hour)
	}
	all := campaign.Backups(f.Dir)
	f.want("kept, and the oldest", []any{len(all), campaign.BackupTime(all[0]).Format(time.DateOnly)}, []any{7 + 3 - 1, "2030-01-05"})
}
