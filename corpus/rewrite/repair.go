package rewrite

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// A Kind is a sort of fault that needs no judgement to mend.
type Kind string

// The kinds, in the order in which they are mended.
const (
	Format      Kind = "format"      // stray spaces, Unicode form, empty items in MISC, the order of DEPS, values on rows that have none
	Features    Kind = "features"    // their order, and repeats
	Text        Kind = "text"        // the text comment and SpaceAfter
	Root        Kind = "root"        // the label of the root
	Goeswith    Kind = "goeswith"    // the columns that UD wants on the parts of a split word
	Punctuation Kind = "punctuation" // marks that cross an arc or have dependents
	IDs         Kind = "ids"         // missing, repeated and malformed sent_ids; see [Namer]
)

// Kinds lists every kind.
var Kinds = []Kind{Format, Features, Text, Root, Goeswith, Punctuation, IDs}

var repairable = strings.Fields(`empty-column empty-misc empty-text invalid-sent-id leading-whitespace leaf-punct
	missing-empty-line missing-sent-id missing-spaceafter missing-text non-unique-sent-id non-unix-newline
	nospaceafter-yes pseudo-empty-line punct-causes-nonproj punct-is-nonproj repeated-deps repeated-feature-value
	repeated-whitespace spaceafter-empty-node spaceafter-mwt-node spaceafter-value text-extra-chars
	text-form-mismatch text-trailing-whitespace trailing-whitespace unicode-normalization unsorted-deps
	unsorted-deps-2 unsorted-feature-values unsorted-features 0-is-not-root goeswith-feats goeswith-lemma
	goeswith-missing-typo goeswith-upos invalid-whitespace mwt-nonempty-field empty-node-nonempty-field`)

// Repairs reports whether a [Repair] mends the faults that a check finds.
func Repairs(check string) bool { return slices.Contains(repairable, check) }

// A Repair mends sentences. A valid sentence stays as it is, unless
// AllPunctuation is set.
type Repair struct {
	Kinds          []Kind
	Scheme         *scheme.Scheme
	AllPunctuation bool // reattach every mark by UD's rule, in any scheme

	surveyed, foreign bool // the corpus has been seen to be in the scheme, or not to be
}

// Survey returns the repair for a corpus, by its first labels, and whether those
// are the scheme's. If they are not, only what holds in any scheme is mended.
func (r Repair) Survey(ctx context.Context, src treebank.Source) (_ Repair, inScheme bool, _ error) {
	const enough = 10_000 // labels
	own, other := 0, 0
	for s, err := range treebank.All(ctx, src) {
		if err != nil {
			return r, false, err
		}
		a, b := r.countLabels(s)
		own, other = own+a, other+b
		if own+other > enough {
			break
		}
	}
	r.surveyed, r.foreign = own > 0, 4*other > own
	return r, !r.foreign, nil
}

// countLabels counts the labels that the scheme has and lacks, but for the root's.
func (r Repair) countLabels(s *conllu.Sentence) (own, other int) {
	for i := range s.Words {
		switch w := &s.Words[i]; {
		case w.Head <= 0 || w.Deprel == "":
		case r.Scheme.Allows(conllu.Universal(w.Deprel)):
			own++
		default:
			other++
		}
	}
	return own, other
}

// baseOf returns the built-in scheme whose rules hold for s.
func (r Repair) baseOf(s *conllu.Sentence) string {
	own, other := r.countLabels(s)
	strange := func(w conllu.Word) bool { return w.Deprel != "" && !r.Scheme.Allows(conllu.Universal(w.Deprel)) }
	if r.foreign || other > own || other == own && !r.surveyed && slices.ContainsFunc(s.Words, strange) {
		return scheme.Open
	}
	return r.Scheme.Base
}

// Apply mends s in place, and returns the kinds of fault that it had.
func (r Repair) Apply(s *conllu.Sentence) []Kind {
	var mended []Kind
	before, base := s.Clone(), r.baseOf(s)
	for _, kind := range Kinds {
		if !slices.Contains(r.Kinds, kind) {
			continue
		}
		r.mend(kind, base, s)
		if !Same(s, before) {
			mended, before = append(mended, kind), s.Clone()
		}
	}
	return mended
}

// Same reports whether two annotations of the same words would be written alike.
func Same(a, b *conllu.Sentence) bool {
	same := func(x, y *conllu.Word) bool {
		return x.Head == y.Head && x.Deprel == y.Deprel && x.Deps == y.Deps && x.Form == y.Form && x.Lemma == y.Lemma &&
			x.UPOS == y.UPOS && x.XPOS == y.XPOS && x.Feats == y.Feats && x.Misc == y.Misc
	}
	if len(a.Words) != len(b.Words) {
		return false
	}
	for i := range a.Words {
		if !same(&a.Words[i], &b.Words[i]) {
			return false
		}
	}
	return slices.Equal(a.Comments, b.Comments) &&
		slices.EqualFunc(a.Tokens, b.Tokens, func(x, y conllu.Multiword) bool { return same(&x.Word, &y.Word) }) &&
		slices.EqualFunc(a.Empty, b.Empty, func(x, y conllu.EmptyNode) bool { return same(&x.Word, &y.Word) })
}

func (r Repair) mend(kind Kind, base string, s *conllu.Sentence) {
	switch {
	case kind == Format:
		mendFormat(s)
	case kind == Features && (base == scheme.UD || base == scheme.SUD):
		for _, w := range s.Nodes() {
			// The order of values that have no names may have a meaning.
			if strings.ContainsAny(w.Feats, "|,") && strings.Count(w.Feats, "=") > strings.Count(w.Feats, "|") {
				w.Feats = conllu.SortFeats(w.Feats)
			}
		}
	case kind == Text:
		mendSpaceMarks(s)
		mendText(s)
	case kind == Root && base != scheme.Open && s.CheckTree() == nil:
		if root := s.Root(); conllu.Universal(s.Word(root).Deprel) != "root" {
			s.SetArc(root, 0, "root")
		}
	case kind == Goeswith && base == scheme.UD:
		mendGoeswith(s)
	case kind == Punctuation && (base == scheme.UD || r.AllPunctuation) && s.CheckTree() == nil:
		mendPunctuation(s, r.AllPunctuation)
	}
}

func mendFormat(s *conllu.Sentence) {
	for i, comment := range s.Comments {
		s.Comments[i] = norm.NFC.String(comment)
	}
	for id, w := range s.Rows() {
		for _, column := range [...]*string{&w.Form, &w.Lemma, &w.UPOS, &w.XPOS, &w.Feats, &w.Deprel, &w.Deps, &w.Misc} {
			if scheme.IsPlain(*column) {
				continue
			}
			if tidy := tidySpaces(norm.NFC.String(*column)); tidy != "" || column != &w.Form {
				*column = tidy
			}
		}
		w.Feats, w.Deprel, w.Deps = closeUp(w.Feats), closeUp(w.Deprel), closeUp(w.Deps)
		if !id.IsWord() {
			clearMisplaced(s, id, w)
		}
		if strings.Contains(w.Misc, "||") || strings.Trim(w.Misc, "|") != w.Misc {
			w.Misc = strings.Join(strings.FieldsFunc(w.Misc, func(r rune) bool { return r == '|' }), "|")
		}
	}
	s.SortDeps()
}

var spacedSeparator = regexp.MustCompile(`[\s\pZ]*([|=,:])[\s\pZ]*`)

// closeUp takes out the spaces around separators, as in "Case= Acc". One inside a name needs judgement.
func closeUp(text string) string {
	if scheme.IsPlain(text) {
		return text
	}
	return spacedSeparator.ReplaceAllString(text, "$1")
}

// clearMisplaced empties the columns that a multiword token or an empty node does
// not have. An arc stays if there is no other to take its place.
func clearMisplaced(s *conllu.Sentence, id conllu.RowID, w *conllu.Word) {
	hasArc := w.Head != conllu.NoHead
	switch {
	case id.Empty > 0 && (w.Deps != "" || !hasArc):
		w.Head, w.Deprel = conllu.NoHead, ""
	case id.Last > 0 && (s.Word(id.Word).Head != conllu.NoHead || !hasArc):
		feats := ""
		if w.Feat("Typo") == "Yes" {
			feats = "Typo=Yes"
		}
		w.Lemma, w.UPOS, w.XPOS, w.Feats, w.Head, w.Deprel, w.Deps = "", "", "", feats, conllu.NoHead, "", ""
	}
}

// mendGoeswith moves the morphology of a split word to its first part, where
// the parts are in order. Typo=Yes is left out of a sentence with no features.
func mendGoeswith(s *conllu.Sentence) {
	hasFeats := slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Feats != "" })
	first := 0
	for i := range s.Words {
		part := &s.Words[i]
		if part.Deprel != "goeswith" || part.Head != first || first == 0 {
			first = i + 1
			continue
		}
		whole := s.Word(first)
		if part.Lemma != "" || part.Feats != "" || part.UPOS != "X" || hasFeats && whole.Feat("Typo") == "" {
			if s.Goeswith(i+1) == nil && !hasFeats {
				whole.Feats = ""
			}
		}
	}
}

// tidySpaces trims text, and leaves only the first of several spaces in a row.
func tidySpaces(text string) string {
	previous := false
	return strings.Map(func(r rune) rune {
		repeated := previous && unicode.IsSpace(r)
		previous = unicode.IsSpace(r)
		if repeated {
			return -1
		}
		return r
	}, strings.TrimSpace(text))
}

// setMisc sets an attribute whose name and value are known to be sound.
func setMisc(w *conllu.Word, name, value string) {
	if w.MiscValue(name) != value {
		_ = w.SetMisc(name, value)
	}
}

// mendSpaceMarks leaves SpaceAfter=No only where it can stand, and in that spelling.
func mendSpaceMarks(s *conllu.Sentence) {
	for id, w := range s.Rows() {
		if !strings.Contains(w.Misc, "SpaceAfter") {
			continue
		}
		closed := !w.SpaceAfter() || w.MiscValue("NoSpaceAfter") == "Yes"
		setMisc(w, "NoSpaceAfter", "")
		t := s.TokenOf(id.Word)
		if !closed || id.Empty > 0 || id.IsWord() && t != nil {
			setMisc(w, "SpaceAfter", "")
		}
		switch {
		case !closed || id.Empty > 0:
		case !id.IsWord() || t == nil:
			setMisc(w, "SpaceAfter", "No")
		case id.Word == t.Last:
			setMisc(&t.Word, "SpaceAfter", "No")
		}
	}
}

// mendText makes the text and the tokens agree. If they differ only in spaces
// the text is right. If not, the tokens are, and the old text is kept as text_orig.
func mendText(s *conllu.Sentence) {
	text, _ := s.Meta("text")
	rest := text
	tokens, marks := make([]*conllu.Word, 0, len(s.Words)), make([]string, 0, len(s.Words))
	for _, w := range s.Surface() {
		after, ok := strings.CutPrefix(rest, w.Form)
		if !ok {
			rest = w.Form
			break
		}
		rest = strings.TrimLeftFunc(after, unicode.IsSpace)
		tokens, marks = append(tokens, w), append(marks, "")
		if len(rest) == len(after) {
			marks[len(marks)-1] = "No"
		}
	}
	if rest != "" {
		if _, kept := s.Meta("text_orig"); text != "" && !kept {
			s.SetMeta("text_orig", text)
		}
		s.SetMeta("text", s.Spell())
		return
	}
	for i, w := range tokens[:len(tokens)-1] { // the text cannot tell what follows the last
		setMisc(w, "SpaceAfter", marks[i])
	}
	for i, comment := range s.Comments {
		if key, _ := conllu.SplitComment(comment); key == "text" {
			s.Comments[i] = strings.TrimRightFunc(comment, unicode.IsSpace)
		}
	}
}

func hasKey(key string) func(comment string) bool {
	return func(comment string) bool {
		k, _ := conllu.SplitComment(comment)
		return k == key
	}
}
