package campaign

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/store"
)

// ImportOptions says how to take files in.
type ImportOptions struct {
	Author string
	From   files.Format // if not that of each file's extension
	Lines  bool         // plain text has a sentence a line

	// As names the annotator whose work the trees are, and Gold makes them gold.
	// Either way they are matched to the project's sentences.
	As    string
	Gold  bool
	Add   bool // add those that match none
	Force bool // replace work that may be newer

	// Model, if set, returns the model for plain text and its version, or nil.
	Model func(sample func(n int) ([]*conllu.Sentence, error)) (*parser.Model, string, error)

	Progress func(sentences int)
}

// Imported says what an import did.
type Imported struct {
	Step      int
	Added     store.Tally
	Updated   int // sentences that got a new revision
	Replaced  int // of those, the ones where it replaced finished work that came in before
	Unchanged int
	Converted string   // the rules that brought work in the old scheme into the new one, if any
	Moved     int      // sentences that were followed from one file to another
	Removed   int      // untouched sentences that their file no longer has
	Disputed  int      // sentences that changed both here and in their file
	Already   []string // files that were in already
	Model     string   // the model that parsed plain text, if any

	Treeless  []Warning
	Flawed    []Warning // kept, though not valid
	Notices   []Warning // done, though it may not be what was meant
	Unmatched []Warning // left out, as they need Add
	LeftAlone []Warning // left out, for the reason given
}

// isWork reports whether the trees are someone's work or gold, and not proposals.
func (o ImportOptions) isWork() bool { return o.As != "" || o.Gold }

// Import takes in the files, all of them or, after an error, none.
func (p *Project) Import(ctx context.Context, paths []string, opts ImportOptions) (*Imported, error) {
	spool, err := p.newSpool()
	if err != nil {
		return nil, err
	}
	defer spool.close()
	result := new(Imported)
	inputs, err := p.readAll(ctx, paths, opts, spool, result)
	if err != nil {
		return nil, err
	}
	step := &store.Step{Name: importName(inputs, opts), Author: opts.Author}
	var report func() // of outcomes that are final only after the commit
	err = p.inStep(ctx, step, func(b *bulk) error {
		for _, in := range inputs {
			if slices.ContainsFunc(in.arrivals, func(a *arrival) bool { return a.columns != "" }) {
				b.marks[plusMark] = "yes"
			}
		}
		if opts.isWork() {
			d := &delivering{bulk: b, opts: opts, result: result}
			report = d.report
			return d.deliverAll(ctx, step, inputs)
		}
		m := newMerging(b, result)
		report = m.report
		return m.takeIn(ctx, step, inputs)
	})
	if err != nil {
		return nil, err
	}
	report()
	result.Step = step.Number
	return result, nil
}

func importName(inputs []*input, opts ImportOptions) string {
	words := []string{"import"}
	if opts.Gold {
		words = append(words, "--gold")
	} else if opts.As != "" {
		words = append(words, "--as", opts.As)
	}
	for _, in := range inputs[:min(len(inputs), 3)] {
		words = append(words, in.name)
	}
	if len(inputs) > 3 {
		words = append(words, fmt.Sprintf("and %d more", len(inputs)-3))
	}
	return strings.Join(words, " ")
}

// takeIn plans to merge the files that the project does not have just as they are.
func (m *merging) takeIn(ctx context.Context, step *store.Step, inputs []*input) error {
	steps, err := store.Get(m.p.db, standing)
	if err != nil {
		return err
	}
	known := knownFiles(steps)
	var changed []*input
	for _, in := range inputs {
		if !slices.ContainsFunc(known, in.hasPathOf) && slices.ContainsFunc(steps, in.wasWorkIn) {
			m.result.Already = append(m.result.Already, in.name)
			continue
		}
		was, same := m.p.recognise(known, in)
		if !same {
			step.Files, changed = append(step.Files, in.File), append(changed, in)
			continue
		}
		m.result.Already = append(m.result.Already, in.name)
		if was.Path != in.Path && in.Path != "" {
			step.Files = append(step.Files, in.File)
			m.rehome(m.byFile[was.Path].Where(was.brought), in.Path)
		}
	}
	return m.merge(ctx, changed)
}

// A knownFile is a file as it was last read or written.
type knownFile struct {
	store.File
	step      int
	oldScheme bool // the project's scheme has changed since
}

// brought reports whether a sentence that has the file's path came from it. Those
// from standard input all have the same.
func (f knownFile) brought(s *store.Sentence) bool {
	return f.Path != "" || s.Step == f.step && !s.Retired
}

// knownFiles returns each file once, and each import from standard input.
func knownFiles(steps []*store.Step) []knownFile {
	var known []knownFile
	seen, oldScheme := map[string]bool{}, false
	for _, step := range slices.Backward(steps) {
		oldScheme = oldScheme || step.Scheme != ""
		for _, f := range step.Files {
			if !seen[f.Path] || f.Path == "" {
				known, seen[f.Path] = append(known, knownFile{f, step.Number, oldScheme}), true
			}
		}
	}
	return known
}

func (in *input) hasPathOf(f knownFile) bool { return f.Path == in.Path }

// wasWorkIn reports whether a step took in this very file as work or gold.
func (in *input) wasWorkIn(step *store.Step) bool { return slices.Contains(step.Work, in.File) }

// recognise finds that the same bytes came in under the same name, or under one
// that they have since been moved from.
func (p *Project) recognise(known []knownFile, in *input) (knownFile, bool) {
	if i := slices.IndexFunc(known, in.hasPathOf); i >= 0 && in.Path != "" {
		return known[i], known[i].Hash == in.Hash
	}
	for _, f := range known {
		if f.Hash != in.Hash {
			continue
		}
		if _, err := os.Stat(p.path(f.Path)); f.Path == "" || in.Path == "" || err != nil {
			return f, true
		}
	}
	return knownFile{}, false
}
