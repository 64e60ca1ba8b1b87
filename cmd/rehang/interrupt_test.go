//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOneCtrlCStopsACommandThatIsReading(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	writeFile(t, filepath.Join(w.dir, "a.conllu"), []byte(twoSentences))
	w.run("init --language xx")
	for _, line := range []string{
		"eval - a.conllu", "agree a.conllu -", "agree --gold - a.conllu a.conllu", "profile -", "authors -", "suspects -", "train -o m -",
		"study groups - --by sex --author doc", "study mix --base - --add a.conllu",
		"import -", "import --as ann -", "import --from text -", "invite ann -",
		"parse -", "view -", "validate -", "search a -", "rewrite ud1-to-ud2 -", "rewrite - a.conllu", "repair -", "convert -", "tregex NP -",
	} {
		cmd := w.command(line)
		in, err := cmd.StdinPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start", line)
		}
		// This is more than a pipe holds, so once it is written the command is reading.
		_, _ = io.WriteString(in, strings.Repeat(twoSentences, 2000))
		_ = cmd.Process.Signal(os.Interrupt)
		patience := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("%s: %v", line, err)
		}
		patience.Stop()
	}
}
