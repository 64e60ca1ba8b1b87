package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Undone says what taking back a step did.
type Undone struct {
	Step      *store.Step
	Sentences int
	LeftAlone []string // the sentences that were edited since
	Passed    string   // of a rewrite that lasted, the later steps whose trees passed through it
	Written   []string // the files to which some of the sentences were written back meanwhile
}

// Caveats says what the undo could not reach, but for the sentences that it left alone.
func (d Undone) Caveats() (lines []string) {
	if d.Passed != "" {
		lines = append(lines, "Later trees no longer pass through it. Those that came in meanwhile stay as they are: "+d.Passed+".")
	}
	for _, path := range d.Written {
		lines = append(lines, path+" still has what was written back to it since; write it back again.")
	}
	return lines
}

// Undo takes back a step, or for 0 the last one that still stands. It leaves
// alone the sentences that were edited since. The step's revisions stay in the
// history, and the undo is itself a step.
func (p *Project) Undo(ctx context.Context, number int, author string) (Undone, error) {
	step, err := store.Get(p.Store, func(tx *store.Tx) (*store.Step, error) { return undoable(tx, number) })
	if err != nil {
		return Undone{}, err
	}
	u := &undoing{p: p, step: step, leftAlone: map[treebank.ID]string{}}
	if u.priors, err = p.Store.Priors(step.Number); err != nil {
		return Undone{}, err
	}
	std, err := p.Standard()
	if err != nil {
		return Undone{}, err
	}
	_, u.missed = std.Since(standard.Beginning).Split(step.Version)
	undo := &store.Step{Name: fmt.Sprintf("undo step %d", step.Number), Author: author, Time: p.now(), Undoes: step.Number}
	// What was done at once, as in the editor, is undone so: it waits for no other step.
	if len(step.Staged) == 0 {
		err = p.Store.Update(func(tx *store.Tx) error { return tx.InStep(undo, func() error { return u.atOnce(tx) }) })
	} else {
		err = p.inStep(ctx, undo, func(b *stepPlan) error { return u.plan(ctx, b) })
	}
	if err != nil {
		return Undone{}, err
	}
	passed, err := p.passedThrough(std, step)
	return Undone{step, undo.Sentences, u.namesLeftAlone(), passed, u.files}, cmp.Or(p.followStep(step), err)
}

// passedThrough names the steps that have brought in trees since a lasting rewrite.
func (p *Project) passedThrough(std *standard.Standard, rewrite *store.Step) (string, error) {
	if !slices.ContainsFunc(std.Rewrites(), func(rw *standard.Rewrite) bool { return rw.Step == rewrite.Number && rw.Lasts }) {
		return "", nil
	}
	steps, err := p.Steps()
	var names []string
	for _, step := range steps {
		kind, _, _ := strings.Cut(step.Name, " ")
		if step.Version > rewrite.Version && step.Sentences > 0 && slices.Contains([]string{"import", "reconvert", "parse", "fill"}, kind) {
			names = append(names, fmt.Sprintf("step %d, %s", step.Number, step.Name))
		}
	}
	return strings.Join(names, "; "), err
}

// An undoing is the state of one Undo.
type undoing struct {
	p      *Project
	step   *store.Step
	priors store.Sentences      // in order of ID
	missed standard.Passage     // the lasting rewrites since the step
	held   map[treebank.ID]bool // to be left alone, whether or not they were edited

	written map[treebank.ID]bool // written back since
	files   []string             // that they were written to

	mu        sync.Mutex
	leftAlone map[treebank.ID]string
}

// marks returns what the undo sets in the store.
func (u *undoing) marks() map[string]string {
	marks := map[string]string{}
	if u.step.Scheme != "" {
		marks = schemeMarks(u.step.Scheme)
	}
	if u.step.Rewrite != nil {
		marks[standard.EditionMark] = fmt.Sprint("undo ", u.step.Number)
	}
	return marks
}

func (u *undoing) atOnce(tx *store.Tx) error {
	if _, err := undoable(tx, u.step.Number); err != nil {
		return err
	}
	for _, prior := range u.priors {
		r, err := tx.Record(prior.ID)
		if err != nil {
			return err
		}
		// The parts of a split cannot stay beside the whole.
		if restored, err := u.restore(r); err != nil {
			return err
		} else if !restored && r.Err() == nil {
			return fmt.Errorf("%s cannot be undone: %s has been worked on since", u.step.Name, layers.NameOf(&r.Sentence))
		}
		if err := u.p.Rules().Save(tx, r); err != nil {
			return err
		}
	}
	for name, value := range u.marks() {
		tx.SetMark(name, value)
	}
	return nil
}

func (u *undoing) plan(ctx context.Context, b *stepPlan) error {
	steps, err := store.Get(u.p.Store, func(tx *store.Tx) ([]*store.Step, error) {
		if _, err := undoable(tx, u.step.Number); err != nil { // another undo may have come first
			return nil, err
		}
		return standingSteps(tx)
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(u.findReassigned(steps), u.findWritten(steps)); err != nil {
		return err
	}
	maps.Copy(b.marks, u.marks())
	saved := slices.DeleteFunc(slices.Concat(b.Sentences, b.Retired), func(s store.Packed) bool {
		_, found := u.priors.Find(s.ID)
		return !found
	})
	if err := u.holdRecut(saved); err != nil {
		return err
	}
	return b.changeWith(ctx, saved, (*store.Record).FillHistory, each(ctx, u.restore))
}

// holdRecut keeps a split or a join that an import made, if any part of it has been
// edited since: the whole cannot come back beside a part.
func (u *undoing) holdRecut(saved store.Sentences) error {
	parts := saved.Where(func(s *store.Sentence) bool { return s.Step == u.step.Number && len(s.From) > 0 })
	records, err := u.p.Store.Read(parts, func(_ int, r *store.Record) { r.FillHistory() })
	if err != nil {
		return err
	}
	for _, r := range records {
		if editedSince(r, new(store.Sentence), u.step) {
			for _, id := range r.From {
				u.held[id] = true
			}
		}
	}
	for _, r := range records {
		u.held[r.ID] = u.held[r.From[0]]
	}
	return nil
}

// findReassigned notes the sentences that later assignments have changed.
func (u *undoing) findReassigned(standing []*store.Step) error {
	u.held = map[treebank.ID]bool{}
	for _, later := range standing {
		if u.step.Assigns && later.Assigns && later.Version > u.step.Version {
			priors, err := u.p.Store.Priors(later.Number)
			if err != nil {
				return err
			}
			for _, s := range priors {
				u.held[s.ID] = true
			}
		}
	}
	return nil
}

// findWritten notes those of the step's sentences that have been written back since.
func (u *undoing) findWritten(standing []*store.Step) error {
	u.written = map[treebank.ID]bool{}
	files := map[string]bool{}
	for _, later := range standing {
		if later.Version <= u.step.Version || !strings.HasPrefix(later.Name, WriteBackStep) || len(later.Files) == 0 {
			continue
		}
		priors, err := u.p.Store.Priors(later.Number)
		if err != nil {
			return err
		}
		for _, s := range priors {
			if _, ours := u.priors.Find(s.ID); ours && !u.step.Assigns {
				u.written[s.ID], files[later.Files[0].Path] = true, true
			}
		}
	}
	u.files = slices.Sorted(maps.Keys(files))
	return nil
}

// WriteBackStep begins the name of a step that wrote the gold into a file.
const WriteBackStep = "write back "

func (u *undoing) namesLeftAlone() (names []string) {
	for _, id := range slices.Sorted(maps.Keys(u.leftAlone)) {
		names = append(names, u.leftAlone[id])
	}
	return names
}

// UndoneSteps returns the numbers of the steps that later ones took back.
func UndoneSteps(steps []*store.Step) map[int]bool {
	undone := map[int]bool{}
	for _, step := range steps {
		undone[step.Undoes] = true
	}
	return undone
}

// standingSteps returns the steps that have not been undone, less the undos.
func standingSteps(tx *store.Tx) ([]*store.Step, error) {
	steps, err := tx.Steps()
	undone := UndoneSteps(steps)
	return slices.DeleteFunc(steps, func(step *store.Step) bool { return step.Undoes != 0 || undone[step.Number] }), err
}

func undoable(tx *store.Tx, number int) (*store.Step, error) {
	steps, err := standingSteps(tx)
	if err != nil {
		return nil, err
	}
	// A step that was staged may have been committed after one with a higher number.
	steps = slices.DeleteFunc(steps, func(step *store.Step) bool { return number != 0 && step.Number != number })
	switch {
	case len(steps) > 0:
		return slices.MaxFunc(steps, func(a, b *store.Step) int { return cmp.Compare(a.Version, b.Version) }), nil
	case number == 0:
		return nil, errors.New("there is no step to undo")
	}
	return nil, fmt.Errorf("there is no step %d to undo; 'rehang log' lists the steps", number)
}

// restore puts a sentence back as it was, unless it has changed since. Notes,
// flags and history only grow.
func (u *undoing) restore(r *store.Record) (bool, error) {
	packed, _ := u.priors.Find(r.ID)
	prior := packed.Unpack()
	changed := u.held[r.ID] || editedSince(r, prior, u.step)
	u.mu.Lock()
	delete(u.leftAlone, r.ID)
	if changed {
		u.leftAlone[r.ID] = layers.NameOf(&r.Sentence)
	}
	u.mu.Unlock()
	switch {
	case changed:
		return false, nil
	case prior.Version == 0: // the step made it
		r.Retired, r.File = true, ""
	case u.step.Assigns:
		r.Assigned = prior.Assigned
		for _, l := range prior.Layers {
			if layers.Returned(l) { // the step may have handed it on
				r.SetLayer(l)
			}
		}
		if len(r.Gold) == 0 { // it was withdrawn to wait for those people, and needs no new approval
			r.Gold = prior.Gold
		}
	default:
		prior.Version, prior.History, prior.Flags, prior.Assigned = r.Version, r.History, r.Flags, r.Assigned
		layers.KeepSight(prior, &r.Sentence)
		// The file keeps the newer gold, which its next import would otherwise take for a colleague's change.
		if u.written[r.ID] && len(prior.Gold) > 0 {
			prior.Imported, prior.Copies = r.Imported, r.Copies
		}
		r.Sentence = *prior
		return true, u.catchUp(r)
	}
	return true, nil
}

// catchUp passes the trees that have been brought back through the rewrites that were made meanwhile.
func (u *undoing) catchUp(r *store.Record) error {
	if len(u.missed) == 0 {
		return nil
	}
	_, err := u.p.Rules().Carry(r, u.step.Author, "brought to the present standard", func(rev *store.Revision) (*conllu.Sentence, error) {
		return u.missed.Pass(r.TreeOf(rev))
	})
	return err
}

// editedSince reports whether a sentence stands otherwise than the step left
// it. Edits that were undone again do not count.
func editedSince(r *store.Record, prior *store.Sentence, step *store.Step) bool {
	if r.Version < step.Version {
		return false
	} else if r.Retired {
		return true
	}
	return slices.ContainsFunc(r.Layers, func(l store.Layer) bool {
		if l.Name == layers.Auto && (prior.Version == 0 || step.Assigns) {
			return false // a newer parse is nobody's work
		}
		if was := prior.Layer(l.Name); step.Assigns && layers.Returned(was) && l.Latest == was.Finished {
			return false // the step took it off their hands
		}
		now := r.Revision(l.Latest)
		then := now
		for then.Step != step.Number && then.Seq != prior.Layer(l.Name).Latest && then.Layer == l.Name {
			if then = r.Revision(cmp.Or(then.Parent, then.Start)); then == nil {
				return true
			}
		}
		return now.Text != then.Text || now.Finished != (then.Finished && then.Layer == l.Name)
	})
}
