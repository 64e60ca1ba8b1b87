// Package attached knows what treebanks attach to words and sentences beyond the
// tree, and how each such thing follows when the words or sentences change.
//
// [Table] lists the attributes. An edit gives [Follow] the sentence before and
// after, and says where each node went; Follow works out the attributes afresh.
// [Divide] and [Unite] do the same for comments. Whatever cannot follow is
// returned as a caveat, in words for the annotator, and nothing is ever made to
// point at another word.
package attached

import (
	"cmp"
	"slices"
	"strings"
)

// A Kind is a way in which an attribute is tied to the words.
type Kind string

// The kinds of attribute.
const (
	Span      Kind = "span"      // it marks the words of a stretch, or one of its ends
	Reference Kind = "reference" // it names another word or span
	Interval  Kind = "interval"  // it places the word in a text or recording
	Text      Kind = "text"      // it spells or glosses the word
	Plain     Kind = "plain"     // it says something of the word
)

// A Behaviour is how some attributes of MISC, or extra columns, follow edits.
type Behaviour struct {
	Kind  Kind
	Names []string

	// An attribute concerns either each word alone, or several together.
	alone    func(recut)
	together func(e *edit, name string)
	family   string // attributes of one family mean something only together
	// units describes the spans that values on several words make, or else their faults.
	units func(s *Sentence, name string) []string
}

// NewSpeaker marks the word at which, in joined sentences, another speaker begins.
const NewSpeaker = "NewSpeaker"

// Table lists the known attributes, each after those that it depends on.
// Any other is plain: it stays with the word's annotation.
var Table = []Behaviour{
	{Kind: Span, Names: []string{entity}, together: followMentions, family: entity, units: mentionUnits},
	{Kind: Span, Names: []string{parseme, "mwe"}, together: followExpressions, units: expressionUnits},
	{Kind: Span, Names: []string{chunked, "ner", "NE", "BunsetuBILabel", "LUWBILabel"}, together: followChunks, units: chunkUnits},
	{Kind: Span, Names: []string{"XML"}, together: followTags, units: tagUnits},
	{Kind: Span, Names: []string{"NewPar", NewSpeaker, "SpacesBefore", "Discourse"}, alone: opening, together: keepOpenings},
	{Kind: Reference, Names: []string{"Bridge", "SplitAnte", "Split"}, together: followLinks, family: entity, units: linkUnits},
	{Kind: Reference, Names: []string{construction, element}, together: followConstructions, family: construction, units: constructionUnits},
	{Kind: Reference, Names: copies, together: followCopies},
	{Kind: Interval, Names: offsetNames, alone: offsets, family: tokenRange, units: overlaps},
	{Kind: Interval, Names: []string{"AlignBegin", "AlignEnd"}, alone: times, family: "Align", units: overlaps},
	{Kind: Text, Names: []string{translit, "pronunciation", "CorrectForm", "ModernForm", "wordform"}, alone: spelling},
	{Kind: Text, Names: []string{"MSeg", "MGloss", "Gloss"}, alone: morphemes},
	{Kind: Plain, Names: []string{"Lang", "OrigLang", "Ref", "Speaker"}, alone: shared},
	{Kind: Plain, Names: []string{"CorrectSpaceAfter"}, alone: closing},
}

var other = Behaviour{Kind: Plain, together: followPlain}

// behaviour returns how an attribute of s follows, and its place in the table.
// An extra column is known by its name or by its values. Values that cannot be
// read in their attribute's format are plain.
func (s *Sentence) behaviour(name string) (*Behaviour, int) {
	like := name
	switch column := s.isColumn(name); {
	case column && strings.HasSuffix(name, ":MWE"):
		like = parseme
	case column && s.all(name, chunkLabel.MatchString):
		like = chunked
	}
	i := slices.IndexFunc(Table, func(b Behaviour) bool { return slices.Contains(b.Names, like) })
	if i < 0 {
		return &other, len(Table)
	}
	if valid := formats[Table[i].Names[0]]; valid != nil && !s.all(name, valid) {
		return &other, len(Table)
	}
	return &Table[i], i
}

// formats tells good values, by the first name of their behaviour.
var formats = map[string]func(string) bool{
	entity:  func(value string) bool { return brackets(value) != nil },
	parseme: expressionCodes.MatchString,
	chunked: chunkLabel.MatchString,
}

// Families returns those attributes of some versions of a sentence that are in the
// table. Those that mean something only together, as mentions and their links do, are in one list.
func Families(versions ...*Sentence) (families [][]string) {
	at := map[string]int{}
	for _, s := range versions {
		for _, name := range s.names() {
			b, _ := s.behaviour(name)
			if b == &other {
				continue
			}
			family := cmp.Or(b.family, name)
			if _, ok := at[family]; !ok {
				at[family], families = len(families), append(families, nil)
			}
			if !slices.Contains(families[at[family]], name) {
				families[at[family]] = append(families[at[family]], name)
			}
		}
	}
	return families
}

// Whole reports whether each span or link that an attribute makes in merged is
// one that it makes in some of the versions, which have the same nodes.
func Whole(name string, merged *Sentence, versions ...*Sentence) bool {
	units := func(s *Sentence) []string {
		if b, _ := s.behaviour(name); b.units != nil {
			return b.units(s, name)
		}
		return nil
	}
	known := map[string]bool{}
	for _, s := range versions {
		for _, unit := range units(s) {
			known[unit] = true
		}
	}
	return !slices.ContainsFunc(units(merged), func(unit string) bool { return !known[unit] })
}
