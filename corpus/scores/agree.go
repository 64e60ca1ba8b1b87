package scores

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/files"
	"rehang/treebank"
)

// byFeature is the breakdown that a report has whenever there are features.
const byFeature = "feature"

// Items are the sentences whose annotations are compared. They can be read more than once.
type Items = iter.Seq2[agreement.Item, error]

// Agree says how to measure the agreement between annotators.
type Agree struct {
	Gold, Start string   // optional files: what is right, and what all began from
	By          []string // the breakdowns that are asked for
	Confusions  []string // "A/B" or "A": those whose places are listed
	Page        bool     // the report is saved, and so has a heat map
	Seed        uint64
}

// Run measures the agreement on the items.
func (a Agree) Run(ctx context.Context, items Items) (*agreement.Report, error) {
	items, err := withFile(items, a.Gold, agreement.WithGold)
	if err != nil {
		return nil, err
	}
	if items, err = withFile(items, a.Start, agreement.WithStart); err != nil {
		return nil, err
	}
	return agreement.Measure(ctx, items, agreement.MeasureOptions{Seed: a.Seed})
}

// Keys returns the breakdowns that are metadata.
func (a Agree) Keys() []string {
	return slices.DeleteFunc(slices.Clone(a.By), func(key string) bool {
		return key == byLabel || key == byFeature || key == byPair || key == agreement.StartKey
	})
}

// ReadFiles reads each file or folder as one annotator's work.
func (a Agree) ReadFiles(paths []string, src metadata.Supplement) (Items, error) {
	keys := a.Keys()
	corpora, comments, errs := make([]*agreement.Corpus, len(paths)), make([][]*conllu.Sentence, len(paths)), make([]error, len(paths))
	var wg sync.WaitGroup
	for i, name := range files.ShortNames(paths) {
		wg.Go(func() { corpora[i], comments[i], errs[i] = readVersion(name, paths[i], len(keys) > 0) })
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for _, key := range keys {
		for i, c := range corpora {
			var values []string
			if values, errs[i] = src.Values(comments[i], key); errs[i] == nil {
				c.Groups[key] = values
			}
		}
		if !slices.Contains(errs, nil) { // one file that has the key is enough
			return nil, errs[0]
		}
	}
	return agreement.Items(corpora...), nil
}

// readVersion reads a file or folder and, if asked, its sentences' comments.
func readVersion(name, path string, withComments bool) (c *agreement.Corpus, comments []*conllu.Sentence, _ error) {
	c = agreement.NewCorpus(name)
	for s, err := range treebank.Read(path) {
		if err != nil {
			return nil, nil, err
		}
		c.Add(s)
		if withComments {
			comments = append(comments, metadata.CommentsOf(s))
		}
	}
	return c, comments, nil
}

// withFile joins the sentences of an optional file to the items.
func withFile(items Items, path string, join func(Items, *agreement.Corpus) (Items, error)) (Items, error) {
	if path == "" {
		return items, nil
	}
	c, _, err := readVersion(files.Name(path), path, false)
	if err != nil {
		return nil, err
	}
	return join(items, c)
}
