package layers

import (
	"slices"
	"strconv"

	"rehang/store"
	"rehang/treebank"
)

// The lists. On the review list and the work lists, entries have a mark.
const (
	FreeList   = "free"   // nobody has it or has begun it
	ReviewList = "review" // it waits for an adjudicator
)

// WorkList names the list of what was given to name, or begun by them.
func WorkList(name string) string { return "work " + name }

// TodoList names the unfinished part of their [WorkList].
func TodoList(name string) string { return "todo " + name }

// DoubtList names the part of a list that has one degree of doubt, above 0.
func DoubtList(list string, doubt int) string { return list + "\t" + strconv.Itoa(doubt) }

// enqueue puts a sentence on a list from which the next one is taken.
func enqueue(s *store.Sentence, list string, mark uint8, in store.Index) {
	in.OnList(list, mark)
	if s.Doubt > 0 {
		in.OnList(DoubtList(list, int(s.Doubt)), 0)
	}
}

// FlaggedBit is set, beside the state, in the mark of a flagged sentence.
const FlaggedBit = 0x80

func markOf(state treebank.State, flagged bool) uint8 {
	if flagged {
		return uint8(state) | FlaggedBit
	}
	return uint8(state)
}

// ReviewMark returns a sentence's mark on the review list.
func ReviewMark(s *store.Sentence) uint8 { return markOf(reviewState(s), len(s.Flags) > 0) }

// What is counted. Each is counted over all, and by batch.
const (
	CountGold       = "gold"
	CountDisputed   = "disputed"
	CountFlagged    = "flagged"
	CountBatch      = "batch"
	CountFree       = "free"
	CountReview     = "review"
	CountGuessed    = "guessed"
	CountUnfinished = "unfinished" // someone has a draft of it
	CountAmended    = "amended"    // and it has gold, which lacks that draft
	CountUnapproved = "unapproved" // it waits only for approval; by person too
	CountBroken     = "broken"     // it is held for breaking a rule
	CountReturned   = "returned"   // it has been sent back; by person too
	CountDoubled    = "doubled"    // finished by two or more
)

// What is counted by person and batch.
const (
	CountAssigned = "assigned"
	CountFinished = "finished"
	CountDraft    = "draft"
	CountTodo     = "todo"
)

// Index is the project's store.Indexer.
func Index(s *store.Sentence, in store.Index) {
	batch := batchOf(s)
	count := func(what string, is bool) {
		if !is {
			return
		}
		in.InCount(store.Counter{What: what})
		if batch != "" {
			in.InCount(store.Counter{What: what, Batch: batch})
		}
	}
	count(CountBatch, batch != "")
	count(CountGold, len(s.Gold) > 0)
	count(CountDisputed, s.Disputed)
	count(CountUnapproved, Approvable(s))
	count(CountBroken, s.Held == treebank.BreaksRule)
	count(CountReturned, s.Held == treebank.SentBack)
	count(CountFlagged, len(s.Flags) > 0)
	count(CountGuessed, len(s.Guessed) > 0)
	count(CountDoubled, len(Votes(s)) > 1)
	count(CountUnfinished, HasDraft(s))
	count(CountAmended, len(s.Gold) > 0 && HasDraft(s))
	if len(s.Assigned) == 0 && !Begun(s) {
		enqueue(s, FreeList, 0, in)
		count(CountFree, true)
	}
	if needsReview(s) {
		enqueue(s, ReviewList, ReviewMark(s), in)
		count(CountReview, true)
	}
	for _, name := range Annotators(s) {
		indexWork(s, name, in)
	}
}

func indexWork(s *store.Sentence, name string, in store.Index) {
	own := s.Layer(name)
	a, assigned := s.Assignment(name)
	count := func(what string, is bool) {
		if is {
			in.InCount(store.Counter{What: what, Person: name, Batch: a.Batch})
		}
	}
	state := StateOf(own)
	in.OnList(WorkList(name), markOf(state, Viewer{Name: name}.flagged(s)))
	if state != treebank.Finished {
		enqueue(s, TodoList(name), 0, in)
	}
	count(CountAssigned, assigned)
	count(CountFinished, !Owes(s, name))
	count(CountReturned, Returned(own))
	count(CountUnapproved, Approvable(s) && own.Finished != 0 && !a.Practice)
	count(CountDraft, state == treebank.Draft)
	count(CountTodo, assigned && Owes(s, name))
}

// StateOf returns how far a layer's work has come.
func StateOf(l store.Layer) treebank.State {
	switch l.Latest {
	case 0:
		return treebank.Untouched
	case l.Finished:
		return treebank.Finished
	}
	return treebank.Draft
}

// HasDraft reports whether anyone with a say in a sentence has edits to it that are not finished.
func HasDraft(s *store.Sentence) bool {
	return slices.ContainsFunc(s.Layers, func(l store.Layer) bool {
		return l.Name != Auto && l.Name != File && StateOf(l) == treebank.Draft && !Practises(s, l.Name)
	})
}

func needsReview(s *store.Sentence) bool {
	return len(s.Flags) > 0 || s.Held != treebank.SentBack && (s.Unsettled() || len(s.Guessed) > 0 || StateOf(s.Layer(Gold)) == treebank.Draft)
}

// reviewState is a sentence's state for an adjudicator: a decision that needs
// another look is a draft again.
func reviewState(s *store.Sentence) treebank.State {
	state := StateOf(s.Layer(Gold))
	if state == treebank.Finished && (needsReview(s) || s.Unsettled()) {
		return treebank.Draft
	}
	return state
}

// Annotators returns those who were given a sentence or have begun it.
func Annotators(s *store.Sentence) []string {
	var names []string
	for _, a := range s.Assigned {
		names = append(names, a.Name)
	}
	for _, l := range s.Layers {
		if _, assigned := s.Assignment(l.Name); IsPerson(l.Name) && !assigned {
			names = append(names, l.Name)
		}
	}
	return names
}

// batchOf returns the batch in which a sentence was first given out.
func batchOf(s *store.Sentence) string {
	if len(s.Assigned) == 0 {
		return ""
	}
	return s.Assigned[0].Batch
}
