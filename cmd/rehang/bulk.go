package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
)

// A bulkChange is what rewrite and repair share: where the result goes.
type bulkChange struct {
	src                  treeSource
	output               string
	inPlace, dryRun, yes bool

	tidy           bool // write even a file whose sentences do not change, for its line ends and blank lines
	answers        *bufio.Reader
	total, changed int // sentences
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
	for _, arg := range args {
		if arg == files.Stdin && b.inPlace {
			return usagef("standard input cannot be changed in place")
		}
	}
	if len(args) == 0 && (b.inPlace || b.output != "") {
		return usagef("--in-place and -o are for files; name some")
	}
	if b.inPlace || b.output != "" || !isTerminal(os.Stdout) {
		b.src.bar = newProgress(cmd.Name())
	}
	return b.src.open(cmd, args)
}

// A revision is a sentence of a file on its way through a change.
type revision[T any] struct {
	location
	before, after *conllu.Sentence // before is nil unless this is a dry run
	changed       bool
	result        T
}

var errUnchanged = errors.New("nothing to write")

// changeFiles runs change on all cores and then, in order, settle, which may
// change the sentence further. It writes what the flags ask for.
func changeFiles[T any](cmd *cobra.Command, b *bulkChange, change func(*conllu.Sentence) (T, error), settle func(*revision[T]) error) error {
	work := func(at location, s *conllu.Sentence) (r *revision[T], _ bool, err error) {
		r = &revision[T]{location: at, after: s.Clone()}
		if r.result, err = change(r.after); b.dryRun {
			r.before = s.Clone()
		}
		r.changed = !rewrite.Same(s, r.after)
		return r, true, err
	}
	write := func(w io.Writer, paths ...string) error {
		out := conllu.NewWriter(w)
		err := mapTrees(cmd.Context(), &treeSource{paths: paths, bar: b.src.bar}, work, func(r *revision[T]) error {
			if err := settle(r); err != nil {
				return err
			}
			if b.total++; r.changed {
				b.changed++
			}
			switch {
			case !b.dryRun:
				return out.Write(r.after)
			case r.changed:
				_, err := io.WriteString(w, describeChange(r.label(), r.before, r.after))
				return err
			}
			return nil
		})
		return cmp.Or(err, out.Flush())
	}
	if !b.inPlace {
		return writeOutput(cmd, b.output, func(w io.Writer) error { return write(w, b.src.paths...) })
	}
	for _, path := range b.src.paths {
		before := b.changed
		err := files.Write(path, func(w io.Writer) error {
			if err := write(w, path); err != nil || b.changed > before || b.tidy {
				return err
			}
			return errUnchanged
		})
		if err != nil && !errors.Is(err, errUnchanged) {
			return err
		}
	}
	return nil
}

func describeChange(name string, before, after *conllu.Sentence) string {
	lines := append([]string{name + ": " + before.Text()}, campaign.Differences(before, after)...)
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
	brief, lines, hidden := !b.dryRun && isTerminal(os.Stdout), 0, 0
	err := writeOutput(cmd, "", func(w io.Writer) error {
		return b.src.project.Preview(cmd.Context(), rw, func(p campaign.Preview) error {
			if b.changed++; brief && lines > previewInTerminal {
				hidden++
				return nil
			}
			diff := describeChange(p.Name, p.Before, p.After)
			lines += strings.Count(diff, "\n")
			_, err := io.WriteString(w, diff)
			return err
		})
	})
	if err != nil {
		return err
	}
	if hidden > 0 {
		say(cmd, "... and %s more, which --dry-run lists.", report.Int(hidden))
	}
	if err := afterPreview(); err != nil {
		return err
	}
	say(cmd, "This changes %s as you see them, and the other layers by the same rules.", sentences(b.changed))
	if b.dryRun {
		return nil
	}
	if !b.yes {
		switch answer, err := b.ask(cmd, "Go ahead? [y/N]"); {
		case errors.Is(err, io.EOF):
			return errors.New("nothing was changed, as no answer came; add --yes to go ahead without one")
		case err != nil:
			return err
		case answer != 'y':
			say(cmd, "Nothing was changed.")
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
	case done.Sentences == 0 && rw.Scheme == "":
		say(cmd, "Nothing was changed.")
		return nil
	}
	say(cmd, "Changed %s, as step %d; 'rehang undo' takes it back.", sentences(done.Sentences), done.Step)
	if rw.Scheme != "" {
		say(cmd, "The project's scheme is now %s. 'rehang train' makes a model for it.", rw.Scheme)
	}
	if done.Guessed > 0 {
		say(cmd, "%s had to be guessed; 'rehang adjudicate' goes through them.", report.Count(done.Guessed, "arc"))
	}
	return nil
}

// ask returns the first letter of the answer in lower case, or 0 for an empty line.
func (b *bulkChange) ask(cmd *cobra.Command, question string) (byte, error) {
	fmt.Fprint(cmd.ErrOrStderr(), question, " ")
	ctx, answered := context.WithCancel(cmd.Context())
	var line string
	var err error
	go func() { // apart, so that Ctrl-C need not wait for Enter
		defer answered()
		line, err = b.answers.ReadString('\n')
	}()
	if <-ctx.Done(); cmd.Context().Err() != nil {
		return 0, cmd.Context().Err()
	}
	if line = strings.ToLower(strings.TrimSpace(line)); line != "" {
		return line[0], nil
	}
	if err != nil {
		say(cmd, "")
	}
	return 0, err
}
