package segment

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// protect marks in a chunk what stays whole whatever a model has learned: addresses,
// handles, numbers and emoji.
func (p *passage) protect(c chunk) {
	if p.mayHoldAddress(c) {
		p.protectAddresses(c)
	}
	if r := p.runes[c.start]; (r == ':' || r == ';') && emoticon().MatchString(p.slice(c.start, c.end)) {
		p.keepWhole(c.start, c.end)
	}
	for at := c.start; at < c.end; at++ {
		switch r := p.runes[at]; {
		case p.rules[at]&bound != 0:
		case p.kinds[at] == emoji:
			p.keepWhole(at, p.emojiEnd(at))
		case p.classes[at] == digit:
			at = p.protectNumber(at) - 1
		case (r == '@' || r == '#') && !p.kindAt(at-1).isSpaced():
			p.protectHandle(at)
		}
	}
}

var emoticon = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[:;][-']?(?:\)+|\(+|[DPp])$`) })

// bind forbids any cut between start and end.
func (p *passage) bind(start, end int) {
	for at := start + 1; at < end; at++ {
		p.rules[at] |= bound
	}
}

// keepWhole makes one token of what lies from start to end. An ending that is
// joined on, as in "@kim's", is left to the model.
func (p *passage) keepWhole(start, end int) {
	p.bind(start, end)
	p.rules[start] |= parted
	if p.runeAt(end) != '\'' || !p.kindAt(end+1).isLetter() {
		p.rules[end] |= parted
	}
}

// emojiEnd returns the end of the sequence that begins at start (UTS #51).
func (p *passage) emojiEnd(start int) int {
	isFlag := func(at int) bool { return unicode.Is(unicode.Regional_Indicator, p.runeAt(at)) }
	end := start + 1
	if isFlag(start) && isFlag(end) {
		end++
	}
	for p.rules[end]&inLetter != 0 || p.runes[end-1] == joiner && p.kindAt(end) >= symbol {
		end++
	}
	return end
}

// protectNumber binds digits with the separators among them, as in 1,000.50 and
// 12:30, and returns their end. The commas of a list such as 1,2,3 are left to the model.
func (p *passage) protectNumber(start int) int {
	isDigit := func(at int) bool { return p.kindAt(at) == numeral && p.classes[at] == digit }
	var commas []int
	end := start + 1
	for ; isDigit(end) || isDigit(end+1) && strings.ContainsRune(".,:'٫٬．\u00a0", p.runeAt(end)); end++ {
		if p.runes[end] == ',' {
			commas = append(commas, end)
		}
	}
	if p.runeAt(end+1) != 0 && strings.ContainsRune("-/eh", p.runes[end]) {
		end += len(restOfNumber().FindString(p.slice(end, min(end+longestKey, len(p.runes)))))
	}
	if p.runeAt(start-1) == '.' && p.kindAt(start-2) <= space { // .5
		start--
	}
	p.bind(start, end)
	for i := 1; i < len(commas); i++ {
		if digits := commas[i] - commas[i-1] - 1; digits < 2 || digits > 3 {
			for _, at := range commas {
				p.rules[at] &^= bound
				p.rules[at+1] &^= bound
			}
			break
		}
	}
	return end
}

// restOfNumber matches what follows the first digits of 2024-01-15, 1/2/2024, 1e-5 and 14h30.
var restOfNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:-\d+){2,}|(?:/\d+){2}|[eE][-+]?\d+|h\d\d)\b`)
})

// protectHandle keeps a name after @, or a tag after #, with its sign.
func (p *passage) protectHandle(start int) {
	inName := func(at int) bool { return p.kindAt(at).isSpaced() || p.runeAt(at) == '_' }
	end := start + 1
	for inName(end) || p.runes[start] == '@' && end > start+1 && strings.ContainsRune(".-@", p.runeAt(end)) && inName(end+1) && p.kinds[end+1] != capital {
		end++
	}
	if slices.ContainsFunc(p.kinds[start:end], kind.isLetter) {
		p.keepWhole(start, end)
	}
}

// mayHoldAddress spares most chunks the search for one.
func (p *passage) mayHoldAddress(c chunk) bool {
	for at := c.start + 1; at < c.end-2; at++ {
		if r := p.runes[at]; r == '@' || r == '/' && p.classes[at-1] == digit && p.runes[c.start] != '0' && at-c.start > 6 ||
			r == ':' && p.runes[at+1] == '/' || r == '.' && p.kinds[at+1].isLetter() && p.kinds[at+2].inWord() {
			return true
		}
	}
	return false
}

// address matches an e-mail address, as its first group, or the start of one on the web.
// A host with no scheme is known by a common top-level domain, or by its path.
var address = sync.OnceValue(func() *regexp.Regexp {
	const (
		letter  = `\p{Latin}\p{Cyrillic}\p{Greek}\p{Mn}0-9`
		label   = `[` + letter + `][` + letter + `_-]*`
		domains = `[Cc]om|COM|[Oo]rg|ORG|net|edu|gov|mil|info|biz|io|eu|uk|ru|cn|jp|kr|br|fr|nl|pl|cz|ch|fi|ua|tr|au|nz|za|de|рф`
	)
	return regexp.MustCompile(`((?:mailto:)?[` + letter + `][` + letter + `._%+'=-]*@(?:` + label + `\.)+(?:[a-z]{2,}|[A-Z]{2,}|рф|[A-Z][a-z]+))` +
		`|[a-zA-Z][a-zA-Z0-9+]*://.|\b(?i:www)\d?\.\pL|(?:\b(?i:doi):|\b)10\.\d{4,}/.` +
		`|(?:` + label + `\.)+(?:[a-z]{2,}(?::\d+)?/[\w~#?]|(?:` + domains + `)(?:$|[^` + letter + `]))`)
})

func (p *passage) protectAddresses(c chunk) {
	for from := c.start; from < c.end; {
		found := address().FindStringSubmatchIndex(p.slice(from, c.end))
		if found == nil {
			return
		}
		place := func(offset int) int {
			at, _ := slices.BinarySearch(p.offsets, p.offsets[from]+int32(offset))
			return at
		}
		start, end := place(found[0]), place(found[1])
		if found[2] < 0 {
			end = p.webAddressEnd(start, c.end)
		}
		p.keepWhole(start, end)
		p.rules[start] |= inAddress
		from = end
	}
}

// webAddressEnd returns the end of the address that begins at start. It takes in
// brackets that are paired, and leaves out the punctuation of the sentence around it.
func (p *passage) webAddressEnd(start, limit int) int {
	end, depth, inPath := start+1, 0, false
	for at := end; at < limit; at++ {
		r, k, before := p.runes[at], p.kinds[at], p.runes[at-1]
		switch {
		case r == '(' || r == '[' || r == '{':
			if depth++; !inPath && before != '/' {
				return end
			}
		case k == closing && depth > 0 && r < unicode.MaxASCII:
			depth--
		case k == closing || k == emoji || k == quote && (r != '\'' || !inPath) || r == '<' || r == '>' || r > unicode.MaxASCII && !k.inWord() && r != '–':
			return end
		case k.isUnspaced() && !p.kinds[at-1].isUnspaced() && !strings.ContainsRune("/=#_(", before):
			return end
		case !inPath && (r == ',' || r == ';' || r == '!'):
			return end
		case r == '?' || r == '#' || r == '/' && before != ':' && p.runeAt(at-2) != ':':
			inPath = true
		}
		if depth == 0 && (k.inWord() || k == closing || strings.ContainsRune("/=_-~%+#", r)) {
			end = at + 1
		}
	}
	return end
}
