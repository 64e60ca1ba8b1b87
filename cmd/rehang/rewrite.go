package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/conllu"
	"rehang/corpus/grew"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/treebank"
)

type rewriting struct {
	bulkChange
	strategy, to string
	rules        *rewrite.Rules
	oneByOne     bool
	oneOff       bool

	standing byte  // the answer for all further matches: 'a' or 'q', once given
	failed   error // why no answer could be had

	mu               sync.Mutex
	guessed, skipped int
	lostDeps         atomic.Int64 // sentences
	reasons          []string     // for the first few skipped matches
	caveats          []string     // the first few that differ
	cautioned        int          // sentences
}

func newRewrite() *cobra.Command {
	r := new(rewriting)
	cmd := &cobra.Command{
		Use:     "rewrite RULES [FILE...]",
		GroupID: groupFiles,
		Short:   "Change trees in bulk with Grew rules, or move to another scheme",
		Long: `Apply RULES, a file of Grew rules or one of these:

  sd-2014     older Stanford Dependencies to those of 2014
  sd-to-ud    Stanford to Universal Dependencies
  ud1-to-ud2  version 1 of Universal Dependencies to version 2

Files are written to standard output. In a project the changes are shown first,
and then made in all layers as one step, and the rules last: trees that come in
later pass through them too. Rules may add, delete and move words, and
use other files. What would not leave a tree at the end is skipped and reported;
rules that never end are refused.`,
		Example: `  rehang rewrite sd-to-ud old.conllu -o new.conllu
  rehang rewrite --in-place --one-by-one titles.grs corpus/
  rehang rewrite --scheme sud --strategy 'Onf(title)' titles.grs dev.conllu
  rehang rewrite titles.grs`,
		Args: cobra.MinimumNArgs(1),
		RunE: r.run,
	}
	cmd.Flags().BoolVarP(&r.oneByOne, "one-by-one", "i", false, "ask about each match")
	cmd.Flags().BoolVar(&r.oneOff, "one-off", false, "in a project, change the trees that it has now, and not those that come in later")
	r.flags(cmd)
	r.grammarFlags(cmd)
	return cmd
}

func (r *rewriting) run(cmd *cobra.Command, args []string) (err error) {
	if err := checkStdin(args); err != nil {
		return err
	}
	if r.rules, err = r.loadRules(cmd, args[0]); err != nil {
		return err
	}
	switch {
	case r.oneByOne && !r.rules.Selective():
		return console.Usagef("%s changes the scheme, so its matches cannot be taken one by one", r.rules.Name)
	case r.oneOff && len(args) > 1:
		return console.Usagef("--one-off is for a project; name no files")
	case r.oneByOne && slices.Contains(args, files.Stdin):
		return console.Usagef("--one-by-one reads its answers from standard input, so name files")
	}
	if err := r.open(cmd, args[1:]); err != nil {
		return err
	}
	if err := r.fitRules(cmd); err != nil {
		return err
	}
	if r.oneByOne {
		r.src.bar = nil
	}
	if r.src.project != nil {
		return r.project(cmd)
	}
	if err := r.files(cmd); err != nil {
		return err
	}
	verb := "Changed"
	if r.dryRun {
		verb = "This would change"
	}
	console.Say(cmd, "%s %s of %s.", verb, report.Int(r.pass.Changed), sentences(r.pass.Total))
	if r.guessed > 0 {
		console.Say(cmd, "%s had to be guessed; in a project they are queued for review.", report.Count(r.guessed, "arc"))
	}
	return r.reportLosses(cmd)
}

func (r *rewriting) apply(s *conllu.Sentence, accept func(grew.Change) bool) (grew.Outcome, error) {
	enhanced := s.HasEnhanced()
	outcome, err := r.rules.Rewrite(s, accept)
	if enhanced && !s.HasEnhanced() {
		r.lostDeps.Add(1)
	}
	return outcome, err
}

func (r *rewriting) files(cmd *cobra.Command) error {
	r.pass.AtOnce = !r.oneByOne
	r.pass.Change = func(at treebank.Place, s *conllu.Sentence) (func() (bool, error), error) {
		if !r.oneByOne {
			outcome, err := r.apply(s, nil)
			return func() (bool, error) { r.note(at, outcome); return false, nil }, err
		}
		return func() (bool, error) { // questions must come in order
			outcome, err := r.rules.Rewrite(s, r.offer(cmd, at))
			if err != nil {
				return false, fmt.Errorf("%v: %w", at, err)
			}
			r.note(at, outcome)
			return outcome.Applied > 0, r.failed
		}, nil
	}
	return r.changeFiles(cmd, false)
}

func (r *rewriting) project(cmd *cobra.Command) error {
	rw := campaign.ByRules(r.rules)
	rw.OneOff = r.oneOff
	if err := r.src.project.CheckRewrite(rw); err != nil {
		return err
	}
	var accept func(grew.Change) bool
	if r.oneByOne {
		choices, err := r.choose(cmd, &rw)
		if err != nil {
			return err
		}
		accept, rw.Rules = choices.Accepted, nil
	}
	rw.Apply = func(s *conllu.Sentence) ([]int, error) {
		outcome, err := r.apply(s, accept)
		r.note(treebank.Place{SentID: s.ID()}, outcome)
		return outcome.Guessed, err
	}
	return r.changeProject(cmd, rw, func() error { return r.reportLosses(cmd) })
}

// choose asks about each match in the project, and limits rw to the sentences
// in which one was accepted.
func (r *rewriting) choose(cmd *cobra.Command, rw *campaign.Rewrite) (*rewrite.Choices, error) {
	choices := new(rewrite.Choices)
	rw.Only = map[treebank.ID]bool{}
	return choices, treebank.Each(cmd.Context(), &r.src, func(at treebank.Place, s *conllu.Sentence) error {
		ask := r.offer(cmd, at)
		_, err := r.rules.Rewrite(s, func(change grew.Change) bool {
			if !ask(change) {
				return false
			}
			choices.Accept(change)
			rw.Only[at.ID] = true
			return true
		})
		if err != nil {
			return fmt.Errorf("%v: %w", at, err)
		}
		return r.failed
	})
}

// offer returns a function that shows a change and asks whether to make it.
func (r *rewriting) offer(cmd *cobra.Command, at treebank.Place) func(grew.Change) bool {
	return func(change grew.Change) bool {
		if r.standing == 0 {
			fmt.Fprint(cmd.ErrOrStderr(), describeChange(fmt.Sprintf("%v, rule %s", at, change.Rule), change.Before, change.After))
		}
		for r.standing == 0 {
			switch answer, err := console.Ask(cmd, r.answers, "Make this change? [y]es, [n]o, [a]ll the rest, [q]uit asking:"); {
			case errors.Is(err, io.EOF):
				r.standing = 'q'
			case err != nil:
				r.standing, r.failed = 'q', err
			case answer == 'y' || answer == 'n':
				return answer == 'y'
			case answer == 'a' || answer == 'q':
				r.standing = answer
			}
		}
		return r.standing == 'a'
	}
}

func (r *rewriting) note(at treebank.Place, outcome grew.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.guessed += len(outcome.Guessed)
	if len(outcome.Caveats) > 0 {
		r.cautioned++
	}
	for _, caveat := range outcome.Caveats {
		caveat = ": warning: " + report.Safe(caveat)
		if len(r.caveats) < 10 && !slices.ContainsFunc(r.caveats, func(said string) bool { return strings.HasSuffix(said, caveat) }) {
			r.caveats = append(r.caveats, report.Safe(at.String())+caveat)
		}
	}
	for _, reason := range outcome.Skipped {
		r.skipped++
		if len(r.reasons) < 10 {
			r.reasons = append(r.reasons, report.Safe(fmt.Sprintf("%v: skipped: %v", at, reason)))
		}
	}
}

// reportLosses fails the command if the rules matched and could never be applied.
func (r *rewriting) reportLosses(cmd *cobra.Command) error {
	if n := r.lostDeps.Load(); n > 0 {
		console.Say(cmd, "The enhanced arcs (DEPS) of %s are left out.", sentences(int(n)))
	}
	if r.cautioned > 0 {
		console.Say(cmd, "%s\nIn %s, something could not follow the words.", strings.Join(r.caveats, "\n"), sentences(r.cautioned))
	}
	if r.skipped == 0 {
		return nil
	}
	console.Say(cmd, "%s\nSkipped in all: %s.", strings.Join(r.reasons, "\n"), report.Int(r.skipped))
	if r.pass.Changed == 0 {
		return errReported
	}
	return nil
}
