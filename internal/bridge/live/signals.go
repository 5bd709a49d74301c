package live

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// signalEcho is how soon a second signal is only the first again, as from a
// parent that signals both bough and its group.
const signalEcho = 50 * time.Millisecond

// watchSignals keeps a closed terminal or pipe from ending bough before its actions
// are halted. It returns a channel that a second Ctrl-C closes; a third ends bough itself.
func watchSignals(stop func()) (kill <-chan struct{}) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the write fails instead
	signals, second := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		stop()
		first := time.Now()
		for next := range signals {
			if next != syscall.SIGHUP && time.Since(first) >= signalEcho {
				break
			}
		}
		signal.Stop(signals)
		close(second)
	}()
	return second
}
