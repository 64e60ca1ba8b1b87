package store

import (
	"encoding/json"
	"fmt"

	"rehang/treebank"
)

// A Ruling is a ruling as it was last worded. Each is a mark of its own, in JSON.
type Ruling struct {
	treebank.Ruling
	Standard Seq               `json:"standard,omitempty"` // the moment whose standard it is worded in
	Revision Seq               `json:"revision,omitempty"` // of the sentence that prompted it
	Pending  bool              `json:"pending,omitempty"`  // that sentence has yet to be decided
	Earlier  []treebank.Ruling `json:"earlier,omitempty"`  // its former wordings, oldest first
}

const rulingPrefix = "ruling "

// Rulings returns every ruling, withdrawn ones too, by number.
func (tx *Tx) Rulings() (all []*Ruling, _ error) {
	err := tx.scan(metaBucket, span{prefix: rulingPrefix}, func(name, value string) (bool, error) {
		r := new(Ruling)
		if json.Unmarshal([]byte(value), r) != nil {
			return false, tx.garbled(metaBucket, name)
		}
		all = append(all, r)
		return true, nil
	})
	return all, err
}

// PutRuling stores a ruling under its number.
func (tx *Tx) PutRuling(r *Ruling) error {
	value, err := json.Marshal(r)
	tx.put(metaBucket, fmt.Sprintf("%s%08d", rulingPrefix, r.Number), value)
	return err
}

// Moment takes a number of the sequence, which is later than all that is stored.
func (tx *Tx) Moment() (Seq, error) { return tx.take(1) }
