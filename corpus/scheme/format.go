package scheme

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/corpus/inventory"
)

// This file has the checks of single columns, after the CoNLL-U format page.

var textColumns = [...]conllu.Column{conllu.Form, conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Deprel, conllu.Deps, conllu.Misc}

// characters makes the checks of level 1 that the reader has no need of.
func (c *checker) characters() {
	for _, comment := range c.s.Comments {
		if !norm.NFC.IsNormalString(comment) {
			c.unnormalized(whole, "a comment")
		}
	}
	for id, w := range c.s.Rows() {
		for i, value := range [...]string{w.Form, w.Lemma, w.UPOS, w.XPOS, w.Feats, w.Deprel, w.Deps, w.Misc} {
			if !IsPlain(value) {
				c.spaces(id, textColumns[i], value)
			}
		}
	}
}

// IsPlain reports whether text is ASCII with no white space, and so
// passes every check of characters.
func IsPlain(text string) bool {
	for i := range len(text) {
		if text[i]-'!' > '~'-'!' {
			return false
		}
	}
	return true
}

func (c *checker) spaces(id conllu.RowID, column conllu.Column, value string) {
	if !norm.NFC.IsNormalString(value) {
		c.unnormalized(id, column.String())
	}
	if !strings.ContainsFunc(value, unicode.IsSpace) {
		return
	}
	if first, _ := utf8.DecodeRuneInString(value); unicode.IsSpace(first) {
		c.report(id, "leading-whitespace", "%v begins with a space", column)
	}
	if last, _ := utf8.DecodeLastRuneInString(value); unicode.IsSpace(last) {
		c.report(id, "trailing-whitespace", "%v ends with a space", column)
	}
	previous := false
	for _, r := range value {
		if previous && unicode.IsSpace(r) {
			c.report(id, "repeated-whitespace", "%v has two spaces in a row", column)
			break
		}
		previous = unicode.IsSpace(r)
	}
	switch mayHold := column == conllu.Form || column == conllu.Lemma; {
	case mayHold && id.Last > 0:
		c.report(id, "invalid-whitespace-mwt", "the %v of a multiword token cannot hold a space", column)
	case !mayHold && column != conllu.Misc:
		c.report(id, "invalid-whitespace", "%v cannot hold a space", column)
	}
}

func (c *checker) unnormalized(id conllu.RowID, what string) {
	c.add(id, "unicode-normalization", c.gentle("unicode-normalization"), what+" is not in Unicode's composed form (NFC)")
}

// gentle returns the grade of a check whose faults an annotator inherits from
// the source text and can seldom mend: in the editor they are warnings.
func (c *checker) gentle(check string) grade {
	g := checks[check]
	if c.editing {
		g.severity = Warning
	}
	return g
}

// columns makes the checks of level 2 on each row.
func (c *checker) columns() {
	for id, w := range c.s.Rows() {
		switch {
		case id.Last > 0:
			c.unset(id, w, "mwt-nonempty-field", "a multiword token", conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Head, conllu.Deprel, conllu.Deps)
			c.misc(id, w.Misc)
			continue
		case id.Empty > 0:
			c.unset(id, w, "empty-node-nonempty-field", "an empty node", conllu.Head, conllu.Deprel)
		default:
			c.label(id, w)
		}
		c.tag(id, w.UPOS)
		if c.scheme.IsUniversal() {
			c.feats(id, w.Feats)
		}
		c.deps(id, w.Deps)
		c.misc(id, w.Misc)
	}
	if len(c.s.Empty) > 0 || c.s.HasEnhanced() {
		if lost := c.s.Unreachable(); len(lost) > 0 {
			c.report(conllu.RowID{NodeID: lost[0]}, "unconnected-egraph", "no path of enhanced arcs (DEPS) leads here from the root")
		}
	}
}

func (c *checker) unset(id conllu.RowID, w *conllu.Word, check, what string, columns ...conllu.Column) {
	for _, column := range columns {
		if value := w.Get(column); value != "" && (column != conllu.Feats || value != "Typo=Yes") {
			c.report(id, check, `%s has no %v; write "_" for %.40q`, what, column, value)
		}
	}
}

func (c *checker) label(id conllu.RowID, w *conllu.Word) {
	switch label := w.Deprel; {
	case c.scheme.Allows(label):
	case label == "" && w.Head == conllu.NoHead: // already reported as unattached
	case label == "":
		c.report(id, "invalid-deprel", "it has no label")
	case c.scheme.Base == UD && !isDeprel(label):
		c.report(id, "invalid-deprel", "%.40q is not a label: small letters, with at most one subtype after a colon", label)
	case c.scheme.Base == SUD && !c.scheme.wellFormed(label):
		c.report(id, "invalid-deprel", "%.40q is not a label such as comp:obj@lvc: a relation, perhaps :sub, and then any of $sense, @deep and /type", label)
	default:
		c.report(id, "unknown-udeprel", "%.40q is not a label of the scheme %s", label, c.scheme.Name)
	}
}

func (c *checker) tag(id conllu.RowID, upos string) {
	switch tags := c.scheme.tags; {
	case upos == "" && (id.Empty > 0 || !c.tagged), tags == nil:
	case upos == "":
		c.report(id, "unknown-upos", "it has no part-of-speech tag (UPOS)")
	case !slices.Contains(tags, upos):
		c.report(id, "unknown-upos", "%.40q is not a tag of the scheme %s", upos, c.scheme.Name)
	}
}

func (c *checker) feats(id conllu.RowID, feats string) {
	if feats == "" {
		return
	}
	names := make([]string, 0, 12)
	previous, sorted := "", true
	for item := range strings.SplitSeq(feats, "|") {
		sorted, previous = sorted && conllu.CompareFeats(previous, item) <= 0, item
		name, values, _ := strings.Cut(item, "=")
		if !inventory.IsFeature(name, values) {
			c.report(id, "invalid-feature", "%.40q is not a feature such as Case=Nom: letters and digits, each part with a capital", item)
			continue
		}
		if slices.Contains(names, name) {
			c.report(id, "repeated-feature", "the feature %s is given twice", name)
		}
		if len(names) < maxRepeats { // more than any word has; it keeps the time linear
			names = append(names, name)
		}
		if !strings.Contains(values, ",") {
			continue
		}
		list := strings.Split(values, ",")
		if !slices.IsSortedFunc(list, conllu.CompareFeats) {
			c.report(id, "unsorted-feature-values", "the values of %s are not in alphabetical order", name)
		}
		slices.Sort(list)
		if len(slices.Compact(list)) < len(list) {
			c.report(id, "repeated-feature-value", "%s has the same value twice", name)
		}
	}
	if !sorted {
		c.report(id, "unsorted-features", "the features are not in alphabetical order")
	}
}

// miscNames are the attributes of MISC that UD itself defines.
var miscNames = []string{"SpaceAfter", "Lang", "Translit", "LTranslit", "Gloss", "LId", "LDeriv", "Ref"}

func (c *checker) misc(id conllu.RowID, misc string) {
	if misc == "" {
		return
	}
	var seen uint
	for item := range strings.SplitSeq(misc, "|") {
		name, value, _ := strings.Cut(item, "=")
		switch {
		case item == "":
			c.report(id, "empty-misc", `MISC has an empty item; is there a "|" too many?`)
		case name == "":
			c.report(id, "empty-misc-key", "%.40q in MISC has no name", item)
		case strings.TrimSpace(name) != name || strings.TrimSpace(value) != value:
			c.report(id, "misc-extra-space", "%.40q in MISC has a space around its name or value", item)
		case item == "NoSpaceAfter=Yes":
			c.report(id, "nospaceafter-yes", "write SpaceAfter=No, not NoSpaceAfter=Yes")
		case name == "SpaceAfter" && value != "No":
			c.report(id, "spaceafter-value", "SpaceAfter can only be No; did you mean SpacesAfter?")
		}
		for i, known := range miscNames {
			switch {
			case len(name) != len(known) || !strings.EqualFold(name, known):
			case name != known:
				c.report(id, "misc-attr-typo", "%q in MISC is probably meant to be %s", name, known)
			case seen&(1<<i) != 0:
				c.report(id, "repeated-misc", "MISC gives %s twice", name)
			default:
				seen |= 1 << i
			}
		}
	}
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isAlnum(b byte) bool { return isLower(b) || isUpper(b) || isDigit(b) }

// consists reports whether text is one or more bytes of a class.
func consists(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if !class(text[i]) {
			return false
		}
	}
	return text != ""
}

func isDeprel(label string) bool {
	universal, subtype, has := strings.Cut(label, ":")
	return consists(universal, isLower) && (!has || consists(subtype, isLower))
}
