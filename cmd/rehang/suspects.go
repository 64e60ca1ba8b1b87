package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"rehang/conllu"
	"rehang/corpus/lexicon"
	"rehang/corpus/scheme"
	"rehang/corpus/suspects"
	"rehang/editor/advice"
	"rehang/editor/plain"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
	"rehang/treebank"
)

type suspectFlags struct {
	suspects.Options
	top     int
	encoder string
	columns []string
	src     source
	report  reportFlags
}

func newSuspects() *cobra.Command {
	var f suspectFlags
	cmd := &cobra.Command{
		Use:     "suspects [FILE...]",
		GroupID: groupFiles,
		Short:   "Find likely errors in finished annotation",
		Long: `List the words whose head, label, lemma, tag or features are probably wrong,
likeliest first, each with a reason and a suggestion. With no file, it examines the
project's gold.

The evidence comes from the corpus alone: parsers that did not see the sentence,
the same words annotated otherwise elsewhere, and rare configurations.`,
		Example: `  rehang suspects --top 20 corpus.conllu
  rehang suspects --edit --column lemma,feats
  rehang suspects --no-parser --json corpus.conllu`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.top, "top", 100, "list the first `N`; 0 is all")
	flags.BoolVarP(&f.src.edit, "edit", "e", false, "visit them in the editor, where y takes a suggestion and d dismisses it for good")
	flags.StringVar(&f.src.scheme, "scheme", scheme.UD, "the editor's labels and rules, for files: `SCHEME` is ud, sd, open or a file")
	flags.BoolVar(&f.NoParser, "no-parser", false, "train no parsers: far quicker, and a little less sure")
	flags.StringSliceVar(&f.columns, "column", nil, "suspect only this `COLUMN`: head, deprel, lemma, upos or feats (may be repeated)")
	flags.BoolVar(&f.Punct, "punct", false, "also suspect punctuation")
	flags.IntVar(&f.Folds, "folds", 5, "judge each of `N` parts by models trained on the others")
	flags.TextVar(&f.Preset, "preset", parser.Quick, "how long to train the parsers: `NAME` is quick, standard or best")
	flags.StringVar(&f.encoder, "encoder", "", "give the parsers the pretrained encoder `NAME`: "+encoderNames)
	flags.Uint64Var(&f.Seed, "seed", 1, "seed `N` for the training")
	asFlag(cmd, &f.src.viewer, viewerUsage)
	f.report.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("no-parser", "encoder")
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
	cmd.MarkFlagsMutuallyExclusive("edit", "output")
	return cmd
}

// A suspectRow is a suspect as --json prints it.
type suspectRow struct {
	SentID string        `json:"sent_id"`
	File   string        `json:"file,omitempty"`
	Line   int           `json:"line,omitempty"`
	Word   int           `json:"word"`
	Form   string        `json:"form"`
	Column conllu.Column `json:"column"`
	suspectCells
	Suggestion suspectCells        `json:"suggestion"`
	Score      float64             `json:"score"`
	Reason     string              `json:"reason"`
	Evidence   []suspects.Evidence `json:"evidence"`
}

type suspectCells struct {
	Head   int    `json:"head"`
	Deprel string `json:"deprel"`
	*lexicon.Analysis
}

func cellsOf(w *conllu.Word) suspectCells {
	return suspectCells{w.Head, w.Deprel, new(lexicon.AnalysisOf(w))}
}

// describeSuspect returns what a word has, and what is suggested, in words.
func describeSuspect(sentence *conllu.Sentence, s suspects.Suspect) (now, better string) {
	w := sentence.Word(s.Word)
	if !s.IsArc() {
		return s.Change(w)
	}
	return advice.Describe(sentence, w.Head, w.Deprel), advice.Describe(sentence, s.Head, s.Deprel)
}

// suspectInput is the sentences to examine, and where each is from.
type suspectInput struct {
	sentences []*conllu.Sentence
	places    []treebank.Place
	dismissed suspects.Dismissals
}

func (f *suspectFlags) run(cmd *cobra.Command, paths []string) error {
	if f.top < 0 || f.Folds < 2 || f.Folds > 100 {
		return usagef("--top takes 0 or more, and --folds from 2 to 100")
	}
	for _, name := range f.columns {
		var column conllu.Column
		if column.UnmarshalText([]byte(name)) != nil || !slices.Contains(suspects.Columns, column) {
			return usagef("--column takes head, deprel, lemma, upos or feats, not %q", name)
		}
		f.Columns = append(f.Columns, column)
	}
	if f.src.edit && (!isTerminal(os.Stdout) || slices.Contains(paths, files.Stdin)) {
		return usagef("--edit needs a terminal, and files or a project")
	}
	if err := f.src.open(cmd, paths); err != nil {
		return err
	}
	if _, err := f.src.loadScheme(); err != nil { // before the training, and not after
		return err
	}
	f.src.gold = f.src.project != nil
	in, err := abandonable(cmd, func() (suspectInput, error) { return f.read(cmd.Context()) })
	if err != nil {
		return err
	}
	if f.Encoder, err = obtainEncoder(cmd, f.encoder); err != nil {
		return err
	}
	found, err := f.find(cmd, in)
	if err != nil {
		return err
	}
	if !f.src.edit || len(found) == 0 {
		return f.print(cmd, in, found)
	}
	hits, places := make([]treebank.Hit, len(found)), make([]treebank.Place, len(found))
	for i, s := range found {
		sentence := in.sentences[s.Sentence]
		_, better := describeSuspect(sentence, s)
		places[i], hits[i] = in.places[s.Sentence], treebank.Hit{
			Word: s.Word, Reason: s.Reason, Suspect: true, Doubted: s.Doubted(sentence.Word(s.Word)), Fix: s.Fix(sentence), Proposal: better,
		}
	}
	return f.src.visit(cmd, "suspects", hits, places)
}

func (f *suspectFlags) read(ctx context.Context) (in suspectInput, err error) {
	notes, err := f.notes()
	if err != nil {
		return in, err
	}
	err = treebank.Each(ctx, &f.src, func(at treebank.Place, s *conllu.Sentence) error {
		for _, n := range notes[treebank.Place{File: at.File, Line: at.Line, ID: at.ID}] {
			if n.Kind == treebank.Dismiss {
				in.dismissed = append(in.dismissed, suspects.Dismissal{Sentence: len(in.sentences), Word: n.Word, Form: n.Form, Doubted: n.Label})
			}
		}
		in.sentences, in.places = append(in.sentences, s), append(in.places, at)
		return nil
	})
	return in, err
}

// notes returns the notes on the source's sentences, by file and line or by ID.
func (f *suspectFlags) notes() (map[treebank.Place][]treebank.Note, error) {
	notes := map[treebank.Place][]treebank.Note{}
	if f.src.project != nil {
		remarks, err := f.src.project.Remarks(f.src.viewer, treebank.Dismiss)
		for _, r := range remarks {
			at := treebank.Place{ID: r.ID}
			notes[at] = append(notes[at], r.Note)
		}
		return notes, err
	}
	for _, path := range f.src.files {
		if path == files.Stdin {
			continue
		}
		byLine, err := plain.Notes(path, stateDir())
		if err != nil {
			return nil, err
		}
		for line, its := range byLine {
			notes[treebank.Place{File: path, Line: line}] = its
		}
	}
	return notes, nil
}

// fewWords is the size below which the models have too little to go by.
const fewWords = 5000

func (f *suspectFlags) find(cmd *cobra.Command, in suspectInput) ([]suspects.Suspect, error) {
	bar := new(stagedProgress)
	f.Encoding = func(share float64) { bar.update("encoding", share, "") }
	f.Progress = func(share float64) { bar.update("cross-validating", share, "") }
	r, err := suspects.Find(cmd.Context(), in.sentences, f.Options)
	bar.clear()
	if err != nil {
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
			SentID: sentence.ID(), Word: s.Word, Form: w.Form, Column: s.Column, suspectCells: cellsOf(w),
			Suggestion: cellsOf(s.Suggested()), Score: s.Score, Reason: s.Reason, Evidence: s.Evidence,
		}
		if s.IsArc() {
			rows[i].Suggestion.Analysis = nil
		}
		place := sentence.ID()
		if file := in.places[s.Sentence].File; file != "" {
			rows[i].File, rows[i].Line = file, sentence.LineOf(conllu.NodeID{Word: s.Word})
			place = fmt.Sprintf("%s:%d: %s", rows[i].File, rows[i].Line, place)
		}
		text := report.ExcerptAt(forms(sentence), s.Word, 6).Text()
		now, better := describeSuspect(sentence, s)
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
