package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rehang/internal/testenv/terminal"
)

var (
	kills = flag.Int("kills", 15, "how many processes TestKilledWritersLoseNothing kills, at least")
	seed  = flag.Uint64("seed", 1, "for the moments of the kills, and the places of damage")
)

// TestKilledWritersLoseNothing kills each kind of writer at work. For a soak
// run: go test ./cmd/rehang -v -run Killed -kills 500 -timeout 1h
func TestKilledWritersLoseNothing(t *testing.T) {
	t.Parallel()
	base := newSite(t)
	before, kinds := base.state(), len(writers)+len(editings)
	each := (*kills + kinds - 1) / kinds
	for i, w := range writers {
		t.Run(w.name, func(t *testing.T) {
			k := killer{t: t, base: base, writer: w, rng: rand.New(rand.NewPCG(*seed, uint64(i))), tally: map[string]int{}}
			k.rehearse(before)
			for k.kills < each {
				k.untilDone(each)
			}
			t.Logf("%d kills: %v", k.kills, k.tally)
		})
	}
	for i, e := range editings {
		t.Run(e.name, func(t *testing.T) { killEditor(base.copy(t), e, each, rand.New(rand.NewPCG(*seed, uint64(i)))) })
	}
}

// A killer kills one kind of writer again and again.
type killer struct {
	t    *testing.T
	base site
	rng  *rand.Rand
	writer
	outcome
	took    time.Duration // by a run that is left alone
	changes int           // that it was seen to make on disk

	kills, misses int
	tally         map[string]int
}

func (k *killer) rehearse(before state) {
	s, start := k.base.copy(k.t), time.Now()
	k.changes, _ = s.watch(k.line, func(int) bool { return false })
	k.took = time.Since(start)
	k.outcome = s.outcome(before)
}

// untilDone kills the writer a few times in one site, so that each run meets
// what the last has left, while an annotator works beside it.
func (k *killer) untilDone(quota int) {
	s := k.base.copy(k.t)
	defer os.RemoveAll(s.dir) //nolint:errcheck // only to save room in a long run
	var annotator *terminal.Terminal
	if !k.alone && !k.plain {
		annotator = s.open(editings[0].line)
		annotator.Sees("Maria")
	}
	edits, done := 0, false
	for range min(quota-k.kills, 1+k.rng.IntN(4)) {
		edits++
		if annotator != nil {
			setLemma(annotator, edits)
		}
		killed := k.run(s)
		if annotator != nil {
			awaitSaved(annotator, edits)
		}
		var changed []string
		changed, done = k.whole(s)
		switch {
		case killed:
			k.kills++
			k.tally[fmt.Sprint("changed ", changed)]++
		case !done:
			k.t.Fatalf("a whole run has changed only %q", changed)
		default:
			k.misses++
		}
		if k.misses > 100*quota {
			k.t.Fatal("it always ends before it is killed")
		}
		if done {
			break
		}
	}
	if !done {
		k.finish(s)
	}
	if annotator != nil {
		annotator.Type("q")
		annotator.Ends()
		for stored := editings[0].stored(s); edits > 0; edits-- {
			if !hasLemma(stored, edits) {
				k.t.Fatalf("edit %d was shown as saved, and is lost", edits)
			}
		}
	}
}

// run reports whether the writer was killed. One that ends first is timed anew,
// as the machine may have been busier before.
func (k *killer) run(s site) (killed bool) {
	start := time.Now()
	if _, killed = s.watch(k.line, k.moment()); !killed {
		k.took = time.Since(start)
	}
	return killed
}

// moment chooses when to kill. Most of a run only computes, so more often than
// not it is soon after a change on disk.
func (k *killer) moment() func(changes int) bool {
	after, wait := 0, time.Duration(k.rng.Int64N(int64(k.took)))
	if k.rng.IntN(3) > 0 {
		after, wait = 1+k.rng.IntN(max(1, k.changes)), time.Duration(k.rng.IntN(2)*k.rng.IntN(3000))*time.Microsecond
	}
	var due time.Time
	return func(changes int) bool {
		if due.IsZero() && changes >= after {
			due = time.Now().Add(wait)
		}
		return !due.IsZero() && !time.Now().Before(due)
	}
}

// finish makes sure that the work can be done after all, and that this clears up
// what the kills left, once that is plainly abandoned.
func (k *killer) finish(s site) {
	for _, name := range s.litter() {
		k.tally["temporary files swept"]++
		s.must(os.Chtimes(s.path(name), time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	s.run(k.line)
	if _, done := k.whole(s); !done || len(s.litter()) > 0 {
		k.t.Fatalf("after a whole run, done is %v, and %q is left", done, s.litter())
	}
}

// watch runs a command, and kills it once due, which is told how many times the
// site has been seen to change.
func (s site) watch(line string, due func(changes int) bool) (changes int, killed bool) {
	s.tb.Helper()
	var messages strings.Builder
	cmd, ended, last := s.command(line), make(chan error), s.glance()
	cmd.Stderr = &messages
	s.must(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil && !killed {
				s.tb.Fatalf("rehang %s: %v\n%s", line, err, &messages)
			}
			return changes, err != nil
		case <-time.After(200 * time.Microsecond):
		}
		if now := s.glance(); now != last {
			changes, last = changes+1, now
		}
		if due(changes) {
			killed = cmd.Process.Kill() == nil || killed
		}
	}
}

// glance returns what changes when the store is written, or a file is made or renamed.
func (s site) glance() (times [5]int64) {
	for i, name := range []string{".", "rehang.db", "rehang.db.new", "models", "backups"} {
		if info, err := os.Stat(s.path(name)); err == nil {
			times[i] = info.ModTime().UnixNano()
		}
	}
	return times
}

// killEditor kills the editor among a burst of edits, and opens it again.
func killEditor(s site, e editing, times int, rng *rand.Rand) {
	before, typed, shown, unshown := s.state(), 0, 0, 0
	for round := 0; ; round++ {
		cmd := s.command(e.line)
		screen := terminal.Start(s.tb, cmd)
		screen.Sees("Maria")
		if round > 0 {
			n := lemmaOn(screen.Sees("LEMMA n"))
			if n < shown || !hasLemma(e.stored(s), n) {
				s.tb.Fatalf("n%d was shown as saved, and the lemma is now n%d, or that is not stored", shown, n)
			}
			unshown += typed - n
		}
		if round == times {
			screen.Type("q")
			screen.Ends()
			break
		}
		typed++
		setLemma(screen, typed)
		awaitSaved(screen, typed)
		shown = typed
		for range 1 + rng.IntN(6) {
			typed++
			setLemma(screen, typed)
			time.Sleep(time.Duration(rng.IntN(15000)) * time.Microsecond)
		}
		s.must(cmd.Process.Kill())
		screen.Ends()
		_ = cmd.Wait() // it has let go of its locks
		if last := screen.Screen(); strings.Contains(last, " saved") {
			shown = max(shown, lemmaOn(last))
		}
		s.run("check")
	}
	after := s.state()
	maps.DeleteFunc(after, func(name, digest string) bool { return name == "plain.conllu" || before[name] == digest })
	if file := s.read("plain.conllu"); len(after) > 0 || typedLemma.ReplaceAllString(file, "\t_\t") != twoSentences {
		s.tb.Errorf("%q changed, and the file is\n%s", slices.Collect(maps.Keys(after)), file)
	}
	s.tb.Logf("%d kills: %d edits typed, %d of them cut short before they were shown as saved", times, typed, unshown)
}

var (
	typedLemma = regexp.MustCompile(`\tn\d+\t`)
	shownLemma = regexp.MustCompile(`LEMMA n(\d+)`)
)

// lemmaOn returns the number in the lemma that a screen shows, or 0.
func lemmaOn(screen string) (n int) {
	if found := shownLemma.FindStringSubmatch(screen); found != nil {
		n, _ = strconv.Atoi(found[1]) // they are digits
	}
	return n
}
