package suspects

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rehang/conllu"
)

// An attribute is UPOS or a feature, by number. Value 0 of each is to lack it.
type attribute struct {
	name   string
	values numbering
}

// upos is the number of the attribute UPOS.
const upos = 0

// A numbering gives texts the numbers from 0 on.
type numbering struct {
	names   []string
	numbers map[string]int
}

func (n *numbering) of(name string) int {
	number, known := n.numbers[name]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number, n.numbers[name], n.names = len(n.names), len(n.names), append(n.names, name)
	}
	return number
}

// A tagging is a UPOS with features. The words that have it share one.
type tagging struct {
	values []int // by attribute; the rest are 0
	set    key   // of its features' names
	count  int
}

func (g *tagging) value(attribute int) int {
	if g == nil || attribute >= len(g.values) {
		return 0
	}
	return g.values[attribute]
}

// A form is what the corpus has of the words that are spelled alike, in any case.
type form struct {
	endings  [4]key
	analyses []analysis
	count    int
}

// An analysis is how often a form has a tagging and lemma, and where first.
type analysis struct {
	*tagging
	lemma      key
	lemmatised bool
	count      int
	first      *tree
	word       int
}

// morphology is what recurs in a corpus's lemmas, tags and features.
type morphology struct {
	attributes []attribute
	names      numbering // of the attributes
	taggings   map[key]*tagging
	forms      map[key]*form
	classes    int // the most values that an attribute has

	// By UPOS, attribute and value, how many words have that.
	counts [][][]int
}

func newMorphology() morphology {
	m := morphology{taggings: map[key]*tagging{}, forms: map[key]*form{}}
	m.number("", "")
	return m
}

func (m *morphology) number(name, value string) (attr, val int) {
	if attr = m.names.of(name); attr == len(m.attributes) {
		m.attributes = append(m.attributes, attribute{name: name})
		m.attributes[attr].values.of("")
	}
	val = m.attributes[attr].values.of(value)
	m.classes = max(m.classes, val+1)
	return attr, val
}

// addWord gives a word its tagging and its form.
func (m *morphology) addWord(t *tree, word int) {
	w, n := t.Word(word), &t.nodes[word]
	if n.tagging = m.taggings[join(n.upos, n.feats)]; n.tagging == nil {
		_, tag := m.number("", w.UPOS)
		n.tagging = &tagging{values: []int{tag}}
		for name, value := range conllu.Pairs(w.Feats) {
			if name != "" {
				attr, val := m.number(name, value)
				n.tagging.values = append(n.tagging.values, make([]int, max(attr+1-len(n.tagging.values), 0))...)
				n.tagging.values[attr], n.tagging.set = val, n.tagging.set^hash(name)
			}
		}
		m.taggings[join(n.upos, n.feats)] = n.tagging
	}
	n.tag = n.tagging.values[upos]
	if n.spelling = m.forms[n.form]; n.spelling == nil {
		n.spelling = new(form)
		letters := []rune(strings.ToLower(w.Form))
		for i := range n.spelling.endings {
			n.spelling.endings[i] = hash(string(letters[max(len(letters)-i-1, 0):]))
		}
		m.forms[n.form] = n.spelling
	}
	all := &n.spelling.analyses
	i := slices.IndexFunc(*all, n.has)
	if i < 0 {
		i, *all = len(*all), append(*all, analysis{tagging: n.tagging, lemma: n.lemma, lemmatised: n.lemmatised, first: t, word: word})
	}
	(*all)[i].count++
	n.tagging.count++
	n.spelling.count++
}

func (n *node) has(a analysis) bool {
	return a.tagging == n.tagging && a.lemma == n.lemma && a.lemmatised == n.lemmatised
}

// countValues follows the last word.
func (m *morphology) countValues() {
	m.counts = make([][][]int, len(m.attributes[upos].values.names))
	for tag := range m.counts {
		for _, a := range m.attributes {
			m.counts[tag] = append(m.counts[tag], make([]int, len(a.values.names)))
		}
	}
	for _, g := range m.taggings {
		for attr, counts := range m.counts[g.values[upos]] {
			counts[g.value(attr)] += g.count
		}
	}
}

// share returns the share of the words that have a tag or, among those with n's tag, a feature's value.
func (c *corpus) share(n *node, attr, value int) float64 {
	if attr == upos {
		return float64(c.counts[value][upos][value]) / float64(c.words)
	}
	return float64(c.counts[n.tag][attr][value]) / float64(c.counts[n.tag][upos][n.tag])
}

// rareFeature is the share of a tag's words below which a feature is not missed.
const rareFeature = 0.03

// questions yields the attributes of a word that could be otherwise.
func (c *corpus) questions(t *tree, word int, yield func(attr int)) {
	n := &t.nodes[word]
	if n.tag == 0 {
		return
	}
	yield(upos)
	for attr := 1; attr < len(c.attributes) && t.hasFeats; attr++ {
		if n.tagging.value(attr) != 0 || float64(c.counts[n.tag][attr][0]) < (1-rareFeature)*float64(c.counts[n.tag][upos][n.tag]) {
			yield(attr)
		}
	}
}

// formElsewhere returns how often a word's form has a value in the rest of the
// corpus, and one such place. For a feature it counts only words with the same tag.
func (n *node) formElsewhere(attr, value int) (count int, example *tree) {
	for _, a := range n.spelling.analyses {
		if a.value(attr) == value && (attr == upos || a.values[upos] == n.tag) {
			if count, example = count+a.count, cmp.Or(example, a.first); n.has(a) {
				count--
			}
		}
	}
	return count, example
}

// askTag puts the question which value of an attribute a word has.
func (j *jury) askTag(t *tree, word, attr int) {
	m, n := j.tags, &t.nodes[word]
	m.begin()
	m.features = t.tagFeatures(m.features, word, attr)
	now := n.tagging.value(attr)
	offer := func(value int) {
		count, _ := n.formElsewhere(attr, value)
		m.options = append(m.options, option{class: value, to: len(m.features), precedent: precedent(count)})
	}
	offer(now)
	for value, count := range j.counts[n.tag][attr] {
		if value != now && (attr == upos && value != 0 || count > 0) {
			offer(value)
		}
	}
}

// tagFeatures appends what the rest of the tree, and of the word, says about an attribute.
func (t *tree) tagFeatures(out []key, word, attr int) []key {
	n, a := &t.nodes[word], key(attr+1)<<8
	h, before, after := &t.nodes[n.head], &t.nodes[word-1], &t.nodes[(word+1)%len(t.nodes)]
	label, tag := key(n.label), n.upos
	if attr == upos {
		tag = 0
		out = append(out, join(a+1, n.tagging.set), join(a+2, before.upos), join(a+3, after.upos), join(a+4, label, h.upos),
			join(a+5, truth(n.form == n.lemma), truth(t.capital(word)), truth(word == 1)))
	} else {
		out = append(out, join(a+1, tag, label, key(h.tagging.value(attr))), join(a+2, tag, n.marker), join(a+3, tag, truth(n.form == n.lemma)))
		for other, value := range n.tagging.values {
			if other != attr && other != upos && value != 0 {
				out = append(out, join(a+4, tag, key(other), key(value)))
			}
		}
	}
	out = append(out, join(a+6, tag, label), join(a+7, tag, n.xpos), join(a+8, tag, n.lemma))
	for _, ending := range n.spelling.endings {
		out = append(out, join(a+9, tag, ending))
	}
	for _, child := range n.children {
		if c := &t.nodes[child]; attr == upos {
			out = append(out, join(a+10, key(c.label)))
		} else if value := c.tagging.value(attr); value != 0 {
			out = append(out, join(a+10, tag, key(c.label), key(value)))
		}
	}
	return out
}

// examineTags returns a suspect if another tag, or else another value of a feature, suits a word better.
func (j *jury) examineTags(t *tree, word int) (s Suspect, found bool) {
	n := &t.nodes[word]
	worst, better := -1, 0
	j.questions(t, word, func(attr int) {
		if worst == upos {
			return // its features mean nothing until that is mended
		}
		if same, _ := n.formElsewhere(attr, n.tagging.value(attr)); same > usual && same+1 == n.spelling.count {
			return
		}
		j.askTag(t, word, attr)
		surprise, rival := j.tags.judge()
		odds := j.tags.scores[rival] + surprise
		// A rare value surprises any model.
		score := odds + math.Log(j.share(n, attr, n.tagging.value(attr)))/2
		if odds > 1 && (worst < 0 || score > s.Score) {
			worst, better, s.Score = attr, j.tags.options[rival].class, score
		}
	})
	if worst < 0 {
		return s, false
	}
	score := s.Score
	s = t.suspect(word)
	s.Score = score
	value := j.attributes[worst].values.names[better]
	if worst == upos {
		s.Column, s.UPOS = conllu.UPOS, value
	} else {
		w := *t.Word(word)
		if w.SetFeat(j.attributes[worst].name, value) != nil {
			return s, false // the value is ill-formed, which validate reports
		}
		s.Column, s.Feats = conllu.Feats, w.Feats
	}
	j.explainTag(&s, t, worst, better)
	return s, true
}

// explainTag gives s its reason: why an attribute should have the better value.
func (c *corpus) explainTag(s *Suspect, t *tree, attr, better int) {
	w, n, a := t.Word(s.Word), &t.nodes[s.Word], c.attributes[attr]
	now := n.tagging.value(attr)
	has := func(value int) string {
		switch {
		case attr == upos:
			return "is " + a.values.names[value]
		case value == 0:
			return "has no " + a.name
		}
		return "has " + a.name + "=" + a.values.names[value]
	}
	ours, _ := n.formElsewhere(attr, now)
	if theirs, example := n.formElsewhere(attr, better); theirs > ours {
		s.argue(Variation, "elsewhere “%s” %s %s%s", w.Form, has(better), times(theirs), asIn(example))
	}
	if attr != upos && c.counts[n.tag][attr][now] == 1 {
		s.argue(Rarity, "no other %s %s", w.UPOS, has(now))
	}
	if s.Reason == "" {
		s.argue(Context, "with such an ending, and such tags and relations around it, a word mostly %s", has(better))
	}
}
