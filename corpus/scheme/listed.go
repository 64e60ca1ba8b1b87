package scheme

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/corpus/inventory"
)

// This file has the checks of levels 4 and 5, which go by a language's lists.

func (c *checker) listed() {
	if c.scheme.lists().level < MaxLevel {
		return
	}
	for node, w := range c.s.Nodes() {
		id := conllu.RowID{NodeID: node}
		inv, language := c.scheme.listsFor(w)
		c.spaced(id, w, inv, language)
		c.listedFeats(id, w)
		if inv == unknownToUD && w.Feats != "" {
			c.report(id, "unknown-lang", "UD has no language %.20q, so this word's features are not checked", language)
		}
		c.listedLabels(id, w, inv, language)
		if c.level >= 5 && w.Lemma != "" {
			c.functionWord(id, w, inv, language)
		}
	}
	for _, t := range c.s.Tokens {
		for id := t.First; id <= t.Last && t.Feat("Typo") == "Yes"; id++ {
			if c.s.Word(id).Feat("Typo") != "" {
				c.at(id, "mwt-typo-repeated-at-word", "its multiword token has Typo=Yes, so its words do not")
			}
		}
	}
}

// in names a language in a message.
func in(language string) string { return fmt.Sprintf("in %.20s", cmp.Or(language, "this language")) }

func (c *checker) spaced(id conllu.RowID, w *conllu.Word, inv *inventory.Inventory, language string) {
	for _, column := range [...]conllu.Column{conllu.Form, conllu.Lemma} {
		text := w.Get(column)
		if IsPlain(text) || !strings.ContainsFunc(text, unicode.IsSpace) {
			continue
		}
		const check = "invalid-word-with-space"
		switch has, sure := inv.HasSpaced(norm.NFC.String(text)); {
		case !sure:
			c.add(id, check, grade{4, Warning}, fmt.Sprintf("%v has a space, and rehang cannot read all the patterns for such words %s", column, in(language)))
		case !has:
			c.report(id, check, "%v has a space, and %.40q is not among the words that may have one %s", column, text, in(language))
		}
	}
}

func (c *checker) listedFeats(id conllu.RowID, w *conllu.Word) {
	tag := w.UPOS
	if tag == "" && !c.editing && id.Empty > 0 {
		tag = "_" // which no list has
	}
	for name, values := range conllu.Pairs(w.Feats) {
		if c.editing && !inventory.IsFeature(name, values) {
			continue
		}
		for value := range strings.SplitSeq(values, ",") {
			if verdict, inv, language := c.scheme.judge(w, tag, name, value); verdict != inventory.Permitted && c.counts[string(verdict)] < maxRepeats {
				c.report(id, string(verdict), "%s", explain(verdict, inv, in(language), tag, name, value))
			}
		}
	}
}

// explain puts a verdict in words, with what would be permitted.
func explain(verdict inventory.Verdict, inv *inventory.Inventory, where, tag, name, value string) string {
	f := inv.Features[name]
	switch verdict {
	case inventory.UnknownFeature:
		return fmt.Sprintf("there is no feature %.40s %s%s", name, where, suggest(name, slices.Sorted(maps.Keys(inv.Features))))
	case inventory.BarredFeature:
		return fmt.Sprintf("the feature %s is not permitted %s", name, where)
	case inventory.UnknownValue:
		return fmt.Sprintf("%s has no value %.40s %s%s", name, value, where, cmp.Or(suggest(value, f.ByTag[tag]), suggest(value, f.Values), only("it has", f.Values)))
	case inventory.BarredTag:
		return fmt.Sprintf("%s does not go with %.20s %s%s", name, tag, where, only("it goes with", slices.Sorted(maps.Keys(f.ByTag))))
	}
	return fmt.Sprintf("%s=%s does not go with %.20s %s%s", name, value, tag, where, only("that tag has", f.ByTag[tag]))
}

// only lists the choices at the end of a message, if they are few.
func only(lead string, choices []string) string {
	if len(choices) == 0 || len(choices) > 10 {
		return ""
	}
	return "; " + lead + " " + strings.Join(choices, ", ")
}

// listedLabels checks DEPREL and DEPS. An arc between two words of another language may go by its lists.
func (c *checker) listedLabels(id conllu.RowID, w *conllu.Word, inv *inventory.Inventory, language string) {
	main := c.scheme.lists().Inventory
	foreign := func(head conllu.NodeID) bool {
		above := c.s.Node(head)
		return language != c.scheme.Language && above != nil && above.MiscValue("Lang") == language
	}
	switch label := w.Deprel; {
	case label == "" || main.HasLabel(label):
	case c.editing && !c.scheme.Allows(label): // that has been said
	case !foreign(conllu.NodeID{Word: w.Head}) || !inv.HasLabel(label):
		related := slices.DeleteFunc(c.scheme.PermittedLabels(), func(other string) bool { return c.scheme.Relation(other) != c.scheme.Relation(label) })
		c.report(id, "unknown-deprel", "there is no label %.40s %s%s", label, in(c.scheme.Language), cmp.Or(suggest(label, related), only("it has", related)))
	}
	if w.Deps == "" || main.Markers == nil {
		return
	}
	for item := range strings.SplitSeq(w.Deps, "|") {
		text, label, _ := strings.Cut(item, ":")
		if head, ok := conllu.ParseNodeID(text); ok && !main.HasEnhancedLabel(label) && (!foreign(head) || !inv.HasEnhancedLabel(label)) {
			c.report(id, "unknown-edeprel", "%.40q in DEPS is not an enhanced label %s", label, in(c.scheme.Language))
		}
	}
}

func (c *checker) functionWord(id conllu.RowID, w *conllu.Word, inv *inventory.Inventory, language string) {
	lacks := func(listed []string) bool { // a lemma that is not in NFC has been told so
		return listed != nil && !slices.Contains(listed, w.Lemma) && !slices.Contains(listed, norm.NFC.String(w.Lemma))
	}
	if w.UPOS == "AUX" && lacks(inv.Auxiliaries) {
		c.report(id, "aux-lemma", "%.40q is not an auxiliary %s%s", w.Lemma, in(language), cmp.Or(only("those are", inv.Auxiliaries), suggest(w.Lemma, inv.Auxiliaries)))
	}
	if id.Empty == 0 && c.tree.relation[id.Word] == "cop" && lacks(inv.Copulas) {
		c.report(id, "cop-lemma", "%.40q is not a copula %s%s", w.Lemma, in(language), only("it has", inv.Copulas))
	}
}
