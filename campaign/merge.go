package campaign

import (
	"context"
	"fmt"
	"slices"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/store"
	"rehang/treebank"
)

// A merging takes files into the auto layer. New ones are added. In one that has
// changed since it was last read or written, sentences follow the file, unless
// someone has worked on them: those that changed on both sides become disputed.
type merging struct {
	*bulk
	result *Imported
	byFile map[string]store.Sentences // in corpus order, retired ones too
	fates  map[treebank.ID]*fate
	left   store.Sentences // those that earlier imports found gone from their file
}

// A fate is what an import has in store for a sentence that the project has.
type fate struct {
	sentence store.Packed // with the place that it is to have
	file     string       // that it is to belong to, or "" for none
	merging  *input       // the changed file that it is in or has left, if any
	arrival  *arrival     // what a file has for it now, if any does
	moved    bool         // that is another file, or it had left this one
	outcome  outcome
}

func newMerging(b *bulk, result *Imported) *merging {
	m := &merging{bulk: b, result: result, byFile: map[string]store.Sentences{}, fates: map[treebank.ID]*fate{}}
	all := slices.Concat(b.Sentences, b.Retired)
	all.Sort()
	for i, s := range all.All() {
		m.byFile[s.File] = append(m.byFile[s.File], all[i])
		if s.Left != 0 && !s.Retired {
			m.left = append(m.left, all[i])
		}
	}
	return m
}

// rehome makes sentences those of another file, or for "" of none.
func (m *merging) rehome(sentences store.Sentences, path string) {
	for _, s := range sentences {
		m.fates[s.ID] = &fate{sentence: s, file: path}
	}
}

// merge plans to take in files that are new or have changed.
func (m *merging) merge(ctx context.Context, inputs []*input) error {
	var changed, fresh []*input
	for _, in := range inputs {
		switch same, err := m.align(ctx, in); {
		case err != nil:
			return err
		case same:
			changed = append(changed, in)
		default:
			fresh = append(fresh, in)
		}
	}
	if err := m.findMoved(ctx, inputs); err != nil {
		return err
	}
	for _, in := range changed {
		m.arrange(in)
	}
	var arrivals []*arrival
	for _, in := range fresh {
		arrivals = append(arrivals, in.arrivals...)
	}
	m.place(m.slotsOf(arrivals), m.atEnd(len(arrivals)))
	return m.carryOut(ctx, inputs)
}

func (m *merging) carryOut(ctx context.Context, inputs []*input) error {
	var added []*arrival
	for _, in := range inputs {
		added = append(added, in.arrivals...)
	}
	added = slices.DeleteFunc(added, func(a *arrival) bool { return a.to != 0 })
	m.result.Added = tallyOf(added)
	if err := m.change(ctx, m.affected(), each(ctx, m.follow)); err != nil {
		return err
	}
	return add(ctx, m.bulk, added, func(a *arrival) (*store.Record, error) {
		rev, err := a.revision()
		if err != nil {
			return nil, err
		}
		r := a.newRecord(rev)
		r.Imported = rev.Seq
		return r, nil
	})
}

// affected returns the sentences that have a fate, in their new order.
func (m *merging) affected() store.Sentences {
	all := make(store.Sentences, 0, len(m.fates))
	for _, f := range m.fates {
		all = append(all, f.sentence)
	}
	all.Sort()
	return all
}

// align matches a file's sentences to those that it had. It reports false if it
// is new, or is now another text altogether.
func (m *merging) align(ctx context.Context, in *input) (same bool, err error) {
	// What has been split or joined here is still whole in the file.
	known := m.byFile[in.Path].Where(func(s *store.Sentence) bool { return s.Imported != 0 })
	if in.Path == "" || len(known) == 0 {
		return false, nil
	}
	if rules, _, err := m.p.oldSchemeRules(ctx, in); err != nil {
		return false, err
	} else if rules != nil {
		return false, fmt.Errorf("%s: it is in the project's old scheme; run 'rehang rewrite --in-place %s %[1]s' first", in.name, rules.Name)
	}
	ours, err := m.p.keys(ctx, known, imported)
	if err != nil {
		return false, err
	}
	partner := match(keysOf(in.arrivals), ours)
	if n := countMatched(partner); n == 0 || 4*n < min(len(in.arrivals), len(known)) {
		m.rehome(m.byFile[in.Path], "")
		return false, nil
	}
	for _, s := range m.byFile[in.Path] {
		if !s.Retired {
			m.fates[s.ID] = &fate{sentence: s, file: in.Path, merging: in}
		}
	}
	if in.format != files.CoNLLU {
		keepIDs(in.arrivals, partner, known)
	}
	var recut store.Sentences
	var wholes []*arrival
	for i, j := range partner {
		if j < 0 {
			continue
		}
		a, s := in.arrivals[i], known[j]
		if a.to = s.ID; s.Retired {
			recut, wholes = append(recut, s), append(wholes, a)
		} else {
			m.fates[s.ID].arrival = a
		}
	}
	return true, m.listRecut(ctx, recut, wholes)
}

// imported returns the revision that a sentence's file had when it last had the sentence.
func imported(r *store.Record) *store.Revision { return r.Revision(max(r.Imported, r.Left)) }

// listRecut lists the sentences that have changed in their file, but cannot
// follow it, having been split or joined here.
func (m *merging) listRecut(ctx context.Context, recut store.Sentences, wholes []*arrival) error {
	bases, err := gatherChosen(ctx, m.p, recut, imported, (*store.Record).TreeOf)
	for i := 0; i < len(bases) && err == nil; i++ {
		var tree *conllu.Sentence
		if tree, err = wholes[i].tree(); err == nil && !m.p.sameTree(bases[i], tree) {
			message := fmt.Sprintf("sentence %s has changed, but has been split or joined here", nameOf(recut[i].Unpack()))
			m.result.LeftAlone = append(m.result.LeftAlone, Warning{wholes[i].in.name, wholes[i].line, message})
		}
	}
	return err
}

// keepIDs renames sentences whose ids were made from their place in the file, so
// that the known ones keep theirs and no new one takes one of those.
func keepIDs(arrivals []*arrival, partner []int, known store.Sentences) {
	ids, taken := make([]string, len(known)), map[string]bool{}
	for j, s := range known.All() {
		ids[j], taken[s.SentID] = s.SentID, true
	}
	for i, j := range partner {
		a := arrivals[i]
		id := a.ID
		for j < 0 && taken[id] {
			id += "+"
		}
		if j >= 0 {
			id = ids[j]
		}
		a.ID, a.renamed = id, id != a.ID
	}
}

// findMoved looks for the sentences that are new to their CoNLL-U files among
// those that have left one, now or earlier: by sent_id, and largely the same text.
func (m *merging) findMoved(ctx context.Context, inputs []*input) error {
	gone := slices.DeleteFunc(m.affected(), func(s store.Packed) bool {
		f := m.fates[s.ID]
		return f.arrival != nil || f.merging == nil && f.file != ""
	}).Where(func(s *store.Sentence) bool { return s.Imported != 0 && len(s.From) == 0 && !s.Retired })
	gone = append(gone, m.left...)
	keys, err := m.p.keys(ctx, gone, imported)
	if err != nil || len(gone) == 0 {
		return err
	}
	free := newNamesakes(keys, func(int) bool { return true })
	for _, in := range inputs {
		for _, a := range in.arrivals {
			if a.to != 0 || in.format != files.CoNLLU || in.Path == "" {
				continue
			}
			if j := free.take(a.Key); j >= 0 {
				a.to = gone[j].ID
				m.fates[a.to] = &fate{sentence: gone[j], file: in.Path, merging: in, arrival: a, moved: true}
			}
		}
	}
	return nil
}

// keys returns the key of one revision of each sentence.
func (p *Project) keys(ctx context.Context, sentences store.Sentences, choose func(*store.Record) *store.Revision) ([]agreement.Key, error) {
	return gatherChosen(ctx, p, sentences, choose, func(r *store.Record, rev *store.Revision) agreement.Key {
		tree, done := r.Skim(rev)
		defer done()
		return agreement.KeyOf(tree)
	})
}

// report adds the sentences' outcomes to the result, once they are final.
func (m *merging) report() {
	result := m.result
	for _, s := range m.affected() {
		f := m.fates[s.ID]
		if f.merging == nil {
			continue
		}
		notice := func(line int, what string) {
			result.Notices = append(result.Notices, Warning{f.merging.name, line, "sentence " + nameOf(s.Unpack()) + " " + what})
		}
		if f.moved {
			result.Moved++
		}
		switch f.outcome {
		case unchanged:
			result.Unchanged++
		case contested:
			result.Disputed++
		case withdrawn:
			result.Removed++
		case stranded:
			notice(1, "is no longer in the file; it stays in the project with the work on it, and is not written back")
		case overridden:
			notice(f.arrival.line, "has a new tree in the file, which replaces the one that was rewritten here")
			fallthrough
		case followed:
			result.Updated++
		}
	}
}
