// Package lemma finds a word's lemma from its form and tags.
//
// A lemma is an edit of the form, such as "lower-case it, and replace -ies by
// -y". The edit comes from the most specific context that training saw: the
// form itself, with all the word's tags or only its UPOS. For other forms a
// [guesser] weighs the edits. A model of format 1 has none, and takes the word's
// endings as further contexts.
package lemma

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tphakala/simd/f32"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/mat"
)

// A Table is what has been learned. Its zero value gives no lemmas.
type Table struct {
	edits []edit
	// byContext leaves out the contexts that would change no answer.
	byContext map[uint32]uint32
	guesser   guesser
	dotless   bool // edits has dotlessI
}

type edit struct {
	lower              bool
	cutFront, addFront string
	cutBack, addBack   string
}

// dotlessI is among the edits of a language whose small I is ı, such as Turkish.
// It fits no form: it only records the fact.
var dotlessI = edit{lower: true, cutFront: "I", addFront: "ı"}

// writesDotlessI reports whether the lemmas in sentences have ı as a letter of
// their own, and not only in a few foreign names.
func writesDotlessI(sentences []*conllu.Sentence) bool {
	dotted, dotless := 0, 0
	for _, s := range sentences {
		for i := range s.Words {
			dotted += strings.Count(s.Words[i].Lemma, "i")
			dotless += strings.Count(s.Words[i].Lemma, "ı")
		}
	}
	return 10*dotless > dotted
}

// between returns the edit that keeps the longest run that a word's form shares with lemma.
func between(w *word, lemma string) edit {
	e, form := edit{lower: lemma == strings.ToLower(lemma)}, w.form
	if e.lower {
		form = w.lower
	}
	if form == lemma {
		return e
	}
	var inForm, inLemma, longest int
	for i := range form {
		for j := range lemma {
			n := 0
			for i+n < len(form) && j+n < len(lemma) && form[i+n] == lemma[j+n] {
				n++
			}
			for i+n < len(form) && !utf8.RuneStart(form[i+n]) {
				n--
			}
			if n > longest {
				inForm, inLemma, longest = i, j, n
			}
		}
	}
	e.cutFront, e.cutBack = form[:inForm], form[inForm+longest:]
	e.addFront, e.addBack = lemma[:inLemma], lemma[inLemma+longest:]
	return e
}

// apply returns the edited form, or "" if the edit does not fit it.
func (e *edit) apply(form, lower string) string {
	if e.lower {
		form = lower
	}
	form, front := strings.CutPrefix(form, e.cutFront)
	form, back := strings.CutSuffix(form, e.cutBack)
	if !front || !back {
		return ""
	}
	return e.addFront + form + e.addBack
}

const (
	longestEnding = 6
	// levels counts a word's contexts: each ending, from the empty one, then the
	// lower-cased form and the form; each with the UPOS, then with all tags.
	levels = 2 * (longestEnding + 3)
	// formLevel is the first that has the whole form.
	formLevel = 2 * (longestEnding + 1)
	// longestForm, in bytes, keeps out of training what is no word.
	longestForm = 200
)

// A word is a form with its contexts, the most general first.
type word struct {
	form, lower       string
	upos, xpos, feats string
	contexts          [levels]uint32
}

func (t *Table) describe(w *conllu.Word) word {
	d := word{form: w.Form, lower: strings.ToLower(w.Form), upos: w.UPOS, xpos: w.XPOS, feats: w.Feats}
	if t.dotless {
		d.lower = strings.ToLowerSpecial(unicode.TurkishCase, w.Form)
	}
	coarse := hash.Key(0).Text(w.UPOS)
	fine := coarse.Text(w.XPOS).Text(w.Feats)
	set := func(level int, text hash.Key) {
		d.contexts[2*level], d.contexts[2*level+1] = coarse.Add(uint64(text)).Short(), fine.Add(uint64(text)).Short()
	}
	ending, rest := hash.Key(1), d.lower
	if first, _ := utf8.DecodeRuneInString(w.Form); unicode.IsUpper(first) {
		ending++
	}
	for level := 0; level <= longestEnding; level++ {
		set(level, ending)
		r, size := utf8.DecodeLastRuneInString(rest)
		ending, rest = ending.Add(uint64(r)), rest[:len(rest)-size]
	}
	set(longestEnding+1, hash.Key(3).Text(d.lower))
	set(longestEnding+2, hash.Key(4).Text(d.form))
	return d
}

// Lemma returns the lemma for w's form and tags.
func (t *Table) Lemma(w *conllu.Word) string {
	if len(t.edits) == 0 {
		return ""
	}
	d := t.describe(w)
	return t.find(&d, levels-1)
}

// Rivals returns the lemmas that w may have, and their probabilities. The likeliest
// is what Lemma returns.
func (t *Table) Rivals(w *conllu.Word) (lemmas []string, probs []float32) {
	if len(t.edits) == 0 {
		return []string{""}, []float32{1}
	}
	d := t.describe(w)
	lemmas, probs = t.guesser.guess(&d, t.edits)
	// The right lemma may be none of these. These suit a model of 100 sentences.
	const sharpness, guessed, recalled = 0.8, 0.93, 0.98
	if len(lemmas) > 0 {
		mat.Softmax(probs, sharpness)
		f32.Scale(probs, probs, guessed)
	}
	known := t.recall(&d, levels-1)
	if known == "" && len(lemmas) == 0 {
		return []string{d.form}, []float32{guessed / 2}
	}
	if known != "" {
		f32.Scale(probs, probs, 1-recalled)
		if i := slices.Index(lemmas, known); i >= 0 {
			lemmas, probs = slices.Delete(lemmas, i, i+1), slices.Delete(probs, i, i+1)
		}
		lemmas, probs = append(lemmas, known), append(probs, recalled)
	}
	return lemmas, probs
}

// find returns the lemma that a word's contexts give, up to the given level, or else a guess.
func (t *Table) find(w *word, level int) string {
	if lemma := t.recall(w, level); lemma != "" {
		return lemma
	}
	if lemmas, scores := t.guesser.guess(w, t.edits); len(lemmas) > 0 {
		return lemmas[slices.Index(scores, slices.Max(scores))]
	}
	return w.form
}

func (t *Table) recall(w *word, level int) string {
	for ; level >= 0; level-- {
		if e, ok := t.byContext[w.contexts[level]]; ok {
			if lemma := t.edits[e].apply(w.form, w.lower); lemma != "" {
				return lemma
			}
		}
	}
	return ""
}

// Forms returns the table for a language of which nothing is known: a lemma is the
// form, in small letters unless it is a name.
func Forms() Table {
	t := Table{edits: []edit{{lower: true}}, byContext: map[uint32]uint32{}}
	for _, upos := range strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON SCONJ VERB") {
		t.byContext[t.describe(&conllu.Word{Form: "A", UPOS: upos}).contexts[0]] = 0
	}
	return t
}

// An example is a distinct form, with its tags and lemma.
type example struct {
	word
	change edit
	edit   uint32 // its number
	count  int
}

// Learn returns the table for the lemmas in sentences, on top of what start
// knows. If they have none, it gives none.
func Learn(sentences []*conllu.Sentence, start Table) Table {
	t := Table{edits: slices.Clone(start.edits), byContext: map[uint32]uint32{}}
	maps.Copy(t.byContext, start.byContext)
	numbers := map[edit]uint32{}
	for i, e := range t.edits {
		numbers[e] = uint32(i)
	}
	number := func(e edit) uint32 {
		if _, ok := numbers[e]; !ok {
			numbers[e], t.edits = uint32(len(t.edits)), append(t.edits, e)
		}
		return numbers[e]
	}
	t.dotless = start.dotless || writesDotlessI(sentences)
	if t.dotless {
		number(dotlessI)
	}
	examples := t.collect(sentences, number)
	if len(examples) == 0 {
		return Table{}
	}
	first := 0
	if len(start.edits) == 0 || len(start.guesser.lemmas) > 0 {
		first, t.guesser = formLevel, learnGuesser(examples, start.guesser, number)
	}
	type choice struct{ context, edit uint32 }
	votes, winners := map[choice]int{}, map[uint32]choice{}
	for level := first; level < levels; level++ {
		clear(votes)
		clear(winners)
		for i := range examples {
			x := &examples[i]
			c := choice{x.contexts[level], x.edit}
			if level >= formLevel {
				votes[c] += x.count
			} else {
				votes[c]++ // unknown words resemble rare ones, so each form counts once
			}
			if best, ok := winners[c.context]; !ok || votes[c] > votes[best] {
				winners[c.context] = c
			}
		}
		for i := range examples {
			x := &examples[i]
			best := winners[x.contexts[level]]
			if lemma := t.edits[best.edit].apply(x.form, x.lower); lemma != "" && (level == formLevel || lemma != t.find(&x.word, level)) {
				t.byContext[best.context] = best.edit
			}
		}
	}
	return t
}

// collect returns the examples in sentences.
func (t *Table) collect(sentences []*conllu.Sentence, number func(edit) uint32) []example {
	var examples []example
	seen := map[hash.Key]int{}
	for _, s := range sentences {
		for i := range s.Words {
			w := &s.Words[i]
			if w.Lemma == "" || max(len(w.Form), len(w.Lemma)) > longestForm {
				continue
			}
			key := hash.Key(0).Text(w.Form).Text(w.Lemma).Text(w.UPOS).Text(w.XPOS).Text(w.Feats)
			if _, ok := seen[key]; !ok {
				d := t.describe(w)
				e := between(&d, w.Lemma)
				seen[key], examples = len(examples), append(examples, example{word: d, change: e, edit: number(e)})
			}
			examples[seen[key]].count++
		}
	}
	return examples
}

// Code writes or reads the table.
func (t *Table) Code(c *codec.Codec) {
	codec.List(c, &t.edits, func(c *codec.Codec, e *edit) {
		codec.Bool(c, &e.lower)
		for _, s := range []*string{&e.cutFront, &e.addFront, &e.cutBack, &e.addBack} {
			codec.String(c, s)
		}
	})
	codec.Map(c, &t.byContext, func(c *codec.Codec, e *uint32) {
		codec.Number(c, e)
		c.Require(int64(*e) < int64(len(t.edits)))
	})
	if c.Reading() {
		t.dotless = slices.Contains(t.edits, dotlessI)
	}
}

// CodeGuesser writes or reads what a model of format 1 lacks.
func (t *Table) CodeGuesser(c *codec.Codec) { t.guesser.code(c, len(t.edits)) }
