package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rehang/conllu"
)

// maxListed is how many matches in one sentence can be held in memory.
const maxListed = 1_000_000

// All returns the matches in s in the order of their words. The only error is [ErrTooCostly].
func (p *Pattern) All(s *conllu.Sentence) ([]Match, error) {
	var matches []Match
	err := p.Each(s, func(m Match) bool {
		matches = append(matches, slices.Clone(m))
		return len(matches) <= maxListed
	})
	if len(matches) > maxListed {
		return nil, ErrTooCostly
	}
	slices.SortFunc(matches, slices.Compare)
	return matches, err
}

// Concordance returns the words of s before the match's first node that is a
// word, that word, and those after it. The match's other words stand between
// open and shut. If the match has no word, the whole sentence is after it.
func (m Match) Concordance(s *conllu.Sentence, open, shut string) (before, word, after string) {
	m = m.OnWords(s)
	centre := cmp.Or(m...)
	line := make([]byte, 0, 256)
	start, end := 0, 0
	for i := range s.Words {
		form := s.Words[i].Form
		if i+1 == centre {
			start, end = len(line), len(line)+len(form)
		} else if slices.Contains(m, i+1) {
			form = open + form + shut
		}
		line = append(append(line, form...), ' ')
	}
	text := string(line)
	return strings.TrimSuffix(text[:start], " "), text[start:end], strings.Trim(text[end:], " ")
}

// A Tally counts matches, in all and by the values of some keys. The zero value is empty.
type Tally struct {
	Matches, Sentences int

	groups map[string]int // by the values, joined by tabs, which no column holds
}

// Count returns the tally of one sentence.
func (p *Pattern) Count(s *conllu.Sentence, keys []Key) (Tally, error) {
	var t Tally
	values := make([]string, len(keys))
	err := p.each(s, func(m *Matcher) bool {
		t.Matches, t.Sentences = t.Matches+1, 1
		for i, key := range keys {
			values[i] = strings.ReplaceAll(key(m), "\t", " ") // but a comment may
		}
		if len(keys) > 0 {
			t.count(strings.Join(values, "\t"), 1)
		}
		return true
	})
	return t, err
}

// Add adds another tally, of other sentences, to t.
func (t *Tally) Add(other Tally) {
	t.Matches += other.Matches
	t.Sentences += other.Sentences
	for group, n := range other.groups {
		t.count(strings.Clone(group), n)
	}
}

func (t *Tally) count(group string, n int) {
	if t.groups == nil {
		t.groups = map[string]int{}
	}
	t.groups[group] += n
}

// A Group is the matches that have the same value for each key.
type Group struct {
	Values  []string `json:"values"`
	Matches int      `json:"matches"`
}

// Groups returns the groups, the largest first.
func (t *Tally) Groups() []Group {
	var groups []Group
	for _, group := range slices.Sorted(maps.Keys(t.groups)) {
		groups = append(groups, Group{strings.Split(group, "\t"), t.groups[group]})
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Matches - a.Matches })
	return groups
}
