package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/report"
	"rehang/treebank"
)

func (d *Dashboard) rewriteForm() *form {
	hint := "Type or paste Grew rules, or name built-in ones: sd-2014, sd-to-ud or ud1-to-ud2."
	if !d.screens.Remote {
		hint += " A file of rules will do too."
	}
	text := &field{label: "Rules", hint: hint, lines: true}
	name := &field{label: "Name", hint: "What the log is to call rules that you type."}
	lasts := &field{label: "Applies to", choices: []string{"all trees, and those that come in later", "the present trees only"}}
	return &form{
		title: "Rewrite", fields: []*field{text, name, lasts}, button: "Preview",
		about: `Change every layer by the same rules, as one step. You see the changes first.`,
		notes: []string{"For example:", "rule r { pattern { e: V -[iobj]-> N } commands { e.label = obl } }"},
		job: func() (job, error) {
			typed, called, oneOff := text.text(), name.text(), lasts.choice == 1
			return func(ctx context.Context, p *campaign.Project) (outcome, error) {
				rules, err := rulesOf(typed, called, d.screens.Remote)
				if err == nil {
					rules, err = rules.For(ctx, p.Source(d.name), p.Scheme.FeatureNames())
				}
				if err != nil {
					return outcome{}, err
				}
				rw := campaign.ByRules(rules)
				rw.Author, rw.OneOff = d.name, oneOff
				return preview(ctx, p, rw)
			}, nil
		},
	}
}

// rulesOf compiles what was typed: rules, or the name of some. Typed rules can include no
// file, and for someone who is remote no name is a file's.
func rulesOf(typed, called string, remote bool) (*rewrite.Rules, error) {
	switch {
	case typed == "":
		return nil, errors.New("there are no rules to apply")
	case strings.Contains(typed, "{"):
		name := strings.TrimSuffix(cmp.Or(called, "typed"), ".grs") + ".grs"
		return rewrite.Grammar{Name: name, Files: []rewrite.File{{Name: name, Text: typed + "\n"}}}.Compile()
	case !remote:
		return rewrite.Load(typed)
	}
	rules, err := rewrite.Grammar{Name: typed}.Compile()
	if err != nil {
		return nil, fmt.Errorf("%.40q is neither Grew rules nor the name of built-in ones; the server reads no files, so paste the rules", typed)
	}
	return rules, nil
}

// preview proposes a rewrite, with the first of its changes.
func preview(ctx context.Context, p *campaign.Project, rw campaign.Rewrite) (outcome, error) {
	const mostShown, mostReasons = 200, 5
	var mu sync.Mutex
	var skipped []string
	trial, skips := rw, 0
	trial.Apply = func(s *conllu.Sentence) ([]int, error) {
		result, err := rw.Rules.Rewrite(s, nil)
		mu.Lock()
		defer mu.Unlock()
		skips += len(result.Skipped)
		if len(result.Skipped) > 0 && len(skipped) < mostReasons {
			skipped = append(skipped, fmt.Sprintf("  %s: %v", s.ID(), result.Skipped[0]))
		}
		return result.Guessed, err
	}
	var changes []string
	var shown []treebank.ID
	changed, broken := 0, 0
	err := p.Preview(ctx, trial, func(c campaign.Preview) error {
		changed++
		if c.Breaks != "" {
			broken++
		}
		if changed <= mostShown || c.Breaks != "" && broken <= mostShown {
			shown = append(shown, c.ID)
			changes = append(changes, c.Name+": "+c.Before.Text())
			for _, line := range reports.Differences(c.Before, c.After) {
				changes = append(changes, "  "+line)
			}
			if c.Breaks != "" {
				changes = append(changes, "  ! "+c.Breaks)
			}
		}
		return nil
	})
	if err == nil {
		err = p.Witness(rw.Author, shown)
	}
	if err != nil {
		return outcome{}, err
	}
	if changed > len(shown) {
		changes = append(changes, "… and "+report.Int(changed-len(shown))+" more")
	}
	lines, err := reports.Foresee(ctx, p, rw)
	if broken > 0 {
		lines = append(lines, "Gold that would then break a rule: "+report.Count(broken, "sentence")+", marked with !.")
	}
	if skips > 0 {
		lines = append(append(lines, "Matches that are skipped: "+report.Int(skips)+"."), skipped...)
	}
	if lines != nil {
		lines = append(lines, "")
	}
	return outcome{
		said:  fmt.Sprintf("This changes %s as you see them, and the other layers by the same rules. Go ahead?", report.Count(changed, "sentence")),
		lines: append(lines, changes...), sequel: func(ctx context.Context, now *campaign.Project) (outcome, error) { return commit(ctx, now, rw) },
	}, err
}

func commit(ctx context.Context, p *campaign.Project, rw campaign.Rewrite) (outcome, error) {
	done, err := p.Rewrite(ctx, rw)
	if err != nil || done.Step == 0 {
		return outcome{said: "Nothing was changed."}, err
	}
	said := fmt.Sprintf("Changed %s, as step %d.", report.Count(done.Sentences, "sentence"), done.Step)
	if rw.Scheme != "" {
		said += " The project's scheme is now " + rw.Scheme + "."
	} else if done.Lasts {
		said += " Trees that come in later pass through the rules too."
	}
	if done.Guessed > 0 {
		said += " " + report.Count(done.Guessed, "arc") + " had to be guessed, for an adjudicator to review."
	}
	return outcome{said: said}, nil
}
