package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/report"
)

func newRepair() *cobra.Command {
	var (
		b      bulkChange
		repair rewrite.Repair
		scheme string
		only   []string
	)
	cmd := &cobra.Command{
		Use:     "repair [FILE...]",
		GroupID: groupFiles,
		Short:   "Mend what is mechanical: punctuation, feature order, ids and text",
		Long: `Mend the faults that need no judgement. What is valid stays as it is.

  format       stray spaces, line ends, Unicode form, the order of DEPS
  features     their order, and repeats
  text         a missing or wrong text comment, and SpaceAfter
  root         the label of the root
  goeswith     the lemma, tag and features of the parts of a split word
  punctuation  marks that cross an arc or have dependents
  ids          missing, repeated and malformed sent_ids (in files only)

Files are written to standard output. In a project the changes are shown first,
and then made in all layers as one step.`,
		Example: "  rehang repair --in-place corpus/\n  rehang repair --only punctuation --dry-run",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, name := range only {
				if repair.Kinds = append(repair.Kinds, rewrite.Kind(name)); !slices.Contains(rewrite.Kinds, rewrite.Kind(name)) {
					return usagef("--only takes some of %v, not %q", rewrite.Kinds, name)
				}
			}
			if only == nil {
				repair.Kinds = rewrite.Kinds
			}
			if err := b.open(cmd, args); err != nil {
				return err
			}
			if repair.Scheme, err = b.src.loadScheme(scheme); err != nil {
				return err
			}
			if b.src.project == nil {
				return repairFiles(cmd, &b, repair)
			}
			return b.changeProject(cmd, campaign.Rewrite{Name: "repair", Apply: func(s *conllu.Sentence) ([]int, error) {
				repair.Apply(s)
				return nil, nil
			}}, func() error { return nil })
		},
	}
	cmd.Flags().StringSliceVar(&only, "only", nil, "mend only these `KINDS`, separated by commas")
	cmd.Flags().BoolVar(&repair.AllPunctuation, "all-punctuation", false, "reattach every mark by UD's rule, even a valid one")
	schemeFlag(cmd, &scheme)
	b.flags(cmd)
	return cmd
}

func repairFiles(cmd *cobra.Command, b *bulkChange, repair rewrite.Repair) error {
	b.tidy = slices.Contains(repair.Kinds, rewrite.Format)
	var namer rewrite.Namer
	counts := map[rewrite.Kind]int{}
	err := changeFiles(cmd, b, func(s *conllu.Sentence) ([]rewrite.Kind, error) {
		return repair.Apply(s), nil
	}, func(r *revision[[]rewrite.Kind]) error {
		if slices.Contains(repair.Kinds, rewrite.IDs) && namer.Name(r.File, r.after) {
			r.result, r.changed = append(r.result, rewrite.IDs), true
		}
		for _, kind := range r.result {
			counts[kind]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	var kinds []string
	for _, kind := range rewrite.Kinds {
		if counts[kind] > 0 {
			kinds = append(kinds, string(kind)+" in "+report.Int(counts[kind]))
		}
	}
	summary := report.Int(b.changed) + " of " + sentences(b.total)
	if kinds != nil {
		summary += ": " + strings.Join(kinds, ", ")
	}
	if b.dryRun {
		say(cmd, "This would repair %s.", summary)
	} else {
		say(cmd, "Repaired %s.", summary)
	}
	return nil
}
