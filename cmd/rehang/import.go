package main

import (
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/internal/report"
)

func newImport() *cobra.Command {
	var opts exchange.Options
	var isNew bool
	cmd := &cobra.Command{
		Use:     "import FILE...",
		GroupID: groupProject,
		Short:   "Take in text to annotate, someone's finished work, or gold",
		Long: `Take in CoNLL-U, CoNLL-U Plus and CoNLL-X as they are, Penn trees (.ptb, .mrg,
.tree) through the converter, and plain text (.txt, .md) through the parser.

Sentences go to the auto layer, for annotators to correct. With --as or --gold
the trees are matched to the project's sentences instead. A file that is in already
adds nothing; if it has changed, it is merged into the layer that it went to. A file
with several people's trees of a sentence (# user_id) gives each their own.

Trees pass through those of the project's lasting rewrites that they have missed; see
'rehang standard'. Bad input imports nothing. 'rehang undo' takes an import back.`,
		Example: `  rehang import parsed.conllu
  rehang import notes.txt
  rehang import --as ann ann-offline.conllu
  rehang import --gold --add train.conllu`,
		Args: cobra.MinimumNArgs(1),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, paths []string) error {
			if cmd.Flags().Changed("as") {
				if err := p.Admit(opts.As, isNew); err != nil {
					return err
				}
			} else if !opts.Gold && (opts.Add || opts.Force) {
				return console.Usagef("--add and --force go with --as or --gold")
			}
			bar := progress.New("importing")
			opts.Author, opts.Progress = login.Name(), func(n int) { bar.Update(-1, sentences(n)) }
			opts.Model = models.ForImport(cmd, p)
			result, err := exchange.Import(cmd.Context(), p, paths, opts)
			bar.Clear()
			if err != nil {
				return err
			}
			propose := len(result.Treeless) > 0 && !opts.Gold && opts.As == "" && training.ProposesAtImport(cmd.Context(), p)
			if propose {
				result.Treeless = nil
			}
			if err := reportImport(cmd, p, result); err != nil || !propose {
				return err
			}
			return parseProject(cmd, parseFlags{})
		}),
	}
	f := cmd.Flags()
	f.StringVar(&opts.As, "as", "", "the trees are `NAME`'s finished work")
	f.BoolVar(&opts.Gold, "gold", false, "the trees are gold")
	f.BoolVar(&opts.Add, "add", false, "with --as or --gold: add the sentences that match none in the project")
	f.BoolVar(&opts.Force, "force", false, "with --as or --gold: replace work in the project that may be newer")
	f.Var(&opts.From, "from", "read every file as conllu, penn, text or markdown, whatever its name")
	f.Var(&opts.Rewrites, "rewrites", "which of the project's rewrites CoNLL files pass through: missed (the default), all or none")
	f.BoolVar(&opts.Lines, "lines", false, "plain text has one sentence a line")
	newFlag(cmd, &isNew)
	cmd.MarkFlagsMutuallyExclusive("as", "gold")
	return cmd
}

func reportImport(cmd *cobra.Command, p *campaign.Project, r *exchange.Result) error {
	listWarnings(cmd, r.Flawed, "Kept %s with flaws. What is not a tree cannot become gold until it is mended.")
	listWarnings(cmd, r.Notices, "Look over %s.")
	listWarnings(cmd, r.LeftAlone, "Left %s alone.")
	listWarnings(cmd, r.Unmatched, "Left out %s that the project does not have; --add takes them in.")
	for _, warning := range r.OnFiles {
		console.Say(cmd, "%s", warning)
	}
	for _, name := range r.Already {
		console.Say(cmd, "%s is in the project already, unchanged.", name)
	}
	for _, passage := range r.Passages {
		console.Say(cmd, "%s", passage)
	}
	if r.Model != "" {
		console.Say(cmd, "Parsed with the %s model.", r.Model)
	}
	layer := strings.Join(r.Layers, ", ") + " layer"
	if len(r.Layers) > 1 {
		layer += "s"
	}
	if r.Added.Sentences > 0 || r.Step == 0 && len(r.Already)+r.Unchanged+len(r.Unmatched)+len(r.LeftAlone) == 0 {
		console.Say(cmd, "Added %s (%s) to the %s.", sentences(r.Added.Sentences), report.Count(r.Added.Words, "word"), layer)
	}
	if r.Updated+r.Unchanged > 0 {
		console.Say(cmd, "Updated %s in the %s; %s unchanged.", sentences(r.Updated), layer, report.Int(r.Unchanged))
	}
	if r.Drafts > 0 {
		console.Say(cmd, "Not finished, and so kept as drafts: %s.", sentences(r.Drafts))
	}
	if r.Replaced > 0 {
		console.Say(cmd, "That replaced earlier finished work in %s. If this file is the older, 'rehang undo' takes it back.", sentences(r.Replaced))
	}
	if len(r.Treeless) > 0 {
		console.Say(cmd, "With no tree yet: %s, from %s:%d on. %s", sentences(len(r.Treeless)), r.Treeless[0].File, r.Treeless[0].Line, training.AdviseOnTreeless(cmd.Context(), p))
	}
	if r.Moved > 0 {
		console.Say(cmd, "Followed %s from another file, or back into one.", sentences(r.Moved))
	}
	if r.Removed > 0 {
		console.Say(cmd, "Removed %s that the file no longer has and nobody had begun.", sentences(r.Removed))
	}
	if r.Disputed > 0 {
		console.Say(cmd, "Now disputed, having changed both here and in the file: %s. Next: rehang adjudicate", sentences(r.Disputed))
	}
	if r.Step != 0 {
		sayHeld(cmd, p)
	}
	if r.Added.Sentences+r.Updated+r.Unchanged+r.Disputed == 0 && len(r.Unmatched)+len(r.LeftAlone) > 0 {
		return errReported
	}
	return nil
}

// listWarnings prints the first warnings, and then a summary that counts them all.
func listWarnings(cmd *cobra.Command, warnings []exchange.Warning, summary string) {
	const shown = 20
	for _, w := range warnings[:min(shown, len(warnings))] {
		console.Say(cmd, "%s", w)
	}
	if len(warnings) > shown {
		console.Say(cmd, "... and %s more", report.Int(len(warnings)-shown))
	}
	if len(warnings) > 0 {
		console.Say(cmd, summary, sentences(len(warnings)))
	}
}
