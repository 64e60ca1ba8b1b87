package training

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startAtLowPriority starts a process that gives way to others.
func startAtLowPriority(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS}
	return cmd.Start()
}
