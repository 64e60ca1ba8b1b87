package converter

import "strings"

func (w *word) verbLemma(upos string) string {
	r := w.reading(upos)
	switch {
	case w.xpos == "HVS", w.tag == "VBD" && (w.lower == "'d" || w.lower == "d"):
		return "have"
	case w.lower == "'s" && w.xpos != "BES" && w.label == "aux" && (w.head.tag == "VBN" || w.head.tag == "VBD" || w.next != nil && w.next.lower == "been"):
		return "have"
	case r != nil:
		return r.Lemma
	case w.tag == "MD" || (w.tag == "VB" || w.tag == "VBP") && !w.in(beForms):
		return w.lower
	case w.isName():
		return capitalised(w.base())
	}
	return w.base()
}

// finiteFeatures are by tense, number and person.
var finiteFeatures = func() (feats [2][2][3]string) {
	for t, tense := range [...]string{"Pres", "Past"} {
		for n, number := range [...]string{"Sing", "Plur"} {
			for p, person := range [...]string{"1", "2", "3"} {
				feats[t][n][p] = "Mood=Ind|Number=" + number + "|Person=" + person + "|Tense=" + tense + "|VerbForm=Fin"
			}
		}
	}
	return feats
}()

func (w *word) verbFeatures(upos string) string {
	clause := w
	if isAuxiliaryLabel(w.label) || w.label == "aux:pass" {
		clause = w.head
	}
	switch w.tag {
	case "MD":
		return "VerbForm=Fin"
	case "VBZ":
		return finiteFeatures[0][0][2]
	case "VBP", "VBD":
		plural, person := w.agreement(clause)
		return finiteFeatures[bit(w.tag == "VBD")][bit(plural)][person-1]
	case "VB":
		return choose(w.isImperative(clause), "Mood=Imp|Person=2|VerbForm=Fin", "VerbForm=Inf")
	case "VBG":
		if w.lower == "gon" {
			return "Style=Vrnc|Tense=Pres|VerbForm=Part"
		}
		return choose(clause == w && w.isGerund(), "VerbForm=Ger", "Tense=Pres|VerbForm=Part")
	case "VBN":
		return choose(upos == "VERB" && w.hasPassiveVoice(), "Tense=Past|VerbForm=Part|Voice=Pass", "Tense=Past|VerbForm=Part")
	}
	return choose(w.isName(), "Tense=Past|VerbForm=Part", "") // the United States
}

// sharing returns w if it has something of its own, and else the earlier conjunct that it may share that with.
func (w *word) sharing(own func(*word) bool) *word {
	for w.label == "conj" && !own(w) {
		w = w.head
	}
	return w
}

func hasSubject(w *word) bool   { return w.subject() != nil }
func hasAuxiliary(w *word) bool { return w.has("aux") || w.isPassive() }

// agreement returns the number and person of the finite verb w, from the subject of its clause and its own form.
func (w *word) agreement(clause *word) (plural bool, person int) {
	clause = clause.sharing(hasSubject)
	var subject *word
	for d := range clause.deps() {
		// Of two subjects, the outer one goes with the copula that follows it.
		if d.isSubject() && (subject == nil || d.id < w.id) {
			subject = d
		}
	}
	if (subject == nil || subject.isWh()) && clause.isRelative() {
		subject = clause.head
	}
	switch {
	case w.lower == "am" || w.lower == "'m":
		return false, 1
	case subject == nil:
		return w.lower == "were" || w.lower == "are", 3 - 2*int(bit(w.tag == "VBP" && w.lower != "are")) // thank you
	}
	switch subject.lower {
	case "i":
		return subject.has("conj"), 1
	case "we":
		return true, 1
	case "you", "u", "ya":
		return subject.isPluralYou(), 2
	}
	return w.tag == "VBP" || w.lower == "were" || w.lower != "was" && subject.isPlural(), 3
}

// isPluralYou reports whether "you" is that of "you guys" or "you all".
func (w *word) isPluralYou() bool {
	d := w.first
	return d != nil && d.id == w.id+1 && (d.tag == "NNS" || d.tag == "CD" || d.in(quantifiers))
}

func (w *word) isPlural() bool {
	switch w.lower {
	case "they", "these", "those", "many", "some", "both", "few", "several":
		return true
	}
	return w.tag == "NNS" || w.tag == "NNPS" || w.has("conj") && w.isSubject() || w.tag == "CD" && w.lower != "one" && len(w.lower) != 4
}

// isImperative reports whether the bare verb w is the first of a main clause that is not an infinitive.
func (w *word) isImperative(clause *word) bool {
	for first := clause; ; first = first.head {
		for d := range first.deps() {
			helps := d.label == "aux" || d.label == "aux:pass" || d.label == "auxpass" || d.label == "cop" || d.label == "mark"
			if helps && d != w && d.id < w.id {
				return clause != first && d.tag == "VB" && d.lower == "do" && w != clause
			}
		}
		switch subject := first.subject(); {
		case subject != nil && subject.lower != "you" && !subject.in(pronouns):
			return false
		case first.label != "conj":
			return first.label == "root" || first.label == "parataxis" || first.label == "ccomp" && !first.head.in(causatives) || first.label == "appos"
		case first.head.tag != "VB" && first.head.isClause():
			return true
		}
	}
}

// isGerund reports whether a form in -ing is neither progressive nor the head of an adverbial clause.
func (w *word) isGerund() bool {
	w = w.sharing(hasAuxiliary)
	switch w.label {
	case "advcl", "case", "mark", "prep", "root", "parataxis", "reparandum":
		return false
	case "vmod":
		return !w.head.isClause()
	case "pcomp":
		return w.head.head != nil && w.head.head.isNoun()
	}
	return !hasAuxiliary(w) && !strings.HasSuffix(w.label, "relcl")
}

// hasPassiveVoice reports whether a past participle is not that of a perfect.
func (w *word) hasPassiveVoice() bool {
	if w.label == "case" || w.label == "mark" {
		return false
	}
	w = w.sharing(func(c *word) bool { return hasAuxiliary(c) || c.head.tag != "VBN" })
	return w.isPassive() || !w.has("aux") && w.lower != "got"
}
