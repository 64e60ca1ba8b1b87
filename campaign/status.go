package campaign

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// Status is where a project stands. Unless it says words, it counts sentences.
type Status struct {
	Sentences  int `json:"sentences"`
	Words      int `json:"words"`
	Gold       int `json:"gold"`
	GoldWords  int `json:"gold_words"`
	Disputed   int `json:"disputed"`
	Flagged    int `json:"flagged"`
	Guessed    int `json:"guessed"`    // with arcs that a change of scheme had to guess
	Unapproved int `json:"unapproved"` // waiting only for approval
	Broken     int `json:"broken"`     // finished, and held for breaking a rule
	Review     int `json:"review"`     // waiting for an adjudicator, for any of those reasons
	SentBack   int `json:"sent_back"`
	Doubled    int `json:"doubled"`     // finished by two or more
	Drafts     int `json:"drafts"`      // with edits that are not finished
	GoldDrafts int `json:"gold_drafts"` // those of them that have gold, which lacks the edits
	Free       int `json:"unassigned"`  // neither assigned nor begun

	People  []Progress     `json:"people"`
	Batches []Batch        `json:"batches"`
	Models  []*store.Model `json:"models"`
}

// Progress is how far a person has come.
type Progress struct {
	Name          string `json:"name"`
	Assigned      int    `json:"assigned"`
	Todo          int    `json:"todo"` // assigned and not finished
	TodoWords     int    `json:"todo_words"`
	Drafts        int    `json:"drafts"`
	Finished      int    `json:"finished"`
	FinishedWords int    `json:"finished_words"`
	Unapproved    int    `json:"unapproved"`
	SentBack      int    `json:"sent_back"`

	unassignedBack int // sent back, and in no batch
}

// A Batch is work that was given out together.
type Batch struct {
	Name      string     `json:"name"`
	Sentences int        `json:"sentences"` // those first given out in it
	Gold      int        `json:"gold"`
	Disputed  int        `json:"disputed"`
	People    []Progress `json:"people"`
}

// Total adds up the progress of the batch's people.
func (b Batch) Total() Progress {
	total := Progress{Name: b.Name}
	for _, p := range b.People {
		total.Assigned += p.Assigned
		total.Todo += p.Todo
		total.TodoWords += p.TodoWords
		total.Unapproved += p.Unapproved
		total.SentBack += p.SentBack
		total.Drafts += p.Drafts
		total.Finished += p.Finished
		total.FinishedWords += p.FinishedWords
	}
	return total
}

// Status reads the project's counts. It does not scan the sentences.
func (p *Project) Status() (*Status, error) {
	return store.Get(p.Store, func(tx *store.Tx) (*Status, error) {
		counts, err := tx.Counts()
		if err != nil {
			return nil, err
		}
		all := func(what string) int { return counts[store.Counter{What: what}].Sentences }
		s := &Status{
			Sentences: counts[store.Total].Sentences, Words: counts[store.Total].Words,
			Gold: all(layers.CountGold), GoldWords: counts[store.Counter{What: layers.CountGold}].Words,
			Disputed: all(layers.CountDisputed), Flagged: all(layers.CountFlagged), Guessed: all(layers.CountGuessed),
			Review: all(layers.CountReview), Doubled: all(layers.CountDoubled), Free: all(layers.CountFree),
			Unapproved: all(layers.CountUnapproved), Broken: all(layers.CountBroken), SentBack: all(layers.CountReturned),
			Drafts: all(layers.CountUnfinished), GoldDrafts: all(layers.CountAmended),
			People: progress(counts, func(string) bool { return true }), Batches: batches(counts),
		}
		models, err := tx.Models()
		s.Models = append([]*store.Model{}, models...)
		return s, err
	})
}

func progress(counts map[store.Counter]store.Tally, inBatch func(string) bool) []Progress {
	byName := map[string]Progress{}
	for c, t := range counts {
		if c.Person == "" || !inBatch(c.Batch) {
			continue
		}
		p := byName[c.Person]
		p.Name = c.Person
		switch c.What {
		case layers.CountAssigned:
			p.Assigned += t.Sentences
		case layers.CountTodo:
			p.Todo, p.TodoWords = p.Todo+t.Sentences, p.TodoWords+t.Words
		case layers.CountUnapproved:
			p.Unapproved += t.Sentences
		case layers.CountReturned:
			p.SentBack += t.Sentences
			if c.Batch == "" {
				p.unassignedBack += t.Sentences
			}
		case layers.CountDraft:
			p.Drafts += t.Sentences
		case layers.CountFinished:
			p.Finished, p.FinishedWords = p.Finished+t.Sentences, p.FinishedWords+t.Words
		}
		byName[c.Person] = p
	}
	people := slices.AppendSeq([]Progress{}, maps.Values(byName))
	slices.SortFunc(people, func(a, b Progress) int { return cmp.Compare(a.Name, b.Name) })
	return people
}

func batches(counts map[store.Counter]store.Tally) []Batch {
	names := map[string]bool{}
	for c := range counts {
		names[c.Batch] = true
	}
	delete(names, "")
	all := []Batch{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		in := func(what string) int { return counts[store.Counter{What: what, Batch: name}].Sentences }
		people := progress(counts, func(batch string) bool { return batch == name })
		all = append(all, Batch{name, in(layers.CountBatch), in(layers.CountGold), in(layers.CountDisputed), people})
	}
	return all
}

// Waiting counts the sentences that wait for name as an annotator.
func (s *Status) Waiting(name string) int {
	i := slices.IndexFunc(s.People, func(p Progress) bool { return p.Name == name })
	switch {
	case i < 0:
		return s.Free
	case s.People[i].Assigned == 0:
		return s.Free + s.People[i].Drafts
	}
	return s.People[i].Todo + s.People[i].unassignedBack
}

// DescribeApproval says whose work needs approval, or returns "". It shows up a misspelt name.
func (s *Status) DescribeApproval(p *Project) string {
	if p.Settings.Approval.Everyone {
		return Everyone
	}
	known := layers.Approval{Names: slices.Collect(maps.Keys(p.Settings.People))}
	for _, person := range s.People {
		known.Names = append(known.Names, person.Name)
	}
	names := slices.Clone(p.Settings.Approval.Names)
	for i, name := range names {
		if !known.Covers(name) {
			names[i] += " (not known here)"
		}
	}
	return strings.Join(names, ", ")
}

// Version returns a number that grows with every change to the project.
func (p *Project) Version() (treebank.Version, error) {
	version, err := store.Get(p.Store, (*store.Tx).Version)
	return treebank.Version(version), err
}
