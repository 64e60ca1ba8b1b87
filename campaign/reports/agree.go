package reports

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"unique"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// The groups that are not metadata.
const (
	batchKey = "batch"
	weekKey  = "week"
)

// AgreeOptions says which annotations to compare.
type AgreeOptions struct {
	campaign.Selection
	Viewer  string   // sentences on which this person is blind are left out
	By      []string // metadata keys to group by
	Current bool     // each person's latest finished revision, not their last blind one
}

// Items yields the sentences whose annotations can be compared, with one another
// or with a gold that is not theirs alone. Each is grouped by batch, genre and
// week. They are read anew each time, as they were when Items was called.
func Items(ctx context.Context, p *campaign.Project, opts AgreeOptions) (iter.Seq2[agreement.Item, error], error) {
	return items(ctx, p, opts, true, func(treebank.ID, agreement.Item) {})
}

// items is Items, and tells note the sentence that each is of. Grouping by metadata
// takes a reading of the whole corpus, however little of it was annotated twice.
func items(ctx context.Context, p *campaign.Project, opts AgreeOptions, byMetadata bool, note func(treebank.ID, agreement.Item)) (iter.Seq2[agreement.Item, error], error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	picked, err := p.Select(ctx, snap.Sentences, opts.Selection)
	if err != nil {
		return nil, err
	}
	picked = picked.Where(func(s *store.Sentence) bool { return finishedTwice(s) && !layers.Blind(s, opts.Viewer) })
	var values map[string][]string
	if byMetadata && len(picked) > 0 {
		if values, err = groupValues(ctx, p, snap.Sentences, picked, opts.By); err != nil {
			return nil, err
		}
	}
	itemsOf := func(r *store.Record) []agreement.Item { return itemsOf(p, r, opts) }
	return parallel.Seq(func(use func(agreement.Item) error) error {
		i := -1
		return stream.Records(ctx, p.Store, picked, itemsOf, func(items []agreement.Item) error {
			i++
			for _, item := range items {
				for key, column := range values {
					if column[i] != "" {
						item.Groups[key] = column[i]
					}
				}
				note(picked[i].ID, item)
				if err := use(item); err != nil {
					return err
				}
			}
			return nil
		})
	}), nil
}

func finishedTwice(s *store.Sentence) bool {
	finished := 0
	for _, l := range s.Layers {
		if l.Finished != 0 && l.Name != layers.File {
			finished++
		}
	}
	return finished > 1
}

// groupValues returns, by key, each picked sentence's genre and its values for
// some other metadata.
func groupValues(ctx context.Context, p *campaign.Project, corpus, picked store.Sentences, keys []string) (map[string][]string, error) {
	comments, err := p.Comments(ctx, corpus)
	if err != nil {
		return nil, err
	}
	values := map[string][]string{metadata.Genre: campaign.Genres(comments)}
	for _, key := range keys {
		if key != batchKey && key != weekKey {
			if values[key], err = (metadata.Supplement{}).Values(comments, key); err != nil {
				return nil, err
			}
		}
	}
	for key, column := range values {
		kept := make([]string, 0, len(picked))
		for i, s := range corpus {
			if len(kept) < len(picked) && picked[len(kept)].ID == s.ID {
				kept = append(kept, unique.Make(column[i]).Value()) // which lets go of the comments
			}
		}
		values[key] = kept
	}
	return values, nil
}

// itemsOf returns an item for a sentence's annotators together, and one for each
// person who practised on it, who is compared only with the gold.
func itemsOf(p *campaign.Project, r *store.Record, opts AgreeOptions) []agreement.Item {
	parsed := map[string]*conllu.Sentence{} // most of a sentence's trees are the same
	parse := func(rev *store.Revision) *conllu.Sentence {
		if parsed[rev.Text] == nil {
			parsed[rev.Text] = r.TreeOf(rev)
		}
		return parsed[rev.Text]
	}
	newItem := func(batch string) agreement.Item {
		item := agreement.Item{ID: layers.NameOf(&r.Sentence), Groups: map[string]string{}}
		if batch != "" {
			item.Groups[batchKey] = batch
		}
		if len(r.Gold) > 0 {
			item.Gold = parse(layers.GoldOf(r))
		}
		return item
	}
	// A sentence doubled later belongs with the batch that doubled it.
	batch, selected := "", opts.Batch == ""
	for _, a := range r.Assigned {
		if !a.Practice {
			batch, selected = a.Batch, selected || a.Batch == opts.Batch
		}
	}
	// Gold that is one person's work cannot score that person.
	selected = selected && (len(layers.Votes(&r.Sentence)) > 1 || r.Layer(layers.Gold).Finished != 0)

	items := []agreement.Item{newItem(batch)}
	for _, l := range r.Layers {
		rev := r.Revision(l.Blind)
		if opts.Current {
			rev = r.Revision(l.Finished)
		}
		item := &items[0]
		switch assigned, _ := r.Assignment(l.Name); {
		case rev == nil || !layers.IsPerson(l.Name):
			continue
		case assigned.Practice && (opts.Batch == "" || opts.Batch == assigned.Batch):
			items = append(items, newItem(assigned.Batch))
			item = &items[len(items)-1]
		case assigned.Practice || !selected:
			continue
		}
		start := r.Revision(l.Start)
		a := agreement.Annotation{Annotator: l.Name, Sentence: parse(rev), Start: parse(start), Source: layers.DescribeSource(start)}
		if layers.FromScratch(r, l.Name) {
			a.Start = p.Rules().StartTree(r, layers.Viewer{Name: l.Name})
		}
		if !a.Start.HasHeads() {
			a.Source = agreement.NoTree
		}
		year, week := rev.Time.ISOWeek()
		item.Annotations = append(item.Annotations, a)
		item.Groups[weekKey] = max(item.Groups[weekKey], fmt.Sprintf("%d-W%02d", year, week))
	}
	return slices.DeleteFunc(items, func(item agreement.Item) bool { return len(item.Annotations) == 0 })
}
