package segment

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/parser/internal/hash"
)

const (
	// mostBytes of text are learned from. More would add little but time.
	mostBytes = 1 << 21
	// paragraphBytes is where a corpus that marks no paragraphs is cut into some.
	paragraphBytes = 1 << 14
)

// A sample is a paragraph of the treebank as running text, with the right answers.
type sample struct {
	text  []byte
	cuts  []cut  // by byte
	opens []bool // by byte: a sentence begins
}

// Learn returns the segmenter for sentences, on top of what start knows. It learns
// from those that say how they were spelled, by "# text" or SpaceAfter.
func Learn(sentences []*conllu.Sentence, start *Segmenter, rng *rand.Rand) *Segmenter {
	paragraphs := gather(sentences, opensParagraph)
	if len(paragraphs) == 0 {
		return start
	}
	s := &Segmenter{lexicon: map[uint32]entry{}, expansions: map[uint32][]string{}, spaced: start.spaced}
	maps.Copy(s.lexicon, start.lexicon)
	maps.Copy(s.expansions, start.expansions)
	s.learnWords(sentences)
	s.learnExpansions(sentences)
	for _, m := range paragraphs {
		s.learnChunks(m)
	}

	var words, inner, ends lessons
	learnEnds := func(m *sample, p *passage) {
		p.cutSentences(func(at int, g gap) bool {
			ends.add(g.features, g.prior, m.opens[p.offsets[at]])
			return m.opens[p.offsets[at]]
		})
	}
	for m, p := range s.passages(paragraphs, rng) {
		p.cutWords(func(at int, g gap) cut {
			answer := m.cuts[p.offsets[at]]
			words.add(g.features, g.prior, answer != noCut)
			if answer != noCut && !g.spaced {
				inner.add(g.features, 0, answer == innerCut)
			}
			return answer
		})
		learnEnds(m, p)
	}
	// Text that has lost its paragraph breaks has ends that no paragraph shows, as after a heading.
	if unbroken := gather(sentences, func(*conllu.Sentence) bool { return false }); len(unbroken) < len(paragraphs)/2 {
		for m, p := range s.passages(unbroken, rng) {
			p.cutWords(func(at int, _ gap) cut { return m.cuts[p.offsets[at]] })
			learnEnds(m, p)
		}
	}
	s.words, s.sentences = words.learn(start.words, rng), ends.learn(start.sentences, rng)
	s.inner = start.inner
	if slices.ContainsFunc(inner, func(l lesson) bool { return l.answer }) {
		s.inner = inner.learn(start.inner, rng)
	}
	return s
}

// passages yields samples at random, up to mostBytes of them, each ready to be cut.
func (s *Segmenter) passages(samples []*sample, rng *rand.Rand) iter.Seq2[*sample, *passage] {
	return func(yield func(*sample, *passage) bool) {
		size := 0
		for _, i := range rng.Perm(len(samples)) {
			m := samples[i]
			size += len(m.text)
			if size > mostBytes || !yield(m, s.newPassage(string(m.text), seenTwice)) {
				return
			}
		}
	}
}

// gather joins sentences into paragraphs, and begins a new one at each that opens.
func gather(sentences []*conllu.Sentence, opens func(*conllu.Sentence) bool) []*sample {
	var paragraphs []*sample
	var m *sample
	for _, s := range sentences {
		spaces := spacing(s)
		if spaces == nil {
			m = nil
			continue
		}
		if m == nil || len(m.text) > paragraphBytes || opens(s) {
			m = new(sample)
			paragraphs = append(paragraphs, m)
		}
		start := len(m.text)
		for id, token := range s.Surface() {
			parts, kind := wordsOf(s, id), tokenCut
			if strings.Join(parts, "") != token.Form {
				parts = []string{token.Form}
			}
			for _, part := range parts {
				m.write(strings.Join(strings.Fields(part), " "), kind)
				kind = innerCut
			}
			if spaces[0] {
				m.write(" ", noCut)
			}
			spaces = spaces[1:]
		}
		if start < len(m.text) {
			m.opens[start] = true
		}
	}
	for _, m := range paragraphs {
		m.text = bytes.TrimSuffix(m.text, []byte(" "))
	}
	return paragraphs
}

func opensParagraph(s *conllu.Sentence) bool {
	_, newDoc := s.NewDoc()
	return newDoc || slices.ContainsFunc(s.Comments, func(comment string) bool { return strings.HasPrefix(comment, "# newpar") })
}

// write adds text, which begins with the given cut. It never doubles a space.
func (m *sample) write(text string, kind cut) {
	if text == "" || text == " " && (len(m.text) == 0 || m.text[len(m.text)-1] == ' ') {
		return
	}
	m.text = append(m.text, text...)
	m.cuts = append(append(m.cuts, kind), make([]cut, len(text)-1)...)
	m.opens = append(m.opens, make([]bool, len(text))...)
}

// wordsOf returns the forms of a multiword token's words, and nothing for another token.
func wordsOf(s *conllu.Sentence, id conllu.RowID) (forms []string) {
	for word := id.Word; word <= id.Last; word++ {
		forms = append(forms, s.Word(word).Form)
	}
	return forms
}

// spacing reports for each token whether a space follows, or nil if s does not say.
func spacing(s *conllu.Sentence) []bool {
	var marked, written []bool
	rest, fits := s.Meta("text")
	for _, token := range s.Surface() {
		after, found := strings.CutPrefix(rest, token.Form)
		rest, fits = strings.TrimLeftFunc(after, unicode.IsSpace), fits && found
		marked = append(marked, token.SpaceAfter())
		written = append(written, len(rest) < len(after) || rest == "" && token.SpaceAfter())
	}
	switch {
	case fits:
		return written
	case slices.Contains(marked, false):
		return marked
	}
	return nil
}

// learnWords enters the words of sentences in the lexicon.
func (s *Segmenter) learnWords(sentences []*conllu.Sentence) {
	type tally struct {
		count, lower, verb int // the last two are votes for, less votes against
		tag                string
		lead               int // of tag, in a majority vote (Boyer and Moore)
	}
	vote := func(b bool) int { return 2*int(truth(b)) - 1 }
	tallies, words, spaced := map[uint32]tally{}, 0, 0
	for _, sentence := range sentences {
		for i := range sentence.Words {
			w := &sentence.Words[i]
			key, tag := keyOf(w.Form), cmp.Or(w.XPOS, w.UPOS)
			t := tallies[key]
			if first, _ := utf8.DecodeRuneInString(w.Form); i > 0 {
				t.lower += vote(!unicode.IsUpper(first))
			}
			if t.lead == 0 {
				t.tag = tag
			}
			t.count, t.lead, t.verb = t.count+1, t.lead+vote(tag == t.tag), t.verb+vote(w.UPOS == "VERB" || w.UPOS == "AUX")
			tallies[key] = t
			words, spaced = words+1, spaced+int(truth(strings.ContainsFunc(w.Form, unicode.IsSpace)))
		}
	}
	s.spaced = s.spaced || spaced > words/2000
	for key, t := range tallies {
		if s.lexicon[key]&seenOnce != 0 { // the old weights rest on the old entry
			s.lexicon[key] |= seenTwice
			continue
		}
		s.lexicon[key] |= seenOnce | seenTwice*entry(truth(t.count > 1)) |
			oftenLower*entry(truth(t.lower >= 0)) | oftenVerb*entry(truth(t.verb > 0)) |
			entry(hash.Key(0).Text(t.tag).Short()>>16)<<tagShift
	}
}

// learnChunks marks the known words that a paragraph cuts up.
func (s *Segmenter) learnChunks(m *sample) {
	start := 0
	for text := range strings.SplitSeq(string(m.text), " ") {
		if len(text) > 1 && slices.Max(m.cuts[start+1:start+len(text)]) != noCut {
			if key := keyOf(text); s.lexicon[key] != 0 {
				s.lexicon[key] |= seenCut
			}
		}
		start += len(text) + 1
	}
}

// learnExpansions lists the tokens that mostly stand for words spelled otherwise.
func (s *Segmenter) learnExpansions(sentences []*conllu.Sentence) {
	type reading struct {
		token uint32
		words string // joined by tabs; "" for a token that needs no list
	}
	counts, best := map[reading]int{}, map[uint32]reading{}
	for _, sentence := range sentences {
		for id, token := range sentence.Surface() {
			r := reading{token: keyOf(token.Form)}
			if forms := wordsOf(sentence, id); len(forms) > 1 && strings.Join(forms, "") != token.Form {
				r.words = strings.ToLower(strings.Join(forms, "\t"))
			}
			counts[r]++
			if counts[r] > counts[best[r.token]] {
				best[r.token] = r
			}
		}
	}
	for key, r := range best {
		delete(s.expansions, key)
		if r.words != "" {
			s.expansions[key] = strings.Split(r.words, "\t")
		}
	}
}
