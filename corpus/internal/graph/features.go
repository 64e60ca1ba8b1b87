package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
)

// Grew's special values.
const (
	AnchorForm = "__0__"     // the form of node 0, and its only feature
	EmptyForm  = "__EMPTY__" // the wordform of an empty node
)

// Blank stands for a value that is there but has no characters, since "" is one
// that is missing. It is not stored. Unicode keeps this code for such uses.
const Blank = "\uffff"

// MiscPrefix asks for an attribute of MISC that has the name of a feature.
const MiscPrefix = "__MISC__"

// Columns are the features that are whole columns. Grew has the first four.
var Columns = map[string]conllu.Column{
	"form": conllu.Form, "lemma": conllu.Lemma, "upos": conllu.UPOS, "xpos": conllu.XPOS,
	"deprel": conllu.Deprel, "feats": conllu.Feats, "deps": conllu.Deps, "misc": conllu.Misc,
}

// morphology names the features that UD treebanks keep in FEATS, as Grew's manual lists them.
var morphology = strings.Fields(`
	Abbr Accomp AdjType AdpType AdvType Advlz Agglutination Also Analyt Animacy Aspect Assoc BadStyle BasStyle Case
	Caus Cfm Clas Class CleftType Clitic Clusivity Compound Comt Conces ConjType Connegative Contrast Contv ConvType
	Corf Decl Definite Definitizer Degree Deixis DeixisRef Delib Deo Derivation Determ Detrans Dev Dialect Dist Dyn
	Echo Ego Emph Emphatic Encl Epenthesis Ergative Evident Excl ExtPos Fact False Foc Focus FocusType Foreign Form
	Fragment Gender Gnq HebBinyan HebExistential Hnfc Hon Htp Hum Human Hyph Imprs Incorp InfForm InfStruct InflClass
	Int Intens Intense Intension Irr LangId Language Link LongForm Modal Modality Mood Morph Movement Mutation NCount
	NameType NegationType Neutral Nmzr Nominal Nomzr NonFoc NounBase NounClass NounType NumForm NumType NumValue
	Number Obl Orth PartForm PartType PartTypeQpm Pcl Person Polarity Polite Position Poss Possessed Pred Prefix
	PrepCase PrepForm Priv PronClass PronType Proper Prp PunctSide PunctType Purp RcpType Reach Recip Red Redup Reflex
	Rel RelType Reln Report Shared Speech Strength Style SubForm SubGender Subcat Subord Subordinative Tense Top Trans
	Tv Typo Uninflect Valency Variant Ventive VerbClass VerbForm VerbStem VerbType Voice`)

// An Attribute is a feature that is an item of FEATS or MISC.
type Attribute struct {
	Name        string // as CoNLL-U writes it
	Feats, Misc bool   // where it is looked for
	// InFeats says that a word which lacks it gets it in FEATS. Otherwise it does
	// only if another word of the sentence has it there.
	InFeats bool
}

// AttributeOf returns the attribute that Grew calls feature, unless that is a
// column or is computed.
func AttributeOf(feature string) (a Attribute, ok bool) {
	if _, isColumn := Columns[feature]; isColumn || computed[feature] != nil {
		return a, false
	}
	feature, onlyMisc := strings.CutPrefix(feature, MiscPrefix)
	if base, layer, _ := strings.Cut(feature, "__"); base != "" && layer != "" {
		feature = base + "[" + layer + "]"
	}
	base, _, layered := strings.Cut(feature, "[")
	listed := !onlyMisc && slices.Contains(morphology, base)
	return Attribute{Name: feature, Feats: !onlyMisc, Misc: !listed || layered, InFeats: listed}, true
}

// Get returns the attribute's value in a word, or "".
func (a Attribute) Get(w *conllu.Word) string {
	if a.Feats {
		if value := w.Feat(a.Name); value != "" || !a.Misc {
			return value
		}
	}
	return w.MiscValue(a.Name)
}

// A Getter returns a feature of a node, or "" if it has none.
type Getter func(g *Graph, n int) string

// computed has the features that are not in a row as they stand.
var computed = map[string]Getter{
	"__id__":       func(_ *Graph, n int) string { return strconv.Itoa(n) },
	"__out__":      (*Graph).outDegree,
	"__RAW_MISC__": (*Graph).rawMisc,
	"textform":     (*Graph).textform,
	"wordform":     (*Graph).wordform,
	"deprel":       (*Graph).deprel,
}

// GetterOf returns the getter of a feature.
func GetterOf(feature string) Getter {
	if get := computed[feature]; get != nil {
		return get
	}
	if a, ok := AttributeOf(feature); ok {
		return func(g *Graph, n int) string {
			if n == 0 {
				return ""
			}
			return a.Get(g.Word(n))
		}
	}
	column, anchor := Columns[feature], map[string]string{"form": AnchorForm}[feature]
	return func(g *Graph, n int) string {
		if n == 0 {
			return anchor
		}
		return g.Word(n).Get(column)
	}
}

func (g *Graph) outDegree(n int) string {
	count := 0
	for e := g.FirstOut(n); e > 0; e = g.NextOut(e) {
		count++
	}
	g.Effort += count
	return strconv.Itoa(count)
}

// rawMisc is a MISC column that is not all Name=Value.
func (g *Graph) rawMisc(n int) string {
	if n > 0 {
		for name, value := range conllu.Pairs(g.Word(n).Misc) {
			if name == "" || value == "" {
				return g.Word(n).Misc
			}
		}
	}
	return ""
}

func (g *Graph) deprel(n int) string {
	if e := g.BasicIn(n); e > 0 {
		return g.Edge(e).Label
	}
	if n == 0 || g.Word(n).Head != conllu.NoHead {
		return ""
	}
	return g.Word(n).Deprel // a label with no head
}

// loadedEmpty reports whether a node is one of the sentence's empty nodes.
func (g *Graph) loadedEmpty(n int) bool { return n > len(g.s.Words) && n < g.loadedNodes }

// firstForm is the form that a node was loaded with, or else the one that it has.
// As in Grew, textform and wordform do not follow a change of form.
func (g *Graph) firstForm(n int) string {
	if n <= len(g.s.Words) {
		return g.s.Word(n).Form
	}
	return g.Word(n).Form
}

// textform is a token's form on its first word, and "_" on the others.
func (g *Graph) textform(n int) string {
	switch t := g.s.TokenOf(n); {
	case n == 0:
		return ""
	case g.owned && g.nodes[n].textform != "":
		return g.nodes[n].textform
	case t != nil && t.First == n:
		return t.Form
	case t != nil || g.loadedEmpty(n):
		return "_"
	}
	return cmp.Or(g.Word(n).MiscValue("textform"), g.firstForm(n))
}

func (g *Graph) wordform(n int) string {
	switch {
	case n == 0:
		return ""
	case g.owned && g.nodes[n].wordform != "":
		return g.nodes[n].wordform
	case g.loadedEmpty(n):
		return EmptyForm
	}
	return cmp.Or(g.Word(n).MiscValue("wordform"), g.firstForm(n))
}

// A Setter gives a feature of a node a value, or removes it given "".
type Setter func(g *Graph, n int, value string) error

// ErrAnchor is the error for a change to node 0.
var ErrAnchor = errors.New("it would change the anchor above the root; ask in the pattern for a feature that words have, such as [upos]")

// SetterOf returns the setter of a feature, or nil if it cannot be set. InFeats
// names the attributes beyond UD's that belong in FEATS.
func SetterOf(feature string, inFeats []string) Setter {
	set, get := rawSetter(feature, inFeats), GetterOf(feature)
	if set == nil {
		return nil
	}
	return func(g *Graph, n int, value string) error {
		switch {
		case n == 0:
			return ErrAnchor
		case get(g, n) == value:
			return nil
		}
		return set(g, n, value)
	}
}

func rawSetter(feature string, inFeats []string) Setter {
	if a, ok := AttributeOf(feature); ok {
		a.InFeats = a.InFeats || a.Feats && slices.Contains(inFeats, a.Name)
		return func(g *Graph, n int, value string) error { return g.SetAttribute(n, a, value) }
	}
	switch column, isColumn := Columns[feature]; {
	case feature == "textform" || feature == "wordform":
		return func(g *Graph, n int, value string) error {
			_, it := g.edit(n)
			if feature == "textform" {
				it.textform = cmp.Or(value, g.Word(n).Form)
			} else {
				it.wordform = cmp.Or(value, g.Word(n).Form)
			}
			return nil
		}
	case !isColumn || column == conllu.Deprel || column == conllu.Deps:
		return nil
	default:
		return func(g *Graph, n int, value string) error { return g.setColumn(n, column, value) }
	}
}

func (g *Graph) setColumn(n int, column conllu.Column, value string) error {
	alone := conllu.Sentence{Words: make([]conllu.Word, 1)} // which checks and tidies the value
	if value != "" {
		if err := alone.Set(row(1), column, value); err != nil {
			return err
		}
	}
	w, _ := g.edit(n)
	cells := [...]*string{conllu.Form: &w.Form, conllu.Lemma: &w.Lemma, conllu.UPOS: &w.UPOS, conllu.XPOS: &w.XPOS, conllu.Feats: &w.Feats, conllu.Misc: &w.Misc}
	*cells[column] = alone.Word(1).Get(column)
	return nil
}

func row(id int) conllu.RowID { return conllu.RowID{NodeID: conllu.NodeID{Word: id}} }

// SetAttribute sets an attribute of a node other than the anchor, or removes it given "".
func (g *Graph) SetAttribute(n int, a Attribute, value string) error {
	inFeats := g.belongsInFeats(n, a)
	w, _ := g.edit(n)
	if inFeats {
		return w.SetFeat(a.Name, value)
	}
	return w.SetMisc(a.Name, value)
}

func (g *Graph) belongsInFeats(n int, a Attribute) bool {
	switch w := g.Word(n); {
	case !a.Feats || !a.Misc:
		return a.Feats
	case w.Feat(a.Name) != "":
		return true
	case w.MiscValue(a.Name) != "":
		return false
	}
	g.Effort += len(g.s.Words)
	for i := 0; !a.InFeats && i < len(g.s.Words); i++ {
		a.InFeats = g.s.Words[i].Feat(a.Name) != ""
	}
	return a.InFeats
}

// Describe names a node for a person.
func (g *Graph) Describe(n int) string {
	switch {
	case n == 0:
		return "the anchor"
	case n <= len(g.s.Words) || g.loadedEmpty(n):
		id := IDOf(g.s, n)
		return fmt.Sprintf("word %v %.40q", id, g.s.Node(id).Form)
	case g.Word(n).Form == "":
		return "a new node"
	}
	return fmt.Sprintf("the new word %.40q", unblank(g.Word(n).Form))
}

func unblank(value string) string { return strings.ReplaceAll(value, Blank, "") }
