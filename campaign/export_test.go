package campaign

import "time"

// What the tests need of the backups. They are outside the package, as they go
// through the packages that import it.
var (
	BackUpWhenDue = (*Project).backUpWhenDue
	BackupTime    = backupTime
)

func RotateBackupsAt(p *Project, now time.Time) error {
	p.now = func() time.Time { return now }
	return p.rotateBackups()
}
