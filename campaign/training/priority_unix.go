//go:build !windows

package training

import (
	"os/exec"
	"syscall"
)

// startAtLowPriority starts a process that gives way to others. It is not the lowest
// priority, at which a busy machine would starve it while it holds the store.
func startAtLowPriority(cmd *exec.Cmd) error {
	// On Linux only a process group names all of a process's threads.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, 10) // it fails if the priority is lower already
	}
	return err
}
