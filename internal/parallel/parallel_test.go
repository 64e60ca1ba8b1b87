package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestForDoesEachTaskOnceAndOneAtATimePerWorker(t *testing.T) {
	var busy [4]atomic.Bool
	done := make([]int, 10_000)
	For(len(done), len(busy), func(worker, task int) {
		if busy[worker].Swap(true) {
			t.Errorf("worker %d has two tasks", worker)
		}
		done[task]++
		busy[worker].Store(false)
	})
	if slices.Min(done) != 1 || slices.Max(done) != 1 {
		t.Errorf("tasks were done from %d to %d times", slices.Min(done), slices.Max(done))
	}
}

func TestEachStopsAtAFailureOrWithItsContext(t *testing.T) {
	items, failure := make([]int, 10_000), errors.New("no")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	for _, want := range []error{failure, context.Canceled} {
		var calls atomic.Int64
		err := Each(ctx, items, func(int, int) error {
			calls.Add(1)
			if errors.Is(want, failure) {
				return failure
			}
			stop()
			return nil
		})
		if !errors.Is(err, want) || calls.Load() > int64(Cores()) {
			t.Errorf("got %v after %d calls, want %v", err, calls.Load(), want)
		}
	}
}
