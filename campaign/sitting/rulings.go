package sitting

import (
	"errors"
	"slices"

	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/store"
	"rehang/treebank"
)

// Rulings implements the editor's Ruler.
func (s *Sitting) Rulings() ([]treebank.Ruling, error) { return store.Get(s.p.Store, s.currentRulings) }

func (s *Sitting) currentRulings(tx *store.Tx) ([]treebank.Ruling, error) {
	return s.rulings.For(tx, s.viewer.Name)
}

// Amend implements the editor's Ruler.
func (s *Sitting) Amend(number int, change func(*treebank.Ruling)) error {
	if s.layer != layers.Gold {
		return errors.New("rulings are changed in adjudication")
	}
	rules := s.Scheme()
	return s.p.Store.Update(func(tx *store.Tx) error {
		_, err := rulings.Amend(tx, s.viewer.Name, number, rules, change)
		return err
	})
}

// rule makes the ruling of a note on a sentence that has just been saved.
func (s *Sitting) rule(tx *store.Tx, r *store.Record, n treebank.Note) error {
	made, err := rulings.Make(tx, rulings.OfNote(n), r, true)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ruled = append(s.ruled, made.Number)
	}
	return err
}

// refile has the rulings on a sentence follow a decision that has just been saved.
func (s *Sitting) refile(tx *store.Tx, r *store.Record, saved *store.Revision) error {
	if s.layer != layers.Gold || !saved.Finished {
		return nil
	}
	s.mu.Lock()
	recent := slices.Clone(s.ruled)
	s.mu.Unlock()
	return rulings.Refile(tx, r, recent)
}
