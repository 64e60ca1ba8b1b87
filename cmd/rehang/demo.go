package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/demo"
	"rehang/internal/report"
)

func newDemo() *cobra.Command {
	return &cobra.Command{
		Use:     "demo [DIR]",
		GroupID: groupProject,
		Short:   "Try rehang on a small sample project",
		Long: `Make a project of some forty web-style English sentences, in DIR or a temporary
folder, and open the editor on it. Five easy sentences teach one key each. The rest have
the built-in model's trees, with their errors. Then you settle where you differ from a
sample colleague. The sample's trees are model-labelled.

Without a terminal, run the whole loop on the sample and print each step's result.`,
		Example: "  rehang demo\n  rehang demo | less",
		Args:    cobra.MaximumNArgs(1),
		RunE:    runDemo,
	}
}

func runDemo(cmd *cobra.Command, args []string) error {
	interactive := console.IsTerminal(os.Stdin) && console.IsTerminal(os.Stdout)
	dir, err := demoDir(args)
	if err != nil {
		return err
	}
	if !interactive && len(args) == 0 {
		defer os.RemoveAll(dir)      //nolint:errcheck // a temporary folder
		defer os.Chdir(os.TempDir()) //nolint:errcheck // Windows cannot remove the current folder
	}
	if err := demo.WriteFiles(dir); err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	t := &transcript{cmd: cmd, quiet: interactive}
	t.run("init --language en --encoder " + campaign.NoEncoder) // or it would ask, unseen
	t.run("import " + demo.TextFile)
	t.run("parse")
	t.run("assign " + demo.You + " " + demo.Colleague + " --double 100")
	t.run("import --as " + demo.Colleague + " " + demo.ColleagueFile)
	if interactive {
		return demoEditor(t, dir)
	}
	t.work(demo.You, campaign.Annotator, "annotate")
	t.run("agree")
	t.work(demo.Lead, campaign.Adjudicator, "adjudicate")
	t.run("train --preset quick")
	t.run("import " + demo.LaterFile)
	t.run("parse")
	t.run("export gold -o gold.conllu")
	t.run("status")
	return t.err
}

func demoDir(args []string) (string, error) {
	if len(args) == 0 {
		return os.MkdirTemp("", "rehang-demo-")
	}
	if entries, _ := os.ReadDir(args[0]); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; name a new folder", args[0])
	}
	if err := os.MkdirAll(args[0], 0o777); err != nil {
		return "", err
	}
	return filepath.Abs(args[0])
}

func demoEditor(t *transcript, dir string) error {
	if t.err != nil {
		return t.err
	}
	p, err := campaign.Open(".")
	if err != nil {
		return err
	}
	if err := demo.Teach(t.cmd, p); err != nil {
		return err
	}
	console.Say(t.cmd, `Your work is saved in %s, beside a sample colleague's. In that folder:

  rehang --as you             the dashboard
  rehang agree                how far you two agree
  rehang adjudicate           settle where you differ
  rehang annotate --as you    go on
  rehang export gold          the result, as CoNLL-U`, dir)
	return nil
}

// A transcript runs commands as if they were typed, until one fails.
type transcript struct {
	cmd   *cobra.Command
	quiet bool
	err   error
}

func (t *transcript) out() io.Writer {
	if t.quiet {
		return io.Discard
	}
	return t.cmd.OutOrStdout()
}

func (t *transcript) run(line string) {
	if t.err != nil {
		return
	}
	fmt.Fprintln(t.out(), "$ rehang", line)
	root := newRoot(new(bool))
	root.SetArgs(strings.Fields(line))
	root.SetOut(t.out())
	root.SetErr(t.out())
	t.err = root.ExecuteContext(t.cmd.Context())
	fmt.Fprintln(t.out())
}

// work stands in for a person at the editor.
func (t *transcript) work(name string, role campaign.Role, command string) {
	var p *campaign.Project
	var finished, corrected int
	if t.err == nil {
		p, t.err = campaign.Open(".")
	}
	if t.err == nil {
		finished, corrected, t.err = demo.Work(t.cmd.Context(), p, name, role)
	}
	if t.err == nil {
		fmt.Fprintf(t.out(), "$ rehang %s --as %s\n(simulated: finished %s, in which %s had to be corrected)\n\n",
			command, name, sentences(finished), report.Count(corrected, "word"))
	}
}
