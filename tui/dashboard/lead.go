package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rehang/campaign"
	"rehang/campaign/invitation"
	"rehang/campaign/reports"
	"rehang/internal/report"
	"rehang/tui/widget"
)

// This file has the forms with which an adjudicator runs the project. Each does what
// the command of its name does.

// names reads a list, in which commas let a name have spaces.
func names(text string) (all []string) {
	if !strings.Contains(text, ",") {
		return strings.Fields(text)
	}
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			all = append(all, name)
		}
	}
	return all
}

// number reads a field's number, which is 0 if it is empty.
func (f *field) number(most float64) (float64, error) {
	n, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(strings.TrimSuffix(f.text(), "%")), "0"), 64)
	if err != nil || !(n >= 0 && n <= most) {
		return 0, fmt.Errorf("%s takes a number from 0 to %s, not %.20q", f.label, report.Int(int(most)), f.text())
	}
	return n, nil
}

// known ends a hint with the people that the project has.
func (d *Dashboard) known(hint string) string {
	all := slices.Collect(maps.Keys(d.project.Settings.People))
	for _, p := range d.status.People {
		all = append(all, p.Name)
	}
	if len(all) == 0 {
		return hint
	}
	slices.Sort(all)
	return hint + " The project has " + strings.Join(slices.Compact(all), ", ") + "."
}

func (d *Dashboard) isAtCursor(person string) bool { return d.cursor == personKey(person) }

// admitting returns a job that asks first if one of the names is new, and close to a known one.
func admitting(people []string, do job) job {
	return func(ctx context.Context, p *campaign.Project) (outcome, error) {
		var doubts []string
		for _, name := range people {
			if err := p.Admit(name, true); err != nil {
				return outcome{}, err
			}
			if err := p.CheckSpelling(name); err != nil {
				doubts = append(doubts, err.Error())
			}
		}
		if doubts != nil {
			return outcome{said: "Is this someone new?", lines: doubts, sequel: do}, nil
		}
		return do(ctx, p)
	}
}

func assigning(opts campaign.AssignOptions) job {
	return admitting(opts.Names, func(ctx context.Context, p *campaign.Project) (outcome, error) {
		done, err := p.Assign(ctx, opts)
		if err != nil {
			return outcome{}, err
		}
		shares := make([]string, len(opts.Names))
		for i, name := range opts.Names {
			shares[i] = name + " " + report.Int(done.Each[name].Sentences)
		}
		total, each := report.Count(done.Total.Sentences, "sentence"), strings.Join(shares, ", ")
		if opts.From != "" {
			return outcome{said: fmt.Sprintf("Took over %s from %s: %s.", total, opts.From, each)}, nil
		}
		return outcome{said: fmt.Sprintf("Assigned %s as %s, %s of them to more than one: %s.", total, done.Batch, report.Int(done.Doubled.Sentences), each)}, nil
	})
}

func whereField() *field {
	return &field{label: "Where", hint: "Only the sentences with this metadata, such as genre=email. Leave it empty for all."}
}

func (f *field) conditions() []string {
	if f.text() == "" {
		return nil
	}
	return []string{f.text()}
}

func (d *Dashboard) assignForm() *form {
	const unassigned, everyone, again, practice = 0, 1, 2, 3
	to := &field{label: "To", hint: d.known("Names, with spaces or commas between.")}
	what := &field{label: "What", choices: []string{
		unassigned: "unassigned sentences, shared among them", everyone: "unassigned sentences, all to each",
		again: "a second look at sentences that have an annotator", practice: "practice on sentences that have gold",
	}}
	words := &field{label: "Words", hint: "About how many words to give out, drawn evenly from the genres. Leave it empty for all."}
	double := &field{label: "Double %", hint: "The share of the words that two people annotate, each blind to the other."}
	scratch := &field{label: "Scratch %", hint: "The share of the words that starts from no tree, to measure anchoring."}
	batch, where := &field{label: "Batch", hint: "Its name. Leave it empty for the next number."}, whereField()
	return &form{
		title: "Assign", about: "Not assigned or begun: " + report.Count(d.status.Free, "sentence") + ".",
		fields: []*field{to, what, words, double, scratch, batch, where}, button: "Assign",
		job: func() (job, error) {
			opts := campaign.AssignOptions{
				Author: d.name, Names: names(to.text()), Batch: batch.text(), Where: where.conditions(),
				Everyone: what.choice == everyone, Again: what.choice == again, Practice: what.choice == practice,
			}
			var n float64
			var errs [3]error
			n, errs[0] = words.number(1e9)
			opts.Double, errs[1] = double.number(100)
			opts.Scratch, errs[2] = scratch.number(100)
			opts.Words = int(n)
			return assigning(opts), cmp.Or(errs[:]...)
		},
	}
}

func (d *Dashboard) reassignForm() (*form, error) {
	from, owing := &field{label: "From"}, []string{}
	for _, p := range d.status.People {
		if p.Todo+p.SentBack > 0 {
			owing = append(owing, p.Name)
			from.choices = append(from.choices, fmt.Sprintf("%s, who has %s to do", p.Name, report.Count(max(p.Todo, p.SentBack), "sentence")))
		}
	}
	if len(owing) == 0 {
		return nil, errors.New("nobody has unfinished assignments")
	}
	from.choice = max(0, slices.IndexFunc(owing, d.isAtCursor))
	to := &field{label: "To", hint: d.known("Names, with spaces or commas between.")}
	words, where := &field{label: "Words", hint: "About how many words to hand on. Leave it empty for all."}, whereField()
	return &form{
		title: "Reassign", about: "Hand on someone's unfinished work. What they have finished stays theirs.",
		fields: []*field{from, to, words, where}, button: "Reassign",
		job: func() (job, error) {
			n, err := words.number(1e9)
			return assigning(campaign.AssignOptions{Author: d.name, From: owing[from.choice], Names: names(to.text()), Words: int(n), Where: where.conditions()}), err
		},
	}, nil
}

func (d *Dashboard) approveForm() (*form, error) {
	whose, people := &field{label: "Whose"}, [][]string{}
	for _, p := range d.status.People {
		if p.Unapproved > 0 {
			people, whose.choices = append(people, []string{p.Name}), append(whose.choices, p.Name+": "+report.Count(p.Unapproved, "sentence"))
		}
	}
	if len(people) == 0 {
		return nil, errors.New("no work waits only for approval")
	} else if len(people) > 1 {
		people, whose.choices = append(people, nil), append(whose.choices, "everyone: "+report.Count(d.status.Unapproved, "sentence"))
	}
	whose.choice = max(0, slices.IndexFunc(people, func(one []string) bool { return slices.ContainsFunc(one, d.isAtCursor) }))
	batch := &field{label: "Batch", hint: "Only the sentences of this batch. Leave it empty for all."}
	return &form{
		title: "Approve all", about: "Make gold of someone's work without opening it. Whatever is flagged or breaks a rule is left for adjudication.",
		fields: []*field{whose, batch}, button: "Approve",
		job: func() (job, error) {
			chosen, sel := people[whose.choice], campaign.Selection{Batch: batch.text()}
			return func(ctx context.Context, p *campaign.Project) (outcome, error) {
				step, err := p.Approve(ctx, d.name, chosen, sel)
				if err != nil {
					return outcome{}, err
				}
				return outcome{said: fmt.Sprintf("Approved %s, as step %d.", report.Count(step.Sentences, "sentence"), step.Number)}, nil
			}, nil
		},
	}, nil
}

func (d *Dashboard) approvalForm() *form {
	now := d.project.Settings.Approval
	of := &field{label: "Of", hint: d.known(`Names, or "everyone". Leave it empty for nobody.`), input: widget.Input{Before: strings.Join(now.Names, ", ")}}
	if now.Everyone {
		of.input.Before = campaign.Everyone
	} else if len(now.Names) == 1 && strings.Contains(now.Names[0], " ") {
		of.input.Before += ","
	}
	return &form{
		title: "Require approval", fields: []*field{of}, button: "Save",
		about: "Where these people annotate alone, their work waits for an adjudicator. What is gold already stays so. Work that no longer needs approval becomes gold.",
		job: func() (job, error) {
			people := names(of.text())
			return admitting(people, func(_ context.Context, p *campaign.Project) (outcome, error) {
				return outcome{said: "Single annotation needs approval: " + cmp.Or(strings.Join(people, ", "), "nobody") + "."}, p.RequireApproval(people)
			}), nil
		},
	}
}

func (d *Dashboard) inviteForm() *form {
	name := &field{label: "Name", hint: d.known("The name under which they will work.")}
	role := &field{label: "Role", choices: []string{string(campaign.Annotator), string(campaign.Adjudicator)}, hint: "An adjudicator can do all that you can here."}
	keys := &field{label: "Public key", lines: true, hint: "Paste the line of their file id_ed25519.pub, which begins with ssh-."}
	return &form{
		title: "Invite", about: "Let someone come in over SSH.", fields: []*field{name, role, keys}, button: "Invite",
		job: func() (job, error) {
			who, as, text := name.text(), campaign.Role(role.choices[role.choice]), keys.text()
			return admitting([]string{who}, func(_ context.Context, p *campaign.Project) (outcome, error) {
				person, err := invitation.NewPerson(p, who, as, text)
				if err != nil {
					return outcome{}, fmt.Errorf("the public key: %w", err)
				}
				return outcome{said: fmt.Sprintf("Invited %s, as an %s.", who, as)}, p.AddPerson(who, person)
			}), nil
		},
	}
}

func (d *Dashboard) undoForm() (*form, error) {
	const listed = 10
	if len(d.steps) == 0 {
		return nil, errors.New("there is no step to undo")
	}
	steps := d.steps
	describe := func(e reports.Event) string {
		return fmt.Sprintf("%4d  %s  %s  %s", e.Step, e.Time.Local().Format("01-02 15:04"), e.Author, e.Summary)
	}
	number := &field{label: "Step", input: widget.Input{Before: strconv.Itoa(steps[0].Step), Guessed: true}}
	f := &form{
		title: "Undo", about: "Take back a rewrite, or any other step. Sentences that were edited since are left alone.",
		fields: []*field{number}, button: "Undo",
	}
	for _, e := range steps[:min(listed, len(steps))] {
		f.notes = append(f.notes, describe(e))
	}
	f.job = func() (job, error) {
		i := slices.IndexFunc(steps, func(e reports.Event) bool { return strconv.Itoa(e.Step) == number.text() })
		if i < 0 {
			return nil, fmt.Errorf("there is no step %.20q to undo", number.text())
		}
		return func(context.Context, *campaign.Project) (outcome, error) {
			return outcome{said: "Undo this step? An undo cannot itself be taken back.", lines: []string{describe(steps[i])}, sequel: d.undoing(steps[i].Step)}, nil
		}, nil
	}
	return f, nil
}

func (d *Dashboard) undoing(step int) job {
	return func(ctx context.Context, p *campaign.Project) (outcome, error) {
		done, err := p.Undo(ctx, step, d.name)
		if err != nil {
			return outcome{}, err
		}
		o := outcome{said: fmt.Sprintf("Undid step %d, %s, in %s.", step, done.Step.Name, report.Count(done.Sentences, "sentence"))}
		o.lines = done.Caveats()
		if n := len(done.LeftAlone); n > 0 {
			o.lines = append(o.lines, "Left alone, having been edited since: "+strings.Join(done.LeftAlone, ", ")+".")
		}
		return o, nil
	}
}
