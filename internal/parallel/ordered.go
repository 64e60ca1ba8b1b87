package parallel

import (
	"cmp"
	"context"
	"iter"
	"sync"
)

// Ordered calls work with each task, on all cores, and use with the results, one
// at a time and in order. It holds only a few results at once. It stops at the
// first error in that order, or when ctx ends, and leaves no work running.
func Ordered[Task, Result any](ctx context.Context, tasks iter.Seq[Task], work func(Task) (Result, error), use func(Result) error) error {
	type outcome struct {
		result Result
		err    error
	}
	var running sync.WaitGroup
	defer running.Wait()
	var queue []chan outcome
	useUntil := func(left int) error {
		for ; len(queue) > left; queue = queue[1:] {
			o := <-queue[0]
			if err := cmp.Or(ctx.Err(), o.err); err != nil {
				return err
			}
			if err := use(o.result); err != nil {
				return err
			}
		}
		return nil
	}
	for task := range tasks {
		done := make(chan outcome, 1)
		queue = append(queue, done)
		running.Go(func() {
			result, err := work(task)
			done <- outcome{result, err}
		})
		if err := useUntil(Cores()); err != nil {
			return err
		}
	}
	return useUntil(0)
}
