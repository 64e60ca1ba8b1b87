package training

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"rehang/campaign"
	"rehang/internal/parallel"
	"rehang/treebank"
)

// ChildCommand is a command line that calls [RunAsChild] on the project in its
// working folder. A program with screens sets it at the start.
var ChildCommand []string

// An outcome is what a child writes to its parent.
type outcome struct {
	Error string `json:"error"`
	Kind  string `json:"kind"` // a key of kinds, if any fits
}

// kinds are the errors that a parent acts on.
var kinds = map[string]error{"running": ErrRunning, "no-test": ErrNoTest, "busy": treebank.ErrBusy}

// RunAsChild is the other end of [RetrainInChild]. It retrains until the
// lifeline ends, and writes the outcome.
func RunAsChild(ctx context.Context, p *campaign.Project, lifeline io.Reader, w io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, lifeline) // however it ends, the parent has gone
		stop()
	}()
	var o outcome
	if err := Retrain(ctx, p); err != nil {
		o.Error = err.Error()
		for name, kind := range kinds {
			if errors.Is(err, kind) {
				o.Kind = name
			}
		}
	}
	return json.NewEncoder(w).Encode(o)
}

// RetrainInChild is [Retrain] in a process of its own, if there is a [ChildCommand],
// at a low priority and with a core left free. In the editor's process, training
// and the collecting of its garbage make a key wait for tens of milliseconds.
func RetrainInChild(ctx context.Context, p *campaign.Project) error {
	if len(ChildCommand) == 0 {
		return Retrain(ctx, p)
	}
	var written, said bytes.Buffer
	cmd := exec.CommandContext(ctx, ChildCommand[0], ChildCommand[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, &written, &said
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", max(1, parallel.Cores()-1)))
	lifeline, err := cmd.StdinPipe() // it closes too if this process is killed
	if err != nil {
		return err
	}
	cmd.Cancel, cmd.WaitDelay = lifeline.Close, time.Second
	if err := startAtLowPriority(cmd); err != nil {
		return fmt.Errorf("cannot start the training: %w", err)
	}
	err = cmd.Wait()
	var o outcome
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && said.Len() == 0:
		return fmt.Errorf("the training was stopped, perhaps for want of memory: %w", err)
	case err != nil:
		return errors.New(strings.TrimSpace(said.String()))
	}
	if err := json.Unmarshal(written.Bytes(), &o); err != nil || o.Error == "" {
		return err
	}
	return cmp.Or(kinds[o.Kind], errors.New(o.Error))
}
