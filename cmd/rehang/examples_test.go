package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/internal/testenv"
)

var (
	commandLine = regexp.MustCompile(`(?m)(?:^ *|^\$ |&& )rehang ((?:'[^']*'|[^\n'#|>&<])*)`)
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
)

// examplesIn returns what follows "rehang" in each command of a text.
func examplesIn(text string) (lines []string) {
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
		lines = append(lines, strings.TrimSpace(match[1]))
	}
	return lines
}

func TestEveryHelpHasAnExample(t *testing.T) {
	root := newRoot(new(bool))
	for _, cmd := range append(everyCommand(root), root) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	}
}

// TestExamplesRun runs every example of the help and the manual, each in its own
// copy of a project, with stand-ins for the files that it names. One that opens a
// screen must get as far as asking for a terminal. Those that would serve, download UD's lists, or
// measure on real treebanks, are only checked against the command's flags.
func TestExamplesRun(t *testing.T) {
	t.Parallel()
	runs := map[string]bool{}
	root := newRoot(new(bool))
	for _, cmd := range append(everyCommand(root), root) {
		for _, line := range examplesIn(cmd.Example) {
			runs[line] = true
		}
	}
	for path, page := range manualPages(t) {
		figures := strings.Index(page+"\n## Figures", "\n## Figures")
		for _, at := range shellBlock.FindAllStringSubmatchIndex(page, -1) {
			for _, line := range examplesIn(page[at[2]:at[3]]) {
				runs[line] = runs[line] || at[0] < figures && path != campaignPage // it has its own test
			}
		}
	}
	scene := newScene(t)
	for _, line := range slices.Sorted(maps.Keys(runs)) {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			args := shellWord.FindAllString(line, -1)
			for i, arg := range args {
				args[i] = strings.Trim(arg, `'"`)
			}
			if command := checkFlags(t, args); runs[line] && command != "serve" && !strings.Contains(line, "inventory fetch") {
				scene.run(t, command, args)
			}
		})
	}
}

// checkFlags checks that a command takes those flags and arguments, and returns its name.
func checkFlags(t *testing.T, args []string) string {
	cmd, rest, err := newRoot(new(bool)).Find(args)
	if err == nil {
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd.Name()
}

// A scene is a project that is half done, beside a stand-in for each kind of file.
type scene struct{ project, props string }

const (
	sceneTree = "(ROOT (S (NP (NNS Owls)) (VP (VBP hoot)) (. .)))\n"
	sceneKey  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f sample\n"
)

func newScene(t *testing.T) scene {
	s := scene{t.TempDir(), t.TempDir()}
	for name, text := range map[string]string{
		"a.conllu": sceneCorpus(sample.Gold()), "second.conllu": sceneCorpus(sample.Second()),
		"a.ptb": sceneTree, "a.mrg": sceneTree, "a.txt": "Owls hoot at night.\n", "a.pub": sceneKey,
		"a.md": "# Owls\n\nThey *hoot*.\n", "bobs.txt": "Cats sleep.\n", "later.txt": "Dogs bark.\n",
		"a.tsv": "name\tfemale\tmale\njane\t9\t0\n", "a.rules": "add xcomp-verbs scheme\n",
		"a.grs": "rule title { pattern { e: X -[vocative]-> Y } commands { e.label = discourse } }\n",
	} {
		writeFile(t, filepath.Join(s.props, name), []byte(text))
	}
	w := workplace{t, s.project, "rehang"}
	prop := func(name string) string { return " " + filepath.Join(s.props, name) }
	copyFile(t, filepath.Join(s.props, "a.conllu"), filepath.Join(s.project, "en_web-ud-dev.conllu"))
	for _, line := range []string{
		"init --language en", "import en_web-ud-dev.conllu", "rewrite --yes" + prop("a.grs"), "rulings add First.", "rulings add Second.",
		"assign ann bob --everyone --batch pilot",
		"import --as ann" + prop("a.conllu"), "import --as bob" + prop("second.conllu"),
		"import" + prop("a.ptb"), "convert -o" + prop("converted.conllu") + prop("a.ptb"), "import --as ann" + prop("converted.conllu"),
		"import" + prop("bobs.txt"), "assign bob", "import" + prop("later.txt"),
		"convert --to sd -o" + prop("sd.conllu") + prop("a.ptb"),
		"backup" + prop("a.db.gz"), "train --preset quick -o" + prop("a.model") + prop("a.conllu"),
	} {
		w.run(line)
	}
	return s
}

// sceneCorpus gives the sample the ids and the metadata that examples speak of.
func sceneCorpus(sentences []*conllu.Sentence) string {
	var text strings.Builder
	sentences[0].SetMeta("sent_id", "reviews-0412")
	sentences[1].SetMeta("sent_id", "reviews-0412-0003")
	for i, s := range sentences {
		s.SetMeta("genre", []string{"reviews", "email", "weblog"}[i%3])
		for _, key := range []string{"author", "speaker_id"} {
			s.SetMeta(key, fmt.Sprint("Jane Sample", i))
		}
		for _, key := range []string{"author_gender", "speaker_sex"} {
			s.SetMeta(key, []string{"F", "M"}[i%2])
		}
		text.WriteString(s.String())
	}
	return text.String()
}

// briefly has, by command, flags that cut its training short.
var briefly = map[string]string{"train": "--preset=quick", "suspects": "--no-parser", "mix": "--shard=1/100", "groups": "--shard=1/100"}

// rightFailure matches what a sound example may still fail with here: the lack of
// a screen, of someone to ask or of the Hub, or a verdict on the stand-ins.
var rightFailure = regexp.MustCompile(`needs a terminal|--yes|Failed level|In the way of a release|HF_HUB_OFFLINE`)

func (s scene) run(t *testing.T, command string, args []string) {
	w := workplace{t, t.TempDir(), "rehang"}
	if command != "init" {
		if err := os.CopyFS(w.dir, os.DirFS(s.project)); err != nil {
			t.Fatal(err)
		}
	}
	for i, arg := range args {
		if strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, "~") {
			args[i] = filepath.Base(arg) // stay in the folder
		}
		if i > 0 && args[i-1] == "-o" {
			writeFile(t, filepath.Join(w.dir, filepath.Dir(args[i]), ".keep"), nil)
		} else if i > 0 && command != "backup" && !slices.Contains([]string{"--write-rules", "--manual"}, args[i-1]) {
			s.provide(w, args[i-1], args[i])
		}
	}
	cmd := w.command(briefly[command])
	cmd.Args = slices.Insert(cmd.Args, 1, args...)
	cmd.Env = append(cmd.Env, "HOME="+w.dir, "XDG_CACHE_HOME="+w.dir, "HF_HUB_CACHE="+w.dir, "HF_HUB_OFFLINE=1")
	if out, err := cmd.CombinedOutput(); err != nil && !rightFailure.Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}

// provide makes what an argument names, if it looks like a file or a folder.
func (s scene) provide(w workplace, before, arg string) {
	name, _, _ := strings.Cut(arg, ":") // a weight
	_, extension, _ := strings.Cut(filepath.Base(name), ".")
	prop := filepath.Join(s.props, "a."+extension)
	if before == "sd-to-ud" {
		prop = filepath.Join(s.props, "sd.conllu")
	}
	if before == "--dev" { // which may not be what is trained on
		prop = filepath.Join(s.props, "converted.conllu")
	}
	switch _, err := os.Stat(prop); {
	case before == "--ud-data":
		if err := os.CopyFS(filepath.Join(w.dir, name), os.DirFS(testenv.UDData())); err != nil {
			w.tb.Fatal(err)
		}
	case before == "-C":
		w.run("init " + name)
	case before == "--rules" && strings.HasSuffix(name, "/"):
		w.run("convert --write-rules " + name)
	case strings.HasSuffix(name, "/"):
		s.provide(w, "", name+"a.conllu")
		s.provide(w, "", name+"a.mrg")
	case err == nil:
		copyFile(w.tb, prop, filepath.Join(w.dir, name))
	}
}

func copyFile(tb testing.TB, from, to string) {
	data, err := os.ReadFile(from)
	if err != nil {
		tb.Fatal(err)
	}
	writeFile(tb, to, data)
}

func writeFile(tb testing.TB, path string, data []byte) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		tb.Fatal(err)
	}
}
