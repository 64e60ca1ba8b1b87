package agreement

import (
	"encoding/json"

	"rehang/conllu"
)

// A Count is the outcome of one measure.
type Count struct {
	Correct int
	Gold    int // how many there are in gold
	System  int // how many the system proposed
	Aligned int // gold words that the system also has
}

// Precision is the percentage of the system's proposals that are correct.
func (c Count) Precision() float64 { return percent(c.Correct, c.System) }

// Recall is the percentage of gold that the system found.
func (c Count) Recall() float64 { return percent(c.Correct, c.Gold) }

// F1 is the harmonic mean of precision and recall. Where both sides have the
// same words it is plain accuracy.
func (c Count) F1() float64 { return percent(2*c.Correct, c.Gold+c.System) }

// Accuracy is the percentage correct among the words that both sides have.
func (c Count) Accuracy() float64 { return percent(c.Correct, c.Aligned) }

// MarshalJSON gives the counts together with precision, recall and F1.
func (c Count) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Correct   int     `json:"correct"`
		Gold      int     `json:"gold"`
		System    int     `json:"system"`
		Aligned   int     `json:"aligned"`
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
	}{c.Correct, c.Gold, c.System, c.Aligned, c.Precision(), c.Recall(), c.F1()})
}

// Merge adds d to c.
func (c *Count) Merge(d Count) {
	c.Correct += d.Correct
	c.Gold += d.Gold
	c.System += d.System
	c.Aligned += d.Aligned
}

// judge records the verdict on a word that both sides have.
func (c *Count) judge(correct bool) {
	c.Aligned++
	if correct {
		c.Correct++
	}
}

func percent[N int | float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// A Tally holds the scores that are counted word by word.
// The zero value is ready to use.
type Tally struct {
	UPOS    Count
	UAS     Count // the head
	LAS     Count // the head, and the label less its subtypes
	LASFull Count // the head and the whole label
	LA      Count // the whole label
}

// Add scores system against gold, word by word. It panics unless the two have
// the same number of words: [Evaluate] aligns those that differ.
func (t *Tally) Add(gold, system *conllu.Sentence) {
	if len(gold.Words) != len(system.Words) {
		panic("agreement: Tally.Add of sentences with different words")
	}
	t.expect(len(gold.Words), len(system.Words))
	for i := range gold.Words {
		g, s := &gold.Words[i], &system.Words[i]
		t.judge(&node{Word: g, in: gold}, &node{Word: s, in: system}, g.Head == s.Head && g.Head != conllu.NoHead)
	}
}

// Merge adds u to t.
func (t *Tally) Merge(u Tally) {
	theirs := u.counts()
	for i, c := range t.counts() {
		c.Merge(*theirs[i])
	}
}

// Words returns the number of gold words scored.
func (t Tally) Words() int { return t.UAS.Gold }

// Attachment returns the scores as percentages.
func (t Tally) Attachment() Attachment {
	return Attachment{t.UPOS.F1(), t.UAS.F1(), t.LAS.F1(), t.LASFull.F1(), t.LA.F1()}
}

// Attachment is the scores of a [Tally], each as its F1.
type Attachment struct {
	UPOS    float64 `json:"upos"`
	UAS     float64 `json:"uas"`
	LAS     float64 `json:"las"`
	LASFull float64 `json:"las_full"`
	LA      float64 `json:"la"`
}

func (t *Tally) counts() [5]*Count {
	return [...]*Count{&t.UPOS, &t.UAS, &t.LAS, &t.LASFull, &t.LA}
}

// expect records that each side has so many more words.
func (t *Tally) expect(gold, system int) {
	for _, c := range t.counts() {
		c.Gold += gold
		c.System += system
	}
}

func (t *Tally) judge(gold, system *node, sameHead bool) {
	sameLabel := gold.Deprel == system.Deprel
	t.UPOS.judge(gold.UPOS == system.UPOS)
	t.UAS.judge(sameHead)
	t.LAS.judge(sameHead && sameRelation(gold.Deprel, system.Deprel, gold.in, system.in))
	t.LASFull.judge(sameHead && sameLabel)
	t.LA.judge(sameLabel)
}
