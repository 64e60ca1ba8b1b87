package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
)

// anchorForm is the form of node 0, and its only feature.
const anchorForm = "__0__"

// miscPrefix asks for an attribute of MISC that has the name of a feature.
const miscPrefix = "__MISC__"

// columns are the features that are whole columns. Grew has the first four.
var columns = map[string]conllu.Column{
	"form": conllu.Form, "lemma": conllu.Lemma, "upos": conllu.UPOS, "xpos": conllu.XPOS,
	"deprel": conllu.Deprel, "feats": conllu.Feats, "deps": conllu.Deps, "misc": conllu.Misc,
}

// morphology names the features that UD treebanks keep in FEATS, as Grew's manual
// lists them. As in Grew, a rule that adds any other feature writes it to MISC.
const morphology = `
	Abbr Accomp AdjType AdpType AdvType Advlz Agglutination Also Analyt Animacy Aspect BasStyle Case Caus Cfm Clas
	Class Clitic Clusivity Compound Comt Conces ConjType Connegative Contrast Contv Corf Decl Definite Definitizer
	Degree Deixis DeixisRef Delib Deo Derivation Determ Detrans Dev Dialect Dist Dyn Echo Ego Emph Emphatic Evident
	Excl ExtPos Fact False Foc Focus FocusType Foreign Form Gender Gnq HebBinyan HebExistential Hon Htp Hum Hyph
	Imprs Incorp InfForm InflClass Int Intens Intense Intension LangId Language Link Modality Mood Morph Movement
	Mutation NCount NameType NegationType Neutral Nmzr Nomzr NonFoc NounBase NounClass NounType NumForm NumType
	NumValue Number Obl Orth PartForm PartType PartTypeQpm Pcl Person Polarity Polite Position Poss Possessed Pred
	Prefix PrepCase PrepForm Priv PronClass PronType Proper Prp PunctSide PunctType Purp RcpType Recip Red Redup
	Reflex Rel RelType Reln Report Shared Speech Strength Style SubGender Subcat Subord Subordinative Tense Top
	Trans Tv Typo Uninflect Valency Variant Ventive VerbClass VerbForm VerbStem VerbType Voice`

// An attribute is a feature that is an item of FEATS or MISC.
type attribute struct {
	name        string // as CoNLL-U writes it
	feats, misc bool   // where it is looked for
}

func attributeOf(feature string) attribute {
	feature, onlyMisc := strings.CutPrefix(feature, miscPrefix)
	base, layer, layered := strings.Cut(feature, "__")
	if layered && base != "" && layer != "" {
		feature = base + "[" + layer + "]"
	}
	base, _, _ = strings.Cut(feature, "[")
	return attribute{feature, !onlyMisc, onlyMisc || !slices.Contains(strings.Fields(morphology), base)}
}

func (a attribute) get(w *conllu.Word) string {
	if a.feats {
		if value := w.Feat(a.name); value != "" || !a.misc {
			return value
		}
	}
	return w.MiscValue(a.name)
}

// A getter returns a feature of node id, or "" if it has none.
type getter func(s *conllu.Sentence, id int) string

func (p *parser) nodeFeature(feature name) getter {
	get := p.wordFeature(feature)
	anchor := map[string]string{"form": anchorForm, "__id__": "0"}[feature.text]
	return func(s *conllu.Sentence, id int) string {
		if id == 0 {
			return anchor
		}
		return get(s, id)
	}
}

// testedFeature is nodeFeature, except that a test for "_" finds the words
// whose column is unset.
func (p *parser) testedFeature(t featureTest) getter {
	get := p.nodeFeature(t.feature)
	if _, isColumn := columns[t.feature.text]; !isColumn || !slices.Contains(t.values.literals, "_") {
		return get
	}
	return func(s *conllu.Sentence, id int) string {
		if id == 0 {
			return get(s, id)
		}
		return cmp.Or(get(s, id), "_")
	}
}

func (p *parser) wordFeature(feature name) getter {
	if column, ok := columns[feature.text]; ok {
		return func(s *conllu.Sentence, id int) string { return s.Word(id).Get(column) }
	}
	switch feature.text {
	case "__id__":
		return func(_ *conllu.Sentence, id int) string { return strconv.Itoa(id) }
	case "wordform":
		return func(s *conllu.Sentence, id int) string {
			return cmp.Or(s.Word(id).MiscValue("wordform"), s.Word(id).Form)
		}
	case "textform":
		return textform
	case "phon", "cat", "pos", "position", "__RAW_MISC__":
		p.unsupported(feature.pos, "feature "+feature.text+"; write form, upos, xpos, __id__ or misc")
	}
	a := attributeOf(feature.text)
	return func(s *conllu.Sentence, id int) string { return a.get(s.Word(id)) }
}

// textform is the token's form on its first word, and "_" on the others.
func textform(s *conllu.Sentence, id int) string {
	switch t := s.TokenOf(id); {
	case t == nil:
		return s.Word(id).Form
	case t.First == id:
		return t.Form
	}
	return "_"
}

// A label is a relation taken apart as Grew does: 1:2@deep.
type label [3]string

func splitLabel(text string) (l label) {
	text, l[2], _ = strings.Cut(text, "@")
	l[0], l[1], _ = strings.Cut(text, ":")
	return l
}

func (l label) String() string {
	text := l[0]
	if l[1] != "" {
		text += ":" + l[1]
	}
	if l[2] != "" {
		text += "@" + l[2]
	}
	return text
}

// wholeLabel stands for the label among the indexes of its parts.
const wholeLabel = -1

// labelPart returns the index in a [label] of an edge's feature, or wholeLabel.
func (p *parser) labelPart(feature name) int {
	i := slices.Index([]string{"label", "1", "2", "deep"}, feature.text)
	if feature.text == "enhanced" {
		p.noEnhanced(feature.pos)
	}
	if i < 0 {
		p.unsupported(feature.pos, "edge feature "+feature.text+"; an edge has label, 1, 2, deep, length and delta")
	}
	return i - 1
}

func (p *parser) noEnhanced(pos int) {
	p.unsupported(pos, "enhanced edges; requests match the basic tree, and deps is a node's DEPS as text")
}

func partOf(text string, part int) string {
	if part == wholeLabel {
		return text
	}
	return splitLabel(text)[part]
}

// metaValue returns a comment's value. A comment with none, such as "# newpar",
// is there all the same, so it gives "_".
func metaValue(s *conllu.Sentence, key string) string {
	value, ok := s.Meta(key)
	if ok {
		return cmp.Or(value, "_")
	}
	value, _ = s.Meta(Inherited + key)
	return value
}

// Inherited marks the key of a comment that a sentence has from its document. It
// serves where the sentence has none of its own.
const Inherited = "inherited::"

// shapes are Grew's tests of a whole graph, by their names after "is_".
var shapes = map[string]func(*conllu.Sentence) bool{
	"cyclic":     isCyclic,
	"forest":     func(s *conllu.Sentence) bool { return !isCyclic(s) },
	"projective": isProjective,
	"tree": func(s *conllu.Sentence) bool { // under the anchor, several roots are still one tree
		return !isCyclic(s) && !slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Head == conllu.NoHead })
	},
}

func isCyclic(s *conllu.Sentence) bool {
	for id := 1; id <= len(s.Words); id++ {
		if s.Dominates(id, id) {
			return true
		}
	}
	return false
}

func isProjective(s *conllu.Sentence) bool {
	for i := range s.Words {
		for j := range i {
			a, b := s.Words[i].Head, s.Words[j].Head
			if a != conllu.NoHead && b != conllu.NoHead && spanOf(a, i+1).crosses(spanOf(b, j+1)) {
				return false
			}
		}
	}
	return true
}

// A span is the two ends of an edge, in order.
type span struct{ from, to int }

func spanOf(a, b int) span { return span{min(a, b), max(a, b)} }

func (a span) crosses(b span) bool {
	return a.from < b.from && b.from < a.to && a.to < b.to || b.from < a.from && a.from < b.to && b.to < a.to
}
