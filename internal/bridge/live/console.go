// Package live is the command line's side of a run in real time, for bough run --leaves
// and for bough-ros: its flags, its signals, what it prints and what it records.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/bough/bough/nav2"
	"github.com/spf13/cobra"
)

// Console is a command's output and signals, for one run or for several in turn. It
// prints all through spools, its errors too, so that no reader can hold a run or its end.
type Console struct {
	cmd            *cobra.Command
	stdout, stderr *spool
	interrupted    context.Context
	stop           func()
	killed         <-chan struct{}
	recording      liveRecording // of the latest run
	view           *liveView
}

// Open takes charge of a command's output, and of the process's signals. The context ends at the first Ctrl-C.
func Open(cmd *cobra.Command) (*Console, context.Context) {
	c := &Console{cmd: cmd}
	c.stdout, c.stderr = spoolOutput(cmd.OutOrStdout(), cmd.ErrOrStderr())
	c.interrupted, c.stop = context.WithCancel(cmd.Context())
	c.killed = watchSignals(c.stop)
	refuseSuspension(c.Note)
	return c, c.interrupted
}

// Note prints a line on standard error.
func (c *Console) Note(text string) { fmt.Fprintln(c.stderr, plain.Text(text)) }

// Run is [bridge.Run], printed and recorded as the command's flags say. The
// config's Begin and Report may be nil.
func (c *Console) Run(ctx context.Context, config bridge.Config) (bough.Status, error) {
	config.Stderr, config.Note, config.Kill = c.stderr, c.Note, c.killed
	config.LastStderr, _ = c.cmd.ErrOrStderr().(*os.File)
	if err := c.addView(&config); err != nil {
		return 0, err
	}

	begin, report := config.Begin, config.Report
	config.Begin = func() error {
		if begin != nil {
			if err := begin(); err != nil {
				return err
			}
		}
		return c.beginRecording()
	}
	printTrace := livePrinter(c.stdout, c.cmd.Flag("format").Value.String())
	config.Report = func(trace *bough.Trace) error {
		c.recording.add(trace)
		err := printTrace(trace)
		if report != nil {
			err = errors.Join(err, report(trace))
		}
		return err
	}
	return bridge.Run(ctx, config)
}

func (c *Console) beginRecording() error {
	path, err := cli.RecordPath(c.cmd)
	if path == "" {
		return err
	}
	if err := c.recording.close(c.ending(), c.stderr); err != nil {
		c.Note(err.Error()) // that of the run before
	}
	c.recording = liveRecording{}
	return c.recording.begin(path)
}

func (c *Console) ending() ending {
	return ending{began: time.Now(), interrupted: c.interrupted, killed: c.killed}
}

// Close waits for the readers, prints err, and returns what the command is to return.
func (c *Console) Close(status bough.Status, err error) error {
	defer c.stop()
	c.view.close()
	end := c.ending()
	defer c.stderr.close(end)
	unprinted := c.stdout.close(end)
	if err == bridge.ErrInterrupted {
		c.Note("interrupted; no action is left running")
		err = nil
	}
	if err := errors.Join(cmp.Or(err, unprinted), c.recording.close(end, c.stderr)); err != nil {
		cli.PrintError(c.stderr, err)
		return cli.ExitWrong
	}
	return cli.Verdict(status)
}

func livePrinter(w io.Writer, format string) func(*bough.Trace) error {
	if format == "jsonl" {
		lines := tracetext.NewJSONL(w)
		return func(trace *bough.Trace) error { return errors.Join(lines.Add(trace), lines.Flush()) }
	}
	return newChangeLog(w).add
}

// Compile reads a tree's file, with the given leaves beside the built-in nodes and Nav2's.
func Compile(settings load.Settings, leaves []*bough.Node) (*bough.Tree[*bridge.Session], error) {
	options := append(settings.Options(), btxml.Compile(load.Enums(settings.Enums)...))
	return btxml.LoadFile[*bridge.Session](settings.Tree, btxml.NewRegistry(nav2.Nodes()...).Add(leaves...), options...)
}
