// Package guidelines is a project's rulings as its lead works with them, and the
// annotation manual that they make together with the scheme and the gold.
package guidelines

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/conllu"
	"rehang/corpus/ruling"
	"rehang/store"
	"rehang/treebank"
)

// A Book is a project's rulings, as one person may see and change them.
type Book struct {
	Project *campaign.Project
	Name    string
}

// All returns the rulings by number, withdrawn ones too.
func (b Book) All() ([]treebank.Ruling, error) {
	return store.Get(b.Project.Store, func(tx *store.Tx) ([]treebank.Ruling, error) { return rulings.All(tx, b.Name) })
}

// InForce returns those that have not been withdrawn.
func (b Book) InForce() ([]treebank.Ruling, error) {
	return store.Get(b.Project.Store, func(tx *store.Tx) ([]treebank.Ruling, error) { return rulings.For(tx, b.Name) })
}

// ToReview returns those in force under which the standard has changed.
func (b Book) ToReview() ([]treebank.Ruling, error) {
	all, err := b.InForce()
	return slices.DeleteFunc(all, func(r treebank.Ruling) bool { return r.Review == "" }), err
}

// Wordings returns one ruling, and its former wordings.
func (b Book) Wordings(number int) (now treebank.Ruling, earlier []treebank.Ruling, err error) {
	err = b.Project.Store.View(func(tx *store.Tx) (err error) {
		now, earlier, err = rulings.Wordings(tx, b.Name, number)
		return err
	})
	return now, earlier, err
}

// Add makes a ruling, prompted by the sentence with some sent_id unless that is "". One
// that names a word of it and nothing else is filed under the label that the word is given.
func (b Book) Add(r treebank.Ruling, sentID string) (made treebank.Ruling, _ error) {
	r.Author, r.Time = b.Name, time.Now()
	if err := ruling.CheckLabel(r.Label, b.Project.Scheme); err != nil {
		return r, err
	}
	if sentID != "" {
		ids, err := b.Project.Find(sentID)
		if err != nil {
			return r, err
		} else if len(ids) > 1 {
			return r, fmt.Errorf("%d sentences are called %s; name one by its number, such as %s", len(ids), sentID, layers.NumberOf(ids[0]))
		}
		r.Sentence = ids[0]
	} else if r.Word != 0 {
		return r, errors.New("a word is one of a sentence; name that too")
	}
	err := b.Project.Store.Update(func(tx *store.Tx) (err error) {
		made, err = b.add(tx, r)
		return err
	})
	return made, err
}

func (b Book) add(tx *store.Tx, r treebank.Ruling) (treebank.Ruling, error) {
	if r.Sentence == 0 {
		return rulings.Make(tx, r, nil, false)
	}
	prompt, err := tx.Record(r.Sentence)
	if err != nil {
		return r, err
	}
	name, tree := layers.NameOf(&prompt.Sentence), prompt.TreeOf(rulings.Standing(prompt))
	switch {
	case prompt.Retired:
		return r, fmt.Errorf("sentence %s has been split, joined or withdrawn", name)
	case layers.Blind(&prompt.Sentence, b.Name):
		return r, fmt.Errorf("%s is an annotator of sentence %s, and cannot rule on it until all have finished", b.Name, name)
	case r.Word < 0 || r.Word > len(tree.Words):
		return r, fmt.Errorf("sentence %s has no word %d; its last is %d", name, r.Word, len(tree.Words))
	}
	follows := r.Label == ""
	if r.Word > 0 && r.Label+r.Form+r.Pattern == "" {
		r.Label = tree.Word(r.Word).Deprel
	}
	return rulings.Make(tx, r, prompt, follows)
}

// Amend changes a ruling, which is also its review, and returns it.
func (b Book) Amend(number int, change func(*treebank.Ruling)) (now treebank.Ruling, err error) {
	err = b.Project.Store.Update(func(tx *store.Tx) (err error) {
		now, err = rulings.Amend(tx, b.Name, number, b.Project.Scheme, change)
		return err
	})
	return now, err
}

// A Contradiction is a word of the gold that goes against a ruling.
type Contradiction struct {
	Ruling int         `json:"ruling"`
	ID     treebank.ID `json:"-"`
	SentID string      `json:"sent_id"`
	Word   int         `json:"word"`
	Form   string      `json:"form"`
	Label  string      `json:"deprel"`
	Text   string      `json:"text"` // the words around it, with it in brackets
}

// Check returns the gold that contradicts some rulings, by ruling and then in corpus order.
func (b Book) Check(ctx context.Context, some []treebank.Ruling) ([]Contradiction, error) {
	matchers, err := compile(some)
	if err != nil {
		return nil, err
	}
	matchers = slices.DeleteFunc(matchers, func(m *ruling.Matcher) bool { return !ruling.Checkable(m.Ruling) })
	all := []Contradiction{}
	gold, err := b.Project.Sighted(b.Name, func(s *store.Sentence) bool { return len(s.Gold) > 0 && len(matchers) > 0 })
	if err != nil {
		return nil, err
	}
	err = campaign.MapTrees(ctx, b.Project, layers.Viewer{Name: b.Name}, gold, func(t treebank.Tree) (found []Contradiction, _ error) {
		for _, m := range matchers {
			for _, id := range m.Contradictions(t.Sentence) {
				w := t.Sentence.Word(id)
				found = append(found, Contradiction{m.Number, t.ID, nameOf(t.ID, t.Sentence), id, w.Form, w.Deprel, around(t.Sentence, id)})
			}
		}
		return found, nil
	}, func(found []Contradiction) error { all = append(all, found...); return nil })
	slices.SortStableFunc(all, func(a, b Contradiction) int { return a.Ruling - b.Ruling })
	return all, err
}

// Witness records against the person's blindness that they were shown some gold.
func (b Book) Witness(shown []treebank.Hit) {
	var ids []treebank.ID
	for _, hit := range shown {
		if hit.ID != 0 {
			ids = append(ids, hit.ID)
		}
	}
	slices.Sort(ids)
	_ = b.Project.Witness(b.Name, slices.Compact(ids)) // whoever cannot write to the store cannot annotate either
}

func compile(all []treebank.Ruling) (matchers []*ruling.Matcher, _ error) {
	for _, r := range all {
		m, err := ruling.Compile(r)
		if err != nil {
			return nil, fmt.Errorf("ruling %d: %w", r.Number, err)
		}
		matchers = append(matchers, m)
	}
	return matchers, nil
}

func nameOf(id treebank.ID, s *conllu.Sentence) string {
	if name := s.ID(); name != "" {
		return name
	}
	return layers.NumberOf(id)
}
