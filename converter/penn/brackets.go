package penn

import (
	"bytes"
	"strings"
)

// Brackets that are words should be escaped, as -LRB-, but many programs write them
// as they are. The reader escapes those that can be told from the tree's own.

// escapeBracket looks at text[tree:], which ends in a ')', and escapes a bracket that is the
// word of a punctuation tag: (-LRB- () and (PUNCT )), or with a bracket for the tag too, (( () and () )).
// It returns by how much the count of open brackets was too low.
func escapeBracket(text []byte, tree int) (_ []byte, missing int) {
	const longestTag = 8
	word, before, opens := "-RRB-", text[:len(text)-1], false
	if bytes.HasSuffix(before, []byte("(")) {
		word, before, opens = "-LRB-)", before[:len(before)-1], true
	}
	before, spaced := bytes.CutSuffix(before, []byte(" "))
	from := max(tree, len(before)-longestTag-1)
	if !spaced || from >= len(before) {
		return text, 0
	}
	start := bytes.LastIndexByte(before[from:len(before)-1], '(')
	if start < 0 {
		return text, 0
	}
	missing = 1
	if opens {
		missing = -1
	}
	switch tag := string(before[from+start+1:]); {
	case from+start > tree && (tag == "(" && opens || tag == ")" && !opens):
		return append(before[:len(before)-1], word[:5]+" "+word...), 2 * missing
	case tagsBrackets(tag):
		return append(append(before, ' '), word...), missing
	}
	return text, 0
}

func tagsBrackets(tag string) bool {
	switch strings.Trim(tag, "-") {
	case "LRB", "RRB", "lrb", "rrb", "PUNCT", "PUNC", "PONCT", "PU", "SYM", "NFP", "HYPH", ":", ",", ".", "``", "''":
		return true
	}
	return false
}

// bracketedWord returns the length of the word that s begins with, or 0. The word may
// have brackets that pair up with no space inside, as "friend(s)" and "(a)" have.
func bracketedWord(s string) (length int) {
	for {
		length += len(token(s[length:]))
		if length == len(s) || s[length] != '(' {
			return length
		}
		end := length + 1 + len(token(s[length+1:]))
		if end == len(s) || s[end] != ')' {
			return length
		}
		length = end + 1
	}
}

// holdsWord reports whether a bracket with a label and nothing else, which s begins
// with, is a word or its start rather than an empty phrase, in the node that is open.
func holdsWord(s string, open *Node) bool {
	label := token(s[1:])
	if open == nil || label == "" || 1+len(label) == len(s) || s[1+len(label)] != ')' {
		return false
	}
	return open.First == nil && IsPennTag(open.Label) || strings.ToUpper(label) != label || token(s[2+len(label):]) != ""
}

var escaper = strings.NewReplacer("(", "-LRB-", ")", "-RRB-")
