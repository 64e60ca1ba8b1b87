package converter

import "rehang/converter/penn"

var (
	rootRule   = step("root")
	lastResort = &rule{name: "last-resort", label: "dep", nameKey: hash("last-resort")}
)

// headOf is the Tregex head finder of the rules.
func (j *job) headOf(phrase *penn.Node) *penn.Node { return j.note(phrase).head }

// findHeads chooses the head child of n and of each phrase under it: the child
// that matches the earliest head rule, or else the first that is not
// punctuation. A ghost heads only what has no words.
func (j *job) findHeads(n *penn.Node) {
	for c := n.First; c != nil; c = c.Next {
		if j.note(c).word == nil {
			j.findHeads(c)
		}
	}
	head := n.First
	if n.First != n.Last && n != j.tree.Root { // the root's other children were set aside
		head = j.chooseHead(n)
		j.matcher.HeadsChanged()
	}
	j.note(n).head, j.note(n).word = head, j.note(head).word
}

func (j *job) chooseHead(n *penn.Node) *penn.Node {
	var head, fallback *penn.Node
	limit := j.rules.heads // only a rule before this can do better
	for c := n.First; c != nil; c = c.Next {
		w := j.note(c).word
		if w.id < 0 {
			continue
		}
		if fallback == nil || isPunctuation(j.note(fallback).word.tag) && !isPunctuation(w.tag) {
			fallback = c
		}
		if i := j.matcher.First(c, 0, limit); i >= 0 {
			head, limit, j.note(n).firm = c, i, j.rules.rules[i].firm
			if j.rules.rules[i].last {
				limit++
			}
		}
	}
	switch {
	case head != nil:
		return head
	case fallback != nil:
		return fallback
	}
	return n.First
}

// labelChildren attaches the head word of each other child of n to that of n, here and below.
func (j *job) labelChildren(n *penn.Node) {
	own := j.note(n)
	for c := n.First; c != nil; c = c.Next {
		if c != own.head {
			r := lastResort
			if i := j.matcher.First(c, j.rules.heads, len(j.rules.rules)); i >= 0 {
				r = j.rules.rules[i]
			}
			w := j.note(c).word
			w.head, w.label, w.rule, w.firm, w.phrase = own.word, r.label, r, r.firm || own.firm, c
		}
		if j.note(c).head != nil {
			j.labelChildren(c)
		}
	}
}

// toSD makes the SD tree of a Penn tree that has been read.
func (j *job) toSD() error {
	root := j.tree.Root
	if j.hasSplits {
		j.joinSplitWords()
	}
	j.restoreTraces()
	if j.hasTraces || j.hasSplits || j.counts.Markup > 0 {
		j.prune(root)
	}
	if !j.handmade && !j.hasRepairs && !j.hasSplits {
		j.bracketRepairs()
	}
	if j.hasRepairs {
		j.setRepairsAside(root.First)
	}
	j.groupSignature(root.First)
	j.prepare(root)
	j.matcher.Reset(&j.tree)
	j.findHeads(root)
	j.labelChildren(root)
	w := j.note(root).word
	w.head, w.label, w.rule, w.phrase = &j.words[0], "root", rootRule, root.First
	j.link()
	j.attachRepairs()
	for _, g := range j.gaps {
		if g.filler == nil && g.ghost.head != nil && g.ghost.head.id > 0 {
			g.ghost.head.enclosingRelative().firm = true // the gap shows that it is one
		}
	}
	j.adjustSD(j.rules.lexicon)
	return j.matcher.Err()
}
