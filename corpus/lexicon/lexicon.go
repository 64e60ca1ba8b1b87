// Package lexicon lists the analyses that a corpus gives to each form, finds the
// doubtful ones among them, and corrects one wherever it is used.
package lexicon

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/internal/report"
	"rehang/treebank"
)

// An Analysis is what a word is, apart from its place in the tree. "" is unset.
type Analysis struct {
	Lemma string `json:"lemma"`
	UPOS  string `json:"upos"`
	Feats string `json:"feats"`
}

// AnalysisOf returns a word's analysis.
func AnalysisOf(w *conllu.Word) Analysis { return Analysis{w.Lemma, w.UPOS, w.Feats} }

// Cells returns the three columns as a file has them.
func (a Analysis) Cells() [3]string {
	return [...]string{cmp.Or(a.Lemma, "_"), cmp.Or(a.UPOS, "_"), cmp.Or(a.Feats, "_")}
}

func (a Analysis) String() string {
	cells := a.Cells()
	return strings.Join(cells[:], " ")
}

// A Word is a form, exactly as it is written, with one analysis.
type Word struct {
	Form string `json:"form"`
	Analysis
}

func wordOf(w *conllu.Word) Word { return Word{w.Form, AnalysisOf(w)} }

// An Entry is a word and how often it occurs.
type Entry struct {
	Word
	Count int    `json:"count"`
	Doubt string `json:"-"` // why it may be wrong; "" if nothing speaks against it
}

// A Lexicon is entries in the order of their forms, and then the commonest first.
type Lexicon []Entry

// Read returns the lexicon of a corpus. Words with no analysis at all are left out.
func Read(ctx context.Context, src treebank.Source) (Lexicon, error) {
	var mu sync.Mutex
	counts := map[Word]*int{}
	err := src.Walk(ctx, func(_ treebank.Place, s *conllu.Sentence) (func() error, error) {
		mu.Lock()
		defer mu.Unlock()
		for i := range s.Words {
			w := wordOf(&s.Words[i])
			if n := counts[w]; n != nil {
				*n++
			} else if w.Analysis != (Analysis{}) {
				// The word's own strings would keep the file's text in memory.
				counts[Word{strings.Clone(w.Form), Analysis{strings.Clone(w.Lemma), strings.Clone(w.UPOS), strings.Clone(w.Feats)}}] = new(1)
			}
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	l := sorted(counts)
	for analyses := range l.forms() {
		for i := range analyses {
			analyses[i].Doubt = analyses.doubt(analyses[i])
		}
	}
	return l, nil
}

func sorted(counts map[Word]*int) Lexicon {
	type keyed struct {
		lower string
		Entry
	}
	all, order := make([]keyed, 0, len(counts)), make([]*keyed, len(counts))
	for w, n := range counts {
		all = append(all, keyed{strings.ToLower(w.Form), Entry{Word: w, Count: *n}})
		order[len(all)-1] = &all[len(all)-1]
	}
	slices.SortFunc(order, func(a, b *keyed) int {
		if a.lower != b.lower {
			return strings.Compare(a.lower, b.lower)
		}
		return cmp.Or(strings.Compare(b.Form, a.Form), b.Count-a.Count,
			strings.Compare(a.Lemma, b.Lemma), strings.Compare(a.UPOS, b.UPOS), strings.Compare(a.Feats, b.Feats))
	})
	l := make(Lexicon, len(order))
	for i, k := range order {
		l[i] = k.Entry
	}
	return l
}

// forms yields the entries of each form.
func (l Lexicon) forms() iter.Seq[Lexicon] {
	return func(yield func(Lexicon) bool) {
		for rest := l; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Form == rest[0].Form {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// Of returns the entries of one form.
func (l Lexicon) Of(form string) Lexicon {
	for analyses := range l.forms() {
		if analyses[0].Form == form {
			return analyses
		}
	}
	return nil
}

// Where returns the entries that are wanted.
func (l Lexicon) Where(wanted func(Entry) bool) Lexicon {
	kept := Lexicon{}
	for _, e := range l {
		if wanted(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// Conflicts returns the doubtful entries: every form, tag and features with more
// than one lemma, and the rare variants of a common analysis.
func (l Lexicon) Conflicts() Lexicon { return l.Where(func(e Entry) bool { return e.Doubt != "" }) }

// An analysis is rare if it is used at most rareCount times. It is a variant of one
// that its form has nearRatio times as often, if that differs only in the tag or in one
// feature, and of any that it has farRatio times as often.
const rareCount, nearRatio, farRatio = 2, 5, 25

// doubt returns what speaks against one of a form's entries.
func (l Lexicon) doubt(e Entry) string {
	for _, other := range l {
		if other.UPOS == e.UPOS && other.Lemma != e.Lemma && (other.Feats == e.Feats || len(differences(e.Feats, other.Feats)) == 0) {
			return fmt.Sprintf("also has the lemma %s (%s)", cmp.Or(other.Lemma, "_"), report.Int(other.Count))
		}
	}
	for _, other := range l {
		if e.Count > rareCount || other.Count < nearRatio*e.Count {
			break
		}
		if usual := contrast(e.Analysis, other.Analysis); len(usual) <= 1 || other.Count >= farRatio*e.Count {
			return fmt.Sprintf("is usually %s (%s)", cmp.Or(strings.Join(usual, " "), "written "+other.Feats), report.Int(other.Count))
		}
	}
	return ""
}

// contrast returns what b has instead of a: its lemma, its tag, and each feature.
func contrast(a, b Analysis) (items []string) {
	if a.Lemma != b.Lemma {
		items = append(items, "“"+b.Cells()[0]+"”")
	}
	if a.UPOS != b.UPOS {
		items = append(items, b.Cells()[1])
	}
	return append(items, differences(a.Feats, b.Feats)...)
}

// differences returns the features in which b differs from a, with b's values or "_".
func differences(a, b string) (items []string) {
	for name, value := range conllu.Pairs(b) {
		if own, _ := conllu.Lookup(a, name); own != value {
			items = append(items, name+"="+value)
		}
	}
	for name := range conllu.Pairs(a) {
		if _, kept := conllu.Lookup(b, name); !kept {
			items = append(items, name+"=_")
		}
	}
	return items
}

// Table lays the entries out.
func (l Lexicon) Table() *report.Table {
	table := report.NewTable("Entries", "Form", "Lemma", "UPOS", "Features", "Count", "Doubt")
	for _, e := range l {
		cells := e.Cells()
		table.Add(e.Form, cells[0], cells[1], cells[2], e.Count, e.Doubt)
	}
	return table
}

// WriteText writes a line of TSV for each entry: one long form would make aligned
// columns too wide to read.
func (l Lexicon) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, e := range l {
		cells := e.Cells()
		for _, cell := range [...]string{e.Form, cells[0], cells[1], cells[2]} {
			_, _ = out.WriteString(report.Field(cell) + "\t") // Flush has the error
		}
		_, _ = out.WriteString(strconv.Itoa(e.Count) + "\t" + report.Field(e.Doubt) + "\n")
	}
	return out.Flush()
}
