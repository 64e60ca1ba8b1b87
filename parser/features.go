package parser

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"rehang/internal/codec"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/network"
)

// features are the morphological features that a model predicts one by one, so
// that it can give a bundle that it never saw whole. A bundle's score is the sum
// of its values' scores.
type features struct {
	values inventory // such as "Case=Nom", in the order of FEATS
	ends   []int     // of each feature's run of values
	seen   []bundle  // in training, sorted

	byUPOS map[string][]bundle
	texts  map[hash.Key]string // of the seen bundles, by UPOS and values
}

// A bundle is the FEATS of a word with some UPOS.
type bundle struct {
	upos, text string
	values     []int16
}

// seenBonus is added to the score of a bundle that training saw with the UPOS.
// It gains half a point to a point of accuracy, and more would gain nothing.
const seenBonus float32 = 4

// learnFeatures finds the features in corpora. It keeps old's too, unless they
// seem to be of another scheme.
func learnFeatures(corpora []Corpus, old *features) features {
	bundles := map[[2]string]int{}
	for _, corpus := range corpora {
		if !hasFeats(corpus.Sentences) {
			continue
		}
		for _, s := range corpus.Sentences {
			for i := range s.Words {
				if w := &s.Words[i]; given(w, featsSet, true) {
					bundles[[2]string{w.UPOS, w.Feats}]++
				}
			}
		}
	}
	counts := map[string]int{}
	for b, n := range bundles {
		for value := range splitFeats(b[1]) {
			counts[value] += n
		}
	}
	var all inventory
	all.learn(counts, 0, &old.values)
	if len(all.names) > len(counts) {
		for _, b := range old.seen {
			bundles[[2]string{b.upos, b.text}]++
		}
	}
	var f features
	f.values.add(slices.SortedFunc(slices.Values(all.names), compareValues)...)
	for _, b := range slices.SortedFunc(maps.Keys(bundles), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		f.seen = append(f.seen, bundle{upos: b[0], text: b[1]})
	}
	f.index()
	return f
}

func splitFeats(feats string) iter.Seq[string] {
	return strings.FieldsFuncSeq(feats, func(r rune) bool { return r == '|' })
}

func featureOf(value string) string {
	feature, _, _ := strings.Cut(value, "=")
	return feature
}

// compareValues is the order of FEATS, which ignores case.
func compareValues(a, b string) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
}

// index derives the rest from the values and the texts of the seen bundles.
func (f *features) index() {
	f.ends, f.byUPOS, f.texts = nil, map[string][]bundle{}, map[hash.Key]string{}
	for i, value := range f.values.names {
		if i+1 == len(f.values.names) || featureOf(value) != featureOf(f.values.names[i+1]) {
			f.ends = append(f.ends, i+1)
		}
	}
	for _, b := range f.seen {
		b.values = f.valuesOf(b.text)
		f.byUPOS[b.upos], f.texts[bundleKey(b.upos, b.values)] = append(f.byUPOS[b.upos], b), b.text
	}
}

// forgetBundles leaves every bundle as welcome as any other.
func (f *features) forgetBundles() {
	f.seen = nil
	f.index()
}

func bundleKey(upos string, values []int16) hash.Key {
	key := hash.Key(0).Text(upos)
	for _, value := range values {
		key = key.Add(uint64(value))
	}
	return key
}

// valuesOf returns the known values in FEATS, sorted, and at most one of each
// feature. It returns nil only if the model has no features.
func (f *features) valuesOf(feats string) []int16 {
	if len(f.ends) == 0 {
		return nil
	}
	values := []int16{}
	for value := range splitFeats(feats) {
		if n := f.values.number(value); n != network.None {
			values = append(values, n)
		}
	}
	slices.Sort(values)
	return slices.CompactFunc(values, func(a, b int16) bool { return featureOf(f.values.names[a]) == featureOf(f.values.names[b]) })
}

// choose returns the FEATS that score best, given the score of each value.
func (f *features) choose(upos string, scores []float32) string {
	if len(f.ends) == 0 {
		return ""
	}
	values, first, top := make([]int16, 0, 32), 0, float32(0)
	for _, end := range f.ends {
		value, score := network.None, float32(0)
		for i := first; i < end; i++ {
			if scores[i] > score {
				value, score = i, scores[i]
			}
		}
		if value != network.None {
			values, top = append(values, int16(value)), top+score
		}
		first = end
	}
	if text, seen := f.texts[bundleKey(upos, values)]; seen {
		return text
	}
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = f.values.names[value]
	}
	text := strings.Join(names, "|")
	for _, b := range f.byUPOS[upos] {
		score := seenBonus
		for _, value := range b.values {
			score += scores[value]
		}
		if score > top {
			text, top = b.text, score
		}
	}
	return text
}

func (f *features) code(c *codec.Codec) {
	f.values.code(c)
	codec.List(c, &f.seen, func(c *codec.Codec, b *bundle) {
		codec.String(c, &b.upos)
		codec.String(c, &b.text)
	})
	if c.Reading() {
		f.index()
	}
}
