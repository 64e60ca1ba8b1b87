package converter

import (
	"strings"
	"sync"
)

// markers are the words that an enhanced label may name, by the relations that each may follow.
// UD wants them to be a closed set, so any other leaves the label plain.
var markers = sync.OnceValue(func() map[string]string {
	labels := map[string]string{}
	for relations, words := range map[string]string{
		"nmod obl": `aboard above according_to across along alongside amid amidst among amongst around as_of atop because_of below
			beneath beside circa concerning depending_on down following from_among from_behind from_outside in_case_of near next_to
			notwithstanding off off_of on_board onto opposite out out_of outside past per regarding round throughout thru underneath unlike
			unto up up_to versus via within`,
		"nmod obl advcl": `as_for as_opposed_to besides by despite due_to during except except_for excluding given through till
			whilst without`,
		"nmod obl advcl acl": `about after against along_with as as_to at before behind between beyond but for from in inside
			instead_of into like of on over prior_to since than to toward towards under until upon with`,
		"nmod obl acl":   "including",
		"nmod advcl acl": "such_as",
		"obl advcl conj": "rather_than",
		"advcl acl":      "although as_if if once so such_that that when where whether",
		"advcl": `albeit as_though because in_case in_order in_that lest provided so_that though unless whereas
			while`,
		"conj": "and and_or as_well_as but et let_alone minus nor not or plus slash yet",
	} {
		for _, relation := range strings.Fields(relations) {
			for _, word := range strings.Fields(words) {
				labels[relation+" "+word] = relation + ":" + word
			}
		}
	}
	return labels
})

// markedLabel returns the label of an enhanced arc to w in UD, with the preposition or
// conjunction that marks w, as in obl:in, advcl:because and conj:and.
func markedLabel(w *word, label string) string {
	var marker *word
	switch label {
	case "nmod", "obl", "acl", "advcl":
		marker = w.marker()
	case "conj":
		marker = w.conjunction()
	}
	if marker == nil {
		return label
	}
	name := append(append(make([]byte, 0, 48), label...), ' ')
	name = append(name, marker.markerLemma()...)
	for d := range marker.deps() {
		if d.label == "fixed" {
			name = append(append(name, '_'), d.lower...)
		}
	}
	if marked, ok := markers()[string(name)]; ok {
		return marked
	}
	return label
}

// marker returns the first preposition or subordinator of w, or that of an earlier conjunct, or nil.
func (w *word) marker() *word {
	for ; ; w = w.head {
		for d := range w.deps() {
			if (d.label == "case" || d.label == "mark") && d.tag != "POS" {
				return d
			}
		}
		if w.label != "conj" {
			return nil
		}
	}
}

// conjunction returns that of a conjunct, which in "A, B and C" may stand with a later one, or nil.
func (w *word) conjunction() *word {
	for ; w != nil; w = w.next {
		if cc := w.dep("cc"); cc != nil && w.label == "conj" {
			return cc
		}
	}
	return nil
}

func (w *word) markerLemma() string {
	switch w.lower {
	case "&", "+", "n", "'n'":
		return "and"
	case "/":
		return "slash"
	case "and/or":
		return "and_or"
	case "vs", "vs.", "v.":
		return "versus"
	case "cause", "'cause", "cuz", "cos":
		return "because"
	case "na", "ta", "-", "–":
		return "to"
	}
	return w.lower
}
