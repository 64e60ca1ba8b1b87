package campaign

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// An Intake is a step that brings the project and some files into line. It is the
// door for package exchange, which knows the files; what their trees do to a
// sentence's layers is for Layers to say.
type Intake struct {
	Sentences store.Sentences // as they were when it began, retired ones too, in corpus order
	Steps     []*store.Step   // those that stand
	Identity  string          // tells this project from any other
	Standard  *standard.Standard
	Layers    layers.Importer

	// BeforeCommit, if set, is called when every edit has run for the last time.
	BeforeCommit func()

	plan   *stepPlan
	edits  map[store.ID][]Edit
	groups []group

	mu    sync.Mutex
	notes map[*store.Record][]treebank.Note
}

// An Edit changes a record, and reports whether it did. It runs on any core, and
// runs again if someone saves the sentence before the step is committed.
type Edit func(*store.Record) (bool, error)

// A group is sentences that change together or not at all.
type group struct {
	ids  []store.ID
	edit func([]*store.Record) ([]*store.Record, error)
}

// TakeIn commits what plan plans as one step, unless that is nothing.
func (p *Project) TakeIn(ctx context.Context, step *store.Step, plan func(*Intake) error) error {
	return p.inStep(ctx, step, func(b *stepPlan) (err error) {
		in := &Intake{plan: b, Layers: layers.Importer{Rules: p.Rules(), Author: step.Author}, edits: map[store.ID][]Edit{}, notes: map[*store.Record][]treebank.Note{}}
		in.Sentences = withRetired(b.Snapshot)
		if in.Steps, err = p.Steps(); err != nil {
			return err
		}
		if in.Standard, err = p.Standard(); err != nil {
			return err
		}
		if in.Identity, err = p.Identity(); err != nil {
			return err
		}
		b.atCommit = in.commit
		if err := plan(in); err != nil {
			return err
		}
		err = in.Stage(ctx)
		in.Sentences = nil // the commit has a use for the memory
		return err
	})
}

// Steps returns the steps that have not been undone, oldest first.
func (p *Project) Steps() ([]*store.Step, error) { return store.Get(p.Store, standingSteps) }

// Identity returns what tells this project from any other.
func (p *Project) Identity() (string, error) { return p.mark(identityMark) }

// Edit plans to change a sentence, after any edits planned for it already.
func (in *Intake) Edit(id store.ID, edit Edit) { in.edits[id] = append(in.edits[id], edit) }

// EditTogether plans to change several sentences at once, as they are at the
// commit. edit returns the records to save, which may include new ones.
func (in *Intake) EditTogether(ids []store.ID, edit func([]*store.Record) ([]*store.Record, error)) {
	in.groups = append(in.groups, group{ids, edit})
	in.plan.planned++
	in.plan.risky = true
}

// Stage carries out the edits planned so far, where nobody sees them yet.
func (in *Intake) Stage(ctx context.Context) error {
	waiting := map[store.ID][]Edit{}
	for _, g := range in.groups {
		for _, id := range g.ids {
			waiting[id] = in.edits[id]
		}
	}
	edits := in.edits
	in.edits = waiting
	var edited store.Sentences
	for _, s := range in.Sentences {
		if _, waits := waiting[s.ID]; !waits && edits[s.ID] != nil {
			edited = append(edited, s)
		}
	}
	return in.plan.changeWith(ctx, edited, (*store.Record).FillHistory, each(ctx, func(r *store.Record) (bool, error) {
		return applyAll(r, edits[r.ID])
	}))
}

func applyAll(r *store.Record, edits []Edit) (changed bool, _ error) {
	for _, edit := range edits {
		did, err := edit(r)
		if err != nil {
			return false, err
		}
		changed = changed || did
	}
	return changed, nil
}

// Add plans to add n sentences, calling record on all cores.
func (in *Intake) Add(ctx context.Context, n int, record func(i int) (*store.Record, error)) error {
	starts := func(yield func(int) bool) {
		for start := 0; start < n; start += batchSize {
			if !yield(start) {
				return
			}
		}
	}
	return parallel.Ordered(ctx, starts, func(start int) (records []*store.Record, err error) {
		records = make([]*store.Record, min(batchSize, n-start))
		for i := 0; i < len(records) && err == nil; i++ {
			records[i], err = record(start + i)
		}
		return records, err
	}, func(records []*store.Record) error { return in.plan.stage(ctx, records) })
}

// AllowExtraColumns notes that the project is about to have CoNLL-U Plus.
func (in *Intake) AllowExtraColumns() { in.plan.marks[plusMark] = "yes" }

// HasExtraColumns reports whether the project has ever had CoNLL-U Plus.
func (p *Project) HasExtraColumns() (bool, error) {
	mark, err := p.mark(plusMark)
	return mark != "", err
}

// Note plans to add a note to a sentence that is being edited, and opens or
// closes its author's flag.
func (in *Intake) Note(r *store.Record, n treebank.Note) {
	r.Flags = slices.DeleteFunc(r.Flags, func(name string) bool { return name == n.Author })
	if n.Kind == treebank.Flag {
		r.Flags = append(r.Flags, n.Author)
	}
	n.Time = in.plan.p.now()
	in.mu.Lock()
	defer in.mu.Unlock()
	in.notes[r] = append(in.notes[r], n)
}

// Flags returns name's open flags by sentence, with their words as name has them now.
func (p *Project) Flags(name string) (map[store.ID][]treebank.Note, error) {
	notes, err := p.Notes()
	if err != nil {
		return nil, err
	}
	return notes, p.Store.View(func(tx *store.Tx) error {
		for id, thread := range notes {
			notes[id] = slices.DeleteFunc(treebank.Flags(thread), func(n treebank.Note) bool { return n.Author != name })
			for i, n := range notes[id] {
				r, err := tx.Record(id)
				if err != nil {
					return err
				}
				notes[id][i] = layers.Placed(r, n, cmp.Or(r.Revision(r.Layer(name).Latest), layers.Viewer{Name: name}.Visible(r)))
				if err := r.Err(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Notes returns all the notes, by sentence and oldest first.
func (p *Project) Notes() (map[store.ID][]treebank.Note, error) {
	all, err := store.Get(p.Store, func(tx *store.Tx) ([]store.Note, error) { return tx.Notes(0) })
	notes := map[store.ID][]treebank.Note{}
	for _, n := range all {
		notes[n.Sentence] = append(notes[n.Sentence], n.Note)
	}
	return notes, err
}

// commit changes the groups, and adds the notes.
func (in *Intake) commit(tx *store.Tx, since []store.ID) error {
	for _, g := range in.groups {
		if err := in.commitGroup(tx, g); err != nil {
			return err
		}
	}
	if in.BeforeCommit != nil {
		in.BeforeCommit()
	}
	for r, notes := range in.notes {
		if _, redone := slices.BinarySearch(since, r.ID); redone {
			if now, err := tx.Sentence(r.ID); err != nil {
				return err
			} else if now.Version != r.Version {
				continue // this is the record of the plan that was dropped
			}
		}
		for _, n := range notes {
			if err := tx.AddNote(r.ID, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *Intake) commitGroup(tx *store.Tx, g group) error {
	var records, changed []*store.Record
	for _, id := range g.ids {
		r, err := tx.Record(id)
		if err != nil {
			return err
		}
		if did, err := applyAll(r, in.edits[id]); err != nil {
			return err
		} else if did {
			changed = append(changed, r)
		}
		records = append(records, r)
	}
	more, err := g.edit(records)
	for _, r := range more {
		if !slices.Contains(changed, r) {
			changed = append(changed, r)
		}
	}
	for _, r := range changed {
		if err == nil && r.Version == 0 {
			err = in.inheritNotes(tx, r, records)
		}
		err = cmp.Or(err, in.plan.p.Rules().Save(tx, r))
	}
	return err
}

// Sentences returns all the project's sentences, retired ones too, in corpus order.
func (p *Project) Sentences() (store.Sentences, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	return withRetired(snap), nil
}

func withRetired(snap *store.Snapshot) store.Sentences {
	all := slices.Concat(snap.Sentences, snap.Retired)
	all.Sort()
	return all
}

// Exported returns a revision of a sentence, and the state that it stands for.
func (p *Project) Exported(id store.ID, seq store.Seq) (tree *conllu.Sentence, state treebank.State, _ error) {
	err := p.Store.View(func(tx *store.Tx) error {
		r, err := tx.Record(id)
		if err != nil || !slices.Contains(r.History, seq) {
			return cmp.Or(err, store.ErrNotFound)
		}
		switch rev := r.Revision(seq); {
		case rev.Finished:
			state = treebank.Finished
		case rev.Layer != layers.Auto:
			state = treebank.Draft
		}
		tree = r.Tree(seq)
		return r.Err()
	})
	return tree, state, err
}

// Relative returns the name by which the project knows a file, however it is spelled.
func (p *Project) Relative(path string) string { return relative(p.Dir, path) }

// inheritNotes gives a new part the notes of the sentences that it was made from.
// Their words are numbered otherwise now, so they are on the sentence as a whole.
func (in *Intake) inheritNotes(tx *store.Tx, part *store.Record, records []*store.Record) error {
	var inherited []treebank.Note
	for _, r := range records {
		if !slices.Contains(part.From, r.ID) {
			continue
		}
		notes, err := tx.Notes(r.ID)
		if err != nil {
			return err
		}
		for _, n := range notes {
			n.Word = 0
			inherited = append(inherited, n.Note)
		}
	}
	in.notes[part] = append(inherited, in.notes[part]...)
	return nil
}
