package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/btcpp/groot"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
	"github.com/spf13/cobra"
)

// robotTicks is how many of a robot's last ticks are kept: over an hour's at 100 a second.
const robotTicks = 500_000

// watchRobot is "view --connect".
func (f *viewFlags) watchRobot(cmd *cobra.Command, args []string) error {
	if len(args) > 0 || f.scenario != "" || f.main != "" || len(f.libs) > 0 {
		return errors.New("a robot tells its tree and its run: give --connect without a file, --scenario, --main or --lib")
	}
	_, port, _ := net.SplitHostPort(f.connect)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return fmt.Errorf("--connect takes HOST:PORT, such as localhost:1667, not %q", f.connect)
	}
	r := &robot{address: plain.Text(f.connect), ticks: btrecord.NewImporter(robotTicks), stderr: cmd.ErrOrStderr()}
	writer, stop, err := createRecording(cmd)
	if err != nil {
		return err
	}
	if writer != nil {
		r.ticks.StreamTo(writer)
	}
	watcher := groot.Watcher{Address: f.connect, Out: r.ticks, Connected: r.connected, Warn: r.warn}
	fmt.Fprintf(r.stderr, "waiting for a program at %s\n", r.address)
	ctx, cancel := context.WithCancel(cmd.Context())
	watched := make(chan error)
	go func() {
		err := watcher.Watch(ctx)
		cancel()
		watched <- err
	}()
	err = f.serve(ctx, cmd, viewer.Source{Scene: r.scene})
	cancel()
	err = errors.Join(err, <-watched)
	return errors.Join(err, stop())
}

// robot is what the page shows of a running program.
type robot struct {
	address string
	ticks   *btrecord.Importer
	keys    viewer.Keys
	stderr  io.Writer

	mu          sync.Mutex
	tree        render.Tree
	isConnected bool
	warnings    []string // each kind once; the timeline shows every gap
}

func (r *robot) connected(program *bough.Program) {
	r.mu.Lock()
	r.isConnected = program != nil
	if r.isConnected {
		r.tree = render.OfProgram(program)
	}
	r.mu.Unlock()
	if program == nil {
		fmt.Fprintf(r.stderr, "%s disconnected\n", time.Now().Format(time.TimeOnly))
	} else {
		fmt.Fprintf(r.stderr, "%s connected to a tree of %d nodes\n", time.Now().Format(time.TimeOnly), len(program.Nodes()))
	}
}

func (r *robot) warn(text string) {
	text = plain.Text(text)
	r.mu.Lock()
	isNew := !slices.Contains(r.warnings, text)
	if isNew {
		r.warnings = append(r.warnings, text)
	}
	r.mu.Unlock()
	if isNew {
		fmt.Fprintln(r.stderr, "warning:", text)
	}
}

func (r *robot) scene(string) viewer.Scene {
	r.mu.Lock()
	defer r.mu.Unlock()
	scene := viewer.Scene{Mode: viewer.Live}
	silence, warnings := "No program answers at "+r.address+". It is shown as soon as one does.", r.warnings
	run := viewer.Run{Name: r.address, Recording: r.ticks.Recording(), Tree: r.tree, Keys: &r.keys}
	if !r.isConnected {
		run.Health = viewer.Health{Word: "away", Text: silence}
	}
	if r.tree.Places == nil {
		warnings = []string{silence}
	} else {
		scene.Runs = []viewer.Run{run}
	}
	for _, text := range warnings {
		scene.Problems = append(scene.Problems, viewer.Problem{Severity: "warning", Text: text})
	}
	return scene
}
