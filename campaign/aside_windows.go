package campaign

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startLowly starts a process that gives way to others.
func startLowly(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS}
	return cmd.Start()
}
