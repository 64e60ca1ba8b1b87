package campaign

import (
	"cmp"
	"maps"
	"slices"
	"time"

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
	Guessed    int `json:"guessed"`     // with arcs that a change of scheme had to guess
	Review     int `json:"review"`      // waiting for an adjudicator, for any of those reasons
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
		total.Drafts += p.Drafts
		total.Finished += p.Finished
		total.FinishedWords += p.FinishedWords
	}
	return total
}

// Status reads the project's counts. It does not scan the sentences.
func (p *Project) Status() (*Status, error) {
	return store.Get(p.db, func(tx *store.Tx) (*Status, error) {
		counts, err := tx.Counts()
		if err != nil {
			return nil, err
		}
		all := func(what string) int { return counts[store.Counter{What: what}].Sentences }
		s := &Status{
			Sentences: counts[store.Total].Sentences, Words: counts[store.Total].Words,
			Gold: all(countGold), GoldWords: counts[store.Counter{What: countGold}].Words,
			Disputed: all(countDisputed), Flagged: all(countFlagged), Guessed: all(countGuessed),
			Review: all(countReview), Doubled: all(countDoubled), Free: all(countFree),
			Drafts: all(countUnfinished), GoldDrafts: all(countAmended),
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
		switch p.Name = c.Person; c.What {
		case countAssigned:
			p.Assigned += t.Sentences
		case countTodo:
			p.Todo, p.TodoWords = p.Todo+t.Sentences, p.TodoWords+t.Words
		case countDraft:
			p.Drafts += t.Sentences
		case countFinished:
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
		all = append(all, Batch{name, in(countBatch), in(countGold), in(countDisputed), people})
	}
	return all
}

// A Pace is work done in the editor, and the time that it took.
type Pace struct {
	Words int
	Time  time.Duration
}

// PerHour returns words an hour, or 0 if there is under a minute to go by.
func (p Pace) PerHour() int {
	if p.Time < time.Minute {
		return 0
	}
	return int(float64(p.Words) / p.Time.Hours())
}

// Paces holds the pace of each person and of each batch.
type Paces struct{ People, Batches map[string]Pace }

const (
	longestPause = 5 * time.Minute // a longer gap between revisions is a break, and not work
	paceEdits    = 20_000          // how far back pace is measured
)

// Paces measures how fast annotators have lately been finishing sentences.
func (p *Project) Paces() (Paces, error) {
	paces := Paces{map[string]Pace{}, map[string]Pace{}}
	// Edits come newest first, so each one's time is known on meeting the one before.
	type edit struct {
		time  time.Time
		words int
		batch string
	}
	next, n := map[string]edit{}, 0
	err := p.edits(func(s *store.Sentence, rev *store.Revision) bool {
		if !isPerson(rev.Layer) {
			return true
		}
		if e, ok := next[rev.Author]; ok {
			if gap := e.time.Sub(rev.Time); gap >= 0 && gap <= longestPause {
				add := func(to map[string]Pace, name string) { to[name] = Pace{to[name].Words + e.words, to[name].Time + gap} }
				add(paces.People, rev.Author)
				add(paces.Batches, e.batch)
			}
		}
		a, _ := s.Assignment(rev.Author)
		e := edit{time: rev.Time, batch: a.Batch}
		if rev.Action == treebank.Finish && rev.Replaces == 0 {
			e.words = s.Words
		}
		next[rev.Author] = e
		n++
		return n < paceEdits
	})
	return paces, err
}
