package standard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"rehang/corpus/rewrite"
	"rehang/store"
)

// StepName returns the name of the step that a rewrite is.
func StepName(rules string) string { return stepPrefix + rules }

const stepPrefix = "rewrite "

func nameOf(step *store.Step) string { return strings.TrimPrefix(step.Name, stepPrefix) }

// Record returns what is kept of a rewrite that is planned at some version of the
// store. With no rules, it is a one-off in any case.
func Record(rules *rewrite.Rules, oneOff bool, scheme string, version store.Seq) (kept *store.Rewrite, err error) {
	kept = &store.Rewrite{Scheme: scheme, After: max(version, Beginning)}
	if oneOff {
		kept.Until = kept.After
	}
	if rules != nil {
		kept.Rules, err = json.Marshal(rules.Grammar)
	}
	return kept, err
}

// SetLasting makes a rewrite last, or makes it a one-off. No tree changes. rules are
// given only to a rewrite of which none were kept.
func SetLasting(tx *store.Tx, number int, lasts bool, rules *rewrite.Rules) error {
	steps, err := tx.Steps()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(steps, func(step *store.Step) bool { return step.Number == number && step.Rewrite != nil })
	if i < 0 || slices.ContainsFunc(steps, func(step *store.Step) bool { return step.Undoes == number }) {
		return fmt.Errorf("step %d is no rewrite that stands; 'rehang standard' lists them", number)
	}
	step, kept := steps[i], steps[i].Rewrite
	switch {
	case step.Scheme != "" && !lasts:
		return fmt.Errorf("step %d changed the scheme, so it cannot be a one-off; 'rehang undo %[1]d' takes it back", number)
	case rules != nil && kept.Rules != nil:
		return fmt.Errorf("step %d has its rules already; to change them, undo it and run the new ones", number)
	case rules != nil:
		kept.Rules, err = json.Marshal(rules.Grammar)
	case lasts && kept.Rules == nil:
		return fmt.Errorf("the rules of step %d were not kept; name their file after the number", number)
	}
	if lasts {
		kept.Until = 0
	} else if kept.Until == 0 {
		kept.Until, err = tx.Moment()
	}
	if err != nil {
		return err
	}
	if err := tx.AmendStep(step); err != nil {
		return err
	}
	return Touch(tx)
}

// FromFormat1 records the rewrites of a store of format 1, which kept only their
// names. A change of scheme lasts, as it did then. The others are one-offs, as they were.
func FromFormat1(tx *store.Tx) error {
	steps, err := tx.Steps()
	if err != nil {
		return err
	}
	for _, step := range steps {
		if !strings.HasPrefix(step.Name, stepPrefix) {
			continue
		}
		before, scheme := step.Version-1, ""
		if len(step.Staged) > 0 {
			before = step.Staged[0].First - 1
		}
		rules, _ := rewrite.Grammar{Name: nameOf(step)}.Compile() // nil, unless they are built in
		if rules != nil && step.Scheme != "" {
			scheme = rules.To
		}
		if step.Rewrite, err = Record(rules, scheme == "", scheme, before); err != nil {
			return err
		}
		if err := tx.AmendStep(step); err != nil {
			return err
		}
	}
	return nil
}
