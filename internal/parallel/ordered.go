package parallel

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"
)

// Map calls work with each task, on all cores, and yields the results in order.
// It holds only a few results at once. It ends with the first error in that
// order, be it of tasks, work or ctx, and leaves no work running.
func Map[Task, Result any](ctx context.Context, tasks iter.Seq2[Task, error], work func(Task) (Result, error)) iter.Seq2[Result, error] {
	type outcome struct {
		result Result
		err    error
	}
	return func(yield func(Result, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		var queue []chan outcome
		yieldUntil := func(left int) bool {
			for ; len(queue) > left; queue = queue[1:] {
				o := <-queue[0]
				if err := cmp.Or(ctx.Err(), o.err); !yield(o.result, err) || err != nil {
					return false
				}
			}
			return true
		}
		var failure error
		for task, err := range tasks {
			if err != nil {
				failure = err
				break
			}
			done := make(chan outcome, 1)
			queue = append(queue, done)
			running.Go(func() {
				result, err := work(task)
				done <- outcome{result, err}
			})
			if !yieldUntil(Cores()) {
				return
			}
		}
		failure = cmp.Or(ctx.Err(), failure) // tasks may have been cut short
		if yieldUntil(0) && failure != nil {
			yield(*new(Result), failure)
		}
	}
}

// Ordered is [Map] for tasks that cannot fail. It calls use with each result, and
// returns the first error.
func Ordered[Task, Result any](ctx context.Context, tasks iter.Seq[Task], work func(Task) (Result, error), use func(Result) error) error {
	sure := func(yield func(Task, error) bool) { tasks(func(t Task) bool { return yield(t, nil) }) }
	for result, err := range Map(ctx, sure, work) {
		if err == nil {
			err = use(result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Ahead yields the values of seq, which it runs in a goroutine of its own, until
// ctx ends. Nobody waits for that goroutine, so seq may be stuck reading a pipe.
func Ahead[T any](ctx context.Context, seq iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		values := make(chan T, 1)
		go func() {
			defer close(values)
			for v := range seq {
				select {
				case values <- v:
				case <-ctx.Done():
					return
				}
			}
		}()
		for {
			select {
			case v, more := <-values:
				if !more || !yield(v) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

var errStopped = errors.New("no more is wanted")

// Seq makes an iterator of a function that streams, as [Ordered] does. An error comes last.
func Seq[T any](run func(use func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := run(func(v T) error {
			if !yield(v, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(*new(T), err)
		}
	}
}
