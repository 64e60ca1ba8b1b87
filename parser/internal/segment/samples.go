package segment

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
)

const (
	// mostBytes of text are learned from in each layout. More would add little but time.
	mostBytes = 1 << 21
	// paragraphBytes is where a corpus that marks no paragraphs is cut into some.
	paragraphBytes = 1 << 14
	// surveyBytes of a corpus make one text.
	surveyBytes = 1 << 17
)

// A sample is a paragraph of the treebank as running text, with the right answers.
type sample struct {
	spelling []byte
	cuts     []cut  // by byte
	opens    []bool // by byte: a sentence begins

	*passage      // with the survey of the text that it is part of
	again    bool // its words are in another sample too
}

// samplesOf lays sentences out in the ways that users' texts are: in the corpus's paragraphs;
// with the breaks lost, which shows ends that no paragraph does, as after a heading; and as
// texts so short that a survey tells little.
func samplesOf(sentences []*conllu.Sentence, rng *rand.Rand) []*sample {
	paragraphs := gather(sentences, opensParagraph)
	all := surveyed(paragraphs, surveyBytes, rng)
	if unbroken := gather(sentences, func(*conllu.Sentence) bool { return false }); len(unbroken) < len(paragraphs)/2 {
		for _, m := range surveyed(unbroken, surveyBytes, rng) {
			m.again, all = true, append(all, m)
		}
	}
	short := gather(sentences, func(s *conllu.Sentence) bool { return opensParagraph(s) || rng.IntN(5) == 0 })
	return append(all, surveyed(slices.DeleteFunc(short, func(*sample) bool { return rng.IntN(4) > 0 }), 0, rng)...)
}

// surveyed makes texts of about the given size from samples, and returns up to mostBytes of them at random.
func surveyed(samples []*sample, size int, rng *rand.Rand) (chosen []*sample) {
	var texts [][]*sample
	for first, end, length := 0, 1, 0; end <= len(samples); end++ {
		length += len(samples[end-1].spelling)
		if length > size || end == len(samples) {
			texts, first, length = append(texts, samples[first:end]), end, 0
		}
	}
	letters, total := new(alphabet), 0
	for _, i := range rng.Perm(len(texts)) {
		s := newSurvey()
		for _, m := range texts[i] {
			m.passage = newPassage(string(m.spelling), letters)
			s.add(m.passage)
			chosen, total = append(chosen, m), total+len(m.spelling)
		}
		if total > mostBytes {
			break
		}
	}
	return chosen
}

// cutAt and opensAt give the answers for the gap before a character.
func (m *sample) cutAt(at int) cut    { return m.cuts[m.offsets[at]] }
func (m *sample) opensAt(at int) bool { return m.opens[m.offsets[at]] }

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
		if m == nil || len(m.spelling) > paragraphBytes || opens(s) {
			m = new(sample)
			paragraphs = append(paragraphs, m)
		}
		start := len(m.spelling)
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
		if start < len(m.spelling) {
			m.opens[start] = true
		}
		// Thai and its like put a space between sentences, though a treebank may not record it.
		if last, _ := utf8.DecodeLastRune(m.spelling); kindOf(last) == unspacedLetter || kindOf(last) == attached && Unspaced(last) {
			m.write(" ", noCut)
		}
	}
	for _, m := range paragraphs {
		m.spelling = bytes.TrimSuffix(m.spelling, []byte(" "))
	}
	return slices.DeleteFunc(paragraphs, func(m *sample) bool { return len(m.spelling) == 0 })
}

func opensParagraph(s *conllu.Sentence) bool {
	_, newDoc := s.NewDoc()
	return newDoc || slices.ContainsFunc(s.Comments, func(comment string) bool { return strings.HasPrefix(comment, "# newpar") })
}

// write adds text, which begins with the given cut. It never doubles a space.
func (m *sample) write(text string, kind cut) {
	text = strings.ReplaceAll(text, string(WordBreak), "")
	if text == "" || text == " " && (len(m.spelling) == 0 || m.spelling[len(m.spelling)-1] == ' ') {
		return
	}
	m.spelling = append(m.spelling, text...)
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
