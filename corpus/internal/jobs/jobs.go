// Package jobs helps to run several trainings side by side. One to a core wastes
// less than all cores on each in turn.
package jobs

import (
	"context"
	"runtime"
	"sync"

	"rehang/conllu"
	"rehang/parser"
)

// Workers returns the cores for job k of n, when as many run at once as there
// are cores: one each, until the jobs of the last round share them all.
func Workers(k, n int) int {
	cores := runtime.GOMAXPROCS(0)
	if last := n % cores; k >= n-last {
		return cores / last
	}
	return 1
}

// Share returns an encoder that has read the sentences of all the jobs, so that each
// is encoded once and its vectors are held once. Given nil, it returns nil.
func Share(ctx context.Context, e *parser.Encoder, sentences []*conllu.Sentence, progress func(share float64)) (*parser.Encoder, error) {
	if e == nil {
		return nil, nil
	}
	return e.Remember(ctx, sentences, parser.MemoryOptions{Progress: progress})
}

// A Meter adds up the progress of jobs.
type Meter struct {
	mu            sync.Mutex
	sizes, shares []float64
	sum, total    float64
	done          int
	report        func(share float64, done int)
}

// NewMeter returns a Meter for jobs of the given sizes. It calls report, never
// concurrently, with the share of all the work and the number of jobs done.
func NewMeter(sizes []float64, report func(share float64, done int)) *Meter {
	m := &Meter{sizes: sizes, shares: make([]float64, len(sizes)), report: report}
	for _, size := range sizes {
		m.total += size
	}
	return m
}

// Job returns the function by which job k reports, as [parser.Options] takes it.
func (m *Meter) Job(k int) func(done, total int) {
	return func(done, total int) {
		m.mu.Lock()
		defer m.mu.Unlock()
		share := float64(done) / float64(total)
		if share >= 1 && m.shares[k] < 1 {
			m.done++
		}
		m.sum += (share - m.shares[k]) * m.sizes[k]
		m.shares[k] = share
		m.report(m.sum/m.total, m.done)
	}
}

// Example returns what a parser needs of s to learn its tags and its tree, or nil
// if it is not a tree or is too long. Lemmas and features would only cost time.
func Example(s *conllu.Sentence) *conllu.Sentence {
	if len(s.Words) > parser.MaxWords || s.CheckTree() != nil {
		return nil
	}
	bare := &conllu.Sentence{Words: make([]conllu.Word, len(s.Words))}
	for i := range s.Words {
		w := &s.Words[i]
		bare.Words[i] = conllu.Word{Form: w.Form, UPOS: w.UPOS, Head: w.Head, Deprel: w.Deprel}
	}
	return bare
}
