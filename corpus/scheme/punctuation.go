package scheme

import (
	"sync"

	"rehang/conllu"
)

// punctuation checks that a mark's arc is projective, and that the mark does
// not lie in a gap of another arc unless its head does too.
func (c *checker) punctuation(id, head int) {
	if other := c.tree.passedOver(id, head); other != 0 {
		c.at(id, "punct-is-nonproj", "its arc from %s passes over %s, which is not below that word", c.name(head), c.name(other))
	}
	if other := c.tree.crossed(c.s, id, head); other != 0 {
		c.at(id, "punct-causes-nonproj", "its arc from %s crosses the one from %s to %s", c.name(head), c.name(c.s.Word(other).Head), c.name(other))
	}
}

// passedOver returns the first word between id and head that is not below head, or 0.
func (t *tree) passedOver(id, head int) int {
	for between := min(id, head) + 1; between < max(id, head); between++ {
		if !t.dominates(head, between) {
			return between
		}
	}
	return 0
}

// crossed returns the first word whose arc a mark, hung from head, makes non-projective, or 0.
func (t *tree) crossed(s *conllu.Sentence, mark, head int) int {
	for i := range s.Words {
		other, top := i+1, s.Words[i].Head
		from, to := min(other, top), max(other, top)
		if from < mark && mark < to && (head < from || to < head) && !t.dominates(top, head) {
			return other
		}
	}
	return 0
}

// fits reports whether UD lets a mark hang from head, which is not below it.
func (t *tree) fits(s *conllu.Sentence, mark, head int) bool {
	return t.relation[head] != "goeswith" && t.passedOver(mark, head) == 0 && t.crossed(s, mark, head) == 0
}

var trees = sync.Pool{New: func() any { return new(tree) }}

// MisplacedPunctuation returns the words of a tree that are labelled punct and
// attached where UD does not allow.
func MisplacedPunctuation(s *conllu.Sentence) []int {
	t := trees.Get().(*tree)
	defer trees.Put(t)
	t.index(s, conllu.Universal)
	var ids []int
	for id := 1; id <= len(s.Words); id++ {
		if head := s.Word(id).Head; head > 0 && t.relation[id] == "punct" && !t.fits(s, id, head) {
			ids = append(ids, id)
		}
	}
	return ids
}

// maxReach is how many words to each side of a mark a head is looked for.
const maxReach = 50

// NearestHead returns the nearest word of a tree from which UD lets a mark with
// no dependents hang, or 0.
func NearestHead(s *conllu.Sentence, mark int) int {
	t := trees.Get().(*tree)
	defer trees.Put(t)
	t.index(s, conllu.Universal)
	for distance := 1; distance <= maxReach; distance++ {
		for _, head := range [...]int{mark - distance, mark + distance} {
			if 1 <= head && head <= len(s.Words) && t.relation[head] != "punct" && t.fits(s, mark, head) {
				return head
			}
		}
	}
	return 0
}
