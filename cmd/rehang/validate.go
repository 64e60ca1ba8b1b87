package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/corpus/rewrite"
	"rehang/corpus/scheme"
	"rehang/internal/report"
	"rehang/treebank"
)

type validation struct {
	src          source
	level, limit int
	quiet, json  bool

	Level     int            `json:"level"` // the highest that was checked
	Sentences int            `json:"sentences"`
	Errors    int            `json:"errors"`
	Warnings  int            `json:"warnings"`
	Checks    map[string]int `json:"checks"` // how often each failed
	Faults    []scheme.Fault `json:"faults"`

	brief             bool // warnings must not bury the errors
	unbegun, unlisted int
}

func newValidate() *cobra.Command {
	v := &validation{Checks: map[string]int{}, Faults: []scheme.Fault{}}
	cmd := &cobra.Command{
		Use:     "validate [FILE...]",
		GroupID: groupFiles,
		Short:   "Check the format, the trees and the scheme's rules",
		Long: `Check files, or the project, with the checks of the UD validator and under its
names. Level 1 is the format; level 2 adds the tree, the labels and the text;
level 3 adds the rules of the scheme. The exit status is 1 if there is an error.

Level 4 adds the language's features, subtypes and words with spaces, and level 5 its
auxiliaries. They need UD's inventories (--language and --ud-data, or the project's
settings), or a scheme file with an [inventory]: see 'rehang inventory'. With neither,
a feature that is not universal and that only one sentence has gets a warning.`,
		Example: `  rehang validate train.conllu dev.conllu
  rehang validate --language fi --ud-data ud-data corpus/
  rehang validate --scheme sd --level 2 corpus/
  rehang validate --gold --edit`,
		RunE: v.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&v.level, "level", 0, "check up to level `N`, from 1 to 5 (default: 5 if the language has lists, and else 3)")
	v.src.schemeFlag(cmd)
	v.src.lists.add(cmd)
	flags.IntVar(&v.limit, "limit", 0, "list at most `N` faults of each check, or with 0 all (default: all errors and 5 warnings)")
	flags.BoolVar(&v.quiet, "no-warnings", false, "list only the errors")
	flags.BoolVar(&v.json, "json", false, "write the result as JSON")
	v.src.viewFlags(cmd)
	return cmd
}

func (v *validation) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("level") && (v.level < 1 || v.level > scheme.MaxLevel) {
		return console.Usagef("--level is from 1 to %d", scheme.MaxLevel)
	}
	v.brief = !v.json && !v.src.edit && !cmd.Flags().Changed("limit")
	if err := v.src.open(cmd, args); err != nil {
		return err
	}
	sc, err := v.src.loadScheme()
	if err != nil {
		return err
	}
	if v.Level, err = v.reach(cmd, sc); err != nil {
		return err
	}
	err = writeOutput(cmd, "", func(w io.Writer) error {
		if err := v.check(cmd.Context(), sc, w); err != nil || !v.json {
			return err
		}
		return report.JSON(w, v)
	})
	if err != nil {
		return err
	}
	if v.src.edit && len(v.Faults) > 0 {
		return v.edit(cmd)
	}
	v.summarize(cmd)
	if v.Errors > 0 {
		return errReported
	}
	return nil
}

// reach returns the level that will be checked. It never passes over one that was asked for.
func (v *validation) reach(cmd *cobra.Command, sc *scheme.Scheme) (int, error) {
	highest, err := sc.Level()
	switch {
	case v.level > 0 && v.level <= scheme.GrammarLevel:
		return v.level, nil
	case err != nil:
		return 0, err
	case v.level > highest && sc.UDData != "" && sc.IsUniversal():
		return 0, errors.New(notInUD(sc))
	case v.level > highest:
		return 0, console.Usagef("level %d needs a language's lists: give --language and --ud-data, or a scheme file with an [inventory]", v.level)
	}
	sayLists(cmd, sc)
	return cmp.Or(v.level, highest), nil
}

func (v *validation) check(ctx context.Context, sc *scheme.Scheme, w io.Writer) (err error) {
	validator := sc.Validator(cmp.Or(v.level, scheme.MaxLevel), func(f scheme.Fault) (err error) {
		if v.quiet && f.Severity == scheme.Warning {
			return nil
		}
		v.Checks[f.Check]++
		switch {
		case v.limit > 0 && v.Checks[f.Check] > v.limit, v.brief && f.Severity == scheme.Warning && v.Checks[f.Check] > 5:
			v.unlisted++
		case v.json || v.src.edit:
			v.Faults = append(v.Faults, f)
		default:
			_, err = fmt.Fprintln(w, report.Safe(f.String()))
		}
		return err
	})
	if !console.IsTerminal(os.Stdout) {
		v.src.bar = progress.New("validating")
	}
	validator.Progress = v.src.showProgress
	defer v.src.clearProgress()
	for _, path := range v.src.files {
		if err := validator.File(ctx, path); err != nil {
			return err
		}
	}
	if v.src.project != nil {
		v.unbegun, err = validator.Check(ctx, &v.src)
	}
	if err == nil {
		err = validator.Finish()
	}
	v.Sentences, v.Errors, v.Warnings = validator.Sentences, validator.Errors, validator.Warnings
	return err
}

// edit opens the editor on the errors or, once there are none, the warnings.
func (v *validation) edit(cmd *cobra.Command) error {
	var hits []treebank.Hit
	var places []treebank.Place
	for _, f := range v.Faults {
		if f.Severity == scheme.Error || v.Errors == 0 {
			hits, places = append(hits, treebank.Hit{Word: f.Word, Reason: f.Message}), append(places, treebank.Place{File: f.File, Line: f.Line, ID: f.ID})
		}
	}
	return v.src.visit(cmd, "faults", hits, places)
}

func (v *validation) summarize(cmd *cobra.Command) {
	checks := slices.Sorted(maps.Keys(v.Checks))
	if (v.Errors > 10 || v.unlisted > 0) && !v.json {
		slices.SortStableFunc(checks, func(a, b string) int { return v.Checks[b] - v.Checks[a] })
		table := report.NewTable("")
		for _, check := range checks {
			table.Add(v.Checks[check], check)
		}
		console.Say(cmd, "\n%v", table)
	}
	verdict := "Passed"
	if v.Errors > 0 {
		verdict = "Failed"
	}
	console.Say(cmd, "%s level %d: %s and %s in %s.", verdict, v.Level, report.Count(v.Errors, "error"), report.Count(v.Warnings, "warning"), sentences(v.Sentences))
	if v.unlisted > 0 {
		console.Say(cmd, "%s of them are only counted; --limit 0 lists all.", report.Int(v.unlisted))
	}
	if v.unbegun > 0 {
		console.Say(cmd, "Left out, having no tree yet: %s.", sentences(v.unbegun))
	}
	if v.src.scheme == "" && v.src.project == nil && v.Checks["unknown-udeprel"]+v.Checks["invalid-deprel"] > v.Sentences {
		console.Say(cmd, "If these trees are not Universal Dependencies, add --scheme sud, --scheme sd, --scheme open or --scheme FILE.")
	}
	if slices.ContainsFunc(checks, rewrite.Repairs) {
		console.Say(cmd, "'rehang repair' can mend some of these.")
	}
}
