package reports

import (
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// A Pace is work done in the editor, and the time that it took.
type Pace struct {
	Words int
	Time  time.Duration
}

// PerHour returns words an hour, or 0 if there is under a minute to go by.
func (p Pace) PerHour() int {
	if p.Time < time.Minute {
		return 0
	}
	return int(float64(p.Words) / p.Time.Hours())
}

// Paces holds the pace of each person and of each batch.
type Paces struct{ People, Batches map[string]Pace }

const (
	longestPause = 5 * time.Minute // a longer gap between revisions is a break, and not work
	paceEdits    = 20_000          // how far back pace is measured
)

// MeasurePaces measures how fast annotators have lately been finishing sentences.
func MeasurePaces(p *campaign.Project) (Paces, error) {
	paces := Paces{map[string]Pace{}, map[string]Pace{}}
	// Edits come newest first, so each one's time is known on meeting the one before.
	type edit struct {
		time  time.Time
		words int
		batch string
	}
	next, n := map[string]edit{}, 0
	err := edits(p, func(s *store.Sentence, rev *store.Revision) bool {
		if !layers.IsPerson(rev.Layer) || rev.Kind == treebank.Returned {
			return true
		}
		if e, ok := next[rev.Author]; ok {
			if gap := e.time.Sub(rev.Time); gap >= 0 && gap <= longestPause {
				add := func(to map[string]Pace, name string) { to[name] = Pace{to[name].Words + e.words, to[name].Time + gap} }
				add(paces.People, rev.Author)
				add(paces.Batches, e.batch)
			}
		}
		a, _ := s.Assignment(rev.Author)
		e := edit{time: rev.Time, batch: a.Batch}
		if rev.Action == treebank.Finish && rev.Replaces == 0 {
			e.words = s.Words
		}
		next[rev.Author] = e
		n++
		return n < paceEdits
	})
	return paces, err
}
