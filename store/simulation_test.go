package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rehang/treebank"
)

// A simulation does the same at random to a store and to a slice.
type simulation struct {
	*testing.T
	db        *DB
	rng       *rand.Rand
	sentences []*simulated // in corpus order
	steps     int
	form      string // for the next revisions
}

type simulated struct {
	id        ID
	order     Order
	forms     map[string]string // by layer
	revisions int
	notes     []string
}

func (s *simulated) write(layer, form string) {
	s.forms[layer] = form
	s.revisions++
}

func TestStoreAgreesWithASimpleModel(t *testing.T) {
	s := &simulation{T: t, db: create(t), rng: rand.New(rand.NewPCG(1, 2))}
	operations := []func(){s.insert, s.insert, s.edit, s.edit, s.retire, s.note, s.fail, s.step, s.restore}
	for op := range 150 {
		s.form = fmt.Sprint("w", op)
		if len(s.sentences) < 2 {
			s.insert()
		} else {
			operations[s.rng.IntN(len(operations))]()
		}
		s.compare()
	}
}

func (s *simulation) any() *simulated { return s.sentences[s.rng.IntN(len(s.sentences))] }

func (s *simulation) insert() {
	var low, high Order
	i := s.rng.IntN(len(s.sentences) + 1)
	if i > 0 {
		low = s.sentences[i-1].order
	}
	if i < len(s.sentences) {
		high = s.sentences[i].order
	}
	r := &Record{Sentence: Sentence{Order: Between(low, high, 1)[0], Words: 1}}
	write(r, "auto", s.form)
	must(s, s.db.Update(saveAll([]*Record{r})))
	s.sentences = slices.Insert(s.sentences, i, &simulated{r.ID, r.Order, map[string]string{"auto": s.form}, 1, nil})
}

func (s *simulation) edit() { s.editOne(s.any()) }

func (s *simulation) editOne(one *simulated) {
	layer := []string{"ann", "bob"}[s.rng.IntN(2)]
	must(s, edit(s.db, one.id, layer, s.form))
	one.write(layer, s.form)
}

func (s *simulation) retire() {
	one := s.any()
	must(s, s.db.Update(func(tx *Tx) error {
		r, err := tx.Record(one.id)
		must(s, err)
		r.Retired = true
		return tx.Save(r)
	}))
	s.sentences = slices.DeleteFunc(s.sentences, func(other *simulated) bool { return other == one })
}

func (s *simulation) note() {
	one := s.any()
	must(s, s.db.Update(func(tx *Tx) error { return tx.AddNote(one.id, treebank.Note{Text: s.form}) }))
	one.notes = append(one.notes, s.form)
}

// fail makes an update that changes its mind.
func (s *simulation) fail() {
	failure := errors.New("no")
	if err := s.db.Update(func(tx *Tx) error { return errors.Join(saveAll(newRecords(2))(tx), failure) }); !errors.Is(err, failure) {
		s.Fatal(err)
	}
}

// step rewrites every sentence but one, which is edited meanwhile. It is
// committed, given up, or left as a crash would leave it.
func (s *simulation) step() {
	staging, err := s.db.Begin(new(Step))
	must(s, err)
	snap, err := s.db.Snapshot()
	must(s, err)
	records, err := s.db.Read(snap.Sentences, func(_ int, r *Record) { write(r, "ann", s.form+"step") })
	must(s, err)
	must(s, staging.Stage(records))
	edited := s.any()
	s.editOne(edited)
	s.compare()
	switch s.rng.IntN(3) {
	case 0:
		staging.unlock()
		return
	case 1:
		must(s, staging.Commit(snap.Version, func(*Tx, []ID) error { return nil }))
		s.steps++
		for _, one := range s.sentences {
			if one != edited {
				one.write("ann", s.form+"step")
			}
		}
	}
	staging.Close()
}

func (s *simulation) restore() {
	var backup strings.Builder
	if s.rng.IntN(2) == 0 {
		must(s, s.db.Backup(&backup))
	} else {
		must(s, s.db.Dump(s.Context(), &backup))
	}
	var err error
	s.db, err = restore(s, s.db.path, backup.String())
	must(s, err)
}

// An account is what both the store and the model can say.
type account struct {
	Sentences []string
	OfAnn     []ID
	Counted   int
	Steps     int
}

func (s *simulation) compare() {
	want := account{Steps: s.steps}
	for _, one := range s.sentences {
		want.Sentences = append(want.Sentences, fmt.Sprint(one.forms, one.revisions, one.notes))
		if one.forms["ann"] != "" {
			want.OfAnn, want.Counted = append(want.OfAnn, one.id), want.Counted+1
		}
	}
	if got := s.stored(); !reflect.DeepEqual(got, want) {
		s.Fatalf("at %s:\ngot  %+v\nwant %+v", s.form, got, want)
	}
	must(s, check(s.db))
}

func (s *simulation) stored() (got account) {
	snap, err := s.db.Snapshot()
	must(s, err)
	must(s, s.db.View(func(tx *Tx) error {
		for _, p := range snap.Sentences {
			r, recordErr := tx.Record(p.ID)
			notes, notesErr := tx.Notes(p.ID)
			must(s, errors.Join(recordErr, notesErr))
			forms, texts := map[string]string{}, []string(nil)
			for _, l := range r.Layers {
				forms[l.Name] = r.Tree(l.Latest).Spell()
			}
			for _, note := range notes {
				texts = append(texts, note.Text)
			}
			got.Sentences = append(got.Sentences, fmt.Sprint(forms, len(r.History), texts))
		}
		steps, stepsErr := tx.Steps()
		count, countErr := tx.Count(Counter{What: "layer", Person: "ann"})
		got.Steps, got.Counted = len(steps), count.Sentences
		return errors.Join(stepsErr, countErr, tx.List("ann", nil, func(e Entry) bool { got.OfAnn = append(got.OfAnn, e.ID); return true }))
	}))
	return got
}
