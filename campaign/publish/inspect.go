package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/release"
	"rehang/corpus/scheme"
	"rehang/internal/parallel"
	"rehang/internal/report"
	"rehang/treebank"
)

func (r *Release) object(format string, args ...any) {
	r.Obstacles = append(r.Obstacles, fmt.Sprintf(format, args...))
}

func (r *Release) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

// some names the first few of a list.
func some(names []string) string {
	const few = 3
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:few], ", "), report.Int(len(names)-few))
}

// inspect finds the obstacles and remarks, and the papers to write.
func (r *Release) inspect(ctx context.Context) error {
	const leastSentences, leastWords = 20, 100
	if err := r.validate(ctx); err != nil {
		return err
	}
	var gold []*conllu.Sentence
	sizes := release.Sizes{}
	for _, f := range r.Files {
		gold, sizes[f.Part] = append(gold, f.Sentences...), f.Words
	}
	if len(gold) < leastSentences || sizes.Total() < leastWords {
		r.object("UD asks for at least %d sentences and %d words.", leastSentences, leastWords)
	}
	for _, fault := range sizes.Faults() {
		r.object("Sizes: %s. No sentence is moved to mend that, but new gold goes where it is needed.", fault)
	}
	std, err := r.p.Standard()
	if err != nil {
		return err
	}
	r.repo.Converted = std.SchemeChanged()
	papers, obstacles, remarks := r.repo.Inspect(gold, r.p.Settings.Columns)
	r.Papers, r.Obstacles, r.Remarks = papers, append(r.Obstacles, obstacles...), append(r.Remarks, remarks...)
	r.remarkOnOverlaps()
	r.remarkOnWork()
	return nil
}

// validate checks the parts as UD will: by its own rules and lists, not the project's.
func (r *Release) validate(ctx context.Context) error {
	sc, err := scheme.Load(scheme.UD)
	if err != nil {
		return err
	}
	sc = sc.In(r.repo.Language(), r.p.Scheme.UDData)
	command := "rehang validate --gold --edit"
	switch level, err := sc.Level(); {
	case err != nil:
		r.object("Levels 4 and 5 were not checked: %v.", err)
	case sc.UDData == "":
		r.object("Levels 4 and 5 were not checked against UD's inventories; 'rehang inventory fetch' gets them.")
	case level < scheme.MaxLevel:
		r.object("UD has no language %q yet, as far as %s says. Ask UD to add it, and register its features, subtypes and auxiliaries there.", sc.Language, sc.UDData)
	}
	if !sc.IsInUD() {
		sc = sc.WithListsOf(r.p.Scheme)
	} else if r.p.Scheme.Name != scheme.UD {
		command += " --scheme ud"
	}
	if r.p.Scheme.Language == "" {
		command += " --language " + sc.Language
	}
	counts, first := map[string]int{}, map[string]scheme.Fault{}
	v := sc.Validator(scheme.MaxLevel, func(f scheme.Fault) error {
		if f.Severity == scheme.Error {
			counts[f.Check]++
			first[f.Check] = cmp.Or(first[f.Check], f)
		}
		return nil
	})
	for _, f := range r.Files {
		if _, err := v.Check(ctx, f); err != nil {
			return err
		}
	}
	if err := v.Finish(); err != nil {
		return err
	}
	if v.Errors > 0 {
		text := fmt.Sprintf("The validator finds %s; '%s' goes through them.", report.Count(v.Errors, "error"), command)
		for _, check := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
			text += fmt.Sprintf("\n%s like %v", report.Int(counts[check]), first[check])
		}
		r.object("%s", text)
	}
	if v.Warnings > 0 {
		r.remark("The validator has %s, which UD lets pass.", report.Count(v.Warnings, "warning"))
	}
	return nil
}

// Walk implements [treebank.Source].
func (f File) Walk(ctx context.Context, visit treebank.Visitor) error {
	steps := make([]func() error, len(f.Sentences))
	err := parallel.Each(ctx, f.Sentences, func(i int, s *conllu.Sentence) (err error) {
		if steps[i], err = visit.Visit(treebank.Place{SentID: cmp.Or(s.ID(), layers.NumberOf(f.ids[i])), ID: f.ids[i], Gold: true}, s); err != nil {
			steps[i] = func() error { return err } // in its turn
		}
		return nil
	})
	for i := 0; i < len(steps) && err == nil; i++ {
		if steps[i] != nil {
			err = steps[i]()
		}
	}
	return err
}

func (r *Release) remarkOnOverlaps() {
	const shown = 5
	overlaps := release.Overlaps(r.live)
	if overlaps == nil {
		return
	}
	text := fmt.Sprintf("Text is shared between the parts, in %s:", report.Count(len(overlaps), "sentence"))
	for _, o := range overlaps[:min(len(overlaps), shown)] {
		text += fmt.Sprintf("\n%s (%s) and %s (%s): %.60s", o.Sentence.ID(), o.Sentence.Part, o.With.ID(), o.With.Part, o.Sentence.Text())
	}
	r.remark("%s", text)
}

// remarkOnWork says what the project has that the release does not.
func (r *Release) remarkOnWork() {
	var unsettled, drafts, guessed []string
	for _, s := range r.all {
		if s.Retired || len(s.Gold) == 0 {
			continue
		}
		if s.Unsettled() {
			unsettled = append(unsettled, nameOf(s))
		} else if layers.HasDraft(&s.Sentence) {
			drafts = append(drafts, nameOf(s))
		}
		if len(s.Guessed) > 0 {
			guessed = append(guessed, nameOf(s))
		}
	}
	var missing []string
	for i, s := range r.live {
		if !s.Gold && s.Part != "" {
			missing = append(missing, cmp.Or(s.ID(), layers.NumberOf(r.ids[i])))
		}
	}
	for _, list := range []struct {
		names []string
		what  string
	}{
		{missing, "Left out, having a part but no gold"},
		{unsettled, "Released without later work that waits for 'rehang adjudicate'"},
		{drafts, "Released without later edits that nobody has finished"},
		{guessed, "Released with arcs that a change of scheme guessed, and nobody has reviewed"},
	} {
		if list.names != nil {
			r.remark("%s: %s.", list.what, some(list.names))
		}
	}
}
