package converter

import "rehang/converter/penn"

// A phrase that has been moved, as in "what did you see", depends on a word
// near the gap that it left. So before heads are found it is put back: where
// its trace is, or in a tree without traces, where a gap seems to be. The rules
// then label it like any other phrase. It gets the function tag WH, and so does
// the clause that it introduced.
//
// A relative clause with no pronoun, as in "the book I read", has nothing to
// put back. A ghost, a word that is not in the sentence, is put there instead.
// The rules label it too, and it becomes an enhanced arc.

// A gap is an arc that the basic tree has no room for.
// Its dependent is the word, or the head of the filler, or with neither, the
// noun that the relative clause around the gap modifies.
type gap struct {
	ghost  *word // with the head and the label that the rules gave it
	word   *word
	filler *penn.Node
}

const ghostTag = "GAP"

// restoreTraces moves phrases to their traces.
func (j *job) restoreTraces() {
	for i, t := range j.traces {
		moved := j.antecedent(t)
		if moved == nil || t.site == j.tree.Root || t.site.First != nil || contains(moved, t.site) {
			continue
		}
		switch wh := isWh(moved); {
		case t.kind == "*T*" && wh && !j.hasWords(moved):
			if category(moved) == "WHNP" && category(moved.Parent.Parent) != "ADJP" {
				j.addGhost(t.site, gap{})
			}
		case j.note(moved).index < 0 || t.kind == "*RNR*" && !j.isLastTrace(i):
			j.addGhost(t.site, gap{filler: moved})
		case t.kind == "*T*" && (wh || isArgument(moved)), t.kind == "*ICH*", t.kind == "*RNR*":
			if wh {
				if t.site.Next != nil && tagged(t.site, "-SBJ") && category(t.site.Parent) == "SQ" && t.site.Prev == nil && child(t.site.Parent, "VP") == nil {
					j.wrap("VP", t.site.Next, t.site.Parent.Last)
				}
				moved.Parent.Label += "-WH"
				moved.Label = category(moved)[2:] + t.site.Label[len(category(t.site)):] + "-WH"
			} else if t.kind == "*T*" {
				moved.Label = t.site.Label + "-TPC"
			}
			moved.Detach()
			t.site.Append(moved)
			t.site.Unwrap()
			if vp := moved.Parent; category(vp) == "VP" && category(moved) != "VP" && !hasVerb(vp) && category(vp.Parent) == "VP" {
				vp.Unwrap() // the verb is left out: "what they do"
			}
			j.note(moved).index = -t.index // a second trace gets a ghost
		case t.kind == "*EXP*":
			moved.Label += "-EXP"
		}
	}
}

// isLastTrace reports whether no later trace has the same index. A phrase that
// is shared by conjuncts stands next to the last of them.
func (j *job) isLastTrace(i int) bool {
	for _, t := range j.traces[i+1:] {
		if t.index == j.traces[i].index && t.kind == j.traces[i].kind {
			return false
		}
	}
	return true
}

// antecedent returns the phrase with words, if any has them, that a trace points to.
func (j *job) antecedent(t trace) (found *penn.Node) {
	for _, n := range j.indexed {
		if index := j.note(n).index; (index == t.index || index == -t.index) && n != t.site && n.Parent != nil {
			if j.hasWords(n) {
				return n
			} else if isWh(n) {
				found = n
			}
		}
	}
	return found
}

func (j *job) hasWords(n *penn.Node) bool {
	for d := range n.All() {
		if j.wordOf(d).id > 0 {
			return true
		}
	}
	return false
}

func hasVerb(vp *penn.Node) bool {
	for c := vp.First; c != nil; c = c.Next {
		if c.IsTag() || category(c) == "VP" {
			return true
		}
	}
	return false
}

func contains(n, d *penn.Node) bool {
	for d != nil && d != n {
		d = d.Parent
	}
	return d != nil
}

func isWh(n *penn.Node) bool {
	c := category(n)
	return c == "WHNP" || c == "WHADVP" || c == "WHPP" || c == "WHADJP"
}

// isArgument reports whether a fronted phrase is better labelled where its trace is.
func isArgument(n *penn.Node) bool {
	c := category(n)
	return c == "NP" || c == "PP" || c == "ADJP" || c == "ADVP" || c == "VP"
}

func (j *job) addGhost(site *penn.Node, g gap) {
	g.ghost = &word{id: -1, tag: ghostTag, lower: "*", spelling: noSpelling}
	site.Append(j.newTag(ghostTag, g.ghost))
	j.gaps = append(j.gaps, g)
}

// findGap does what restoreTraces does, for a clause that had no trace to go by.
func (j *job) findGap(clause *penn.Node) {
	var wh, body *penn.Node
	for c := clause.First; c != nil && body == nil; c = c.Next {
		switch cat := category(c); {
		case isWh(c) && wh == nil:
			wh = c
		case cat == "S" || cat == "SQ" || cat == "SINV":
			body = c
		}
	}
	switch {
	case body == nil:
	case wh != nil:
		j.lower(wh, body)
	case j.hasTraces || category(clause.Parent) != "NP" || clause.Prev == nil:
	case clause.First == body:
		if at := j.objectGap(firstConjunct(body), 0); at.suits(j.lastWord(clause.Prev), j.firstWord(child(body, "VP")).tag != "TO") {
			site := j.newNode("NP" + at.function)
			at.parent.Insert(site, at.before)
			j.addGhost(site, gap{})
		}
	case !j.handmade && j.wordOf(clause.First).lower == "that": // parsers take the pronoun for a complementiser
		noun := j.lastWord(clause.Prev)
		if j.lacksSubject(body) || !noun.in(adverbialNouns) && j.objectGap(firstConjunct(body), 0).suits(noun, false) {
			j.lower(j.wrap("WHNP", clause.First, clause.First), body)
		}
	}
}

// suits reports whether a noun with a relative clause is likely to fill the gap.
// In "the day we met" it fills none, while in "the race she ran" it must.
func (at place) suits(noun *word, must bool) bool {
	switch {
	case at.parent == nil || at.predicate:
		return false
	case at.stranded || at.verb == nil:
		return true
	case noun.in(timeNouns) && noun.lower != "time", noun.lower == "way", noun.lower == "reason":
		return false
	case noun.in(adverbialNouns):
		return at.sure && at.verb.in(transitives)
	}
	return at.sure || must && at.verb.tag != "VBN" && !at.verb.in(beForms)
}

// lower puts a wh-phrase in the gap of the clause that follows it.
func (j *job) lower(wh, body *penn.Node) {
	clause, cat := wh.Parent, category(wh)[2:]
	at := place{parent: body, before: body.First}
	switch noun := j.lastWord(wh.Before(nil)); cat {
	case "ADJP", "ADVP":
		if gap := j.objectGap(firstConjunct(body), 0); gap.predicate || gap.stranded || cat == "ADJP" && gap.sure {
			at = gap
		}
	case "NP":
		j.restoreVerbPhrase(body)
		found := j.nominalGap(body)
		if vp := body.First; category(clause) == "SBARQ" && category(vp) == "VP" && j.wordOf(vp.First).in(beForms) && category(vp.First.Next) == "NP" {
			vp.First.Next.Label += "-SBJ" // what is your name
			found = place{parent: vp, function: "-PRD"}
		}
		if j.lastWord(wh).lower == "that" && noun.in(adverbialNouns) && !found.suits(noun, true) || found.parent == nil {
			at.function = "-ADV"
		} else {
			at = found
		}
	}
	clause.Label += "-WH"
	wh.Label = cat + at.function + "-WH"
	wh.Detach()
	at.parent.Insert(wh, at.before)
}

// restoreVerbPhrase brackets the verb and its complements in a question that asks for the
// subject, which some trees leave flat: "who [is hungry]", "which engine [needs oil]".
func (j *job) restoreVerbPhrase(body *penn.Node) {
	verb := j.wordOf(body.First)
	if category(body) != "SQ" || !verb.isVerb() || child(body, "VP") != nil {
		return
	}
	if noun := child(body, "NP"); noun == nil || !verb.in(beForms) && (!verb.in(auxiliaries) && verb.tag != "MD" || verb.tag != "MD" && j.firstWord(noun).tag != "PRP") {
		j.wrap("VP", body.First, body.Last)
	}
}

// A place is where a gap is: among the children of parent, before a child or at the end.
type place struct {
	parent, before *penn.Node
	function       string
	verb           *word // whose object it would be, if it is one
	predicate      bool  // after a form of be
	stranded       bool  // after a preposition
	sure           bool  // the verb does not do without an object
}

// nominalGap finds the gap for a wh-phrase that is a noun phrase.
func (j *job) nominalGap(body *penn.Node) place {
	if body = firstConjunct(body); j.lacksSubject(body) {
		return place{parent: body, before: body.First, function: "-SBJ"}
	}
	return j.objectGap(body, 0)
}

func firstConjunct(clause *penn.Node) *penn.Node {
	for child(clause, "VP") == nil && child(clause, category(clause)) != nil {
		clause = child(clause, category(clause))
	}
	return clause
}

// lacksSubject reports whether a finite clause has no subject.
func (j *job) lacksSubject(clause *penn.Node) bool {
	for c := clause.First; c != nil; c = c.Next {
		switch cat := category(c); {
		case cat == "VP":
			return j.firstWord(c).tag != "TO"
		case cat == "NP" && !tagged(c, "-TMP") && (category(c.Next) != "," || !j.lastWord(c).in(timeNouns)), tagged(c, "-SBJ"):
			return false
		case (cat == "S" || cat == "SBAR") && category(c.Next) == "VP" && c.Prev == nil:
			return false
		}
	}
	return category(clause) == "SQ" && child(clause, "PP") != nil || child(clause, "ADJP") != nil
}

// maxEmbedding is how many verb phrases and clauses deep a gap is looked for.
const maxEmbedding = 12

// objectGap looks in a clause or verb phrase for a stranded preposition, an
// embedded clause with no subject, or else the deepest verb with no object.
func (j *job) objectGap(n *penn.Node, depth int) (at place) {
	if depth > maxEmbedding {
		return at
	}
	verb, objects, complete := nobody, 0, false
	var inner, after *penn.Node
	for c := n.First; c != nil; c = c.Next {
		switch cat := category(c); {
		case j.wordOf(c).isVerb() && verb == nobody:
			verb, after = j.wordOf(c), c
		case cat == "VP" && inner == nil:
			return j.objectGap(c, depth+1)
		case verb == nobody:
		case cat == "CC" || cat == ",":
			c = n.Last
		case j.strandedIn(c) != nil:
			return place{parent: j.strandedIn(c), stranded: true}
		case cat == "NP" && !j.lastWord(c).in(timeNouns):
			objects, after = objects+1, c
		case (cat == "S" || cat == "SBAR" || cat == "ADJP") && inner == nil:
			inner, complete = c, cat == "ADJP"
		case cat == "PP" && verb.in(beForms) && category(n) == "VP":
			complete = true
		}
	}
	if verb == nobody {
		return at
	}
	if category(n) == "SQ" {
		objects-- // one of them is the subject
	} else if objects > 0 && !verb.in(ditransitives|predicativeVerbs) || objects > 1 {
		complete = true
	}
	if verb.in(beForms) && objects <= 0 && !complete && inner == nil {
		return place{parent: n, function: "-PRD", predicate: true}
	}
	if deeper := j.embeddedGap(inner, verb, depth); deeper.sure || deeper.stranded || deeper.predicate || deeper.parent != nil && complete {
		return deeper
	} else if deeper.parent != nil && !verb.in(xcompObjectVerbs) {
		at = deeper
	}
	if complete || at.parent != nil {
		return at
	}
	sure := !verb.in(intransitives|beForms) && objects == 0 && !j.isPassive(n, verb) || verb.in(ditransitives)
	return place{parent: n, before: after.Next, verb: verb, sure: sure}
}

// embeddedGap looks in what may be the complement of a verb.
func (j *job) embeddedGap(inner *penn.Node, verb *word, depth int) place {
	switch category(inner) {
	case "SBAR":
		body, first := child(inner, "S"), j.firstWord(inner)
		if body == nil || inner.First != body && (first.lower != "that" || !verb.in(clauseVerbs)) {
			break
		}
		if j.lacksSubject(firstConjunct(body)) {
			return place{parent: body, before: body.First, function: "-SBJ", sure: true}
		}
		return j.objectGap(body, depth+1)
	case "ADJP":
		if clause := child(inner, "S"); clause != nil {
			return j.objectGap(clause, depth+1)
		}
	case "S":
		if child(inner, "VP") == nil && child(inner, "NP") == nil || child(inner, "VP") == nil && inner.First == inner.Last {
			break
		}
		if verb.in(xcompVerbs|auxiliaries) || verb.in(xcompObjectVerbs) && (child(inner, "NP") != nil || category(inner.Prev) == "NP") {
			return j.objectGap(inner, depth+1)
		}
		if at := j.objectGap(inner, depth+1); at.stranded {
			return at
		}
	}
	return place{}
}

func (j *job) isPassive(vp *penn.Node, verb *word) bool {
	return verb.tag == "VBN" && j.firstWord(vp.Parent).in(beForms)
}

// strandedIn returns the prepositional phrase with no object that n is or ends with, if any.
func (j *job) strandedIn(n *penn.Node) *penn.Node {
	for ; n != nil; n = n.Last {
		switch cat := category(n); {
		case cat == "PP" && (j.wordOf(n.Last).tag == "IN" || j.wordOf(n.Last).tag == "TO" || j.wordOf(n.Last).tag == "RP"):
			return n
		case cat != "PP" && cat != "NP" && cat != "ADJP" && cat != "ADVP":
			return nil
		}
	}
	return nil
}

// child returns the first child of n with a category, or nil.
func child(n *penn.Node, cat string) *penn.Node {
	c := n.First
	for c != nil && category(c) != cat {
		c = c.Next
	}
	return c
}

func (j *job) firstWord(n *penn.Node) *word {
	for n != nil && !n.IsTag() {
		n = n.First
	}
	return j.wordOf(n)
}

func (j *job) lastWord(n *penn.Node) *word {
	for n != nil && !n.IsTag() {
		n = n.Last
	}
	return j.wordOf(n)
}
