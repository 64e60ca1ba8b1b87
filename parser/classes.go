package parser

import (
	"slices"

	"rehang/conllu"
	"rehang/parser/internal/network"
)

// The network's tag sets.
const (
	uposSet = iota
	xposSet
	featsSet // whole, in a model that does not predict features one by one
)

// tagsOf returns where w keeps its value in each tag set.
func tagsOf(w *conllu.Word) [network.TagSets]*string {
	return [...]*string{uposSet: &w.UPOS, xposSet: &w.XPOS, featsSet: &w.Feats}
}

const (
	// maxClasses caps an inventory.
	maxClasses = 1000
	// rareShare is the share of words whose XPOS or FEATS may be left unlearned.
	// The long tail of FEATS would cost as much as an LSTM layer.
	rareShare = 0.002
	// familiarShare of the words must have labels that a model knows for it to
	// count as following the same scheme. Between UD 1 and 2 it is about 0.93.
	familiarShare = 0.97
)

// An inventory numbers the values of a column.
type inventory struct {
	names   []string
	numbers map[string]int16
}

// add gives numbers to those of the names that lack one, while there is room.
func (v *inventory) add(names ...string) {
	if v.numbers == nil {
		v.numbers = map[string]int16{}
	}
	for _, name := range names {
		if _, ok := v.numbers[name]; !ok && len(v.names) < maxClasses {
			v.numbers[name], v.names = int16(len(v.names)), append(v.names, name)
		}
	}
}

// number returns a name's class, or network.None.
func (v *inventory) number(name string) int16 {
	if n, ok := v.numbers[name]; ok {
		return n
	}
	return network.None
}

// nearest returns a name's class, or else that of the label of which it is a subtype.
func (v *inventory) nearest(name string) int16 {
	if n, ok := v.numbers[name]; ok {
		return n
	}
	return v.number(conllu.Universal(name))
}

// learn adds the names that were counted, but for a rare share of them. It also
// keeps old's, unless they seem to be of another scheme.
func (v *inventory) learn(counts map[string]int, rare float64, old *inventory) {
	total, familiar := 0, 0
	for name, n := range counts {
		total += n
		if old.nearest(name) != network.None {
			familiar += n
		}
	}
	left := float64(total)
	for _, name := range commonest(counts, maxClasses) {
		if left > rare*float64(total) {
			v.add(name)
		}
		left -= float64(counts[name])
	}
	if total > 0 && float64(familiar) >= familiarShare*float64(total) {
		v.add(old.names...)
	}
}

// in returns the nearest number that each of v's names has in old.
func (v *inventory) in(old *inventory) []int {
	numbers := make([]int, len(v.names))
	for i, name := range v.names {
		numbers[i] = int(old.nearest(name))
	}
	return numbers
}

// A place is a set of the two kinds of arc.
type place uint8

const (
	atRoot place = 1 << iota
	belowWord
)

func placeOf(head int) place {
	if head == 0 {
		return atRoot
	}
	return belowWord
}

// classes are the answers that a model can give.
type classes struct {
	tags    [network.TagSets]inventory
	feats   features
	deprels inventory
	places  []place // by label: where it was seen, and so may go
}

// hasFeats reports whether any word has features. In a corpus where none has,
// "_" means that they were not annotated.
func hasFeats(sentences []*conllu.Sentence) bool {
	return slices.ContainsFunc(sentences, func(s *conllu.Sentence) bool {
		return slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Feats != "" })
	})
}

// given reports whether w is annotated in a tag set, in a corpus that has features or not.
func given(w *conllu.Word, set int, feats bool) bool {
	return *tagsOf(w)[set] != "" || set == featsSet && feats && w.UPOS != ""
}

// attached reports whether the word with the given ID has a head to learn.
func attached(s *conllu.Sentence, id int) bool {
	head := s.Word(id).Head
	return 0 <= head && head <= len(s.Words) && head != id
}

// learnClasses finds the classes in corpora, for a model that starts from old.
func learnClasses(corpora []Corpus, old *classes, wholeFeats bool) classes {
	tags := [network.TagSets]map[string]int{{}, {}, {}}
	deprels, places := map[string]int{}, map[string]place{}
	for _, corpus := range corpora {
		feats := hasFeats(corpus.Sentences)
		for _, s := range corpus.Sentences {
			for i := range s.Words {
				w := &s.Words[i]
				for set, tag := range tagsOf(w) {
					if given(w, set, feats) {
						tags[set][*tag]++
					}
				}
				if attached(s, i+1) && w.Deprel != "" {
					deprels[w.Deprel]++
					places[w.Deprel] |= placeOf(w.Head)
				}
			}
		}
	}
	var c classes
	for set, rare := range [...]float64{uposSet: 0, xposSet: rareShare / 10, featsSet: rareShare} {
		c.tags[set].learn(tags[set], rare, &old.tags[set])
	}
	if !wholeFeats {
		c.tags[featsSet], c.feats = inventory{}, learnFeatures(corpora, &old.feats)
	}
	c.deprels.learn(deprels, 0, &old.deprels)
	var covered place
	for _, name := range c.deprels.names {
		if n := old.deprels.number(name); n != network.None {
			places[name] |= old.places[n]
		}
		covered |= places[name]
	}
	// A tree needs labels even if the corpus had none.
	for where, name := range [...]string{atRoot: "root", belowWord: "dep"} {
		if place(where)&^covered != 0 {
			c.deprels.add(name)
			places[name] |= place(where)
		}
	}
	for _, name := range c.deprels.names {
		c.places = append(c.places, places[name])
	}
	return c
}

// shape returns the shape of a network that has these classes.
func (c *classes) shape(size network.Size, l lexicon) network.Shape {
	shape := network.Shape{Size: size, Rows: l.rows(), Deprels: len(c.deprels.names), Feats: c.feats.ends}
	for set := range c.tags {
		shape.Tags[set] = len(c.tags[set].names)
	}
	return shape
}

// encode returns s with its answers, for the network to learn or be judged by.
func (c *classes) encode(s *conllu.Sentence, feats bool, view func(form string) *network.Form) network.Sentence {
	encoded := make(network.Sentence, len(s.Words))
	for i := range s.Words {
		w, e := &s.Words[i], &encoded[i]
		e.Form, e.Head, e.Deprel = view(w.Form), network.None, network.None
		for set, tag := range tagsOf(w) {
			e.Tags[set] = network.None
			if given(w, set, feats) {
				e.Tags[set] = c.tags[set].number(*tag)
			}
		}
		if given(w, featsSet, feats) {
			e.Feats = c.feats.valuesOf(w.Feats)
		}
		if attached(s, i+1) {
			e.Head, e.Deprel = int16(w.Head), c.deprels.number(w.Deprel)
		}
	}
	return encoded
}

// forbid gives a value to the labels that do not go with a head.
func (c *classes) forbid(scores []float32, head int, value float32) {
	where := placeOf(head)
	for i, allowed := range c.places {
		if allowed&where == 0 {
			scores[i] = value
		}
	}
}
