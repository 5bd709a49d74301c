package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gofrs/flock"
	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/bridge/live"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/spf13/cobra"
)

// BehaviorTree.ROS2's types, which its clients expect.
const (
	executeTreeType = "btcpp_ros2_interfaces/action/ExecuteTree"
	getTreesType    = "btcpp_ros2_interfaces/srv/GetTrees"
)

type serveFlags struct {
	missionFlags
	action string
}

func serveCommand(rosArgs []string) *cobra.Command {
	f := serveFlags{missionFlags: missionFlags{rosArgs: rosArgs}}
	cmd := &cobra.Command{
		Use:   "serve FILE... [flags] [--ros-args ...]",
		Short: "Offer the trees of files as an ExecuteTree action, as BehaviorTree.ROS2 does",
		Example: `  bough-ros serve trees/*.xml
  ros2 action send_goal -f bt_execution ` + executeTreeType + ` '{target_tree: Patrol}'`,
		Args: cli.ArgCount(1, -1),
		RunE: f.run,
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.action, "action", "bt_execution", "the `NAME` of the action")
	cmd.Flag("state").Usage = "list the goals under way in `FILE`.goals, so that a restarted server cancels them first"
	return cmd
}

// server runs a tree for each goal.
type server struct {
	*mission
	console *live.Console
	config  bridge.Config
	trees   map[string]load.Settings // by ID
	ids     []string

	stop  func()
	fault error // why it has stopped itself
}

func (f *serveFlags) run(cmd *cobra.Command, files []string) (err error) {
	s := &server{trees: map[string]load.Settings{}}
	if s.config, err = f.live.Config(cmd); err != nil {
		return err
	}
	for _, file := range files {
		if err := s.addFile(cmd, &f.missionFlags, file); err != nil {
			return err
		}
	}
	if len(s.ids) == 0 {
		return btxml.ErrNoTrees
	}
	// A tree ends with its goal, which does not outlive the server, so no run is resumed.
	goalFile := goalFileOf(s.config.State)
	if goalFile != "" {
		lock := flock.New(s.config.State + ".lock")
		if locked, err := lock.TryLock(); !locked {
			return fmt.Errorf("%s: %w", s.config.State, cmp.Or(err, errors.New("another run is using this file")))
		}
		defer lock.Close()
	}
	s.config.State = ""

	console, ctx := live.Open(cmd)
	s.console = console
	if s.mission, err = f.open(s.trees[s.ids[0]], goalFile, console); err != nil {
		return console.Close(0, err)
	}
	return console.Close(0, s.close(s.serve(ctx, f.action)))
}

func (s *server) addFile(cmd *cobra.Command, f *missionFlags, file string) error {
	settings, err := f.settings(file, "")
	if err != nil {
		return err
	}
	doc, err := readTrees(cmd, settings)
	if err != nil {
		return err
	}
	for _, tree := range (load.Document{Document: doc}).OwnTrees() {
		if other, taken := s.trees[tree.ID]; taken {
			return &bough.Error{Pos: tree.Pos, Err: errors.New("there is a tree " + tree.ID + " in " + other.Tree + " too")}
		}
		if len(s.ids) > 0 && !inOneProject(settings, s.trees[s.ids[0]]) {
			return errors.New(file + " is not in the project of " + s.trees[s.ids[0]].Tree)
		}
		settings.Main = tree.ID
		s.trees[tree.ID], s.ids = settings, append(s.ids, tree.ID)
	}
	return nil
}

func inOneProject(a, b load.Settings) bool {
	if a.Project == nil || b.Project == nil {
		return a.Project == b.Project
	}
	first, err1 := os.Stat(a.Project.File)
	second, err2 := os.Stat(b.Project.File)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

func (s *server) serve(ctx context.Context, name string) error {
	typ, err := s.Workspace.Action(executeTreeType)
	if err != nil {
		return fmt.Errorf("serve needs BehaviorTree.ROS2's interfaces: %w", err)
	}
	if name, err = s.Node.Resolve(name); err != nil {
		return err
	}
	if err := s.checkTrees(ctx); err != nil {
		return err
	}
	offered := &action.Server{Name: name, Type: typ, Now: s.Now, Execute: s.execute, Note: s.console.Note}
	if err := cmp.Or(s.offerList(), offered.Offer(s.Node)); err != nil {
		return err
	}
	s.console.Note("serving " + strings.Join(s.ids, ", ") + " as " + name)
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	offered.Run(ctx)
	offered.Linger()
	return s.fault
}

// checkTrees is a run that ends before its first tick, since only a run learns what a leaves program declares.
func (s *server) checkTrees(ctx context.Context) error {
	errChecked := errors.New("checked")
	config := s.config
	config.Sensors, config.Begin = s.mission, func() error { return errChecked }
	config.Compile = func(program []*bough.Node) (tree *bough.Tree[*bridge.Session], err error) {
		var faults []error
		for _, id := range s.ids {
			tree, err = s.compile(s.trees[id])(program)
			faults = append(faults, err)
		}
		return tree, errors.Join(faults...)
	}
	defer s.Disconnect()
	if _, err := s.console.Run(ctx, config); err != errChecked {
		return err
	}
	return nil
}

// offerList serves get_loaded_trees, if the interfaces are recent enough to have it.
func (s *server) offerList() error {
	typ, err := s.Workspace.Service(getTreesType)
	if errors.Is(err, msg.ErrNotInstalled) {
		return nil
	} else if err != nil {
		return err
	}
	response, err := typ.Response.Encode(map[string]any{"tree_ids": s.ids})
	if err != nil {
		return err
	}
	return s.Node.Serve("get_loaded_trees", typ, func(_ []byte, respond func([]byte) error) {
		if err := respond(response); err != nil {
			s.console.Note(err.Error())
		}
	})
}
