package segment

import (
	"strings"

	"rehang/parser/internal/hash"
)

// The features in this file name no letter and no word, so that what they are
// worth in some languages holds for others.

// sign is a character as these features see it: the kind of a letter or digit, and a
// mark itself. The rarer terminals are all one, so that any script's are known.
func (p *passage) sign(at int) hash.Key {
	switch k, r := p.kindAt(at), p.runeAt(at); {
	case k == terminal && !strings.ContainsRune(".?!…", r), k == quote && r != '\'', k == opening, k == closing, k == emoji, k <= unspacedLetter:
		return hash.Key(k)
	case k == pause && strings.ContainsRune("،，、､፣", r):
		return ','
	default:
		return hash.Key(r)
	}
}

func (p *passage) signs(start, end int) (key hash.Key) {
	for at := start; at < end; at++ {
		key = key.Add(uint64(p.sign(at)))
	}
	return key
}

// outline hashes the signs from start to end, each run counting once.
func (p *passage) outline(start, end int) (key hash.Key) {
	for at := start; at < end; at++ {
		if at == start || p.classes[at] != p.classes[at-1] {
			key = key.Add(uint64(p.sign(at)))
		}
	}
	return key
}

// A term is a run of letters and digits, perhaps of none, with what the survey knows of it.
type term struct {
	*use
	look   hash.Key // its first and last kinds, and whether it lacks a vowel
	length hash.Key
}

func (p *passage) term(start, end int) term {
	if start == end {
		return term{use: &p.survey.uses[0]}
	}
	voiceless := p.kinds[end-1] <= small && !strings.ContainsFunc(p.slice(start, end), mayBeVowel)
	look := hash.Key(p.kinds[start])<<8 | hash.Key(p.kinds[end-1])<<1 | truth(voiceless)
	return term{p.survey.of(p.key(start, end)), look, hash.Key(min(end-start, 6))}
}

// mayBeVowel is false of the plain consonants of the Latin and Cyrillic alphabets.
func mayBeVowel(r rune) bool {
	if r < 0x80 {
		return strings.IndexByte("aeiouy", byte(r|0x20)) >= 0
	}
	return !strings.ContainsRune("бвгджзклмнпрстфхцчшщčšž", fold(r))
}

// stops sums up the evidence that a term is an abbreviation.
func (t term) stops() hash.Key {
	return min(few(t.stopped), 3)<<8 | min(few(t.count-t.stopped), 2)<<4 | truth(t.wentOn > 0)
}

// casing sums up the evidence that a term has a capital only when it opens a sentence.
func (t term) casing() hash.Key {
	return min(few(t.small), 3)<<8 | min(few(t.named), 2)<<4 | min(few(t.opens), 2)
}

// describeGap adds the features of the gap before the character at, in a word that began at word.
func (p *passage) describeGap(c chunk, word, at int) {
	around := window(p.kinds, at-1, at+1)
	p.add(around, hash.Key(p.rules[at]&wordRule))
	switch left, right := p.kinds[at-1], p.kinds[at]; {
	case left.isUnspaced() && right.isUnspaced():
		p.describeUnspaced(word, at, around)
	case left.isLetter() && right.isLetter():
		p.describeWithinTerm(word, at)
	default:
		p.describeMark(c, word, at)
	}
}

// describeUnspaced tells how closely the characters on either side of a gap keep together.
func (p *passage) describeUnspaced(word, at int, around hash.Key) {
	gram := func(from, to int) int32 { return p.survey.grams[window(p.runes, at+from, at+to).Short()] }
	a, b, ab := gram(-1, 0), gram(0, 1), gram(-1, 1)
	before, after := gram(-2, 0), gram(0, 2)
	length, often := hash.Key(min(at-word, 6)), few(ab)
	chance := min(scale(int(ab)*int(p.survey.terms)/max(int(a)*int(b), 1)), 10)
	compare := func(n int32) hash.Key { return truth(n > ab) + 2*truth(n < ab) }
	p.add(around, length)
	p.add(window(p.kinds, at-2, at+2), length)
	p.add(around, often, chance)
	p.add(around, often, share(ab, a), share(ab, b))
	p.add(around, length, compare(before), compare(after))
	p.add(around, few(before), share(gram(-2, 1), before))
	p.add(around, few(after), share(gram(-1, 2), after))
	p.add(around, length, rarity(a, p.survey.terms))
	p.add(around, length, rarity(b, p.survey.terms))
	p.add(around, length, truth(p.rules[at-1]&inLetter != 0), truth(p.rules[at+1]&inLetter != 0))
}

// describeWithinTerm tells whether the text has the parts of a term by themselves.
func (p *passage) describeWithinTerm(word, at int) {
	start, end := p.termStart(at), p.termEnd(at)
	word = max(word, start)
	left, right, whole := p.term(word, at), p.term(at, end), p.term(word, end)
	p.add(left.length, right.length, truth(word == start))
	p.add(left.length, right.length, few(right.count), truth(right.count >= whole.count))
	p.add(left.length, right.length, few(left.count), truth(left.count >= whole.count))
	p.add(min(left.length, 2), truth(right.count > 0), few(whole.count), p.key(at-1, at))
	p.add(min(right.length, 3), truth(left.count > 0), few(whole.count), p.key(at, min(at+2, end)))
}

// describeMark is for a gap beside a mark, or between a letter and a digit.
func (p *passage) describeMark(c chunk, word, at int) {
	mark, after := at, at+1
	if p.kinds[at].inWord() {
		mark, after = at-int(truth(!p.kinds[at-1].inWord())), at
	}
	left, right := p.term(p.termStart(mark), mark), p.term(after, p.termEnd(after))
	pair, next := p.signs(at-1, at+1), hash.Key(p.kindAt(p.nextWord(after)))
	sofar, rest := p.outline(max(word, at-8), at), p.outline(at, min(c.end, at+8))
	which := p.sign(mark).Add(uint64(at - mark)).Add(uint64(truth(right.length > 0))).Add(uint64(truth(word == mark)))
	p.add(pair, truth(p.runes[at] == p.runes[at-1]), truth(word == at-1))
	p.add(p.signs(at-2, at+2))
	p.add(sofar, p.signs(at, at+2))
	p.add(sofar, rest, truth(word == c.start))
	p.add(p.sign(at-1), rest, next)
	p.add(which, left.look, left.length, right.look)
	p.add(which, left.length, right.length)
	switch {
	case p.runes[mark] == '.':
		listed, _ := p.abbreviationBefore(mark)
		which = which.Add(uint64(truth(left.look>>8 == hash.Key(numeral))))
		start := p.nextWord(after)
		following := p.term(start, p.termEnd(start))
		p.add(which, hash.Key(listed), next)
		p.add(which, left.stops(), left.length)
		p.add(which, left.stops(), next)
		p.add(which, left.look, left.length, next)
		p.add(which, p.sign(after), next, share(p.survey.all.wentOn, p.survey.all.stopped))
		p.add(which, min(left.length, 4), next, following.casing())
		p.add(which, next, share(p.survey.numbers.wentOn, p.survey.numbers.stopped))
	case left.length > 0 && right.length > 0:
		p.turn += 10
		p.add(which, left.length, truth(p.runes[mark-1] < 0x250), truth(mayBeVowel(p.runes[mark-1])), truth(mayBeVowel(p.runes[after]) || p.runes[after] == 'h'))
		p.add(which, left.length, few(left.leads), truth(left.alone() > 0), truth(right.alone() > 0))
		p.add(which, right.length, few(right.trails), truth(left.alone() > 0), truth(right.alone() > 0))
		p.add(which, min(left.length, 4), few(left.leads), share(left.leads, left.count), few(right.trails))
		p.add(which, min(right.length, 4), few(right.trails), share(right.trails, right.count), few(left.leads))
	}
}

// describeEnd adds the features of a gap between tokens, where a sentence may end.
func (p *passage) describeEnd(e *ending) {
	s, at := p.survey, p.tokens[e.token].start
	wordEnd := e.mark + 1
	for wordEnd > e.mark-4 && wordEnd > 0 && !p.kinds[wordEnd-1].inWord() {
		wordEnd--
	}
	start := p.nextWord(at)
	before, after := p.term(p.termStart(wordEnd), wordEnd), p.term(start, p.termEnd(start))
	next := hash.Key(p.kindAt(start))
	mark := p.sign(e.mark).Add(uint64(truth(p.runeAt(e.mark-1) == p.runes[e.mark] && !p.kinds[e.mark].inWord())))
	both := mark.Add(uint64(next))
	spaced, closed := truth(p.runes[at-1] == ' '), truth(e.closed)
	length, ahead := scale(e.length), scale(e.ahead)
	density := rarity(s.terminals, s.terms)

	p.add(hash.Key(p.kinds[e.mark]), next, spaced)
	p.add(both, spaced, closed)
	p.add(both, p.signs(at, at+2), spaced, closed)
	p.add(both, p.signs(e.mark-2, e.mark))
	p.add(both, before.look, before.length)
	p.add(both, after.look, after.length)
	p.add(both, after.casing())
	p.add(both, min(before.length, 4), before.look, truth(after.small > 0), truth(after.named > 0))
	p.add(both, length)
	p.add(mark, min(length, 3), before.look)
	p.add(both, ahead, closed)
	p.add(both, hash.Key(e.opener), truth(s.isCareless()))
	p.add(both, truth(e.brackets > 0), truth(e.quotes > 0), closed)
	p.add(mark, truth(e.brackets > 0), min(scale(e.toClose), 5))
	p.add(both, density)
	p.add(both, p.sign(p.termEnd(start)), min(after.length, 3), p.outline(min(p.termEnd(start), len(p.runes)), min(p.termEnd(start)+3, len(p.runes))))
	if p.kinds[e.mark].inWord() {
		p.add(both, after.casing(), rarity(s.all.named, s.all.count))
		p.add(both, before.look, after.look, share(after.small, after.count), few(after.count), hash.Key(p.kindAt(p.nextWord(p.termEnd(start)))))
		p.add(both, length, before.look, truth(after.small > after.named))
		p.add(both, few(before.count), share(before.stopped, before.count), truth(after.small > after.named))
		p.add(both, few(after.count), share(after.opens, after.count))
		p.add(both, share(int32(e.capitals), int32(e.length)), min(length, 4), truth(after.small > after.named))
		return
	}
	// Whatever the mark is, this text may use it as others use a full stop.
	p.turn += 10
	u, isTerminal := s.of(p.key(e.mark, e.mark+1)), truth(p.kinds[e.mark] == terminal)
	p.add(isTerminal, next, few(u.count), share(u.opens, u.opens+u.small), share(u.count, u.count+s.terminals))
	p.add(isTerminal, next, rarity(u.count, s.terms), density)
	p.add(both, few(u.count), share(u.opens, u.opens+u.small))
	if p.runes[e.mark] == '.' {
		listed, _ := p.abbreviationBefore(e.mark)
		number := truth(p.kindAt(e.mark-1) == numeral)
		p.add(hash.Key(listed), next, truth(after.small > 0))
		p.add(number, before.stops(), before.length)
		p.add(number, before.stops(), next, truth(after.small > 0))
		p.add(number, next, share(s.all.wentOn, s.all.stopped), truth(before.length > 3))
		p.add(number, before.length, next, share(s.numbers.wentOn, s.numbers.stopped), truth(after.small > 0))
	}
}
