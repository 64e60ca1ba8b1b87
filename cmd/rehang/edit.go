package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/screens"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/parser"
)

func newEdit() *cobra.Command {
	var src source
	var model, id string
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
					return console.Usagef("--columns: %v", err)
				}
				opts.Columns = append(opts.Columns, c)
			}
			if opts.Scheme, err = src.loadScheme(); err != nil {
				return err
			}
			if model != "" {
				if _, err := os.Stat(model); err != nil && models.BuiltIn(model) == nil {
					return err
				}
				opts.Model = screens.OneModel(filepath.Base(model), func() (*parser.Model, error) { return models.Open(model) })
			}
			return screens.EditFiles(cmd, args, id, opts)
		},
	}
	cmd.Flags().StringVar(&src.scheme, "scheme", scheme.UD, "the `SCHEME` of labels and rules: ud, sud, sd, open or a file")
	cmd.Flags().StringVar(&model, "model", "", "take alternatives and doubts from this `MODEL`, not from the built-in English one or counts")
	cmd.Flags().StringVar(&id, "id", "", "begin at the sentence with this `SENT_ID`")
	cmd.Flags().StringSliceVar(&columns, "columns", nil, "the `COLUMNS` that you annotate; by default upos, head and deprel, with lemma and feats if the first sentences have them")
	src.lists.add(cmd)
	showFlag(cmd, &show)
	return cmd
}
