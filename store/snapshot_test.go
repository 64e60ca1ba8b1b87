package store

import (
	"slices"
	"testing"
)

// A snapshot is read in many transactions. What is saved between them is caught
// up with, whether it is little or much.
func TestSnapshotIsOfOneMoment(t *testing.T) {
	for _, n := range []int{1, chunk} {
		db, records := create(t), newRecords(chunk+5)
		must(t, db.Update(saveAll(records)))
		start, err := Get(db, (*Tx).Version)
		must(t, err)
		read, err := db.scanSentences(sentenceBucket, "")
		must(t, err)

		for _, r := range records[:n] {
			write(r, "ann", "hers")
		}
		records[0].Retired = true
		must(t, db.Update(saveAll(append(records[:n], newRecords(1)...))))

		got, total, err := db.catchUp(read, start)
		must(t, err)
		want, err := db.Snapshot()
		must(t, err)
		if got.Version != want.Version || total != chunk+5 || len(got.Retired) != 1 || !slices.Equal(got.Sentences, want.Sentences) {
			t.Errorf("after %d saves: version %d, %d sentences and %d retired", n, got.Version, len(got.Sentences), len(got.Retired))
		}
		since, err := db.Since(start)
		must(t, err)
		if len(since.Sentences) != n || len(since.Retired) != 1 {
			t.Errorf("after %d saves: %d have changed and %d retired", n, len(since.Sentences), len(since.Retired))
		}
	}
}

func TestWhatWasStagedForASentenceSavedMeanwhileIsDropped(t *testing.T) {
	db := create(t)
	must(t, db.Update(saveAll(newRecords(2))))
	step := &Step{Name: "rewrite"}
	st, err := db.Begin(step)
	must(t, err)
	defer st.Close()
	snap, err := db.Snapshot()
	must(t, err)
	records, err := db.Read(snap.Sentences, func(_ int, r *Record) { write(r, "bob", "staged") })
	must(t, err)
	must(t, st.Stage(records))
	must(t, edit(db, records[0].ID, "ann", "hers"))
	must(t, st.Commit(snap.Version, func(_ *Tx, changed []ID) error {
		if !slices.Equal(changed, []ID{records[0].ID}) {
			t.Errorf("changed: %v", changed)
		}
		return nil
	}))
	got, err := contents(db)
	must(t, err)
	priors, err := db.Priors(step.Number)
	must(t, err)
	if !slices.Equal(got, []string{"ann=hers auto=w0", "auto=w1 bob=staged"}) || len(priors) != 1 || step.Sentences != 1 {
		t.Errorf("got %q, with %d priors and %d sentences in the step", got, len(priors), step.Sentences)
	}
	must(t, check(db))
}
