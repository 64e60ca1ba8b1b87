package agreement

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"rehang/conllu"
)

// Options adjust what [Evaluate] counts.
type Options struct {
	// NoPunct leaves out the words that gold labels punct, and those of the
	// system's own punct words that gold does not have.
	NoPunct bool
	// NoSubtypes leaves the subtypes out of the labels of Evaluation.Relations.
	NoSubtypes bool
	// TagsOnly scores the sentences for which gold has no arcs, instead of skipping them.
	TagsOnly bool
}

// An Evaluation is the score of a system against gold.
type Evaluation struct {
	Tally

	// The other measures of the UD scorer. Feats, AllTags and MLAS look only at
	// the universal features of CoNLL 2018. ELAS and EULAS score the DEPS column,
	// with and without subtypes, and leave out the arcs of empty nodes.
	Tokens, Sentences, Segments  Count // Segments are words: is the word there at all?
	XPOS, Feats, AllTags, Lemmas Count
	CLAS, MLAS, BLEX             Count
	ELAS, EULAS                  Count

	// Relations counts, by label, the words with the right head and label;
	// Labels, those with the right label; Tags, by UPOS, those with the right tag.
	Relations, Labels, Tags map[string]*Count
	// Arcs counts LAS by the distance from word to head. Arcs[0] is the root, and
	// the last element takes in all longer arcs.
	Arcs [16]Count
	// BySentence has the tally of each gold sentence; it is zero if skipped.
	BySentence []Tally

	// Marked is the score of the arcs in sentences for which gold has no whole tree,
	// or nil. Those count in no other measure of arcs, nor in BySentence.
	Marked *Marked

	// The sentences not scored: their text is not on the other side, or gold has
	// no arcs for it.
	SkippedGold, SkippedSystem []*conllu.Sentence

	goldHas, systemHas columns
}

// Evaluate scores system against gold. Where they divide the same characters
// into other words or sentences, it aligns them as the UD scorer does. Where
// even the characters differ, it scores what matches and lists the rest.
func Evaluate(gold, system []*conllu.Sentence, opts Options) *Evaluation {
	e, _ := EvaluateSeq(Seq(gold), Seq(system), opts) // slices yield no error
	return e
}

// EvaluateSeq is [Evaluate] for corpora that are being read. For as long as their
// texts are the same it keeps no sentence. Its errors are those of the two.
func EvaluateSeq(gold, system iter.Seq2[*conllu.Sentence, error], opts Options) (*Evaluation, error) {
	e := evaluator{Options: opts, relations: make(map[string]*relation), Evaluation: &Evaluation{
		Relations: make(map[string]*Count),
		Labels:    make(map[string]*Count),
		Tags:      make(map[string]*Count),
	}}
	err := passages(gold, system, func(p passage) {
		done := len(e.BySentence)
		e.BySentence = append(e.BySentence, make([]Tally, len(p.a))...)
		if len(p.a) == 0 || p.b == nil || !opts.TagsOnly && !slices.ContainsFunc(p.a, hasArcs) {
			e.SkippedGold, e.SkippedSystem = append(e.SkippedGold, p.a...), append(e.SkippedSystem, p.b...)
			return
		}
		e.align(p.a, p.b)
		e.goldHas.add(e.a.nodes)
		e.systemHas.add(e.b.nodes)
		if slices.ContainsFunc(p.a, isPartial) {
			e.scorePartial(p.a, done)
			return
		}
		e.score(e.BySentence[done:])
		for _, t := range e.BySentence[done:] {
			e.Merge(t)
		}
	})
	if err != nil {
		return nil, err
	}
	if m := e.Marked; m != nil && m.Words() == 0 {
		e.Marked = nil
	} else if m != nil {
		m.BySentence = append(m.BySentence, make([]Tally, len(e.BySentence)-len(m.BySentence))...)
	}
	for _, counts := range []map[string]*Count{e.Relations, e.Labels} {
		maps.DeleteFunc(counts, func(_ string, c *Count) bool { return *c == Count{} }) // met only on ignored words
	}
	return e.Evaluation, nil
}

// An evaluator adds one aligned passage at a time: side a is gold.
type evaluator struct {
	*Evaluation
	Options
	alignment
	relations  map[string]*relation
	relA, relB []*relation // by word
	strayed    []bool      // by gold word: its function words differ from the system's
	enhA, enhB []arc
}

// A relation is what the measures need to know of a label.
type relation struct {
	universal                  string
	content, function, ignored bool
	attached, labelled         *Count // its entries in Relations and Labels
}

func (e *evaluator) relationsOf(nodes []node, relations []*relation) []*relation {
	for i := range nodes {
		label := nodes[i].Deprel
		r := e.relations[label]
		if r == nil {
			base := conllu.Universal(label)
			r = &relation{universal: base, content: isContent(base), function: isFunction(base), ignored: e.NoPunct && base == "punct"}
			e.relations[label] = r
			if e.NoSubtypes {
				label = relationOf(label, false)
			}
			r.attached, r.labelled = entry(e.Relations, label), entry(e.Labels, label)
		}
		relations = append(relations, r)
	}
	return relations
}

// score adds the aligned passage, and gives each gold sentence its tally.
func (e *evaluator) score(sentences []Tally) {
	e.Tokens.Merge(sameSpans(e.a.tokens, e.b.tokens))
	e.Sentences.Merge(sameSpans(e.a.sentences, e.b.sentences))
	e.relA, e.relB = e.relationsOf(e.a.nodes, e.relA[:0]), e.relationsOf(e.b.nodes, e.relB[:0])
	e.compareFunctionWords()
	for i := range e.a.nodes {
		g := &e.a.nodes[i]
		if e.relA[i].ignored {
			continue
		}
		sentences[g.sentence].expect(1, 0)
		e.enhA = enhanced(e.enhA[:0], g)
		e.expect(g, i, e.relA[i], len(e.enhA), Count{Gold: 1})
		if j := g.other; j != none {
			s := &e.b.nodes[j]
			sentences[g.sentence].expect(0, 1)
			e.enhB = enhanced(e.enhB[:0], s)
			e.expect(s, j, e.relB[j], len(e.enhB), Count{System: 1})
			sentences[g.sentence].judge(g, s, e.same(g.head, s.head))
			e.judgeWord(i, j)
			e.judgeEnhanced()
		}
	}
	for j := range e.b.nodes {
		if s := &e.b.nodes[j]; s.other == none && !e.relB[j].ignored {
			k := sort.Search(len(sentences)-1, func(k int) bool { return e.a.sentences[k].end > s.start })
			sentences[k].expect(0, 1)
			e.expect(s, j, e.relB[j], len(enhanced(e.enhB[:0], s)), Count{System: 1})
		}
	}
}

// expect adds one, for word i of either side, to every measure that applies to it.
func (e *evaluator) expect(n *node, i int, r *relation, enhanced int, one Count) {
	for _, c := range [...]*Count{
		&e.Segments, &e.XPOS, &e.Feats, &e.AllTags, &e.Lemmas, e.arc(n, i), r.attached, r.labelled, entry(e.Tags, n.UPOS),
	} {
		c.Gold += one.Gold
		c.System += one.System
	}
	if r.content {
		e.CLAS.Merge(one)
		e.MLAS.Merge(one)
		e.BLEX.Merge(one)
	}
	for range enhanced {
		e.ELAS.Merge(one)
		e.EULAS.Merge(one)
	}
}

func (e *evaluator) judgeWord(i, j int) {
	g, s, r := &e.a.nodes[i], &e.b.nodes[j], e.relA[i]
	sameTags, sameLemma := e.judgeMorphology(g, s)
	sameHead, sameLabel := e.same(g.head, s.head), r.labelled == e.relB[j].labelled
	sameArc := sameHead && sameRelation(g.Deprel, s.Deprel, g.in, s.in)
	e.Segments.Correct++
	if r.content {
		e.CLAS.judge(sameArc)
		e.MLAS.judge(sameArc && sameTags && !e.strayed[i])
		e.BLEX.judge(sameArc && sameLemma)
	}
	r.attached.judge(sameLabel && sameHead)
	r.labelled.judge(sameLabel)
	e.arc(g, i).judge(sameArc)
	if sameArc {
		// The system may have more or fewer words in between: file it as gold does.
		e.arc(s, j).System--
		e.arc(g, i).System++
	}
}

// judgeMorphology reports whether a word has the right UPOS and features, and the right lemma.
func (e *evaluator) judgeMorphology(g, s *node) (sameTags, sameLemma bool) {
	sameTag, sameFeats := g.UPOS == s.UPOS, sameFeatures(g.Feats, s.Feats)
	sameLemma = g.Lemma == s.Lemma || g.Lemma == ""
	e.XPOS.judge(g.XPOS == s.XPOS)
	e.Feats.judge(sameFeats)
	e.AllTags.judge(sameTag && sameFeats && g.XPOS == s.XPOS)
	e.Lemmas.judge(sameLemma)
	e.Tags[g.UPOS].judge(sameTag)
	return sameTag && sameFeats, sameLemma
}

func (e *evaluator) arc(n *node, i int) *Count {
	if n.head < 0 {
		return &e.Arcs[0]
	}
	return &e.Arcs[min(max(n.head-i, i-n.head, 1), len(e.Arcs)-1)]
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	v := m[key]
	if v == nil {
		v = new(V)
		m[key] = v
	}
	return v
}

// compareFunctionWords finds the gold words that MLAS rejects because either
// side gives them a function word that the other does not have, alike in all.
func (e *evaluator) compareFunctionWords() {
	e.strayed = append(e.strayed[:0], make([]bool, len(e.a.nodes))...)
	alike := func(i, j int) bool {
		if i == none || j == none {
			return false
		}
		g, s := &e.a.nodes[i], &e.b.nodes[j]
		return e.same(g.head, s.head) && e.relA[i].universal == e.relB[j].universal &&
			g.UPOS == s.UPOS && sameFeatures(g.Feats, s.Feats)
	}
	for i, r := range e.relA {
		if g := &e.a.nodes[i]; r.function && g.head >= 0 && !alike(i, g.other) {
			e.strayed[g.head] = true
		}
	}
	for j, r := range e.relB {
		if s := &e.b.nodes[j]; r.function && s.head >= 0 && !alike(s.other, j) {
			if head := e.b.nodes[s.head].other; head != none {
				e.strayed[head] = true
			}
		}
	}
}

func isFunction(deprel string) bool {
	switch deprel {
	case "aux", "case", "cc", "clf", "cop", "det", "mark":
		return true
	}
	return false
}

func isContent(deprel string) bool {
	switch deprel {
	case "acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "dep",
		"discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "nmod", "nsubj",
		"nummod", "obj", "obl", "orphan", "parataxis", "reparandum", "root", "vocative", "xcomp",
		"comp", "mod", "subj", "udep", "unk": // SUD's
		return true
	}
	return false
}

func sameFeatures(a, b string) bool {
	return a == b || slices.Equal(universalFeatures(a), universalFeatures(b))
}

func universalFeatures(feats string) (kept []string) {
	for f := range strings.SplitSeq(feats, "|") {
		switch name, _, _ := strings.Cut(f, "="); name {
		case "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood",
			"NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense", "VerbForm", "Voice":
			kept = append(kept, f)
		}
	}
	slices.Sort(kept)
	return kept
}

// An arc is an entry of the DEPS column.
type arc struct {
	head  int
	label string
}

// enhanced appends the enhanced arcs of n that do not come from an empty node.
func enhanced(arcs []arc, n *node) []arc {
	for rest := n.Deps; rest != ""; {
		var entry string
		entry, rest, _ = strings.Cut(rest, "|")
		head, label, _ := strings.Cut(entry, ":")
		if id, err := strconv.Atoi(head); err == nil {
			arcs = append(arcs, arc{index(n.first, id), label})
		}
	}
	return arcs
}

// judgeEnhanced compares the enhanced arcs of one word. Each arc is matched at
// most once, so that two which differ only by subtype cannot score four.
func (e *evaluator) judgeEnhanced() {
	e.ELAS.Correct += e.sameArcs(func(label string) string { return label })
	e.EULAS.Correct += e.sameArcs(conllu.Universal)
}

func (e *evaluator) sameArcs(label func(string) string) (n int) {
	for _, g := range e.enhA {
		k := slices.IndexFunc(e.enhB[n:], func(s arc) bool {
			return e.same(g.head, s.head) && label(g.label) == label(s.label)
		})
		if k >= 0 {
			e.enhB[n], e.enhB[n+k] = e.enhB[n+k], e.enhB[n]
			n++
		}
	}
	return n
}

// sameSpans counts the spans that are in both sorted lists.
func sameSpans(gold, system []span) Count {
	c := Count{Gold: len(gold), System: len(system)}
	for len(gold) > 0 && len(system) > 0 {
		order := cmp.Compare(gold[0].start, system[0].start)
		if gold[0] == system[0] {
			c.Correct++
		}
		if order <= 0 {
			gold = gold[1:]
		}
		if order >= 0 {
			system = system[1:]
		}
	}
	return c
}
