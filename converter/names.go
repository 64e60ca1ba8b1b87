package converter

import (
	"strings"

	"rehang/converter/penn"
)

// groupNames brackets the names and compounds of a flat noun phrase:
// "the [Security Council] resolution", "[US President] [Barack Obama]".
func (j *job) groupNames(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if !j.isName(c) {
			continue
		}
		first := c
		for j.isName(c.Next) && !j.endsName(c) {
			c = c.Next
		}
		switch {
		case !continuesNominal(c.Next) && j.isApposed(first, c):
			j.groupDescription(n, first, c)
			return
		case first != c && continuesNominal(c.Next):
			c = j.wrap("NML", first, c)
			j.groupModifiers(c)
		}
	}
	j.groupRegions(n)
	j.groupModifiers(j.groupMention(n))
}

func (j *job) isName(n *penn.Node) bool {
	return n != nil && (j.wordOf(n).isName() || n.Label == "NML" && j.firstWord(n).isName() && j.lastWord(n).isName())
}

func continuesNominal(n *penn.Node) bool {
	return n != nil && (strings.HasPrefix(n.Label, "N") && category(n) != "NP" && n.Label != "NFP" || isAdjectival(n) || n.Label == "VBG")
}

// endsName reports whether a name ends at n although another follows.
func (j *job) endsName(n *penn.Node) bool {
	switch w, next := j.lastWord(n), j.firstWord(n.Next); {
	case w.in(titles) && !next.in(titles|nameNouns):
		return true
	case !j.isName(n.Prev):
		return false
	case w.in(nameNouns) && !next.in(nameNouns):
		return true
	default:
		return next.in(givenNames) && !w.in(givenNames) && j.isName(n.Next.Next)
	}
}

// isApposed reports whether a name stands beside a common noun that describes it, as in "his brother Pierre".
func (j *job) isApposed(first, last *penn.Node) bool {
	noun, name := j.lastWord(first.Prev), j.lastWord(last)
	return noun.isCommonNoun() && !noun.in(numberedNouns) && !name.in(nameNouns|months) && len(name.form) > 2
}

// groupDescription brackets what comes before a name. With a determiner that is a
// noun phrase of its own: "[his brother] [Pierre]", but "[film director] Louis Malle".
func (j *job) groupDescription(n, first, last *penn.Node) {
	if tag := j.firstWord(n).tag; tag == "DT" || tag == "PRP$" || n.First.Last.Label == "POS" {
		name := j.wrap("NP", first, last)
		j.groupModifiers(j.wrap("NP", n.First, name.Prev))
	} else if first.Prev != n.First {
		j.groupModifiers(j.wrap("NML", n.First, first.Prev))
	}
}

// groupRegions brackets "Evansville, [Indiana, United States]".
func (j *job) groupRegions(n *penn.Node) {
	comma := n.First.Next
	if comma == nil || comma.Next == nil || comma.Next.Next == nil || comma.Next.Next.Next != n.Last {
		return
	}
	if state := comma.Next; j.lastWord(state).isName() && state.Next.Label == "," && category(n.Last) == "NP" && j.lastWord(n.Last).in(regions) {
		j.wrap("NP", state, n.Last)
	}
}

// groupMention brackets [the word] ["tea"], and returns the first of the two or else n.
func (j *job) groupMention(n *penn.Node) *penn.Node {
	noun := n.First.Next
	if n.First.Label != "DT" || !j.wordOf(noun).in(mentionNouns) || noun.Next == nil {
		return n
	}
	w := j.wordOf(noun.Next)
	if quoted := isPunctuation(w.tag) && w.tag != "," && noun.Next.Next != nil; !quoted && (!w.isNoun() || w.form == w.lower) {
		return n
	}
	j.wrap("NP", noun.Next, n.Last)
	return j.wrap("NP", n.First, noun)
}

// groupModifiers brackets pairs of words that together modify a third.
func (j *job) groupModifiers(n *penn.Node) {
	for c := n.First; c != nil && c.Next != nil && continuesNominal(c.Next.Next); c = c.Next {
		if goTogether(j.wordOf(c), j.wordOf(c.Next), j.wordOf(c.Next.Next)) {
			c = j.wrap("NML", c, c.Next)
		}
	}
}

func goTogether(a, b, before *word) bool {
	if a.isName() && b.isName() {
		return a.in(nameAdjectives) && !b.in(nameAdjectives) && (a.lower == "new" || !before.in(nameNouns)) || // [New York] Times
			a.in(givenNames|nameParticles) && before.in(nameNouns|commonNouns) // [Andy Warhol] Foundation
	}
	// [science fiction] film, [19th century] novel
	return b.tag == "NN" && before.isNoun() && (a.tag == "NN" || (a.tag == "CD" || a.tag == "JJ") && b.in(timeNouns) && b.lower != "time")
}
