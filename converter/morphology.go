package converter

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/converter/internal/english"
)

// Lemmas and features follow UD's English treebanks, and GUM where those differ.
// Features go by the UPOS, so that a word never has one that its UPOS cannot.
// The tree may be SD or UD.

// inflect sets the lemma, UPOS and features of out, which is w.
func (s *sentence) inflect(w *word, out *conllu.Word) {
	out.UPOS = w.universalTag()
	if w.label == "goeswith" {
		out.Lemma, out.Feats = "", ""
		return
	}
	out.Lemma, out.Feats = s.analyse(w, out.UPOS)
	for d := w.first; d != nil; d = d.next {
		switch d.label {
		case "goeswith":
			_ = out.SetFeat("Typo", "Yes") // the pair is well formed
		case "fixed":
			if pos := externalTag(w, out.UPOS); pos != "" {
				_ = out.SetFeat("ExtPos", pos)
			}
		}
	}
}

func (s *sentence) analyse(w *word, upos string) (lemma, feats string) {
	if upos == "VERB" || upos == "AUX" {
		return w.verbLemma(upos), w.verbFeatures(upos)
	}
	if r := w.reading(choose(w.tag == "PRP$" && upos == "PRON", "PRP$", upos)); r != nil {
		return choose(w.isName() && r.Lemma == w.lower, w.whole, r.Lemma), w.suited(r.Feats, upos)
	}
	switch upos {
	case "NOUN", "PROPN":
		return s.analyseNoun(w, upos)
	case "ADJ", "ADV":
		return s.analyseModifier(w, upos)
	case "NUM":
		return analyseNumber(w)
	case "PRON", "DET": // UD wants a PronType of each
		return w.lower, choose(w.isWh(), "PronType=Int", choose(strings.HasPrefix(w.tag, "PRP"), "PronType=Prs", "PronType=Ind"))
	case "PUNCT", "SYM", "X":
		return w.whole, ""
	}
	return w.lower, ""
}

func (w *word) reading(upos string) *english.Reading {
	for i := range w.readings {
		if w.readings[i].UPOS == upos {
			return &w.readings[i]
		}
	}
	return nil
}

// suited returns the features of a small word as its function changes them.
func (w *word) suited(feats, upos string) string {
	switch {
	case (w.lower == "it" || w.lower == "you") && w.tag == "PRP":
		if w.lower == "you" && w.isPluralYou() {
			feats = strings.Replace(feats, "Number=Sing", "Number=Plur", 1)
		}
		if !w.isSubject() && w.label != "expl" || w.label == "expl" && w.head.id < w.id && w.head.isVerb() {
			return strings.Replace(feats, "Case=Nom", "Case=Acc", 1)
		}
	case w.in(reflexives) && (w.label == "npadvmod" || strings.HasSuffix(w.label, ":unmarked")):
		return strings.Replace(feats, "PronType=Prs", "PronType=Emp", 1)
	case w.lower == "that" && w.isWh() && upos == "PRON":
		return "PronType=Rel"
	case w.isWh() && w.relates():
		return strings.Replace(feats, "PronType=Int", "PronType=Rel", 1)
	case w.has("fixed") && (w.lower == "each" || w.lower == "one"):
		return "PronType=Rcp"
	}
	return feats
}

// relates reports whether a wh-word belongs to a relative clause, or heads a free one.
func (w *word) relates() bool {
	const phraseDepth = 4 // as in "the size of each of which"
	for up, depth := w, 0; up.id > 0 && depth <= phraseDepth; up, depth = up.head, depth+1 {
		if up.isRelative() || up.has("acl:relcl") && up.leftmost().id <= w.id && depth < 2 && up.id <= w.id+2 || up == w && up.has("advcl:relcl") {
			return true
		}
		if up != w && up.isClause() && up.label != "xcomp" && up.label != "conj" {
			break
		}
	}
	return false
}

// externalTag returns the part of speech of the fixed expression that w begins, if it is one that English has.
func externalTag(w *word, upos string) string {
	pos, firsts := "ADV", "ADJ ADP ADV DET NOUN PRON"
	switch w.label {
	case "case":
		pos, firsts = "ADP", "ADJ ADP ADV SCONJ SYM VERB"
	case "mark":
		pos, firsts = "SCONJ", "ADJ ADP ADV SCONJ"
		if upos == "VERB" {
			return "ADP" // depending on whether
		}
	case "cc":
		pos, firsts = "CCONJ", "ADP ADV PART VERB"
	default:
		if w.lower == "each" || w.lower == "one" {
			pos, firsts = "PRON", "DET PRON"
		}
	}
	return choose(strings.Contains(" "+firsts+" ", " "+upos+" "), pos, "")
}

func (s *sentence) analyseNoun(w *word, upos string) (lemma, feats string) {
	plural := w.tag == "NNS" || w.tag == "NNPS"
	lemma, feats = w.lower, "Number=Sing"
	switch {
	case w.tag == "ADD":
		return w.whole, ""
	case plural && w.isDecade():
		return lemma, choose(upos == "NOUN", "Number=Ptan|NumForm=Combi|NumType=Card", "Number=Ptan")
	case plural:
		lemma, feats = w.singular(), "Number=Plur"
		if lemma == w.lower && english.PluralOnly(lemma) {
			feats = "Number=Ptan"
		}
	}
	switch {
	case s.isAbbreviation(w):
		return respelled(lemma, w), choose(plural, "Abbr=Yes|Number=Plur", "Abbr=Yes|Number=Sing")
	case upos == "PROPN" && w.capitals > 3 && w.capitals == len(w.whole) && (w.in(commonNouns|givenNames|nameAdjectives) || s.isInCapitals(w)):
		return capitalised(lemma), feats
	case upos == "PROPN" || w.hasInnerCapital() || w.capitals == 1 && !w.smalls:
		return respelled(lemma, w), feats
	}
	return lemma, feats
}

func (w *word) isDecade() bool {
	return strings.HasSuffix(w.lower, "0s") || strings.HasSuffix(w.lower, "0's")
}

// isShouted reports whether w has only capitals, and more than one.
func (w *word) isShouted() bool { return w.capitals > 1 && !w.smalls }

// isInCapitals reports whether the text beside w is.
func (s *sentence) isInCapitals(w *word) bool {
	return s.at(w, -1).isShouted() || s.at(w, 1).isShouted()
}

func (w *word) hasInnerCapital() bool { return w.smalls && w.innerCapital }

// isAbbreviation reports whether a noun is like "NATO", "CDs" or "Mr.", and not a word of a heading in capitals.
func (s *sentence) isAbbreviation(w *word) bool {
	const longest = 5
	switch {
	case w.capitals == 0:
		return false
	case strings.HasSuffix(w.lower, "."):
		return len(w.lower) > 2
	case w.capitals < 2 || w.capitals > longest || w.capitals < len(strings.TrimSuffix(w.whole, "s")):
		return false
	}
	return !s.isInCapitals(w) && !isRoman(w.whole) && (w.capitals < 4 || !w.in(commonNouns|givenNames))
}

func (s *sentence) analyseModifier(w *word, upos string) (lemma, feats string) {
	lemma, feats = w.lower, "Degree=Pos"
	switch {
	case w.tag == "JJR" || w.tag == "RBR":
		lemma, feats = english.Positive(w.lower, upos == "ADV"), "Degree=Cmp"
	case w.tag == "JJS" || w.tag == "RBS":
		lemma, feats = english.Positive(w.lower, upos == "ADV"), "Degree=Sup"
	case isOrdinal(w.lower):
		feats = "Degree=Pos|NumForm=Combi|NumType=Ord"
	case upos == "ADV" && w.tag != "RB" && !w.isAdjective():
		feats = ""
	}
	// A capital is the word's own unless it is there for the start of a sentence, or for a heading.
	own := w.id > 1 && s.at(w, -1).capitals == 0 && s.at(w, 1).capitals == 0 && !isPunctuation(s.at(w, -1).tag) && !w.isShouted()
	switch {
	case w.capitals == 0:
	case w.isName() && !w.isShouted() || upos == "ADJ" && own:
		lemma = respelled(lemma, w)
	case upos == "ADJ" && english.Proper(w.lower):
		lemma = choose(w.isShouted(), capitalised(lemma), w.whole)
	}
	return lemma, feats
}

func isOrdinal(form string) bool {
	ending := strings.TrimLeft(form, "0123456789,")
	return len(ending) < len(form) && (ending == "th" || ending == "st" || ending == "nd" || ending == "rd")
}

func isRoman(form string) bool {
	return strings.Trim(form, "IVX") == "" || strings.Trim(form, "ivx") == ""
}

func analyseNumber(w *word) (lemma, feats string) {
	whole, fraction, _ := strings.Cut(w.lower, ".")
	switch {
	case !strings.ContainsAny(w.lower, "0123456789") && isRoman(w.whole):
		return w.whole, "NumForm=Roman|NumType=Card"
	case !strings.ContainsAny(w.lower, "0123456789"):
		return w.lower, "NumForm=Word|NumType=Card"
	case strings.Trim(whole, "0123456789,") != "" || strings.Trim(fraction, "0123456789") != "":
		return w.whole, "NumForm=Digit|NumType=Card"
	}
	return strings.ReplaceAll(w.lower, ",", ""), choose(fraction == "", "NumForm=Digit|NumType=Card", "NumForm=Digit|NumType=Frac")
}

// respelled gives a lemma the capitals of w, as far as the two are alike.
func respelled(lemma string, w *word) string {
	if lemma == w.lower {
		return w.whole
	}
	if len(w.lower) == len(w.whole) && strings.HasPrefix(w.lower, lemma) {
		return w.whole[:len(lemma)]
	}
	return choose(w.capitals > 0, capitalised(lemma), lemma)
}

func capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}
