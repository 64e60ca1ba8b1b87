package segment

import (
	"bytes"
	"cmp"
	"compress/flate"
	_ "embed"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/internal/codec"
)

// builtInData is written by [Build]. builtin/README.md has the command, and credits the treebanks.
//
//go:embed builtin/segmenters
var builtInData []byte

// A collection is a prior, and what was learned on top of it for some languages.
type collection struct {
	prior     prior
	languages []language
}

type language struct {
	code    string
	profile map[uint32]float32 // each of its commonest terms' share of a text
	packed  []byte             // its segmenter, compressed and without the prior

	unpacked func() *Segmenter
}

var builtIn = sync.OnceValue(func() *collection { return readCollection(builtInData) })

func readCollection(data []byte) *collection {
	all := new(collection)
	all.code(codec.NewReader(data))
	return all
}

func (all *collection) code(c *codec.Codec) {
	all.prior.code(c)
	codec.List(c, &all.languages, func(c *codec.Codec, l *language) {
		codec.String(c, &l.code)
		codec.Map(c, &l.profile, codec.Float)
		codec.Bytes(c, &l.packed)
		l.unpacked = sync.OnceValue(func() *Segmenter {
			data, _ := io.ReadAll(flate.NewReader(bytes.NewReader(l.packed))) // a test unpacks them all
			s, c := &Segmenter{prior: all.prior}, codec.NewReader(data)
			s.Code(c)
			s.codeDoubts(c)
			return s
		})
	})
}

// segmenterFor returns the segmenter of the language with the given code, or else of the
// one that a text is written in or close to, or else the prior alone.
func (all *collection) segmenterFor(code string, text *survey) *Segmenter {
	code, _, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(code), "_", "-"), "-")
	if i := slices.IndexFunc(all.languages, func(l language) bool { return l.code == code }); i >= 0 {
		return all.languages[i].unpacked()
	}
	// Languages as close as Czech and Slovak score about a half on each other's text.
	const alike = 0.55
	if l, likeness := all.closest(text); likeness >= alike {
		return l.unpacked()
	}
	return &Segmenter{prior: all.prior}
}

func (all *collection) closest(text *survey) (best *language, likeness float64) {
	for i := range all.languages {
		if score := all.languages[i].likeness(text); score > likeness {
			best, likeness = &all.languages[i], score
		}
	}
	return best, likeness
}

// likeness is how much of the profile a text has, as a share of what one of its length would if it were
// in the language. It is 0 for a text too short to tell.
func (l *language) likeness(text *survey) float64 {
	const fewestTerms = 8
	var found, expected float64
	terms := 0
	for key, share := range l.profile {
		due, n := float64(share)*float64(text.terms), text.uses[text.index[key]].count+text.grams[key]
		found, terms = found+min(float64(n), due), terms+int(truth(n > 0))
		// The mean of the lesser of due and a Poisson count, exactly for a small one and nearly for others.
		expected += max(due*(1-math.Exp(-due))*float64(truth(due <= 1)), due-0.4*math.Sqrt(due))
	}
	if terms < fewestTerms {
		return 0
	}
	return found / expected
}

// startFor returns the segmenter to go on from in learning from a treebank. That of a like
// language is taken if it cuts the treebank's words no worse than the prior, so that another
// treebank's habits are not forced on it.
func (all *collection) startFor(sentences []*conllu.Sentence, samples []*sample) *Segmenter {
	// A treebank of so many words has little to gain.
	const large, alike = 60_000, 0.4
	words, multiwords := 0, 0
	for _, s := range sentences {
		words, multiwords = words+len(s.Words), multiwords+len(s.Tokens)
	}
	neutral := &Segmenter{prior: all.prior}
	fullest := slices.MaxFunc(samples, func(a, b *sample) int { return cmp.Compare(a.survey.terms, b.survey.terms) })
	l, likeness := all.closest(fullest.survey)
	if words > large || likeness < alike {
		return neutral
	}
	start := *l.unpacked()
	if start.mistakes(samples) > neutral.mistakes(samples)+words/500 {
		return neutral
	}
	if multiwords == 0 {
		start.inner, start.expansions = nil, nil
	}
	return &start
}

// mistakes counts the gaps in samples at which s is wrong about whether a word begins.
func (s *Segmenter) mistakes(samples []*sample) (n int) {
	for _, m := range samples {
		p := newPassage(m.text, new(alphabet))
		p.Segmenter, p.survey = s, m.survey
		p.cutWords(s.wordEnd)
		found := make([]bool, len(p.runes))
		for _, t := range p.tokens {
			for _, at := range append(t.inner, t.start) {
				found[at] = true
			}
		}
		for at := range found {
			n += int(truth(found[at] != (m.cutAt(at) != noCut)))
		}
	}
	return n
}
