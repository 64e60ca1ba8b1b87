package advice

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
)

// A Split is a way to divide a form into words.
type Split struct {
	// Words have their forms and tags. A head is a place among them, from 1, or NoHead.
	Words     []conllu.Word
	Multiword bool // they make a multiword token
	Guessed   bool // the corpus has the clitic, but not with this word
}

// String returns the forms, such as "de + le".
func (s Split) String() string {
	forms := make([]string, len(s.Words))
	for i, w := range s.Words {
		forms[i] = w.Form
	}
	return strings.Join(forms, " + ")
}

// Splits returns the ways in which the corpus would divide a word.
func (a *Advisor) Splits(word int) []Split {
	if a.oracle == nil || a.Sentence.TokenOf(word) != nil {
		return nil
	}
	return a.Lexicon.evidence(a.Sentence.Word(word).Form).splits
}

// splitAt returns the words first to last of s as a split of form.
func splitAt(s *conllu.Sentence, first, last int, form string) Split {
	split, spelled := Split{Multiword: s.TokenOf(first) != nil}, ""
	for _, w := range s.Words[first-1 : last] {
		part := conllu.Word{Form: w.Form, Lemma: w.Lemma, UPOS: w.UPOS, XPOS: w.XPOS, Feats: w.Feats, Head: conllu.NoHead, Deprel: w.Deprel}
		if first <= w.Head && w.Head <= last {
			part.Head = w.Head - first + 1
		}
		split.Words, spelled = append(split.Words, part), spelled+w.Form
	}
	if len(spelled) == len(form) && strings.EqualFold(spelled, form) {
		for i, w := range split.Words {
			split.Words[i].Form, form = form[:len(w.Form)], form[len(w.Form):]
		}
		return split
	}
	toCase, lead := unicode.ToLower, &split.Words[0].Form
	if initial, _ := utf8.DecodeRuneInString(form); unicode.IsUpper(initial) {
		toCase = unicode.ToTitle
	}
	initial, size := utf8.DecodeRuneInString(*lead)
	*lead = string(toCase(initial)) + (*lead)[size:]
	return split
}

// touching reports whether a word of s and the next are written as one, and are no punctuation.
func touching(s *conllu.Sentence, word int) bool {
	if word < 1 || word >= len(s.Words) || !hasLetter(s.Word(word).Form) || !hasLetter(s.Word(word+1).Form) {
		return false
	}
	if token := s.TokenOf(word); token != nil || s.TokenOf(word+1) != nil {
		return token != nil && token.First == word && token.Last == word+1
	}
	return !s.Word(word).SpaceAfter()
}

func hasLetter(form string) bool { return strings.ContainsFunc(form, unicode.IsLetter) }

// splits finds the multiword tokens that have a form, and the clitics at its ends.
// uses counts those that the corpus has of it whole. The caller holds the index's lock.
func (lex *Lexicon) splits(form, folded string, uses int) (found []Split) {
	const most = 3
	x, s := lex.index, new(conllu.Sentence)
	add := func(split Split) {
		if len(found) < most && !slices.ContainsFunc(found, func(other Split) bool { return other.String() == split.String() }) {
			found = append(found, split)
		}
	}
	if p, ok := lex.memory.latest(folded, lex.id); ok && p.row.Last > 0 {
		add(splitAt(p.sentence, p.row.Word, p.row.Last, form))
	}
	slots := x.tokenUses[folded]
	for _, at := range slices.Backward(slots[max(len(slots)-clitics, 0):]) {
		if int(at) >= len(x.entries) || x.entries[at] == nil || x.entries[at].id == lex.id || x.entries[at].trust() == 0 {
			continue
		}
		x.unpack(x.entries[at], s)
		for _, t := range s.Tokens {
			if strings.EqualFold(t.Form, form) {
				add(splitAt(s, t.First, t.Last, form))
			}
		}
	}
	if uses >= enoughUses {
		return found
	}
	var guessed []Split
	for cut := range form {
		for side, clitic := range []string{form[:cut], form[cut:]} {
			if cut == 0 || !hasLetter(form[:cut]) || !hasLetter(form[cut:]) {
				break
			}
			if split, ok := lex.cliticized(form, cut, clitic, side); ok && !split.Guessed {
				add(split)
			} else if ok && uses == 0 {
				guessed = append(guessed, split)
			}
		}
	}
	if len(found) == 0 && len(guessed) > 0 {
		add(guessed[0])
	}
	return found
}

// clitics is how many uses of a possible clitic or multiword token are looked at.
const clitics = 12

// cliticized cuts a form if the corpus has its two parts together, or mostly writes the
// clitic, which is the first part (side 0) or the second (1), together with another word.
func (lex *Lexicon) cliticized(form string, cut int, clitic string, side int) (split Split, ok bool) {
	x, s, uses, joined := lex.index, new(conllu.Sentence), 0, 0
	exact := false
	consider := func(s *conllu.Sentence, first int) {
		if uses++; !touching(s, first) {
			return
		}
		joined++
		exact = strings.EqualFold(s.Word(first).Form, form[:cut]) && strings.EqualFold(s.Word(first+1).Form, form[cut:])
		if exact || joined == 1 {
			split = splitAt(s, first, first+1, form)
			split.Words[0].Form, split.Words[1].Form = form[:cut], form[cut:]
		}
	}
	if p, found := lex.memory.latest(strings.ToLower(clitic), lex.id); found && p.row.IsWord() {
		consider(p.sentence, p.row.Word-side)
	}
	x.eachUse(clitic, lex.id, func(e *entry, i int) bool {
		if e.trust() > 0 && !exact {
			if len(e.others) == 0 && (i < side || e.words[i-side].misc == 0) {
				uses++ // it has spaces, and need not be spelled out
			} else {
				x.unpack(e, s)
				consider(s, i+1-side)
			}
		}
		return uses < clitics && !exact
	})
	if exact || 2*joined <= uses {
		return split, exact
	}
	host := &split.Words[1-side]
	*host, split.Guessed = conllu.Word{Form: host.Form, Head: host.Head, Deprel: host.Deprel}, true
	// A bare ending such as "s" is a clitic only on a known word.
	return split, strings.ContainsFunc(clitic, unicode.IsPunct) || x.isLemma(strings.ToLower(host.Form))
}
