package segment

import (
	"math/bits"

	"rehang/parser/internal/hash"
)

// A survey is what a text shows of its own writing, with no annotation: which words
// keep to a full stop, which have a capital only after one, which marks come before
// capitals, and which characters keep together. Kiss and Strunk's Punkt (2006) finds
// abbreviations by the first two.
type survey struct {
	index map[uint32]int32 // of uses, by the key of a term or mark
	uses  []use            // the first is of what never came
	grams map[uint32]int32 // how often one, two or three characters of a script without spaces came

	terms, terminals int32 // a character of a script without spaces is a term
	all, numbers     use   // of the terms with letters, and of the others
	openings         int32 // of paragraphs, and after the full stop of a word too long and rare to be an abbreviation
	smallOpenings    int32 // those with a small letter
}

// A use counts where a term, which is a run of letters and digits, or a mark came.
type use struct {
	count         int32
	stopped       int32 // before a full stop
	wentOn        int32 // and then a small letter or a comma
	small         int32 // with a small letter; a mark, before one
	opens         int32 // with a capital at the start of a paragraph or after a terminal; a mark, before a capital
	named         int32 // with a capital after a word or comma
	leads, trails int32 // joined by an apostrophe or hyphen to the next term, or to the last
}

// mostUses bounds the memory of a survey, which then learns no new terms.
const mostUses = 1 << 17

func newSurvey() *survey {
	return &survey{index: map[uint32]int32{}, uses: make([]use, 1), grams: map[uint32]int32{}}
}

func (s *survey) of(key hash.Key) *use { return &s.uses[s.index[key.Short()]] }

func (s *survey) enter(key hash.Key) *use {
	i := s.index[key.Short()]
	if i == 0 {
		i, s.uses = int32(len(s.uses)), append(s.uses, use{})
		s.index[key.Short()] = i
	}
	return &s.uses[i]
}

// add surveys a passage, unless enough has been seen, and makes s its survey.
func (s *survey) add(p *passage) {
	p.survey = s
	if len(s.uses)+len(s.grams)/4 > mostUses || s.terms > 1<<24 {
		return
	}
	s.openings++
	s.smallOpenings += count(p.kindAt(0) == small && p.kindAt(p.termEnd(0)) == space)
	for at := 0; at < len(p.kinds); at++ {
		switch k := p.kinds[at]; {
		case k.isSpaced():
			end := p.termEnd(at)
			s.addTerm(p, at, end)
			at = end - 1
		case k.isUnspaced():
			s.terms++
			var key hash.Key
			for i := at; i < at+3 && p.kindAt(i).isUnspaced(); i++ {
				key = key.Add(uint64(p.runes[i]))
				s.grams[key.Short()]++
			}
		case k != space && !p.kindAt(at+1).isSpaced() && p.runeAt(at+1) != p.runes[at]:
			u, next := s.enter(p.key(at, at+1)), p.kindAt(p.nextWord(at))
			u.count, u.small, u.opens = u.count+1, u.small+count(next == small), u.opens+count(next == capital || next == edge)
			s.terminals += count(k == terminal)
		}
	}
}

func (s *survey) addTerm(p *passage, start, end int) {
	isJoint := func(at int) bool {
		return (p.runeAt(at) == '\'' || p.runeAt(at) == '-') && p.kindAt(at-1).inWord() && p.kindAt(at+1).inWord()
	}
	first, before := p.kinds[start], start-1
	for before > start-5 && p.kindAt(before) != edge && !p.kinds[before].inWord() && p.kinds[before] != terminal && p.kinds[before] != pause {
		before--
	}
	stopped := p.runeAt(end) == '.' && p.runeAt(end+1) != '.'
	this := use{
		count: 1, stopped: count(stopped),
		wentOn: count(stopped && (p.runeAt(end+1) == ',' || p.runeAt(end+1) == ' ' && p.kindAt(end+2) == small)),
		small:  count(first == small),
		opens:  count(first == capital && (p.kindAt(before) == edge || p.kindAt(before) == terminal)),
		named:  count(first == capital && before == start-2 && (p.kindAt(before).inWord() || p.runeAt(before) == ',')),
		leads:  count(isJoint(end)), trails: count(isJoint(start - 1)),
	}
	s.terms++
	u := s.enter(p.key(start, end))
	u.add(&this)
	if stop := end + int(truth(p.runeAt(end) == ' ')); end-start > 4 && u.count < 3 && p.runeAt(stop) == '.' && p.runeAt(stop+1) == ' ' {
		s.openings, s.smallOpenings = s.openings+1, s.smallOpenings+count(p.kindAt(stop+2) == small)
	}
	if first == numeral {
		s.numbers.add(&this)
	} else {
		s.all.add(&this)
	}
}

func (u *use) add(v *use) {
	u.count, u.stopped, u.wentOn, u.small = u.count+v.count, u.stopped+v.stopped, u.wentOn+v.wentOn, u.small+v.small
	u.opens, u.named, u.leads, u.trails = u.opens+v.opens, u.named+v.named, u.leads+v.leads, u.trails+v.trails
}

// isCareless reports whether the text shows that its sentences may open with small letters.
func (s *survey) isCareless() bool { return s.smallOpenings >= 4 && 30*s.smallOpenings > s.openings }

// alone counts the times that a term was joined to no other.
func (u *use) alone() int32 { return max(u.count-u.leads-u.trails, 0) }

func count(b bool) int32 { return int32(truth(b)) }

// scale turns a count into its order of magnitude.
func scale[T int | int32](n T) hash.Key { return hash.Key(bits.Len(uint(n))) }

// few is scale, for a count that says no more once it is 8.
func few(n int32) hash.Key { return min(scale(n), 4) }

// share tells a part of a whole in fifths, apart from none and all.
func share(part, whole int32) hash.Key {
	if part == 0 {
		return 0
	}
	return 1 + hash.Key(5*min(part, whole)/max(whole, 1))
}

// rarity is the order of magnitude of how many of the whole there are to one of the part.
func rarity(part, whole int32) hash.Key { return min(scale(whole/(part+1)), 9) }
