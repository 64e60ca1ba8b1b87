package segment

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"rehang/parser/internal/hash"
)

// longestSentence is the number of tokens after which a sentence is ended
// regardless. Text that runs on for so long is a list, or has no punctuation.
const longestSentence = 400

// An ending is a gap between tokens, with what is known of the sentence before it.
type ending struct {
	token  int  // the one after the gap
	mark   int  // the last character before it, closing quotes and brackets aside
	closed bool // some of those come between

	length, capitals int  // in tokens
	opener           kind // of the sentence's first letter or digit
	brackets, quotes int  // that are open
	toClose, ahead   int  // tokens up to the next closing bracket, and the next terminal
	clause
}

// cutSentences marks the tokens that open a sentence, asking decide about each doubtful gap.
func (p *passage) cutSentences(decide func(at int, g gap) bool) {
	var views []view
	if len(p.lexicon) > 0 {
		views = p.views()
	}
	if p.asksEverywhere() {
		it := sentences.FromString(p.text)
		p.applyRule(sentenceRule, 0, it.Next, it.Start)
	}
	ask := func(e *ending) bool {
		if views != nil {
			p.spellEnd(e, views)
		}
		at, last := p.tokens[e.token].start, p.tokens[e.token-1]
		marked := p.kinds[e.mark] == terminal
		byRule := marked
		if p.asksEverywhere() { // a word that kept its full stop is an abbreviation
			byRule = p.rules[at]&sentenceRule != 0 && (p.runes[last.end-1] != '.' || !isLetter(p.classes[last.start]))
		}
		g := p.gap(at, byRule, p.prior.sentences, func() { p.describeEnd(p.lookAhead(e)) })
		g.marked = marked
		return decide(at, g)
	}
	owed := false // the model ended a sentence before its closing quote
	p.eachEnding(views, func(e *ending, role role) (ends bool) {
		switch {
		case role == closes:
			owed = owed || p.asksEverywhere() && p.kinds[e.mark] == terminal && ask(e)
			return false
		case !p.mayEnd(e):
		case (owed || p.isForeignStop(e)) && p.kindAt(p.nextWord(p.tokens[e.token].start)) != small:
			ends = true
		case p.isDoubtfulEnd(e):
			ends = ask(e)
		}
		owed = false
		return ends
	})
}

// eachEnding goes through the gaps between tokens, but for those after an opening quote or
// bracket, and opens a sentence where ends says so. It is also told the role of the next token.
func (p *passage) eachEnding(views []view, ends func(*ending, role) bool) {
	var e ending
	var open enclosure
	last := noRole
	for i := range p.tokens {
		t, next := &p.tokens[i], open.roleOf(p, i)
		e.token, e.brackets, e.quotes = i, len(open.brackets), len(open.quotes)
		if i > 0 && (last != opens && ends(&e, next) || e.length >= longestSentence) {
			t.opens, e = true, ending{}
		}
		open.take(p, i, next)
		last, e.length, e.capitals = next, e.length+1, e.capitals+int(truth(p.kinds[t.start] == capital))
		if e.closed = next == closes && e.length > 1; !e.closed {
			e.mark = t.end - 1
		}
		if e.opener == edge && p.kinds[t.start].inWord() {
			e.opener = p.kinds[t.start]
		}
		if views != nil {
			e.take(&views[margin+i], p.runes[t.end-1])
		}
	}
}

// lookAhead fills in what an ending says of the tokens after it.
func (p *passage) lookAhead(e *ending) *ending {
	const far = 32
	e.ahead, e.toClose = far, far
	for n, t := range p.tokens[e.token:min(e.token+far, len(p.tokens))] {
		if k := p.kinds[t.end-1]; k == terminal {
			e.ahead = min(e.ahead, n)
		} else if k == closing {
			e.toClose = min(e.toClose, n)
		}
		if e.ahead < far && e.brackets == 0 {
			e.toClose = far
			break
		}
	}
	return e
}

// mayEnd applies the rules that no model overrides.
func (p *passage) mayEnd(e *ending) bool {
	t := p.tokens[e.token]
	next := p.kinds[t.start]
	switch {
	case next == pause || next == terminal && (t.end-t.start == 1 || p.runes[t.start-1] != ' '):
		return false
	case p.runes[t.start] == '«' && p.runes[e.mark] == ':' && p.kindAt(e.mark-1) == space: // as French brings in a quotation
		return false
	case p.runes[e.mark] != '.':
		// An address or a handle ends no sentence that plainly goes on.
		return next != small || p.rules[e.mark]&bound == 0 || p.rules[e.mark+1]&parted == 0
	}
	if whole, start := p.abbreviationBefore(p.termEnd(t.start)); whole != unlisted && start < e.mark { // within z.B.
		return false
	}
	listed, start := p.abbreviationBefore(e.mark)
	switch {
	case next == small && p.kindAt(e.mark-1) == numeral && e.mark-p.termStart(e.mark) <= 2: // an ordinal
		return false
	case next == small && (listed == unlisted || listed == numbering):
		// Text that opens sentences with small letters is another matter, and so is an ellipsis.
		return e.opener == small || p.survey.isCareless() || p.runeAt(e.mark-1) == '.'
	case next == small:
		return false
	case e.closed:
		return true
	case listed != leading && p.isInitial(e.mark) && next.isLetter():
		return p.isUsuallySmall(t)
	case p.kindAt(e.mark-1) == numeral && e.mark-p.termStart(e.mark) <= 2:
		return !slices.Contains(afterOrdinals, p.slice(t.start, t.end))
	case listed == title:
		return e.length > 3 && p.kindAt(start-1) == space && p.kindAt(p.termStart(start-1)) == capital
	}
	return listed != leading && (listed != numbering || next != numeral)
}

// isForeignStop reports whether a gap follows the full stop or question mark of a script that the model has not met.
func (p *passage) isForeignStop(e *ending) bool {
	switch mark := p.runes[e.mark]; {
	case p.kinds[e.mark] != terminal || strings.ContainsRune(".?!…．", mark) || e.brackets > 0:
		return false
	case e.closed && strings.ContainsRune("？！؟;", mark): // who asked may follow
		return false
	case mark == ';':
		return !p.doubts.has(p.sortOfEnd(e))
	}
	return p.lexicon[p.key(e.mark, e.mark+1).Short()] == 0
}

// isUsuallySmall reports whether the text or the treebank shows that a word has no capital of its own.
func (p *passage) isUsuallySmall(t token) bool {
	key := p.key(t.start, p.termEnd(t.start))
	u := p.survey.of(key)
	return p.kinds[t.start] == capital && p.runeAt(t.start+1) != '.' && (u.small > u.named || p.lexicon[key.Short()]&oftenLower != 0)
}

// isDoubtfulEnd reports whether a classifier is to be asked about a gap between tokens.
func (p *passage) isDoubtfulEnd(e *ending) bool {
	mark, at := p.kinds[e.mark], p.tokens[e.token].start
	switch {
	case mark == terminal || p.asksEverywhere() || p.doubts.has(p.sortOfEnd(e)):
		return true
	case p.runes[at-1] != ' ' || len(p.lexicon) > 0 && !p.prior.isBlank():
		return false
	case mark == pause && p.sign(e.mark) != ',' || mark >= otherMark:
		// The text may use this mark as its full stop.
		if 2*p.survey.of(p.key(e.mark, e.mark+1)).count > p.survey.terminals+4 {
			return true
		}
	}
	return p.kinds[at] == capital && mark != dash && mark != quote || mark == unspacedLetter
}

// sortOfEnd is the key in doubts of what stands on either side of a gap between tokens.
func (p *passage) sortOfEnd(e *ending) uint32 {
	at := p.tokens[e.token].start
	return p.sign(e.mark).Add(uint64(truth(e.closed) | truth(p.runes[at-1] == ' ')<<1 | hash.Key(p.kinds[at])<<2)).Short()
}

// A role says which sentence a quotation mark or a bracket belongs to.
type role uint8

const (
	noRole role = iota
	opens       // that of the token after it
	closes      // that of the token before it
)

// An enclosure is the tokens that opened the brackets and quotations that are still open.
type enclosure struct{ brackets, quotes []int }

// roleOf returns the role of the next token. An emoji after a terminal closes the sentence too.
func (o *enclosure) roleOf(p *passage, i int) role {
	t := p.tokens[i]
	switch k := p.kinds[t.start]; {
	case k < quote || p.kinds[t.end-1] != k:
	case k == opening:
		return opens
	case k == closing || k == emoji && i > 0 && (p.kinds[p.tokens[i-1].end-1] == terminal || p.kinds[p.tokens[i-1].start] == emoji):
		return closes
	case k == quote && (t.end-t.start <= 2 && o.closesQuote(p, t)):
		return closes
	case k == quote && t.end-t.start <= 2:
		return opens
	}
	return noRole
}

// closesQuote goes by the spaces around a quotation mark, as » and “ open in some languages
// and close in others. Where those are alike, as in French and Chinese, it goes by what is open.
func (o *enclosure) closesQuote(p *passage, t token) bool {
	before, after := p.kindAt(t.start-1), p.kindAt(t.end)
	mark, _ := utf8.DecodeRuneInString(p.slice(t.start, t.end))
	switch {
	case before == edge || before == opening || strings.ContainsRune("„‚`,", mark):
		return false
	case after == edge || after == pause || after == closing || after == terminal && p.runeAt(t.end+1) != '.' && p.runes[t.end] != '…':
		return true
	case mark == '»' && len(o.quotes) > 0 && p.runes[p.tokens[o.quotes[len(o.quotes)-1]].start] == '«':
		return true
	case (before == space) != (after == space) && (mark != '«' || before != space) && (mark != '»' || after != space):
		return after == space
	case len(o.quotes) == 0:
		return unicode.Is(unicode.Pf, mark) || t.end-t.start == 2
	}
	opener, _ := utf8.DecodeRuneInString(p.text[p.offsets[p.tokens[o.quotes[len(o.quotes)-1]].start]:])
	return !unicode.Is(unicode.Pi, mark) || strings.ContainsRune("„‚,»›", opener)
}

// take opens or closes what a token does, and forgets what has been open too long to be closed.
func (o *enclosure) take(p *passage, i int, r role) {
	const longestAside, longestQuotation = 40, 150
	if len(o.brackets) > 0 && i-o.brackets[0] > longestAside {
		o.brackets = o.brackets[1:]
	}
	if len(o.quotes) > 0 && i-o.quotes[0] > longestQuotation {
		o.quotes = o.quotes[1:]
	}
	start, list := p.tokens[i].start, &o.brackets
	if p.kinds[start] == quote {
		list = &o.quotes
	}
	switch {
	case r == opens && p.runes[start] != '¿' && p.runes[start] != '¡':
		*list = append(*list, i)
	case r == closes && p.kinds[start] != emoji && len(*list) > 0:
		*list = (*list)[:len(*list)-1]
	}
}
