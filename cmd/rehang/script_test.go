package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"rehang/internal/testenv"
	"rehang/internal/testenv/hub"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rehang": mainWithTinyStarter, "make-starter": makeStarter})
}

// TestScripts runs the transcripts in testdata/script against the program.
// They find the awkward inputs in $INPUTS and, under [shared], real treebanks
// in $SHARED. Their Hub is a stand-in, $HUB; $BROKEN_HUB is one that breaks off.
// $UD_DATA has tiny inventories, which $UD_SERVER serves.
func TestScripts(t *testing.T) {
	shared := filepath.Join(testenv.Root(), "..", "shared")
	whole, broken := tinyHub(t), brokenHub(t, false)
	lists := httptest.NewServer(http.FileServer(http.Dir(testenv.UDData())))
	t.Cleanup(lists.Close)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("INPUTS", testenv.Input(""))
			env.Setenv("SHARED", shared)
			env.Setenv("UD_DATA", testenv.UDData())
			env.Setenv("UD_SERVER", lists.URL)
			env.Setenv("HUB", whole.URL)
			env.Setenv("BROKEN_HUB", broken.URL)
			env.Setenv(starterVariable, filepath.Join(env.WorkDir, "starter.model"))
			for name, value := range whole.Environment(filepath.Join(env.WorkDir, ".cache")) {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition")
			}
			_, err := os.Stat(shared)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "encoder": writeEncoder},
	})
}

// writeEncoder makes a folder with a tiny encoder, from a seed: "encoder ours 5".
func writeEncoder(ts *testscript.TestScript, _ bool, args []string) {
	seed, err := strconv.ParseUint(args[1], 10, 64)
	ts.Check(err)
	ts.Check(hub.Write(ts.MkAbs(args[0]), hub.Encoder("bert", seed)))
}

// exits runs a program and checks its exit status: "exits 2 rehang export".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
