// Package rulings keeps a project's rulings.
//
// A ruling is stored as it was last worded, and is brought to the present standard
// whenever it is read (follow.go). So a rewrite changes no ruling, and its undo has
// none to restore.
package rulings

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/corpus/ruling"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// All returns the rulings that name may see, withdrawn ones too, by number. One that was
// prompted by a sentence on which they are blind would give them its answer.
func All(tx *store.Tx, name string) ([]treebank.Ruling, error) {
	all, err := read(tx)
	if err != nil {
		return nil, err
	}
	return visible(tx, name, all)
}

// For returns the rulings in force that name may see, by number.
func For(tx *store.Tx, name string) ([]treebank.Ruling, error) { return new(Cache).For(tx, name) }

// A Cache reads the rulings again only when they have changed. The zero Cache is
// empty. It is safe for concurrent use.
type Cache struct{ last atomic.Pointer[edition] }

type edition struct {
	mark    string
	inForce []treebank.Ruling
}

// For is the function [For]. Its result is not nil, and the examples in it are shared.
func (c *Cache) For(tx *store.Tx, name string) ([]treebank.Ruling, error) {
	mark, err := standard.Edition(tx)
	if err != nil {
		return nil, err
	}
	known := c.last.Load()
	if known == nil || known.mark != mark {
		all, err := read(tx)
		if err != nil {
			return nil, err
		}
		known = &edition{mark, slices.DeleteFunc(all, func(r treebank.Ruling) bool { return r.Withdrawn })}
		c.last.Store(known)
	}
	return visible(tx, name, known.inForce)
}

func read(tx *store.Tx) (all []treebank.Ruling, _ error) {
	stored, err := tx.Rulings()
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	std, err := standard.Read(tx)
	if err != nil {
		return nil, err
	}
	for _, r := range stored {
		now, err := present(tx, std, r)
		if err != nil {
			return nil, err
		}
		all = append(all, now)
	}
	return all, nil
}

func visible(tx *store.Tx, name string, all []treebank.Ruling) ([]treebank.Ruling, error) {
	seen := make([]treebank.Ruling, 0, len(all))
	for _, r := range all {
		if r.Sentence != 0 && r.Author != name {
			now, err := Successors(tx, r.Sentence)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(now, func(s *store.Sentence) bool { return layers.Blind(s, name) }) {
				continue
			}
		}
		seen = append(seen, r)
	}
	return seen, nil
}

// Successors returns the sentences that have a sentence's text now: itself, or what
// it was split or joined into. Those stand where it stood.
func Successors(tx *store.Tx, id treebank.ID) (now []*store.Sentence, _ error) {
	old, err := tx.Sentence(id)
	if err != nil || !old.Retired {
		return []*store.Sentence{old}, err
	}
	for _, next := range []func(*store.Sentence) (*store.Sentence, error){tx.Before, tx.After} {
		for s, is := old, true; is; {
			if s, err = next(s); err == nil {
				is, err = descends(tx, s, id)
			}
			if err != nil {
				return nil, err
			} else if is {
				now = append(now, s)
			}
		}
	}
	return now, nil
}

func descends(tx *store.Tx, s *store.Sentence, from treebank.ID) (bool, error) {
	if s == nil || s.ID == from {
		return s != nil, nil
	}
	for _, id := range s.From {
		parent, err := tx.Sentence(id)
		if err != nil {
			return false, err
		}
		if is, err := descends(tx, parent, from); is || err != nil {
			return is, err
		}
	}
	return false, nil
}

// Make keeps a new ruling, and returns it. It has its Author and Time, and prompt,
// unless that is nil, is the sentence that its Word is in. If that is undecided, a ruling
// that follows it will be refiled with the decision.
func Make(tx *store.Tx, r treebank.Ruling, prompt *store.Record, follows bool) (treebank.Ruling, error) {
	all, err := tx.Rulings()
	if err != nil {
		return r, err
	}
	r.Number, r.Editor, r.Changed = len(all)+1, r.Author, r.Time
	made := &store.Ruling{Ruling: r}
	if prompt != nil {
		rev := Standing(prompt)
		made.Sentence, made.Revision, made.Example = prompt.ID, rev.Seq, prompt.TreeOf(rev)
		made.Pending = follows && (!rev.Finished || len(prompt.Gold) == 0 || prompt.Unsettled() || len(prompt.Guessed) > 0)
		if err := prompt.Err(); err != nil {
			return r, err
		}
	}
	if err := ruling.Settle(&made.Ruling); err != nil {
		return r, err
	}
	return made.Ruling, put(tx, made)
}

// Standing returns the revision of a sentence that an adjudicator has before them.
func Standing(r *store.Record) *store.Revision {
	if own := r.Layer(layers.Gold); layers.StateOf(own) == treebank.Draft {
		return r.Revision(own.Latest)
	}
	return cmp.Or(layers.GoldOf(r), layers.Latest(r))
}

// put stores a ruling that is worded in the present standard.
func put(tx *store.Tx, r *store.Ruling) (err error) {
	if r.Standard, err = tx.Moment(); err != nil {
		return err
	}
	r.Review = ""
	return cmp.Or(tx.PutRuling(r), standard.Touch(tx))
}

// Amend changes a ruling that name may see, and returns it. Whatever the change, even
// none, that is its review. Its former wording is kept.
func Amend(tx *store.Tx, name string, number int, sc *scheme.Scheme, change func(*treebank.Ruling)) (treebank.Ruling, error) {
	stored, r, err := find(tx, name, number)
	if err != nil {
		return r, err
	}
	before := r
	change(&r)
	if err := ruling.Revise(before, &r, sc); err != nil || r == before && r.Review == "" {
		return r, err
	}
	r.Editor, r.Changed, r.Review = name, time.Now(), ""
	word := stored.Word // that is in the stored revision
	stored.Earlier, stored.Ruling = append(stored.Earlier, stored.Ruling), r
	stored.Word, stored.Pending = word, stored.Pending && r.Label == before.Label
	return r, put(tx, stored)
}

// Wordings returns a ruling that name may see, and its former wordings, oldest first.
func Wordings(tx *store.Tx, name string, number int) (now treebank.Ruling, earlier []treebank.Ruling, _ error) {
	stored, now, err := find(tx, name, number)
	if err != nil {
		return now, nil, err
	}
	return now, stored.Earlier, nil
}

func find(tx *store.Tx, name string, number int) (*store.Ruling, treebank.Ruling, error) {
	seen, err := All(tx, name)
	if err != nil {
		return nil, treebank.Ruling{}, err
	}
	stored, err := tx.Rulings()
	at := slices.IndexFunc(seen, func(r treebank.Ruling) bool { return r.Number == number })
	if err != nil || at < 0 {
		return nil, treebank.Ruling{}, cmp.Or(err, fmt.Errorf("there is no ruling %d that %s may see; 'rehang rulings' lists them", number, name))
	}
	return stored[slices.IndexFunc(stored, func(r *store.Ruling) bool { return r.Number == number })], seen[at], nil
}

// FromFormat1 makes rulings of the notes that were all that format 1 had of them.
func FromFormat1(tx *store.Tx) error {
	notes, err := tx.Notes(0)
	if err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, func(n store.Note) bool { return n.Kind != treebank.Rule })
	slices.SortStableFunc(notes, func(a, b store.Note) int { return a.Time.Compare(b.Time) })
	// The parts of a split have copies of the notes on the whole.
	notes = slices.CompactFunc(notes, func(a, b store.Note) bool { return a.Time.Equal(b.Time) && a.Text == b.Text })
	for i, n := range notes {
		prompt, err := tx.Record(n.Sentence)
		if err != nil {
			return err
		}
		r := &store.Ruling{Ruling: OfNote(n.Note), Revision: Standing(prompt).Seq, Standard: standard.Beginning}
		r.Number, r.Sentence, r.Editor, r.Changed = i+1, n.Sentence, n.Author, n.Time
		for _, seq := range prompt.History {
			if !prompt.Revision(seq).Time.After(n.Time) {
				r.Standard = seq
			}
		}
		if err := cmp.Or(prompt.Err(), tx.PutRuling(r)); err != nil {
			return err
		}
	}
	return nil
}

// OfNote returns the ruling that a note of the kind [treebank.Rule] makes.
func OfNote(n treebank.Note) treebank.Ruling {
	return treebank.Ruling{Text: n.Text, Label: n.Label, Form: n.Form, Word: n.Word, Author: n.Author, Time: n.Time}
}
