package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/campaign/standard"
	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/rewrite"
	"rehang/internal/report"
)

func newStandard() *cobra.Command {
	var out reportFlags
	var oneOff, lasting bool
	cmd := &cobra.Command{
		Use:     "standard [STEP [RULES]]",
		GroupID: groupProject,
		Short:   "List the project's rewrites, and say which of them last",
		Long: `A rewrite of the project is part of its standard: trees that are imported, converted
or parsed later, and work that comes back, pass through it once. This lists the
rewrites, or prints the rules that the project has kept of one.

--one-off stops later trees from passing through a rewrite, and --lasting reverses
that. Neither changes a tree; 'rehang undo' does. Version 0.1.0 kept no rules, so to
make one of its rewrites last, name their file too.`,
		Example: "  rehang standard\n  rehang standard 2\n  rehang standard 2 --one-off",
		Args:    cobra.MaximumNArgs(2),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) error {
			std, err := p.Standard()
			switch {
			case err != nil:
				return err
			case len(args) == 0 && (oneOff || lasting):
				return console.Usagef("give the number of the rewrite's step")
			case len(args) == 0:
				return out.print(cmd, reports.Standard(std), append([]*standard.Rewrite{}, std.Rewrites()...))
			case len(args) == 2 && !lasting:
				return console.Usagef("a file of rules goes with --lasting")
			}
			step, err := strconv.Atoi(args[0])
			if err != nil || step < 1 {
				return console.Usagef("%q is not the number of a step", args[0])
			}
			if oneOff || lasting {
				return setLasting(cmd, p, step, lasting, args[1:])
			}
			return printRules(cmd, std, step)
		}),
	}
	cmd.Flags().BoolVar(&oneOff, "one-off", false, "later trees are not to pass through it")
	cmd.Flags().BoolVar(&lasting, "lasting", false, "later trees are to pass through it")
	cmd.MarkFlagsMutuallyExclusive("one-off", "lasting")
	out.add(cmd)
	return cmd
}

func setLasting(cmd *cobra.Command, p *campaign.Project, step int, lasts bool, file []string) (err error) {
	var rules *rewrite.Rules
	if len(file) > 0 {
		if rules, err = rewrite.Load(file[0]); err == nil {
			rules, err = rules.For(cmd.Context(), p.Source(""), p.Scheme.FeatureNames())
		}
		if err != nil {
			return err
		}
	}
	if err := p.SetLasting(step, lasts, rules); err != nil {
		return err
	}
	if lasts {
		console.Say(cmd, "Step %d lasts: trees that come in from now on pass through it.", step)
	} else {
		console.Say(cmd, "Step %d is a one-off: trees that come in from now on do not pass through it.", step)
	}
	return nil
}

func printRules(cmd *cobra.Command, std *standard.Standard, step int) error {
	rw, err := std.Find(step)
	switch {
	case err != nil:
		return err
	case rw.Grammar == nil:
		return fmt.Errorf("no rules were kept of %v", rw)
	case len(rw.Grammar.Files) == 0:
		console.Say(cmd, "The rules of %v are built in.", rw)
		return nil
	}
	return writeOutput(cmd, "", func(w io.Writer) error {
		_, err := io.WriteString(w, report.SafeLines(rw.Text()))
		return err
	})
}
