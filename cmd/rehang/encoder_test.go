package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"rehang/campaign/training"
	"rehang/internal/sample"
	"rehang/internal/testenv/hub"
	"rehang/internal/testenv/terminal"
	"rehang/parser"
)

// starterVariable names a model that takes the place of the built-in ones that need an encoder.
const starterVariable = "REHANG_TEST_STARTER"

func mainWithTinyStarter() {
	if path := os.Getenv(starterVariable); path != "" {
		load := func() (*parser.Model, error) { return parser.Load(path) }
		training.Multilingual.Load, training.EnglishLarge.Load = load, load
	}
	main()
}

// makeStarter is a program that trains that model on the encoder that it is given.
func makeStarter() {
	encoder, err := parser.OpenEncoder(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	corpora := []parser.Corpus{{Sentences: sample.Gold()[:3]}}
	model, err := parser.Train(context.Background(), corpora, parser.Options{Preset: parser.Quick, Encoder: encoder, Starter: true})
	if err == nil {
		err = model.Save(os.Getenv(starterVariable))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func tinyHub(tb testing.TB) *hub.Server {
	return hub.Serve(tb, map[string]map[string][]byte{
		"FacebookAI/xlm-roberta-base": hub.Encoder("xlm-roberta", 1),
		"FacebookAI/roberta-base":     hub.Encoder("roberta", 2),
		"sample/bert":                 hub.Encoder("bert", 3),
		"sample/gpt":                  hub.Encoder("gpt2", 4),
	})
}

// brokenHub sends the first 100,000 bytes of any weights, and then breaks off or stalls.
func brokenHub(tb testing.TB, stall bool) *hub.Server {
	server := tinyHub(tb)
	server.Meddle = func(w http.ResponseWriter, r *http.Request, weights []byte) {
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		_, _ = w.Write(weights[:100_000])
		_ = http.NewResponseController(w).Flush()
		if stall {
			<-r.Context().Done()
		}
	}
	return server
}

// A hubPlace is a workplace with a stand-in for the Hub, and caches of its own.
type hubPlace struct {
	workplace
	server *hub.Server
}

func (w hubPlace) command(line string) *exec.Cmd {
	cmd := w.workplace.command(line)
	cmd.Env = append(cmd.Env, starterVariable+"="+filepath.Join(w.dir, "starter.model"))
	for name, value := range w.server.Environment(filepath.Join(w.dir, "cache")) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (w hubPlace) open(line string) *terminal.Terminal { return terminal.Start(w.tb, w.command(line)) }

func (w hubPlace) run(line string) string {
	w.tb.Helper()
	out, err := w.command(line).CombinedOutput()
	if err != nil {
		w.tb.Fatalf("%s %s: %v\n%s", w.program, line, err, out)
	}
	return string(out)
}

func TestOnATerminalNothingIsFetchedWithoutAYes(t *testing.T) {
	t.Parallel()
	w := hubPlace{workplace{t, t.TempDir(), "rehang"}, tinyHub(t)}
	answer := func(line, keys string, question ...string) *terminal.Terminal {
		term := w.open(line)
		term.Sees(append(question, "[y/N]")...)
		if asked := w.server.Requests(); len(asked) > 0 {
			t.Errorf("rehang %s, before its question: %v", line, asked)
		}
		term.Type(keys + terminal.Enter)
		return term
	}
	answer("init declined --language en", "", "english encoder", "0.5 GB").Sees("Made a project")

	// A clone's settings are someone else's.
	writeFile(t, filepath.Join(w.dir, "clone", "rehang.toml"), []byte("language = \"xx\"\n[train]\nencoder = \"sample/bert\"\n"))
	answer("init clone", "n", "sample/bert is not on this machine").Sees("You can import and annotate")
	writeFile(t, filepath.Join(w.dir, "text.conllu"), []byte(twoSentences))
	w.run("-C clone import --gold --add ../text.conllu")
	answer("-C clone train --preset quick", "y", "sample/bert").Sees("Fetching", "with the encoder sample/bert", "Next")
	w.server.Requests()

	answer("init welsh --language cy", "y", "multilingual encoder", "1.1 GB").Sees("Fetching", "Made a project")
	for dir, want := range map[string]string{"declined": "none", "welsh": "multilingual"} {
		if settings, _ := os.ReadFile(filepath.Join(w.dir, dir, "rehang.toml")); !strings.Contains(string(settings), "encoder = "+strconv.Quote(want)) {
			t.Errorf("%s has the settings:\n%s", dir, settings)
		}
	}
}

func TestAnEditorOpensWithoutItsEncoderAndFetchesNothing(t *testing.T) {
	t.Parallel()
	w := hubPlace{newTeam(t), tinyHub(t)}
	w.run("fetch multilingual")
	starter := w
	starter.program = "make-starter"
	starter.run("multilingual")
	if err := os.RemoveAll(filepath.Join(w.dir, "cache")); err != nil {
		t.Fatal(err)
	}
	w.server.Requests()
	writeFile(t, filepath.Join(w.dir, "rehang.toml"), []byte("language = \"xx\"\n[train]\nencoder = \"multilingual\"\n"))

	ann := w.open("annotate --as ann")
	ann.Sees("s1 · 1 of 2", "multilingual is not on this machine")
	ann.Type(terminal.Enter + "q")
	ann.Ends()
	if asked := w.server.Requests(); len(asked) > 0 {
		t.Errorf("the editor asked for %v", asked)
	}

	w.run("fetch")
	w.open("annotate --as ann").Sees("s2", "built-in multilingual")
}

func TestAnInterruptedFetchSaysHowToGoOn(t *testing.T) {
	t.Parallel()
	w := hubPlace{workplace{t, t.TempDir(), "rehang"}, brokenHub(t, true)}
	fetch := w.open("init --encoder sample/bert")
	fetch.Sees("Fetching")
	fetch.Type("\x03")
	fetch.Sees("'rehang fetch sample/bert' goes on", "interrupted")
	if status := w.run("status"); !strings.Contains(status, "sample/bert") {
		t.Errorf("the project has lost its encoder:\n%s", status)
	}
}
