// Package parallel shares numbered tasks among goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// For calls do for each task from 0 to tasks-1, and returns when all are done.
// Calls with the same worker, a number below workers, never overlap.
func For(tasks, workers int, do func(worker, task int)) {
	var (
		next atomic.Int64
		wg   sync.WaitGroup
	)
	work := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			do(worker, task)
		}
	}
	for worker := 1; worker < min(workers, tasks); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
}

// Each calls do for each item, on all cores, until one call fails or ctx ends.
// It returns the first error.
func Each[T any](ctx context.Context, items []T, do func(i int, item T) error) error {
	const run = 64 // items to a task
	var failure atomic.Pointer[error]
	For((len(items)+run-1)/run, Cores(), func(_, task int) {
		for i := task * run; i < min((task+1)*run, len(items)) && failure.Load() == nil && ctx.Err() == nil; i++ {
			if err := do(i, items[i]); err != nil {
				failure.CompareAndSwap(nil, new(err))
			}
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}
