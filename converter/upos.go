package converter

import (
	"cmp"
	"strings"
)

// universalTag returns the UPOS that the Penn tag of w and its place in the tree, SD or UD, suggest.
// A function that the tag cannot have wins over it.
func (w *word) universalTag() string {
	tag := w.tagByForm()
	switch isNominal := tag == "NOUN" || tag == "PROPN" || tag == "PRON" || tag == "NUM" || tag == "ADJ" || tag == "DET" || tag == "AUX"; {
	case w.label == "advmod" && tag != "ADJ" && tag != "CCONJ" && tag != "DET" && tag != "PART" && tag != "SYM":
		return "ADV"
	case w.label == "expl":
		return "PRON"
	case w.label == "case" && isNominal:
		return "ADP"
	case w.label == "mark" && (isNominal || tag == "INTJ"):
		return "SCONJ"
	case (w.label == "cc" || w.label == "cc:preconj") && (isNominal || tag == "INTJ" || tag == "VERB"):
		return "CCONJ"
	case (w.label == "det" || w.label == "det:predet") && tag != "PRON":
		return "DET"
	}
	return tag
}

func (w *word) tagByForm() string {
	switch w.label {
	case "goeswith":
		return "X"
	case "punct":
		return "PUNCT"
	case "aux", "auxpass", "aux:pass", "cop":
		if w.tag != "TO" {
			return "AUX"
		}
	}
	switch w.tag {
	case "NN", "NNS":
		switch {
		case w.in(pronouns):
			return "PRON"
		case w.lower == "%":
			return "SYM"
		}
		return "NOUN"
	case "NNP", "NNPS":
		if w.label == "amod" || w.in(nameAdjectives) && w.label == "conj" {
			return choose(strings.HasSuffix(w.lower, "ted"), "VERB", "ADJ")
		}
		return "PROPN"
	case "VB", "VBD", "VBG", "VBN", "VBP", "VBZ":
		return choose(w.in(beForms) && !w.has("expl"), "AUX", "VERB")
	case "MD", "AUX", "AUXG":
		return "AUX"
	case "JJ", "JJR", "JJS":
		return "ADJ"
	case "RB", "RBR", "RBS", "WRB":
		return choose(w.lower == "not" || w.lower == "n't" || w.lower == "nt", "PART", "ADV")
	case "IN":
		return choose(w.label == "mark" || w.lower == "that" || w.lower == "if" || w.lower == "whether", "SCONJ", "ADP")
	case "TO":
		return choose(w.label == "case" || w.label == "prep" || w.label == "fixed" || w.label == "mwe", "ADP", "PART")
	case "RP":
		return "ADP"
	case "DT", "WDT", "PDT", "WP":
		if w.tag != "WP" && (strings.HasPrefix(w.label, "det") || w.label == "predet") {
			return "DET"
		}
		return choose(w.tag == "WP" || w.tag == "WDT" || strings.HasPrefix(w.lower, "th") && w.lower != "the", "PRON", "DET")
	case "PRP", "PRP$", "WP$", "EX":
		return "PRON"
	case "CC":
		return "CCONJ"
	case "CD":
		return choose(w.lower == "one" && (w.has("fixed") || w.has("mwe")), "PRON", "NUM")
	case "FW":
		return choose(strings.HasPrefix(w.lower, "etc"), "NOUN", "X")
	case "POS":
		return "PART"
	case "UH":
		return "INTJ"
	case "SYM", "$", "#":
		return "SYM"
	case "ADD":
		return "PROPN"
	}
	if isPunctuation(w.tag) {
		return choose(w.label == "root" && w.tag != "NFP", "PUNCT", "SYM")
	}
	return "X"
}

// likelyTag returns the Penn tag that a UPOS suggests for a word of an SD tree.
func likelyTag(w *word, upos string) string {
	form := lowered(w.form)
	wh := strings.HasPrefix(form, "wh") || form == "how"
	switch upos {
	case "VERB", "AUX":
		switch {
		case strings.HasSuffix(form, "ing"):
			return "VBG"
		case w.has("auxpass") || w.label == "vmod" && !w.has("aux"):
			return "VBN"
		}
		return choose(w.has("aux") || w.label == "xcomp", "VB", "VBP")
	case "PRON":
		return choose(wh, "WP", "PRP")
	case "DET":
		return choose(wh, "WDT", "DT")
	case "ADV":
		return choose(wh, "WRB", "RB")
	case "PART":
		return choose(w.label == "aux", "TO", choose(w.label == "possessive", "POS", "RB"))
	}
	return cmp.Or(usualTags[upos], "XX")
}

var usualTags = map[string]string{
	"NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "NUM": "CD", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "INTJ": "UH", "SYM": "SYM",
}
