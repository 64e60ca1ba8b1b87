package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/corpus/inventory"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/internal/report"
)

func newInventory() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inventory",
		GroupID: groupFiles,
		Short:   "Fetch or draft the lists of what a language permits",
		Long: `An inventory lists a language's features by tag, its subtypes, its auxiliaries and
its words with spaces. With one, 'validate' checks levels 4 and 5, the editor checks
them at each key, and neither the editor nor the parser proposes anything else.`,
		Example: "  rehang inventory fetch\n  rehang inventory draft -o scheme.toml",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newInventoryFetch(), newInventoryDraft())
	return cmd
}

// defaultUDData is the folder into which UD's inventories go if none is named.
const defaultUDData = "ud-data"

func newInventoryFetch() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "fetch [DIR]",
		Short: "Download or refresh UD's inventories",
		Long: `Download the five files in which UD lists what each of its languages permits (5 MB,
under the GPL). They change often, so fetch them again before a release.

DIR is by default the project's ud_data, or else ud-data. A project that has no
ud_data is given this folder. Nothing is replaced unless all five arrive whole.`,
		Example: "  rehang inventory fetch\n  rehang inventory fetch ~/ud-data",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return fetchInventories(cmd, from, append(args, "")[0]) },
	}
	cmd.Flags().StringVar(&from, "from", inventory.Home, "the `URL` of the folder that has the files")
	return cmd
}

func fetchInventories(cmd *cobra.Command, from, dir string) error {
	p, err := campaign.Open(".")
	if err == nil {
		dir = cmp.Or(dir, p.Scheme.UDData, p.Path(defaultUDData))
	} else if !errors.Is(err, campaign.ErrNoProject) {
		return err
	}
	dir = cmp.Or(dir, defaultUDData)
	updates, err := inventory.Download(cmd.Context(), from, dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	for i := 0; i < len(updates) && err == nil; i++ {
		err = guard.Write(cmd.Context(), updates[i].Path, func(w io.Writer) error {
			_, err := w.Write(updates[i].Text)
			return err
		})
	}
	if err != nil {
		return err
	}
	console.Say(cmd, "UD's inventories in %s are up to date: %s changed.", dir, report.Count(len(updates), "file"))
	if p == nil || !p.Scheme.IsUniversal() {
		return nil
	}
	if p.Settings.UDData == "" {
		if err := p.SetUDData(dir); err != nil {
			return err
		}
		console.Say(cmd, "The project now goes by them: ud_data is set in rehang.toml.")
	}
	sayLists(cmd, p.Scheme)
	return nil
}

// sayLists says why UD's inventories, though they are named, do not serve.
func sayLists(cmd *cobra.Command, sc *scheme.Scheme) {
	if level, err := sc.Level(); err != nil {
		console.Say(cmd, "Levels 4 and 5 are not checked yet: %v.", err)
	} else if sc.UDData != "" && sc.IsUniversal() && level < scheme.MaxLevel {
		console.Say(cmd, "Levels 4 and 5 are not checked yet: %s.", notInUD(sc))
	}
}

func notInUD(sc *scheme.Scheme) string {
	return fmt.Sprintf("UD has no language %q; check the code, or list what it permits with 'rehang inventory draft'", sc.Language)
}

func newInventoryDraft() *cobra.Command {
	src, output := &source{}, ""
	cmd := &cobra.Command{
		Use:   "draft [FILE...]",
		Short: "Draft a scheme file that lists what the gold uses",
		Long: `Write the features, subtypes, auxiliaries and words with spaces that the files or the
project's gold use, as the [inventory] of a scheme file. Rare entries are pointed out:
strike those that are slips, and name the file as the scheme in rehang.toml.

If the scheme is a file already, only the [inventory] is written, to be added to its end.`,
		Example: "  rehang inventory draft -o scheme.toml\n  rehang inventory draft --scheme sud corpus/",
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != files.Stdin && guard.HoldsData(output) {
				return fmt.Errorf("%s: this is there already, and what you changed in it would be lost; name another file", output)
			}
			var tally inventory.Tally
			n, err := src.each(cmd, args, tally.Add)
			if err != nil {
				return err
			}
			sc, err := src.loadScheme()
			if err != nil {
				return err
			}
			return writeOutput(cmd, output, func(w io.Writer) error {
				fmt.Fprintf(w, "# Drafted from %s. The numbers say how often an entry is used.\n", sentences(n))
				if scheme.IsBuiltIn(sc.Name) {
					fmt.Fprintf(w, "extends = %q\n\n", sc.Name)
				}
				tally.Write(w, sc.IsSubtype)
				return nil
			})
		},
	}
	src.schemeFlag(cmd)
	src.layerFlags(cmd)
	outputFlag(cmd, &output)
	return cmd
}

// languageFlags name a language, and the folder in which UD lists what it permits.
type languageFlags struct{ language, udData string }

func (f *languageFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.language, "language", "", "go by the lists of the language with this `CODE`")
	cmd.Flags().StringVar(&f.udData, "ud-data", "", "the folder `DIR` of UD's inventories, from 'rehang inventory fetch'")
}

// apply returns a scheme with the lists that the flags name, or else the project, which may be nil.
// Lists that the flags name have to serve.
func (f languageFlags) apply(sc *scheme.Scheme, p *campaign.Project) (*scheme.Scheme, error) {
	if p != nil {
		sc = sc.In(cmp.Or(f.language, p.Scheme.Language), cmp.Or(f.udData, p.Scheme.UDData))
	} else {
		sc = sc.In(f.language, f.udData)
	}
	switch {
	case f.udData == "" && (f.language == "" || sc.UDData == ""):
		return sc, nil
	case !sc.IsUniversal():
		return nil, console.Usagef("UD's inventories are for the schemes ud and sud, not %s", sc.Name)
	case sc.Language == "":
		return nil, console.Usagef("--ud-data needs --language")
	}
	level, err := sc.Level()
	if err == nil && level < scheme.MaxLevel {
		err = errors.New(notInUD(sc))
	}
	return sc, err
}
