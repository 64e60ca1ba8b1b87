package penn

import (
	"regexp"
	"strconv"
	"strings"
)

// Parsers print scores before, after and inside their trees, and may give several
// trees for a sentence, the best first.

const number = `[-+]?(\d+\.?\d*|\.\d+|[iI]nf(inity)?|NaN|nan)([eE][-+]?\d+)?`

var (
	// scores is what may stand between trees: "-45.6", "-45.6 -47.1", "[0.012]", "(p=0.012)" or "score: -45.6".
	scores = regexp.MustCompile(`^([ \t]*(\(p=` + number + `\)|\[` + number + `\]|((?i:score|logprob|prob)[:= ] ?)?` + number + `)[ \t]*)+`)
	// phraseScore follows a label, as in (NP [12.3] ...).
	phraseScore = regexp.MustCompile(`^\[-?\d+\.\d+\](\s+[^\s)]|\()`)
	// listHeading gives the number of parses and the sentence's name, and is followed by the first score.
	listHeading = regexp.MustCompile(`^([1-9]\d{0,3})[ \t]+[^\s()]+\r?\n-\d`)
	laterParse  = regexp.MustCompile(`^# Parse ([2-9]|[1-9]\d+) with score`)
)

// skipScores reads what a parser says of its trees, if that comes next, and reports whether it did.
func (r *Reader) skipScores() bool {
	const longest = 200
	next, _ := r.in.Peek(min(longest, r.in.Buffered()))
	if !strings.Contains(string(next), "\n") {
		next, _ = r.in.Peek(longest) // an error comes again at the next read
	}
	if laterParse.Match(next) {
		r.wanted, r.unwanted = 0, 1
	}
	if m := listHeading.FindSubmatchIndex(next); m != nil && r.indent == 0 {
		count, _ := strconv.Atoi(string(next[m[2]:m[3]])) // they are digits
		r.wanted, r.unwanted = 1, count-1
		r.discard(m[1] - len("\n-0"))
		return true
	}
	n := len(scores.Find(next))
	if n == 0 || n < len(next) && !strings.ContainsRune("(\r\n", rune(next[n])) {
		return false
	}
	r.discard(n)
	return true
}

// Alternatives returns how many trees were passed over so far, as a parser's less likely ones for a sentence.
func (r *Reader) Alternatives() int { return r.passed }
