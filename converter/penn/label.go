package penn

import "strings"

// EmptyTag is the tag of traces and other empty elements.
const EmptyTag = "-NONE-"

// Category returns a label without its function tags and indices: NP for
// NP-SBJ-1 or NP=2. Tags written between hyphens, such as -LRB-, stay whole.
func Category(label string) string {
	start := 1
	if strings.HasPrefix(label, "-") {
		start = 2 + strings.IndexByte(label[1:], '-')
	}
	for i := start; i < len(label); i++ {
		if endsCategory[label[i]] {
			return label[:i]
		}
	}
	return label
}

var endsCategory = [256]bool{'-': true, '=': true, '|': true, '#': true, '^': true, '~': true, '_': true}

// Index splits the indices off a label or an empty element. NP-SBJ-1 and *T*-1
// have the index 1, which ties a trace to its antecedent; NP=2 has the gap
// index 2, which ties the remnant of a gapped clause to its counterpart.
// An absent index is 0.
func Index(label string) (rest string, index, gap int) {
	for {
		i, n := len(label), 0
		for scale := 1; i > 0 && scale < 1e6 && '0' <= label[i-1] && label[i-1] <= '9'; scale *= 10 {
			i--
			n += scale * int(label[i]-'0')
		}
		switch {
		case i == len(label) || i < 2:
			return label, index, gap
		case label[i-1] == '-':
			index = n
		case label[i-1] == '=':
			gap = n
		default:
			return label, index, gap
		}
		label = label[:i-1]
	}
}

// Unescape returns a word as the text had it: -LRB- and its kin become
// brackets, and \/ and \* lose their backslashes. OntoNotes' marks go too,
// from the punctuation of speech, as in /., and from filled pauses, as in %um.
func Unescape(word string) string {
	switch word {
	case "/.", "/?", "/-", "%ah", "%eh", "%er", "%hm", "%huh", "%mm", "%oh", "%uh", "%um":
		return word[1:]
	}
	for i := range len(word) {
		if word[i] == '\\' || word[i] == '-' && i+4 < len(word) && word[i+4] == '-' {
			return escapes.Replace(word)
		}
	}
	return word
}

var escapes = strings.NewReplacer(
	"-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]", "-LCB-", "{", "-RCB-", "}",
	"-lrb-", "(", "-rrb-", ")", "-lsb-", "[", "-rsb-", "]", "-lcb-", "{", "-rcb-", "}",
	"-LAB-", "<", "-RAB-", ">", "-AMP-", "&", `\/`, "/", `\*`, "*",
)
