package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/store"
	"rehang/treebank"
)

// A Selection picks some of a project's sentences. The zero value picks all.
type Selection struct {
	Batch string
	Where []string // each KEY=VALUE[,VALUE...], over the sentences' metadata
}

// proposals returns the sentences' latest auto trees.
func (p *Project) proposals(ctx context.Context, sentences store.Sentences) ([]*conllu.Sentence, error) {
	return stream.GatherChosen(ctx, p.Store, sentences, layers.Proposal, (*store.Record).TreeOf)
}

// described returns the revision whose comments say which document a sentence is in.
func described(r *store.Record) *store.Revision { return cmp.Or(layers.GoldOf(r), layers.Proposal(r)) }

// A head is a sentence with no more than its metadata needs.
type head struct {
	*conllu.Sentence
	id   store.ID
	file string
}

func headOf(r *store.Record, rev *store.Revision) (head, error) {
	if strings.Contains(rev.Text, "NewPar=Yes") {
		return head{r.TreeOf(rev), r.ID, r.File}, nil
	}
	h := head{new(conllu.Sentence), r.ID, r.File}
	for line := range strings.Lines(rev.Text) {
		if line[0] != '#' {
			break
		}
		h.Comments = append(h.Comments, strings.Clone(line[:len(line)-1]))
	}
	return h, nil
}

// Comments returns the comments of a whole corpus, as an export would have them.
func (p *Project) Comments(ctx context.Context, corpus store.Sentences) ([]*conllu.Sentence, error) {
	all := make([]*conllu.Sentence, 0, len(corpus))
	excerpt := treebank.Reopen(stream.AppendTo(&all))
	err := stream.Chosen(ctx, p.Store, corpus, described, headOf, func(h head) error { return excerpt.Keep(h.file, h.Sentence, h.Sentence) })
	err = cmp.Or(err, excerpt.Close())
	return all, err
}

// Genres returns each sentence's genre; "" where it has none.
func Genres(comments []*conllu.Sentence) []string {
	values, err := metadata.Supplement{}.Values(comments, metadata.Genre)
	if err != nil {
		return make([]string, len(comments))
	}
	return values
}

// Select returns the sentences of a whole corpus that sel picks.
func (p *Project) Select(ctx context.Context, corpus store.Sentences, sel Selection) (store.Sentences, error) {
	picked := corpus
	if len(sel.Where) > 0 {
		comments, err := p.Comments(ctx, corpus)
		if err != nil {
			return nil, err
		}
		if picked, err = meeting(sel.Where, corpus, comments); err != nil {
			return nil, err
		}
	}
	if sel.Batch == "" {
		return picked, nil
	}
	selected := func(s *store.Sentence) bool { return layers.InBatch(s, sel.Batch) }
	if picked = picked.Where(selected); len(picked) == 0 && len(corpus.Where(selected)) == 0 {
		return nil, errors.New("there is no batch " + sel.Batch + "; 'rehang status' lists them")
	}
	return picked, nil
}

// meeting returns the sentences whose comments meet all the conditions.
func meeting(conditions []string, corpus store.Sentences, comments []*conllu.Sentence) (store.Sentences, error) {
	picked := slices.Clone(corpus)
	for _, condition := range conditions {
		key, wanted, ok := strings.Cut(condition, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not of the form KEY=VALUE", condition)
		}
		values, err := metadata.Supplement{}.Values(comments, strings.TrimSpace(key))
		if err != nil {
			return nil, err
		}
		accepted := append(strings.Split(wanted, ","), wanted)
		meets := func(value string) bool {
			return slices.ContainsFunc(accepted, func(v string) bool { return strings.TrimSpace(v) == value })
		}
		if !slices.ContainsFunc(values, meets) {
			others := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(v string) bool { return v == "" })
			return nil, fmt.Errorf("no sentence has %s; the values are %.200s", condition, strings.Join(others, ", "))
		}
		for i, value := range values {
			if !meets(value) {
				picked[i].ID = 0
			}
		}
	}
	return slices.DeleteFunc(picked, func(s store.Packed) bool { return s.ID == 0 }), nil
}

// A document is sentences that stay together.
type document struct {
	sentences store.Sentences
	words     int
	genre     string
}

func (d *document) add(s store.Packed) {
	d.sentences, d.words = append(d.sentences, s), d.words+s.Words
}

// documents groups the picked sentences of a corpus by document. A sentence
// that is in none is a document of its own.
func (p *Project) documents(ctx context.Context, corpus, picked store.Sentences) ([]*document, error) {
	comments, err := p.Comments(ctx, corpus)
	if err != nil {
		return nil, err
	}
	genre := Genres(comments)
	var docs []*document
	start := 0
	for _, end := range fileEnds(corpus) {
		for _, span := range metadata.Documents(comments[start:end]) {
			doc := &document{genre: genre[start+span.Start]}
			for _, s := range corpus[start+span.Start : start+span.End] {
				if len(picked) > 0 && picked[0].ID == s.ID {
					doc.add(s)
					picked = picked[1:]
				}
			}
			if len(doc.sentences) > 0 {
				docs = append(docs, doc)
			}
		}
		start = end
	}
	return docs, nil
}

// fileEnds returns where each run of sentences from one file ends.
func fileEnds(corpus store.Sentences) (ends []int) {
	file := ""
	for i, s := range corpus.All() {
		if i > 0 && s.File != file {
			ends = append(ends, i)
		}
		file = s.File
	}
	return append(ends, len(corpus))
}

// Sighted returns the sentences that keep accepts and name is not blind on.
func (p *Project) Sighted(name string, keep func(*store.Sentence) bool) (store.Sentences, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	return snap.Sentences.Where(func(s *store.Sentence) bool { return keep(s) && !layers.Blind(s, name) }), nil
}

// Find returns the sentences that have a sent_id, or for "#N" the one with that ID.
func (p *Project) Find(sentID string) ([]treebank.ID, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	var ids []treebank.ID
	for _, s := range slices.Concat(snap.Sentences, snap.Retired).All() {
		if (s.SentID == sentID || layers.NumberOf(s.ID) == sentID) && (!s.Retired || len(ids) == 0) {
			ids = append(ids, s.ID)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("there is no sentence %q", sentID)
	}
	return ids, nil
}

// Listed returns the sentences on a list, in corpus order.
func (p *Project) Listed(list string) ([]treebank.ID, error) {
	entries, err := p.Store.List(list)
	ids := make([]treebank.ID, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids, err
}
