package suspects

import (
	"fmt"

	"rehang/internal/report"
)

// Evidence is a kind of reason for a suspicion.
type Evidence string

// The kinds of evidence.
const (
	Variation Evidence = "variation" // the same words are annotated otherwise elsewhere
	Rarity    Evidence = "rarity"    // it is rare with these tags
	Parser    Evidence = "parser"    // a parser that did not see the sentence disagrees
	Context   Evidence = "context"   // the rest of the tree, as the cloze models weigh it
)

// argue adds to a suspect's reason.
func (s *Suspect) argue(kind Evidence, format string, args ...any) {
	if s.Reason != "" {
		s.Reason += "; "
	}
	s.Evidence, s.Reason = append(s.Evidence, kind), s.Reason+fmt.Sprintf(format, args...)
}

func asIn(example *tree) string {
	if id := example.ID(); id != "" {
		return ", as in " + id
	}
	return ""
}

// explain gives s its reason: why the word should be read as better.
func (c *corpus) explain(s *Suspect, t *tree, better reading, parser opinion) {
	word, now := s.Word, t.nodes[s.Word].reading
	w := t.Word(word)

	theirs := elsewhere(c.wordPairs[t.wordPair(word, better.head)], better, now)
	ours := elsewhere(c.wordPairs[t.wordPair(word, now.head)], now, now)
	if theirs.count > ours.count && better.head != 0 {
		s.argue(Variation, "elsewhere “%s” is %s of “%s” %s%s", w.Form, s.Deprel, t.Word(better.head).Form, times(theirs.count), asIn(theirs.first))
	}

	// Rare is at most once more, where the suggestion is ten times as common.
	usual := elsewhere(c.tagPairs[t.tagPair(word, better.head)], better, now).count
	n := elsewhere(c.tagPairs[t.tagPair(word, now.head)], now, now).count
	if n <= 1 && usual >= 10*(n+1) && now.head != 0 && w.UPOS != "" {
		side := "following"
		if now.head < word {
			side = "preceding"
		}
		s.argue(Rarity, "%s other %s is %s of a %s %s", []string{"no", "only one"}[n], w.UPOS, w.Deprel, side, t.Word(now.head).UPOS)
	}

	if parser.of != nil && parser.of(better) > max(parser.of(now), 0.1) {
		s.argue(Parser, "a parser that did not see it gives this %s and the suggestion %s", chance(parser.of(now)), chance(parser.of(better)))
	}
	if s.Reason == "" {
		s.argue(Context, "the tags and relations around it are unusual for %s here", w.Deprel)
	}
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return report.Int(n) + " times"
}

func chance(p float64) string {
	switch {
	case p < 0.01:
		return "under 1%"
	case p > 0.99:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*p)
}
