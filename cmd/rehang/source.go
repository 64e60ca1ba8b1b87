package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/cmd/rehang/internal/screens"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/treebank"
)

// A source is the [treebank.Source] that a command line names: the files that
// were given or, with none, the project.
type source struct {
	viewer, layer, scheme string
	annotator             string
	gold, edit            bool
	lists                 languageFlags
	campaign.Selection

	whole   treebank.Source // with what is not gold too
	files   treebank.Files
	project *campaign.Project
	bar     *progress.Bar // nil where results or questions would run into it
	shown   []treebank.ID // of the project, to the viewer
}

// viewFlags adds the flags of a command that takes the project as one person sees it.
func (src *source) viewFlags(cmd *cobra.Command) {
	asFlag(cmd, &src.viewer, viewerUsage)
	cmd.Flags().BoolVar(&src.gold, "gold", false, "in a project, only the gold")
	cmd.Flags().BoolVarP(&src.edit, "edit", "e", false, "go through the results in the editor")
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
}

// layerFlags adds the flags of a command that takes one layer of the project.
func (src *source) layerFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&src.layer, "layer", "gold", "in a project, the `LAYER` to read: gold, auto, latest or an annotator's name")
	selectionFlags(cmd, &src.Selection)
}

func (src *source) schemeFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&src.scheme, "scheme", "", "the `SCHEME`: ud, sud, sd, open or a file (default: the project's, and for files ud)")
}

func (src *source) open(cmd *cobra.Command, args []string) (err error) {
	if len(args) > 0 {
		if err := cmp.Or(onlyInProject(cmd, "gold", "as", "annotator", "layer", "batch", "where"), checkStdin(args)); err != nil {
			return err
		}
		src.files, err = files.Expand(args, files.CoNLLU)
		src.whole = src.files
		return err
	}
	if src.project, err = campaign.Open("."); err != nil {
		return err
	}
	if src.annotator != "" {
		src.whole, err = src.project.WorkOf(src.annotator, src.viewer, src.gold)
		return err
	}
	if !cmd.Flags().Changed("layer") && src.layer == "" {
		src.whole = src.project.Source(src.viewer)
		return nil
	}
	export, err := src.project.Export(cmd.Context(), src.layer, src.Selection)
	if err != nil {
		return err
	}
	if export.Sentences == 0 {
		return fmt.Errorf("the layer %s has no sentences; choose another with --layer", src.layer)
	}
	src.whole = treebank.Stream(export.All(cmd.Context()))
	return nil
}

// read opens the source, and returns all its sentences. Having none is an error.
func (src *source) read(cmd *cobra.Command, args []string) (all []*conllu.Sentence, _ error) {
	_, err := src.each(cmd, args, func(s *conllu.Sentence) { all = append(all, s) })
	return all, err
}

// each is read for sentences that need not all be in memory. It returns how many there were.
func (src *source) each(cmd *cobra.Command, args []string, use func(*conllu.Sentence)) (n int, _ error) {
	if err := src.open(cmd, args); err != nil {
		return 0, err
	}
	for s, err := range treebank.All(cmd.Context(), src.whole) {
		if err != nil {
			return n, err
		}
		use(s)
		n++
	}
	if n == 0 && len(args) > 0 {
		return 0, fmt.Errorf("%s: there are no sentences in it", files.Name(args[0]))
	}
	return n, nil
}

// Walk implements [treebank.Source], and shows its progress.
func (src *source) Walk(ctx context.Context, visit treebank.Visitor) error {
	var done atomic.Int64
	defer src.clearProgress()
	return src.whole.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		if src.gold && !at.Gold {
			return nil, nil
		}
		src.showProgress(int(done.Add(1)))
		return visit(at, s)
	})
}

// show notes that the viewer is shown a sentence, for witness.
func (src *source) show(at treebank.Place) {
	if at.ID != 0 && (src.annotator != src.viewer || at.Gold) {
		src.shown = append(src.shown, at.ID)
	}
}

// witness records against the viewer's blindness what they were shown.
func (src *source) witness() {
	if src.project != nil {
		_ = src.project.Witness(src.viewer, src.shown) // whoever cannot write to the store cannot annotate either
	}
}

func (src *source) showProgress(done int) {
	if src.bar != nil && done%4096 == 0 {
		src.bar.Update(-1, sentences(done))
	}
}

func (src *source) clearProgress() {
	if src.bar != nil {
		src.bar.Clear()
	}
}

// loadScheme returns the scheme that --scheme names, or else that of the source, with its language's lists.
func (src *source) loadScheme() (*scheme.Scheme, error) {
	if src.scheme == "" && src.project != nil {
		return src.lists.apply(src.project.Scheme, src.project)
	}
	sc, err := scheme.Load(cmp.Or(src.scheme, scheme.UD))
	if err != nil {
		return nil, err
	}
	return src.lists.apply(sc, src.project)
}

// visit opens the editor on hits. With --gold, or in another's work, what is corrected becomes the gold.
func (src *source) visit(cmd *cobra.Command, title string, hits []treebank.Hit, places []treebank.Place) (err error) {
	opts := editor.Options{Name: src.viewer, Title: title, Hits: hits}
	if opts.Scheme, err = src.loadScheme(); err != nil {
		return err
	}
	if src.project == nil {
		return screens.EditFiles(cmd, src.files, "", opts, places...)
	}
	for i, at := range places {
		hits[i].ID = at.ID
	}
	if src.gold || src.annotator != "" && src.annotator != src.viewer {
		opts.Role = editor.Adjudicating
	}
	return screens.EditProject(cmd, src.project, opts)
}

// onlyInProject refuses flags that mean nothing for files.
func onlyInProject(cmd *cobra.Command, flags ...string) error {
	if i := slices.IndexFunc(flags, cmd.Flags().Changed); i >= 0 {
		return console.Usagef("--%s is for a project, not for files", flags[i])
	}
	return nil
}

func checkStdin(paths []string) error {
	if i := slices.Index(paths, files.Stdin); i >= 0 && slices.Contains(paths[i+1:], files.Stdin) {
		return console.Usagef("standard input can be only one of the files")
	}
	return nil
}
