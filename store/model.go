package store

import "time"

// A Model records one training of a project's parser.
type Model struct {
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Scheme string    `json:"scheme"`
	Recipe
	Gold    Tally   `json:"gold"`     // all the gold there was
	HeldOut Tally   `json:"held_out"` // the part of it that was kept for scoring
	UAS     float64 `json:"uas"`      // on the held-out gold
	LAS     float64 `json:"las"`
	Against float64 `json:"against"` // the LAS, on the same gold, of the model then in use
	Adopted bool    `json:"adopted"`

	// Errors are the wrong cells and miscut words in a hundred words of the held-out gold.
	Errors        float64   `json:"errors,omitempty"`
	ErrorsAgainst float64   `json:"errors_against,omitempty"`
	Other         *RunnerUp `json:"other,omitempty"`
	AllGold       bool      `json:"all_gold,omitempty"` // once scored, it was trained again with the held-out gold
	Standby       bool      `json:"standby,omitempty"`  // it serves only where the encoder is missing

	Standard Seq      `json:"standard,omitempty"` // the moment whose standard the gold was in
	Labels   []string `json:"labels,omitempty"`   // those of the gold, sorted, once the standard has changed
}

// A Recipe is how a model was made.
type Recipe struct {
	Preset  string `json:"preset"`
	Start   string `json:"start"`             // the model that it went on from, if any
	Encoder string `json:"encoder,omitempty"` // as the settings name it
	Afresh  bool   `json:"afresh,omitempty"`  // from what any project of its kind starts from
}

// A RunnerUp is a model that was tried in the same training, and did worse.
type RunnerUp struct {
	Encoder      string  `json:"encoder,omitempty"`
	Preset       string  `json:"preset"`
	LAS          float64 `json:"las"`
	Errors       float64 `json:"errors"`
	ClearlyWorse bool    `json:"clearly_worse"`
}

// Models returns every training, oldest first.
func (tx *Tx) Models() ([]*Model, error) { return allJSON[Model](tx, modelBucket) }

// PutModel records a training, under the next number if it has none.
func (tx *Tx) PutModel(m *Model) error { return putJSON(tx, modelBucket, &m.Number, m) }
