package standard

import (
	"cmp"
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
	std, err := Read(tx)
	if err != nil {
		return err
	}
	steps, err := tx.Steps()
	if _, missing := std.Find(number); err != nil || missing != nil {
		return cmp.Or(err, missing)
	}
	step := steps[slices.IndexFunc(steps, func(step *store.Step) bool { return step.Number == number })]
	kept := step.Rewrite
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
	converted := false
	for _, step := range steps {
		for i := 0; converted && i < len(step.Files); i++ {
			step.Files[i].Standard = step.Version
		}
		if strings.HasPrefix(step.Name, stepPrefix) {
			before, scheme := step.Version-1, ""
			if len(step.Staged) > 0 {
				before = step.Staged[0].First - 1
			}
			rules, _ := rewrite.Grammar{Name: nameOf(step)}.Compile() // nil, unless they are built in
			if rules != nil && step.Scheme != "" {
				scheme, converted = rules.To, true
			}
			step.Rewrite, err = Record(rules, scheme == "", scheme, before)
		}
		if err := cmp.Or(err, tx.AmendStep(step)); err != nil {
			return err
		}
	}
	return nil
}
