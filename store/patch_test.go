package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAnEditOfALongSentenceIsStoredSmallAndReadWhole(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "%d\tw%x\t_\t_\t_\t_\t0\troot\t_\t_\n", i+1, i*i*i)
	}
	db, r := create(t), new(Record)
	texts := []string{text.String() + "\n"}
	start := r.Append(&Revision{Text: texts[0]})
	for _, label := range []string{"obj", "nsubj"} { // the second begins from the first, as work does from gold
		texts = append(texts, strings.Replace(texts[len(texts)-1], "root", label, 1))
		start = r.Append(&Revision{Start: start, Text: texts[len(texts)-1]})
	}
	must(t, db.Update(saveAll([]*Record{r})))

	log, err := scanned(db, logBucket, span{})
	must(t, err)
	must(t, db.View(func(tx *Tx) error {
		for i, seq := range r.History {
			fresh, err := tx.Record(r.ID)
			must(t, err)
			if got := fresh.Revision(seq).Text; got != texts[i] || i > 0 && len(log[i].value) > 64 {
				t.Errorf("revision %d takes %d bytes, and reads as\n%s", i, len(log[i].value), got)
			}
		}
		return nil
	}))
	snap, err := db.Snapshot()
	must(t, err)
	var kept []Content // of a sentence that is read twice, with the same memory
	must(t, db.Peek(append(snap.Sentences, snap.Sentences...), func(_ int, r *Record) {
		for _, seq := range slices.Backward(r.History) {
			kept = append(kept, r.Revision(seq).Content())
		}
	}))
	for i := range 2 * len(texts) {
		tree, _, err := kept[i].Skim()
		if want := texts[len(texts)-1-i%len(texts)]; err != nil || tree.String() != want {
			t.Errorf("peek %d gives %v and\n%s", i, err, tree)
		}
	}
	if !strings.Contains(dump(t, db), `\t0\tnsubj\t_\t_\n3\t`) {
		t.Error("the dump lacks the last tree")
	}
}
