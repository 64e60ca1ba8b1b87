//go:build man

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func init() { releaseTools = append(releaseTools, newMan) }

// newMan writes the man pages for a release. The program that users get does without it.
func newMan() *cobra.Command {
	return &cobra.Command{
		Use:    "man DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(cmd *cobra.Command, args []string) error { return writeManPages(cmd.Root(), args[0]) },
	}
}

// writeManPages writes the page of cmd and those of the commands under it. Cobra's
// own pages read the help as Markdown, which runs its tables together.
func writeManPages(cmd *cobra.Command, dir string) error {
	var page strings.Builder
	write := func(format string, texts ...any) {
		for i, text := range texts {
			texts[i] = roff.Replace(fmt.Sprint(text))
		}
		fmt.Fprintf(&page, format, texts...)
	}
	write(".TH %s 1 \"\" rehang\n.SH NAME\n%s \\- %s\n", strings.ToUpper(manName(cmd)), manName(cmd), cmd.Short)
	write(".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n.nf\n%s\n.fi\n", cmd.UseLine(), cmp.Or(cmd.Long, cmd.Short+"."))
	if cmd.HasAvailableSubCommands() {
		write(".SH COMMANDS\n")
	}
	for _, sub := range cmd.Commands() {
		if !sub.IsAvailableCommand() {
			continue
		}
		write(".TP\n.BR %s (1)\n%s\n", manName(sub), sub.Short)
		if err := writeManPages(sub, dir); err != nil {
			return err
		}
	}
	write(".SH OPTIONS\n")
	cmd.Flags().AddFlagSet(cmd.InheritedFlags())
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		one := pflag.NewFlagSet("", pflag.ContinueOnError)
		one.AddFlag(f)
		if name, usage, shown := strings.Cut(strings.TrimSpace(one.FlagUsages()), "   "); shown {
			write(".TP\n\\fB%s\\fP\n%s\n", name, strings.TrimSpace(usage))
		}
	})
	write(".SH EXAMPLES\n.nf\n%s\n.fi\n", cmd.Example)
	return os.WriteFile(filepath.Join(dir, manName(cmd)+".1"), []byte(page.String()), 0o666)
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// roff escapes what it would obey, or set in a way that cannot be pasted.
var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "^", `\(ha`, "~", `\(ti`, "\n.", "\n\\&.")
