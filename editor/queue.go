package editor

import "rehang/treebank"

// A Queue is the person's sentences in working order, as far as the session knows them.
type Queue struct {
	entries []treebank.Entry // nil until they have been read
	places  map[treebank.ID]int
	touched map[treebank.ID]treebank.Entry // in this sitting, which a reading that was under way may have missed
	reading int                            // counts the readings asked for, of which only the last is taken
	pending bool
}

// Len returns the number of sentences.
func (q *Queue) Len() int { return len(q.entries) }

// Find returns a sentence's number in the queue, from 1, and its entry. The number is 0 if it is not there.
func (q *Queue) Find(id treebank.ID) (n int, entry treebank.Entry) {
	at, ok := q.places[id]
	if !ok {
		return 0, treebank.Entry{}
	}
	return at + 1, q.entries[at]
}

func (q *Queue) set(e treebank.Entry) {
	q.touched[e.ID] = e
	if at, ok := q.places[e.ID]; ok {
		q.entries[at] = e
	}
}

// unfinishedAfter returns up to n of the sentences after one that are still to do.
func (q *Queue) unfinishedAfter(id treebank.ID, n int) (ids []treebank.ID) {
	at, _ := q.Find(id)
	for ; at > 0 && at < len(q.entries) && len(ids) < n; at++ {
		if e := q.entries[at]; e.State != treebank.Finished {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// loadQueue reads the queue once the jobs so far are done. Later saves do not wait for it.
func (s *Session) loadQueue() {
	q := &s.Queue
	q.reading++
	q.pending, q.touched = true, make(map[treebank.ID]treebank.Entry)
	reading := q.reading
	s.Saver.afterwards(func() {
		entries, err := s.corpus.Queue()
		places := make(map[treebank.ID]int, len(entries))
		for at, e := range entries {
			places[e.ID] = at
		}
		s.mail.post(func() {
			if reading != q.reading {
				return
			}
			q.pending = false
			if err != nil {
				return // Turn asks again, and reports it
			}
			q.entries, q.places = append([]treebank.Entry{}, entries...), places
			for _, e := range q.touched {
				q.set(e)
			}
			s.lookAhead()
		})
	})
}
