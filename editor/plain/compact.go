package plain

import (
	"slices"
	"time"
)

// retention is how long a journal keeps the earlier revisions of a sentence that
// is no longer being worked on, and the life of one that has left the file, as
// it does while another branch is checked out.
const retention = 90 * 24 * time.Hour

// compacted returns all that the journal need hold, once the file has every edit.
// The places are the present ones, so that the next Open need not look for them.
func (f *file) compacted(now time.Time) []record {
	places := make(map[*life]int, len(f.lives))
	for i, s := range f.sentences {
		if s.current() != nil {
			places[s.life] = i
		}
	}
	var records []record
	key := 0
	for _, l := range f.lives {
		place, present := places[l]
		missed := time.Time{}
		if !present {
			place, missed = l.place, l.missed
			if missed.IsZero() {
				missed = now
			} else if now.Sub(missed) > retention {
				continue
			}
		}
		key++
		own := l.records(now)
		own[len(own)-1].Missed = missed
		for _, r := range own {
			r.Key, r.Place = key, place
			records = append(records, r)
		}
	}
	if key == 0 {
		return nil
	}
	return append(records, record{Written: true})
}

// records returns what is kept of a life.
func (l *life) records(now time.Time) []record {
	records := slices.Clone(l.revisions)
	if last := len(records) - 1; now.Sub(records[last].Time) > retention {
		records = records[last:]
	}
	old := ""
	for i, r := range records {
		records[i].setText(old, r.Text)
		records[i].Missed, old = time.Time{}, r.Text
	}
	for _, note := range l.notes {
		records = append(records, record{Note: &note})
	}
	if l.undone != nil && now.Sub(l.undone.Time) <= retention {
		records = append(records, record{Undone: l.undone})
	}
	return records
}
