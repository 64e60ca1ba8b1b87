package main

import (
	"bufio"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/guard"
	"rehang/internal/files"
)

// outputFlag adds -o FILE to cmd.
func outputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE`, atomically, instead of standard output")
}

// writeOutput sends what fill writes to the file that -o named, or else to
// standard output.
func writeOutput(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path != "" && path != files.Stdin {
		return guard.Write(cmd.Context(), path, fill)
	}
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	err := fill(out)
	if flushErr := out.Flush(); !errors.Is(err, flushErr) {
		err = errors.Join(err, flushErr)
	}
	return err
}

// showFlag adds --show.
func showFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringSliceVar(names, "show", nil, "show these `NAMES` with each word: attributes of MISC such as Gloss, or LEMMA, XPOS or FEATS")
}
