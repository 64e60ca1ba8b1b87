package segment

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/parser/internal/hash"
)

// WordBreak in a paragraph parts two words that have no space between them. It is in neither.
const WordBreak = '\u200b'

// A passage is a paragraph being cut up. Places in it count characters.
type passage struct {
	*Segmenter
	survey *survey
	known  entry // the bit that says a word is known

	text           string  // without its word breaks
	breaks         []int32 // where in it those were
	offsets        []int32 // of each character in text, and of the end
	runes, classes []rune  // folded
	kinds          []kind
	rules          []rule  // for the gap before each character
	longest        []uint8 // one more than longestWord, once that has been asked
	tokens         []token

	features []uint32
	turn     hash.Key // of the next feature
}

// A rule is what is known of a gap before any classifier is asked.
type rule uint8

const (
	wordRule     rule = 1 << iota // Unicode's rules begin a word here
	sentenceRule                  // or a sentence
	bound                         // no word can begin here
	parted                        // a token must
	inAddress                     // one begins here
	inLetter                      // the character belongs to the one before
)

type token struct {
	start, end int
	inner      []int // where its second and later words begin
	opens      bool  // a sentence
}

// A gap is a place where something may end, as a classifier sees it.
type gap struct {
	features []uint32 // until the next gap
	general  []uint32 // those of them that mean the same in every language
	prior    float32  // the log odds before a treebank's own weights are counted
	spaced   bool
	marked   bool // by a terminal
}

// ruleOdds is how sure Unicode's rules are taken to be.
const ruleOdds = 2

func newPassage(text string, a *alphabet) *passage {
	n := utf8.RuneCountInString(text)
	p := &passage{known: seenOnce, kinds: make([]kind, 0, n), rules: make([]rule, n+1)}
	room := make([]rune, 3*n+1)
	p.runes, p.classes, p.offsets = room[:0:n], room[n:n:2*n], room[2*n:2*n]
	const breakSize = len(string(WordBreak))
	for i, r := range text {
		at := len(p.runes)
		if r == WordBreak {
			p.rules[at], p.breaks = parted, append(p.breaks, int32(i-breakSize*len(p.breaks)))
			continue
		}
		c := a.lookUp(r)
		k := c.kind
		switch {
		case k == attached:
			k = p.attach(r)
		case r == ';' && p.followsGreek():
			k = terminal
		case r == ',' && at > 0 && p.runes[at-1] == ',' && p.kindAt(at-2) <= space: // typed for „
			k, p.kinds[at-1], p.rules[at] = quote, quote, bound
		}
		p.offsets, p.runes, p.classes, p.kinds = append(p.offsets, int32(i-breakSize*len(p.breaks))), append(p.runes, c.folded), append(p.classes, c.class), append(p.kinds, k)
	}
	if len(p.breaks) > 0 {
		text = strings.ReplaceAll(text, string(WordBreak), "")
	}
	p.text, p.offsets = text, append(p.offsets, int32(len(text)))
	return p
}

// attach returns the kind of the next character, which is a mark on the last, a joiner or the like.
func (p *passage) attach(r rune) kind {
	const asEmoji, keycap = '\ufe0f', '\u20e3'
	at := len(p.runes)
	if at == 0 || p.kinds[at-1] == space {
		return plainLetter
	}
	p.rules[at] = inLetter
	if r == keycap || r == asEmoji && !p.kinds[at-1].isLetter() {
		p.kinds[at-1] = emoji
	}
	return p.kinds[at-1]
}

// followsGreek reports whether the last letter, which is near, is Greek. There a semicolon is the question mark.
func (p *passage) followsGreek() bool {
	for at := len(p.runes) - 1; at >= max(len(p.runes)-8, 1); at-- {
		if p.kinds[at].isLetter() {
			return unicode.Is(unicode.Greek, p.runes[at]) && unicode.Is(unicode.Greek, p.runes[at-1])
		}
	}
	return false
}

func (p *passage) slice(start, end int) string { return p.text[p.offsets[start]:p.offsets[end]] }

// given turns an offset in the text into one in the paragraph as it was given.
func (p *passage) given(offset int32) int {
	before, _ := slices.BinarySearch(p.breaks, offset+1)
	return int(offset) + before*len(string(WordBreak))
}

// kindAt and runeAt allow for places beyond the passage.
func (p *passage) kindAt(at int) kind {
	if uint(at) < uint(len(p.kinds)) {
		return p.kinds[at]
	}
	return edge
}

func (p *passage) runeAt(at int) rune {
	if uint(at) < uint(len(p.runes)) {
		return p.runes[at]
	}
	return 0
}

// termStart returns where the letters and digits that reach up to end begin.
func (p *passage) termStart(end int) int {
	start := end
	for p.kindAt(start-1).isSpaced() && end-start < longestKey {
		start--
	}
	return start
}

// termEnd returns where the letters and digits that begin at start end.
func (p *passage) termEnd(start int) int {
	end := start
	for p.kindAt(end).isSpaced() && end-start < longestKey {
		end++
	}
	return end
}

// nextWord returns the place of the first letter or digit from start on, if only a few marks come before it.
func (p *passage) nextWord(start int) int {
	at := start
	for at < start+6 && at < len(p.kinds) && !p.kinds[at].inWord() {
		at++
	}
	return at
}

// window hashes what lies from start to end, with zeros beyond the passage.
func window[T rune | kind](of []T, start, end int) (key hash.Key) {
	for i := start; i < end; i++ {
		var r T
		if uint(i) < uint(len(of)) {
			r = of[i]
		}
		key = key.Add(uint64(r))
	}
	return key
}

// longestKey is the most characters that a feature looks at.
const longestKey = 40

// key hashes the characters from start to end, as keyOf does unless they are many.
func (p *passage) key(start, end int) hash.Key {
	return window(p.runes, max(start, end-longestKey), end)
}

// shape hashes the classes from start to end, each run counting once.
func (p *passage) shape(start, end int) (key hash.Key) {
	for i := max(start, end-longestKey); i < end; i++ {
		if i == start || p.classes[i] != p.classes[i-1] {
			key = key.Add(uint64(p.classes[i]))
		}
	}
	return key
}

// add appends a feature: the conjunction of some keys, told from others by its turn.
func (p *passage) add(keys ...hash.Key) {
	feature := p.turn
	for _, key := range keys {
		feature = feature.Add(uint64(key))
	}
	p.features, p.turn = append(p.features, feature.Short()), p.turn+1
}

// gap returns the features that have been added, and the general ones that describe
// then adds, and starts afresh. byRule says whether a plain rule would cut there.
func (p *passage) gap(at int, byRule bool, prior weights, describe func()) gap {
	g := gap{prior: -ruleOdds, spaced: p.runes[at-1] == ' '}
	if byRule {
		g.prior = ruleOdds
	}
	if own := len(p.features); len(prior) > 0 {
		const firstGeneral = 100
		p.turn = firstGeneral
		describe()
		g.general = p.features[own:]
		g.prior += prior.score(g.general)
	}
	g.features, p.features, p.turn = p.features, p.features[:0], 0
	return g
}

// applyRule marks the gaps at which Unicode's segments begin, in the text from start on.
func (p *passage) applyRule(by rule, start int, next func() bool, offset func() int) {
	base := int(p.offsets[start])
	for at := start; next(); p.rules[at] |= by {
		for int(p.offsets[at]) < base+offset() {
			at++
		}
	}
}

func truth(b bool) hash.Key {
	if b {
		return 1
	}
	return 0
}
