package penn

import (
	"context"
	"errors"
	"io"
	"sync"

	"rehang/internal/parallel"
)

// A Worker appends to out what it has to say about a tree. The tree's memory
// is used again once it returns.
type Worker func(out []byte, t *Tree) ([]byte, error)

// batchBytes of trees are some milliseconds of work.
const batchBytes = 32 << 10

// maxWorkers is as many as one goroutine that reads can keep busy.
const maxWorkers = 16

// A batch is a run of trees on its way through [Reader.Stream].
type batch struct {
	text  []byte
	trees []span
	out   []byte
	err   error // what stopped the work, after out
}

type span struct {
	place
	end int
}

// Stream passes all remaining trees to workers, one for each core, and writes
// their output to w in the order of the input. Memory does not grow with the
// input. After an error, w has the output for all trees before the fault.
func (r *Reader) Stream(ctx context.Context, w io.Writer, newWorker func() Worker) error {
	type worker struct {
		work Worker
		tree Tree
	}
	idle := make(chan *worker, min(parallel.Cores(), maxWorkers))
	for range cap(idle) {
		idle <- &worker{work: newWorker()}
	}
	return parallel.Ordered(ctx, parallel.Ahead(ctx, r.batches), func(b *batch) (*batch, error) {
		worker := <-idle
		r.run(b, &worker.tree, worker.work)
		idle <- worker
		return b, nil
	}, func(b *batch) error {
		defer spareBatches.Put(b)
		if _, err := w.Write(b.out); err != nil || errors.Is(b.err, io.EOF) {
			return err
		}
		return b.err
	})
}

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

// batches yields the text of the trees, up to the end of the input or an error.
func (r *Reader) batches(yield func(*batch) bool) {
	for err := error(nil); err == nil; {
		b := spareBatches.Get().(*batch)
		b.text, b.trees = b.text[:0], b.trees[:0]
		for err == nil && len(b.text) < batchBytes {
			var at place
			if b.text, at, err = r.scan(b.text); err == nil {
				b.trees = append(b.trees, span{at, len(b.text)})
			}
		}
		b.err = err
		if !yield(b) {
			return
		}
	}
}

func (r *Reader) run(b *batch, t *Tree, work Worker) {
	b.out = b.out[:0]
	text, start := string(b.text), 0
	for _, s := range b.trees {
		if err := r.parse(t, text[start:s.end], s.place); err != nil {
			b.err = err
			return
		}
		out, err := work(b.out, t)
		if err != nil {
			b.err = r.errorf(s.line, "%v", err)
			return
		}
		b.out, start = out, s.end
	}
}
