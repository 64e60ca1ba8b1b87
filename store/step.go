package store

import (
	"encoding/json"
	"slices"
	"time"
)

// A Step is a named change to many sentences, visible all at once.
type Step struct {
	Number    int       `json:"number"`
	Name      string    `json:"name"`
	Author    string    `json:"author"`
	Time      time.Time `json:"time"`
	Sentences int       `json:"sentences"`
	Version   Seq       `json:"version"` // the store's, when it was committed

	Files   []File `json:"files,omitempty"`   // the sources that it read or wrote, each in the layer that it first went to
	Work    []File `json:"work,omitempty"`    // those that it read into another layer; in format 1, all that were work or gold
	Scheme  string `json:"scheme,omitempty"`  // the project's scheme before it, if it changed that
	Rules   string `json:"rules,omitempty"`   // in format 1, the rules that changed the scheme
	Assigns bool   `json:"assigns,omitempty"` // it changed who is to work on what
	Undoes  int    `json:"undoes,omitempty"`  // the step that it took back

	Rewrite *Rewrite `json:"rewrite,omitempty"`

	Staged  []Run `json:"staged,omitempty"`  // the numbers that it took ahead of its commit
	Staging bool  `json:"staging,omitempty"` // it is under way, or crashed
}

// A Rewrite is what is kept of a step that changed every tree by rule.
type Rewrite struct {
	Rules  json.RawMessage `json:"rules,omitempty"`  // all that they are made from, if there is that
	Scheme string          `json:"scheme,omitempty"` // the project's afterwards, if it changed that
	After  Seq             `json:"after"`            // the last moment before it
	Until  Seq             `json:"until,omitempty"`  // when it became a one-off, if it has
}

// A File is a treebank file at one moment.
type File struct {
	Path string `json:"path"`
	Hash string `json:"hash"`

	Layer   string `json:"layer,omitempty"`   // that it went to; format 1 does not say
	Partial bool   `json:"partial,omitempty"` // it has sentences that do not belong to it in the project

	Standard Seq `json:"standard,omitempty"` // the moment whose standard its trees are in
}

// A Run is consecutive sequence numbers.
type Run struct{ First, Last Seq }

// Steps returns the steps that were committed, oldest first.
func (tx *Tx) Steps() ([]*Step, error) {
	steps, err := tx.allSteps()
	return slices.DeleteFunc(steps, func(s *Step) bool { return s.Staging }), err
}

func (tx *Tx) allSteps() ([]*Step, error) { return allJSON[Step](tx, stepBucket) }

// AmendStep stores a step anew.
func (tx *Tx) AmendStep(step *Step) error { return putJSON(tx, stepBucket, &step.Number, step) }

// InStep records the saves that write makes as a step, keeping each sentence as
// it was for [DB.Priors]. write may save a sentence only once.
func (tx *Tx) InStep(step *Step, write func() error) (err error) {
	step.Staging = false
	if err := putJSON(tx, stepBucket, &step.Number, step); err != nil {
		return err
	}
	tx.step = step.Number
	defer func() { tx.step = 0 }()
	before := len(tx.saved)
	if err := write(); err != nil {
		return err
	}
	step.Sentences = len(tx.saved) - before
	if step.Version, err = tx.take(1); err != nil {
		return err
	}
	return putJSON(tx, stepBucket, &step.Number, step)
}

// Priors returns the sentences that a step saved, as they were before it, in
// order of ID. Those that it made have only their ID.
func (db *DB) Priors(step int) (Sentences, error) { return db.scanSentences(undoBucket, key(step)) }
