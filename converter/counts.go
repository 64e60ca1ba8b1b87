package converter

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rehang/internal/report"
)

// Counts say what was made of some trees.
type Counts struct {
	Sentences, Words int
	Empty            int            // trees with no words, which give no sentence
	Markup           int            // nodes that hold no words; see [penn.Node.IsMarkup]
	Alternatives     int            // a parser's less likely trees
	UnknownTags      map[string]int // how many words have each tag that the rules do not know
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Sentences, c.Words, c.Empty = c.Sentences+other.Sentences, c.Words+other.Words, c.Empty+other.Empty
	c.Markup, c.Alternatives = c.Markup+other.Markup, c.Alternatives+other.Alternatives
	for tag, n := range other.UnknownTags {
		c.addUnknown(tag, n)
	}
}

func (c *Counts) addUnknown(tag string, words int) {
	if c.UnknownTags == nil {
		c.UnknownTags = map[string]int{}
	}
	c.UnknownTags[strings.Clone(tag)] += words
}

// Warning says in one message what was left out, and whether the tags are
// of another set than the rules are for. It is "" if there is nothing to say.
func (c *Counts) Warning() string {
	var left, parts []string
	if c.Empty > 0 {
		left = append(left, report.Count(c.Empty, "tree")+" with no words")
	}
	if c.Markup > 0 {
		left = append(left, report.Count(c.Markup, "node")+" of markup, such as CODE, ID or -DFL-")
	}
	if c.Alternatives > 0 {
		left = append(left, report.Count(c.Alternatives, "less likely parse"))
	}
	unknown := 0
	for _, n := range c.UnknownTags {
		unknown += n
	}
	const stray = 50 // one word in so many may have an odd tag in any treebank
	if unknown*stray > c.Words {
		tags := slices.Sorted(maps.Keys(c.UnknownTags))
		slices.SortStableFunc(tags, func(a, b string) int { return c.UnknownTags[b] - c.UnknownTags[a] })
		parts = append(parts, fmt.Sprintf("the rules are for the Penn Treebank's English tags, and %d%% of these words have others, such as %s, so expect many wrong arcs",
			(100*unknown+c.Words/2)/c.Words, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.20q", tags[:min(3, len(tags))]), "[]"), `" "`, `", "`)))
	}
	if len(left) > 0 {
		parts = append(parts, "left out "+strings.Join(left, ", and "))
	}
	return strings.Join(parts, "; ")
}
