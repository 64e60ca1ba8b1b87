package advice

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// Heads returns every head that a word could have, the likeliest first; with no
// hints, the nearest first. Deprel is not set.
func (a *Advisor) Heads(word int) []parser.Reading {
	var heads []parser.Reading
	total := 0.0
	for head := range len(a.Sentence.Words) + 1 {
		if head == word {
			continue
		}
		r := parser.Reading{Head: head}
		if a.oracle != nil {
			r.Prob = a.oracle.HeadProb(word, head) * a.fit(word, head, "")
		}
		heads, total = append(heads, r), total+r.Prob
	}
	distance := func(r parser.Reading) int { return max(r.Head-word, word-r.Head) }
	slices.SortStableFunc(heads, func(a, b parser.Reading) int {
		return cmp.Or(cmp.Compare(b.Prob, a.Prob), distance(a)-distance(b))
	})
	for i, r := range heads {
		heads[i].Prob = a.told(word, r.Prob/cmp.Or(total, 1))
	}
	return heads
}

// BestLabel returns the label that a word gets with a new head: the likeliest, else the one it has.
func (a *Advisor) BestLabel(word, head int) string {
	if labels := a.likelyLabels(word, head); len(labels) > 0 {
		return labels[0].Name
	}
	t := a.Sentence
	switch w := t.Word(word); {
	case head == 0 && a.Scheme.IsOpen() && t.Root() > 0:
		return cmp.Or(t.Word(t.Root()).Deprel, "root")
	case head == 0:
		return "root"
	case w.Head != 0 && w.Deprel != "":
		return w.Deprel
	case a.Scheme.Base == scheme.SUD:
		return "unk"
	}
	return "dep"
}

func (a *Advisor) likelyLabels(word, head int) []parser.Choice {
	if a.oracle == nil {
		return nil
	}
	if head != conllu.NoHead {
		labels, total := a.oracle.Labels(word, head), 0.0
		for i, c := range labels {
			labels[i].Prob *= a.retagged(word, c.Name)
			total += labels[i].Prob
		}
		for i := range labels {
			labels[i].Prob /= total
		}
		return a.permittedLabels(labels)
	}
	probs := make(map[string]float64)
	for _, r := range a.Ranked(word) {
		probs[r.Deprel] += r.Prob
	}
	return byProb(probs)
}

// Labels returns every label for a word, the likeliest first. Word 0 stands for an empty node.
func (a *Advisor) Labels(word int) []parser.Choice {
	var likely []parser.Choice
	if word > 0 {
		likely = a.likelyLabels(word, a.Sentence.Word(word).Head)
	}
	for i, c := range likely {
		likely[i].Prob = a.told(word, c.Prob)
	}
	names := a.Scheme.PermittedLabels()
	for _, w := range a.Sentence.Words {
		names = append(names, w.Deprel)
	}
	names = append(names, a.Index.labels()...)
	return withRest(likely, slices.DeleteFunc(names, func(name string) bool { return name == "" || !a.Scheme.PermitsLabel(name) }))
}

// Tags returns every UPOS tag for a node, the likeliest first.
func (a *Advisor) Tags(node conllu.NodeID) []parser.Choice {
	tags := a.Scheme.Tags()
	if tags == nil {
		tags = a.Index.Completions(a.Sentence.Node(node), conllu.UPOS)
	}
	if node.Empty > 0 {
		return withRest(nil, tags)
	}
	likely := a.likelyTags(node.Word)
	for i, c := range likely {
		likely[i].Prob = a.modest(c.Prob)
	}
	return withRest(likely, tags)
}

func (a *Advisor) likelyTags(word int) []parser.Choice {
	if a.oracle == nil {
		return nil
	}
	tags := a.Scheme.Tags()
	return slices.DeleteFunc(a.oracle.UPOS(word), func(c parser.Choice) bool { return tags != nil && !slices.Contains(tags, c.Name) })
}

// withRest appends to likely the names that it lacks.
func withRest(likely []parser.Choice, names []string) []parser.Choice {
	seen := make(map[string]bool)
	for _, c := range likely {
		seen[c.Name] = true
	}
	for _, name := range names {
		if !seen[name] {
			seen[name], likely = true, append(likely, parser.Choice{Name: name})
		}
	}
	return likely
}

func probOf(choices []parser.Choice, name string) float64 {
	for _, c := range choices {
		if c.Name == name {
			return c.Prob
		}
	}
	return 0
}

// byProb lists a map's entries, the greatest first.
func byProb(probs map[string]float64) []parser.Choice {
	choices := make([]parser.Choice, 0, len(probs))
	for name, p := range probs {
		choices = append(choices, parser.Choice{Name: name, Prob: p})
	}
	slices.SortFunc(choices, func(a, b parser.Choice) int {
		return cmp.Or(cmp.Compare(b.Prob, a.Prob), strings.Compare(a.Name, b.Name))
	})
	return choices
}

// Narrow returns the choices that match what was typed: the one named exactly
// so, then those that begin so, then those that have its letters in order.
// Small letters stand for capitals too, and each group keeps its order.
func Narrow(choices []parser.Choice, typed string) []parser.Choice {
	var groups [4][]parser.Choice
	lower := strings.ToLower(typed)
	for _, c := range choices {
		switch name := strings.ToLower(c.Name); {
		case c.Name == typed:
			groups[0] = append(groups[0], c)
		case name == lower:
			groups[1] = append(groups[1], c)
		case strings.HasPrefix(name, lower):
			groups[2] = append(groups[2], c)
		case hasInOrder(c.Name, typed) || typed == lower && hasInOrder(name, lower):
			groups[3] = append(groups[3], c)
		}
	}
	return slices.Concat(groups[:]...)
}

func hasInOrder(name, letters string) bool {
	for _, r := range letters {
		var found bool
		if _, name, found = strings.Cut(name, string(r)); !found {
			return false
		}
	}
	return true
}
