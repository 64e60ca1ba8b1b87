package suspects

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"rehang/conllu"
)

// An inflection is how a form ends otherwise than its lemma, both in lower case.
type inflection struct {
	form, lemma string
	count       int
}

func inflectionOf(w *conllu.Word) inflection {
	form, lemma := strings.ToLower(w.Form), strings.ToLower(w.Lemma)
	for form != "" {
		_, size := utf8.DecodeRuneInString(form)
		if !strings.HasPrefix(lemma, form[:size]) {
			break
		}
		form, lemma = form[size:], lemma[size:]
	}
	return inflection{form: form, lemma: lemma}
}

// lemmas is what a corpus's lemmas have in common. They are counted, not learned,
// so a word is judged by all the others.
type lemmas struct {
	counts      map[key]int          // of words, by lemma and UPOS
	inflections map[key][]inflection // counted once for each form, by its tagging and last two letters
}

func newLemmas(forms map[key]*form) lemmas {
	l := lemmas{map[key]int{}, map[key][]inflection{}}
	for _, f := range forms {
		for _, a := range f.analyses {
			w, n := a.first.Word(a.word), &a.first.nodes[a.word]
			if w.Lemma == "" {
				continue
			}
			l.counts[join(n.lemma, n.upos)] += a.count
			class, own := n.paradigm(), inflectionOf(w)
			i := slices.IndexFunc(l.inflections[class], own.same)
			if i < 0 {
				i, l.inflections[class] = len(l.inflections[class]), append(l.inflections[class], own)
			}
			l.inflections[class][i].count++
		}
	}
	return l
}

func (i inflection) same(other inflection) bool {
	return i.form == other.form && i.lemma == other.lemma
}

// paradigm is the same for words that are likely to inflect alike.
func (n *node) paradigm() key { return join(n.upos, n.feats, n.spelling.endings[1]) }

// examineLemma returns a suspect if a word's form has another lemma elsewhere, or
// if its lemma is unlike those of such words, and a known one is like them.
func (c *corpus) examineLemma(t *tree, word int) (s Suspect, found bool) {
	w, n := t.Word(word), &t.nodes[word]
	if w.Lemma == "" || w.Feat("Typo") == "Yes" { // its lemma is that of the word that was meant
		return s, false
	}
	s = t.suspect(word)
	s.Column = conllu.Lemma
	known := c.lemmas.counts[join(n.lemma, n.upos)] - 1

	// The same form: with other features it may well be another word, so those count for less.
	ours, theirs, rival := -1.0, 0.0, analysis{}
	for _, a := range n.spelling.analyses {
		weight := float64(a.count)
		if a.tagging != n.tagging {
			weight /= 4
		}
		switch {
		case a.values[upos] != n.tag || !a.lemmatised:
		case a.lemma == n.lemma:
			ours += weight
		case weight > theirs:
			theirs, rival = weight, a
		}
	}
	if theirs > 0 {
		s.Lemma = rival.first.Word(rival.word).Lemma
		others := c.lemmas.counts[join(rival.lemma, n.upos)] - 1
		s.Score = math.Log((theirs+0.02)/(ours+0.02)) + math.Log(float64(1+others)/float64(1+known))/2
		s.argue(Variation, "elsewhere “%s” has the lemma “%s” %s%s", w.Form, s.Lemma, times(rival.count), asIn(rival.first))
		return s, theirs > ours && s.Score > 0
	}
	if ours > 0 || known > 0 {
		return s, false
	}
	return s, c.lemmas.suggest(&s, w, n)
}

// suggest gives s a lemma for a word whose own is nowhere else, if there is a likelier one.
func (l lemmas) suggest(s *Suspect, w *conllu.Word, n *node) bool {
	class, form := l.inflections[n.paradigm()], strings.ToLower(w.Form)
	own := class[slices.IndexFunc(class, inflectionOf(w).same)]
	var best inflection
	uses := 0
	for _, other := range class {
		stem, fits := strings.CutSuffix(form, other.form)
		if !fits || other == own {
			continue
		}
		lemma := stem + other.lemma
		known := l.counts[join(hash(lemma), n.upos)]
		score := math.Log(float64(other.count)/(float64(own.count)-0.9)) + math.Log(float64(known)+0.1) - 1
		if score > s.Score || score == s.Score && best.count > 0 && lemma < s.Lemma {
			s.Score, s.Lemma, best, uses = score, lemma, other, known
		}
	}
	if best.count == 0 {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(w.Lemma); strings.ToLower(string(first)) != string(first) {
		letter, size := utf8.DecodeRuneInString(s.Lemma)
		s.Lemma = strings.ToUpper(string(letter)) + s.Lemma[size:]
	}
	s.argue(Rarity, "no other word has this lemma, and forms like it take theirs as “%s” would %s", s.Lemma, times(best.count))
	if uses > 0 {
		s.argue(Variation, "that is a lemma elsewhere %s", times(uses))
	}
	return s.Lemma != ""
}
