//go:build unix

package live

import (
	"os"
	"os/signal"
	"syscall"
)

// refuseSuspension keeps Ctrl-Z from stopping the tree's guards while its actions go on.
func refuseSuspension(note func(string)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTSTP)
	go func() {
		for range signals {
			note("Ctrl-Z would leave the actions running with no guard; Ctrl-C halts them")
		}
	}()
}
