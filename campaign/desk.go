package campaign

import (
	"context"
	"fmt"
	"slices"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Waiting counts the sentences that wait for name as an annotator.
func (s *Status) Waiting(name string) int {
	i := slices.IndexFunc(s.People, func(p Progress) bool { return p.Name == name })
	switch {
	case i < 0:
		return s.Free
	case s.People[i].Assigned == 0:
		return s.Free + s.People[i].Drafts
	}
	return s.People[i].Todo
}

// sighted returns the sentences that keep accepts and name is not blind on.
func (p *Project) sighted(name string, keep func(*store.Sentence) bool) (store.Sentences, error) {
	snap, err := p.db.Snapshot()
	if err != nil {
		return nil, err
	}
	return snap.Sentences.Where(func(s *store.Sentence) bool { return keep(s) && !blind(s, name) }), nil
}

func (p *Project) hitsAt(name string, keep func(*store.Sentence) bool) ([]treebank.Hit, error) {
	sentences, err := p.sighted(name, keep)
	hits := make([]treebank.Hit, len(sentences))
	for i, s := range sentences {
		hits[i].ID = s.ID
	}
	return hits, err
}

// FinishedBy returns the sentences that an annotator has finished, as name may see them.
func (p *Project) FinishedBy(name, annotator string) ([]treebank.Hit, error) {
	return p.hitsAt(name, func(s *store.Sentence) bool { return s.Layer(annotator).Finished != 0 })
}

// InBatch returns the sentences of a batch that anyone has begun, as name may see them.
func (p *Project) InBatch(name, batch string) ([]treebank.Hit, error) {
	return p.hitsAt(name, func(s *store.Sentence) bool { return inBatch(s, batch) && begun(s) })
}

// Flagged returns the sentences with an open thread, as name may see them.
func (p *Project) Flagged(name string) ([]treebank.Hit, error) {
	return p.hitsAt(name, func(s *store.Sentence) bool { return len(s.Flags) > 0 })
}

// Missed returns the sentences in which name's finished work differs from the
// gold, each at the first word that does.
func (p *Project) Missed(ctx context.Context, name string) ([]treebank.Hit, error) {
	sentences, err := p.sighted(name, func(s *store.Sentence) bool {
		own := s.Layer(name).Finished
		return own != 0 && len(s.Gold) > 0 && !slices.Contains(s.Gold, own)
	})
	if err != nil {
		return nil, err
	}
	hits, err := gather(ctx, p, sentences, func(r *store.Record) treebank.Hit {
		own, right := r.Tree(r.Layer(name).Finished), r.TreeOf(gold(r))
		if p.sameTree(own, right) {
			return treebank.Hit{}
		}
		return treebank.Hit{ID: r.ID, Word: p.firstDifference(own, right), Reason: "differs from the gold"}
	})
	return slices.DeleteFunc(hits, func(h treebank.Hit) bool { return h.ID == 0 }), err
}

// firstDifference returns the first word at which two trees differ, or 0.
func (p *Project) firstDifference(a, b *conllu.Sentence) int {
	for i := range min(len(a.Words), len(b.Words)) {
		if !p.sameWord(a.Words[i], b.Words[i]) {
			return i + 1
		}
	}
	return 0
}

// Agreed is the agreement in a project, with the way from each figure to its sentences.
type Agreed struct {
	*agreement.Report
	ids    []treebank.ID             // of each item
	byWeek map[string][]treebank.Hit // where annotators differed
}

// Agreed measures agreement quickly, with no alpha or intervals.
func (p *Project) Agreed(ctx context.Context, opts AgreeOptions) (*Agreed, error) {
	a := &Agreed{byWeek: map[string][]treebank.Hit{}}
	items, err := p.items(ctx, opts, func(id treebank.ID, item agreement.Item) {
		a.ids = append(a.ids, id)
		first, week := item.Annotations[0].Sentence, item.Groups[weekKey]
		differs := func(other agreement.Annotation) bool {
			return other.Sentence != first && !p.sameTree(first, other.Sentence)
		}
		if k := slices.IndexFunc(item.Annotations, differs); k >= 0 {
			a.byWeek[week] = append(a.byWeek[week], treebank.Hit{ID: id, Word: p.firstDifference(first, item.Annotations[k].Sentence)})
		}
	})
	if err == nil {
		a.Report, err = agreement.Measure(ctx, items, agreement.MeasureOptions{Quick: true})
	}
	return a, err
}

// Weeks returns the agreement week by week.
func (a *Agreed) Weeks() []agreement.Group { return a.Groups[weekKey] }

// Batch returns the agreement in a batch, if any of it was annotated twice.
func (a *Agreed) Batch(name string) (agreement.Figures, bool) {
	for _, g := range a.Groups[batchKey] {
		if g.Value == name {
			return g.Figures, g.Words > 0
		}
	}
	return agreement.Figures{}, false
}

// InWeek returns the sentences of a week on which annotators differed.
func (a *Agreed) InWeek(week string) []treebank.Hit { return a.byWeek[week] }

// Confused returns the words at which annotators confused two labels.
func (a *Agreed) Confused(c agreement.Confusion) []treebank.Hit {
	var hits []treebank.Hit
	for _, place := range c.Places {
		hit := treebank.Hit{ID: a.ids[place.Item], Word: place.Readings[0].Word, Reason: fmt.Sprintf("%s or %s", c.Labels[0], c.Labels[1])}
		if !slices.ContainsFunc(hits[max(0, len(hits)-16):], func(h treebank.Hit) bool { return h.ID == hit.ID && h.Word == hit.Word }) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// Version returns a number that grows with every change to the project.
func (p *Project) Version() (treebank.Version, error) {
	version, err := store.Get(p.db, (*store.Tx).Version)
	return treebank.Version(version), err
}
