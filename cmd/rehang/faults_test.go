//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"rehang/internal/testenv/terminal"
)

// Variables by which the test binary, when it runs as rehang, handicaps itself.
const (
	// No file can be written past this many bytes, as on a full disk. SIGUSR1
	// gives room, and takes it away again.
	roomVariable = "REHANG_TEST_ROOM"
	// Root becomes nobody, so that permissions hold.
	nobodyVariable = "REHANG_TEST_NOBODY"
)

func init() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) != nil {
		return
	}
	limits := [2]syscall.Rlimit{limit, limit}
	if _, err := fmt.Sscan(os.Getenv(roomVariable), &limits[0].Cur); err == nil {
		toggle := make(chan os.Signal, 1)
		signal.Notify(toggle, syscall.SIGUSR1)
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limits[0]) // lowering it is always allowed
		go func() {
			for i := 1; ; i++ {
				<-toggle
				_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limits[i%2]) // and so is putting it back
			}
		}()
	}
	if os.Getenv(nobodyVariable) != "" && os.Geteuid() == 0 {
		const nobody = 65534
		_ = errors.Join(syscall.Setgid(nobody), syscall.Setuid(nobody)) // see heldToPermissions
	}
}

func (s site) with(variable, value, line string) *exec.Cmd {
	cmd := s.command(line)
	cmd.Env = append(cmd.Env, variable+"="+value, "HOME="+s.dir) // where an editor may put what it cannot save
	return cmd
}

// setModes gives every folder in the site a mode, and every file the same less x.
func (s site) setModes(mode fs.FileMode) {
	s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
	s.must(filepath.WalkDir(s.dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return errors.Join(err, os.Chmod(path, mode))
		}
		return os.Chmod(path, mode&^0o111)
	}))
}

// readOnly makes the site so until the test ends.
func (s site) readOnly() {
	s.setModes(0o555)
	s.tb.Cleanup(func() { s.setModes(0o777) })
}

const needsPermissions = "needs a user who can reach the temporary folder and is held to its permissions"

// heldToPermissions reports whether a command with nobodyVariable is.
func (s site) heldToPermissions() bool {
	probe := site{workplace{s.tb, s.tb.TempDir(), s.program}}
	probe.setModes(0o777)
	can := probe.with(nobodyVariable, "1", "init one").Run() == nil
	probe.readOnly()
	return can && probe.with(nobodyVariable, "1", "init two").Run() != nil
}

// refused fails unless a writer that met a fault says so, in words that name the
// cause, and leaves nothing half done.
func (o outcome) refused(s site, r result, cause string) {
	s.tb.Helper()
	r.failsWith(s.tb, cause)
	changed, done := o.whole(s)
	// Only a write-back has two things to change, and it may get as far as the file.
	if done || len(changed) > 0 && changed[0] != "text.conllu" || len(s.litter()) > 0 {
		s.tb.Errorf("%q changed, and %q is left, after: %s", changed, s.litter(), r.messages)
	}
}

var (
	noRoom       = syscall.EFBIG.Error()
	noPermission = syscall.EACCES.Error() + "|is read-only"
)

func TestWritersThatCannotWriteSaySoAndSpoilNothing(t *testing.T) {
	t.Parallel()
	base := newSite(t)
	before, held := base.state(), base.heldToPermissions()
	for _, w := range writers {
		t.Run(w.name, func(t *testing.T) {
			// With nobody to hear its messages, it does its work all the same.
			s := base.copy(t)
			unheard := s.command(w.line)
			unheard.Stderr = s.closedPipe()
			s.must(unheard.Run())
			o := s.outcome(before)

			s = base.copy(t)
			if held {
				s.readOnly()
				r := try(s.with(nobodyVariable, "1", w.line))
				s.setModes(0o777)
				o.refused(s, r, noPermission)
			}

			// The room runs out at once, part of the way through a file, as the store grows, and never.
			for _, room := range []int{0, 40_000, len(strings.TrimRight(s.read("rehang.db"), "\x00")) + 50_000, 1 << 30} {
				r := try(s.with(roomVariable, fmt.Sprint(room), w.line))
				if r.status == 0 {
					break
				}
				o.refused(s, r, noRoom)
			}
			if _, done := o.whole(s); !done {
				t.Error("it has succeeded or had all the room it needs, and the work is not done")
			}
		})
	}
	if !held {
		t.Run("read-only folder", func(t *testing.T) { t.Skip(needsPermissions) })
	}
}

func (s site) closedPipe() *os.File {
	r, w, err := os.Pipe()
	s.must(err)
	s.must(r.Close())
	s.tb.Cleanup(func() { _ = w.Close() })
	return w
}

func TestInitThatCannotWriteCanBeRunAgain(t *testing.T) {
	t.Parallel()
	for _, room := range []string{"0", "5000", "20000"} {
		s := site{workplace{t, t.TempDir(), "rehang"}}
		try(s.with(roomVariable, room, "init")).failsWith(t, noRoom)
		s.run("init")
		s.run("check")
	}
}

func TestOutputThatIsLostIsNeverASuccess(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run("rewrite --yes subjects.grs") // which makes a backup
	for _, line := range append([]string{
		"restore", "view plain.conllu", "eval gold.conllu gold.conllu", "search deprel=nsubj more.conllu",
		"rewrite subjects.grs more.conllu", "parse --model english plain.conllu", "profile gold.conllu",
	}, readers...) {
		if s.run(line) == "" {
			continue
		}
		cmd := s.command(line)
		cmd.Stdout = s.closedPipe()
		if r := try(cmd); r.status != exitClosedPipe || strings.Contains(r.messages, "pipe") {
			t.Errorf("rehang %s, to a closed pipe: status %d, and %q", line, r.status, r.messages)
		}
		file, err := os.Create(filepath.Join(t.TempDir(), "out"))
		s.must(err)
		cmd = s.with(roomVariable, "0", line)
		cmd.Stdout = file
		try(cmd).failsWith(t, noRoom)
		s.must(file.Close())
	}
}

func TestAProjectThatCannotBeWrittenCanBeRead(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	if !s.heldToPermissions() {
		t.Skip(needsPermissions)
	}
	s.must(os.RemoveAll(s.path(".rehang")))
	s.readOnly()
	for _, line := range readers {
		if r := try(s.with(nobodyVariable, "1", line)); r.status != 0 {
			t.Errorf("rehang %s, in a read-only folder: %s", line, r.messages)
		}
		// Only a copy that nobody waits for needs room, in the temporary folder.
		if r := try(s.with(roomVariable, "0", line)); r.status != 0 && line != "backup -" {
			t.Errorf("rehang %s, on a full disk: %s", line, r.messages)
		}
	}
}

// outlasts makes an edit during a fault. The editor must show that it is not
// saved and why, keep it, and save it by itself once the fault is gone.
func (e editing) outlasts(s site, screen *terminal.Terminal, cause string, mend func()) {
	s.tb.Helper()
	setLemma(screen, 2)
	awaitWords(screen, "NOT SAVED.*("+cause+")")
	setLemma(screen, 3)
	screen.Sees("LEMMA n3", "NOT SAVED")
	mend()
	awaitSaved(screen, 3)
	screen.Type("q")
	screen.Ends()
	s.run("check")
	if !hasLemma(e.stored(s), 3) {
		s.tb.Error("the edit is lost")
	}
}

// started returns an editor that has saved one edit.
func (s site) started(cmd *exec.Cmd) *terminal.Terminal {
	screen := terminal.Start(s.tb, cmd)
	screen.Sees("Maria")
	setLemma(screen, 1)
	awaitSaved(screen, 1)
	return screen
}

func TestEditorKeepsWhatItCannotSave(t *testing.T) {
	t.Parallel()
	base := newSite(t)
	for _, e := range editings {
		t.Run(e.name+"/full disk", func(t *testing.T) {
			s := base.copy(t)
			cmd := s.with(roomVariable, "0", e.line)
			screen := terminal.Start(t, cmd)
			screen.Sees("Maria")
			e.outlasts(s, screen, noRoom, func() { s.must(cmd.Process.Signal(syscall.SIGUSR1)) })
		})
		t.Run(e.name+"/read-only folder", func(t *testing.T) {
			s := base.copy(t)
			if !s.heldToPermissions() {
				t.Skip(needsPermissions)
			}
			s.setModes(0o777)
			screen := s.started(s.with(nobodyVariable, "1", e.line))
			s.readOnly()
			e.outlasts(s, screen, noPermission, func() { s.setModes(0o777) })
		})
	}
	t.Run("quitting on a full disk", func(t *testing.T) {
		s := base.copy(t)
		screen := terminal.Start(t, s.with(roomVariable, "0", editings[0].line))
		screen.Sees("Maria")
		setLemma(screen, 1)
		screen.Sees("NOT SAVED")
		screen.Type("q")
		awaitWords(screen, "could not be saved.*Thanks.n1.NOUN")
	})
}

// start starts a command that the test may leave stopped.
func (s site) start(line string) *exec.Cmd {
	cmd := s.command(line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a job of its own, as under a shell
	s.must(cmd.Start())
	s.tb.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd
}

// stop sends a signal, and waits until the command has stopped or ended.
func (s site) stop(cmd *exec.Cmd, signal os.Signal) (stopped bool) {
	var status syscall.WaitStatus
	s.must(cmd.Process.Signal(signal))
	_, err := syscall.Wait4(cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
	s.must(err)
	return !status.Exited()
}

// written reports whether a process holds the store to write.
func (s site) written() bool {
	lock := flock.New(s.path("rehang.db"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	s.must(errors.Join(err, lock.Unlock()))
	return !free
}

// suspend stops a command at a moment when it holds the store to write. One that
// is never caught so is undone, and run again.
func (s site) suspend(line string) *exec.Cmd {
	for range 20 {
		for cmd := s.start(line); s.stop(cmd, syscall.SIGSTOP); time.Sleep(200 * time.Microsecond) {
			if s.written() {
				return cmd
			}
			s.must(cmd.Process.Signal(syscall.SIGCONT))
		}
		s.run("undo")
	}
	s.tb.Fatalf("rehang %s was never seen to hold the store", line)
	return nil
}

func TestCtrlZHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	cmd := s.suspend(writers[0].line)
	s.must(cmd.Process.Signal(syscall.SIGCONT))
	if !s.stop(cmd, syscall.SIGTSTP) {
		t.Skip("the command ended before the signal reached it")
	}
	if s.written() {
		t.Fatal("it has stopped with the store in its hands")
	}
	s.started(s.command(editings[0].line))
	s.must(cmd.Process.Signal(syscall.SIGCONT))
	s.must(cmd.Wait())
	s.prints("export auto", "owlet")
}

func TestCtrlCStopsARestoreFromAPipe(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	before, cmd := s.state(), s.command("restore -")
	in, err := cmd.StdinPipe()
	s.must(errors.Join(err, cmd.Start()))
	_, err = io.WriteString(in, s.read("earlier.db")[:200_000]) // more than a pipe holds, so it is being read
	s.must(errors.Join(err, cmd.Process.Signal(os.Interrupt)))
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || !maps.Equal(s.state(), before) || len(s.litter()) > 0 {
		t.Errorf("got %v, and %q is left", err, s.litter())
	}
}

func TestASuspendedWriterHoldsOthersUpAndNoMore(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	screen := s.started(s.command(editings[0].line))
	suspended := s.suspend(writers[0].line)

	var wg sync.WaitGroup // each waits ten seconds
	for _, w := range append(writers, writer{line: "status"}, writer{line: "check"}) {
		if !w.plain {
			wg.Go(func() { try(s.command(w.line)).failsWith(t, "busy.*suspended") })
		}
	}
	editings[0].outlasts(s, screen, "busy", func() {
		wg.Wait()
		s.must(suspended.Process.Signal(syscall.SIGCONT))
		s.must(suspended.Wait())
	})
	s.prints("export auto", "owlet")
	s.prints("log", `^(.*\n){1,4}.*import more.conllu`) // only the edits came after it
}
