package main

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign/training"
	"rehang/conllu"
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
}

func newParse() *cobra.Command {
	var flags parseFlags
	cmd := &cobra.Command{
		Use:     "parse [FILE...]",
		GroupID: groupFiles,
		Short:   "Tag and parse files, or the project's untouched sentences",
		Long: `Predict lemmas, tags and trees from the word forms alone, and write CoNLL-U.
Comments, multiword tokens and MISC are kept; any earlier analysis is dropped.
Plain text (.txt, or --from text) is first cut into sentences and words; a blank
line ends a paragraph.

The model is the project's if there is one, and otherwise the built-in English one.
Two more are built in, and download their encoder when first named: english-large
is more accurate and slower, and multilingual parses about a hundred languages in
Universal Dependencies, roughly.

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
			if len(args) == 0 {
				return parseProject(cmd, flags)
			}
			return parseFiles(cmd, args, flags)
		},
	}
	f := cmd.Flags()
	f.StringVar(&flags.model, "model", "", "parse with `MODEL`: "+modelNames)
	f.StringVar(&flags.encoder, "encoder", "", "the weights of the model's encoder have moved to the folder `DIR`")
	f.Var(&flags.from, "from", "read every file as conllu or text, whatever its name")
	f.BoolVar(&flags.lines, "lines", false, "plain text has one sentence a line")
	f.BoolVar(&flags.keepTags, "keep-tags", false, "keep the lemmas, tags and features that are given")
	f.BoolVar(&flags.replace, "replace", false, "in a project: also replace imported and converted trees, keeping their tags")
	f.BoolVar(&flags.fill, "fill", false, "predict only what is unset, in keeping with what is set")
	cmd.MarkFlagsMutuallyExclusive("fill", "keep-tags")
	cmd.MarkFlagsMutuallyExclusive("fill", "replace")
	outputFlag(cmd, &flags.output)
	return cmd
}

func parseFiles(cmd *cobra.Command, args []string, flags parseFlags) error {
	if flags.replace {
		return usagef("--replace is for a project, and takes no files")
	}
	paths, err := files.Expand(args, files.CoNLLU)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if flags.formatOf(path) == files.Penn {
			return usagef("%s holds Penn trees: 'rehang convert' makes CoNLL-U of them", files.Name(path))
		}
	}
	model, err := chooseModel(cmd, flags)
	if err != nil {
		return err
	}
	input := parsable(paths, func(path string) iter.Seq2[*conllu.Sentence, error] {
		if flags.formatOf(path) == files.Text {
			return textSentences(path, parser.TextOptions{Model: model, Lines: flags.lines})
		}
		return files.Sentences(path)
	})
	opts := parser.ParseOptions{KeepTags: flags.keepTags, Fill: flags.fill, Rules: rulesOf(model)}
	debug.SetGCPercent(50) // the heap is mostly matrices, which cost the collector nothing
	bar := newProgress("parsing")
	defer bar.clear()
	return writeOutput(cmd, flags.output, func(out io.Writer) error {
		w, sentences := conllu.NewWriter(out), 0
		for s, err := range model.ParseStream(cmd.Context(), input, opts) {
			if err != nil {
				return errors.Join(err, w.Flush())
			}
			if err := w.Write(s); err != nil {
				return err
			}
			// A bar would garble output that goes to the same terminal.
			sentences++
			if sentences%16 == 0 && (flags.output != "" || !isTerminal(os.Stdout)) {
				bar.update(-1, report.Count(sentences, "sentence"))
			}
		}
		return w.Flush()
	})
}

// rulesOf returns the rules that a model keeps on files.
func rulesOf(model *parser.Model) parser.Rules { return scheme.RulesFor(model.Labels(), model.Tags()) }

func (f parseFlags) formatOf(path string) files.Format {
	if f.lines {
		return cmp.Or(f.from, files.FormatOf(path), files.Text)
	}
	return cmp.Or(f.from, files.FormatOf(path))
}

// chooseModel returns the named model, or else the project's, or else the built-in English one.
func chooseModel(cmd *cobra.Command, flags parseFlags) (*parser.Model, error) {
	if flags.model != "" {
		return obtainModel(cmd, flags.model, flags.encoder)
	}
	if model, err := projectModel(cmd, flags.encoder); model != nil || err != nil {
		return model, err
	}
	say(cmd, "Using the built-in model, for English in Universal Dependencies. --model names another.")
	return obtainModel(cmd, training.English.Name, flags.encoder)
}

// textSentences yields the sentences of a plain text file, numbered after its name.
func textSentences(path string, opts parser.TextOptions) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		f, err := files.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer f.Close() //nolint:errcheck // it was only read
		opts.IDPrefix = strings.Join(strings.Fields(files.Stem(path)), "_") + "-"
		if path == files.Stdin {
			opts.IDPrefix = "s"
		}
		parser.ReadText(f, files.Name(path), opts)(yield)
	}
}
