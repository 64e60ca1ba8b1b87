package main

import (
	"io"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/corpus/metadata"
	"rehang/internal/report"
)

// reportFlags say where a command's report goes.
type reportFlags struct {
	json bool
	path string
}

func (f *reportFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON instead of tables")
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "also write TSV files and report.html to `DIR`, or only the page to a name ending in .html")
}

// print prints the report, or result as JSON, and saves the report if asked.
func (f *reportFlags) print(cmd *cobra.Command, r *report.Report, result any) error {
	return f.printAs(cmd, r, r, result)
}

// printAs is print for a report that a terminal gets in another form.
func (f *reportFlags) printAs(cmd *cobra.Command, text interface{ WriteText(io.Writer) error }, r *report.Report, result any) error {
	err := writeOutput(cmd, "", func(w io.Writer) error {
		if f.json {
			return report.JSON(w, result)
		}
		return text.WriteText(w)
	})
	if err != nil || f.path == "" {
		return err
	}
	page, err := r.Save(f.path, func(path string, fill func(io.Writer) error) error { return guard.Write(cmd.Context(), path, fill) })
	if err == nil {
		console.Say(cmd, "wrote %s", page)
	}
	return err
}

// metadataFlags add to the metadata in a corpus's comments.
type metadataFlags struct{ sheets, patterns []string }

func (f *metadataFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.sheets, "meta", nil, "join metadata by id from a TSV or CSV `FILE`")
	cmd.Flags().StringArrayVar(&f.patterns, "pattern", nil, "take metadata from the document id, by `KEY=REGEXP`")
}

func (f *metadataFlags) source() (metadata.Supplement, error) {
	var src metadata.Supplement
	for _, pattern := range f.patterns {
		if err := src.AddPattern(pattern); err != nil {
			return src, console.Usagef("--pattern: %w", err)
		}
	}
	for _, path := range f.sheets {
		sheet, err := metadata.ReadSheet(path)
		if err != nil {
			return src, err
		}
		src.Sheets = append(src.Sheets, sheet)
	}
	return src, nil
}
