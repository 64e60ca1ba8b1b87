package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"rehang/internal/testenv"
	"rehang/internal/testenv/terminal"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// everyCommand returns the commands under root, depth first.
func everyCommand(root *cobra.Command) []*cobra.Command {
	var all []*cobra.Command
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			all = append(append(all, cmd), everyCommand(cmd)...)
		}
	}
	return all
}

func commandReference() string {
	var page strings.Builder
	page.WriteString("# Commands\n\n<!-- Made from the program's help: go test ./cmd/rehang -run Reference -update -->\n\n" +
		"`rehang [-C DIR] COMMAND`. The project is found from DIR or the current folder upwards. In a project,\n" +
		"`rehang` alone opens the dashboard. [Formats](formats.md) covers inputs, outputs and exit statuses.\n\n" +
		"| Command | Does |\n|---|---|\n")
	all := slices.DeleteFunc(everyCommand(newRoot(new(bool))), func(cmd *cobra.Command) bool {
		return cmd.Name() == "help" || strings.HasPrefix(cmd.CommandPath(), "rehang completion")
	})
	name := func(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "rehang ") }
	for _, cmd := range all {
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", name(cmd), strings.ReplaceAll(name(cmd), " ", "-"), cmd.Short)
	}
	for _, cmd := range all {
		parts := []string{cmd.UseLine(), cmp.Or(cmd.Long, cmd.Short+"."), cmd.NonInheritedFlags().FlagUsagesWrapped(100), "Examples:\n" + cmd.Example}
		for i := range parts {
			parts[i] = strings.TrimRight(parts[i], "\n")
		}
		fmt.Fprintf(&page, "\n## %s\n\n```\n%s\n```\n", name(cmd), strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n"))
	}
	return page.String()
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "commands.md")
	if *update {
		if err := os.WriteFile(path, []byte(commandReference()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if page, _ := os.ReadFile(path); string(page) != commandReference() {
		t.Error("docs/commands.md is stale; run: go test ./cmd/rehang -run Reference -update")
	}
}

func TestChangelogBeginsWithTheNextVersion(t *testing.T) {
	text, _ := os.ReadFile(filepath.Join(testenv.Root(), "CHANGELOG.md"))
	if _, first, _ := strings.Cut(string(text), "\n## "); !strings.HasPrefix(first, nextVersion+" ") {
		t.Errorf("the first section of CHANGELOG.md is not for %s", nextVersion)
	}
}

func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(testenv.Root(), "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

var (
	shellBlock   = regexp.MustCompile("(?ms)^```(?:sh|console)\n(.*?)^```")
	markdownLink = regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
)

func TestManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for path, text := range pages {
		for _, link := range markdownLink.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(link[2], "#")), "-", `\W+`) + `$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(strings.ReplaceAll(pages[target], "`", "")) {
				t.Errorf("%s: the link %s%s leads nowhere", filepath.Base(path), link[1], link[2])
			}
		}
	}
}

// TestFirstProjectGuide runs the guide's commands in a shell, in order, as it tells
// a reader with no network to. In the editor, bob gives the second word of the text
// another label, and all else is as suggested.
func TestFirstProjectGuide(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	var script strings.Builder
	for _, block := range shellBlock.FindAllStringSubmatch(manualPages(t)[filepath.Join(testenv.Root(), "docs", "first-project.md")], -1) {
		script.WriteString(strings.ReplaceAll(block[1], "--encoder multilingual", "--encoder none"))
	}
	w := workplace{t, t.TempDir(), "sh"}
	shell := w.command("-ec")
	shell.Args = append(shell.Args, script.String()+"echo the guide is done")
	screen := terminal.Start(t, shell)
	accept := strings.Repeat("a"+terminal.Enter, 8) + "q" // a sentence that breaks a rule takes two
	screen.Sees("· ann", "dep of 2 niña")
	screen.Type(accept)
	screen.Sees("· bob", "dep of 2 niña")
	screen.Type("ajllist" + terminal.Enter + accept)
	screen.Sees("adjudicating")
	screen.Type("1" + strings.Repeat(terminal.Enter, 2) + "q")
	screen.Sees("Exported 4 sentences; left out 0", "the guide is done")
}

func TestLibraryPagesProgramRuns(t *testing.T) {
	t.Parallel()
	_, source, _ := strings.Cut(manualPages(t)[filepath.Join(testenv.Root(), "docs", "library.md")], "```go\n")
	source, _, _ = strings.Cut(source, "```")
	path := filepath.Join(t.TempDir(), "main.go")
	writeFile(t, path, []byte(source))
	program := exec.Command("go", "run", path)
	program.Stdin = strings.NewReader(twoSentences)
	if out, err := program.CombinedOutput(); err != nil || !regexp.MustCompile(`(?m)^LAS \d+\.\d\d$`).Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}
