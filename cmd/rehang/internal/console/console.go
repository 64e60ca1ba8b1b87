// Package console is a command's dealings with the person who runs it: messages,
// questions, mistakes of usage, Ctrl-C and Ctrl-Z.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"rehang/internal/report"
)

// A Command is the command that is running. A Cobra command is one.
type Command interface {
	Context() context.Context // ends when the person interrupts
	ErrOrStderr() io.Writer
}

// A UsageError is a mistake in the command line.
type UsageError struct{ error }

// Usagef is [fmt.Errorf] for a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Say prints a message for the person at the terminal, on standard error.
func Say(cmd Command, format string, args ...any) {
	Tell(cmd.ErrOrStderr(), fmt.Sprintf(format, args...))
}

// Tell prints a message, which may quote users' text, so that it stays text.
func Tell(w io.Writer, message string) {
	for line := range strings.Lines(message) {
		fmt.Fprintln(w, report.Safe(strings.TrimSuffix(line, "\n")))
	}
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Ask returns the first letter of the answer in lower case, or 0 for an empty line.
func Ask(cmd Command, answers *bufio.Reader, question string) (byte, error) {
	fmt.Fprint(cmd.ErrOrStderr(), question, " ")
	ctx, answered := context.WithCancel(cmd.Context())
	var line string
	var err error
	go func() { // apart, so that Ctrl-C need not wait for Enter
		defer answered()
		line, err = answers.ReadString('\n')
	}()
	<-ctx.Done()
	if cmd.Context().Err() != nil {
		return 0, cmd.Context().Err()
	}
	if line = strings.ToLower(strings.TrimSpace(line)); line != "" {
		return line[0], nil
	}
	if err != nil {
		Say(cmd, "")
	}
	return 0, err
}

// Agrees gives a reason and asks a question, if there is a terminal to ask on.
func Agrees(cmd Command, reason, question string) (bool, error) {
	if !IsTerminal(os.Stdin) || !IsTerminal(os.Stderr) {
		return false, nil
	}
	Say(cmd, "%s", reason)
	answer, err := Ask(cmd, bufio.NewReader(os.Stdin), question+" [y/N]")
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return answer == 'y', err
}

// Abandonable returns what work does or, at once, the error of an interruption.
// It is for work that writes nothing and cannot be told to stop, such as reading
// from a pipe: that work is left to end with the process.
func Abandonable[T any](cmd Command, work func() (T, error)) (T, error) {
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
