package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/treebank"
)

func newRepair() *cobra.Command {
	var (
		b      bulkChange
		repair rewrite.Repair
		only   []string
	)
	cmd := &cobra.Command{
		Use:     "repair [FILE...]",
		GroupID: groupFiles,
		Short:   "Mend what is mechanical: punctuation, feature order, ids and text",
		Long: `Mend the faults that need no judgement. What is valid stays as it is, and
so do the trees and features of a treebank whose labels are of another scheme.

  format       stray spaces, line ends, Unicode form, the order of DEPS, and values
               that a multiword token or an empty node cannot have
  features     their order, and repeats
  text         a missing or wrong text comment, and SpaceAfter
  root         the label of the root
  goeswith     the lemma, tag and features of the parts of a split word
  punctuation  marks that cross an arc or have dependents
  ids          missing, repeated and malformed sent_ids

Files are written to standard output. In a project the changes are shown first,
and then made in all layers as one step.`,
		Example: "  rehang repair --in-place corpus/\n  rehang repair --only punctuation --dry-run",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, name := range only {
				repair.Kinds = append(repair.Kinds, rewrite.Kind(name))
				if !slices.Contains(rewrite.Kinds, rewrite.Kind(name)) {
					return console.Usagef("--only takes some of %v, not %q", rewrite.Kinds, name)
				}
			}
			if only == nil {
				repair.Kinds = rewrite.Kinds
			}
			if err := b.open(cmd, args); err != nil {
				return err
			}
			if repair.Scheme, err = b.src.loadScheme(); err != nil {
				return err
			}
			if b.src.project == nil {
				return repairFiles(cmd, &b, repair)
			}
			if repair, err = survey(cmd, repair, "the project", &b.src); err != nil {
				return err
			}
			rw := campaign.Rewrite{Name: "repair", Apply: func(s *conllu.Sentence) ([]int, error) {
				repair.Apply(s)
				return nil, nil
			}}
			if slices.Contains(repair.Kinds, rewrite.IDs) {
				if rw.SentIDs, err = b.src.project.MendedIDs(); err != nil {
					return err
				}
			}
			return b.changeProject(cmd, rw, func() error { return nil })
		},
	}
	cmd.Flags().StringSliceVar(&only, "only", nil, "mend only these `KINDS`, separated by commas")
	cmd.Flags().BoolVar(&repair.AllPunctuation, "all-punctuation", false, "reattach every mark by UD's rule, even a valid one")
	b.src.schemeFlag(cmd)
	b.flags(cmd)
	return cmd
}

// survey returns the repair that suits a corpus.
func survey(cmd *cobra.Command, repair rewrite.Repair, name string, src treebank.Source) (rewrite.Repair, error) {
	repair, inScheme, err := repair.Survey(cmd.Context(), src)
	if err == nil && !inScheme {
		console.Say(cmd, "%s: its labels are not those of %s, whose rules are therefore not applied; --scheme names another.", name, repair.Scheme.Name)
	}
	return repair, err
}

func repairFiles(cmd *cobra.Command, b *bulkChange, repair rewrite.Repair) error {
	repairs := map[string]rewrite.Repair{}
	for _, path := range b.src.files {
		own, err := repair, error(nil)
		if files.CanReread(path) {
			own, err = survey(cmd, repair, path, treebank.Files{path})
		}
		if err != nil {
			return err
		}
		repairs[files.Name(path)] = own
	}
	var namer rewrite.Namer
	counts := map[rewrite.Kind]int{}
	b.pass.Change = func(at treebank.Place, s *conllu.Sentence) (func() (bool, error), error) {
		mended := repairs[at.File].Apply(s)
		return func() (bool, error) {
			renamed := slices.Contains(repair.Kinds, rewrite.IDs) && namer.Name(at.File, s)
			if renamed {
				mended = append(mended, rewrite.IDs)
			}
			for _, kind := range mended {
				counts[kind]++
			}
			return renamed, nil
		}, nil
	}
	if err := b.changeFiles(cmd, slices.Contains(repair.Kinds, rewrite.Format)); err != nil {
		return err
	}
	var kinds []string
	for _, kind := range rewrite.Kinds {
		if counts[kind] > 0 {
			kinds = append(kinds, string(kind)+" in "+report.Int(counts[kind]))
		}
	}
	summary := report.Int(b.pass.Changed) + " of " + sentences(b.pass.Total)
	if kinds != nil {
		summary += ": " + strings.Join(kinds, ", ")
	}
	if b.dryRun {
		console.Say(cmd, "This would repair %s.", summary)
	} else {
		console.Say(cmd, "Repaired %s.", summary)
	}
	return nil
}
