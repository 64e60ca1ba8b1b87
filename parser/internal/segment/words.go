package segment

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"

	"rehang/parser/internal/hash"
)

// A cut is what ends at a gap between characters.
type cut uint8

const (
	noCut    cut = iota
	innerCut     // a word, within a multiword token
	tokenCut
)

// A chunk is a run of characters between spaces.
type chunk struct {
	start, end int
	address    bool // it looks like a URL or an e-mail address
}

// joiner binds the characters on both sides of it.
const joiner = '\u200d'

// cutWords finds the tokens and their words, asking decide about each doubtful gap.
func (p *passage) cutWords(decide func(at int, g gap) cut) {
	p.tokens = make([]token, 0, len(p.runes)/4+1)
	word := 0 // where the current one began
	for start := 0; start < len(p.runes); {
		c, first := p.chunkAt(start)
		for at := c.start; at < c.end; at = max(at+1, first) {
			kind := tokenCut
			switch r := p.rules[at]; {
			case at == c.start && (at == 0 || !p.maySpan(at)):
			case r&bound != 0 || at > c.start && p.withinLetter(at):
				continue
			case r&parted != 0:
			default:
				var settled bool
				if at > c.start {
					kind, settled = p.foregone(at)
				}
				if !settled {
					kind = decide(at, p.wordGap(c, word, at))
				}
			}
			switch kind {
			case noCut:
				continue
			case innerCut:
				t := &p.tokens[len(p.tokens)-1]
				t.inner = append(t.inner, at)
			case tokenCut:
				if at > c.start {
					p.tokens[len(p.tokens)-1].end = at
				}
				p.tokens = append(p.tokens, token{start: at})
			}
			word = at
		}
		p.tokens[len(p.tokens)-1].end, start = c.end, c.end+1
	}
}

// chunkAt returns the chunk that begins at start, with its rules marked, and the first gap in it that
// needs deciding. Most chunks are a known word that was never cut, perhaps with a comma or a stop after it.
func (p *passage) chunkAt(start int) (c chunk, first int) {
	c = chunk{start: start, end: start + 1}
	for c.end < len(p.runes) && p.runes[c.end] != ' ' {
		c.end++
	}
	end := start // of the letters
	for end < c.end && p.kinds[end].isLetter() && p.kinds[end].isSpaced() {
		end++
	}
	if end == start || end < c.end-1 || end < c.end && (p.runes[end] != ',' && p.runes[end] != '.' || p.asksEverywhere()) {
		text := p.slice(c.start, c.end)
		c.address = strings.Contains(text, "://") || strings.Contains(text, "www.") || strings.Index(text, "@") > 0
		p.protect(c)
		it := words.FromString(text)
		p.applyRule(wordRule, start, it.Next, it.Start)
		return c, start + 1
	}
	p.rules[start] |= wordRule
	p.rules[end] |= wordRule
	if p.runeAt(end) == ',' {
		p.rules[end] |= parted
	}
	if len(p.lexicon) == 0 || p.lexicon[p.key(start, end).Short()]&(p.known|seenCut) == p.known {
		return c, end
	}
	return c, start + 1
}

// withinLetter reports whether a cut would part a mark or a joiner from its letter. A
// treebank may cut before a vowel sign that has a width of its own.
func (p *passage) withinLetter(at int) bool {
	return p.rules[at]&inLetter != 0 && (len(p.lexicon) == 0 || !unicode.Is(unicode.Mc, p.runes[at])) || p.runes[at-1] == joiner
}

// foregone returns the cut at a gap in a chunk, unless a classifier is to be asked. Most
// languages cut between letters in few places or none.
func (p *passage) foregone(at int) (_ cut, ok bool) {
	left, right := p.kinds[at-1], p.kinds[at]
	switch {
	case p.runes[at-1] != p.runes[at] && (p.standsAlone(at-1, right) || p.standsAlone(at, left)):
		return tokenCut, true
	case len(p.lexicon) == 0:
		return p.foregoneInAnyLanguage(at)
	case !left.isLetter() || !right.isLetter() || left.isUnspaced() || right.isUnspaced():
		return noCut, false
	}
	return noCut, !p.asksEverywhere() && !p.dense && !p.doubts.has(p.joint(at, -2)) && !p.doubts.has(p.joint(at, 0))
}

// standsAlone reports whether a character is punctuation of or beside Chinese or Japanese
// writing, which no space parts from its neighbour, and no treebank joins to it.
func (p *passage) standsAlone(at int, neighbour kind) bool {
	k := p.kinds[at]
	return terminal <= k && k <= closing && (isWide(p.runes[at]) && p.runes[at] != '．' || ideograph <= neighbour && neighbour <= katakana && p.runes[at] != '.')
}

// foregoneInAnyLanguage is foregone for the prior alone. Where treebanks differ, as over
// hyphens, to follow one habit throughout serves an annotator better than to guess each time.
func (p *passage) foregoneInAnyLanguage(at int) (_ cut, ok bool) {
	left, right := p.kinds[at-1], p.kinds[at]
	joins := func(mark rune, at int) bool {
		return p.runes[at] == mark && p.kindAt(at-1).isSpaced() && p.kindAt(at+1).isLetter()
	}
	listed, _ := p.abbreviationBefore(at)
	switch {
	case left == unspacedLetter && right == left:
		return noCut, false
	case left.isLetter() && right.isLetter() && (left.isSpaced() || right.isSpaced() || p.rules[at]&wordRule == 0):
		return noCut, left.isSpaced() == right.isSpaced()
	case left.isLetter() && right.isLetter(): // a word of each ideograph, which is right for Classical Chinese
		return tokenCut, true
	case left != right && (left == opening || left == closing || right == opening || right == closing):
		return tokenCut, true
	}
	return noCut, joins('-', at) || joins('-', at-1) || joins('\'', at) || listed >= title
}

// maySpan reports whether a word may hold the space before a chunk.
func (p *passage) maySpan(at int) bool {
	if p.asksEverywhere() {
		return p.spaced
	}
	return p.doubts.has(p.spaceBefore(at))
}

// joint is the key in doubts of the two letters that begin at an offset from a gap.
func (p *passage) joint(at, offset int) uint32 {
	return window(p.runes, at+offset, at+offset+2).Add(uint64(offset)).Short()
}

// spaceBefore is the key in doubts of what stands on either side of the space before a chunk.
func (p *passage) spaceBefore(at int) uint32 {
	return hash.Key(p.kindAt(at - 2)).Add(uint64(p.kinds[at])).Short()
}

// longestWord returns the length of the longest known word that begins at start.
func (p *passage) longestWord(start int) (length int) {
	if p.longest == nil {
		p.longest = make([]uint8, len(p.runes))
	} else if p.longest[start] > 0 {
		return int(p.longest[start]) - 1
	}
	var key hash.Key
	for i, r := range p.runes[start:min(start+12, len(p.runes))] {
		if r == ' ' && !p.spaced {
			break
		}
		if key = key.Add(uint64(r)); p.lexicon[key.Short()]&p.known != 0 {
			length = i + 1
		}
	}
	p.longest[start] = uint8(length + 1)
	return length
}

// wordGap describes the gap before the character at, in a word that began at word.
func (p *passage) wordGap(c chunk, word, at int) gap {
	if len(p.lexicon) > 0 {
		p.spellGap(c, word, at)
	}
	return p.gap(at, p.rules[at]&wordRule != 0, p.prior.words, func() { p.describeGap(c, word, at) })
}

// windows holds the hashes of the runs that begin from three characters before a gap to one
// after it, which share most of their work.
type windows [5][7]hash.Key

// fill hashes the runs from each beginning up to its end, which is counted from the gap.
func (w *windows) fill(of []rune, at int, ends [5]int) {
	for i, end := range ends {
		for n, place := 1, at+i-3; place < at+end; n, place = n+1, place+1 {
			var r rune
			if uint(place) < uint(len(of)) {
				r = of[place]
			}
			w[i][n] = w[i][n-1].Add(uint64(r))
		}
	}
}

func (w *windows) between(from, to int) hash.Key { return w[from+3][to-from] }

// spellGap adds the features that rest on one language's letters and words.
func (p *passage) spellGap(c chunk, word, at int) {
	var nearChars, nearClasses windows
	nearChars.fill(p.runes, at, [...]int{1, 2, 2, 4, 3})
	nearClasses.fill(p.classes, at, [...]int{3, 2, 3, 3, 1})
	chars, classes := nearChars.between, nearClasses.between
	for _, w := range [...][2]int{
		{-1, 0}, {0, 1}, {-2, -1}, {1, 2},
		{-2, 0}, {-1, 1}, {0, 2}, {1, 3},
		{-3, 0}, {-2, 1}, {-1, 2}, {0, 3}, {-2, 2}, {-3, 1}, {0, 4},
	} {
		p.add(chars(w[0], w[1]))
	}
	for _, w := range [...][2]int{{-1, 1}, {-2, 1}, {-1, 2}, {-2, 2}, {-1, 3}, {-3, 3}} {
		p.add(classes(w[0], w[1]))
	}
	p.add(truth(chars(-1, 0) == chars(0, 1)), truth(chars(-2, -1) == chars(0, 1)), truth(chars(-1, 0) == chars(1, 2)))

	// The word so far, the run of letters or digits that follows, and the rest of the chunk.
	end := min(c.end, at+longestKey)
	run := at + 1
	for run < end && (isLetter(p.classes[run]) || p.classes[run] == digit) {
		run++
	}
	left, leftShape, rightShape := p.key(word, at), p.shape(word, at), p.shape(at, end)
	length := hash.Key(min(at-word, 6))
	p.add(left)
	p.add(left, chars(0, 1))
	p.add(left, p.key(at, run))
	p.add(left, classes(0, 3))
	p.add(p.key(at, run))
	p.add(p.key(at, end))
	p.add(chars(-1, 0), p.key(at, run))
	p.add(leftShape, classes(0, 2))
	p.add(leftShape, rightShape)
	p.add(leftShape, length, classes(0, 3))
	p.add(classes(-1, 0), rightShape)
	p.add(truth(c.address), classes(-1, 1), truth(at == c.end-1))
	p.add(truth(c.address), truth(at >= c.end-2))

	// Known words that end here, go on past here, or begin here.
	isKnown := func(start, end int) hash.Key { return truth(p.lexicon[p.key(start, end).Short()]&p.known != 0) }
	ends, beyond, next := isKnown(word, at), hash.Key(min(max(word+p.longestWord(word)-at, 0), 4)), hash.Key(min(p.longestWord(at), 5))
	across := hash.Key(min(p.longestWord(at-1), 5))
	p.add(ends, beyond, next, classes(-1, 1))
	p.add(ends, length, beyond, classes(-1, 1))
	p.add(ends, length, next, across, classes(-1, 1))
	p.add(ends, isKnown(at, end), isKnown(word, end), classes(-1, 1))
	p.add(ends, beyond, chars(0, 1))
	p.add(ends, p.key(at, end))
	p.add(next, across, chars(-1, 0))
	p.add(hash.Key(p.lexicon[left.Short()]>>tagShift)*ends, p.key(at, run))
	p.add(hash.Key(p.rules[at] & wordRule))
}
