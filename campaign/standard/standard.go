// Package standard is the history of a project's annotation standard: the rewrites
// that it has made, with their rules.
//
// Rules need not be idempotent: one may swap two labels. So a tree has to pass
// through each rewrite exactly once, and whatever holds trees says which it has
// passed by a moment, a number of the store's sequence:
//
//	a revision          its own number; what a file had, that of the file
//	offline work        the one in its stamp
//	a model             that of the gold which it learned from
//	converted trees     the [Beginning]
//	any other file      the one that a [Dating] finds
//
// [Standard.Since] gives the rewrites after a moment, as a [Passage].
package standard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"rehang/corpus/rewrite"
	"rehang/store"
)

// Beginning is the moment before all rewrites.
const Beginning store.Seq = 1

// A Standard is a project's rewrites at one moment. It is safe for concurrent use.
type Standard struct {
	all []*Rewrite // oldest first, undone ones too
}

// A Rewrite is a step that changed every tree by rule.
type Rewrite struct {
	Step      int       `json:"step"`
	Name      string    `json:"name"`
	Author    string    `json:"author"`
	Time      time.Time `json:"time"`
	Sentences int       `json:"sentences"`      // that it changed then
	From      string    `json:"from,omitempty"` // the schemes before and after it, if they differ
	To        string    `json:"to,omitempty"`
	Lasts     bool      `json:"lasts"` // trees that come in pass through it

	Grammar *rewrite.Grammar `json:"rules,omitempty"` // nil if none was kept

	after, made   store.Seq // the moments just before it and just after
	until, undone store.Seq // when it stopped lasting and when it was taken back, or 0
	source        string    // Grammar, as it is stored
	compile       func() (*rewrite.Rules, error)
}

func (rw *Rewrite) String() string { return fmt.Sprintf("%s (step %d)", rw.Name, rw.Step) }

// Text returns the files of its rules, each under its name if there are several.
func (rw *Rewrite) Text() string {
	var text strings.Builder
	if rw.Grammar.Strategy != "" {
		fmt.Fprintf(&text, "%% with the strategy %s\n", rw.Grammar.Strategy)
	}
	for _, f := range rw.Grammar.Files {
		if len(rw.Grammar.Files) > 1 {
			fmt.Fprintf(&text, "%% ==> %s\n", f.Name)
		}
		text.WriteString(strings.TrimRight(strings.ReplaceAll(f.Text, "\r\n", "\n"), "\n") + "\n")
	}
	return text.String()
}

// Read returns the standard as it is.
func Read(tx *store.Tx) (*Standard, error) {
	steps, err := tx.Steps()
	if err != nil {
		return nil, err
	}
	undone := map[int]store.Seq{}
	for _, step := range steps {
		undone[step.Undoes] = step.Version
	}
	s := new(Standard)
	for _, step := range steps {
		if step.Rewrite != nil {
			rw, err := rewriteOf(step, undone[step.Number])
			if err != nil {
				return nil, fmt.Errorf("%w: the rules of step %d cannot be read: %w", store.ErrDamaged, step.Number, err)
			}
			s.all = append(s.all, rw)
		}
	}
	return s, nil
}

func rewriteOf(step *store.Step, undone store.Seq) (*Rewrite, error) {
	kept := step.Rewrite
	rw := &Rewrite{
		Step: step.Number, Name: nameOf(step), Author: step.Author, Time: step.Time, Sentences: step.Sentences, From: step.Scheme, To: kept.Scheme,
		after: kept.After, made: max(step.Version, kept.After+1), until: cmp.Or(kept.Until, undone), undone: undone, source: string(kept.Rules),
	}
	if kept.Rules == nil {
		return rw, nil
	}
	if err := json.Unmarshal(kept.Rules, &rw.Grammar); err != nil || rw.Grammar == nil {
		return nil, cmp.Or(err, errors.New("they are empty"))
	}
	rw.Lasts, rw.compile = rw.until == 0, sync.OnceValues(rw.Grammar.Compile)
	return rw, nil
}

// Rewrites returns those that have not been undone, oldest first.
func (s *Standard) Rewrites() []*Rewrite {
	return slices.DeleteFunc(slices.Clone(s.all), func(rw *Rewrite) bool { return rw.undone != 0 })
}

// Find returns the rewrite that a step is, unless that was undone.
func (s *Standard) Find(step int) (*Rewrite, error) {
	for _, rw := range s.Rewrites() {
		if rw.Step == step {
			return rw, nil
		}
	}
	return nil, fmt.Errorf("step %d is no rewrite that stands; 'rehang standard' lists them", step)
}

// Now returns the moment of the last change of standard: a rewrite by rules or to
// another scheme, or its undoing. Before any it is the [Beginning].
func (s *Standard) Now() store.Seq {
	now := Beginning
	for _, rw := range s.all {
		if rw.Grammar != nil || rw.To != "" {
			now = max(now, rw.made, rw.undone)
		}
	}
	return now
}

// Since returns the lasting rewrites that a tree of some moment has yet to pass through.
func (s *Standard) Since(moment store.Seq) (missed Passage) {
	var had []string // the rules that it has been through, though they were undone since
	for _, rw := range s.all {
		again := slices.Index(had, rw.source)
		switch {
		case moment > rw.after:
			if moment < rw.undone {
				had = append(had, rw.source)
			}
		case !rw.Lasts:
		case again >= 0:
			had = slices.Delete(had, again, again+1)
		default:
			missed = append(missed, rw)
		}
	}
	return missed
}

// Having returns the lasting rewrite with the same rules, or nil.
func (s *Standard) Having(g rewrite.Grammar) *Rewrite {
	same := func(a, b rewrite.File) bool { return a.Text == b.Text }
	for _, rw := range s.Since(Beginning) {
		old := rw.Grammar
		if slices.EqualFunc(old.Files, g.Files, same) && old.Strategy == g.Strategy && (len(g.Files) > 0 || old.Name == g.Name) {
			return rw
		}
	}
	return nil
}

// FirstScheme returns the built-in scheme that the trees were in before a rewrite first changed that, or "".
func (s *Standard) FirstScheme() (string, error) {
	for _, rw := range s.Since(Beginning) {
		if rw.From != "" {
			rules, err := rw.compile()
			if err != nil {
				return "", err
			}
			return rules.From, nil
		}
	}
	return "", nil
}

// SchemeChanged reports whether the project has left the scheme that it began in.
func (s *Standard) SchemeChanged() bool { return s.SchemeMoment() != Beginning }

// SchemeMoment returns the moment from which the project has had its present scheme.
func (s *Standard) SchemeMoment() store.Seq {
	moment := Beginning
	for _, rw := range s.Rewrites() {
		if rw.From != "" {
			moment = rw.made
		}
	}
	return moment
}

// EditionMark names the mark that changes with the rewrites and the rulings, so that nobody need read them to know.
const EditionMark = "standard"

// Edition returns a value that differs once a rewrite or a ruling has changed.
func Edition(tx *store.Tx) (string, error) { return tx.Mark(EditionMark) }

// Touch gives the standard a new [Edition].
func Touch(tx *store.Tx) error {
	moment, err := tx.Moment()
	tx.SetMark(EditionMark, strconv.FormatUint(uint64(moment), 10))
	return err
}
