package attached

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Comment is how some comments follow when a sentence is split, or two are joined.
type Comment struct {
	Kind Kind
	Keys []string // a key that ends in * stands for all that begin so

	divide func(key, value string, parts [2]Part) (first, second, caveat string)
	unite  func(key, first, second string, parts [2]Part) (whole, caveat string)
}

// Comments lists the known comments, but for the text and the id. Any other is
// plain: both parts of a split have it, and a join has those of both.
var Comments = []Comment{
	{Text, []string{"translit*", "gloss*", "text_ortho", "text_orig", "original_text", "phonetic_text"}, divideRendering, uniteTexts},
	{Text, []string{"text*", "translation*"}, divideTranslation, uniteTexts},
	{Reference, []string{"parallel_id"}, divideParallel, uniteParallel},
	{Span, []string{"speaker*", "addressee"}, divideSpeakers, uniteSpeakers},
	{Span, []string{"new*", "meta::*", "global.*"}, func(_, value string, _ [2]Part) (string, string, string) { return value, "", "" }, nil},
}

// A Part is one of two sentences that have been split, or are to be joined.
type Part struct {
	Text     string
	Space    bool   // a space follows it
	Tokens   int    // how many it has
	Translit string // as its tokens spell it, if they all have one
	Turns    int    // how many turns of speakers it has
	NewTurn  bool   // it begins with another speaker than the part before it ends with
}

func commentFor(key string) *Comment {
	for i, c := range Comments {
		if slices.ContainsFunc(c.Keys, func(pattern string) bool {
			prefix, open := strings.CutSuffix(pattern, "*")
			return key == pattern || open && strings.HasPrefix(key, prefix)
		}) {
			return &Comments[i]
		}
	}
	return nil
}

// Divide returns a comment's value for each part of a split sentence, or "" for none.
func Divide(key, value string, parts [2]Part) (first, second, caveat string) {
	if c := commentFor(key); c != nil && value != "" {
		return c.divide(key, value, parts)
	}
	return value, value, ""
}

// Unite returns a comment's value for two sentences joined, given "" for one that lacks
// it. If it returns "", the comments of both are to stand.
func Unite(key, first, second string, parts [2]Part) (whole, caveat string) {
	if c := commentFor(key); c != nil && c.unite != nil {
		return c.unite(key, first, second, parts)
	}
	return "", ""
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// divideRendering cuts what may go word for word, as a transliteration does.
func divideRendering(key, value string, parts [2]Part) (first, second, caveat string) {
	for _, spelled := range [][2]string{{parts[0].Translit, parts[1].Translit}, {parts[0].Text, parts[1].Text}} {
		left, right := squeeze(spelled[0]), squeeze(spelled[1])
		if left == "" || right == "" || left+right != squeeze(value) {
			continue
		}
		letters := 0
		for at, c := range value {
			if letters == len(left) {
				return value[:at], strings.TrimSpace(value[at:]), ""
			} else if !unicode.IsSpace(c) {
				letters += utf8.RuneLen(c)
			}
		}
	}
	items := strings.Fields(value)
	for _, counts := range [][2]int{{len(strings.Fields(parts[0].Text)), len(strings.Fields(parts[1].Text))}, {parts[0].Tokens, parts[1].Tokens}} {
		if counts[0] > 0 && counts[1] > 0 && counts[0]+counts[1] == len(items) {
			return strings.Join(items[:counts[0]], " "), strings.Join(items[counts[0]:], " "), ""
		}
	}
	return divideTranslation(key, value, parts)
}

var sentenceEnd = regexp.MustCompile(`[.!?…؟।]+["'”’»)]*\s+|[。！？]+[”」』]*`)

// nearEnough is how far, as a share of their lengths, the end of a sentence in a
// translation may be from the split. It was set by hand.
const nearEnough = 0.2

// divideTranslation cuts a translation where one of its own sentences ends, if just one does near the split.
func divideTranslation(key, value string, parts [2]Part) (first, second, caveat string) {
	share := func(a, b string) float64 {
		return float64(utf8.RuneCountInString(a)) / float64(utf8.RuneCountInString(a+b))
	}
	ends := slices.DeleteFunc(sentenceEnd.FindAllStringIndex(value, -1), func(end []int) bool {
		next, _ := utf8.DecodeRuneInString(value[end[1]:])
		return end[1] == len(value) || unicode.IsLower(next) ||
			math.Abs(share(value[:end[1]], value[end[1]:])-share(parts[0].Text, parts[1].Text)) > nearEnough
	})
	if len(ends) != 1 {
		return value, "", fmt.Sprintf("the first part has all of # %s", key)
	}
	return strings.TrimSpace(value[:ends[0][1]]), value[ends[0][1]:], fmt.Sprintf("# %s was cut where a sentence of its own ends", key)
}

func uniteTexts(key, first, second string, parts [2]Part) (whole, caveat string) {
	switch {
	case first == "" || second == "":
		return first + second, fmt.Sprintf("# %s covers only one of the two", key)
	case !parts[0].Space && strings.HasPrefix(key, "translit"):
		return first + second, ""
	}
	return first + " " + second, ""
}

// parallelID is as UD has it: corpus/sentence, and perhaps /alt1, /part1 or /alt1part1.
var parallelID = regexp.MustCompile(`^([^/]+/[^/]+)(?:/(alt\d+)?(?:part(\d+))?)?$`)

func divideParallel(key, value string, _ [2]Part) (first, second, caveat string) {
	m := parallelID.FindStringSubmatch(value)
	if m == nil || m[3] != "" { // the next number may be taken
		return value, "", fmt.Sprintf("the second part has no # %s, and the first keeps %.60s", key, value)
	}
	stem := m[1] + "/" + m[2]
	return stem + "part1", stem + "part2", ""
}

func uniteParallel(key, first, second string, _ [2]Part) (whole, caveat string) {
	if first == "" || second == "" {
		return first + second, fmt.Sprintf("# %s covers only one of the two", key)
	}
	a, b := parallelID.FindStringSubmatch(first), parallelID.FindStringSubmatch(second)
	if a != nil && b != nil && a[1] == b[1] && a[2] == b[2] && a[3] == "1" && b[3] == "2" {
		return strings.TrimSuffix(a[1]+"/"+a[2], "/"), ""
	}
	if first != second {
		caveat = fmt.Sprintf("# %s = %s is gone", key, strconv.Quote(second))
	}
	return first, caveat
}

// A sentence of several turns has a value for each, as in "speaker_id = A + B",
// unless they are all the same. The turns begin at the words marked [NewSpeaker].
const (
	turnSeparator = " + "
	unknownTurn   = "_"
)

// Speakers returns the first and last speaker in a value of speaker_id.
func Speakers(value string) (first, last string) {
	all := strings.Split(value, turnSeparator)
	return all[0], all[len(all)-1]
}

func byTurn(value string, turns int) []string {
	if values := strings.Split(value, turnSeparator); len(values) == turns && value != "" {
		return values
	}
	return slices.Repeat([]string{cmp.Or(value, unknownTurn)}, turns)
}

func ofTurns(values []string) string {
	if slices.ContainsFunc(values, func(value string) bool { return value != values[0] }) {
		return strings.Join(values, turnSeparator)
	} else if values[0] == unknownTurn {
		return ""
	}
	return values[0]
}

func divideSpeakers(_, value string, parts [2]Part) (first, second, caveat string) {
	turns := parts[0].Turns + parts[1].Turns
	if !parts[1].NewTurn {
		turns--
	}
	if turns == 1 {
		return value, value, ""
	}
	values := byTurn(value, turns)
	return ofTurns(values[:parts[0].Turns]), ofTurns(values[turns-parts[1].Turns:]), ""
}

func uniteSpeakers(key, first, second string, parts [2]Part) (whole, caveat string) {
	own, next := byTurn(first, parts[0].Turns), byTurn(second, parts[1].Turns)
	if !parts[1].NewTurn {
		if own[len(own)-1] != next[0] {
			return "", ""
		}
		next = next[1:]
	}
	whole = ofTurns(slices.Concat(own, next))
	if parts[1].NewTurn && (key == "speaker_id" || key == "speaker") {
		caveat = fmt.Sprintf("the speakers differ, so # %s is now %.60s", key, whole)
	}
	return whole, caveat
}

// Renders reports whether a comment gives the sentence word for word, as a transliteration does.
func Renders(key string) bool { return commentFor(key) == &Comments[0] }
