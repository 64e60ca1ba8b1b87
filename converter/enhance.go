package converter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An arc leads to a word in the enhanced graph.
type arc struct {
	head  *word
	label string
}

// An enhancer adds to the basic tree the arcs that it has no room for. It
// works on SD and UD alike, and keeps to the labels of each.
type enhancer struct {
	*sentence
	scheme Scheme
	arcs   [][]arc   // by dependent; the basic arc is first
	under  [][]*word // by head: the dependents that it has gained
}

func (j *job) enhance() {
	e := &j.enhancer
	e.sentence, e.scheme = &j.sentence, j.options.Scheme
	e.arcs, e.under = emptied(e.arcs, len(j.words)), emptied(e.under, len(j.words))
	for w := range j.all() {
		e.arcs[w.id] = append(e.arcs[w.id], arc{w.head, w.label})
	}
	for _, g := range j.gaps {
		if g.filler != nil {
			g.word = j.note(g.filler).word
		}
		e.fill(g)
	}
	for w := range j.all() {
		if w.label == "conj" && !e.shareObject(w.head, w) && !j.hasTraces {
			e.raiseObject(w.head, w)
		}
	}
	e.passDown(j.words[0].first)
	for w := range j.all() {
		e.resolvePronoun(w)
	}
	e.spreadToConjuncts(j.words[0].first)
}

// emptied returns n empty slices, reusing the memory of those in s.
func emptied[T any](s [][]T, n int) [][]T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = s[i][:0]
	}
	return s
}

// maxArcs to one word is far more than language needs, and bounds the work on absurd trees.
const maxArcs = 64

func (e *enhancer) add(d, head *word, label string) {
	arcs := e.arcs[d.id]
	if d != head && head.id > 0 && len(arcs) < maxArcs && !slices.ContainsFunc(arcs, func(a arc) bool { return a.head == head }) {
		e.arcs[d.id], e.under[head.id] = append(arcs, arc{head, label}), append(e.under[head.id], d)
	}
}

// named returns the scheme's name for a label.
func (e *enhancer) named(sd, ud string) string { return choose(e.scheme == SD, sd, ud) }

// find returns a dependent of head, basic or added, whose label passes the test,
// or nil. Of two subjects it takes the inner one.
func (e *enhancer) find(head *word, test func(label string) bool) (found *word) {
	for d := range head.deps() {
		if test(d.label) {
			found = d
		}
	}
	if found != nil {
		return found
	}
	for _, d := range e.under[head.id] {
		if slices.ContainsFunc(e.arcs[d.id], func(a arc) bool { return a.head == head && test(a.label) }) {
			return d
		}
	}
	return nil
}

func isSubjectLabel(label string) bool { return len(label) >= 5 && label[1:5] == "subj" }
func isObjectLabel(label string) bool  { return label == "obj" || label == "dobj" }

func isComplementLabel(label string) bool {
	return isObjectLabel(label) || label == "ccomp" || label == "xcomp" || label == "acomp" || label == "cop"
}

func (w *word) isPassive() bool { return w.has("auxpass") || w.has("aux:pass") }

func (w *word) isRelative() bool { return w.label == "rcmod" || strings.HasSuffix(w.label, ":relcl") }

// enclosingRelative returns the nearest clause around w that modifies a noun, or the root of the sentence.
func (w *word) enclosingRelative() *word {
	for w.id > 0 && !w.isRelative() && (w.label != "acl" && w.label != "vmod" || w.head.isVerb()) {
		w = w.head
	}
	return w
}

// subjectLabel returns the label that a subject like model would have under verb.
func (e *enhancer) subjectLabel(model, verb *word) string {
	label := choose(strings.HasPrefix(model.label, "csubj"), "csubj", "nsubj")
	// "was bitten and stung": a bare participle is passive if the conjunct before it is.
	if verb.isPassive() || verb.label == "conj" && verb.tag == "VBN" && !verb.has("aux") && !verb.has("cop") && verb.head.isPassive() {
		return label + e.named("pass", ":pass")
	}
	return label
}

// fill adds the arc of a gap, whose head and label are those of the SD tree.
func (e *enhancer) fill(g gap) {
	head, label, filler := g.ghost.head, g.ghost.label, g.word
	if head == nil || head.id <= 0 {
		return
	}
	if head.label == "cop" {
		head = head.head
	}
	if filler == nil {
		filler = head.enclosingRelative().head
	}
	if filler == nil || filler.id <= 0 {
		return
	}
	switch {
	case isSubjectLabel(label):
		label = e.subjectLabel(g.ghost, head)
	case e.scheme == SD:
	case label == "pobj" && filler.label != "case":
		if head.label == "case" {
			head = head.head // it is already the word's, or another conjunct's
		}
		head, label = head.head, choose(strings.HasPrefix(head.label, "nmod"), "nmod", "obl")
	case label == "dobj":
		label = "obj"
	case label == "prep" || label == "tmod" || label == "npadvmod":
		label = "obl"
	case label != "iobj" && label != "advmod" && label != "xcomp" && label != "ccomp":
		return
	}
	if label != "dep" {
		e.add(filler, head, label)
	}
}

// shareObject gives the second conjunct the object of the first, if that stands
// after both or before both, and reports whether it does.
func (e *enhancer) shareObject(first, second *word) bool {
	label, b := e.named("dobj", "obj"), second.lastComplement()
	object := first.lastComplement().dep(label)
	if object == nil || first.id < object.id && object.id < second.id {
		return false
	}
	if b.isVerb() && !b.in(intransitives) && !b.isPassive() && e.find(b, isComplementLabel) == nil {
		e.add(object, b, label)
	}
	return true
}

// raiseObject guesses, with no traces to go by, whether two conjuncts share the
// object of one: "Sue likes but Bill dislikes that show". A verb that does well
// without an object gets none: "she ran and waved goodbye".
func (e *enhancer) raiseObject(first, second *word) {
	label := e.named("dobj", "obj")
	a, b := first.lastComplement(), second.lastComplement()
	if object := e.find(a, isObjectLabel); object != nil && object.id < first.id && b.in(transitives) && e.find(b, isComplementLabel) == nil {
		e.add(object, b, label)
	}
	shared := e.finalObject(b)
	if shared == nil {
		return
	}
	end := e.neighbour(second.leftmost(), -1)
	for end != nil && (end.label == "cc" || end.label == "mwe" || end.isAdverb()) {
		end = e.neighbour(end, -1)
	}
	// Commas around the second conjunct mark the construction.
	marked := shared.leftmost().tag == "," || e.at(shared.leftmost(), -1).tag == ","
	switch {
	case end == nil:
	case end.head == a && (end.tag == "IN" || end.tag == "TO") && end.first == nil && (end.label == "prep" || end.label == "obl"):
		if e.scheme == SD {
			e.add(shared, end, "pobj")
		} else {
			e.add(shared, a, "obl")
		}
	case (end == a || end.head == a && end.tag == "RP") && a.isVerb() && !a.isPassive() && e.find(a, isComplementLabel) == nil &&
		(a.in(transitives) || marked && !a.in(intransitives)):
		e.add(shared, a, label)
	}
}

// lastComplement follows the xcomps under w: "read" in "tried to read".
func (w *word) lastComplement() *word {
	for x := w.dep("xcomp"); x != nil && x.isVerb(); x = w.dep("xcomp") {
		w = x
	}
	return w
}

// finalObject returns the object of a verb or else, if it ends with one, of its preposition.
func (e *enhancer) finalObject(verb *word) (object *word) {
	for d := range verb.deps() {
		switch {
		case d.id < verb.id:
		case isObjectLabel(d.label):
			return d
		case d.label == "prep":
			object = d.dep("pobj")
		case d.label == "obl":
			object = d
		}
	}
	return object
}

// passDown gives the subject of w to its conjuncts and to the complements that it controls, and so on down.
func (e *enhancer) passDown(w *word) {
	subject := e.find(w, isSubjectLabel)
	for d := range w.deps() {
		switch {
		case d.label != "conj" && d.label != "xcomp" || e.find(d, isSubjectLabel) != nil || d.has("expl"):
		case d.label == "xcomp":
			e.control(w, d, subject)
		case subject != nil && subject.id < d.id && (d.isVerb() || d.has("cop") || !w.isVerb() && (w.has("cop") || w.label == "xcomp") || d.isAdjective()):
			if label := e.subjectLabel(subject, d); w.label == "xcomp" && e.scheme == UD {
				e.add(subject, d, label+":xsubj")
			} else {
				e.add(subject, d, label)
			}
		}
		e.passDown(d)
	}
}

// control finds the understood subject of an xcomp, or after "hard" or "easy", its object.
func (e *enhancer) control(w, complement, subject *word) {
	if w.in(toughAdjectives) {
		if last := complement.lastComplement(); subject != nil && subject.lower != "it" && e.find(last, isComplementLabel) == nil {
			e.add(subject, last, e.named("dobj", "obj"))
		}
		return
	}
	if w.isAdjective() && subject != nil && subject.lower == "it" && w.in(clauseAdjectives) {
		return
	}
	controller := cmp.Or(e.find(w, isObjectLabel), w.dep("iobj"))
	if controller == nil || w.in(subjectControlVerbs) {
		controller = subject
	}
	if controller != nil && w.subject() != complement {
		e.add(controller, complement, e.subjectLabel(controller, complement)+e.named("", ":xsubj"))
	}
}

// resolvePronoun gives the arcs of a relative pronoun to the noun that it stands for.
// UD leaves the pronoun only a ref.
func (e *enhancer) resolvePronoun(w *word) {
	if !w.isWh() && w.lower != "that" || w.tag == "WRB" || w.label == "mark" || w.label == "det" || w.isRelative() || w.lower == "what" {
		return
	}
	clause := w.head
	for clause.id > 0 && !clause.isRelative() {
		clause = clause.head
	}
	if clause.id == 0 || clause.head.id > w.id {
		return
	}
	for before := e.at(w, -1); clause.dominates(before); before = e.at(before, -1) {
		if before.isVerb() || !w.isWh() && before.label != "punct" {
			return // the word belongs to a clause further in
		}
	}
	if !w.isWh() && !isSubjectLabel(w.label) && !isObjectLabel(w.label) || !w.isWh() && e.hasGapIn(clause) {
		return
	}
	for _, a := range e.arcs[w.id] {
		e.add(clause.head, a.head, a.label)
	}
	e.arcs[w.id] = e.arcs[w.id][:1]
	if e.scheme == UD {
		e.arcs[w.id][0] = arc{clause.head, "ref"}
	}
}

// hasGapIn reports whether the noun that a relative clause modifies has a role in it already.
func (e *enhancer) hasGapIn(clause *word) bool {
	return slices.ContainsFunc(e.arcs[clause.head.id][1:], func(a arc) bool { return clause.dominates(a.head) })
}

// spreadToConjuncts gives each conjunct under w the arcs that lead to the first.
func (e *enhancer) spreadToConjuncts(w *word) {
	for d := range w.deps() {
		if d.label == "conj" {
			for _, a := range e.arcs[w.id] {
				// A conjunct with a copula of its own does not share the role of a predicate noun.
				if a.label != "conj" && a.label != "ref" && a.label != "parataxis" && (a.head == w.head || !d.isClause()) {
					e.add(d, a.head, a.label)
				}
			}
		}
		e.spreadToConjuncts(d)
	}
}

// deps returns the DEPS column of w.
func (e *enhancer) deps(w *word) string {
	arcs := e.arcs[w.id]
	slices.SortFunc(arcs, func(a, b arc) int { return a.head.id - b.head.id })
	b := make([]byte, 0, 64)
	for _, a := range arcs {
		if e.scheme == UD {
			a.label = markedLabel(w, a.label)
		}
		b = append(append(append(strconv.AppendInt(b, int64(a.head.id), 10), ':'), a.label...), '|')
	}
	return string(b[:len(b)-1])
}
