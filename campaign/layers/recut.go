package layers

import (
	"cmp"
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Cut divides the text of some trees into sentences as the models divide it, and
// gives them the models' ids.
func Cut(trees, models []*conllu.Sentence) ([]*conllu.Sentence, error) {
	rest, err := joinAll(trees)
	if err != nil {
		return nil, err
	}
	bare := make([]*conllu.Sentence, len(models))
	for i, m := range models {
		bare[i] = &conllu.Sentence{Words: m.Words, Tokens: m.Tokens, Empty: m.Empty, Columns: m.Columns}
	}
	parts := make([]*conllu.Sentence, len(models))
	for i := range len(models) - 1 {
		model, err := joinAll(bare[i:])
		if err == nil {
			parts[i], rest, err = conllu.SplitLike(rest, model, len(models[i].Words))
		}
		if err != nil {
			return nil, err
		}
	}
	parts[len(parts)-1] = rest
	for i, m := range models {
		if id := m.ID(); id != "" {
			parts[i].SetMeta("sent_id", id)
		}
	}
	return parts, nil
}

func joinAll(trees []*conllu.Sentence) (whole *conllu.Sentence, err error) {
	whole = trees[0].Clone()
	for i := 1; i < len(trees) && err == nil; i++ {
		whole, err = conllu.Join(whole, trees[i])
	}
	return whole, err
}

// Recut retires neighbouring sentences, and returns others with the same text,
// divided as the models are. Every tree in use is cut, so that states and decisions
// stand, but what was finished in only some of the old sentences becomes a draft;
// it returns those layers. The caller gives the parts their order.
func (in Importer) Recut(old []*store.Record, models []*conllu.Sentence) (parts []*store.Record, unfinished []string, err error) {
	EndPractice(old)
	c := &cutting{in: in, old: old, models: models, made: map[string][]store.Seq{}}
	for range models {
		part := PartOf(old)
		for _, r := range old {
			part.Flags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(part.Flags, r.Flags))))
		}
		c.parts = append(c.parts, part)
	}
	c.layer(Auto)
	for _, name := range NamesIn(old) {
		if !c.layer(name) {
			unfinished = append(unfinished, name)
		}
	}
	if !slices.ContainsFunc(old, func(r *store.Record) bool { return r.Imported == 0 }) {
		for i, seq := range c.cut(File, func(r *store.Record) store.Seq { return r.Imported }) {
			c.parts[i].Imported = seq
		}
	}
	if !slices.ContainsFunc(old, func(r *store.Record) bool { return len(r.Gold) == 0 }) && c.keepGold(unfinished != nil) {
		unfinished = slices.DeleteFunc(unfinished, func(name string) bool { return name == Gold })
	}
	if c.err != nil {
		return nil, nil, c.err
	}
	for i, part := range c.parts {
		part.SentID, part.Words = models[i].ID(), len(part.Tree(part.Layer(Auto).Latest).Words)
		in.Rules.Settle(part)
	}
	for _, r := range old {
		r.Retired = true
	}
	return c.parts, unfinished, nil
}

// EndPractice takes from sentences that are to be joined the practice of anyone who has
// a say in one of them. Their one layer could not both count and not count.
func EndPractice(old []*store.Record) {
	for _, r := range old {
		for _, a := range slices.Clone(r.Assigned) {
			i := slices.IndexFunc(old, func(other *store.Record) bool {
				_, assigned := other.Assignment(a.Name)
				return (assigned || other.Layer(a.Name).Latest != 0) && !Practises(&other.Sentence, a.Name)
			})
			if !a.Practice || i < 0 {
				continue
			}
			if r.Layer(a.Name).Seen { // they may have reviewed it against the gold
				Expose(&old[i].Sentence, a.Name)
			}
			r.Assigned = slices.DeleteFunc(r.Assigned, func(other store.Assignment) bool { return other.Name == a.Name })
			r.Layers = slices.DeleteFunc(r.Layers, func(l store.Layer) bool { return l.Name == a.Name })
		}
	}
}

// PartOf returns a sentence that is made from others, with no layers yet.
func PartOf(old []*store.Record) *store.Record {
	part := &store.Record{Sentence: store.Sentence{Order: old[0].Order, File: old[0].File, Doc: old[0].Doc, Doubt: old[0].Doubt}}
	for _, r := range old {
		part.From = append(part.From, r.ID)
		for _, name := range r.Witnesses {
			Witness(&part.Sentence, name)
		}
		for _, a := range r.Assigned {
			if _, has := part.Assignment(a.Name); !has {
				part.Assigned = append(part.Assigned, a)
			}
		}
	}
	return part
}

// NamesIn returns the layers, other than auto, that any of the sentences has.
func NamesIn(records []*store.Record) (names []string) {
	for _, r := range records {
		for _, l := range slices.SortedStableFunc(slices.Values(r.Layers), func(a, b store.Layer) int { return a.Rank - b.Rank }) {
			if l.Name != Auto && !slices.Contains(names, l.Name) {
				names = append(names, l.Name)
			}
		}
	}
	return names
}

// A cutting is the state of one Recut.
type cutting struct {
	in         Importer
	old, parts []*store.Record
	models     []*conllu.Sentence
	made       map[string][]store.Seq // the parts' revisions, by those that they were cut from
	err        error
}

// layer gives the parts a layer, and reports whether all that was finished in it still is.
func (c *cutting) layer(name string) (whole bool) {
	layers := slices.Repeat([]store.Layer{{Name: name}}, len(c.parts))
	whole = true
	for k := range layers[0].Pointers() {
		pointer := func(r *store.Record) store.Seq { l := r.Layer(name); return *l.Pointers()[k] }
		lacks := func(r *store.Record) bool { return pointer(r) == 0 }
		needed := layers[0].Pointers()[k] == &layers[0].Start || layers[0].Pointers()[k] == &layers[0].Latest
		if !slices.ContainsFunc(c.old, func(r *store.Record) bool { return !lacks(r) }) {
			continue
		}
		if !needed && name != File && slices.ContainsFunc(c.old, lacks) {
			whole = whole && layers[0].Pointers()[k] != &layers[0].Finished
			continue
		}
		for i, seq := range c.cut(name, func(r *store.Record) store.Seq { return cmp.Or(pointer(r), r.Layer(name).Start, Start(r, name)) }) {
			*layers[i].Pointers()[k] = seq
		}
	}
	for i, l := range layers {
		l.Seen = slices.ContainsFunc(c.old, func(r *store.Record) bool { return r.Layer(name).Seen })
		if slices.ContainsFunc(c.old, func(r *store.Record) bool { return Returned(r.Layer(name)) }) {
			l.Returned = l.Finished
		}
		c.parts[i].SetLayer(l)
	}
	return whole
}

// keepGold gives the parts the gold of the old sentences, to stand in any dispute. If
// it is not sure to follow from their layers, it makes that a decision, and reports so.
func (c *cutting) keepGold(unsure bool) (decided bool) {
	decided = unsure && !slices.ContainsFunc(c.old, func(r *store.Record) bool {
		return r.Unsettled() || StateOf(r.Layer(Gold)) == treebank.Draft
	})
	for i, seq := range c.cut(Gold, func(r *store.Record) store.Seq { return r.Gold[0] }) {
		part := c.parts[i]
		part.Gold = []store.Seq{seq}
		if decided {
			rev := *part.Revision(seq)
			Advance(part, Gold, Start(part, Gold), &rev)
		}
	}
	return decided
}

// cut cuts one revision of each old sentence into one for each part.
func (c *cutting) cut(layer string, pick func(*store.Record) store.Seq) []store.Seq {
	var from []store.Seq
	var trees []*conllu.Sentence
	model, finished := c.old[0].Revision(pick(c.old[0])), true
	for _, r := range c.old {
		rev := r.Revision(pick(r))
		from, trees = append(from, rev.Seq), append(trees, r.TreeOf(rev))
		if rev.Layer == layer || model.Layer == Auto { // what has anyone's work in it is no proposal
			model = rev
		}
		finished = finished && rev.Finished
	}
	key := fmt.Sprint(from)
	if c.made[key] != nil || c.err != nil {
		return c.made[key]
	}
	trees, c.err = Cut(trees, c.models)
	for i, tree := range trees {
		rev := NewRevision(tree, c.in.Author, treebank.Bulk, "split or joined as in a file")
		rev.Layer, rev.Kind, rev.Finished = model.Layer, treebank.Resegmented, finished || model.Layer == File && model.Finished
		rev.Source, rev.Version = model.Source, model.Version
		if layer == File && slices.Contains(from, c.old[0].Imported) {
			rev.Standard = model.Moment()
		}
		c.made[key] = append(c.made[key], c.parts[i].Append(rev))
	}
	return c.made[key]
}

// LayerTree returns what a layer has of a sentence or, if nothing, what it would
// start from: for an annotator, never another's work.
func (rules Rules) LayerTree(r *store.Record, name string) *conllu.Sentence {
	switch own := r.Layer(name); {
	case name == Gold && len(r.Gold) > 0 && StateOf(own) != treebank.Draft:
		return r.TreeOf(GoldOf(r))
	case own.Latest != 0:
		return r.Tree(own.Latest)
	case name == Gold:
		return r.TreeOf(Latest(r))
	}
	tree := r.Tree(Start(r, name))
	if FromScratch(r, name) {
		rules.Strip(tree)
	}
	return tree
}
