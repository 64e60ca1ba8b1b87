package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"rehang/campaign/training"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/editor/plain"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/treebank"
	"rehang/tui"
)

func newEdit() *cobra.Command {
	var schemeName, model, id string
	var columns, show []string
	cmd := &cobra.Command{
		Use:     "edit FILE...",
		Short:   "Correct the trees in plain files, with no project",
		GroupID: groupFiles,
		Long: `Open the editor on CoNLL-U files. Every edit is saved as it is made, and changes
only its own lines. Undo, flags and what is finished are kept outside the files,
under $XDG_STATE_HOME/rehang. Press ? in the editor for the keys.`,
		Example: `  rehang edit dev.conllu
  rehang edit --scheme sd --model sd.model --id reviews-0412 dev.conllu`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			opts := editor.Options{Show: show}
			for _, name := range columns {
				var c conllu.Column
				if err := c.UnmarshalText([]byte(name)); err != nil {
					return usagef("--columns: %v", err)
				}
				opts.Columns = append(opts.Columns, c)
			}
			if opts.Scheme, err = scheme.Load(schemeName); err != nil {
				return err
			}
			if model != "" {
				if _, err := os.Stat(model); err != nil && builtIn(model) == nil {
					return err
				}
				opts.Model = once(filepath.Base(model), func() (*parser.Model, error) { return openModel(model) })
			}
			return editFiles(cmd, args, id, opts)
		},
	}
	cmd.Flags().StringVar(&schemeName, "scheme", scheme.UD, "the `SCHEME` of labels and rules: ud, sd, open or a file")
	cmd.Flags().StringVar(&model, "model", "", "take alternatives and doubts from this `MODEL`, not from the built-in English one or counts")
	cmd.Flags().StringVar(&id, "id", "", "begin at the sentence with this `SENT_ID`")
	cmd.Flags().StringSliceVar(&columns, "columns", nil, "the `COLUMNS` that you annotate; by default upos, head and deprel, with lemma and feats if the first sentences have them")
	showFlag(cmd, &show)
	return cmd
}

// editFiles runs the editor on files and folders, from the sentence with the
// given sent_id if there is one. The places are those of opts.Hits.
func editFiles(cmd *cobra.Command, args []string, id string, opts editor.Options, places ...treebank.Place) (err error) {
	if slices.Contains(args, files.Stdin) {
		return usagef("standard input cannot be edited; name a file")
	}
	paths, err := files.Expand(args, files.CoNLLU)
	if err != nil {
		return err
	}
	opts.Name, opts.Files, opts.RescueDir = loginName(), true, stateDir()
	corpus, err := plain.Open(paths, stateDir(), opts.Name)
	if err != nil {
		return err
	}
	defer func() {
		if fault := corpus.Wait(); fault != nil && (err == nil || errors.Is(err, context.Canceled)) {
			err = fault
		}
		err = errors.Join(err, corpus.Close())
		for _, warning := range corpus.Warnings() {
			say(cmd, "%s", warning)
		}
	}()
	opts.Warnings, opts.Player = corpus.Warnings, ownPlayer()
	for _, path := range paths {
		opts.SoundDirs = slices.Compact(append(opts.SoundDirs, filepath.Dir(path)))
	}
	if opts.Columns == nil {
		opts.Columns = editor.ColumnsOf(corpus.Sample(5))
	}
	if opts.Model == nil && opts.Scheme.Base == scheme.UD {
		opts.Model = once("built-in English", func() (*parser.Model, error) {
			return training.EnglishFor(func(n int) ([]*conllu.Sentence, error) { return corpus.Sample(n), nil })
		})
	}
	if len(places) > 0 {
		ids, err := corpus.Locate(places)
		if err != nil {
			return err
		}
		for i := range ids {
			opts.Hits[i].ID = ids[i]
		}
	}
	if id != "" {
		if opts.At, err = corpus.Find(id); err != nil {
			return err
		}
	}
	if opts.Keys, err = ownKeys(opts.Keys); err != nil {
		return err
	}
	screen, err := tui.NewEditor(corpus, opts)
	if err != nil {
		return err
	}
	// A fault further on in a large file ends the sitting as soon as it is found.
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	go func() {
		if corpus.Wait() != nil {
			stop()
		}
	}()
	defer farewell(cmd, screen)
	return tui.Run(ctx, screen)
}

// once returns an editor's source of models that loads only one.
func once(name string, load func() (*parser.Model, error)) func() (*parser.Model, string, error) {
	load = sync.OnceValues(load)
	return func() (*parser.Model, string, error) {
		model, err := load()
		return model, name, err
	}
}

// stateDir returns the folder for the journals of edited files, or "" if the person has no home.
func stateDir() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "rehang")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "rehang")
	}
	return ""
}
