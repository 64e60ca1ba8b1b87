package guidelines

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/campaign/standard"
	"rehang/corpus/scheme"
	"rehang/internal/report"
	"rehang/store"
	"rehang/treebank"
)

// A Manual is a project's annotation manual, in no particular markup. Its text is raw.
type Manual struct {
	Title    string
	Language string // of the examples
	Preface  string

	Labels        []Entry
	Constructions []Entry
	Rulings       []Ruling // those that are filed under no label
	Tags          []Tag
	Rules         []scheme.Requirement
	Changes       []Change

	Withheld int // rulings that were left out to keep someone blind
	show     []string
}

// An Entry is a label or a construction.
type Entry struct {
	scheme.Label
	Words    int // of the gold that have the label
	Examples []Example
	Rulings  []Ruling
}

// A Ruling is one in force, with the sentence that prompted it and others that follow it.
type Ruling struct {
	treebank.Ruling
	Examples []Example
}

// Byline says who made the ruling, and whether it is in doubt.
func (r Ruling) Byline() string {
	text := fmt.Sprintf("%s, %s", r.Author, day(r.Time))
	if day(r.Changed) != day(r.Time) || r.Editor != r.Author {
		text += fmt.Sprintf("; changed by %s, %s", r.Editor, day(r.Changed))
	}
	if r.Review != "" {
		text += ". Not yet reviewed: " + r.Review
	}
	return text + "."
}

// A Tag is a part of speech, with the commonest words that have it in the gold.
type Tag struct {
	Name  string
	Words int
	Forms []string
}

// A Change is a rewrite that lasts.
type Change struct{ Summary, Rules string }

// Manual puts the manual together, with up to so many examples of each thing. It is
// written for everyone, so it has nothing of a sentence on which anyone is still blind.
func (b Book) Manual(ctx context.Context, examples int) (*Manual, error) {
	p := b.Project
	m := &Manual{Title: "Annotation guidelines for " + filepath.Base(p.Dir), Language: p.Settings.Language, Rules: p.Scheme.Requirements(), show: p.Settings.Show}
	public, err := b.public(m)
	if err != nil {
		return nil, err
	}
	s, err := newSurvey(p, public, examples)
	if err != nil {
		return nil, err
	}
	gold, err := p.Sighted(b.Name, func(s *store.Sentence) bool {
		return len(s.Gold) > 0 && !s.Unsettled() && len(s.Guessed)+len(s.Flags) == 0 && !anyoneBlind(s)
	})
	if err != nil {
		return nil, err
	}
	if err := campaign.MapTrees(ctx, p, layers.Viewer{Name: b.Name}, gold, s.look, s.take); err != nil {
		return nil, err
	}
	m.Preface = fmt.Sprintf("The scheme is %s. Counts and drawn examples are from %s of settled gold, as of %s.",
		filepath.Base(p.Settings.Scheme), report.Count(len(gold), "sentence"), day(time.Now()))
	m.fill(p.Scheme, s)
	var shown []treebank.Hit
	for id := range s.used {
		shown = append(shown, treebank.Hit{ID: id})
	}
	b.Witness(shown)
	return m, m.addChanges(p)
}

func anyoneBlind(s *store.Sentence) bool {
	return slices.ContainsFunc(layers.Annotators(s), func(name string) bool { return layers.Blind(s, name) })
}

// public returns the rulings in force that everyone may see, and counts the others.
func (b Book) public(m *Manual) ([]treebank.Ruling, error) {
	return store.Get(b.Project.Store, func(tx *store.Tx) (public []treebank.Ruling, _ error) {
		all, err := rulings.For(tx, b.Name)
		for i := 0; i < len(all) && err == nil; i++ {
			var now []*store.Sentence
			if all[i].Sentence != 0 {
				now, err = rulings.Successors(tx, all[i].Sentence)
			}
			if !slices.ContainsFunc(now, anyoneBlind) {
				public = append(public, all[i])
			}
		}
		m.Withheld = len(all) - len(public)
		return public, err
	})
}

// fill lays out the scheme and the rulings with what a survey has found.
func (m *Manual) fill(sc *scheme.Scheme, s *survey) {
	entries := map[string]*Entry{}
	entry := func(name string) *Entry {
		if entries[name] == nil {
			entries[name] = &Entry{Label: scheme.Label{Name: name}, Words: s.labels[name]}
			if broader := sc.Broader(name); broader != "" {
				entries[name].Title = "a kind of " + broader
			}
		}
		return entries[name]
	}
	for _, l := range sc.Labels() {
		if l.Title = cmp.Or(l.Title, entry(l.Name).Title); s.labels[l.Name] > 0 || !m.foreign(sc, l) {
			entry(l.Name).Label = l
		} else {
			delete(entries, l.Name)
		}
	}
	for name := range s.labels {
		entry(name)
	}
	for _, matcher := range s.rulings {
		r := Ruling{Ruling: matcher.Ruling}
		if r.Example != nil && len(matcher.Contradictions(r.Example)) == 0 {
			r.Examples = append(r.Examples, s.example(r.Sentence, r.Example, r.Word))
			r.Examples[0].Prompted, s.used[r.Sentence] = true, true
		}
		r.Examples = append(r.Examples, s.choose(topic{ruling: r.Number}, s.wanted-len(r.Examples))...)
		if r.Examples = r.Examples[:min(len(r.Examples), s.wanted)]; r.Label == "" {
			m.Rulings = append(m.Rulings, r)
		} else {
			entry(r.Label).Rulings = append(entry(r.Label).Rulings, r)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entries[name].Examples = s.choose(topic{label: name}, s.wanted)
		m.Labels = append(m.Labels, *entries[name])
	}
	for _, c := range sc.Constructions() {
		m.Constructions = append(m.Constructions, Entry{Label: c, Examples: s.choose(topic{construction: c.Name}, s.wanted)})
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(sc.Tags()), maps.Keys(s.tags))))) {
		counts, tag := s.tags[name], Tag{Name: name}
		forms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		for _, n := range counts {
			tag.Words += n
		}
		tag.Forms = forms[:min(len(forms), 8)]
		m.Tags = append(m.Tags, tag)
	}
}

// foreign reports whether a label is one of the subtypes for English that UD is built in with, in another language's manual.
func (m *Manual) foreign(sc *scheme.Scheme, l scheme.Label) bool {
	ud, err := scheme.Load(scheme.UD)
	english := m.Language == "" || m.Language == "en" || strings.HasPrefix(m.Language, "en-") || strings.HasPrefix(m.Language, "en_")
	return err == nil && sc.Base == scheme.UD && !english && sc.Broader(l.Name) != "" && slices.Contains(ud.Labels(), l)
}

func (m *Manual) addChanges(p *campaign.Project) error {
	std, err := p.Standard()
	if err != nil {
		return err
	}
	for _, rw := range std.Since(standard.Beginning) {
		summary := fmt.Sprintf("%s: %s rewrote %s with %s", day(rw.Time), rw.Author, report.Count(rw.Sentences, "sentence"), filepath.Base(rw.Name))
		if rw.From != "" {
			summary += fmt.Sprintf(", from %s to %s", filepath.Base(rw.From), rw.To)
		}
		m.Changes = append(m.Changes, Change{summary + ".", abridged(rw.Text())})
	}
	return nil
}

// abridged cuts off rules that run to pages, as they do with a lexicon.
func abridged(rules string) string {
	const most = 60
	lines := slices.Collect(strings.Lines(rules))
	if len(lines) <= most {
		return rules
	}
	return strings.Join(lines[:most], "") + fmt.Sprintf("%% and %s more\n", report.Count(len(lines)-most, "line"))
}

// paragraphs divides text at blank lines, and makes each part one line that is safe to show.
func paragraphs(text string) (all []string) {
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") {
		if words := strings.FieldsFunc(part, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }); len(words) > 0 {
			all = append(all, report.Safe(strings.Join(words, " ")))
		}
	}
	return all
}
