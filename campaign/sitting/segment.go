package sitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Split implements the editor's Corpus.
func (s *Sitting) Split(id treebank.ID, before int) (treebank.ID, error) {
	taken, err := s.p.SentIDs()
	if err != nil {
		return 0, err
	}
	return s.resegment(func(tx *store.Tx) (*resegmenting, error) {
		r, err := s.record(tx, id)
		if err != nil {
			return nil, err
		}
		model := s.shownTree(r)
		return &resegmenting{
			name: "split " + layers.NameOf(&r.Sentence), old: []*store.Record{r}, parts: 2,
			cut: func(trees []*conllu.Sentence) ([]*conllu.Sentence, error) {
				first, second, err := conllu.SplitLike(trees[0], model, before-1)
				if err != nil {
					return nil, err
				}
				parts := []*conllu.Sentence{first, second}
				for _, part := range parts {
					for part.ID() != "" && taken[part.ID()] {
						part.SetMeta("sent_id", part.ID()+"+")
					}
				}
				return parts, nil
			},
			place: func(_, word int) (int, int) {
				if word < before {
					return 0, word
				}
				return 1, word - before + 1
			},
		}, nil
	})
}

// Join implements the editor's Corpus.
func (s *Sitting) Join(id treebank.ID) (treebank.ID, error) {
	return s.resegment(func(tx *store.Tx) (*resegmenting, error) {
		first, err := s.record(tx, id)
		if err != nil {
			return nil, err
		}
		next, err := neighbour(first, tx.After)
		if err != nil || next == 0 {
			return nil, cmp.Or(err, errors.New("this is the last sentence of its document"))
		}
		second, err := s.record(tx, next)
		if err != nil {
			return nil, err
		}
		length := len(s.shownTree(first).Words)
		return &resegmenting{
			name: fmt.Sprintf("join %s and %s", layers.NameOf(&first.Sentence), layers.NameOf(&second.Sentence)),
			old:  []*store.Record{first, second}, parts: 1,
			cut: func(trees []*conllu.Sentence) ([]*conllu.Sentence, error) {
				whole, err := conllu.Join(trees[0], trees[1])
				return []*conllu.Sentence{whole}, err
			},
			place: func(from, word int) (int, int) {
				if word == 0 {
					return 0, 0
				}
				return 0, word + from*length
			},
		}, nil
	})
}

// A resegmenting replaces neighbouring sentences with others of the same text,
// in all layers at once.
type resegmenting struct {
	name  string
	old   []*store.Record
	parts int
	cut   func(old []*conllu.Sentence) ([]*conllu.Sentence, error)
	place func(from, word int) (part, newWord int) // where a word of old[from] goes
}

func (s *Sitting) resegment(plan func(*store.Tx) (*resegmenting, error)) (treebank.ID, error) {
	var first treebank.ID
	err := s.p.Store.Update(func(tx *store.Tx) error {
		job, err := plan(tx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(job.old, func(r *store.Record) bool { return layers.Practises(&r.Sentence, s.viewer.Name) }) {
			return errors.New("practice sentences cannot be split or joined")
		}
		layers.EndPractice(job.old)
		parts, err := job.newSentences(tx)
		if err != nil {
			return err
		}
		if err := s.carryLayers(job, parts); err != nil {
			return err
		}
		return tx.InStep(&store.Step{Name: job.name, Author: s.viewer.Name, Time: time.Now()}, func() error {
			err := s.replace(tx, job, parts)
			first = parts[0].ID
			return err
		})
	})
	return first, err
}

// newSentences returns the parts, in the old sentences' place and with their
// assignments, but with no layers yet.
func (job *resegmenting) newSentences(tx *store.Tx) ([]*store.Record, error) {
	first, last := job.old[0], job.old[len(job.old)-1]
	var high store.Order
	if next, err := tx.After(&last.Sentence); err != nil {
		return nil, err
	} else if next != nil {
		high = next.Order
	}
	orders := append([]store.Order{first.Order}, store.Between(first.Order, high, job.parts-1)...)
	parts := make([]*store.Record, job.parts)
	for i := range parts {
		parts[i] = layers.PartOf(job.old)
		parts[i].Order = orders[i]
	}
	return parts, nil
}

// carryLayers gives the parts every layer of the old sentences. Each keeps its
// own arcs, and finished work comes back as a draft.
func (s *Sitting) carryLayers(job *resegmenting, parts []*store.Record) error {
	carry := func(pick func(*store.Record) *conllu.Sentence, add func(*store.Record, *store.Revision, *conllu.Sentence)) error {
		var trees []*conllu.Sentence
		for _, r := range job.old {
			trees = append(trees, pick(r))
			if r.Err() != nil {
				return r.Err()
			}
		}
		cut, err := job.cut(trees)
		for i := 0; i < len(parts) && err == nil; i++ {
			rev := layers.NewRevision(cut[i], s.viewer.Name, treebank.Bulk, job.name)
			rev.Kind = treebank.Resegmented
			add(parts[i], rev, cut[i])
		}
		return err
	}
	if !slices.ContainsFunc(job.old, func(r *store.Record) bool { return r.Imported == 0 }) {
		err := carry(func(r *store.Record) *conllu.Sentence { return r.Tree(r.Imported) },
			func(part *store.Record, rev *store.Revision, _ *conllu.Sentence) {
				rev.Layer, rev.Standard = layers.File, job.old[0].Revision(job.old[0].Imported).Moment()
				part.Imported = part.Append(rev)
			})
		if err != nil {
			return err
		}
	}
	source := job.old[0].Revision(layers.Start(job.old[0], ""))
	var pennTrees []string
	for _, r := range job.old {
		pennTrees = append(pennTrees, r.Revision(layers.Start(r, "")).Penn)
	}
	err := carry(func(r *store.Record) *conllu.Sentence { return r.Tree(layers.Start(r, "")) },
		func(part *store.Record, rev *store.Revision, tree *conllu.Sentence) {
			rev.Source, rev.Version, rev.Penn = source.Source, source.Version, strings.TrimSpace(strings.Join(pennTrees, "\n"))
			layers.Propose(part, rev, tree)
		})
	for _, name := range layers.NamesIn(job.old) {
		if err != nil {
			break
		}
		if name == layers.File {
			err = s.carryFileChanges(job, carry)
			continue
		}
		if err = carryStart(job, name, carry); err != nil {
			break
		}
		err = carry(func(r *store.Record) *conllu.Sentence { return s.p.Rules().LayerTree(r, name) }, func(part *store.Record, rev *store.Revision, _ *conllu.Sentence) {
			layers.Advance(part, name, cmp.Or(part.Layer(name).Start, part.Layer(layers.Auto).Latest), rev)
			l := part.Layer(name)
			l.Seen = slices.ContainsFunc(job.old, func(r *store.Record) bool { return r.Layer(name).Seen })
			part.SetLayer(l)
		})
	}
	return err
}

// carryStart gives the parts what a person's work began from, if that was not the
// proposal. Otherwise it would seem to have deleted whatever only the proposal has.
func carryStart(job *resegmenting, name string, carry carrier) error {
	start := func(r *store.Record) store.Seq { return cmp.Or(r.Layer(name).Start, layers.Start(r, name)) }
	if !layers.IsPerson(name) || !slices.ContainsFunc(job.old, func(r *store.Record) bool { return start(r) != layers.Start(r, "") }) {
		return nil
	}
	return carry(func(r *store.Record) *conllu.Sentence { return r.Tree(start(r)) }, func(part *store.Record, rev *store.Revision, _ *conllu.Sentence) {
		rev.Layer = layers.Gold
		part.SetLayer(store.Layer{Name: name, Start: part.Append(rev)})
	})
}

// carryFileChanges gives the parts the changes in their file that no decision has
// settled, with their base. They stay finished, as nobody would finish them again.
func (s *Sitting) carryFileChanges(job *resegmenting, carry carrier) error {
	pending := func(r *store.Record) bool { return r.Layer(layers.File).Finished != r.Layer(layers.File).Settled }
	i := slices.IndexFunc(job.old, pending)
	if i < 0 {
		return nil
	}
	pick := func(seq func(store.Layer) store.Seq) func(*store.Record) *conllu.Sentence {
		return func(r *store.Record) *conllu.Sentence {
			if pending(r) {
				return r.Tree(seq(r.Layer(layers.File)))
			}
			return r.Tree(cmp.Or(r.Imported, layers.Start(r, "")))
		}
	}
	err := carry(pick(func(l store.Layer) store.Seq { return cmp.Or(l.Settled, l.Start) }), func(part *store.Record, rev *store.Revision, _ *conllu.Sentence) {
		rev.Layer = layers.File
		part.SetLayer(store.Layer{Name: layers.File, Start: part.Append(rev)})
	})
	return cmp.Or(err, carry(pick(func(l store.Layer) store.Seq { return l.Finished }), func(part *store.Record, rev *store.Revision, _ *conllu.Sentence) {
		rev.Finished, rev.Source = true, job.old[i].Revision(job.old[i].Layer(layers.File).Finished).Source
		layers.Advance(part, layers.File, 0, rev)
	}))
}

// A carrier cuts one tree of each old sentence into a revision for each part.
type carrier = func(pick func(*store.Record) *conllu.Sentence, add func(*store.Record, *store.Revision, *conllu.Sentence)) error

// replace retires the old sentences, and saves the parts with their notes and flags.
func (s *Sitting) replace(tx *store.Tx, job *resegmenting, parts []*store.Record) error {
	notes := make([][]store.Note, len(parts))
	for from, r := range job.old {
		all, err := tx.Notes(r.ID)
		if err != nil {
			return err
		}
		for _, n := range all {
			var i int
			i, n.Word = job.place(from, layers.Placed(r, n.Note, s.viewer.Visible(r)).Word)
			notes[i] = append(notes[i], n)
			if slices.Contains(r.Flags, n.Author) && !slices.Contains(parts[i].Flags, n.Author) {
				parts[i].Flags = append(parts[i].Flags, n.Author)
			}
		}
		for _, word := range r.Guessed {
			i, word := job.place(from, word)
			parts[i].Guessed = append(parts[i].Guessed, word)
		}
		r.Retired = true
		if err := tx.Save(r); err != nil {
			return err
		}
	}
	for i, part := range parts {
		if err := tx.Save(part); err != nil {
			return err
		}
		for _, n := range notes[i] {
			if err := tx.AddNote(part.ID, n.Note); err != nil {
				return err
			}
		}
	}
	return nil
}

// segmented reports whether a sentence came of this person's own split or join.
func (s *Sitting) segmented(r *store.Record) (bool, error) {
	if len(r.From) == 0 {
		return false, nil
	}
	return r.Revision(r.History[0]).Author == s.viewer.Name, r.Err()
}

// Unsegment implements the editor's Corpus.
func (s *Sitting) Unsegment(id treebank.ID) (treebank.ID, error) {
	var before int
	r, err := store.Get(s.p.Store, func(tx *store.Tx) (*store.Record, error) {
		r, err := s.record(tx, id)
		if err != nil {
			return nil, err
		}
		if own, err := s.segmented(r); !own {
			return nil, cmp.Or(err, errors.New("this sentence was not made by a split or a join of yours"))
		}
		before, err = s.splitPlace(tx, r)
		return r, err
	})
	if err == nil {
		_, err = s.p.Undo(context.Background(), r.Step, s.viewer.Name)
	}
	if err != nil {
		return 0, err
	}
	// Should this fail, only the redo is lost.
	_ = s.p.Store.Update(func(tx *store.Tx) error {
		tx.SetMark(s.undoneMark(r.From[0]), fmt.Sprint(before, time.Now().UnixMilli()))
		return nil
	})
	return r.From[0], nil
}

// splitPlace returns the word before which a part's sentence was split, or 0 if it came of a join.
func (s *Sitting) splitPlace(tx *store.Tx, part *store.Record) (int, error) {
	if len(part.From) > 1 {
		return 0, nil
	}
	whole, err := tx.Record(part.From[0])
	if err != nil {
		return 0, err
	}
	words := len(s.shownTree(part).Words)
	if part.Order != whole.Order { // it is the second
		words = len(s.shownTree(whole).Words) - words
	}
	return words + 1, nil
}

// shownTree returns the tree by whose words the person says where to split.
func (s *Sitting) shownTree(r *store.Record) *conllu.Sentence {
	if s.layer == layers.Gold {
		return r.TreeOf(layers.Latest(r))
	}
	return s.p.Rules().OwnTree(r, s.viewer)
}

// undoneMark names the mark that holds an [treebank.Undone] of this person's.
func (s *Sitting) undoneMark(id treebank.ID) string {
	return fmt.Sprintf("undone %d %s", id, s.viewer.Name)
}

// undone returns the last split or join of a sentence that this person took back, or nil.
func (s *Sitting) undone(tx *store.Tx, id treebank.ID) (*treebank.Undone, error) {
	mark, err := tx.Mark(s.undoneMark(id))
	if err != nil || mark == "" {
		return nil, err
	}
	var before int
	var millis int64
	_, err = fmt.Sscan(mark, &before, &millis)
	return &treebank.Undone{Before: before, Time: time.UnixMilli(millis)}, err
}
