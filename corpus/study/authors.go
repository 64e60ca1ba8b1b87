package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/report"
)

// sourceSuffix makes, of a label's key, the key that says how it was obtained.
const sourceSuffix = "_source"

// personSuffix makes, of the author's key, the key of the person that the field names.
// A study takes the bylines of one person for one author.
const personSuffix = "_person"

// AuthorOptions define a labelling of authors.
type AuthorOptions struct {
	Author       string // the key of the author field
	Label        string // the key of the label: read where declared, and written
	Metadata     metadata.Supplement
	Lists        []*NameList // all must agree
	MaxAmbiguity float64     // a name above it in any list is left to a person
	Decisions    *Decisions  // may be nil
}

// An Author is one author field, and what was made of it.
type Author struct {
	Field     string      `json:"author"`
	Person    string      `json:"person,omitempty"`
	FirstName string      `json:"first_name,omitempty"`
	Counts    []NameCount `json:"counts,omitempty"` // in each list
	Ambiguity float64     `json:"ambiguity"`        // the highest in any list
	Status    Status      `json:"status"`
	Label     string      `json:"label,omitempty"`
	Documents int         `json:"documents"`

	texts []metadata.Document
}

// Open reports whether the author is for a person to settle, or was settled by one.
func (a *Author) Open() bool {
	return a.Status == Unsettled || a.Status == Handle || a.Status == Manual
}

// An AuthorResult is the labelling of a corpus. A document in which authors take
// turns counts once for each turn.
type AuthorResult struct {
	Lists     []string        `json:"lists"`
	Documents int             `json:"documents"`
	Statuses  map[Status]int  `json:"statuses"` // in documents
	Steps     []Step          `json:"steps"`
	Groups    map[string]Size `json:"groups"` // of the labelled sentences that have trees
	Authors   []*Author       `json:"authors"`

	key, authorKey string
	written        []string // each sentence's author field, as the corpus's own comments have it
}

// A Step is a stage of the labelling, with the documents that remain after it.
type Step struct {
	Step      string `json:"step"`
	Documents int    `json:"documents"`
}

// LabelAuthors labels each author by declared metadata, or else by a person's
// decision, or else by their first name where all lists agree on it.
func LabelAuthors(corpus []*conllu.Sentence, opts AuthorOptions) (*AuthorResult, error) {
	fields, err := opts.Metadata.Values(corpus, opts.Author)
	if err != nil {
		return nil, err
	}
	labels, sources, err := opts.givenLabels(corpus)
	if err != nil {
		return nil, err
	}
	r := &AuthorResult{Statuses: make(map[Status]int), key: opts.Label, authorKey: opts.Author}
	r.written, _ = metadata.Supplement{}.Optional(corpus, opts.Author) // comments cannot fail
	for _, l := range opts.Lists {
		r.Lists = append(r.Lists, l.Name)
	}
	// What is declared of one document holds for all by the same field.
	given := make(map[string]int)
	for i, label := range slices.Backward(labels) {
		if label != "" && fields[i] != "" {
			given[nameKey(fields[i])] = i
		}
	}
	numbers := make(map[[2]string]int)
	for _, d := range metadata.Documents(corpus) {
		for start, end := d.Start, d.Start; start < d.End; start = end {
			for end < d.End && fields[end] == fields[start] && labels[end] == labels[start] {
				end++
			}
			from := start
			if i, ok := given[nameKey(fields[start])]; ok && labels[start] == "" {
				from = i
			}
			n := number(numbers, [2]string{nameKey(fields[start]), labels[from]})
			if n == len(r.Authors) {
				r.Authors = append(r.Authors, opts.label(fields[start], labels[from], Status(sources[from])))
			}
			a := r.Authors[n]
			a.texts = append(a.texts, metadata.Document{ID: d.ID, Start: start, End: end})
			a.Documents++
			r.Statuses[a.Status]++
			r.Documents++
		}
	}
	r.count(corpus)
	return r, nil
}

// givenLabels returns the labels that the corpus or a sheet already gives, and
// their sources. What name lists gave on an earlier run is not among them.
func (opts *AuthorOptions) givenLabels(corpus []*conllu.Sentence) (labels, sources []string, err error) {
	written, _ := metadata.Supplement{}.Optional(corpus, opts.Label) // comments cannot fail
	sources, _ = metadata.Supplement{}.Optional(corpus, opts.Label+sourceSuffix)
	if labels, err = opts.Metadata.Optional(corpus, opts.Label); err != nil {
		return nil, nil, err
	}
	for i := range labels {
		if labels[i] != written[i] {
			sources[i] = ""
		}
		if strings.HasPrefix(sources[i], listSource) {
			labels[i] = ""
		}
	}
	return labels, sources, nil
}

// listSource begins the source of a label that came from name lists.
const listSource = "first name in "

func (opts *AuthorOptions) label(field, given string, source Status) *Author {
	a := &Author{Field: field, Status: NoAuthor}
	if field != "" {
		a.Person, a.FirstName, a.Status = readByline(field)
	}
	if a.FirstName != "" {
		agreed := true
		for _, l := range opts.Lists {
			c := l.Lookup(a.FirstName)
			a.Counts, a.Ambiguity = append(a.Counts, c), max(a.Ambiguity, c.Ambiguity())
			agreed = agreed && c.Gender() != "" && c.Gender() == a.Counts[0].Gender()
		}
		if agreed && len(a.Counts) > 0 && a.Ambiguity <= opts.MaxAmbiguity {
			a.Status, a.Label = Agreed, a.Counts[0].Gender()
		}
	}
	switch decided := opts.Decisions.Get(field); {
	case given != "" && source != Manual:
		a.Status, a.Label = Declared, shorten(given)
	case decided == SetAside:
		a.Status, a.Label = Manual, ""
	case decided != "" || given != "":
		a.Status, a.Label = Manual, shorten(cmp.Or(decided, given))
	}
	return a
}

// shorten spells "female" and "male" as the lists' labels, so that they are one group.
func shorten(label string) string {
	switch strings.ToLower(label) {
	case "f", "female":
		return Female
	case "m", "male":
		return Male
	}
	return label
}

// count fills in the steps and the groups.
func (r *AuthorResult) count(corpus []*conllu.Sentence) {
	left := r.Documents
	step := func(name string, dropped int) {
		left -= dropped
		r.Steps = append(r.Steps, Step{name, left})
	}
	aside, treeless := 0, 0
	lengths, authors := make(map[string][]float64), make(map[string]map[string]bool)
	for _, a := range r.Authors {
		if a.Label == "" {
			if a.Status == Manual {
				aside += a.Documents
			}
			continue
		}
		for _, t := range a.texts {
			before := len(lengths[a.Label])
			for _, s := range corpus[t.Start:t.End] {
				if s.CheckTree() == nil {
					lengths[a.Label] = append(lengths[a.Label], float64(len(s.Words)))
				}
			}
			if len(lengths[a.Label]) == before {
				treeless++
				continue
			}
			if authors[a.Label] == nil {
				authors[a.Label] = make(map[string]bool)
			}
			authors[a.Label][nameKey(cmp.Or(a.Person, a.Field))] = true
		}
	}
	step("in the corpus", 0)
	step("with an author field", r.Statuses[NoAuthor])
	step("that names a person", r.Statuses[NoPerson]+aside)
	step("and only one", r.Statuses[Joint])
	step("with a first name", r.Statuses[Initials]+r.Statuses[Handle])
	step("with a label", r.Statuses[Unsettled])
	step("with trees", treeless)
	r.Groups = make(map[string]Size)
	for label, names := range authors {
		size := sizeOfLengths(lengths[label])
		size.Authors = len(names)
		r.Groups[label] = size
	}
}

// Write records the labels and their sources as comments in the corpus that was
// labelled, in place of any from an earlier run. It adds what else a study needs:
// an author that came from a sheet, and the person in a byline that has more.
func (r *AuthorResult) Write(corpus []*conllu.Sentence) {
	whole := make(map[[2]int]bool)
	for _, d := range metadata.Documents(corpus) {
		whole[[2]int{d.Start, d.End}] = true
	}
	for _, a := range r.Authors {
		source := string(a.Status)
		if a.Status == Agreed {
			source = listSource + strings.Join(r.Lists, " and ")
		}
		for _, t := range a.texts {
			sentences, wholeDocument := corpus[t.Start:t.End], whole[[2]int{t.Start, t.End}]
			if a.Field != "" && nameKey(r.written[t.Start]) != nameKey(a.Field) {
				metadata.Set(sentences, wholeDocument, r.authorKey, a.Field)
			}
			person := ""
			if a.Label != "" && nameKey(a.Person) != nameKey(a.Field) {
				person = a.Person
			}
			metadata.Set(sentences, wholeDocument, r.authorKey+personSuffix, person)
			metadata.Set(sentences, wholeDocument, r.key, a.Label)
			if a.Label == "" {
				source = ""
			}
			metadata.Set(sentences, wholeDocument, r.key+sourceSuffix, source)
		}
	}
}

// Report lays out the result.
func (r *AuthorResult) Report() *report.Report {
	out := &report.Report{Title: "Authors"}
	out.Say("Labels: %s from first names, %s declared, %s manual. A first name is weak evidence of gender, and name lists know only two.",
		report.Count(r.Statuses[Agreed], "document"), report.Int(r.Statuses[Declared]), report.Int(r.Statuses[Manual]))
	steps := report.NewTable("Documents, after each step", "Documents", "Left", "Set aside")
	plot := &report.Plot{Title: "Documents left after each step", Axis: "documents", Zero: true}
	for i, s := range r.Steps {
		steps.Add(s.Step, s.Documents, r.Steps[max(i-1, 0)].Documents-s.Documents)
		plot.Add(s.Step, report.At(float64(s.Documents)))
	}
	out.Table(steps)
	out.Plot(plot)

	groups := report.NewTable("Groups", r.key, "Authors", "Sentences", "Words", "Mean length", "SD")
	for _, label := range slices.Sorted(maps.Keys(r.Groups)) {
		g := r.Groups[label]
		groups.Add(label, g.Authors, g.Sentences, g.Words, g.MeanLength, g.SDLength)
	}
	out.Table(groups)

	header := slices.Concat([]string{"Author", "Documents", "First name"}, r.Lists, []string{"Ambiguity", "Status", "Label"})
	open, all := report.NewTable("For a person to settle", header...), report.NewTable("All authors", header...)
	open.Note, all.Brief = "Settle them with --review --manual FILE.", -1
	for _, a := range r.Authors {
		row := []any{a.Field, a.Documents, a.FirstName}
		for k := range r.Lists {
			row = append(row, a.Evidence(k))
		}
		row = append(row, nil, a.Status, a.Label)
		if slices.ContainsFunc(a.Counts, func(c NameCount) bool { return c != NameCount{} }) {
			row[len(row)-3] = a.Ambiguity
		}
		all.Add(row...)
		if a.Open() && a.Status != Manual {
			row[0] = ansi.TruncateWc(report.Safe(a.Field), 30, "…")
			open.Add(row...)
		}
	}
	out.Table(open)
	out.Table(all)
	return out
}

// Evidence says what list k has for the author's first name.
func (a *Author) Evidence(k int) string {
	switch {
	case k >= len(a.Counts):
		return ""
	case a.Counts[k] == NameCount{}:
		return "not listed"
	}
	return fmt.Sprintf("%s F, %s M", report.Int(a.Counts[k].Female), report.Int(a.Counts[k].Male))
}
