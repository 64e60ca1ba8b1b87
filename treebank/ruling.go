package treebank

import (
	"strings"
	"time"

	"rehang/conllu"
)

// A Ruling is a decision on a hard case, kept as a guideline. It covers the words
// that have Form and match Pattern, and says that they take Label. With neither it
// is about the label as such.
type Ruling struct {
	Number int    `json:"number"`
	Text   string `json:"text"`

	Label   string `json:"label,omitempty"`
	Form    string `json:"form,omitempty"`
	Pattern string `json:"pattern,omitempty"` // a Grew request, or a shorthand
	Node    string `json:"node,omitempty"`    // that of Pattern which is the word; by default the first
	Against string `json:"against,omitempty"` // a request for what else contradicts it

	Author    string    `json:"author"`
	Time      time.Time `json:"time"`
	Editor    string    `json:"editor"` // who changed it last,
	Changed   time.Time `json:"changed"`
	Withdrawn bool      `json:"withdrawn,omitempty"`
	Review    string    `json:"review,omitempty"` // how the standard has changed under it, until someone has looked

	// The sentence that prompted it, if one did, as it was decided and in the present standard.
	Sentence ID               `json:"sentence,omitempty"`
	Word     int              `json:"word,omitempty"`
	Example  *conllu.Sentence `json:"-"`
}

// Subject says in a few words what the ruling is about.
func (r Ruling) Subject() string {
	words := r.Form
	if words == "" && (r.Pattern != "" || r.Against != "" && r.Label == "") {
		words = "a pattern"
	}
	switch {
	case words != "" && r.Label != "":
		return words + " as " + r.Label
	case words == "" && r.Label == "":
		return "the whole project"
	}
	return strings.TrimSpace(words + r.Label)
}
