package editor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/treebank"
)

// A Comparison sets the open sentence beside other versions of it: the annotations
// in adjudication, the gold in review, and both sides after a clash of edits.
//
// The annotated columns are compared at every word, and a word is decided as a
// whole. Any other cell that is in conflict is a [Dispute], decided by itself.
type Comparison struct {
	Versions []Compared

	opts     *Options
	id       treebank.ID
	sentence *conllu.Sentence // as it stands
	// only, unless it is nil, has the words of proposal at which differences are not already decided.
	only     map[int]bool
	proposal *conllu.Sentence
	columns  map[int]conllu.Column // by word, the first in which a difference is open

	opened   *conllu.Sentence
	disputes []*dispute
	open     []Dispute
}

func newComparison(task *treebank.Task, opened *conllu.Sentence, opts *Options, clash *clash) *Comparison {
	c := &Comparison{opts: opts, id: task.ID, opened: opened, proposal: task.Merged}
	annotations := task.Annotations
	if opts.Role == Reviewing && task.Gold != nil {
		annotations = []treebank.Annotation{{Name: "gold", Sentence: task.Gold}}
	}
	for _, a := range annotations {
		c.Versions = append(c.Versions, Compared{Annotation: a})
	}
	c.order()
	if opts.Role == Adjudicating && task.Merged != nil {
		c.takeDisputes(task)
	}
	if clash != nil {
		parties := []treebank.Annotation{{Name: "yours", Sentence: clash.mine}, {Name: "theirs", Sentence: clash.theirs}}
		for _, conflict := range clash.conflicts {
			d := treebank.Dispute{Cell: conflict.Cell, Form: conflict.Form, Values: []treebank.Value{{Value: conflict.Ours}, {Value: conflict.Theirs}}}
			c.disputes = append(c.disputes, &dispute{d, clash.merged, false, parties})
		}
	}
	return c
}

// order sorts the versions by name. With hidden names their order differs from one sentence to the next, or it would tell.
func (c *Comparison) order() {
	key := func(v Compared) string {
		if c.opts.HideNames {
			return fmt.Sprint(sha256.Sum256(fmt.Append(nil, c.id, v.Name)))
		}
		return v.Name
	}
	slices.SortFunc(c.Versions, func(a, b Compared) int { return strings.Compare(key(a), key(b)) })
}

// Alias returns what to call a person: their name, unless names are hidden.
func (c *Comparison) Alias(name string) string {
	at := slices.IndexFunc(c.Versions, func(v Compared) bool { return v.Name == name })
	if at < 0 || !c.opts.HideNames || c.opts.Role != Adjudicating {
		return name
	}
	return string(rune('A' + at))
}

// ToggleNames hides or shows whose reading is whose.
func (b *Buffer) ToggleNames() {
	b.opts.HideNames, b.alternatives = !b.opts.HideNames, nil
	b.Comparison.order()
	b.mark()
}

// follow finds what is still open after the steps so far.
func (c *Comparison) follow(h *history, settled []settlement) {
	c.sentence, c.columns, c.open = h.present().sentence, make(map[int]conllu.Column), nil
	for i := range c.Versions {
		c.Versions[i].alignTo(c.sentence)
	}
	deciding := c.opts.Role == Adjudicating
	if deciding && h.present().finished {
		return
	}
	var proposed []int
	if c.only != nil {
		proposed = align(c.sentence, c.proposal)
	}
	for i := range c.Versions {
		v := &c.Versions[i]
		for word := 1; word <= len(settled); word++ {
			for _, column := range c.Differences(v, word) {
				if c.only != nil && !c.only[proposed[word]] ||
					column == conllu.ID && v.wordsSettled(settled, word) || column != conllu.ID && deciding && settled[word-1].has(column) {
					continue
				}
				if _, seen := c.columns[word]; !seen || column == conllu.ID {
					c.columns[word] = column
				}
			}
		}
	}
	c.followDisputes(h)
}

// mark marks the words at which a difference is open. While the words
// themselves are open nothing else is, since the rest depends on them.
func (c *Comparison) mark(raise func(int, Mark)) {
	wordsOpen := c.wordsOpen()
	for word, column := range c.columns {
		if column == conllu.ID {
			raise(word, Mark{Differs, "The words themselves differ here."})
		} else if !wordsOpen {
			raise(word, Mark{Kind: Differs})
		}
	}
	for i := 0; i < len(c.open) && !wordsOpen; i++ {
		raise(c.open[i].word, Mark{Kind: Differs})
	}
}

func (c *Comparison) wordsOpen() bool {
	return slices.Contains(slices.Collect(maps.Values(c.columns)), conllu.ID)
}

// Differences returns the annotated columns in which a version differs from the
// sentence at a word. A difference in the words themselves is one in ID.
func (c *Comparison) Differences(v *Compared, word int) []conllu.Column {
	if _, differ := v.Words(word); differ {
		return []conllu.Column{conllu.ID}
	}
	theirs, _ := v.Word(word)
	ours := c.sentence.Word(word)
	return slices.DeleteFunc(slices.Clone(c.opts.Columns), func(column conllu.Column) bool {
		return theirs.Get(column) == ours.Get(column) || column == conllu.Head && theirs.Head == conllu.NoHead
	})
}

// Differing returns the annotated columns in which any version differs from the sentence at a word.
func (c *Comparison) Differing(word int) []conllu.Column {
	var columns []conllu.Column
	for i := range c.Versions {
		columns = append(columns, c.Differences(&c.Versions[i], word)...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Agreed reports whether a word stands as every annotator has it, so that the model's doubts are beside the point.
func (c *Comparison) Agreed(word int) bool { return len(c.Versions) > 0 && len(c.Differing(word)) == 0 }

// Values returns what a version has at a word in the differing columns other than
// the arc. Of FEATS, DEPS and MISC it gives only the attributes that differ.
func (c *Comparison) Values(v *Compared, word int) (values []string) {
	w, _ := v.Word(word)
	for _, column := range c.Differing(word) {
		switch column {
		case conllu.ID, conllu.Head, conllu.Deprel:
		case conllu.Feats, conllu.Deps, conllu.Misc:
			values = append(values, c.differingItems(word, column, w.Get(column))...)
		default:
			values = append(values, cmp.Or(w.Get(column), "_"))
		}
	}
	return values
}

// differingItems returns the items of own that some version lacks, and "no Case" for an attribute that own lacks.
func (c *Comparison) differingItems(word int, column conllu.Column, own string) (items []string) {
	split := func(value string) []string { return strings.FieldsFunc(value, func(r rune) bool { return r == '|' }) }
	name := func(item string) string { name, _, _ := strings.Cut(item, "="); return name }
	counts := make(map[string]int)
	for _, item := range split(c.sentence.Word(word).Get(column)) {
		counts[item]++
	}
	for i := range c.Versions {
		w, _ := c.Versions[i].Word(word)
		for _, item := range split(w.Get(column)) {
			counts[item]++
		}
	}
	for _, item := range slices.Sorted(maps.Keys(counts)) {
		switch {
		case counts[item] > len(c.Versions):
		case slices.Contains(split(own), item):
			items = append(items, item)
		case !slices.ContainsFunc(split(own), func(other string) bool { return name(other) == name(item) }):
			items = append(items, "no "+name(item))
		}
	}
	if items == nil { // only their order differs
		return []string{own}
	}
	return slices.Compact(items)
}
