package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rehang/internal/files"
	"rehang/internal/report"
)

// outputFlag adds -o FILE to cmd.
func outputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE`, atomically, instead of standard output")
}

// writeOutput sends what fill writes to the file that -o named, or else to
// standard output.
func writeOutput(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path != "" && path != files.Stdin {
		return writeGuarded(cmd.Context(), path, fill)
	}
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	err := fill(out)
	if flushErr := out.Flush(); !errors.Is(err, flushErr) {
		err = errors.Join(err, flushErr)
	}
	return err
}

// say prints a message for the person at the terminal, on standard error.
func say(cmd *cobra.Command, format string, args ...any) {
	tell(cmd.ErrOrStderr(), fmt.Sprintf(format, args...))
}

// tell prints a message, which may quote users' text, so that it stays text.
func tell(w io.Writer, message string) {
	for line := range strings.Lines(message) {
		fmt.Fprintln(w, report.Safe(strings.TrimSuffix(line, "\n")))
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
