package main

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/cmd/rehang/internal/login"
	"rehang/internal/files"
	"rehang/internal/report"
)

type exportFlags struct {
	campaign.Selection
	output, split string
	to            string
	writeBack     []string
	seed          uint64
}

func newExport() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:     "export LAYER",
		GroupID: groupProject,
		Short:   "Write a layer as CoNLL-U",
		Long: `Write a layer as CoNLL-U, in the order of import. LAYER is one of:

  gold           the sentences that have gold
  auto           what was imported, converted or parsed
  latest         every sentence in its most advanced state, drafts included
  NAME           an annotator's finished work
  assigned NAME  their sentences, to work on elsewhere and 'import --as' again

There is no default, so that unchecked trees are never released by accident.`,
		Example: `  rehang export gold -o treebank.conllu
  rehang export gold --where genre=reviews --batch pilot
  rehang export gold --split 80,10,10 -o release/en_web.conllu
  rehang export gold --to conllx -o treebank.conllx
  rehang export gold --write-back en_web-ud-dev.conllu
  rehang export assigned ann -o for-ann.conllu`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return console.Usagef("say which layer: gold, auto, latest, an annotator's name, or assigned NAME")
			case args[0] == "assigned" && len(args) != 2:
				return console.Usagef("say whose: export assigned NAME")
			case args[0] != "assigned" && len(args) > 1:
				return console.Usagef("name one layer, and the file with -o")
			case f.to != "conllu" && f.to != "conllx":
				return console.Usagef("--to takes conllu or conllx, not %q", f.to)
			case f.to == "conllx" && args[0] == "assigned":
				return console.Usagef("CoNLL-X has no comments, by which assigned work is known when it returns")
			case len(f.writeBack) > 0 && args[0] != "gold":
				return console.Usagef("only gold is written back")
			}
			return nil
		},
		RunE: onProject(f.run),
	}
	outputFlag(cmd, &f.output)
	selectionFlags(cmd, &f.Selection)
	cmd.Flags().StringVar(&f.to, "to", "conllu", "the `FORMAT`: conllu, or conllx, which has only the words and their basic tree")
	cmd.Flags().StringVar(&f.split, "split", "", "divide by document into train, dev and test files with these `SHARES`, such as 80,10,10")
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "seed `N` for --split")
	cmd.Flags().StringArrayVar(&f.writeBack, "write-back", nil, "update the imported `FILE` with its newer gold, keeping every sentence")
	for _, other := range []string{"output", "batch", "where", "split", "to"} {
		cmd.MarkFlagsMutuallyExclusive("write-back", other)
	}
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, p *campaign.Project, args []string) (err error) {
	if len(f.writeBack) > 0 {
		return writeBack(cmd, p, f.writeBack)
	}
	var export *campaign.Export
	if len(args) == 2 {
		export, err = exchange.ExportAssigned(cmd.Context(), p, args[1], f.Selection)
	} else {
		export, err = p.Export(cmd.Context(), args[0], f.Selection)
	}
	if err != nil {
		return err
	}
	if f.split != "" {
		err = f.writeSplit(cmd, export)
	} else {
		err = writeOutput(cmd, f.output, f.fill(cmd, export))
	}
	blind := 0
	if err == nil || f.output == "" || f.output == files.Stdin { // a pager that is quit has shown some
		blind, _ = export.Witness(login.Name()) // whoever cannot write to the store cannot annotate either
	}
	if err != nil {
		return err
	}
	console.Say(cmd, "Exported %s; left out %s.", sentences(export.Sentences), report.Int(export.LeftOut))
	if export.Disputed > 0 {
		console.Say(cmd, "Of these, %s are disputed: later work contradicts their gold.", report.Int(export.Disputed))
	}
	if blind > 0 {
		console.Say(cmd, "This has others' work on %s that you annotate, so what you do there from now on does not count as blind.", sentences(blind))
	}
	if args[0] == "gold" {
		sayHeld(cmd, p)
	}
	sayDrafts(cmd, export.Drafts)
	if export.Unreviewed > 0 {
		console.Say(cmd, "They have %s guessed in a change of scheme and not yet reviewed.", report.Count(export.Unreviewed, "arc"))
	}
	return nil
}

// fill returns what writes a layer in the format that was asked for.
func (f *exportFlags) fill(cmd *cobra.Command, export *campaign.Export) func(io.Writer) error {
	fill := func(w io.Writer) error { return exchange.Export(cmd.Context(), w, export) }
	if f.to == "conllx" {
		return files.AsCoNLLX(fill)
	}
	return fill
}

func (f *exportFlags) writeSplit(cmd *cobra.Command, export *campaign.Export) error {
	var shares []float64
	for _, text := range strings.FieldsFunc(f.split, func(r rune) bool { return r == ',' || r == '/' || r == ':' }) {
		share, err := strconv.ParseFloat(text, 64)
		if err != nil || !(share > 0 && share < 1e9) {
			return console.Usagef("--split takes shares above 0, such as 80,10,10")
		}
		shares = append(shares, share)
	}
	names := map[int][]string{2: {"train", "test"}, 3: {"train", "dev", "test"}}[len(shares)]
	if names == nil || f.output == "" || f.output == files.Stdin {
		return console.Usagef("--split takes two or three shares, and -o FILE to name the parts after")
	}
	parts, err := export.Split(cmd.Context(), shares, f.seed)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(f.output, ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	pathOf := func(i int) string { return stem + "-" + names[i] + f.output[len(stem):] }
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	for i := range parts { // a refusal must not leave parts of two different splits
		if !guard.HoldsData(pathOf(i)) {
			continue
		}
		if err := guard.Try(cmd.Context(), pathOf(i), f.fill(cmd, parts[i])); err != nil {
			return err
		}
	}
	for i, part := range parts {
		path := pathOf(i)
		if err := guard.Write(cmd.Context(), path, f.fill(cmd, part)); err != nil {
			return err
		}
		console.Say(cmd, "%s: %s", path, sentences(part.Sentences))
	}
	return nil
}

func writeBack(cmd *cobra.Command, p *campaign.Project, paths []string) error {
	for _, path := range paths {
		done, err := exchange.WriteBack(cmd.Context(), p, path, login.Name())
		if err != nil {
			return err
		}
		console.Say(cmd, "%s: changed %s of %s.", path, report.Int(done.Changed), sentences(done.Sentences))
		if done.Rewritten > 0 {
			console.Say(cmd, "Changed only by the project's rewrites: %s.", sentences(done.Rewritten))
		}
		if done.Disputed > 0 {
			console.Say(cmd, "Left as they were, being disputed or held for an adjudicator: %s.", sentences(done.Disputed))
		}
		if done.Apart > 0 {
			console.Say(cmd, "Left as they were, as the project lacks them or their last changes: %s. 'rehang import %s' lists them.", sentences(done.Apart), path)
		}
		sayDrafts(cmd, done.Drafts)
	}
	return nil
}

func sayDrafts(cmd *cobra.Command, n int) {
	if n > 0 {
		console.Say(cmd, "Drafts are left out: %s with edits that nobody has finished. 'rehang export latest' has them.", sentences(n))
	}
}
