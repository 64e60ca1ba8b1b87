package segment

import (
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/internal/parallel"
)

// Build learns what is built in from treebanks, by their languages' codes, and returns it as a file.
func Build(treebanks map[string][]*conllu.Sentence) ([]byte, error) {
	codes := slices.Sorted(maps.Keys(treebanks))
	all := &collection{prior: learnPrior(codes, treebanks), languages: make([]language, len(codes))}
	errs := make([]error, len(codes))
	parallel.For(len(codes), parallel.Cores(), func(_, i int) {
		sentences, l := treebanks[codes[i]], &all.languages[i]
		l.code, l.profile = codes[i], profileOf(sentences)
		l.packed, errs[i] = Learn(sentences, &Segmenter{prior: all.prior}, rand.New(rand.NewPCG(0, 1))).pack()
	})
	var c codec.Codec
	all.code(&c)
	return c.Data, errors.Join(errs...)
}

// learnPrior learns the general features' weights from all the treebanks at once.
func learnPrior(codes []string, treebanks map[string][]*conllu.Sentence) prior {
	rng := rand.New(rand.NewPCG(0, 1))
	var words, ends pool
	blank := &Segmenter{prior: prior{make(weights, 1), make(weights, 1)}}
	for i, code := range codes {
		sentences := treebanks[code]
		samples := samplesOf(sentences, rng)
		w, _, e := blank.extend(sentences, samples).lessonsOf(samples)
		if stop := otherStops[i%len(otherStops)]; stop != "" {
			sentences = withStop(sentences[:len(sentences)/4], stop)
			samples = samplesOf(sentences, rng)
			_, _, more := blank.extend(sentences, samples).lessonsOf(samples)
			e = append(e, more...)
		}
		words.add(w, rng)
		ends.add(e, rng)
	}
	return prior{words.learn(rng), ends.learn(rng)}
}

// A pool is the general part of several languages' lessons.
type pool struct {
	lessons   lessons
	languages map[uint32]int // that have each feature
}

// add takes one language's lessons, but not so many that it outweighs the others.
func (p *pool) add(from lessons, rng *rand.Rand) {
	const most = 12_000
	if p.languages == nil {
		p.languages = map[uint32]int{}
	}
	seen := map[uint32]bool{}
	for _, i := range rng.Perm(len(from))[:min(len(from), most)] {
		l := from[i]
		l.features = slices.Clone(l.features[len(l.features)-l.general:])
		for _, f := range l.features {
			if !seen[f] {
				seen[f], p.languages[f] = true, p.languages[f]+1
			}
		}
		p.lessons = append(p.lessons, l)
	}
}

// learn leaves out the features that few languages have, which would only learn those languages' habits.
func (p *pool) learn(rng *rand.Rand) weights {
	const tableSize = 1 << 16 // every trained model has a copy
	for i := range p.lessons {
		l := &p.lessons[i]
		least := min(3, p.languages[l.features[0]]) // the first is the sort of gap, which few scripts may have
		l.features = slices.DeleteFunc(l.features, func(f uint32) bool { return p.languages[f] < least })
	}
	return p.lessons.learnInto(tableSize, nil, rng)
}

// otherStops take the place of the full stop in a part of some treebanks, as some texts have
// a colon or a bar for one. That teaches the prior to know a text's stop by how it is used.
var otherStops = []string{":", "", "|", "", "", ":", "", "", "/", ""}

func withStop(sentences []*conllu.Sentence, stop string) (changed []*conllu.Sentence) {
	for _, s := range sentences {
		last := len(s.Words)
		if text, ok := strings.CutSuffix(s.Text(), "."); ok && s.Word(last).Form == "." {
			s = s.Clone()
			s.Word(last).Form = stop
			s.SetMeta("text", text+stop)
			changed = append(changed, s)
		}
	}
	return changed
}

// profileOf returns the shares of a treebank's commonest terms.
func profileOf(sentences []*conllu.Sentence) map[uint32]float32 {
	const size = 100
	counts, total, letters := map[uint32]int{}, 0, new(alphabet)
	for _, s := range sentences {
		p := newPassage(s.Text(), letters)
		for at := 0; at < len(p.kinds); {
			end := max(p.termEnd(at), at+1)
			if p.kinds[at].isLetter() {
				counts[p.key(at, end).Short()]++
			}
			at, total = end, total+int(truth(p.kinds[at].inWord()))
		}
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	profile := map[uint32]float32{}
	for _, key := range keys[:min(len(keys), size)] {
		profile[key] = float32(counts[key]) / float32(total)
	}
	return profile
}

// pack compresses s without its prior. It drops the slightest weights, which are most of the bytes.
func (s *Segmenter) pack() ([]byte, error) {
	for _, table := range []weights{s.words, s.inner, s.sentences} {
		for i, w := range table {
			if w := int8(w); -1 <= w && w <= 1 {
				table[i] = 0
			}
		}
	}
	var c codec.Codec
	s.Code(&c)
	s.codeDoubts(&c)
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid
	_, err := w.Write(c.Data)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}
