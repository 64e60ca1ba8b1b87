package parser

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/parser/internal/hash"
	"rehang/parser/internal/network"
)

// A lexicon maps the keys of forms and of their features to rows of the
// network's embedding table.
type lexicon map[uint32]uint32

// Limits on a lexicon, which keep a model of millions of words to tens of megabytes.
const (
	maxForms    = 150_000
	maxFeatures = 100_000
)

// keys are what the network may know of a form.
type keys struct {
	form uint32 // lower-cased
	// features are its last 1 to 5 and first 1 to 4 letters, lower-cased; its
	// shape; its first letter as written; and its length.
	features [network.Features]uint32
}

// plain maps typographic marks to those of a keyboard, as treebanks seldom have both.
var plain = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "…", "...")

func keysOf(form string) keys {
	if strings.ContainsFunc(form, func(r rune) bool { return r > unicode.MaxASCII }) {
		form = plain.Replace(norm.NFC.String(form))
	}
	written := []rune(form)
	lower, n := make([]rune, 0, 32), len(written)
	whole := hash.Key(0)
	for _, r := range written {
		r = unicode.ToLower(r)
		lower, whole = append(lower, r), whole.Add(uint64(r))
	}
	k := keys{form: whole.Short()}
	features := k.features[:0]
	suffix, prefix := hash.Key(1), hash.Key(2)
	for i := range 5 {
		var front, back rune // zero past the ends of a short word
		if i < n {
			front, back = lower[i], lower[n-1-i]
		}
		suffix, prefix = suffix.Add(uint64(back)), prefix.Add(uint64(front))
		features = append(features, suffix.Short())
		if i < 4 {
			features = append(features, prefix.Short())
		}
	}
	first := hash.Key(3)
	if n > 0 {
		first = first.Add(uint64(written[0]))
	}
	copy(k.features[len(features):], []uint32{shapeOf(written).Short(), first.Short(), hash.Key(4).Add(uint64(min(n, 12))).Short()})
	return k
}

// shapeOf returns the key of a pattern such as "Xxx-dd", in which runs are cut
// to two and the whole to eight.
func shapeOf(form []rune) hash.Key {
	key, length := hash.Key(5), 0
	var last, beforeLast rune
	for _, r := range form {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r) || unicode.IsMark(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		if (r != last || r != beforeLast) && length < 8 {
			key, length = key.Add(uint64(r)), length+1
		}
		last, beforeLast = r, last
	}
	return key
}

// lookUp returns the network's view of a form.
func (l lexicon) lookUp(form string) network.Form {
	k := keysOf(form)
	f := network.Form{Row: network.UnknownRow}
	if row, ok := l[k.form]; ok {
		f.Row = int32(row)
	}
	for i, key := range k.features {
		f.Features[i] = network.None
		if row, ok := l[key]; ok {
			f.Features[i] = int32(row)
		}
	}
	return f
}

// unknownForm is the view of a form of which nothing is known.
var unknownForm = lexicon(nil).lookUp("")

// rows returns the height of the embedding table.
func (l lexicon) rows() int { return network.ReservedRows + len(l) }

// extend returns l with rows added for new forms, given their counts, and the
// network's view of each form.
func (l lexicon) extend(counts map[string]int) (lexicon, map[string]*network.Form) {
	forms, features := map[uint32]int{}, map[uint32]int{}
	for form, n := range counts {
		k := keysOf(form)
		forms[k.form] += n
		for _, key := range k.features {
			features[key] += n
		}
	}
	// A feature seen once says nothing that its form does not.
	maps.DeleteFunc(features, func(_ uint32, n int) bool { return n < 2 })

	extended := make(lexicon, len(l)+len(forms)+len(features))
	maps.Copy(extended, l)
	for _, key := range slices.Concat(commonest(forms, maxForms), commonest(features, maxFeatures)) {
		if _, ok := extended[key]; !ok {
			extended[key] = uint32(extended.rows())
		}
	}
	views := make(map[string]*network.Form, len(counts))
	for form := range counts {
		view := extended.lookUp(form)
		view.Count = int32(forms[keysOf(form).form])
		views[form] = &view
	}
	return extended, views
}

// commonest returns at most n keys, by falling count.
func commonest[K cmp.Ordered](counts map[K]int, n int) []K {
	type entry struct {
		key   K
		count int
	}
	entries := make([]entry, 0, len(counts))
	for key, count := range counts {
		entries = append(entries, entry{key, count})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(b.count-a.count, cmp.Compare(a.key, b.key)) })
	keys := make([]K, min(n, len(entries)))
	for i := range keys {
		keys[i] = entries[i].key
	}
	return keys
}
