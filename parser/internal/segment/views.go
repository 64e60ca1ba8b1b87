package segment

import (
	"slices"
	"unicode"

	"rehang/parser/internal/hash"
)

// A view is what the sentence classifier knows of a token.
type view struct {
	form, shape hash.Key
	tag         hash.Key // the commonest, or else the shape; with whether its case is unusual
	verb, stop  bool
}

// margin is the number of empty views on either side of the tokens.
const margin = 3

func (p *passage) views() []view {
	views := make([]view, len(p.tokens)+2*margin)
	for i, t := range p.tokens {
		v := &views[margin+i]
		v.form, v.shape = p.key(t.start, t.end), p.shape(t.start, t.end)
		if p.rules[t.start]&inAddress != 0 && !p.asksEverywhere() { // no two are alike
			v.form = truth(slices.Contains(p.runes[t.start:t.end], '/')) + 1
			v.shape = v.form
		}
		v.tag, v.stop = v.shape, unicode.Is(unicode.Sentence_Terminal, p.runes[t.end-1]) && !isLetter(p.classes[t.start])
		end := t.end
		if len(t.inner) > 0 {
			end, v.verb = t.inner[0], p.lexicon[p.key(t.inner[0], t.end).Short()]&oftenVerb != 0
		}
		if e := p.lexicon[p.key(t.start, end).Short()]; e&p.known != 0 {
			v.tag = hash.Key(e >> tagShift).Add(uint64(e & oftenLower)).Add(uint64(p.classes[t.start]))
			v.shape, v.verb = v.shape.Add(uint64(e&oftenLower)), v.verb || e&oftenVerb != 0
		}
	}
	return views
}

// spellEnd adds the features of a gap between tokens that rest on one language's words.
func (p *passage) spellEnd(e *ending, views []view) {
	i := e.token
	at, v := p.tokens[i].start, views[i:]
	l3, l2, l1, r1, r2, r3 := &v[0], &v[1], &v[2], &v[3], &v[4], &v[5]
	// What follows, up to the next full stop.
	ahead, verbAhead := 0, false
	for ; ahead < 16 && i+ahead < len(p.tokens) && !v[margin+ahead].stop; ahead++ {
		verbAhead = verbAhead || v[margin+ahead].verb
	}
	opener, length, left := &views[margin+i-e.length], scale(e.length), scale(min(len(p.tokens)-i, 16))
	space, stop := truth(p.runes[at-1] == ' '), truth(l1.stop)
	clauses := truth(e.verbs > 0) + 2*truth(verbAhead)

	p.add(l1.form, space)
	p.add(r1.form, r1.shape)
	p.add(r1.form, r1.shape, stop)
	p.add(l2.form, stop)
	p.add(r2.form, r1.shape)
	p.add(l1.form, r1.form)
	p.add(l2.form, l1.form)
	p.add(r1.form, r2.form)
	p.add(l1.form, r1.shape, space)
	p.add(l1.shape, r1.form)
	p.add(l1.form, r1.tag)
	p.add(l1.tag, r1.form)
	p.add(l1.tag)
	p.add(r1.tag, stop)
	p.add(l1.tag, r1.tag, space)
	p.add(l2.tag, l1.tag)
	p.add(r1.tag, r2.tag)
	p.add(r1.form, r2.tag)
	p.add(l2.tag, l1.tag, r1.tag)
	p.add(l1.tag, r1.tag, r2.tag)
	p.add(r1.tag, r2.tag, r3.tag)
	p.add(l3.tag, l2.tag, l1.tag)
	p.add(l1.shape, r1.shape, space)
	p.add(l2.shape, l1.shape, r1.shape, space)
	p.add(l1.shape, r1.shape, r2.shape)
	p.add(l3.shape, l2.shape, l1.shape)
	p.add(r1.shape, r2.shape, r3.shape)
	p.add(l2.shape, l1.shape, r1.shape, r2.shape)
	p.add(length, l1.shape)
	p.add(length, r1.shape, stop)
	p.add(length, opener.form, stop)
	p.add(opener.form, l1.shape, r1.shape)
	p.add(opener.shape, length, l1.shape, r1.shape)
	p.add(left, r1.shape, stop)
	p.add(scale(ahead), r1.shape, stop)
	p.add(clauses, r1.tag, stop)
	p.add(clauses, l1.shape, r1.shape)
	p.add(truth(e.depth > 0), l1.shape)
	p.add(truth(e.depth > 0), r1.shape, stop)
	p.add(hash.Key(e.straight%2), l1.shape, stop, truth(l2.stop))
	p.add(hash.Key(e.straight%2), r1.shape, stop, space)
	if p.asksEverywhere() {
		p.add(hash.Key(p.rules[at] & sentenceRule))
		return
	}
	// In a long paragraph, breaks may have been lost, and with them the sign that a heading or a signature has ended.
	size, first := min(scale(len(p.tokens)/32), 4), truth(e.length == i)
	closed := truth(p.kinds[len(p.kinds)-1] == terminal)
	p.add(size, l1.shape, r1.shape)
	p.add(size, stop, clauses, first)
	p.add(size, stop, length)
	p.add(first, length, l1.shape, r1.shape)
	p.add(closed, left, l1.shape, r1.shape)
	p.add(clauses, l1.form, hash.Key(p.kinds[at]))
	p.add(clauses, length, scale(ahead), stop, hash.Key(p.kinds[at]))
	p.add(l1.form, r1.shape, length)
	p.add(l1.tag, r1.shape, r2.shape, truth(e.verbs > 0))
	p.add(opener.tag, l1.tag, hash.Key(p.kinds[at]))
	p.add(l2.form, l1.shape, r1.shape)
	// The items of a list begin alike.
	second := &views[margin+i-e.length+1]
	alike := truth(r1.form == opener.form) + truth(r1.shape == opener.shape) + 3*(truth(r2.form == second.form)+truth(r2.shape == second.shape))
	p.add(alike, stop, clauses)
	p.add(alike, hash.Key(p.kinds[at]), stop)
	p.add(truth(r1.form == opener.form), r1.shape, truth(e.length == 1), space)
}

// A clause is what spellEnd knows of the sentence so far.
type clause struct {
	verbs    int
	depth    int // of round and square brackets
	straight int // quotation marks
}

// take counts one more token, which ends in the given character.
func (c *clause) take(v *view, last rune) {
	switch {
	case v.verb:
		c.verbs++
	case last == '"':
		c.straight++
	case last == '(' || last == '[':
		c.depth++
	case (last == ')' || last == ']') && c.depth > 0:
		c.depth--
	}
}
