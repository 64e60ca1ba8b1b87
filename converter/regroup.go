package converter

import (
	"cmp"
	"strings"

	"rehang/converter/penn"
)

// groupLooseNominals makes a noun phrase of each run of words that is one, in a
// phrase of another kind: "(compact fluorescent light)", "[my God] it's hard".
func (j *job) groupLooseNominals(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		var last *penn.Node
		for d := c; d != nil && d.IsTag(); d = d.Next {
			w := j.wordOf(d)
			opens := d == c && (w.tag == "DT" || w.tag == "PRP$")
			if !opens && !w.isNoun() && w.tag != "FW" && w.tag != "CD" && (!w.isAdjective() || last != nil) {
				break
			}
			if d != c && (w.isNoun() || w.tag == "FW" || w.tag == "CD" && j.wordOf(d.Prev).isNoun()) {
				last = d
			}
		}
		if last != nil {
			c = j.wrap("NP", c, last)
			j.groupNominal(c)
		}
	}
}

// groupLoosePrepositions makes a phrase of a preposition and the noun phrase after it in a fragment: "what [about her]".
func (j *job) groupLoosePrepositions(n *penn.Node) {
	if cat := category(n); cat != "FRAG" && cat != "X" && cat != "PRN" && cat != "UCP" && cat != "SBARQ" && (cat != "NP" || category(n.First) != "NP") {
		return
	}
	for c := n.First; c != nil; c = c.Next {
		if c.Label == "IN" && category(c.Next) == "NP" && category(c.Next.Next) != "VP" {
			c = j.wrap("PP", c, c.Next)
		}
	}
}

// groupCitations gives each of "[4] [7]" a phrase of its own, wherever it stands.
func (j *job) groupCitations(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if j.wordOf(c).form != "[" || c.Next == nil || j.firstWord(c.Next).tag != "CD" {
			continue
		}
		last := c.Next
		for last != nil && (j.lastWord(last).tag == "CD" || last.Label == "," || last.Label == "SYM" || last.Label == "HYPH") {
			last = last.Next
		}
		if j.wordOf(last).form != "]" {
			c = cmp.Or(last, n.Last)
			continue
		}
		if c = j.group("PRN", c, last); c == n {
			n.Label = "PRN"
			return
		}
	}
	if first := n.First; category(first) == "PRN" && j.firstWord(first).form == "[" && j.lastWord(n).form == "]" && category(first.Next) == "PRN" && n.Parent != j.tree.Root {
		n.Label = "PRN-RUN"
	}
}

// openRuns puts citations that were bracketed together in the place of their phrase.
func openRuns(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if last := c.Last; c.Label == "PRN-RUN" {
			c.Unwrap()
			c = last
		}
	}
}

// groupAbbreviated puts a bracket inside a noun phrase with the words that it glosses: "[second language (L2)] research".
func (j *job) groupAbbreviated(n *penn.Node) {
	for c := n.First.Next; c != nil && c.Next != nil; c = c.Next {
		if category(c) != "PRN" || !continuesNominal(c.Next) || !isNominal(c.Prev) && !isAdjectival(c.Prev) || category(c.Prev) == "NP" {
			continue
		}
		first := c.Prev
		for letters := j.firstWord(c.First.Next).capitals; letters > 1 && first.Prev != nil && (isNominal(first.Prev) || isAdjectival(first.Prev)) && first.Prev.IsTag(); letters-- {
			first = first.Prev
		}
		c = j.wrap(choose(isNominal(c.Prev), "NML", "ADJP"), first, c)
	}
}

// openPhrases undoes the brackets around children of n that hide how their words relate to the rest.
func (j *job) openPhrases(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if last := c.Last; !c.IsTag() && j.misleads(c) {
			c.Unwrap()
			c = last
		}
	}
}

func (j *job) misleads(n *penn.Node) bool {
	first, last := n.First, n.Last
	if first == last {
		return first.IsTag() && category(n.Parent) == "NP" && (n.Next != nil && n.Next.Label == "HYPH" || n.Prev != nil && n.Prev.Label == "HYPH")
	}
	if first.Next != last {
		return false
	}
	switch n.Label {
	case "CONJP": // but also
		return first.Label == "CC" && j.wordOf(last).isAdverb()
	case "QP": // a day or two
		return first.Label == "CC" && n.Next == nil
	case "ADJP": // a bright pink dress
		return first.Label == "JJ" && last.Label == "JJ" && j.wordOf(n.Next).isNoun()
	case "PP": // put on a coat
		return first.Label == "RP" && last.Label == "NP" && j.wordOf(n.Prev).isVerb() && j.wordOf(first).lower != "like"
	}
	return false
}

// groupLooseClause brackets a clause whose parts lie loose in n.
func (j *job) groupLooseClause(n *penn.Node) {
	cat := category(n)
	for c := n.First; c != nil && c.Next != nil; c = c.Next {
		switch w := j.wordOf(c); {
		case category(c) == "NP" && category(c.Next) == "VP" && (cat == "SBAR" || !holdsClause(cat) && j.opensFiniteClause(c)):
			if c = j.group("S", c, c.Next); c == n {
				n.Label = "S" + n.Label[len(cat):]
				return
			}
		case cat == "S" && c.Label == "IN" && w.lower != "so" && c.Next.Label == "S" && c.Prev != nil:
			c = j.wrap("SBAR", c, c.Next)
		case cat == "FRAG" && c.Prev == nil && w.isVerb() && !w.in(auxiliaries) && category(c.Next) == "NP": // thank you
			c = j.wrap("VP", c, c.Next)
		}
	}
}

// opensFiniteClause reports whether a noun phrase is the subject of the verb phrase after it. Inside another, a
// past tense is more often the mistagged participle of "the results reported here".
func (j *job) opensFiniteClause(np *penn.Node) bool {
	return j.firstWord(np.Next).isFinite() && (category(np.Parent) != "NP" || j.lastWord(np).tag == "PRP")
}

func holdsClause(cat string) bool {
	return cat == "S" || cat == "SQ" || cat == "SINV" || cat == "SBARQ" || cat == "FRAG" || cat == "EDITED"
}

// openHedge makes an adverb of "kind of" with no determiner: "it is kind of a pain".
func (j *job) openHedge(n *penn.Node) {
	noun, of := n.First, n.Last
	if noun.Label != "NP" || noun.Next != of || of.Label != "PP" || j.firstWord(of).lower != "of" || category(of.Last) != "NP" {
		return
	}
	if w := j.lastWord(noun); w.lower != "kind" && w.lower != "sort" || noun.First != noun.Last && !j.firstWord(noun).isAdverb() || !j.wordOf(n.Parent.First).in(beForms) {
		return
	}
	preposition := of.First
	preposition.Detach()
	noun.Append(preposition)
	noun.Label = "ADVP"
	of.Unwrap()
}

// restoreQuestion gives a wh-question the two phrases that it should have, SBARQ and SQ, where it has only one.
func (j *job) restoreQuestion(n *penn.Node) {
	cat := category(n)
	if cat != "S" && cat != "FRAG" && cat != "SBARQ" && cat != "PRN" {
		return
	}
	for c := n.First; c != nil && c.Next != nil; c = c.Next {
		switch {
		case !strings.HasPrefix(c.Label, "WH"):
		case cat != "SBARQ" && (c.Next.Label == "SQ" || c.Next.Label == "S"):
			c = j.wrap(choose(c.Next.Label == "SQ", "SBARQ", "SBAR"), c, c.Next)
		case cat == "SBARQ" && j.wordOf(c.Next).isVerb() && category(c.Next.Next) == "NP":
			last := n.Last
			for isPunctuation(last.Label) {
				last = last.Prev
			}
			j.wrap("SQ", c.Next, last)
			return
		}
	}
}
