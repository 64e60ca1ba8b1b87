package agreement

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"rehang/conllu"
)

// A Corpus is one version of a text, such as an annotator's. It keeps only what
// [Measure] looks at (sent_id, forms, tokens, lemmas, UPOS, features, heads and
// labels), in about a tenth of the memory that the sentences take.
type Corpus struct {
	Name string // the annotator, or for starting trees their source
	// Groups has, for each key of a breakdown, a value for every sentence.
	Groups map[string][]string

	keys      []Key
	sentences []packed
	labels    *labelSet // and lemmas, tags and features
}

// A packed sentence is its forms run together, and varints: the numbers of words
// and of multiword tokens; each word's length, tag, head, label, lemma and
// features; and each token's length, first word and last.
type packed struct {
	forms, numbers string
	line           int
}

// NewCorpus returns a corpus of the given sentences. More can be added.
func NewCorpus(name string, sentences ...*conllu.Sentence) *Corpus {
	c := &Corpus{Name: name, Groups: make(map[string][]string), labels: newLabelSet()}
	for _, s := range sentences {
		c.Add(s)
	}
	return c
}

// Add appends a sentence, and keeps no reference to it.
func (c *Corpus) Add(s *conllu.Sentence) {
	forms, numbers := make([]byte, 0, 512), make([]byte, 0, 512)
	put := func(values ...int) {
		for _, v := range values {
			numbers = binary.AppendVarint(numbers, int64(v))
		}
	}
	put(len(s.Words), len(s.Tokens))
	for i := range s.Words {
		w := &s.Words[i]
		forms = append(forms, w.Form...)
		put(len(w.Form), int(c.labels.id(w.UPOS)), w.Head, int(c.labels.id(w.Deprel)), int(c.labels.id(w.Lemma)), int(c.labels.id(w.Feats)))
	}
	for i := range s.Tokens {
		t := &s.Tokens[i]
		forms = append(forms, t.Form...)
		put(len(t.Form), t.First, t.Last)
	}
	key := KeyOf(s)
	p := packed{key.Words, string(numbers), s.Line}
	if p.forms != string(forms) {
		p.forms = string(forms)
	}
	c.keys, c.sentences = append(c.keys, key), append(c.sentences, p)
}

func (c *Corpus) sentence(i int) *conllu.Sentence {
	forms, numbers := c.sentences[i].forms, []byte(c.sentences[i].numbers)
	number := func() int {
		v, size := binary.Varint(numbers)
		numbers = numbers[size:]
		return int(v)
	}
	form := func() (f string) {
		n := number()
		f, forms = forms[:n], forms[n:]
		return f
	}
	s := &conllu.Sentence{Words: make([]conllu.Word, number()), Tokens: make([]conllu.Multiword, number())}
	if id := c.keys[i].ID; id != "" {
		s.Comments = []string{"# sent_id = " + id}
	}
	for k := range s.Words {
		w := &s.Words[k]
		w.Form, w.UPOS, w.Head, w.Deprel = form(), c.labels.names[number()], number(), c.labels.names[number()]
		w.Lemma, w.Feats = c.labels.names[number()], c.labels.names[number()]
	}
	for k := range s.Tokens {
		t := &s.Tokens[k]
		t.Form, t.First, t.Last, t.Head = form(), number(), number(), conllu.NoHead
	}
	return s
}

// Items yields the versions of each sentence together, as [Match] pairs them.
// An item's ID is the sent_id of its first version, or else that version's
// annotator and line. Its value for a key is the first that its versions have,
// or [NoValue].
func Items(corpora ...*Corpus) iter.Seq2[Item, error] {
	type place struct{ corpus, sentence int32 }
	var keys []Key // of each item's first version
	var places [][]place
	for n, c := range corpora {
		for k, i := range MatchKeys(c.keys, keys) {
			if i < 0 {
				i, keys, places = len(keys), append(keys, c.keys[k]), append(places, nil)
			}
			places[i] = append(places[i], place{int32(n), int32(k)})
		}
	}
	return func(yield func(Item, error) bool) {
		for _, versions := range places {
			var item Item
			for _, at := range versions {
				corpora[at.corpus].addTo(&item, int(at.sentence))
			}
			if !yield(item, nil) {
				return
			}
		}
	}
}

// NoValue stands, in a breakdown, for the sentences that lack its key.
const NoValue = "(none)"

// addTo adds sentence i to an item.
func (c *Corpus) addTo(item *Item, i int) {
	if item.ID == "" {
		item.ID = name(c.keys[i].ID, c.Name, c.sentences[i].line)
	}
	item.Annotations = append(item.Annotations, Annotation{Annotator: c.Name, Sentence: c.sentence(i)})
	for key, values := range c.Groups {
		if item.Groups == nil {
			item.Groups = make(map[string]string)
		}
		if known := item.Groups[key]; known == "" || known == NoValue {
			item.Groups[key] = cmp.Or(values[i], NoValue)
		}
	}
}

// WithGold gives each item the sentence of gold that matches it. It reads items
// once to find these, and fails if there are none.
func WithGold(items iter.Seq2[Item, error], gold *Corpus) (iter.Seq2[Item, error], error) {
	return gold.join(items, func(item *Item, s *conllu.Sentence) { item.Gold = s })
}

// WithStart is like [WithGold], and records that all annotators began from the
// matching sentence of start.
func WithStart(items iter.Seq2[Item, error], start *Corpus) (iter.Seq2[Item, error], error) {
	return start.join(items, func(item *Item, s *conllu.Sentence) {
		source := start.Name
		if !s.HasHeads() {
			source = NoTree
		}
		item.Annotations = slices.Clone(item.Annotations)
		for k := range item.Annotations {
			item.Annotations[k].Start, item.Annotations[k].Source = s, source
		}
	})
}

func (c *Corpus) join(items iter.Seq2[Item, error], give func(*Item, *conllu.Sentence)) (iter.Seq2[Item, error], error) {
	var keys []Key
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		var key Key
		if len(item.Annotations) > 0 {
			key = KeyOf(item.Annotations[0].Sentence)
		}
		keys = append(keys, key)
	}
	partner := MatchKeys(keys, c.keys)
	if !slices.ContainsFunc(partner, func(j int) bool { return j >= 0 }) {
		return nil, fmt.Errorf("%s: none of its sentences has the text of one that was annotated", c.Name)
	}
	return func(yield func(Item, error) bool) {
		i := 0
		for item, err := range items {
			if i < len(partner) && partner[i] >= 0 {
				give(&item, c.sentence(partner[i]))
			}
			i++
			if !yield(item, err) {
				return
			}
		}
	}, nil
}

// Name returns the sent_id of s or, if it has none, its place: "FILE:LINE".
func Name(file string, s *conllu.Sentence) string { return name(s.ID(), file, s.Line) }

func name(id, file string, line int) string {
	if id != "" {
		return id
	}
	return file + ":" + strconv.Itoa(line)
}
