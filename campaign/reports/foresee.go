package reports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/rulings"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/report"
	"rehang/store"
	"rehang/treebank"
)

// Foresee says, a line for each thing, what a rewrite would do besides changing trees:
// to the standard, to house labels and to rulings, as far as its author may see them.
func Foresee(ctx context.Context, p *campaign.Project, rw campaign.Rewrite) (lines []string, _ error) {
	if rw.Rules == nil {
		return nil, nil
	}
	std, err := p.Standard()
	if err != nil {
		return nil, err
	}
	if same := std.Having(rw.Rules.Grammar); same != nil {
		lines = append(lines, fmt.Sprintf("The trees have been through these rules already, in step %d; this passes them through again.", same.Step))
	}
	if rw.OneOff {
		return lines, nil
	}
	if rw.Scheme != "" {
		labels, err := houseLabels(ctx, p, rw)
		if err != nil {
			return nil, err
		}
		lines = append(lines, labels...)
	}
	if name := p.Settings.Scheme; rw.Scheme != "" && !scheme.IsBuiltIn(name) {
		lines = append(lines, fmt.Sprintf("%s goes out of use, with its labels, guidelines and rules. To go on with them, have it extend %q, and name it in rehang.toml again.", name, rw.Scheme))
	}
	affected, err := affectedRulings(p, rw)
	return append(lines, affected...), err
}

// houseLabels says what each of the project's own labels becomes.
func houseLabels(ctx context.Context, p *campaign.Project, rw campaign.Rewrite) (lines []string, _ error) {
	isHouse, err := p.HouseLabel(rw)
	if err != nil {
		return nil, err
	}
	fates := map[string]map[string]int{}
	for _, l := range p.Scheme.Labels() {
		if isHouse(l.Name) {
			fates[l.Name] = map[string]int{}
		}
	}
	err = p.Source(rw.Author).Walk(ctx, func(_ treebank.Place, s *conllu.Sentence) (func() error, error) {
		if !slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return isHouse(w.Deprel) }) {
			return nil, nil
		}
		before, after := s.Clone(), s.Clone()
		_, err := rw.Rules.Apply(after)
		return func() error {
			for i, w := range before.Words[:min(len(before.Words), len(after.Words))] {
				if isHouse(w.Deprel) && fates[w.Deprel] == nil {
					fates[w.Deprel] = map[string]int{}
				}
				if isHouse(w.Deprel) {
					fates[w.Deprel][after.Words[i].Deprel]++
				}
			}
			return nil
		}, err
	})
	used := false
	for _, label := range slices.Sorted(maps.Keys(fates)) {
		var parts []string
		counts := fates[label]
		for _, next := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
			verb := "becomes " + next
			if next == label {
				verb = "stays, though " + rw.Scheme + " lacks it,"
			}
			parts, used = append(parts, verb+" in "+report.Count(counts[next], "word")), true
		}
		lines = append(lines, fmt.Sprintf("The house label %s %s.", label, cmp.Or(strings.Join(parts, ", and "), "is on no word, and is dropped")))
	}
	if used {
		lines = append(lines, "Words that people gave a house label are queued for review. To choose their labels by rule, rewrite those first.")
	}
	return lines, err
}

// affectedRulings names the rulings that would have to be reviewed.
func affectedRulings(p *campaign.Project, rw campaign.Rewrite) (lines []string, _ error) {
	inForce, err := store.Get(p.Store, func(tx *store.Tx) ([]treebank.Ruling, error) { return rulings.For(tx, rw.Author) })
	if err != nil {
		return nil, err
	}
	planned, err := standard.Planned(rw.Rules, p.Settings.Scheme)
	if err != nil {
		return nil, err
	}
	for _, r := range inForce {
		r.Review = ""
		switch after := rulings.Follow(r, planned); {
		case after.Label != r.Label:
			lines = append(lines, fmt.Sprintf("Ruling %d, on %s, is filed under %s, and queued for review.", r.Number, r.Subject(), after.Label))
		case after.Review != "":
			lines = append(lines, fmt.Sprintf("Ruling %d, on %s, is queued for review.", r.Number, r.Subject()))
		}
	}
	return lines, nil
}
