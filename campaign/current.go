package campaign

import "sync"

// A lineage is shared by the openings of one project that [Project.Current] makes.
type lineage struct {
	mu     sync.Mutex
	latest *Project
}

// Current returns the project as it is now: the same one until its settings change or
// a backup is restored, and then one that is opened anew. If the settings have been
// spoilt it returns the error, beside the project as it last was.
func (p *Project) Current() (*Project, error) {
	l := p.lineage
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.latest.Outdated() && !l.latest.Restored() {
		return l.latest, nil
	}
	now, err := Open(p.Dir)
	if err == nil {
		now.lineage, l.latest = l, now
	}
	return l.latest, err
}
