package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/internal/files"
)

func newConvert() *cobra.Command {
	var options converter.Options
	var rules, learned, writeRules, output string
	var to []string
	cmd := &cobra.Command{
		Use:     "convert FILE...",
		GroupID: groupFiles,
		Short:   "Convert Penn trees to dependencies",
		Long: `Convert Penn Treebank trees to Universal or Stanford Dependencies, in CoNLL-U.

Trees may be a treebank's, with function tags and traces, or a parser's. Each
gives one sentence, with lemmas, tags and features, whose sent_id is the file's
name and the tree's number. Each file is a document.`,
		Example: `  rehang convert wsj/ -o wsj.conllu
  rehang convert --to sd --explain trees.mrg
  rehang convert --write-rules rules/      # then edit them, and:
  rehang convert --rules rules/ trees.mrg`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			conllx := slices.Contains(to, "conllx")
			schemes := slices.DeleteFunc(to, func(name string) bool { return name == "conllx" || name == "conllu" })
			options.Scheme = converter.Scheme(cmp.Or(strings.Join(schemes, ","), string(converter.UD)))
			switch {
			case conllx && (options.Enhanced || options.Explain):
				return console.Usagef("CoNLL-X has no column for what --enhanced and --explain add")
			case writeRules != "" && len(args) > 0:
				return console.Usagef("--write-rules converts nothing: give it no FILE")
			case writeRules != "":
				paths, err := converter.WriteRules(writeRules)
				for _, path := range paths {
					console.Say(cmd, "Wrote %s", path)
				}
				return err
			case len(args) == 0:
				return console.Usagef("name a file or folder of Penn trees, or - for standard input")
			case options.Scheme != converter.UD && options.Scheme != converter.SD:
				return console.Usagef("--to takes ud or sd, and conllx, not %q", options.Scheme)
			}
			if rules != "" {
				if options.Rules, err = converter.ReadRules(rules); err != nil {
					return err
				} else if len(options.Rules) == 0 {
					return fmt.Errorf("%s: no file here ends in %s: --write-rules makes some to start from", rules, converter.RuleExt)
				}
			}
			if learned != "" {
				if options.Learned, err = converter.LoadLearned(learned); err != nil {
					return err
				}
			}
			c, err := converter.New(options)
			if err != nil {
				return err
			}
			fill := func(w io.Writer) error { return convertFiles(cmd, c, args, w) }
			if conllx {
				fill = files.AsCoNLLX(fill)
			}
			return writeOutput(cmd, output, fill)
		},
	}
	f := cmd.Flags()
	f.StringSliceVar(&to, "to", nil, "the `SCHEME`, ud (the default) or sd; add conllx for that format, as in sd,conllx")
	f.BoolVar(&options.Enhanced, "enhanced", false, "fill DEPS: long-distance arcs, controlled subjects, what conjuncts share")
	f.BoolVar(&options.Explain, "explain", false, "name the rule behind each arc, as Rule= in MISC")
	f.BoolVar(&options.RulesOnly, "rules-only", false, "leave out what was learned from gold trees")
	f.StringVar(&rules, "rules", "", "override the built-in rules with the file or folder at `PATH`")
	f.StringVar(&learned, "learned", "", "use the data that a project learned, in `FILE`")
	f.StringVar(&writeRules, "write-rules", "", "copy the built-in rules to `DIR`, to be edited")
	outputFlag(cmd, &output)
	cmd.MarkFlagsMutuallyExclusive("rules-only", "learned")
	return cmd
}

func convertFiles(cmd *cobra.Command, c *converter.Converter, paths []string, w io.Writer) error {
	var prefixes converter.Prefixes
	return eachPennFile(paths, "Converting", func(path string, r *penn.Reader) error {
		counts, err := c.Stream(cmd.Context(), r, w, prefixes.For(path))
		if warning := counts.Warning(); warning != "" {
			console.Say(cmd, "%s: %s", files.Name(path), warning)
		}
		return err
	})
}
