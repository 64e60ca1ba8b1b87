package segment

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/parser/internal/hash"
)

// Learn returns the segmenter for sentences, on top of what start knows or, if that is nothing,
// what is built in. It learns from those that say how they were spelled, by "# text" or SpaceAfter.
func Learn(sentences []*conllu.Sentence, start *Segmenter, rng *rand.Rand) *Segmenter {
	samples := samplesOf(sentences, rng)
	if len(samples) == 0 {
		return start
	}
	if start.isZero() {
		start = builtIn().startFor(sentences, samples)
	}
	s := start.extend(sentences, samples)
	words, inner, ends := s.lessonsOf(samples)
	s.words, s.sentences = words.learn(start.words, rng), ends.learn(start.sentences, rng)
	if slices.ContainsFunc(inner, func(l lesson) bool { return l.answer }) {
		s.inner = inner.learn(start.inner, rng)
	}
	return s
}

// extend returns a copy of s that also knows the words of sentences, and where they are cut.
func (s *Segmenter) extend(sentences []*conllu.Sentence, samples []*sample) *Segmenter {
	next := *s
	next.lexicon, next.expansions, next.doubts = map[uint32]entry{}, map[uint32][]string{}, make(keySet, keySetBytes)
	maps.Copy(next.lexicon, s.lexicon)
	maps.Copy(next.expansions, s.expansions)
	copy(next.doubts, s.doubts)
	next.learnWords(sentences)
	next.learnExpansions(sentences)
	for _, m := range samples {
		m.Segmenter, m.known = &next, seenTwice
		next.learnChunks(m)
	}
	next.learnDoubts(samples)
	return &next
}

// lessonsOf returns what each classifier is to learn.
func (s *Segmenter) lessonsOf(samples []*sample) (words, inner, ends lessons) {
	for _, m := range samples {
		m.cutWords(func(at int, g gap) cut {
			answer := m.cutAt(at)
			if !m.again {
				words.add(g, answer != noCut)
			}
			if !m.again && answer != noCut && !g.spaced {
				g.prior = 0
				inner.add(g, answer == innerCut)
			}
			return answer
		})
		m.cutSentences(func(at int, g gap) bool {
			ends.add(g, m.opensAt(at))
			// Two in five of the ends with no terminal are passed over, so that it learns to go on well from a miss.
			return m.opensAt(at) && (g.marked || len(ends)%10 >= 4)
		})
	}
	return words, inner, ends
}

// learnDoubts finds the sorts of gap at which a classifier is worth asking.
func (s *Segmenter) learnDoubts(samples []*sample) {
	// A sort is doubtful if one in rarest of its gaps is cut; every gap between letters is if one in denseAt is.
	const rarest, denseAt = 1000, 50
	votes, density, ends, bare := map[uint32]int{}, 0, 1, 0
	vote := func(yes bool, odds int) int { return odds*int(truth(yes)) - 1 }
	for _, m := range samples {
		m.tokens = nil
		for at, k := range m.kinds {
			isCut := m.cutAt(at) != noCut
			switch before := m.kindAt(at - 1); {
			case before == space:
				votes[m.spaceBefore(at)] += vote(!isCut, rarest)
			case before.isLetter() && k.isLetter() && k.isSpaced():
				votes[m.joint(at, -2)] += vote(isCut, rarest)
				votes[m.joint(at, 0)] += vote(isCut, rarest)
				density += vote(isCut, denseAt)
			}
			if m.cutAt(at) == tokenCut || at == 0 {
				m.tokens = append(m.tokens, token{start: at})
			}
			if k != space {
				m.tokens[len(m.tokens)-1].end = at + 1
			}
		}
		m.eachEnding(nil, func(e *ending, _ role) bool {
			opens := m.opensAt(m.tokens[e.token].start)
			votes[m.sortOfEnd(e)] += vote(opens, rarest)
			ends, bare = ends+int(truth(opens)), bare+int(truth(opens && m.kinds[e.mark] != terminal))
			return opens
		})
	}
	s.dense, s.bare = s.dense || density > 0, float32(bare)/float32(ends)
	for key, n := range votes {
		if n > 0 {
			s.doubts.put(key)
		}
	}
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
	for chunk := range strings.SplitSeq(m.text, " ") {
		if text := strings.TrimRight(chunk, ",."); len(text) > 1 && slices.Max(m.cuts[start+1:start+len(text)]) != noCut {
			if key := keyOf(text); s.lexicon[key] != 0 {
				s.lexicon[key] |= seenCut
			}
		}
		start += len(chunk) + 1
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
