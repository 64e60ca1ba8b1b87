package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/converter/penn"
	"rehang/converter/tregex"
	"rehang/corpus/search"
	"rehang/internal/files"
	"rehang/internal/report"
)

func newTregex() *cobra.Command {
	var format search.PennFormat
	var count bool
	var output string
	cmd := &cobra.Command{
		Use:     "tregex PATTERN FILE...",
		GroupID: groupFiles,
		Short:   "Search Penn trees",
		Long: `Search Penn trees with a Tregex pattern, and print each matching node after
its file and the line on which its tree opens.

  A < B    A is the parent of B       A > B    a child of B
  A << B   an ancestor of B           A >> B   a descendant of B
  A $+ B   the sister just before B   A $++ B  any sister before B
  A <, B   B is the first child       A <- B   the last child
  A <# B   B is the head child        A <<# B  a head further down (Collins's rules)
  A . B    A ends where B begins      A .. B   A precedes B
  @NP      NP with any function tags  /^VB/    a regular expression
  !< ?<    negated, optional          NP=a =a  name a node, mean it again

The manual's page on converting has the whole language.`,
		Example: `  rehang tregex '@NP < (@NP $+ (@SBAR < /^WH/))' wsj/
  rehang tregex --count 'DT .+(JJ) NN' wsj/
  rehang tregex --words --show verb '@VP < /^VB/=verb < (@S < (VP < TO))' wsj/`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			pattern, err := tregex.Options{Keep: format.Show}.Compile(args[0])
			if err != nil {
				return fmt.Errorf("pattern: %w", err)
			}
			format.TSV = output != "" || !console.IsTerminal(os.Stdout)
			return writeOutput(cmd, output, func(w io.Writer) error {
				var total uint64
				err := eachPennFile(args[1:], "Searching", func(path string, r *penn.Reader) error {
					var show tregex.Printer
					if !count {
						show = format.Printer(files.Name(path))
					}
					n, err := pattern.Search(cmd.Context(), r, w, show)
					total = min(total+uint64(n), tregex.Many)
					return err
				})
				if err != nil || !count {
					return err
				}
				if total == tregex.Many {
					console.Say(cmd, "There are too many ways of matching to count: at least this many.")
				}
				_, err = fmt.Fprintln(w, total)
				return err
			})
		},
	}
	f := cmd.Flags()
	f.BoolVarP(&count, "count", "c", false, "print only the number of matches; every way of matching counts")
	f.StringArrayVar(&format.Show, "show", nil, "print the node named `NAME` instead of the pattern's first (may be repeated)")
	f.BoolVar(&format.Whole, "whole", false, "print the whole tree of each match")
	f.BoolVar(&format.Words, "words", false, "print words, without brackets")
	f.BoolVar(&format.Indent, "indent", false, "print trees on several lines")
	outputFlag(cmd, &output)
	cmd.MarkFlagsMutuallyExclusive("count", "show", "whole")
	cmd.MarkFlagsMutuallyExclusive("count", "words", "indent")
	return cmd
}

// eachPennFile opens each of the files, and of the Penn files in the folders, that paths name.
func eachPennFile(paths []string, activity string, read func(path string, r *penn.Reader) error) error {
	paths, err := files.Expand(paths, files.Penn)
	if err != nil {
		return err
	}
	bar := progress.New(activity)
	defer bar.Clear()
	for i, path := range paths {
		in, err := files.Open(path)
		if err != nil {
			return err
		}
		watched := &watchedReader{Reader: in, seen: func(bytes int64) {
			bar.Update(float64(i)/float64(len(paths)), fmt.Sprintf("%s, %d MB", report.Safe(files.Name(path)), bytes/1e6))
		}}
		err = read(path, penn.NewReader(watched, files.Name(path)))
		_ = in.Close() // nothing was written
		if err != nil {
			return err
		}
	}
	return nil
}

// A watchedReader tells how much has been read so far.
type watchedReader struct {
	io.Reader
	seen  func(bytes int64)
	bytes int64
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.bytes += int64(n)
	r.seen(r.bytes)
	return n, err
}
