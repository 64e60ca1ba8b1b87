package main

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/conllu"
	"rehang/converter"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
)

// parseFlags are the flags of parse, on files or in a project.
type parseFlags struct {
	model, encoder, output  string
	keepTags, replace, fill bool
	from                    files.Format
	lines                   bool
	lists                   languageFlags
}

func newParse() *cobra.Command {
	var flags parseFlags
	cmd := &cobra.Command{
		Use:     "parse [FILE...]",
		GroupID: groupFiles,
		Short:   "Tag and parse files, or the project's untouched sentences",
		Long: `Predict lemmas, tags and trees from the word forms alone, and write CoNLL-U.
Comments, multiword tokens and MISC are kept; any earlier analysis is dropped.
Plain text (.txt, or --from text) and Markdown (.md) are first cut into sentences
and words; a blank line ends a paragraph.

The model is the project's if there is one, and otherwise the built-in English one.
Two others that are built in download their encoder when first named: english-large
is more accurate and slower, and multilingual parses about a hundred languages in
Universal Dependencies, roughly. english-sd and english-large-sd give Stanford
Dependencies.

Given no file, parse the project's untouched sentences that are treeless or its
own earlier parses. What came as plain text is cut again first.

With --fill only unset cells are predicted, so lemmas and features can be added to
gold trees. A project's gold stays as it is until 'rehang adjudicate' has checked them.`,
		Example: `  rehang parse notes.txt
  rehang parse --model latin.model dev.conllu > parsed.conllu
  echo 'Time flies.' | rehang parse --from text -
  rehang parse --fill trees.conllu -o filled.conllu
  rehang parse --replace`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.lists != (languageFlags{}) && (len(args) == 0 || flags.lists.udData == "") {
				return console.Usagef("--language and --ud-data go together, and with files; a project has them in rehang.toml")
			}
			if len(args) == 0 {
				return parseProject(cmd, flags)
			}
			return parseFiles(cmd, args, flags)
		},
	}
	f := cmd.Flags()
	f.StringVar(&flags.model, "model", "", "parse with `MODEL`: "+modelNames)
	f.StringVar(&flags.encoder, "encoder", "", "the weights of the model's encoder have moved to the folder `DIR`")
	f.Var(&flags.from, "from", "read every file as conllu, text or markdown, whatever its name")
	f.BoolVar(&flags.lines, "lines", false, "plain text has one sentence a line")
	f.BoolVar(&flags.keepTags, "keep-tags", false, "keep the lemmas, tags and features that are given")
	f.BoolVar(&flags.replace, "replace", false, "in a project: also replace imported and converted trees, keeping their tags")
	f.BoolVar(&flags.fill, "fill", false, "predict only what is unset, in keeping with what is set")
	cmd.MarkFlagsMutuallyExclusive("fill", "keep-tags")
	cmd.MarkFlagsMutuallyExclusive("fill", "replace")
	flags.lists.add(cmd)
	outputFlag(cmd, &flags.output)
	return cmd
}

func parseFiles(cmd *cobra.Command, args []string, flags parseFlags) error {
	if flags.replace {
		return console.Usagef("--replace is for a project, and takes no files")
	}
	paths, err := files.Expand(args, files.CoNLLU)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if flags.formatOf(path) == files.Penn {
			return console.Usagef("%s holds Penn trees: 'rehang convert' makes CoNLL-U of them", files.Name(path))
		}
	}
	model, err := models.ForFiles(cmd, flags.model, flags.encoder)
	if err != nil {
		return err
	}
	var prefixes converter.Prefixes
	input := training.Parsable(paths, func(path string) iter.Seq2[*conllu.Sentence, error] {
		format := flags.formatOf(path)
		if !format.IsText() {
			return files.Sentences(path)
		}
		opts := parser.TextOptions{Model: model, Language: flags.lists.language, Lines: flags.lines, Markdown: format == files.Markdown, IDPrefix: "s"}
		if path != files.Stdin {
			opts.IDPrefix = prefixes.For(path)
		}
		return training.TextSentences(path, opts)
	})
	opts := parser.ParseOptions{KeepTags: flags.keepTags, Fill: flags.fill, Rules: training.RulesOf(model)}
	if flags.lists != (languageFlags{}) {
		sc := scheme.Fitting(model.Labels(), model.Tags())
		if sc == nil {
			return console.Usagef("UD's inventories are for a model of the schemes ud and sud, which this is not")
		}
		if opts.Rules, err = flags.lists.apply(sc, nil); err != nil {
			return err
		}
	}
	debug.SetGCPercent(50) // the heap is mostly matrices, which cost the collector nothing
	bar := progress.New("parsing")
	defer bar.Clear()
	return writeOutput(cmd, flags.output, func(out io.Writer) error {
		w, sentences := conllu.NewWriter(out), 0
		for s, err := range model.ParseStream(cmd.Context(), input, opts) {
			if err != nil {
				return errors.Join(err, w.Flush())
			}
			if err := w.Write(s); err != nil {
				return err
			}
			if caveats := s.TakeCaveats(); len(caveats) > 0 {
				bar.Clear()
				console.Say(cmd, "sentence %s, without its empty nodes: %s", cmp.Or(s.ID(), strconv.Itoa(sentences+1)), strings.Join(caveats, "; "))
			}
			// A bar would garble output that goes to the same terminal.
			sentences++
			if sentences%16 == 0 && (flags.output != "" || !console.IsTerminal(os.Stdout)) {
				bar.Update(-1, report.Count(sentences, "sentence"))
			}
		}
		return w.Flush()
	})
}

func (f parseFlags) formatOf(path string) files.Format {
	if f.lines {
		return cmp.Or(f.from, files.FormatOf(path), files.Text)
	}
	return cmp.Or(f.from, files.FormatOf(path))
}
