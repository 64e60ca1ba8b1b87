package reports

import (
	"context"
	"fmt"
	"slices"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/treebank"
)

// Agreed is the agreement in a project, with the way from each figure to its sentences.
type Agreed struct {
	*agreement.Report
	ids    []treebank.ID             // of each item
	byWeek map[string][]treebank.Hit // where annotators differed
}

// Agreement measures agreement quickly, with no alpha, intervals or groups by metadata.
func Agreement(ctx context.Context, p *campaign.Project, opts AgreeOptions) (*Agreed, error) {
	a := &Agreed{byWeek: map[string][]treebank.Hit{}}
	items, err := items(ctx, p, opts, false, func(id treebank.ID, item agreement.Item) {
		a.ids = append(a.ids, id)
		first, week := item.Annotations[0].Sentence, item.Groups[weekKey]
		for _, other := range item.Annotations[1:] {
			if word, differ := p.Rules().FirstDifference(first, other.Sentence); differ {
				a.byWeek[week] = append(a.byWeek[week], treebank.Hit{ID: id, Word: word})
				break
			}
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
