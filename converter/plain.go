package converter

import (
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
)

// This file applies the later stages to sentences that have no Penn tree.

var builtinLexicon = sync.OnceValue(func() lexicon {
	g, err := readGrammar(nil)
	if err != nil {
		panic(err) // the built-in rules are tested
	}
	lex, err := g.lexicon()
	if err != nil {
		panic(err)
	}
	return lex
})

var givenArc = step("given")

var sentences = sync.Pool{New: func() any { return new(sentence) }}

// load makes s the working form of a tree.
func (s *sentence) load(source *conllu.Sentence) error {
	if err := source.CheckTree(); err != nil {
		return err
	}
	s.words, s.gaps = append(s.words[:0], make([]word, len(source.Words)+1)...), s.gaps[:0]
	for i := range source.Words {
		w, given := &s.words[i+1], &source.Words[i]
		w.id, w.form, w.xpos, w.tag = i+1, given.Form, given.XPOS, plainTag(given.XPOS, lowered(given.Form))

		w.head, w.label, w.rule = &s.words[given.Head], given.Deprel, givenArc
	}
	s.link()
	return nil
}

// universalTags tells a UPOS from the coarse tags that older files have in its place.
var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")

// ToUD turns a tree of basic Stanford Dependencies, best with Penn tags as XPOS, into
// Universal Dependencies, in place. It sets HEAD and DEPREL, punctuation
// included. Where there is an XPOS it sets UPOS, the lemma and the features, but keeps any that
// is other than the converter gives in SD, since that is somebody's correction. It empties DEPS, whose
// labels would be stale. It returns the IDs of the words whose arcs it had to guess,
// because SD does not make the distinction.
//
// If s is not a tree, ToUD returns the error of CheckTree and changes nothing.
func ToUD(s *conllu.Sentence) (guessed []int, err error) {
	lex, work := builtinLexicon(), sentences.Get().(*sentence)
	defer sentences.Put(work)
	if err := work.load(s); err != nil {
		return nil, err
	}
	work.words[0].spelling = noSpelling
	for w := range work.all() {
		if w.xpos == "" {
			w.tag = likelyTag(w, s.Word(w.id).UPOS)
		}
		form := w.form
		for d := range w.deps() {
			if d.label == "goeswith" && d.id > w.id {
				form += d.form
			}
		}
		w.spell(lex.spell(form))
	}
	inSD := make([]conllu.Word, len(s.Words))
	for w := range work.all() {
		work.inflect(w, &inSD[w.id-1])
	}
	work.toUD(lex)
	work.conformUD()
	work.attachPunctuation()
	for w := range work.all() {
		out := s.Word(w.id)
		out.Head, out.Deprel, out.Deps = w.head.id, w.label, ""
		if w.xpos != "" {
			var now conllu.Word
			work.inflect(w, &now)
			was := &inSD[w.id-1]
			out.UPOS = choose(!slices.Contains(universalTags, out.UPOS) || out.UPOS == was.UPOS, now.UPOS, out.UPOS)
			out.Lemma = choose(out.Lemma == "" || out.Lemma == was.Lemma, now.Lemma, out.Lemma)
			out.Feats = choose(out.Feats == "" || out.Feats == was.Feats, now.Feats, out.Feats)
		}
		if w.guessed && w.label != "punct" {
			guessed = append(guessed, w.id)
		}
	}
	return guessed, nil
}

// PunctuationHeads returns the head of each word of s, in order, once the words
// labelled punct are attached as the UD guidelines ask: a pair of brackets or
// quotes to the head of what it encloses, a mark between conjuncts to the one
// after it, and any other mark to the head of the phrase that it sets off. It
// serves any language. Other words keep their heads, except that one which
// depends on punctuation moves up to the nearest word. The result is a tree,
// and s is not changed.
//
// If s is not a tree, the error is that of CheckTree.
func PunctuationHeads(s *conllu.Sentence) ([]int, error) {
	work := sentences.Get().(*sentence)
	defer sentences.Put(work)
	if err := work.load(s); err != nil {
		return nil, err
	}
	work.attachPunctuation()
	heads := make([]int, 0, len(s.Words))
	for w := range work.all() {
		heads = append(heads, w.head.id)
	}
	return heads, nil
}
