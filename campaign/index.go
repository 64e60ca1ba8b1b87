package campaign

import (
	"slices"
	"strconv"

	"rehang/store"
	"rehang/treebank"
)

// The lists. On the review list and the work lists, entries have a mark.
const (
	freeList   = "free"   // nobody has it or has begun it
	reviewList = "review" // it waits for an adjudicator
)

func workList(name string) string { return "work " + name } // given to name, or begun by them
func todoList(name string) string { return "todo " + name } // the unfinished part of that

// doubtList names the part of a list that has one degree of doubt, above 0.
func doubtList(list string, doubt int) string { return list + "\t" + strconv.Itoa(doubt) }

// enqueue puts a sentence on a list from which the next one is taken.
func enqueue(s *store.Sentence, list string, mark uint8, in store.Index) {
	if in.OnList(list, mark); s.Doubt > 0 {
		in.OnList(doubtList(list, int(s.Doubt)), 0)
	}
}

const flaggedBit = 0x80

func markOf(state treebank.State, flagged bool) uint8 {
	if flagged {
		return uint8(state) | flaggedBit
	}
	return uint8(state)
}

func reviewMark(s *store.Sentence) uint8 { return markOf(reviewState(s), len(s.Flags) > 0) }

// What is counted. Each is counted over all, and by batch.
const (
	countGold       = "gold"
	countDisputed   = "disputed"
	countFlagged    = "flagged"
	countBatch      = "batch"
	countFree       = "free"
	countReview     = "review"
	countGuessed    = "guessed"
	countUnfinished = "unfinished" // someone has a draft of it
	countAmended    = "amended"    // and it has gold, which lacks that draft
	countDoubled    = "doubled"    // finished by two or more
)

// What is counted by person and batch.
const (
	countAssigned = "assigned"
	countFinished = "finished"
	countDraft    = "draft"
	countTodo     = "todo"
)

// index is the project's store.Indexer.
func index(s *store.Sentence, in store.Index) {
	batch := batchOf(s)
	count := func(what string, is bool) {
		if !is {
			return
		}
		if in.InCount(store.Counter{What: what}); batch != "" {
			in.InCount(store.Counter{What: what, Batch: batch})
		}
	}
	count(countBatch, batch != "")
	count(countGold, len(s.Gold) > 0)
	count(countDisputed, s.Disputed)
	count(countFlagged, len(s.Flags) > 0)
	count(countGuessed, len(s.Guessed) > 0)
	count(countDoubled, len(readings(s)) > 1)
	count(countUnfinished, HasDraft(s))
	count(countAmended, len(s.Gold) > 0 && HasDraft(s))
	if len(s.Assigned) == 0 && !begun(s) {
		enqueue(s, freeList, 0, in)
		count(countFree, true)
	}
	if needsReview(s) {
		enqueue(s, reviewList, reviewMark(s), in)
		count(countReview, true)
	}
	for _, name := range annotators(s) {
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
	state := stateOf(own)
	in.OnList(workList(name), markOf(state, viewer{name: name}.flagged(s)))
	if state != treebank.Finished {
		enqueue(s, todoList(name), 0, in)
	}
	count(countAssigned, assigned)
	count(countFinished, own.Finished != 0)
	count(countDraft, state == treebank.Draft)
	count(countTodo, assigned && own.Finished == 0)
}

func stateOf(l store.Layer) treebank.State {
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
		return l.Name != autoLayer && l.Name != fileLayer && stateOf(l) == treebank.Draft && !practises(s, l.Name)
	})
}

func needsReview(s *store.Sentence) bool {
	return s.Disputed || len(s.Flags) > 0 || len(s.Guessed) > 0 || stateOf(s.Layer(goldLayer)) == treebank.Draft
}

// reviewState is a sentence's state for an adjudicator: a decision that needs
// another look is a draft again.
func reviewState(s *store.Sentence) treebank.State {
	state := stateOf(s.Layer(goldLayer))
	if state == treebank.Finished && needsReview(s) {
		return treebank.Draft
	}
	return state
}

// annotators returns those who were given a sentence or have begun it.
func annotators(s *store.Sentence) []string {
	var names []string
	for _, a := range s.Assigned {
		names = append(names, a.Name)
	}
	for _, l := range s.Layers {
		if _, assigned := s.Assignment(l.Name); isPerson(l.Name) && !assigned {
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
