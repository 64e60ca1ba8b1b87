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
	suited map[string][]bool   // by UPOS and value: they were seen together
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
	f.ends, f.byUPOS, f.suited, f.texts = nil, map[string][]bundle{}, map[string][]bool{}, map[hash.Key]string{}
	for i, value := range f.values.names {
		if i+1 == len(f.values.names) || featureOf(value) != featureOf(f.values.names[i+1]) {
			f.ends = append(f.ends, i+1)
		}
	}
	for _, b := range f.seen {
		b.values = f.valuesOf(b.text)
		f.byUPOS[b.upos], f.texts[bundleKey(b.upos, b.values)] = append(f.byUPOS[b.upos], b), b.text
		if f.suited[b.upos] == nil {
			f.suited[b.upos] = make([]bool, len(f.values.names))
		}
		for _, value := range b.values {
			f.suited[b.upos][value] = true
		}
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

// likeliest appends the best value of each feature, of those that go with a UPOS.
func (f *features) likeliest(values []int16, upos string, scores []float32) []int16 {
	first, suits := 0, f.suited[upos]
	for _, end := range f.ends {
		value, score := network.None, float32(0)
		for i := first; i < end; i++ {
			if scores[i] > score && (suits == nil || suits[i]) {
				value, score = i, scores[i]
			}
		}
		if value != network.None {
			values = append(values, int16(value))
		}
		first = end
	}
	return values
}

func (f *features) text(values []int16) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = f.values.names[value]
	}
	return strings.Join(names, "|")
}

func sumOf(values []int16, scores []float32) (sum float32) {
	for _, value := range values {
		sum += scores[value]
	}
	return sum
}

// choose returns the FEATS that score best, given the score of each value.
func (f *features) choose(upos string, scores []float32) string {
	if len(f.ends) == 0 {
		return ""
	}
	values := f.likeliest(make([]int16, 0, 32), upos, scores)
	if text, seen := f.texts[bundleKey(upos, values)]; seen {
		return text
	}
	text, top := f.text(values), sumOf(values, scores)
	for _, b := range f.byUPOS[upos] {
		if score := seenBonus + sumOf(b.values, scores); score > top {
			text, top = b.text, score
		}
	}
	return text
}

// rivals returns the FEATS worth weighing, and their scores: the bundles seen with a
// UPOS, the best value of each feature, and what differs from that in one feature.
func (f *features) rivals(upos string, scores []float32) (texts []string, totals []float32) {
	const reach = 8 // below the best score, a bundle has no chance
	for _, b := range f.byUPOS[upos] {
		texts, totals = append(texts, b.text), append(totals, seenBonus+sumOf(b.values, scores))
	}
	likeliest := f.likeliest(nil, upos, scores)
	offer := func(values []int16) {
		slices.Sort(values)
		total := sumOf(values, scores)
		if _, seen := f.texts[bundleKey(upos, values)]; !seen && total > sumOf(likeliest, scores)-reach {
			texts, totals = append(texts, f.text(values)), append(totals, total)
		}
	}
	offer(likeliest)
	first, suits := 0, f.suited[upos]
	for _, end := range f.ends {
		others := slices.Clip(slices.DeleteFunc(slices.Clone(likeliest), func(v int16) bool { return first <= int(v) && int(v) < end }))
		if len(others) < len(likeliest) {
			offer(others)
		}
		for i := first; i < end; i++ {
			if scores[i] > -reach && (suits == nil || suits[i]) && !slices.Contains(likeliest, int16(i)) {
				offer(append(others, int16(i)))
			}
		}
		first = end
	}
	return texts, totals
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
