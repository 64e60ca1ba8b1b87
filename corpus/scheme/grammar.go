package scheme

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
)

// This file has the checks of level 3, after the UD guidelines for each
// relation and their overview of syntax.

// grammar checks the scheme's rules. Those about crossing arcs need a whole tree.
func (c *checker) grammar(isTree bool) {
	for id := 1; id <= len(c.s.Words) && c.scheme.Base != Open; id++ {
		w := c.s.Word(id)
		if w.Head == conllu.NoHead || w.Deprel == "" {
			continue
		}
		c.rootLabel(id, w)
		if c.scheme.Base == SUD {
			c.surface(id, w)
		}
		if c.scheme.Base != UD {
			continue
		}
		if w.UPOS != "" {
			c.relationAndTag(id, w)
			c.morphology(id, w)
		}
		if w.Head > 0 {
			c.placement(id, w)
			c.leaf(id, w)
		}
		if c.tree.first[id] != 0 {
			c.arguments(id)
			c.fixed(id, w)
			c.goeswith(id, w)
		}
		if isTree && w.Head > 0 && c.tree.relation[id] == "punct" {
			c.punctuation(id, w.Head)
		}
	}
	for _, r := range c.scheme.rules {
		var reported []int
		for m := range r.pattern.Matches(c.s) {
			id := 0
			if len(m) > 0 {
				id = m[r.node]
			}
			if !slices.Contains(reported, id) {
				reported = append(reported, id)
				c.add(wordRow(id), r.name, grade{GrammarLevel, r.severity}, r.message)
			}
		}
	}
}

func (c *checker) rootLabel(id int, w *conllu.Word) {
	switch isRoot := c.tree.relation[id] == "root"; {
	case w.Head == 0 && !isRoot:
		c.at(id, "0-is-not-root", "the word whose head is 0 is labelled root, not %.40s", w.Deprel)
	case w.Head != 0 && isRoot:
		c.at(id, "root-is-not-0", "it is labelled root, but has a head")
	}
}

// A tagRule says which tags go with a relation: only those listed or, for the
// function words that grow out of other classes, all but those listed.
type tagRule struct {
	usual     string
	only, not []string
}

var tagRules = map[string]tagRule{
	"advmod": {usual: "ADV", only: []string{"ADV", "ADJ", "CCONJ", "DET", "PART", "SYM"}},
	"aux":    {usual: "AUX", only: []string{"AUX"}},
	"cop":    {usual: "AUX", only: []string{"AUX", "PRON", "DET", "SYM"}},
	"det":    {usual: "DET", only: []string{"DET", "PRON"}},
	"expl":   {usual: "PRON", only: []string{"PRON", "DET", "PART"}},
	"nummod": {usual: "NUM", only: []string{"NUM", "NOUN", "SYM"}},
	"punct":  {usual: "PUNCT", only: []string{"PUNCT"}},
	"case":   {usual: "ADP", not: []string{"PROPN", "ADJ", "PRON", "DET", "NUM", "AUX"}},
	"mark":   {usual: "SCONJ", not: []string{"NOUN", "PROPN", "ADJ", "PRON", "DET", "NUM", "AUX", "INTJ"}},
	"cc":     {usual: "CCONJ", not: []string{"NOUN", "PROPN", "ADJ", "PRON", "DET", "NUM", "VERB", "AUX", "INTJ"}},
}

// relationAndTag checks that a word's tag suits its label. The tag of a fixed
// expression as a whole is its ExtPos.
func (c *checker) relationAndTag(id int, w *conllu.Word) {
	relation, tag := c.tree.relation[id], cmp.Or(w.Feat("ExtPos"), w.UPOS)
	if r, ok := tagRules[relation]; ok && (slices.Contains(r.not, tag) || r.only != nil && !slices.Contains(r.only, tag)) {
		if relation != "advmod" || c.tree.labelled(id, "goeswith") == nil {
			c.at(id, "rel-upos-"+relation, "a word labelled %s is normally tagged %s, not %.20s", relation, r.usual, tag)
		}
	}
	if tag == "PUNCT" && relation != "punct" && relation != "root" {
		c.at(id, "upos-rel-punct", "a word tagged PUNCT is labelled punct, not %.40s", w.Deprel)
	}
	if tag == "PROPN" && (relation == "fixed" || c.tree.labelled(id, "fixed") != nil) {
		c.at(id, "rel-upos-fixed", "fixed is for function words; the words of a name are joined by flat")
	}
}

func (c *checker) morphology(id int, w *conllu.Word) {
	if (w.UPOS == "PRON" || w.UPOS == "DET") && w.Feat("PronType") == "" {
		c.at(id, "pron-det-without-prontype", "a word tagged %s should have the feature PronType", w.UPOS)
	}
	// Treebanks often give modals no mood, so the editor does not point at each one.
	if w.Feat("VerbForm") == "Fin" && w.Feat("Mood") == "" && (!c.editing || w.UPOS != "AUX") {
		c.at(id, "verbform-fin-without-mood", "a finite verb should have the feature Mood")
	}
	if w.Deprel == "flat:foreign" && w.Head > 0 {
		for _, part := range []int{id, w.Head} {
			if p := c.s.Word(part); p.UPOS != "X" || p.Feats != "Foreign=Yes" {
				c.at(part, "flat-foreign-upos-feats", "words joined by flat:foreign should be tagged X, with only Foreign=Yes")
			}
		}
	}
}

// placement checks the relations that ask something of their head.
func (c *checker) placement(id int, w *conllu.Word) {
	above := c.tree.relation[w.Head]
	switch relation := c.tree.relation[id]; relation {
	case "conj", "fixed", "flat", "goeswith", "appos":
		if id < w.Head {
			c.at(id, "right-to-left-"+relation, "with %s the earlier word is the head, but %s comes later", relation, c.name(w.Head))
		}
	case "obl":
		nominal := []string{"nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod"}
		if tag := c.s.Word(w.Head).UPOS; (tag == "NOUN" || tag == "PROPN" || tag == "PRON") && slices.Contains(nominal, above) && !c.tree.isPredicate(w.Head) {
			c.at(id, "obl-should-be-nmod", "%s is a nominal and not a predicate, so its modifier is nmod, not obl", c.name(w.Head))
		}
	case "orphan":
		promoted := []string{"conj", "parataxis", "root", "csubj", "ccomp", "advcl", "acl", "reparandum", ""}
		if !slices.Contains(promoted, above) {
			c.at(id, "orphan-parent", "the head of an orphan stands for a clause, normally as conj, but %s is %.40s", c.name(w.Head), above)
		}
	}
}

// A leafRule lists the few dependents that a function word may have.
type leafRule struct {
	check   string
	allowed []string
}

var leafRules = func() map[string]leafRule {
	anyWord := []string{"goeswith", "reparandum", "conj", "punct"}
	function := append(slices.Clip(anyWord), "fixed", "cc")
	modified := append(slices.Clip(function), "advmod", "obl")
	return map[string]leafRule{
		"aux":      {"leaf-aux-cop", function},
		"cop":      {"leaf-aux-cop", function},
		"case":     {"leaf-mark-case", modified},
		"mark":     {"leaf-mark-case", modified},
		"clf":      {"leaf-clf", modified},
		"det":      {"leaf-det", append(slices.Clip(modified), "det", "case", "clf", "flat", "compound", "discourse", "parataxis")},
		"cc":       {"leaf-cc", append(slices.Clip(anyWord), "fixed")},
		"fixed":    {"leaf-fixed", anyWord},
		"goeswith": {"leaf-goeswith", nil},
		"punct":    {"leaf-punct", []string{"punct"}},
	}
}()

// leaf checks that word id does not hang from a function word.
func (c *checker) leaf(id int, w *conllu.Word) {
	relation, above := c.tree.relation[id], c.tree.relation[w.Head]
	r, ok := leafRules[above]
	switch {
	case !ok || slices.Contains(r.allowed, relation):
	case above != "punct" && relation == "advmod" && (w.UPOS == "PART" || w.UPOS == "ADV") && w.Feat("Polarity") == "Neg":
	case above == "det" && c.s.Word(w.Head).Feat("Poss") == "Yes" && (relation == "appos" || relation == "acl" || relation == "nmod"):
	default:
		c.at(id, r.check, "%s is labelled %s, and such a word takes no %.40s dependent; try that word's own head", c.name(w.Head), above, relation)
	}
}

// arguments checks that a predicate has at most one subject and one object.
func (c *checker) arguments(id int) {
	subject, object := 0, 0
	for child := range c.tree.dependents(id) {
		switch w := c.s.Word(child); c.tree.relation[child] {
		case "nsubj", "csubj":
			if strings.HasSuffix(w.Deprel, ":outer") || w.MiscValue("Subject") == "Outer" {
				continue
			}
			if subject != 0 {
				c.at(child, "too-many-subjects", "%s already has the subject %s; the subject of a copula before a clause is :outer", c.name(id), c.name(subject))
			}
			subject = child
		case "obj":
			if object != 0 {
				c.at(child, "too-many-objects", "%s already has the object %s; one may be iobj, xcomp or conj", c.name(id), c.name(object))
			}
			object = child
		}
	}
}

func (c *checker) fixed(id int, w *conllu.Word) {
	parts := c.tree.labelled(id, "fixed")
	if parts == nil {
		return
	}
	for between := id + 1; between < parts[len(parts)-1]; between++ {
		if !slices.Contains(parts, between) && c.tree.relation[between] != "punct" {
			c.at(id, "fixed-gap", "%s stands in the middle of this fixed expression", c.name(between))
			break
		}
	}
	if w.Feat("ExtPos") == "" && (!c.editing || w.Feats != "") {
		c.at(id, "fixed-without-extpos", "the first word of a fixed expression should have the feature ExtPos")
	}
}

func (c *checker) goeswith(id int, w *conllu.Word) {
	parts := c.tree.labelled(id, "goeswith")
	if parts == nil {
		return
	}
	all := slices.Sorted(slices.Values(append(slices.Clip(parts), id)))
	if all[0] != id || all[len(all)-1]-id != len(parts) {
		c.at(id, "goeswith-gap", "the parts of a split word must follow it with nothing between them")
	}
	if slices.ContainsFunc(all[:len(parts)], func(part int) bool { return !c.s.Word(part).SpaceAfter() }) {
		c.at(id, "goeswith-nospace", "no space parts this word from its rest; make them one word")
	}
	if w.Feat("Typo") != "Yes" {
		c.at(id, "goeswith-missing-typo", "the first part of a split word needs the feature Typo=Yes")
	}
	for _, part := range parts {
		p := c.s.Word(part)
		if p.Lemma != "" {
			c.at(part, "goeswith-lemma", "the lemma of a split word goes on its first part only")
		}
		if p.UPOS != "X" && c.tagged {
			c.at(part, "goeswith-upos", "a later part of a split word is tagged X")
		}
		if p.Feats != "" {
			c.at(part, "goeswith-feats", "the features of a split word go on its first part only")
		}
		if basic := (conllu.Arc{Head: conllu.NodeID{Word: id}, Label: p.Deprel}); p.Deps != "" && p.Deps != basic.String() {
			c.at(part, "goeswith-edeps", "a later part of a split word has only %v in DEPS", basic)
		}
	}
}
