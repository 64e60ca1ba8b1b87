package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"rehang/internal/parallel"
	"rehang/treebank"
)

// RetrainCommand is a command line that calls [Project.Retrain] on the project
// in its working folder, stops when its standard input ends, and prints its
// error, if any. A program with screens sets it at the start.
var RetrainCommand []string

// RetrainAside is Retrain in a process of its own, if there is a RetrainCommand,
// at a low priority and with a core left free. In the editor's process, training
// and the collecting of its garbage make a key wait for tens of milliseconds.
func (p *Project) RetrainAside(ctx context.Context) error {
	if len(RetrainCommand) == 0 {
		return p.Retrain(ctx)
	}
	var said strings.Builder
	cmd := exec.CommandContext(ctx, RetrainCommand[0], RetrainCommand[1:]...)
	cmd.Dir, cmd.Stderr = p.Dir, &said
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", max(1, parallel.Cores()-1)))
	lifeline, err := cmd.StdinPipe() // it closes too if this process is killed
	if err != nil {
		return err
	}
	cmd.Cancel, cmd.WaitDelay = lifeline.Close, time.Second
	if err := startLowly(cmd); err != nil {
		return fmt.Errorf("cannot start the training: %w", err)
	}
	if err = cmd.Wait(); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	for _, known := range []error{ErrTraining, treebank.ErrBusy} {
		if strings.Contains(said.String(), known.Error()) {
			return known
		}
	}
	if said.Len() == 0 {
		return fmt.Errorf("the training was stopped, perhaps for want of memory: %w", err)
	}
	return errors.New(strings.TrimSpace(said.String()))
}
