package attached

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const tokenRange = "TokenRange"

// offsetNames are UDPipe's attribute and Stanza's two.
var offsetNames = []string{tokenRange, "start_char", "end_char"}

// stretches returns the characters of the one old form that each new one covers, if they spell it.
func (r recut) stretches() (stretches [][2]int) {
	form, at := r.old[0].Form, 0
	for _, part := range r.now {
		gap, rest, ok := strings.Cut(form, part.Form)
		if !ok || strings.TrimSpace(gap) != "" {
			return nil
		}
		at += utf8.RuneCountInString(gap)
		end := at + utf8.RuneCountInString(part.Form)
		stretches, form, at = append(stretches, [2]int{at, end}), rest, end
	}
	if form != "" {
		return nil
	}
	return stretches
}

// bounds returns the first beginning and the last end among the old rows.
func (r recut) bounds(of func(*Row) (begin, end string)) (begin, end string) {
	for _, row := range r.old {
		from, to := of(row)
		begin, end = cmp.Or(begin, from), cmp.Or(to, end)
	}
	return begin, end
}

// offsets follows a word's place among the characters of its document, from its
// first to the one after its last. Parts that do not spell it each get the whole.
func offsets(r recut) {
	begin, end := r.bounds(func(row *Row) (string, string) {
		if r.name != tokenRange {
			return row.Values["start_char"], row.Values["end_char"]
		}
		begin, end, _ := strings.Cut(row.Values[tokenRange], ":")
		return begin, end
	})
	first, firstErr := strconv.Atoi(begin)
	last, lastErr := strconv.Atoi(end)
	stretches := r.stretches()
	exact := len(r.old) == 1 && stretches != nil && cmp.Or(firstErr, lastErr) == nil && last-first == utf8.RuneCountInString(r.old[0].Form)
	if !exact && len(r.now) > 1 {
		r.say("each part of %.40q has the offsets of the whole", r.old[0].Form)
	}
	for i := range r.now {
		if exact {
			begin, end = strconv.Itoa(first+stretches[i][0]), strconv.Itoa(first+stretches[i][1])
		}
		switch r.name {
		case tokenRange:
			r.set(i, strings.TrimSuffix(begin+":"+end, ":"))
		case "start_char":
			r.set(i, begin)
		default:
			r.set(i, end)
		}
	}
}

// times follows a word's place in a recording. Its parts share its time by their letters.
func times(r recut) {
	begin, end := r.bounds(func(row *Row) (string, string) { return row.Values["AlignBegin"], row.Values["AlignEnd"] })
	marks := make([]string, len(r.now)+1)
	marks[0], marks[len(r.now)] = begin, end
	first, firstErr := strconv.ParseFloat(begin, 64)
	last, lastErr := strconv.ParseFloat(end, 64)
	if length := last - first; len(r.now) > 1 && cmp.Or(firstErr, lastErr) == nil && length >= 0 && !math.IsInf(length, 0) {
		decimals := func(number string) int {
			_, fraction, _ := strings.Cut(number, ".")
			return len(fraction)
		}
		letters := []int{0}
		for i, part := range r.now {
			letters = append(letters, letters[i]+max(1, utf8.RuneCountInString(part.Form)))
		}
		for i := 1; i < len(r.now); i++ {
			at := first + length*float64(letters[i])/float64(letters[len(r.now)])
			marks[i] = strconv.FormatFloat(at, 'f', max(decimals(begin), decimals(end)), 64)
		}
		r.say("the time within %.40q is an estimate", r.old[0].Form)
	}
	if r.name == "AlignEnd" {
		marks = marks[1:]
	}
	for i := range r.now {
		r.set(i, marks[i])
	}
}

// overlaps lists the places where an attribute's numbers run backwards.
func overlaps(s *Sentence, name string) (places []string) {
	names := []string{name}
	for _, pair := range [][]string{{"AlignBegin", "AlignEnd"}, {"start_char", "end_char"}} {
		if slices.Contains(pair, name) {
			names = pair
		}
	}
	latest := math.Inf(-1)
	for _, row := range s.Nodes {
		for _, name := range names {
			for text := range strings.SplitSeq(row.Values[name], ":") {
				if at, err := strconv.ParseFloat(text, 64); err == nil {
					if at < latest {
						places = append(places, row.ID)
					}
					latest = at
				}
			}
		}
	}
	return places
}
