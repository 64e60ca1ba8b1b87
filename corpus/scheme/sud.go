package scheme

import (
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
)

// This file has SUD's checks of level 3. Its treebanks differ in much that UD
// settles, so only what no reading of its guidelines allows is an error.

// sudFeatures are those that SUD adds to UD's, and that go with any tag.
var sudFeatures = map[string][]string{
	"Shared":  {"No", "Yes"},
	"Subject": {"Generic", "Instantiated", "NoRaising", "ObjRaising", "OblRaising", "Raising", "SubjRaising"},
}

// isSUDFeature reports whether a value is SUD's own. There, an idiom's ExtPos may be any tag.
func isSUDFeature(name, value string, tags []string) bool {
	return slices.Contains(sudFeatures[name], value) || name == "ExtPos" && slices.Contains(tags, value)
}

// surface checks a word that has a head and a label.
func (c *checker) surface(id int, w *conllu.Word) {
	relation := c.tree.relation[id]
	if w.UPOS != "" && w.Feat("ExtPos") == "" {
		switch {
		case relation == "punct" && w.UPOS != "PUNCT":
			c.at(id, "rel-upos-punct", "a word labelled punct is normally tagged PUNCT, not %.20s", w.UPOS)
		case w.UPOS == "PUNCT" && relation != "punct" && relation != "root":
			c.at(id, "upos-rel-punct", "a word tagged PUNCT is labelled punct, not %.40s", w.Deprel)
		}
	}
	c.idiom(id, w, "Idiom", "InIdiom")
	c.idiom(id, w, "Title", "InTitle")
	if w.Head == 0 {
		return
	}
	head := c.s.Word(w.Head)
	switch above := c.tree.relation[w.Head]; {
	case above == "goeswith":
		c.at(id, "leaf-goeswith", "%s is a later part of a split word; attach this to the first part", c.name(w.Head))
	case above == "punct" && relation != "punct":
		c.at(id, "leaf-punct", "%s is punctuation, which takes no dependents", c.name(w.Head))
	}
	switch relation {
	case "conj", "flat", "goeswith":
		if id < w.Head {
			g := grade{GrammarLevel, Warning} // treebanks of head-final languages choose otherwise
			if relation == "goeswith" {
				g.severity = Error
			}
			c.add(wordRow(id), "right-to-left-"+relation, g, fmt.Sprintf("with %s the earlier word is the head, but %s comes later", relation, c.name(w.Head)))
		}
	case "subj":
		if other := c.earlier(id, "subj"); other != 0 {
			c.at(id, "too-many-subjects", "%s already has the subject %s; one may be dislocated, or subj@expl", c.name(w.Head), c.name(other))
		}
		// One that stands between the two, as in "let us go", may well be the verb's own.
		if isLabel(head.Deprel, "comp:aux") && !strings.Contains(head.Deprel, "/") && head.Head > 0 && (id < w.Head) == (id < head.Head) {
			c.at(id, "subject-below-auxiliary", "%s is the complement of the auxiliary %s, which takes the subject", c.name(w.Head), c.name(head.Head))
		}
	case "comp":
		if !isLabel(w.Deprel, "comp:aux") {
			break
		}
		if other := c.earlier(id, "comp:aux"); other != 0 {
			c.at(id, "too-many-aux-complements", "the auxiliary %s already governs %s; a second verb may be its conj:coord", c.name(w.Head), c.name(other))
		}
		if head.UPOS != "" && head.UPOS != "AUX" && head.Feat("ExtPos") != "AUX" && !strings.Contains(w.Deprel, "/") {
			c.at(id, "comp-aux-without-auxiliary", "the head of comp:aux is normally tagged AUX, but %s is %.20s", c.name(w.Head), head.UPOS)
		}
	}
	if w.Deprel == "conj:coord" {
		if other := c.earlier(id, "conj:coord"); other != 0 {
			c.at(id, "conj-not-chained", "each conjunct attaches to the one before it, which is %s; an inner coordination is conj:coord@emb", c.name(other))
		}
	}
}

// isLabel reports whether label is general, or a refinement of it.
func isLabel(label, general string) bool {
	rest, ok := strings.CutPrefix(label, general)
	return ok && (rest == "" || !isAlnum(rest[0]))
}

// earlier returns the last sister before word id that has a label, or 0. An
// expletive, a scrap, an affix or an inner conjunct does not take the position.
func (c *checker) earlier(id int, label string) (sister int) {
	fills := func(id int) bool {
		own := c.s.Word(id).Deprel
		return isLabel(own, label) && !strings.Contains(own, "/") &&
			!strings.HasSuffix(own, "@expl") && !strings.HasSuffix(own, "@scrap") && !strings.HasSuffix(own, "@emb")
	}
	for other := range c.tree.dependents(c.s.Word(id).Head) {
		if other < id && fills(other) && fills(id) {
			sister = other
		}
	}
	return sister
}

// idiom checks the marks in MISC of an idiom or a title: one on its head, another on its other words.
func (c *checker) idiom(id int, w *conllu.Word, onHead, onRest string) {
	if !strings.Contains(w.Misc, onHead) {
		return
	}
	if w.MiscValue(onHead) == "Yes" && w.Feat("ExtPos") == "" && w.MiscValue("ExtPos") == "" {
		c.at(id, "idiom-without-extpos", "a word with %s=Yes should have the feature ExtPos, for the whole phrase", onHead)
	}
	if w.MiscValue(onRest) == "Yes" && (w.Head == 0 || c.s.Word(w.Head).MiscValue(onHead) != "Yes" && c.s.Word(w.Head).MiscValue(onRest) != "Yes") {
		c.at(id, "idiom-without-head", "it has %s=Yes, so its head should have that or %s=Yes", onRest, onHead)
	}
}
