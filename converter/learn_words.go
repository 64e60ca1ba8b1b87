package converter

import (
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
)

// A ballot counts the evidence for and against putting a word in a list.
type ballot struct {
	yes, no int
	forms   []string
}

type candidate struct {
	list lists
	word string
}

type ballots map[candidate]*ballot

func (bs ballots) vote(c candidate, yes bool, forms ...string) {
	if bs[c] == nil {
		bs[c] = new(ballot)
	}
	b := bs[c]
	b.yes, b.no = b.yes+int(bit(yes)), b.no+int(bit(!yes))
	for _, form := range forms {
		if !slices.Contains(b.forms, form) && strings.IndexFunc(form, func(r rune) bool { return !unicode.IsLetter(r) }) < 0 {
			b.forms = append(b.forms, form)
		}
	}
}

// learnWords extends the lists with the words that gold has at least twice, and
// in over two thirds of cases: as verbs whose infinitive is an xcomp, as the
// first word of a flat name, as the head or an adjective of another name and, in
// lower case, as nouns or adjectives. A verb needs more to count as transitive or intransitive.
func (l *Learned) learnWords(examples []Example, known lexicon) {
	votes := ballots{}
	for _, e := range examples {
		for i := range e.Gold.Words {
			w := &e.Gold.Words[i]
			if w.XPOS == "TO" && (w.Deprel == "aux" || w.Deprel == "mark") && w.Head > 0 {
				votes.infinitive(e.Gold, w.Head, known)
			}
			if strings.HasPrefix(w.XPOS, "VB") && w.XPOS != "VBN" && w.Lemma != "" {
				votes.transitivity(e.Gold, i+1, known)
			}
			if next := i + 1; w.XPOS == "NNP" && next < len(e.Gold.Words) && e.Gold.Words[next].XPOS == "NNP" && w.UPOS == "PROPN" && len(w.Form) > 2 {
				name := lowered(w.Form)
				votes.vote(candidate{givenNames, name}, e.Gold.Words[next].Deprel == "flat" && e.Gold.Words[next].Head == i+1, name)
			}
			if before := i - 1; before >= 0 && strings.HasPrefix(w.XPOS, "NNP") && e.Gold.Words[before].XPOS == "NNP" && len(w.Form) > 2 {
				votes.name(&e.Gold.Words[before], w, i+1)
			}
			if len(w.Form) > 2 && w.Form == lowered(w.Form) && w.XPOS != "" {
				votes.vote(candidate{commonNouns, w.Form}, w.XPOS == "NN" || w.XPOS == "NNS", w.Form)
				votes.vote(candidate{nameAdjectives, w.Form}, w.XPOS == "JJ", w.Form)
			}
		}
	}
	added := map[string][]string{}
	for c, b := range votes {
		strict := c.list == transitives || c.list == intransitives
		if !strict && b.yes >= 2 && b.yes > 2*b.no || b.yes >= 4 && b.yes > 6*b.no {
			added[listNames[c.list]] = append(added[listNames[c.list]], b.forms...)
		}
	}
	for list, forms := range added {
		forms = append(forms, l.header.Lists[list]...)
		slices.Sort(forms)
		l.header.Lists[list] = slices.Compact(forms)
	}
}

// name votes on two proper nouns in a row, of which the second has an ID. Only UD's labels tell anything.
func (bs ballots) name(first, second *conllu.Word, id int) {
	headed := first.Head == id && (first.Deprel == "compound" || first.Deprel == "amod")
	if headed || second.Deprel == "flat" {
		bs.vote(candidate{nameNouns, lowered(second.Form)}, headed, lowered(second.Form))
	}
	if headed {
		bs.vote(candidate{nameAdjectives, lowered(first.Form)}, first.Deprel == "amod", lowered(first.Form))
	}
}

// infinitive votes on the verb that the infinitive with an ID follows and depends on.
func (bs ballots) infinitive(s *conllu.Sentence, id int, known lexicon) {
	clause := s.Word(id)
	if clause.Head <= 0 || clause.Head > id || !slices.Contains([]string{"xcomp", "vmod", "advcl"}, clause.Deprel) {
		return
	}
	verb := s.Word(clause.Head)
	list := xcompVerbs
	for _, d := range s.Words {
		if d.Head == clause.Head && slices.Contains([]string{"dobj", "obj", "iobj", "auxpass", "aux:pass"}, d.Deprel) {
			list = xcompObjectVerbs
		}
	}
	form, lemma := lowered(verb.Form), lowered(verb.Lemma)
	switch {
	case !strings.HasPrefix(verb.XPOS, "VB") || known.lists[form]&(list|beForms) != 0:
	case lemma == "":
		bs.vote(candidate{list, form}, clause.Deprel == "xcomp", form)
	default:
		bs.vote(candidate{list, lemma}, clause.Deprel == "xcomp", append(inflections(lemma), form)...)
	}
}

// transitivity votes on the active verb with an ID, unless it is in a clause that may have a gap.
func (bs ballots) transitivity(s *conllu.Sentence, id int, known lexicon) {
	verb := s.Word(id)
	lemma := lowered(verb.Lemma)
	if known.lists[lemma]&(transitives|intransitives|auxiliaries) != 0 || !slices.Contains([]string{"root", "conj", "advcl", "ccomp", "xcomp"}, verb.Deprel) {
		return
	}
	var object, complement bool
	for _, d := range s.Words {
		if d.Head == id {
			object, complement = object || isObjectLabel(d.Deprel), complement || isComplementLabel(d.Deprel) || d.Deprel == "iobj"
		}
	}
	forms := append(inflections(lemma), lowered(verb.Form))
	bs.vote(candidate{transitives, lemma}, object, forms...)
	bs.vote(candidate{intransitives, lemma}, !complement, forms...)
}
