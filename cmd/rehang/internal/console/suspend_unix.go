//go:build unix

package console

import (
	"os"
	"os/signal"
	"syscall"

	"rehang/campaign"
)

// SuspendPolitely makes Ctrl-Z wait until the process has let go of the store,
// so that it does not stop a whole team.
func SuspendPolitely() {
	if signal.Ignored(syscall.SIGTSTP) {
		return
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGTSTP)
	go func() {
		for range asked {
			resume, continued := campaign.Pause(), make(chan os.Signal, 1)
			signal.Notify(continued, syscall.SIGCONT)
			if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
				<-continued // this thread may run on for a moment
			}
			signal.Stop(continued)
			resume()
		}
	}()
}
