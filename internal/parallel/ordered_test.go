package parallel

import (
	"errors"
	"runtime"
	"slices"
	"testing"
)

func TestOrderedKeepsTheOrderUpToTheFirstError(t *testing.T) {
	failure := errors.New("no square of 7")
	var got []int
	err := Ordered(t.Context(), slices.Values([]int{3, 1, 2, 7, 4}), func(n int) (int, error) {
		for range 100 * n {
			runtime.Gosched()
		}
		if n == 7 {
			return 0, failure
		}
		return n * n, nil
	}, func(square int) error { got = append(got, square); return nil })
	if !errors.Is(err, failure) || !slices.Equal(got, []int{9, 1, 4}) {
		t.Errorf("got %v and %v", got, err)
	}
}
