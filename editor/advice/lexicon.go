package advice

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/parser"
	"rehang/treebank"
)

// checkedTrust is how many uses in a file that nobody has finished, and that may be
// a parser's, count for one that a person has checked. A project's proposals count for none.
const checkedTrust = 8

func (e *entry) trust() int32 {
	switch {
	case e.checked:
		return checkedTrust
	case e.gold:
		return 1
	}
	return 0
}

// morphology is what an index has counted of the lexemes that it trusts.
type morphology struct {
	trusted int                       // how many there are
	trust   []int32                   // by lexeme
	parts   []int32                   // by symbol: the lexemes that have it as their lemma, or as a part of that
	bundles map[string]map[string]int // the lexemes by UPOS and FEATS
	joints  map[string]int            // the compounds by the mark between their parts
	closed  map[[2]string]int         // the lexemes of closed classes, by UPOS and lemma
}

func (x *Index) countLexeme(sym symbol, by int32) {
	was := x.trust[sym]
	x.trust[sym] += by
	if (was > 0) == (x.trust[sym] > 0) {
		return
	}
	l, types := &x.lexemes[sym], int(min(max(by, -1), 1))
	x.trusted += types
	if x.bundles[l.upos] == nil {
		x.bundles[l.upos] = make(map[string]int)
	}
	x.bundles[l.upos][l.feats] += types
	if isClosed(l.upos) && l.lemma != "" {
		x.closed[[2]string{l.upos, l.lemma}] += types
	}
	joint, parts := l.parts()
	x.joints[joint] += types
	for _, part := range parts {
		x.parts[x.symbols[part]] += int32(types)
	}
}

// isClosed reports whether a UPOS has few lemmas, each of which may have many forms.
func isClosed(upos string) bool { return upos == "PRON" || upos == "DET" || upos == "AUX" }

// inClass returns the lemmas of a closed class, weighed by their forms and by the letters that each begins with as a form does. The caller holds the lock.
func (x *Index) inClass(upos, form string) map[string]float64 {
	if !isClosed(upos) {
		return nil
	}
	weights, folded := make(map[string]float64), strings.ToLower(form)
	for key, forms := range x.closed {
		if key[0] == upos && forms > 0 {
			shared := utf8.RuneCountInString(sharedBeginning(folded, key[1]))
			weights[key[1]] = float64(forms) * math.Pow(5, float64(min(shared, 4)))
		}
	}
	return weights
}

// parts divides a compound's lemma at the mark that its form lacks, such as the # of talous#arvio.
func (l *lexeme) parts() (joint string, parts []string) {
	for i, r := range l.lemma {
		if !unicode.IsLetter(r) && i > 0 && i+utf8.RuneLen(r) < len(l.lemma) && strings.ContainsRune("#_+|=", r) && !strings.ContainsRune(l.form, r) {
			return string(r), strings.Split(l.lemma, string(r))
		}
	}
	return "", []string{l.lemma}
}

// An edge is a few letters at one end of a folded form.
type edge struct {
	letters string
	front   bool
}

// edgesOf returns those under which a form is filed: its beginning, and a long and a short ending.
func edgesOf(folded string) [3]edge {
	runes := []rune(folded)
	n := len(runes)
	return [...]edge{{string(runes[:min(n, 3)]), true}, {string(runes[max(n-3, 0):]), false}, {string(runes[max(n-1, 0):]), false}}
}

// eachAt calls visit with the newest trusted lexemes at an edge, but those of one form. The caller holds the lock.
func (x *Index) eachAt(at edge, but string, visit func(l *lexemeInfo, folded string, trust float64)) {
	const most, mostPassed = 150, 3000
	list, n := x.edges[at], 0
	for _, sym := range slices.Backward(list[max(len(list)-mostPassed, 0):]) {
		l := &x.lexemes[sym]
		if folded := x.strings[l.folded]; n < most && int(sym) < len(x.trust) && x.trust[sym] > 0 && folded != but {
			visit(l, folded, float64(min(x.trust[sym], checkedTrust))/checkedTrust)
			n++
		}
	}
}

// A Memory is the sentences that a person has finished in this sitting, which count
// before an index has heard of them. The zero value is empty.
type Memory struct {
	finished map[treebank.ID]*conllu.Sentence
	places   map[string][]place // of words and multiword tokens, by folded form; the latest last
}

type place struct {
	id       treebank.ID
	sentence *conllu.Sentence
	row      conllu.RowID
}

// Learn notes a finished sentence, which must not change afterwards.
func (m *Memory) Learn(id treebank.ID, s *conllu.Sentence) {
	if m.finished == nil {
		m.finished, m.places = make(map[treebank.ID]*conllu.Sentence), make(map[string][]place)
	}
	m.finished[id] = s
	for row, w := range s.Rows() {
		if folded := strings.ToLower(w.Form); row.Empty == 0 {
			m.places[folded] = append(m.places[folded], place{id, s, row})
		}
	}
}

// Forget notes that a sentence is no longer finished.
func (m *Memory) Forget(id treebank.ID) {
	if m.finished[id] != nil {
		m.finished[id] = nil
	}
}

// reopened reports whether a sentence that was finished is no longer, which an index may have yet to hear.
func (m *Memory) reopened(id treebank.ID) bool {
	s, known := m.finished[id]
	return known && s == nil
}

// latest returns the last place at which a form was finished, outside one sentence.
func (m *Memory) latest(folded string, except treebank.ID) (place, bool) {
	for _, p := range slices.Backward(m.places[folded]) {
		if p.id != except && m.finished[p.id] == p.sentence {
			return p, true
		}
	}
	return place{}, false
}

// A Lexicon says what the corpus knows of the forms of one sentence, and keeps its
// answers while that is open. It is not safe for concurrent use.
type Lexicon struct {
	index  *Index
	memory *Memory
	id     treebank.ID
	forms  map[string]*evidence
	ranked map[question][]parser.Tagging
}

// NewLexicon returns the lexicon for a sentence, whose own words are no evidence.
func NewLexicon(index *Index, memory *Memory, id treebank.ID) *Lexicon {
	return &Lexicon{index, memory, id, make(map[string]*evidence), make(map[question][]parser.Tagging)}
}

// evidence is what speaks for the taggings of one form. Each Prob is a weight.
type evidence struct {
	uses    []parser.Tagging // of the form itself; a checked one weighs 1
	latest  *parser.Tagging  // the last that the person finished
	endings []parser.Tagging // of forms that end alike, with the lemma that the same edit gives, or none
	stems   []parser.Tagging // of forms that begin alike
	splits  []Split
}

func taggingOf(w *conllu.Word) parser.Tagging {
	return parser.Tagging{Lemma: w.Lemma, UPOS: w.UPOS, Feats: w.Feats}
}

func alike(a, b parser.Tagging) bool {
	return a.Lemma == b.Lemma && a.UPOS == b.UPOS && a.Feats == b.Feats
}

// gather adds t to a list, or its weight to that of the like one there.
func gather(list []parser.Tagging, t parser.Tagging) []parser.Tagging {
	if at := slices.IndexFunc(list, func(other parser.Tagging) bool { return alike(t, other) }); at >= 0 {
		list[at].Prob += t.Prob
		return list
	}
	return append(list, t)
}

func (lex *Lexicon) evidence(form string) *evidence {
	if lex == nil {
		return new(evidence)
	}
	if ev := lex.forms[form]; ev != nil {
		return ev
	}
	x, ev, folded := lex.index, new(evidence), strings.ToLower(form)
	lex.forms[form] = ev
	x.mu.RLock()
	defer x.mu.RUnlock()
	if p, ok := lex.memory.latest(folded, lex.id); ok && p.row.IsWord() {
		ev.latest = new(taggingOf(p.sentence.Row(p.row)))
		ev.latest.Prob = 1
		ev.uses = append(ev.uses, *ev.latest)
	}
	n := 0
	x.eachUse(form, lex.id, func(e *entry, i int) bool {
		if l := &x.lexemes[e.words[i].lexeme]; e.trust() > 0 && l.upos+l.lemma != "" && !lex.memory.reopened(e.id) {
			weight := float64(e.trust()) / checkedTrust
			if l.form != form {
				weight /= 2
			}
			ev.uses = gather(ev.uses, parser.Tagging{Lemma: l.lemma, UPOS: l.upos, Feats: l.feats, Prob: weight})
			n++
		}
		return n < enoughUses
	})
	if utf8.RuneCountInString(form) > longestWord {
		return ev
	}
	ev.splits = lex.splits(form, folded, n)
	if n < wellKnown {
		ev.endings, ev.stems = x.byEnding(form, folded), x.byStem(folded)
	}
	return ev
}

// A sentence's evidence is gathered as it opens, while the person waits. So only the
// latest uses of a form are read, and one that is well known needs no analogies.
const enoughUses, wellKnown = 60, 12

// longestWord, in letters, keeps what is no word from being taken apart.
const longestWord = 60

// byEnding returns the taggings that a form would have by analogy. Each letter more in common triples the weight.
func (x *Index) byEnding(form, folded string) (taggings []parser.Tagging) {
	const most = 40
	edges := edgesOf(folded)
	for _, at := range slices.Compact(edges[1:]) {
		x.eachAt(at, folded, func(l *lexemeInfo, other string, weight float64) {
			ending := sharedEnding(folded, other)
			if at != edges[1] && len(ending) >= len(edges[1].letters) {
				return // it was met under the long ending
			}
			for range min(utf8.RuneCountInString(ending), 6) {
				weight *= 3
			}
			if (l.form == other) != (form == folded) {
				weight /= 3
			}
			t := parser.Tagging{UPOS: l.upos, Feats: l.feats, Prob: weight}
			_, parts := l.parts()
			lemma := strings.Join(parts, "")
			lower, base := strings.ToLower(lemma), folded
			if lower != lemma && len(form) == len(folded) {
				base = form
			}
			stem := len(sharedBeginning(other, lower))
			if cut := len(other) - stem; lemma != "" && cut <= len(ending) {
				t.Lemma = base[:len(base)-cut] + lower[stem:]
			}
			taggings = append(taggings, t)
		})
	}
	sortTaggings(taggings)
	var merged []parser.Tagging
	for _, t := range taggings {
		merged = gather(merged, t)
		merged = merged[:min(len(merged), most)]
	}
	return merged
}

// byStem returns the lemmas of which a form may be another inflection, each with its UPOS.
func (x *Index) byStem(folded string) (taggings []parser.Tagging) {
	x.eachAt(edgesOf(folded)[0], folded, func(l *lexemeInfo, other string, weight float64) {
		_, parts := l.parts()
		lemma := strings.ToLower(strings.Join(parts, ""))
		shared := max(utf8.RuneCountInString(sharedBeginning(folded, other)), utf8.RuneCountInString(sharedBeginning(folded, lemma)))
		if unmatched := max(utf8.RuneCountInString(lemma)-shared, 0); lemma != "" && shared >= 3 && unmatched <= 3 {
			ending := utf8.RuneCountInString(folded) - shared
			fit := float64(shared*shared) / float64(shared*shared+ending*ending+8*unmatched*unmatched+8)
			taggings = append(taggings, parser.Tagging{Lemma: l.lemma, UPOS: l.upos, Prob: fit * fit * math.Sqrt(weight)})
		}
	})
	sortTaggings(taggings)
	var best []parser.Tagging
	for _, t := range taggings {
		if len(best) < 4 && !slices.ContainsFunc(best, func(other parser.Tagging) bool { return alike(t, other) }) {
			best = append(best, t)
		}
	}
	return best
}

func sharedBeginning(a, b string) string {
	for i, r := range a {
		if !strings.HasPrefix(b[min(i, len(b)):], string(r)) {
			return a[:i]
		}
	}
	return a
}

func sharedEnding(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return a[len(a)-n:]
}

// isLemma reports whether a text is a trusted lemma, or a part of one. The caller holds the lock.
func (x *Index) isLemma(text string) bool {
	sym := x.symbols[text]
	return sym != 0 && int(sym) < len(x.parts) && x.parts[sym] > 0
}

// LemmasFrom returns the commonest trusted lemmas, and parts of compounds, that complete what was typed.
func (x *Index) LemmasFrom(typed string) (lemmas []string) {
	const most = 9
	x.mu.RLock()
	defer x.mu.RUnlock()
	cut, counts := 0, make(map[string]float64)
	if joint := x.joint(); joint != "" && strings.Contains(typed, joint) {
		cut = strings.LastIndex(typed, joint) + len(joint)
	}
	for sym, n := range x.parts {
		if part := x.strings[sym]; n > 0 && cut < len(typed) && part != typed[cut:] && strings.HasPrefix(part, typed[cut:]) {
			counts[typed[:cut]+part] = float64(n)
		}
	}
	for _, c := range byProb(counts)[:min(len(counts), most)] {
		lemmas = append(lemmas, c.Name)
	}
	return lemmas
}

// joint returns the mark that the corpus puts between the parts of a compound's lemma, or "". The caller holds the lock.
func (x *Index) joint() (joint string) {
	most := 0
	for mark, n := range x.joints {
		if mark != "" && (n > most || n == most && mark < joint) {
			joint, most = mark, n
		}
	}
	return joint
}

// compounds returns a lemma with the joint put in at each place, by how well its parts are known. The caller holds the lock.
func (x *Index) compounds(lemma, joint string) []parser.Choice {
	weights := make(map[string]float64)
	for at := range lemma {
		left, right := lemma[strings.LastIndex(lemma[:at], joint)+1:at], strings.Split(lemma[at:], joint)[0]
		l, r := float64(utf8.RuneCountInString(left)), float64(utf8.RuneCountInString(right))
		if l < 2 || r < 2 {
			continue
		}
		weight := min(l, r, 5) / 100
		if x.isLemma(right) {
			weight += min(r-2, 4) / 4
		}
		if _, last := utf8.DecodeLastRuneInString(left); r > 3 && (x.isLemma(left) || x.isLemma(left[:len(left)-last]) && l > 5) {
			weight += min(l-2, 4) / 5
		}
		if strings.HasSuffix(left, "-") {
			weights[lemma[:at-1]+joint+lemma[at:]] = weight + 1
		} else {
			weights[lemma[:at]+joint+lemma[at:]] = weight
		}
	}
	return byProb(weights)
}

// Compounds completes a lemma that ends in the mark which the corpus puts between the
// parts of compounds, such as "talousarvio#": it returns the places for that, the likeliest first.
func (x *Index) Compounds(typed string) (lemmas []string) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	joint := x.joint()
	if lemma, ends := strings.CutSuffix(typed, joint); ends && joint != "" && len(lemma) < 4*longestWord {
		for _, c := range x.compounds(lemma, joint) {
			lemmas = append(lemmas, c.Name)
		}
	}
	return lemmas
}

// labelShare returns about how often the corpus gives words with a tag a label. The caller holds the lock.
func (x *Index) labelShare(upos, label string) float64 {
	const unseenShare, prior = 0.01, 10 * goldWeight
	tag, n := x.symbols[upos], 0
	for _, c := range x.byTag[tag] {
		if x.strings[c.deprel] == label {
			n += c.total
		}
	}
	return float64(n)/float64(x.tagTotal(tag)+prior) + unseenShare
}
