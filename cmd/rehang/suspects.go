package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/corpus/suspects"
	"rehang/editor"
	"rehang/editor/plain"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
)

type suspectFlags struct {
	suspects.Options
	top    int
	as     string
	edit   bool
	scheme string
	report reportFlags
}

func newSuspects() *cobra.Command {
	var f suspectFlags
	cmd := &cobra.Command{
		Use:     "suspects [FILE...]",
		GroupID: groupFiles,
		Short:   "Find likely errors in finished annotation",
		Long: `List the words whose head or label is probably wrong, likeliest first, each with
a reason and a suggestion. With no file, it examines the project's gold.

The evidence comes from the corpus alone: parsers that did not see the sentence,
the same words annotated otherwise elsewhere, and rare configurations.`,
		Example: `  rehang suspects --top 20 corpus.conllu
  rehang suspects --edit
  rehang suspects --no-parser --json corpus.conllu`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.top, "top", 100, "list the first `N`; 0 is all")
	flags.BoolVarP(&f.edit, "edit", "e", false, "visit them in the editor, where y takes a suggestion and d dismisses it for good")
	flags.StringVar(&f.scheme, "scheme", scheme.UD, "the editor's labels and rules, for files: `SCHEME` is ud, sd, open or a file")
	flags.BoolVar(&f.NoParser, "no-parser", false, "train no parsers: ten times quicker, and a little less sure")
	flags.BoolVar(&f.Punct, "punct", false, "also suspect punctuation")
	flags.IntVar(&f.Folds, "folds", 5, "judge each of `N` parts by models trained on the others")
	flags.TextVar(&f.Preset, "preset", parser.Quick, "how long to train the parsers: `NAME` is quick, standard or best")
	flags.Uint64Var(&f.Seed, "seed", 1, "seed `N` for the training")
	asFlag(cmd, &f.as, viewerUsage)
	f.report.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
	cmd.MarkFlagsMutuallyExclusive("edit", "output")
	return cmd
}

// A suspectRow is a suspect as --json prints it.
type suspectRow struct {
	SentID     string              `json:"sent_id"`
	File       string              `json:"file,omitempty"`
	Line       int                 `json:"line,omitempty"`
	Word       int                 `json:"word"`
	Form       string              `json:"form"`
	Head       int                 `json:"head"`
	Deprel     string              `json:"deprel"`
	Suggestion suggestion          `json:"suggestion"`
	Score      float64             `json:"score"`
	Reason     string              `json:"reason"`
	Evidence   []suspects.Evidence `json:"evidence"`
}

type suggestion struct {
	Head   int    `json:"head"`
	Deprel string `json:"deprel"`
}

// suspectInput is the sentences to examine, and where each is from.
type suspectInput struct {
	sentences []*conllu.Sentence
	files     []string // nil for a project
	ids       []editor.ID
	dismissed suspects.Dismissals
	edit      func(editor.Options) error
}

func (f *suspectFlags) run(cmd *cobra.Command, paths []string) error {
	if f.top < 0 || f.Folds < 2 || f.Folds > 100 {
		return usagef("--top takes 0 or more, and --folds from 2 to 100")
	}
	if f.edit && (!isTerminal(os.Stdout) || slices.Contains(paths, files.Stdin)) {
		return usagef("--edit needs a terminal, and files or a project")
	}
	read := f.readFiles
	if len(paths) == 0 {
		read = f.readProject
	}
	in, err := abandonable(cmd, func() (suspectInput, error) { return read(cmd, paths) })
	if err != nil {
		return err
	}
	found, err := f.find(cmd, in)
	if err != nil {
		return err
	}
	if !f.edit || len(found) == 0 {
		return f.print(cmd, in, found)
	}
	opts := editor.Options{Title: "suspects"}
	for _, s := range found {
		sentence := in.sentences[s.Sentence]
		opts.Hits = append(opts.Hits, editor.Hit{
			ID: in.ids[s.Sentence], Word: s.Word, Reason: s.Reason, Suspect: true,
			Fix: s.Fix(sentence), Proposal: editor.Describe(sentence, s.Head, s.Deprel),
		})
	}
	return in.edit(opts)
}

// dismiss records those of a sentence's notes that are dismissals.
func (in *suspectInput) dismiss(sentence int, notes ...editor.Note) {
	for _, n := range notes {
		if n.Kind == editor.Dismiss {
			in.dismissed = append(in.dismissed, suspects.Dismissal{Sentence: sentence, Word: n.Word, Form: n.Form, Deprel: n.Label})
		}
	}
}

func (f *suspectFlags) readFiles(cmd *cobra.Command, paths []string) (in suspectInput, err error) {
	if err := onlyInProject(cmd, "as"); err != nil {
		return in, err
	}
	if paths, err = files.Expand(paths, files.CoNLLU); err != nil {
		return in, err
	}
	labels, err := scheme.Load(f.scheme)
	if err != nil {
		return in, err
	}
	in.edit = func(opts editor.Options) error {
		opts.Scheme = labels
		return editFiles(cmd, paths, "", opts)
	}
	for _, path := range paths {
		first := len(in.sentences)
		for s, err := range files.Sentences(path) {
			if err != nil {
				return in, err
			}
			in.sentences, in.files = append(in.sentences, s), append(in.files, files.Name(path))
			in.ids = append(in.ids, editor.ID(len(in.sentences)))
		}
		if path == files.Stdin {
			continue
		}
		notes, err := plain.Notes(path, stateDir())
		if err != nil {
			return in, err
		}
		for i, its := range notes {
			in.dismiss(first+i, its...)
		}
	}
	return in, nil
}

func (f *suspectFlags) readProject(cmd *cobra.Command, _ []string) (in suspectInput, err error) {
	p, err := campaign.Open(".")
	if err != nil {
		return in, err
	}
	in.edit = func(opts editor.Options) error {
		opts.Name, opts.Role = f.as, editor.Adjudicating
		return editProject(cmd, p, opts)
	}
	index := make(map[editor.ID]int)
	err = p.Trees(cmd.Context(), f.as, func(t editor.Tree) error {
		if t.Gold {
			index[t.ID] = len(in.ids)
			in.sentences, in.ids = append(in.sentences, t.Sentence), append(in.ids, t.ID)
		}
		return nil
	})
	if err != nil {
		return in, err
	}
	notes, err := p.Remarks(f.as, editor.Dismiss)
	for _, n := range notes {
		if i, ok := index[n.ID]; ok {
			in.dismiss(i, n.Note)
		}
	}
	return in, err
}

// fewWords is the size below which the models have too little to go by.
const fewWords = 5000

func (f *suspectFlags) find(cmd *cobra.Command, in suspectInput) ([]suspects.Suspect, error) {
	bar := newProgress("cross-validating")
	f.Progress = func(share float64) { bar.update(share, "") }
	r, err := suspects.Find(cmd.Context(), in.sentences, f.Options)
	if bar.clear(); err != nil {
		return nil, err
	}
	if r.Skipped > 0 {
		say(cmd, "passed over %s that are not trees or are too long; 'rehang validate' lists faults", sentences(r.Skipped))
	}
	if r.Words < fewWords {
		say(cmd, "with only %s to learn from, many of these will be false alarms", report.Count(r.Words, "word"))
	}
	found := in.dismissed.Filter(r.Suspects, in.sentences)
	if n := len(r.Suspects) - len(found); n > 0 {
		say(cmd, "left out %s dismissed earlier", report.Count(n, "suspect"))
	}
	if f.top > 0 {
		found = found[:min(len(found), f.top)]
	}
	return found, nil
}

func (f *suspectFlags) print(cmd *cobra.Command, in suspectInput, found []suspects.Suspect) error {
	rows := make([]suspectRow, len(found))
	page := &report.Report{Title: "Likely annotation errors"}
	table := report.NewTable("Suspects", "Sentence", "Word", "Text", "Now", "Suggested", "Reason", "Score")
	list := report.NewTable("")
	for i, s := range found {
		sentence := in.sentences[s.Sentence]
		w := sentence.Word(s.Word)
		rows[i] = suspectRow{
			SentID: sentence.ID(), Word: s.Word, Form: w.Form, Head: w.Head, Deprel: w.Deprel,
			Suggestion: suggestion{s.Head, s.Deprel}, Score: s.Score, Reason: s.Reason, Evidence: s.Evidence,
		}
		place := sentence.ID()
		if in.files != nil {
			rows[i].File, rows[i].Line = in.files[s.Sentence], sentence.LineOf(conllu.NodeID{Word: s.Word})
			place = fmt.Sprintf("%s:%d: %s", rows[i].File, rows[i].Line, place)
		}
		text := report.ExcerptAt(forms(sentence), s.Word, 6).Text()
		now, better := editor.Describe(sentence, w.Head, w.Deprel), editor.Describe(sentence, s.Head, s.Deprel)
		table.Add(place, s.Word, text, now, better, s.Reason, s.Score)
		list.Add(strconv.Itoa(i+1)+".", place)
		list.Add(nil, text)
		list.Add(nil, now+" → "+better)
		list.Add(nil, s.Reason)
		list.Add()
	}
	page.Table(table)
	if len(found) == 0 {
		say(cmd, "no suspects")
	}
	return f.report.printAs(cmd, list, page, rows)
}

func forms(s *conllu.Sentence) []string {
	forms := make([]string, len(s.Words))
	for i := range s.Words {
		forms[i] = s.Words[i].Form
	}
	return forms
}
