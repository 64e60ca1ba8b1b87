package guidelines

import (
	"fmt"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/ruling"
	"rehang/corpus/scheme"
	"rehang/internal/draw"
	"rehang/treebank"
)

// An Example is a tree of the gold, and the word in it that shows something.
type Example struct {
	Tree     *conllu.Sentence
	Word     int // or 0
	Name     string
	Prompted bool // it is the sentence that prompted a ruling

	id treebank.ID
}

// Arc writes the word's arc as the field does: "obj(eat, pies)".
func (e Example) Arc() string {
	if e.Word == 0 {
		return ""
	}
	w, head := e.Tree.Word(e.Word), "ROOT"
	if w.Head > 0 && w.Head <= len(e.Tree.Words) {
		head = e.Tree.Word(w.Head).Form
	}
	if draw.RightToLeft(head) {
		head += "\u200e" // or the two words would be shown the other way round
	}
	return fmt.Sprintf("%s(%s, %s)", w.Deprel, head, w.Form)
}

// Source says where the example is from.
func (e Example) Source() string {
	if e.Prompted {
		return e.Name + ", which prompted the ruling"
	}
	return e.Name
}

// Translation returns the first that the sentence's comments give, or "".
func (e Example) Translation() string {
	_, text := conllu.SplitComment(treebank.Translation(e.Tree))
	return text
}

// A topic is something that examples are wanted of. One field is set.
type topic struct {
	label, construction string
	ruling              int
}

// A survey goes through the gold, and keeps its counts and the best examples of each topic.
type survey struct {
	scheme   *scheme.Scheme
	rulings  []*ruling.Matcher
	wanted   int  // examples of each topic
	enhanced bool // the project annotates DEPS

	labels map[string]int
	tags   map[string]map[string]int // the words that have each
	best   map[topic][]Example       // the best first, and no two with the same word
	used   map[treebank.ID]bool
}

func newSurvey(p *campaign.Project, public []treebank.Ruling, wanted int) (*survey, error) {
	matchers, err := compile(public)
	return &survey{
		scheme: p.Scheme, rulings: matchers, wanted: wanted, enhanced: slices.Contains(p.Settings.Columns, conllu.Deps),
		labels: map[string]int{}, tags: map[string]map[string]int{}, best: map[topic][]Example{}, used: map[treebank.ID]bool{},
	}, err
}

func (s *survey) example(id treebank.ID, tree *conllu.Sentence, word int) Example {
	tree = tree.Clone()
	for i := 0; !s.enhanced && i < len(tree.Words); i++ {
		tree.Words[i].Deps, tree.Empty = "", nil
	}
	return Example{Tree: tree, Word: word, Name: nameOf(id, tree), id: id}
}

// A sighting is what one sentence shows.
type sighting struct {
	Example
	words map[topic]int // the first that shows each
}

// look runs on all cores. A sentence that contradicts a ruling is an example of nothing.
func (s *survey) look(t treebank.Tree) (sighting, error) {
	seen := sighting{s.example(t.ID, t.Sentence, 0), map[topic]int{}}
	tree := seen.Tree
	if slices.ContainsFunc(s.rulings, func(m *ruling.Matcher) bool { return len(m.Contradictions(tree)) > 0 }) {
		return seen, nil
	}
	for i, w := range slices.Backward(tree.Words) {
		seen.words[topic{label: w.Deprel}] = i + 1
	}
	for _, m := range s.rulings {
		if m.Form+m.Pattern != "" && m.Sentence != t.ID {
			if covered := m.Covered(tree); len(covered) > 0 {
				seen.words[topic{ruling: m.Number}] = covered[0]
			}
		}
	}
	for _, c := range s.scheme.ConstructionsIn(tree) {
		seen.words[topic{construction: c.Name}] = 0
	}
	return seen, nil
}

// take takes in the sightings, in corpus order.
func (s *survey) take(seen sighting) error {
	for _, w := range seen.Tree.Words {
		s.labels[w.Deprel]++
		if w.UPOS != "" && s.tags[w.UPOS] == nil {
			s.tags[w.UPOS] = map[string]int{}
		}
		if w.UPOS != "" {
			s.tags[w.UPOS][w.Form]++
		}
	}
	for t, word := range seen.words {
		e := seen.Example
		e.Word = word
		s.offer(t, e)
	}
	return nil
}

// awkwardness is least for a sentence that is long enough to be a clause, and short enough to take in at a glance.
func (e Example) awkwardness() int {
	const ideal = 6
	return max(len(e.Tree.Words)-ideal, 3*(ideal-1-len(e.Tree.Words)), 0)
}

func (e Example) key() string {
	if e.Word == 0 {
		return e.Tree.Text()
	}
	return strings.ToLower(e.Arc())
}

// offer keeps an example if it is among the best. There are spares, for those that other topics use up.
func (s *survey) offer(t topic, e Example) {
	best, most := s.best[t], 4*s.wanted
	if most == 0 || len(best) == most && best[most-1].awkwardness() <= e.awkwardness() {
		return
	}
	best = append(best, e)
	slices.SortStableFunc(best, func(a, b Example) int { return a.awkwardness() - b.awkwardness() })
	keys := map[string]bool{}
	best = slices.DeleteFunc(best, func(e Example) bool {
		again := keys[e.key()]
		keys[e.key()] = true
		return again
	})
	s.best[t] = best[:min(len(best), most)]
}

// choose returns up to n examples of a topic. It would rather not show a sentence twice.
func (s *survey) choose(t topic, n int) []Example {
	cost := func(e Example) int {
		if s.used[e.id] {
			return e.awkwardness() + 4
		}
		return e.awkwardness()
	}
	best := slices.SortedStableFunc(slices.Values(s.best[t]), func(a, b Example) int { return cost(a) - cost(b) })
	best = best[:min(len(best), max(n, 0))]
	for _, e := range best {
		s.used[e.id] = true
	}
	return best
}
