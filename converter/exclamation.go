package converter

import "rehang/converter/penn"

// restoreExclamation puts the predicate of "Such a good idea that was!" back
// after the copula. It and the subject get the function tag EXC.
func (j *job) restoreExclamation(n *penn.Node) {
	predicate := n.First
	for predicate != nil && (isPunctuation(predicate.Label) || predicate.Label == "CC" || predicate.Label == "INTJ" || predicate.Label == "UH") {
		predicate = predicate.Next
	}
	cat := category(predicate)
	if cat != "NP" && cat != "ADJP" && cat != "WHNP" && cat != "WHADJP" || predicate.Next == nil {
		return
	}
	exclaims := j.exclaims(predicate)
	subject := predicate.Next
	if subject.Label == "," && subject.Next != nil {
		subject = subject.Next
	}
	for exclaims && (category(subject) == "SBAR" || category(subject) == "S") {
		subject = subject.First // parsers take "that was" for a relative clause
	}
	if category(subject) != "NP" && category(subject) != "WHNP" && subject.Label != "IN" && subject.Label != "DT" || subject.Next == nil {
		return
	}
	if tag := j.lastWord(subject).tag; !exclaims && (isWh(predicate) || cat == "NP" && tag != "DT" && tag != "PRP" || j.lastWord(subject).in(reflexives|quantifiers)) {
		return
	}
	if verb := subject.Next; exclaims && j.wordOf(verb).in(beForms) && (verb.Next == nil || isPunctuation(verb.Next.Label)) {
		j.wrap("VP", verb, verb)
	}
	vp := j.bareCopula(subject.Next)
	if vp == nil {
		return
	}
	if subject.IsTag() {
		subject = j.wrap("NP", subject, subject)
	}
	subject.Label = "NP-SBJ-EXC"
	if isWh(predicate) {
		cat = cat[2:]
	}
	if last := predicate.Last; cat == "ADJP" && j.lastWord(last).isNoun() && j.at(j.firstWord(predicate), 1).tag == "DT" {
		cat = "NP"
		if !last.IsTag() {
			last.Unwrap()
		}
	}
	predicate.Label = cat + "-PRD-EXC"
	predicate.Detach()
	vp.Append(predicate)
	for clause := vp; clause != n.Parent; clause = clause.Parent {
		if category(clause) != "VP" {
			clause.Label = "S"
		}
	}
	if category(subject.Next) == "S" {
		subject.Next.Unwrap()
	}
}

// exclaims reports whether a phrase begins like "such a", "what a" or "how lovely".
func (j *job) exclaims(phrase *penn.Node) bool {
	switch first := j.firstWord(phrase); first.lower {
	case "such", "quite":
		return true
	case "what":
		return j.at(first, 1).tag == "DT" || j.at(first, 1).isAdjective()
	case "so", "how":
		return j.at(first, 1).isAdjective() && category(phrase.Parent.Parent) == "ROOT"
	}
	return false
}

// bareCopula returns the verb phrase under n that ends a sentence with a form of be and no predicate, or nil.
func (j *job) bareCopula(n *penn.Node) *penn.Node {
	if category(n) == "S" && n.First == n.Last {
		n = n.First
	}
	for category(n) == "VP" && category(n.Last) == "VP" {
		n = n.Last
	}
	if category(n) != "VP" || !j.wordOf(n.First).in(beForms) {
		return nil
	}
	for c := n.First.Next; c != nil; c = c.Next {
		if category(c) != "ADVP" && c.Label != "RB" || j.lastWord(c).in(placeAdverbs) {
			return nil
		}
	}
	return n
}
