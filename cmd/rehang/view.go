package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"rehang/conllu"
	"rehang/internal/draw"
	"rehang/treebank"
)

func newView() *cobra.Command {
	var (
		output    string
		svg, tikz bool
		src       source
		ids       []string
		opts      draw.PrintOptions
	)
	cmd := &cobra.Command{
		Use:     "view [FILE...]",
		Short:   "Draw trees as text, SVG or TikZ",
		GroupID: groupFiles,
		Long:    "Draw the trees of files or, with none, of the project: the gold where you may see it.",
		Example: `  rehang view dev.conllu | less
  rehang view --svg --id reviews-0412 dev.conllu -o tree.svg`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := src.open(cmd, args); err != nil {
				return err
			}
			opts.Colour = output == "" && colorprofile.Detect(cmd.OutOrStdout(), os.Environ()) >= colorprofile.ANSI
			return writeOutput(cmd, output, func(w io.Writer) error {
				switch {
				case svg:
					image := draw.NewImage()
					if err := drawEach(cmd.Context(), &src, ids, func(s *conllu.Sentence) draw.Picture { return draw.SVG(s, opts.Show...) }, image.Add); err != nil {
						return err
					}
					return image.Finish(w)
				case tikz:
					return writeDrawn(cmd.Context(), w, &src, ids, draw.TikZBegin, func(s *conllu.Sentence) []byte { return draw.TikZ(s, opts.Show...) }, draw.TikZEnd)
				}
				return writeDrawn(cmd.Context(), w, &src, ids, "", func(s *conllu.Sentence) []byte { return draw.Print(s, opts) }, "")
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&svg, "svg", false, "write one SVG image")
	flags.BoolVar(&tikz, "tikz", false, "write a LaTeX document for the tikz-dependency package")
	flags.BoolVar(&opts.Arcs, "arcs", false, "draw text with the arcs over the sentence, not one word a row")
	flags.BoolVar(&opts.Reorder, "reorder", false, "reverse right-to-left text, for a terminal that does not")
	flags.StringArrayVar(&ids, "id", nil, "draw only the sentence with this `SENT_ID` (may be repeated)")
	showFlag(cmd, &opts.Show)
	cmd.MarkFlagsMutuallyExclusive("svg", "tikz", "arcs")
	asFlag(cmd, &src.viewer, viewerUsage)
	outputFlag(cmd, &output)
	return cmd
}

// writeDrawn writes the drawings between begin and end, and nothing if it fails before the first.
func writeDrawn(ctx context.Context, w io.Writer, src *source, ids []string, begin string, drawing func(*conllu.Sentence) []byte, end string) error {
	err := drawEach(ctx, src, ids, drawing, func(text []byte) error {
		_, err := fmt.Fprintf(w, "%s%s", begin, text)
		begin = ""
		return err
	})
	if err == nil {
		_, err = io.WriteString(w, begin+end)
	}
	return err
}

// drawEach draws, on all cores, the sentences with the given ids, or all if there
// are none, and hands the drawings to use in order.
func drawEach[T any](ctx context.Context, src *source, ids []string, drawing func(*conllu.Sentence) T, use func(T) error) error {
	missing := slices.Clone(ids)
	defer src.witness()
	err := src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		id := s.ID()
		if len(ids) > 0 && !slices.Contains(ids, id) {
			return nil, nil
		}
		drawn := drawing(s)
		return func() error {
			missing = slices.DeleteFunc(missing, func(wanted string) bool { return wanted == id })
			src.show(at)
			return use(drawn)
		}, nil
	})
	if err == nil && len(missing) > 0 {
		return fmt.Errorf("no sentence has the sent_id %q", missing[0])
	}
	return err
}
