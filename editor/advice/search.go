package advice

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/internal/match"
	"rehang/treebank"
)

// A finder returns the words at which a sentence matches; 0 for the sentence as a whole.
type finder func(e *entry, scratch *conllu.Sentence) []int

// reportEvery is how soon, and then how often, a long search shows what it has.
const reportEvery = 10 * time.Millisecond

// Search looks for a Grew request, a shorthand, or plain words. While it
// runs it gives report, now and then, all the hits so far.
func (x *Index) Search(ctx context.Context, text string, report func([]treebank.Hit)) ([]treebank.Hit, error) {
	return x.scan(ctx, report, func(t *snapshot) (finder, error) {
		if !strings.ContainsAny(text, "={<") {
			return t.findWords(strings.Fields(text)), nil
		}
		pattern, err := query.Compile(text)
		return func(e *entry, scratch *conllu.Sentence) (words []int) {
			t.unpack(e, scratch)
			for nodes := range pattern.Matches(scratch) {
				// A match is shown at its first node that is a word.
				words = append(words, cmp.Or(nodes...))
			}
			slices.Sort(words)
			return slices.Compact(words)
		}, err
	})
}

// findWords finds a run of words in any case, the last of which need only begin as it is typed.
func (t *snapshot) findWords(words []string) finder {
	type verdict struct{ known, fits bool }
	verdicts := make([][]verdict, len(words)) // by lexeme, since there are far fewer of those than of words
	fits := func(n int, lexeme symbol) bool {
		if verdicts[n] == nil {
			verdicts[n] = make([]verdict, len(t.lexemes))
		}
		v := &verdicts[n][lexeme]
		if !v.known {
			begins, whole := match.Begins(t.lexemes[lexeme].form, words[n])
			*v = verdict{true, whole || begins && n == len(words)-1}
		}
		return v.fits
	}
	return func(e *entry, _ *conllu.Sentence) (found []int) {
		for i := 0; len(words) > 0 && i+len(words) <= len(e.words); i++ {
			n := 0
			for n < len(words) && fits(n, e.words[i+n].lexeme) {
				n++
			}
			if n == len(words) {
				found = append(found, i+1)
			}
		}
		return found
	}
}

// Filters are the words that List takes for a state, in the order of the states, and for a flag.
var Filters = []string{"is:todo", "is:draft", "is:finished", "is:flagged"}

// List is like Search, for a queue, with one hit a sentence. The
// text is any of Filters, and words that the sentence or its comments must hold.
// A sentence with exactly that sent_id comes first, even from outside the queue.
func (x *Index) List(ctx context.Context, text string, queue []treebank.Entry, report func([]treebank.Hit)) ([]treebank.Hit, error) {
	queue = slices.Clone(queue)
	return x.scan(ctx, report, func(t *snapshot) (finder, error) {
		var words []string
		for term := range strings.FieldsSeq(text) {
			if !strings.HasPrefix(term, "is:") {
				words = append(words, term)
				continue
			}
			queue = slices.DeleteFunc(queue, func(e treebank.Entry) bool {
				return !strings.HasPrefix(Filters[e.State], term) && (!e.Flagged || !strings.HasPrefix(Filters[treebank.Finished+1], term))
			})
		}
		named := t.withID(strings.TrimSpace(text))
		t.entries = append([]*entry{named}, slices.DeleteFunc(x.entriesOf(queue), func(e *entry) bool { return e == named })...)
		finders := make([]finder, len(words))
		for i, word := range words {
			finders[i] = t.findWords([]string{word})
		}
		return func(e *entry, _ *conllu.Sentence) []int {
			for i, word := range words {
				if e != named && !strings.Contains(e.comments, word) && finders[i](e, nil) == nil {
					return nil
				}
			}
			return []int{0}
		}, nil
	})
}

// withID returns the first sentence with the given sent_id, or nil.
func (t *snapshot) withID(id string) *entry {
	for _, e := range t.entries {
		if e == nil || id == "" || !strings.Contains(e.comments, id) {
			continue
		}
		if (&conllu.Sentence{Comments: strings.Split(e.comments, "\n")}).ID() == id {
			return e
		}
	}
	return nil
}

// Named returns the first sentence with the given sent_id, or 0.
func (x *Index) Named(sentID string) treebank.ID {
	t := x.snapshot()
	return cmp.Or(t.withID(sentID), new(entry)).id
}

func (x *Index) scan(ctx context.Context, report func([]treebank.Hit), prepare func(*snapshot) (finder, error)) (hits []treebank.Hit, err error) {
	t := x.snapshot()
	find, err := prepare(&t)
	if err != nil {
		return nil, err
	}
	var scratch conllu.Sentence
	due := time.Now().Add(reportEvery)
	for i := 0; i < len(t.entries) && ctx.Err() == nil; i++ {
		if e := t.entries[i]; e != nil {
			for _, word := range find(e, &scratch) {
				hits = append(hits, treebank.Hit{ID: e.id, Word: word})
			}
		}
		if i%64 == 0 && time.Now().After(due) {
			report(slices.Clip(hits))
			due = time.Now().Add(reportEvery)
		}
	}
	return hits, ctx.Err()
}
