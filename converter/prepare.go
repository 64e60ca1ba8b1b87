package converter

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/converter/penn"
)

// prepare gives the phrases under n the structure that the rules need and the
// Penn Treebank leaves out. What moves phrases is done on the way down, and
// what brackets them on the way up.
func (j *job) prepare(n *penn.Node) {
	if above := category(n.Parent); above == "ROOT" || above != "VP" && above != "PP" && strings.HasPrefix(n.Label, "S") {
		j.restoreExclamation(n)
	}
	j.restoreQuestion(n)
	if cat := category(n); cat == "SBAR" || cat == "SBARQ" {
		j.findGap(n)
	}
	for c := n.First; c != nil; c = c.Next {
		if !c.IsTag() {
			j.prepare(c)
		}
	}
	j.recategorise(n)
	if n.First == n.Last {
		return
	}
	j.retagChildren(n)
	openRuns(n)
	j.groupCitations(n)
	j.openPhrases(n)
	j.groupLooseClause(n)
	switch cat := category(n); cat {
	case "VP", "S":
		separatePrepositions(n)
		j.separateObject(n)
		j.lowerSharedObject(n)
	case "NP", "NML", "NX", "NAC", "WHNP":
		separatePrepositions(n)
		j.groupHyphenated(n)
		j.groupLoosePrepositions(n)
		j.openHedge(n)
		j.groupGreeting(n)
		j.groupNominal(n)
	case "QP", "ADJP", "ADVP":
		j.groupHyphenated(n)
		j.groupInModifier(n)
		j.groupConjuncts(n, cat)
	default:
		j.groupHyphenated(n)
		j.groupLooseNominals(n)
		j.groupLoosePrepositions(n)
	}
}

func (j *job) groupNominal(n *penn.Node) {
	j.groupInNominal(n)
	j.groupAbbreviated(n)
	j.groupConjuncts(n, "NP")
	j.groupNames(n)
}

// recategorise gives a phrase the label that its contents call for.
func (j *job) recategorise(n *penn.Node) {
	first, last := n.First, n.Last
	switch cat := category(n); {
	case cat == "S":
		j.markNonFinite(n)
	case cat == "NP" && first == last && first.Label == "NP" && first.First == first.Last && j.wordOf(first.First).lower == "it":
		n.Label += "-EXP" // the bracket is left from the trace of an extraposed clause
	case (cat == "ADVP" || cat == "X") && first == last && first.Label == "UH":
		n.Label = "INTJ"
	case cat == "ADVP" && first.Label == "IN" && first.Next == last && (j.wordOf(last).lower == "once" || last.Label == "DT" || last.Label == "NN" || last.Label == "NP"):
		n.Label = "PP" + n.Label[len(cat):] // at all
	case cat == "ADVP" && first != last && j.wordOf(last).isNoun() && (first.Label == "DT" || j.wordOf(last).in(timeNouns) && !j.wordOf(first).isAdverb()):
		n.Label = "NP" + cmp.Or(n.Label[len(cat):], choose(j.wordOf(last).in(timeNouns), "-TMP", "-ADV")) // every week
	case cat == "SBAR" && first.Next == last && j.takesClause(first, last):
		n.Label = "PP" + n.Label[len(cat):]
	case cat == "PP" && first.Label == "VBN" && first != last && n.Parent.First.Next != n:
		n.Label = "S-PART" // based on this
		j.wrap("VP", first, last)
	case cat == "PP" && first != last && child(n, "UH") != nil && j.wordOf(child(n, "UH")).lower == "like" && child(n, "IN") == nil && child(n, "PP") != first && !last.IsTag():
		n.Label = category(last) // like, a lot
	case cat == "ADJP" && first != last && last.Prev.Label == "HYPH" && j.wordOf(last).isNoun() && category(n.Parent) == "NP":
		n.Label = "NML" // long-term
	case cat == "ADJP" && first != last && j.wordOf(last).isCommonNoun() && (j.wordOf(last.Prev).isAdjective() || j.wordOf(last.Prev).isNoun()):
		n.Label = choose(category(n.Parent) == "NP", "NML", "NP") // high quality
	case cat == "INTJ" && first == last && first.Label == "FW":
		n.Label = "ADVP" // e.g.
	case cat == "INTJ" && j.wordOf(last).isCommonNoun() && j.wordOf(first).isAdjective():
		n.Label = "NP" // good morning
	}
}

// takesClause reports whether a clause is the complement of a preposition: "wait for it to cool", "with prices rising".
func (j *job) takesClause(preposition, clause *penn.Node) bool {
	switch j.wordOf(preposition).lower {
	case "for":
		return tagged(clause, "-INF") && category(clause.Parent.Parent) != "ADJP" && category(clause.Parent.Prev) != "ADJP"
	case "with":
		return category(clause) == "S"
	}
	return false
}

// separatePrepositions gives the phrase above both halves of "[from May] [to June]" and of "came [up] [to me]".
func separatePrepositions(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if cat := category(c); cat != "PP" && cat != "ADVP" || c.IsTag() || c.First.Next != c.Last || category(c.Last) != "PP" {
			continue
		}
		if first, last := c.First, c.Last; category(first) == "PP" || category(n) == "VP" && (first.Label == "RP" || first.First == first.Last && first.First.Label == "RP") {
			c.Unwrap()
			c = last
		}
	}
}

// retagChildren evens out what treebanks tag in several ways.
func (j *job) retagChildren(n *penn.Node) {
	cat := category(n)
	for c := n.First; c.Next != nil; c = c.Next {
		switch c.Label {
		case "TO":
			if c.IsTag() && (cat == "PP" || cat == "WHPP" || cat == "QP") {
				c.Label, j.wordOf(c).tag = "IN", "IN"
			}
		case "CONJP", "ADVP":
			if (c.Label == "CONJP" || cat == "NP") && c.First == c.Last && j.wordOf(c.First).lower == "not" {
				c = c.First
				c.Parent.Unwrap()
			}
		case "FW":
			if j.wordOf(c).lower == "et" {
				c.Label = "CC"
			}
		case "SYM":
			if r, _ := utf8.DecodeRuneInString(j.wordOf(c).form); (r == '/' || r == '±') && c.Prev != nil {
				c.Label = "CC"
			} else if unicode.Is(unicode.Sc, r) {
				c.Label = "$"
			}
		}
	}
}

// groupHyphenated makes a phrase of each hyphenated word.
func (j *job) groupHyphenated(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		first := c
		for c.Next != nil && c.Next.Label == "HYPH" && c.Next.Next != nil {
			c = c.Next.Next
		}
		if c == first || !first.IsTag() || !c.IsTag() || first.Prev == nil && c.Next == nil {
			continue
		}
		cat := category(n)
		switch w := j.wordOf(c); {
		case w.tag == "CD" && j.wordOf(first).tag == "CD":
			cat = "QP"
		case w.isAdjective() || (w.tag == "VBN" || w.tag == "VBG") && c.Next != nil:
			cat = "ADJP"
		case cat == "NP":
			cat = "NML"
		}
		c = j.wrap(cat, first, c)
	}
}

// groupInNominal finds the quantities and the modified adjectives of a flat noun phrase.
func (j *job) groupInNominal(n *penn.Node) {
	for c := n.First; c != nil && c.Next != nil; c = c.Next {
		w, next := j.wordOf(c), j.wordOf(c.Next)
		switch {
		case c.Next.Next == nil:
		case w.tag == "CD" && c.Next.Label == "SYM" && j.wordOf(c.Next.Next).tag == "CD" && c.Next.Next.Next != nil:
			c = j.wrap("QP", c, c.Next.Next)
		case w.lower == "a" && next.in(multipliers):
			c = j.wrap("QP", c, c.Next)
		case next.tag == "CD" && (w.in(approximators) && w.tag != "JJ" || w.tag == "CD" && next.in(multipliers)):
			last := c.Next
			for j.wordOf(last.Next).in(multipliers) && last.Next.Next != nil {
				last = last.Next
			}
			c = j.wrap("QP", c, last)
		case w.isAdverb() && w.lower != "not" && next.lower != "other" && (c.Prev != nil || w.tag != "RB" || strings.HasSuffix(w.lower, "ly") && w.lower != "only" || w.lower == "very") &&
			(next.isAdjective() || next.tag == "VBN" || next.tag == "VBG"):
			c = j.wrap("ADJP", c, c.Next)
		}
	}
}

// groupGreeting sets a name apart from the greeting before it: "[Thanks], [Maria]".
func (j *job) groupGreeting(n *penn.Node) {
	first := n.First.Next
	if first.Label == "," {
		first = first.Next
	}
	if !j.wordOf(n.First).in(greetings) || !j.wordOf(first).isName() || n.Parent != j.tree.Root {
		return
	}
	last := first
	for j.wordOf(last.Next).isName() {
		last = last.Next
	}
	j.wrap("NP", first, last)
	j.wrap("NP", n.First, n.First)
}

// separateObject undoes a parser's "provides [the tools to do it]", with a
// clause for its object, after a verb that takes no such clause.
func (j *job) separateObject(vp *penn.Node) {
	verb, clause := j.wordOf(vp.First), vp.First.Next
	if verb.isVerb() && !verb.in(xcompVerbs|xcompObjectVerbs|clauseVerbs|causatives|predicativeVerbs|beForms) &&
		clause.Label == "S-INF" && clause.First.Label == "NP" {
		object := clause.First
		object.Detach()
		vp.Insert(object, clause)
	}
}

// groupInModifier brackets the parts of a quantity, or of an adjective or adverb phrase.
func (j *job) groupInModifier(n *penn.Node) {
	if n.First == n.Last {
		return
	}
	sign, second, det := child(n, "$"), n.First.Next, n.Last.Prev
	switch {
	case sign != nil && sign.Next != nil && j.wordOf(sign.Next.Next).in(multipliers):
		j.wrap("QP", sign.Next, sign.Next.Next) // $ [30 billion]
	case category(n) == "QP":
	case j.wordOf(n.First).lower == "a" && (j.wordOf(second).lower == "little" || j.wordOf(second).lower == "bit") && second.Next != nil:
		j.wrap("NP", n.First, second) // [a little] wet
	case det.Label == "DT" && det.Prev != nil && j.wordOf(n.Last).in(timeNouns):
		j.wrap("NP", det, n.Last) // earlier [this year]
	case (second.Label == "RBR" || second.Label == "RBS") && second.Next != nil && second.Next.IsTag() && !j.isConjunction(second.Next):
		j.wrap("ADVP", n.First, second) // [far more] assertive
	}
}

// markNonFinite tags a clause INF, PART or BARE if its first verb is "to", a participle or a bare verb.
func (j *job) markNonFinite(clause *penn.Node) {
	for c := clause.First; c != nil; {
		switch w := j.wordOf(c); {
		case w.tag == "TO":
			clause.Label += "-INF"
		case w.tag == "VBG" || w.tag == "VBN":
			clause.Label += "-PART"
		case w.tag == "VB":
			clause.Label += "-BARE"
		case w.isVerb(), category(c) == "ADJP" && category(c.Prev) == "NP" && category(c.Next) == "S": // found [it hard to sleep]
		case category(c) == "VP" || category(c) == "S" && (c.Parent == clause && child(clause, "VP") == nil || c.Prev == nil && c.Parent != clause):
			c = c.First
			continue
		default:
			c = c.Next
			continue
		}
		return
	}
}
