// Package segment cuts running text into sentences, tokens and words.
//
// Three logistic classifiers read a paragraph from left to right: one says
// whether a word ends between two characters, one whether that end lies inside a
// multiword token, and one whether a sentence ends between two tokens. Multiword
// tokens that are not just their words side by side, such as Spanish "del", come
// from a list. Each of these layers corrects the one before:
//
//   - A prior for any language, which is built in. Its features name no letter
//     and no word (general.go), and lean on a survey of the text itself (survey.go).
//   - What was learned of one language, for those that are built in (builtin.go).
//   - What is learned from the user's treebank (learn.go).
//
// Above them all stand a few fixed rules, for what stays whole (whole.go) and where no
// sentence ends (sentences.go). A model of format 1 has Unicode's rules (UAX #29) for its prior.
package segment

import (
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/internal/parallel"
	"rehang/parser/internal/hash"
)

// A Segmenter is what has been learned. Its zero value stands for the built-in ones.
type Segmenter struct {
	words, inner, sentences weights
	lexicon                 map[uint32]entry
	expansions              map[uint32][]string
	spaced                  bool // words may hold spaces, as in Vietnamese

	// The rest is not in format 1.
	prior  prior   // a copy, so that a model cuts alike in every release
	doubts keySet  // the unusual sorts of gap at which the treebank does cut
	bare   float32 // the share of its sentences that end in no terminal
	dense  bool    // any gap between letters is doubtful, as in Hebrew
}

// A keySet has a bit for each hash, and so holds a few keys that were never put in it.
type keySet []byte

const keySetBytes = 1 << 13

func (s keySet) has(key uint32) bool { return len(s) > 0 && s[key/8%keySetBytes]>>(key%8)&1 != 0 }
func (s keySet) put(key uint32)      { s[key/8%keySetBytes] |= 1 << (key % 8) }

// A prior is the weights of the general features in any language.
type prior struct{ words, sentences weights }

// isBlank is true of a prior that is still to be learned.
func (p *prior) isBlank() bool { return len(p.words) == 1 }

func (s *Segmenter) isZero() bool { return len(s.lexicon)+len(s.prior.words) == 0 }

// asksEverywhere is true of format 1, which did not record its doubts.
func (s *Segmenter) asksEverywhere() bool { return len(s.prior.words) == 0 }

// An entry is what is known of a lower-cased string. The high bits are a hash of
// its commonest tag.
type entry uint32

const (
	seenOnce  entry = 1 << iota // as a word
	seenTwice                   // which in training stands for "also in another place"
	seenCut                     // between spaces, and cut into words
	oftenLower
	oftenVerb
	tagShift = iota
)

// A Sentence is one that was found in a text.
type Sentence struct {
	*conllu.Sentence
	Start, End int // in bytes
}

// A Text is one that is being cut up, some paragraphs at a time.
type Text struct {
	segmenter *Segmenter
	language  string
	survey    *survey
}

// NewText begins a text. If s has learned nothing, the built-in segmenter for the language
// is used, which is told from the first paragraphs if its code is "" or not one of theirs.
func (s *Segmenter) NewText(language string) *Text { return &Text{s, language, newSurvey()} }

// Split cuts each paragraph, in which single spaces are the only white space outside numbers,
// into sentences; or, if whole, takes it to be one. The more it is given at once, the better it cuts.
func (t *Text) Split(paragraphs []string, whole bool) [][]Sentence {
	passages, workers := make([]*passage, len(paragraphs)), min(parallel.Cores(), len(paragraphs)/8+1)
	alphabets := make([]alphabet, workers)
	parallel.For(len(passages), workers, func(worker, i int) { passages[i] = newPassage(paragraphs[i], &alphabets[worker]) })
	for _, p := range passages {
		t.survey.add(p)
	}
	if t.segmenter.isZero() && len(passages) > 0 {
		t.segmenter = builtIn().segmenterFor(t.language, t.survey)
	}
	sentences := make([][]Sentence, len(passages))
	parallel.For(len(passages), workers, func(_, i int) { sentences[i], passages[i] = t.segmenter.split(passages[i], whole), nil })
	return sentences
}

func (s *Segmenter) split(p *passage, whole bool) (sentences []Sentence) {
	p.Segmenter = s
	p.cutWords(s.wordEnd)
	if !whole {
		p.cutSentences(s.sentenceEnds())
	}
	for first, end := 0, 1; first < len(p.tokens); end++ {
		if end == len(p.tokens) || p.tokens[end].opens {
			sentences, first = append(sentences, p.sentence(p.tokens[first:end])), end
		}
	}
	return sentences
}

func (s *Segmenter) wordEnd(_ int, g gap) cut {
	switch {
	case s.words.score(g.features)+g.prior <= 0:
		return noCut
	case !g.spaced && s.inner.score(g.features) > 0:
		return innerCut
	}
	return tokenCut
}

// sentenceEnds returns the judge of one paragraph's gaps. A false end spoils two sentences and is
// surprising where there is no terminal, so there it takes more to convince it. It takes less the
// barer the treebank is of terminals, and then less still with each end that it has probably
// passed over: where no gap is ever likely, it must still end a sentence now and then.
func (s *Segmenter) sentenceEnds() func(int, gap) bool {
	lean := s.bare * s.bare
	marked, unmarked := float32(0.55), 0.6-0.4*lean
	switch {
	case s.asksEverywhere():
		marked, unmarked, lean = 0.4, 0.4, 1
	case len(s.lexicon) == 0:
		marked = 0.33
	}
	var missed float32
	return func(_ int, g gap) bool {
		p := logistic(s.sentences.score(g.features) + g.prior)
		ends := p*(1+lean*missed) > unmarked || g.marked && p > marked
		missed += p
		if ends {
			missed = 0
		}
		return ends
	}
}

func (p *passage) sentence(tokens []token) Sentence {
	start, end := p.offsets[tokens[0].start], p.offsets[tokens[len(tokens)-1].end]
	s := &conllu.Sentence{Comments: []string{"# text = " + p.text[start:end]}, Words: make([]conllu.Word, 0, len(tokens))}
	for _, t := range tokens {
		surface := conllu.Word{Form: p.slice(t.start, t.end), Head: conllu.NoHead}
		if t.end < len(p.runes) && p.runes[t.end] != ' ' {
			surface.Misc = "SpaceAfter=No"
		}
		forms := p.forms(t)
		if len(forms) == 0 {
			s.Words = append(s.Words, surface)
			continue
		}
		s.Tokens = append(s.Tokens, conllu.Multiword{First: len(s.Words) + 1, Last: len(s.Words) + len(forms), Word: surface})
		for _, form := range forms {
			s.Words = append(s.Words, conllu.Word{Form: form, Head: conllu.NoHead})
		}
	}
	return Sentence{s, p.given(start), p.given(end)}
}

// forms returns the words of a multiword token, and nothing for another.
func (p *passage) forms(t token) (forms []string) {
	if len(p.expansions)+len(t.inner) == 0 {
		return nil
	}
	if listed := p.expansions[p.key(t.start, t.end).Short()]; len(listed) > 0 {
		forms = append(forms, listed...)
		if first, size := utf8.DecodeRuneInString(forms[0]); p.classes[t.start] == upper {
			forms[0] = string(unicode.ToTitle(first)) + forms[0][size:]
		}
		return forms
	}
	start := t.start
	for _, end := range t.inner {
		forms, start = append(forms, p.slice(start, end)), end
	}
	if len(forms) > 0 {
		forms = append(forms, p.slice(start, t.end))
	}
	return forms
}

// keyOf returns the key of a string in the lexicon.
func keyOf(text string) uint32 {
	var key hash.Key
	for _, r := range text {
		key = key.Add(uint64(fold(r)))
	}
	return key.Short()
}

// Code writes or reads the part of the segmenter that format 1 has.
func (s *Segmenter) Code(c *codec.Codec) {
	for _, w := range []*weights{&s.words, &s.inner, &s.sentences} {
		w.code(c)
	}
	codec.Map(c, &s.lexicon, codec.Number)
	codec.Map(c, &s.expansions, func(c *codec.Codec, forms *[]string) { codec.List(c, forms, codec.String) })
	codec.Bool(c, &s.spaced)
}

// CodeMore writes or reads the rest, which must come last, if there is any.
func (s *Segmenter) CodeMore(c *codec.Codec) {
	if c.More(!s.asksEverywhere()) {
		s.prior.code(c)
		s.codeDoubts(c)
	}
}

func (s *Segmenter) codeDoubts(c *codec.Codec) {
	codec.Bytes(c, (*[]byte)(&s.doubts))
	c.Require(len(s.doubts) == keySetBytes)
	codec.Float(c, &s.bare)
	codec.Bool(c, &s.dense)
}

func (p *prior) code(c *codec.Codec) {
	p.words.code(c)
	p.sentences.code(c)
}
