package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/rewrite"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/internal/report"
)

// grammarFlags adds the flags that say how a file of rules is read.
func (r *rewriting) grammarFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.strategy, "strategy", "", "the strategy to run: its `NAME`, or an expression such as 'Onf(title)' (default: main)")
	cmd.Flags().StringVar(&r.src.scheme, "scheme", "", "the `SCHEME` that says how labels divide into parts, such as sud (default: at all of : $ @ /)")
	cmd.Flags().StringVar(&r.to, "to", "", "in a project, the built-in `SCHEME` that the rules convert it to")
	r.src.lists.add(cmd)
}

// loadRules reads the rules, with all that they include.
func (r *rewriting) loadRules(cmd *cobra.Command, name string) (*rewrite.Rules, error) {
	g := rewrite.Grammar{Name: name, Strategy: r.strategy}
	if r.src.scheme != "" {
		sc, err := r.src.loadScheme()
		if err != nil {
			return nil, err
		}
		g.Scheme = sc.Base
	}
	rules, err := g.Load()
	if err != nil {
		return nil, err
	}
	for _, note := range rules.Notes() {
		console.Say(cmd, "%s", report.Safe(note))
	}
	return rules, nil
}

// fitRules suits the rules to the source, once that is open.
func (r *rewriting) fitRules(cmd *cobra.Command) error {
	switch {
	case r.to == "":
		return r.placeFeatures(cmd)
	case r.src.project == nil:
		return console.Usagef("--to is for a project, not for files")
	case !scheme.IsBuiltIn(r.to) || r.rules.Files == nil:
		return console.Usagef("--to takes ud, sud, sd or open, and a file of rules")
	case r.oneByOne:
		return console.Usagef("--to changes the scheme, so the matches cannot be taken one by one")
	}
	r.rules.From, r.rules.To = r.src.project.Scheme.Base, r.to
	return r.placeFeatures(cmd)
}

// placeFeatures settles whether the features that the rules add go to FEATS or MISC.
func (r *rewriting) placeFeatures(cmd *cobra.Command) error {
	if len(r.rules.Unplaced()) == 0 {
		return nil
	}
	sc, err := r.src.loadScheme()
	if err != nil {
		return err
	}
	corpus := r.src.whole
	isStream := func(path string) bool {
		info, err := os.Stat(path)
		return path == files.Stdin || err == nil && !info.Mode().IsRegular()
	}
	streamed := slices.ContainsFunc(r.src.files, isStream)
	if streamed {
		corpus = slices.DeleteFunc(slices.Clone(r.src.files), isStream)
	}
	if r.rules, err = r.rules.For(cmd.Context(), corpus, sc.FeatureNames()); err != nil {
		return err
	}
	if names := r.rules.Unplaced(); streamed && len(names) > 0 {
		console.Say(cmd, "A pipe cannot be read ahead, so these go to FEATS only in a sentence that has them there: %s.", report.Safe(strings.Join(names, ", ")))
	}
	return nil
}
