package main

import "github.com/spf13/cobra"

// abandonable returns what work does or, at once, the error of an interruption.
// It is for work that writes nothing and cannot be told to stop, such as reading
// from a pipe: that work is left to end with the process.
func abandonable[T any](cmd *cobra.Command, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-cmd.Context().Done():
		return none, cmd.Context().Err()
	}
}
