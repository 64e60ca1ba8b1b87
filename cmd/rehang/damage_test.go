package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var spoilings = flag.Int("spoilings", 6, "how many ways TestADamagedStore spoils one")

// spoil cuts a file short, or changes a run of bytes, or one byte in each of some
// pages, near its start or anywhere.
func spoil(rng *rand.Rand, text string, kind int) []byte {
	data := []byte(text)
	used := len(strings.TrimRight(text, "\x00"))
	switch at := rng.IntN(used); kind % 4 {
	case 0:
		return data[:at]
	case 1:
		for i := at; i < min(used, at+used/20); i++ {
			data[i] = byte(rng.Int())
		}
	default:
		for range 1 + rng.IntN(used/4096/4+1) {
			data[min(used-1, rng.IntN(used)&^4095+rng.IntN([]int{64, 4096}[kind%2]))] ^= 1 << rng.IntN(8)
		}
	}
	return data
}

// Each command gives the right result or says that the store is damaged, and a
// backup puts all right. For a soak run, add -spoilings 100.
func TestADamagedStoreIsReportedByEveryCommand(t *testing.T) {
	t.Parallel()
	base, rng := newSite(t), rand.New(rand.NewPCG(*seed, 0))
	base.run("backup old.db")
	before, want := base.state(), map[string]string{}
	for _, line := range readers {
		want[line] = base.run(line)
	}
	const damaged = `the store is damaged: .*'rehang restore`
	refusals, runs := 0, 0
	for n := range *spoilings {
		s := base.copy(t)
		s.must(os.WriteFile(s.path("rehang.db"), spoil(rng, s.read("rehang.db"), n), 0o666))
		sound := try(s.command("check")).status == 0
		judge := func(r result, right bool) {
			runs++
			if r.status != 0 && !sound {
				refusals++
				r.failsWith(t, damaged)
			} else if r.status != 0 || !right {
				t.Errorf("spoiling %d: %s goes wrong: %s", n, r.line, r.messages)
			}
		}
		for _, line := range readers {
			r := try(s.command(line))
			judge(r, r.output == want[line] || line == "backup -" && sound) // free pages may differ
		}

		screen := s.open(editings[0].line)
		if !strings.Contains(awaitWords(screen, "damaged|Maria"), "damaged") {
			setLemma(screen, 1)
			awaitWords(screen, "damaged| saved.*LEMMA n1")
		}

		s.must(os.Rename(s.path("old.db"), s.path("models/old.db"))) // out of the writers' way
		for _, w := range writers {
			if !w.plain && w.name != "restore" {
				judge(try(s.command(w.line)), true)
			}
		}
		s.run("restore models/old.db")
		if s.state()["rehang.db"] != before["rehang.db"] {
			t.Errorf("spoiling %d: the backup has not put it right", n)
		}
	}
	t.Logf("%d of %d commands refused", refusals, runs)
	if refusals < runs/4 {
		t.Error("the test has lost its aim")
	}
}

func TestADamagedModelIsReportedAndCanBeReplaced(t *testing.T) {
	t.Parallel()
	s, rng := newSite(t), rand.New(rand.NewPCG(*seed, 0))
	s.run("train --preset quick")
	paths, err := filepath.Glob(s.path("models/*.model"))
	s.must(err)
	model := filepath.Join("models", filepath.Base(paths[0]))
	whole := s.read(model)
	s.must(os.WriteFile(s.path("raw.txt"), []byte("Owls hoot."), 0o666))
	for kind := range 4 {
		s.must(os.WriteFile(paths[0], spoil(rng, whole, kind), 0o666))
		for _, line := range []string{
			"check", "parse --replace", "parse plain.conllu", "import raw.txt", "train --preset quick",
			"parse --model " + model + " plain.conllu", "train -o new.model --start " + model + " gold.conllu",
		} {
			try(s.command(line)).failsWith(t, regexp.QuoteMeta(model)+": (the model is damaged|this is not a rehang model)")
		}
	}

	// Annotating needs no model.
	for i, line := range []string{editings[0].line, editings[1].line + " --model " + model} {
		screen := s.open(line)
		screen.Sees("Maria", "model")
		setLemma(screen, i)
		awaitSaved(screen, i)
	}
	s.run("train --fresh --preset quick")
	s.run("check")
}

func TestBackupsMadeWhileSomeoneTypesHaveAllThatWasSaved(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	screen := s.open(editings[0].line)
	screen.Sees("Maria")
	backups := []string{"a.db", "b.db.gz", "c.jsonl --text"}
	for i, backup := range backups {
		setLemma(screen, 100*i)
		awaitSaved(screen, 100*i)
		n := 0
		s.watch("backup "+backup, func(int) bool {
			if n < 20 {
				n++
				setLemma(screen, 100*i+n)
			}
			return false
		})
		awaitSaved(screen, 100*i+n)
	}
	for i, backup := range backups {
		s.run("restore " + strings.Fields(backup)[0])
		s.run("check")
		if !hasLemma(editings[0].stored(s), 100*i) || hasLemma(editings[0].stored(s), 100*i+100) {
			t.Errorf("%s is not of its time", backup)
		}
	}
	// Nobody goes on from what they saw before.
	setLemma(screen, 999)
	awaitWords(screen, "NOT SAVED.*a backup has been put in its place")
}

func TestABackupAloneBringsAProjectBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run("invite eve eve.pub")
	s.run("train --preset quick")
	s.run("backup safe.db.gz")
	fresh := site{workplace{t, t.TempDir(), s.program}}
	fresh.must(os.Rename(s.path("safe.db.gz"), fresh.path("safe.db.gz")))
	if r := try(fresh.command("restore safe.db.gz")); r.status != 0 || !strings.Contains(r.messages, "train --fresh") {
		t.Errorf("status %d, and no word of the model in %q", r.status, r.messages)
	}
	if fresh.contents() != s.contents() || fresh.read("rehang.toml") != s.read("rehang.toml") {
		t.Error("its history or settings differ")
	}

	// Whoever has been shut out since stays so.
	settings, _, _ := strings.Cut(fresh.read("rehang.toml"), "[people.eve]")
	fresh.must(os.WriteFile(fresh.path("rehang.toml"), []byte(settings), 0o666))
	if r := try(fresh.command("restore safe.db.gz")); fresh.read("rehang.toml") != settings || !strings.Contains(r.messages, "The backup's differ") {
		t.Errorf("restoring says %q", r.messages)
	}
}
