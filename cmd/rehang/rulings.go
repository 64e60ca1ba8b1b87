package main

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/guidelines"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/screens"
	"rehang/corpus/ruling"
	"rehang/editor"
	"rehang/internal/report"
	"rehang/treebank"
)

// onBook gives cmd --as, and a RunE that works on the project's rulings.
func onBook(cmd *cobra.Command, run func(b guidelines.Book, args []string) error) *cobra.Command {
	var name string
	asFlag(cmd, &name, "act as `NAME`, if that is not your login name")
	cmd.RunE = onProject(func(_ *cobra.Command, p *campaign.Project, args []string) error {
		return run(guidelines.Book{Project: p, Name: name}, args)
	})
	return cmd
}

func newRulings() *cobra.Command {
	var out reportFlags
	var all, review bool
	cmd := &cobra.Command{
		Use:     "rulings [NUMBER]",
		GroupID: groupProject,
		Short:   "List, add, change and withdraw rulings, and check the gold against them",
		Long: `List the project's rulings, or show one with its history and the sentence that
prompted it. A ruling covers the words that have its form or match its pattern, and
says that they take its label. Annotators see it at those words.`,
		Example: "  rehang rulings\n  rehang rulings --review",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list withdrawn ones too")
	cmd.Flags().BoolVar(&review, "review", false, "list only those that a change of standard has queued for review")
	cmd.MarkFlagsMutuallyExclusive("all", "review")
	out.add(cmd)
	cmd.AddCommand(newAddRuling(), newEditRuling(), newCheckRulings(),
		newAmendRulings("keep", "Accept rulings as a change of standard has left them", "stands", func(*treebank.Ruling) {}),
		newAmendRulings("withdraw", "Put rulings out of force", "is withdrawn", func(r *treebank.Ruling) { r.Withdrawn = true }),
		newAmendRulings("restore", "Put withdrawn rulings back in force", "is in force", func(r *treebank.Ruling) { r.Withdrawn = false }))
	return onBook(cmd, func(b guidelines.Book, args []string) error {
		if len(args) == 1 {
			return showRuling(cmd, b, args[0], out.json)
		}
		read := b.InForce
		if all {
			read = b.All
		} else if review {
			read = b.ToReview
		}
		listed, err := read()
		if err != nil {
			return err
		}
		text, table := guidelines.List(listed)
		return out.printAs(cmd, text, table, guidelines.Records(listed))
	})
}

func rulingNumber(arg string) (int, error) {
	n, err := strconv.Atoi(arg)
	if err != nil || n < 1 {
		return 0, console.Usagef("%q is not the number of a ruling", arg)
	}
	return n, nil
}

func showRuling(cmd *cobra.Command, b guidelines.Book, arg string, asJSON bool) error {
	n, err := rulingNumber(arg)
	if err != nil {
		return err
	}
	r, earlier, err := b.Wordings(n)
	if err != nil {
		return err
	}
	b.Witness([]treebank.Hit{{ID: r.Sentence}})
	return writeOutput(cmd, "", func(w io.Writer) error {
		if asJSON {
			return report.JSON(w, guidelines.Records([]treebank.Ruling{r})[0])
		}
		_, err := io.WriteString(w, guidelines.Describe(r, earlier))
		return err
	})
}

// rulingFlags adds the flags that say what a ruling is about. The result sets those that were given.
func rulingFlags(cmd *cobra.Command) func(*treebank.Ruling) {
	flags := cmd.Flags()
	flags.String("label", "", "the `LABEL` that it is filed under, and that the words it covers take")
	flags.String("form", "", "it covers the words with this `FORM`, in any case")
	flags.String("pattern", "", "it covers the words that match a Grew `REQUEST` or a shorthand")
	flags.String("node", "", "the `NAME` of the pattern's node that is the word")
	flags.String("against", "", "whatever matches this `REQUEST` contradicts it")
	return func(r *treebank.Ruling) {
		for name, field := range map[string]*string{"label": &r.Label, "form": &r.Form, "pattern": &r.Pattern, "node": &r.Node, "against": &r.Against} {
			if flags.Changed(name) {
				*field = strings.TrimSpace(flags.Lookup(name).Value.String())
			}
		}
	}
}

func newAddRuling() *cobra.Command {
	var r treebank.Ruling
	var sentence string
	cmd := &cobra.Command{
		Use:   "add TEXT",
		Short: "Make a ruling",
		Example: `  rehang rulings add --form please --label discourse 'Not an adverb.'
  rehang rulings add --against 'deprel=cop lemma!=be' 'Only "be" is a copula.'`,
		Args: cobra.ExactArgs(1),
	}
	fill := rulingFlags(cmd)
	cmd.Flags().StringVar(&sentence, "sentence", "", "the `SENT_ID` of the sentence that prompted it")
	cmd.Flags().IntVar(&r.Word, "word", 0, "the `NUMBER` of the word in that sentence")
	return onBook(cmd, func(b guidelines.Book, args []string) error {
		r.Text = strings.TrimSpace(args[0])
		fill(&r)
		made, err := b.Add(r, sentence)
		return sayRuling(cmd, b, made, "is made", err)
	})
}

func newEditRuling() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "edit NUMBER [TEXT]",
		Short:   "Reword a ruling, or change what it is about",
		Long:    "Reword a ruling, or change what it is about. An empty value removes a part. The former\nwording is kept in its history.",
		Example: `  rehang rulings edit 1 --pattern 'form=please upos=INTJ' 'Not an adverb, even mid-clause.'`,
		Args:    cobra.RangeArgs(1, 2),
	}
	fill := rulingFlags(cmd)
	return onBook(cmd, func(b guidelines.Book, args []string) error {
		n, err := rulingNumber(args[0])
		if err != nil {
			return err
		} else if len(args) == 1 && !slices.ContainsFunc([]string{"label", "form", "pattern", "node", "against"}, cmd.Flags().Changed) {
			return console.Usagef("give the new text, or a flag for what is to change")
		}
		now, err := b.Amend(n, func(r *treebank.Ruling) {
			if fill(r); len(args) == 2 {
				r.Text = strings.TrimSpace(args[1])
			}
		})
		return sayRuling(cmd, b, now, "is changed", err)
	})
}

// sayRuling says what was done to a ruling, unless it failed, and how the gold stands to it.
func sayRuling(cmd *cobra.Command, b guidelines.Book, r treebank.Ruling, done string, err error) error {
	if err != nil {
		return err
	}
	console.Say(cmd, "Ruling %d, on %s, %s.", r.Number, r.Subject(), done)
	if r.Withdrawn {
		return nil
	}
	if ruling.MissesExample(r) {
		console.Say(cmd, "It does not cover the word that prompted it.")
	}
	found, err := b.Check(cmd.Context(), []treebank.Ruling{r})
	if len(found) > 0 {
		console.Say(cmd, "The gold contradicts it in %s. Next: rehang rulings check %d", report.Count(len(found), "word"), r.Number)
	}
	return err
}

func newAmendRulings(verb, short, done string, change func(*treebank.Ruling)) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NUMBER...", Short: short, Example: "  rehang rulings " + verb + " 1", Args: cobra.MinimumNArgs(1)}
	return onBook(cmd, func(b guidelines.Book, args []string) error {
		named, err := namedRulings(b, args)
		for i := 0; i < len(named) && err == nil; i++ {
			named[i], err = b.Amend(named[i].Number, change)
			err = sayRuling(cmd, b, named[i], done, err)
		}
		return err
	})
}

// namedRulings returns the rulings with some numbers or, given none, all that are in force.
func namedRulings(b guidelines.Book, args []string) (named []treebank.Ruling, _ error) {
	if len(args) == 0 {
		return b.InForce()
	}
	for i, arg := range args {
		n, err := rulingNumber(arg)
		if err != nil {
			return nil, err
		}
		r, _, err := b.Wordings(n)
		if err != nil {
			return nil, err
		} else if slices.Index(args, arg) == i {
			named = append(named, r)
		}
	}
	return named, nil
}

func newCheckRulings() *cobra.Command {
	var out reportFlags
	var edit bool
	cmd := &cobra.Command{
		Use:   "check [NUMBER...]",
		Short: "Find the gold that contradicts the rulings",
		Long: `Find the words of the gold that a ruling covers and that have another label, and those
that its --against matches. The status is 1 if there are any.`,
		Example: "  rehang rulings check\n  rehang rulings check --edit",
	}
	out.add(cmd)
	cmd.Flags().BoolVar(&edit, "edit", false, "go through them in adjudication")
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
	return onBook(cmd, func(b guidelines.Book, args []string) error {
		checked, err := namedRulings(b, args)
		if err != nil {
			return err
		}
		found, err := b.Check(cmd.Context(), checked)
		if err != nil {
			return err
		} else if edit && len(found) > 0 {
			opts := editor.Options{Name: b.Name, Role: editor.Adjudicating, Scheme: b.Project.Scheme, Title: "against the rulings", Hits: guidelines.Hits(checked, found)}
			return screens.EditProject(cmd, b.Project, opts)
		}
		b.Witness(guidelines.Hits(checked, found))
		if err := out.print(cmd, guidelines.Contradictions(checked, found), found); err != nil || len(found) == 0 {
			return err
		}
		return errReported
	})
}
