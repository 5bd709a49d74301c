package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/bough/bough/nav2"
	"github.com/spf13/cobra"
)

// leavesFlags are the flags of run that go with --leaves.
type leavesFlags struct{ config bridge.Config }

func (l *leavesFlags) register(cmd *cobra.Command) {
	c, flags := &l.config, cmd.Flags()
	flags.StringVar(&c.Command, "leaves", "", "run in real time, with the leaves served by the shell `COMMAND`")
	flags.StringVar(&c.State, "state", "", "with --leaves, save the run in `FILE` as it goes, and resume from it")
	flags.DurationVar(&c.Period, "period", 100*time.Millisecond, "with --leaves, the longest time between ticks; 0 ticks only when something happens")
	flags.DurationVar(&c.Grace, "grace", bough.DefaultGrace, "with --leaves, how long a halted action may take to end")
	flags.DurationVar(&c.CheckTimeout, "check-timeout", time.Second, "with --leaves, how long a condition or an instant action may take to answer")
	flags.DurationVar(&c.StartTimeout, "start-timeout", 10*time.Second, "with --leaves, how long the program may take to declare its leaves")
}

// chosen reports whether the run is one with --leaves, and refuses flags of the other kind.
func (l *leavesFlags) chosen(cmd *cobra.Command) (bool, error) {
	live := cmd.Flags().Changed("leaves")
	misfits, why := []string{"state", "period", "grace", "check-timeout", "start-timeout"}, "needs --leaves"
	if live {
		misfits, why = []string{"scenario", "ticks"}, "does not go with --leaves"
	}
	for _, name := range misfits {
		if cmd.Flags().Changed(name) {
			return live, fmt.Errorf("--%s %s", name, why)
		}
	}
	switch c := l.config; {
	case live && strings.TrimSpace(c.Command) == "":
		return live, errors.New("--leaves needs a command")
	case cmd.Flags().Changed("state") && c.State == "":
		return live, errors.New("--state needs a file name")
	case c.Period < 0:
		return live, errors.New("--period cannot be negative")
	case min(c.Grace, c.CheckTimeout, c.StartTimeout) <= 0:
		return live, errors.New("--grace, --check-timeout and --start-timeout must be over 0")
	}
	return live, nil
}

func (l *leavesFlags) run(cmd *cobra.Command, tree *treeFlags, recording *recordFlag, args []string, format string) error {
	if err := argCount(1, 1)(cmd, args); err != nil {
		return err
	}
	path := args[0]
	// A file that cannot run starts no program.
	file, err := tree.load(cmd, path, nil)
	if err != nil {
		return err
	}
	recordPath, err := recording.recordPath(cmd)
	if err != nil {
		return err
	}
	config := l.config
	config.Compile = func(leaves []*bough.Node) (*bough.Tree[*bridge.Session], error) {
		options := append(file.Settings.Options(), btxml.Compile(load.Enums(file.Settings.Enums)...))
		return btxml.LoadFile[*bridge.Session](path, btxml.NewRegistry(nav2.Nodes()...).Add(leaves...), options...)
	}
	return runLive(cmd, config, recordPath, format)
}

// runLive prints all through spools, its errors too, so that no reader can hold the run or its end.
func runLive(cmd *cobra.Command, config bridge.Config, recordPath, format string) error {
	stdout, stderr := spoolOutput(cmd.OutOrStdout(), cmd.ErrOrStderr())
	config.Stderr = stderr
	config.LastStderr, _ = cmd.ErrOrStderr().(*os.File)
	config.Note = func(text string) { fmt.Fprintln(stderr, plain.Text(text)) }

	var recording liveRecording
	config.Begin = func() error {
		if recordPath == "" {
			return nil
		}
		return recording.begin(recordPath)
	}
	printTrace := livePrinter(stdout, format)
	config.Report = func(trace *bough.Trace) error {
		recording.add(trace)
		return printTrace(trace)
	}

	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	config.Kill = watchSignals(stop)
	status, err := bridge.Run(ctx, config)

	end := ending{began: time.Now(), interrupted: ctx, killed: config.Kill}
	defer stderr.close(end)
	unprinted := stdout.close(end)
	if err == bridge.ErrInterrupted {
		config.Note("interrupted; no action is left running")
		err = nil
	}
	if err := errors.Join(cmp.Or(err, unprinted), recording.close(end, stderr)); err != nil {
		printError(stderr, err)
		return exitWrong
	}
	return verdict(status)
}

func livePrinter(w io.Writer, format string) func(*bough.Trace) error {
	if format == "jsonl" {
		lines := tracetext.NewJSONL(w)
		return func(trace *bough.Trace) error { return errors.Join(lines.Add(trace), lines.Flush()) }
	}
	return newChangeLog(w).add
}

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
