package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/query"
)

// A Search is the matches of a query, as far as they have been found.
type Search struct {
	Text string
	Hits []Hit
	Err  error // why Text is no query

	stop context.CancelFunc // nil once it has ended
}

// Running reports whether more hits may come.
func (r *Search) Running() bool { return r != nil && r.stop != nil }

// A finder returns the words at which a sentence matches; 0 for the sentence as a whole.
type finder func(e *entry, scratch *conllu.Sentence) []int

// reportEvery is how soon, and then how often, a long search shows what it has.
const reportEvery = 10 * time.Millisecond

// Search stops any earlier search, and starts to look for a Grew request, a
// shorthand, or plain words. The result fills as Sync is called.
func (s *Session) Search(text string) *Search {
	return s.scan(text, func(t *snapshot) (finder, error) {
		if !strings.ContainsAny(text, "={<") {
			return t.findWords(strings.Fields(strings.ToLower(text))), nil
		}
		pattern, err := query.Compile(text)
		return func(e *entry, scratch *conllu.Sentence) (words []int) {
			t.unpack(e, scratch)
			for match := range pattern.Matches(scratch) {
				// A match is shown at its first node that is a word.
				words = append(words, cmp.Or(match...))
			}
			slices.Sort(words)
			return slices.Compact(words)
		}, err
	})
}

// findWords finds a run of words in any case, the last of which need only begin as it is typed.
func (t *snapshot) findWords(words []string) finder {
	return func(e *entry, _ *conllu.Sentence) (found []int) {
		for i := 0; len(words) > 0 && i+len(words) <= len(e.words); i++ {
			n := 0
			for ; n < len(words); n++ {
				form := t.strings[t.lexemes[e.words[i+n].lexeme].folded]
				if form != words[n] && (n < len(words)-1 || !strings.HasPrefix(form, words[n])) {
					break
				}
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

// List is like Search, for the person's own queue, with one hit a sentence. The
// text is any of Filters, and words that the sentence or its comments must hold.
// A sentence with exactly that sent_id comes first, even from outside the queue.
func (s *Session) List(text string) *Search {
	queue := slices.Clone(s.queue)
	return s.scan(text, func(t *snapshot) (finder, error) {
		var words []string
		for term := range strings.FieldsSeq(text) {
			if !strings.HasPrefix(term, "is:") {
				words = append(words, term)
				continue
			}
			queue = slices.DeleteFunc(queue, func(e Entry) bool {
				return !strings.HasPrefix(Filters[e.State], term) && (!e.Flagged || !strings.HasPrefix(Filters[Finished+1], term))
			})
		}
		named := t.withID(strings.TrimSpace(text))
		t.entries = append([]*entry{named}, slices.DeleteFunc(s.index.entriesOf(queue), func(e *entry) bool { return e == named })...)
		finders := make([]finder, len(words))
		for i, word := range words {
			finders[i] = t.findWords([]string{strings.ToLower(word)})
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

// Entry returns a sentence's place in the queue.
func (s *Session) Entry(id ID) (Entry, bool) {
	if at := slices.IndexFunc(s.queue, func(e Entry) bool { return e.ID == id }); at >= 0 {
		return s.queue[at], true
	}
	return Entry{}, false
}

func (s *Session) scan(text string, prepare func(*snapshot) (finder, error)) *Search {
	if s.search.Running() {
		s.search.stop()
		s.search.stop = nil
	}
	ctx, stop := context.WithCancel(s.ctx)
	r := &Search{Text: text, stop: stop}
	s.search = r
	go func() {
		defer stop()
		t := s.index.snapshot()
		find, err := prepare(&t)
		var hits []Hit
		var scratch conllu.Sentence
		due := time.Now().Add(reportEvery)
		for i := 0; i < len(t.entries) && err == nil && ctx.Err() == nil; i++ {
			if e := t.entries[i]; e != nil {
				for _, word := range find(e, &scratch) {
					hits = append(hits, Hit{ID: e.id, Word: word})
				}
			}
			if i%64 == 0 && time.Now().After(due) {
				sofar := slices.Clip(hits)
				s.post(func() { r.Hits = sofar })
				due = time.Now().Add(reportEvery)
			}
		}
		s.post(func() { r.Hits, r.Err, r.stop = hits, err, nil })
	}()
	return r
}
