package agreement

import (
	"cmp"
	"slices"

	"rehang/conllu"
)

// Marked is the score on gold that marks only some arcs, as a corpus of unbounded
// dependencies does. An arc may be in HEAD and DEPREL or in DEPS, on either side.
// Nothing can be said of precision, so each count has as many proposals as gold arcs.
type Marked struct {
	// Of its tallies, UAS counts the arcs whose two words are linked, LAS those that
	// have the label too, and LASFull those with its subtype. Relations has LAS by label.
	Evaluation
	Missed []Miss
}

// A Miss is a marked arc that the system lacks.
type Miss struct {
	Sentence        *conllu.Sentence // of gold
	Dependent, Head int
	Label           string
}

// isPartial reports whether some word of gold has no head.
func isPartial(s *conllu.Sentence) bool {
	return slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Head == conllu.NoHead })
}

func hasArcs(s *conllu.Sentence) bool { return s.HasHeads() || s.HasEnhanced() }

// allArcs appends the basic arc of n, unless DEPS repeats it, and its enhanced ones.
func allArcs(arcs []arc, n *node) []arc {
	arcs = enhanced(arcs, n)
	repeats := func(a arc) bool { return a.head == n.head && (n.Deprel == "" || a.label == n.Deprel) }
	if n.head != none && !slices.ContainsFunc(arcs, repeats) {
		arcs = append(arcs, arc{n.head, n.Deprel})
	}
	return arcs
}

// scorePartial adds an aligned passage whose gold is not all trees. Only what gold has is scored.
func (e *evaluator) scorePartial(gold []*conllu.Sentence, done int) {
	if e.Marked == nil {
		e.Marked = &Marked{Evaluation: Evaluation{Relations: map[string]*Count{}}}
	}
	e.Marked.BySentence = append(e.Marked.BySentence, make([]Tally, done+len(gold)-len(e.Marked.BySentence))...)
	e.Tokens.Merge(sameSpans(e.a.tokens, e.b.tokens))
	e.Sentences.Merge(sameSpans(e.a.sentences, e.b.sentences))
	e.Segments.Merge(Count{Gold: len(e.a.nodes), System: len(e.b.nodes)})
	for i := range e.a.nodes {
		g, proposed := &e.a.nodes[i], Count{Gold: 1}
		e.enhB = e.enhB[:0]
		if g.other != none {
			e.Segments.Correct++
			e.enhB, proposed.System = allArcs(e.enhB, &e.b.nodes[g.other]), 1
		}
		if g.UPOS+g.XPOS+g.Feats+g.Lemma != "" {
			e.judgeTagged(g, proposed)
		}
		marks := enhanced(e.enhA[:0], g)
		// An enhanced label may add a case marker to the basic one, and is then the same arc.
		if g.head != none && !slices.ContainsFunc(marks, func(a arc) bool { return a.head == g.head }) {
			marks = append(marks, arc{g.head, g.Deprel})
		}
		for _, mark := range marks {
			if e.NoPunct && conllu.Universal(mark.label) == "punct" || e.judgeMark(mark, &e.Marked.BySentence[done+g.sentence]) {
				continue
			}
			head := 0
			if mark.head != root {
				head = mark.head - g.first + 1
			}
			e.Marked.Missed = append(e.Marked.Missed, Miss{gold[g.sentence], i - g.first + 1, head, mark.label})
		}
	}
	for _, t := range e.Marked.BySentence[done:] {
		e.Marked.Merge(t)
	}
}

func (e *evaluator) judgeTagged(g *node, proposed Count) {
	for _, c := range [...]*Count{&e.UPOS, &e.XPOS, &e.Feats, &e.AllTags, &e.Lemmas} {
		c.Merge(proposed)
	}
	entry(e.Tags, g.UPOS).Gold++
	if g.other != none {
		s := &e.b.nodes[g.other]
		entry(e.Tags, s.UPOS).System++
		e.UPOS.judge(g.UPOS == s.UPOS)
		e.judgeMorphology(g, s)
	}
}

// judgeMark looks for a marked arc among the system's arcs of its word. One with no label needs only its head.
func (e *evaluator) judgeMark(mark arc, t *Tally) (found bool) {
	has := func(cut func(string) string) bool {
		return slices.ContainsFunc(e.enhB, func(s arc) bool {
			return e.same(mark.head, s.head) && (mark.label == "" || cut(mark.label) == cut(s.label))
		})
	}
	found = has(conllu.Universal)
	t.expect(1, 1)
	t.UAS.judge(has(func(string) string { return "" }))
	t.LAS.judge(found)
	t.LASFull.judge(has(func(label string) string { return label }))
	label := mark.label
	if e.NoSubtypes {
		label = conllu.Universal(label)
	}
	c := entry(e.Marked.Relations, cmp.Or(label, "_"))
	c.Merge(Count{Gold: 1, System: 1})
	c.judge(found)
	return found
}

// columns says which of the columns of morphology some word has.
type columns struct{ upos, xpos, feats, lemmas, deps bool }

func (c *columns) add(nodes []node) {
	for i := range nodes {
		w := nodes[i].Word
		*c = columns{c.upos || w.UPOS != "", c.xpos || w.XPOS != "", c.feats || w.Feats != "", c.lemmas || w.Lemma != "", c.deps || w.Deps != ""}
	}
}

// Lacks reports whether gold has nothing to judge a measure by, given its [Metric] key.
// A measure of several columns stands if the system lacks the same ones.
func (e *Evaluation) Lacks(key string) bool {
	gold, system := e.goldHas, e.systemHas
	guessedFeats := system.feats && !gold.feats
	switch trees := e.UAS.Gold > 0; key {
	case "tokens", "sentences", "words":
		return false
	case "upos":
		return !gold.upos
	case "xpos":
		return !gold.xpos
	case "ufeats":
		return !gold.feats
	case "lemmas":
		return !gold.lemmas
	case "alltags":
		return !gold.upos || guessedFeats || system.xpos && !gold.xpos
	case "mlas":
		return !trees || !gold.upos || guessedFeats
	case "blex":
		return !trees || !gold.lemmas
	case "elas", "eulas":
		return e.ELAS.Gold == 0
	default:
		return !trees
	}
}

// SystemIsEnhanced reports whether the system has anything in DEPS.
func (e *Evaluation) SystemIsEnhanced() bool { return e.systemHas.deps }
