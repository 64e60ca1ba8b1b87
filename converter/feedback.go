package converter

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"rehang/conllu"
	"rehang/converter/penn"
	"rehang/internal/parallel"
)

// A Correction is a converted tree that people have checked.
type Correction struct {
	Tree *penn.Tree
	Auto *conllu.Sentence // what the converter gave at the time
	Gold *conllu.Sentence
	// Rules are those behind the arcs of Auto, if they were kept. If not, an arc
	// is put down to the rule that makes the same arc now, or to [EarlierRule].
	Rules []string
	// Rewrite, if set, does to a new conversion what has been done by rule to Auto and Gold.
	Rewrite func(*conllu.Sentence) error
}

// EarlierRule stands for the rule behind an arc that the present rules no longer make.
const EarlierRule = "(earlier rules)"

// Feedback says what annotators corrected in a converter's output, and how the
// present converter would have done. An arc is right if its head and its whole
// label are. Words that gold labels punct do not count.
type Feedback struct {
	Sentences int `json:"sentences"`
	Skipped   int `json:"skipped"` // because their words were edited

	Total   Row   `json:"total"`
	ByRule  []Row `json:"by_rule"`  // most corrected first
	ByLabel []Row `json:"by_label"` // by the label that was given; most corrected first

	// The percentage of all words that are labelled dep.
	DepBefore float64 `json:"dep_before"`
	DepNow    float64 `json:"dep_now"`
}

// A Row counts the arcs that a rule made, or that had a label.
type Row struct {
	Name      string `json:"name"`
	Arcs      int    `json:"arcs"`
	Corrected int    `json:"corrected"`
	Fixed     int    `json:"fixed"` // corrected arcs that are now right
	// Broken counts right arcs that are now wrong. By rule, they are put down to the rule that now makes them.
	Broken  int      `json:"broken"`
	Changes []Change `json:"changes"` // what annotators did, commonest first
}

// A Change is one kind of correction.
type Change struct {
	From      string `json:"from"` // the label that was given
	To        string `json:"to"`   // gold's
	OtherHead bool   `json:"other_head"`
	Count     int    `json:"count"`
	// The first example: gold's sent_id, and a word's ID and form.
	SentID string `json:"sent_id"`
	Word   int    `json:"word"`
	Form   string `json:"form"`
}

// Feedback converts the trees again, on all cores, and compares both results with
// the gold. It holds only a few corrections at a time.
func (c *Converter) Feedback(ctx context.Context, corrections iter.Seq2[Correction, error]) (*Feedback, error) {
	type converted struct {
		Correction
		now Result // empty if the tree has no words
	}
	convert := func(co Correction) (converted, error) {
		now, err := c.Convert(co.Tree)
		if errors.Is(err, ErrNoWords) {
			return converted{Correction: co}, nil
		}
		if err == nil && co.Rewrite != nil {
			err = co.Rewrite(now.Sentence)
		}
		return converted{co, now}, err
	}
	f := &review{Feedback: Feedback{Total: Row{Name: "all"}}, byRule: rows{}, byLabel: rows{}}
	for t, err := range parallel.Map(ctx, corrections, convert) {
		if err != nil {
			return nil, err
		}
		f.add(t.Correction, t.now)
	}
	f.Total.sort()
	f.ByRule, f.ByLabel = f.byRule.sorted(), f.byLabel.sorted()
	if f.words > 0 {
		f.DepBefore, f.DepNow = 100*float64(f.depBefore)/float64(f.words), 100*float64(f.depNow)/float64(f.words)
	}
	return &f.Feedback, nil
}

// A review is Feedback in the making.
type review struct {
	Feedback
	byRule, byLabel          rows
	words, depBefore, depNow uint32
}

func (f *review) add(co Correction, now Result) {
	if now.Sentence == nil || len(now.Sentence.Words) != len(now.Rules) || len(co.Auto.Words) != len(now.Rules) || len(co.Gold.Words) != len(now.Rules) {
		f.Skipped++
		return
	}
	f.Sentences++
	id := co.Gold.ID()
	for k := range co.Gold.Words {
		gold, was, is := &co.Gold.Words[k], &co.Auto.Words[k], &now.Sentence.Words[k]
		f.words, f.depBefore, f.depNow = f.words+1, f.depBefore+bit(was.Deprel == "dep"), f.depNow+bit(is.Deprel == "dep")
		if gold.Deprel == "punct" {
			continue
		}
		name := choose(sameArc(was, is), now.Rules[k], EarlierRule)
		if len(co.Rules) == len(now.Rules) {
			name = co.Rules[k]
		}
		for _, row := range [...]*Row{&f.Total, f.byRule.named(name), f.byLabel.named(was.Deprel)} {
			row.Arcs++
			if !sameArc(was, gold) {
				row.add(Change{was.Deprel, gold.Deprel, was.Head != gold.Head, 1, id, k + 1, gold.Form})
				row.Fixed += int(bit(sameArc(is, gold)))
			}
		}
		if sameArc(was, gold) && !sameArc(is, gold) {
			f.Total.Broken++
			f.byRule.named(now.Rules[k]).Broken++
			f.byLabel.named(was.Deprel).Broken++
		}
	}
}

func sameArc(a, b *conllu.Word) bool { return a.Head == b.Head && a.Deprel == b.Deprel }

func (r *Row) add(c Change) {
	r.Corrected++
	for i, known := range r.Changes {
		if known.From == c.From && known.To == c.To && known.OtherHead == c.OtherHead {
			r.Changes[i].Count++
			return
		}
	}
	r.Changes = append(r.Changes, c)
}

func (r *Row) sort() {
	if r.Changes == nil {
		r.Changes = []Change{}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return b.Count - a.Count })
}

type rows map[string]*Row

func (rs rows) named(name string) *Row {
	if rs[name] == nil {
		rs[name] = &Row{Name: name}
	}
	return rs[name]
}

func (rs rows) sorted() []Row {
	sorted := []Row{}
	for _, name := range slices.Sorted(maps.Keys(rs)) {
		rs[name].sort()
		sorted = append(sorted, *rs[name])
	}
	slices.SortStableFunc(sorted, func(a, b Row) int { return cmp.Or(b.Corrected-a.Corrected, b.Broken-a.Broken) })
	return sorted
}
