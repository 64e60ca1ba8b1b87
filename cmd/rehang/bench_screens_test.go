package main

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/crypto/ssh"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/internal/testenv/terminal"
	"rehang/store"
)

var isSaved = regexp.MustCompile(`(?m) saved *$`).MatchString

// tree returns a screen without its header and panel, which change by themselves
// as advice comes in.
func tree(screen string) string {
	var b strings.Builder
	_, body, _ := strings.Cut(screen, "\n")
	for line := range strings.Lines(body) {
		if i := strings.LastIndex(line, " │"); i >= 0 {
			line = line[:i]
		}
		b.WriteString(line)
	}
	return b.String()
}

// press types a key, and returns how long it took until the screen had changed
// and said that all is saved.
func press(t *terminal.Terminal, key string) time.Duration {
	before, start := tree(t.Screen()), time.Now()
	t.Type(key)
	t.Await(func(screen string) bool { return isSaved(screen) && tree(screen) != before })
	return time.Since(start)
}

// awaitIndex waits until the editor has its precedents, which the sentence list needs too.
func awaitIndex(t *terminal.Terminal) {
	t.Await(regexp.MustCompile(` · \d+ of \d+ `).MatchString)
	t.Type("o")
	t.Sees(" found ")
	t.Type("\x1b")
	t.Await(func(screen string) bool { return !strings.Contains(screen, " found ") })
}

// awaitHints waits, as a person would, until the header has no spinner: a digit needs its alternatives.
func awaitHints(t *terminal.Terminal) {
	t.Await(func(screen string) bool { return !strings.ContainsAny(screen, "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏") })
}

// A stint is keys that edit, undo, redo, move, and go on to the next sentence.
var stint = []string{"1", "u", "\x12", "u", "1", "u", "\x1b[C"}

func reportLatency(b *testing.B, name string, all []time.Duration) {
	slices.Sort(all)
	b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-p50-ms")
	b.ReportMetric(all[len(all)*99/100].Seconds()*1000, name+"-p99-ms")
	b.ReportMetric(all[len(all)-1].Seconds()*1000, name+"-max-ms")
	b.ReportMetric(0, "ns/op")
}

// annotating returns a project in which two people have been through the corpus,
// with more work for the named ones. Its all.conllu has that work and then the corpus.
func (be *bench) annotating(b *testing.B, names string) workplace {
	w := be.project(b, "worked")
	work, err := files.ReadSentences(testenv.Shared(b, "data/ewt/dev.conllu"))
	w.must(err)
	corpus, err := os.ReadFile(filepath.Join(be.dir, "a.conllu"))
	w.must(err)
	// A word on its own has no other reading to take.
	work = slices.DeleteFunc(work, func(s *conllu.Sentence) bool { return len(s.Words) == 1 })
	for name, rest := range map[string][]byte{"work.conllu": nil, "all.conllu": corpus} {
		w.must(files.Write(filepath.Join(w.dir, name), func(out io.Writer) error {
			err := conllu.WriteAll(out, work)
			if err == nil {
				_, err = out.Write(rest)
			}
			return err
		}))
	}
	w.run("import work.conllu")
	w.run("assign " + names)
	return w
}

// BenchmarkScreens times the program on a pseudo-terminal, to an emulated screen.
func BenchmarkScreens(b *testing.B) {
	const annotate, edit = "annotate --as cyd", "edit all.conllu"
	for _, c := range corpora {
		b.Run(c.name, func(b *testing.B) {
			w := newBench(b, c).annotating(b, "cyd")
			for _, job := range []struct {
				name string
				time func(*testing.B, workplace, string)
				line string
			}{
				{"open-editor", timeOpening, annotate},
				{"open-adjudicator", timeOpening, "adjudicate"},
				{"open-file", timeOpening, edit},
				{"open-dashboard", timeOpening, "--as cyd"},
				{"keys", timeKeys, annotate},
				{"keys-file", timeKeys, edit},
				{"first-keys", timeFirstKeys, annotate},
				{"training-keys", timeTrainingKeys, annotate},
			} {
				b.Run(job.name, func(b *testing.B) { job.time(b, workplace{b, w.dir, w.program}, job.line) })
			}
		})
	}
}

// cursor is on the screen once there is a tree or a menu.
const cursor = "▸"

func timeOpening(b *testing.B, w workplace, line string) {
	var all []time.Duration
	for b.Loop() {
		for range 10 {
			start := time.Now()
			t := w.open(line)
			t.Sees(cursor)
			all = append(all, time.Since(start))
			quit(t)
		}
	}
	reportLatency(b, "open", all)
}

func quit(t *terminal.Terminal) {
	t.Type("q")
	t.Ends()
}

// typeStint times one stint, typed at 20 keys a second.
func typeStint(t *terminal.Terminal) (all []time.Duration) {
	for i, key := range stint {
		awaitHints(t)
		all = append(all, press(t, key))
		time.Sleep(time.Duration(47+i) * time.Millisecond)
	}
	return all
}

// stints returns how many are typed for one figure.
func stints() int {
	if testing.Short() {
		return 10
	}
	return 100
}

// timeKeys types from when the precedents are there.
func timeKeys(b *testing.B, w workplace, line string) {
	t := w.open(line)
	defer quit(t)
	awaitIndex(t)
	var all []time.Duration
	for b.Loop() {
		for range stints() {
			all = append(all, typeStint(t)...)
		}
	}
	reportLatency(b, "key", all)
}

// timeFirstKeys types from when the first alternatives are there, while the precedents are being gathered.
func timeFirstKeys(b *testing.B, w workplace, line string) {
	var all []time.Duration
	for b.Loop() {
		for range 5 {
			t := w.open(line)
			t.Await(func(screen string) bool {
				return strings.Contains(screen, cursor) && !strings.Contains(screen, "loading")
			})
			for range 6 {
				all = append(all, typeStint(t)...)
			}
			quit(t)
		}
	}
	reportLatency(b, "key", all)
}

// timeTrainingKeys finishes a sentence, which makes the editor retrain, and types
// for as long as the trainer holds its lock. It fails unless the training is then
// either still under way or recorded, and has used the processor meanwhile.
func timeTrainingKeys(b *testing.B, w workplace, line string) {
	training := func() bool {
		lock := flock.New(filepath.Join(w.dir, store.LockDir, "train"))
		free, err := lock.TryLock()
		return errors.Join(err, lock.Close()) == nil && !free
	}
	// The built-in model has seen EWT, and no other is trained without gold to compare them on.
	w.run("import --gold --add " + testenv.Shared(b, "data/ud/fi_tdt-dev.conllu"))
	var all []time.Duration
	var cpu, wall time.Duration
	for b.Loop() {
		cmd := w.command(line)
		t := terminal.Start(b, cmd)
		awaitIndex(t)
		t.Type(terminal.Enter + terminal.Enter) // the first may only ask
		for limit := time.Now().Add(time.Minute); !training(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(limit) {
				b.Fatalf("no training began:\n%s", t.Screen())
			}
		}
		began := time.Now()
		for n := 0; n < stints() && training(); n++ {
			all = append(all, typeStint(t)...)
		}
		wall += time.Since(began)
		if !training() {
			w.prints("status --json", `"number": 1,`)
		}
		quit(t)
		_ = cmd.Wait() // for its times
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	if cpu < wall/2 {
		b.Errorf("it used only %v of the processor in %v", cpu, wall)
	}
	reportLatency(b, "key", all)
	b.ReportMetric(float64(len(all)), "keys")
	b.ReportMetric(cpu.Seconds()/wall.Seconds(), "cores")
}

// BenchmarkCrowd has 30 annotators type five keys a second each over SSH, on
// EWT train, while exports run one after another. It fails if the
// project has not kept every edit.
func BenchmarkCrowd(b *testing.B) {
	const people, keys = 30, 140
	var names []string
	for i := range people {
		names = append(names, fmt.Sprint("sample", i))
	}
	w := newBench(b, corpora[1]).annotating(b, strings.Join(names, " "))
	var signers []ssh.Signer
	for _, name := range names {
		signers = append(signers, w.invite(name))
	}
	address := w.serve()
	var terminals []*terminal.Terminal
	start := time.Now()
	for _, signer := range signers {
		terminals = append(terminals, connect(b, address, signer))
	}
	for _, t := range terminals {
		awaitIndex(t)
	}
	ready := time.Since(start)

	var mu sync.Mutex
	var all []time.Duration
	for b.Loop() {
		var typing sync.WaitGroup
		for n, t := range terminals {
			typing.Go(func() {
				time.Sleep(time.Duration(n) * 200 * time.Millisecond / people)
				tick := time.Tick(200 * time.Millisecond)
				for i := range keys {
					<-tick
					awaitHints(t)
					took := press(t, stint[i%len(stint)])
					mu.Lock()
					all = append(all, took)
					mu.Unlock()
				}
			})
		}
		done := make(chan struct{})
		go func() { typing.Wait(); close(done) }()
		for exporting := true; exporting; {
			select {
			case <-done:
				exporting = false
			default:
				w.run("export latest -o out.conllu")
			}
		}
	}
	reportLatency(b, "key", all)
	b.ReportMetric(ready.Seconds(), "all-ready-s")
	var events []struct{ Layer string }
	if err := json.Unmarshal([]byte(w.run("log --json -n 1000000")), &events); err != nil {
		b.Fatal(err)
	}
	kept := len(slices.DeleteFunc(events, func(e struct{ Layer string }) bool { return !slices.Contains(names, e.Layer) }))
	if edits := len(all) / len(stint) * (len(stint) - 1); kept != edits {
		b.Errorf("%d of %d edits were kept", kept, edits)
	}
}

func (w workplace) invite(name string) ssh.Signer {
	_, key, _ := ed25519.GenerateKey(nil)
	signer, err := ssh.NewSignerFromKey(key)
	if err == nil {
		err = os.WriteFile(filepath.Join(w.dir, "key.pub"), ssh.MarshalAuthorizedKey(signer.PublicKey()), 0o666)
	}
	if err != nil {
		w.tb.Fatal(err)
	}
	w.run("invite " + name + " key.pub")
	return signer
}

func connect(b *testing.B, address string, signer ssh.Signer) *terminal.Terminal {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	client, err := ssh.Dial("tcp", address, &ssh.ClientConfig{Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	check(err)
	b.Cleanup(func() { _ = client.Close() })
	session, err := client.NewSession()
	check(err)
	output, err := session.StdoutPipe()
	check(err)
	input, err := session.StdinPipe()
	check(err)
	check(session.RequestPty("xterm-256color", terminal.Height, terminal.Width, nil))
	check(session.Shell())
	return terminal.Attach(b, output, input)
}
