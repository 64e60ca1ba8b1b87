package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/guidelines"
	"rehang/campaign/reports"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/treebank"
)

// A bulkChange is what rewrite and repair share: where the result goes.
type bulkChange struct {
	src                  source
	output               string
	inPlace, dryRun, yes bool

	pass    rewrite.Pass // of a project, it has only the count
	answers *bufio.Reader
}

func (b *bulkChange) flags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&b.inPlace, "in-place", false, "replace each file that changes, atomically")
	flags.BoolVar(&b.dryRun, "dry-run", false, "list what would change, and change nothing")
	flags.BoolVarP(&b.yes, "yes", "y", false, "in a project, do not ask before changing it")
	outputFlag(cmd, &b.output)
	asFlag(cmd, &b.src.viewer, "in a project, act as `NAME`, if that is not your login name")
	cmd.MarkFlagsMutuallyExclusive("in-place", "output", "dry-run")
}

func (b *bulkChange) open(cmd *cobra.Command, args []string) error {
	b.answers = bufio.NewReader(cmd.InOrStdin())
	if b.inPlace && slices.Contains(args, files.Stdin) {
		return console.Usagef("standard input cannot be changed in place")
	}
	if len(args) == 0 && (b.inPlace || b.output != "") {
		return console.Usagef("--in-place and -o are for files; name some")
	}
	if b.inPlace || b.output != "" || !console.IsTerminal(os.Stdout) {
		b.src.bar = progress.New(cmd.Name())
	}
	return b.src.open(cmd, args)
}

// changeFiles makes the pass, and writes what the flags ask for.
func (b *bulkChange) changeFiles(cmd *cobra.Command, tidy bool) error {
	b.pass.Progress = b.src.showProgress
	defer b.src.clearProgress()
	if b.inPlace {
		return b.pass.InPlace(cmd.Context(), b.src.files, tidy)
	}
	return writeOutput(cmd, b.output, func(w io.Writer) error {
		if !b.dryRun {
			return b.pass.Write(cmd.Context(), b.src.files, w)
		}
		return b.pass.Preview(cmd.Context(), b.src.files, func(at treebank.Place, before, after *conllu.Sentence) error {
			_, err := io.WriteString(w, describeChange(at.Label(), before, after))
			return err
		})
	})
}

func describeChange(name string, before, after *conllu.Sentence) string {
	lines := append([]string{name + ": " + before.Text()}, reports.Differences(before, after)...)
	for i, line := range lines {
		lines[i] = report.Safe(line)
	}
	return strings.Join(lines, "\n  ") + "\n"
}

// previewInTerminal is about how many lines of a diff are shown before the question.
const previewInTerminal = 40

// changeProject shows what a rewrite would do, asks, and does it.
func (b *bulkChange) changeProject(cmd *cobra.Command, rw campaign.Rewrite, afterPreview func() error) error {
	rw.Author = b.src.viewer
	brief, lines, hidden, broken := !b.dryRun && console.IsTerminal(os.Stdout), 0, 0, 0
	err := writeOutput(cmd, "", func(w io.Writer) error {
		return b.src.project.Preview(cmd.Context(), rw, func(p campaign.Preview) error {
			b.pass.Changed++
			if p.Breaks != "" {
				broken++
			}
			if brief && lines > previewInTerminal {
				hidden++
				return nil
			}
			b.src.show(treebank.Place{ID: p.ID})
			diff := describeChange(p.Name, p.Before, p.After)
			if p.Breaks != "" {
				diff += "  ! " + report.Safe(p.Breaks) + "\n"
			}
			lines += strings.Count(diff, "\n")
			_, err := io.WriteString(w, diff)
			return err
		})
	})
	b.src.witness()
	if err != nil {
		return err
	}
	if hidden > 0 {
		console.Say(cmd, "... and %s more, which --dry-run lists.", report.Int(hidden))
	}
	if broken > 0 {
		console.Say(cmd, "Gold that would then break a rule: %s, marked with !.", sentences(broken))
	}
	if err := afterPreview(); err != nil {
		return err
	}
	console.Say(cmd, "This changes %s as you see them, and the other layers by the same rules.", sentences(b.pass.Changed))
	consequences, err := reports.Foresee(cmd.Context(), b.src.project, rw)
	for _, line := range consequences {
		console.Say(cmd, "%s", line)
	}
	if b.dryRun || err != nil {
		return err
	}
	if !b.yes {
		switch answer, err := console.Ask(cmd, b.answers, "Go ahead? [y/N]"); {
		case errors.Is(err, io.EOF):
			return errors.New("nothing was changed, as no answer came; add --yes to go ahead without one")
		case err != nil:
			return err
		case answer != 'y':
			console.Say(cmd, "Nothing was changed.")
			return nil
		}
	}
	return b.commit(cmd, rw)
}

func (b *bulkChange) commit(cmd *cobra.Command, rw campaign.Rewrite) error {
	done, err := b.src.project.Rewrite(cmd.Context(), rw)
	switch {
	case err != nil:
		return err
	case done.Step == 0:
		console.Say(cmd, "Nothing was changed.")
		return nil
	}
	console.Say(cmd, "Changed %s, as step %d; 'rehang undo' takes it back.", sentences(done.Sentences), done.Step)
	if done.Lasts && rw.Scheme == "" {
		console.Say(cmd, "Trees that come in later pass through these rules too; 'rehang standard %d --one-off' stops that.", done.Step)
	}
	if rw.Scheme != "" {
		console.Say(cmd, "The project's scheme is now %s. 'rehang train' makes a model for it.", rw.Scheme)
	}
	if done.Guessed > 0 {
		console.Say(cmd, "%s had to be guessed; 'rehang adjudicate' goes through them.", report.Count(done.Guessed, "arc"))
	}
	stale, err := guidelines.Book{Project: b.src.project, Name: rw.Author}.ToReview()
	if len(stale) > 0 && done.Lasts {
		console.Say(cmd, "To review: %s. Next: rehang rulings --review", report.Count(len(stale), "ruling"))
	}
	return err
}
