package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/bridge/live"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/rcl"
	"github.com/bough/bough/ros2/internal/robot"
	"github.com/spf13/cobra"
)

// missionFlags are those of both run and serve.
type missionFlags struct {
	live           live.Flags
	libs           []string
	nav2           cli.Release
	format, record string
	rosArgs        []string
}

func (f *missionFlags) register(cmd *cobra.Command) {
	f.live.Register(cmd, "")
	cli.LibFlags(cmd, &f.libs, &f.nav2)
	cli.RecordFlag(cmd, &f.record)
	cli.FormatFlag(cmd, &f.format, "text", "jsonl")
	cmd.Flag("leaves").Usage = "serve more leaves by the shell `COMMAND`"
}

// settings joins the flags with the tree's project. Nav2's release is by default that of ROS 2.
func (f *missionFlags) settings(tree, main string) (load.Settings, error) {
	release, err := rcl.Release(msg.Sourced())
	if err != nil {
		return load.Settings{}, err
	}
	settings, err := load.Settings{Tree: tree, Main: main, Lib: f.libs, Nav2: f.nav2.Release}.WithProject()
	if err == nil && settings.Nav2 == 0 {
		err = settings.Nav2.UnmarshalText([]byte(release))
	}
	return settings, err
}

// mission is a robot, with the bindings of its project.
type mission struct {
	*robot.Robot
	bindings rosbind.Bindings
}

func (f *missionFlags) open(settings load.Settings, goalFile string, console *live.Console) (*mission, error) {
	m := new(mission)
	if settings.Project != nil && settings.Project.ROS2 != nil {
		m.bindings = *settings.Project.ROS2
	}
	var err error
	m.Robot, err = robot.Open(robot.Config{Name: "bough", Args: f.rosArgs, Bindings: m.bindings, GoalFile: goalFile, Note: console.Note})
	return m, err
}

// goalFileOf names the list of goals that goes with --state.
func goalFileOf(state string) string {
	if state == "" {
		return ""
	}
	return state + ".goals"
}

// joinLeaves adds those of a leaves program to the robot's. They take the place of Nav2's, but not of the project's own.
func (m *mission) joinLeaves(program []*bough.Node) ([]*bough.Node, error) {
	for _, bound := range m.bindings.Leaves {
		if slices.ContainsFunc(program, func(n *bough.Node) bool { return n.ID == bound.ID }) {
			return nil, &bough.Error{Pos: bound.Pos, Err: fmt.Errorf("%s is bound here, and the leaves program declares it too", bound.ID)}
		}
	}
	return append(m.Leaves(), program...), nil
}

// compile returns the Compile of a run, for the tree that settings name.
func (m *mission) compile(settings load.Settings) func([]*bough.Node) (*bough.Tree[*bridge.Session], error) {
	return func(program []*bough.Node) (*bough.Tree[*bridge.Session], error) {
		leaves, err := m.joinLeaves(program)
		if err != nil {
			return nil, err
		}
		tree, err := live.Compile(settings, leaves)
		if err != nil {
			return nil, err
		}
		return tree, m.Prepare(tree.Program) // here, so that a tree that is reloaded gets it too
	}
}

// readTrees reads a tree's file, and prints its warnings.
func readTrees(cmd *cobra.Command, settings load.Settings) (*btxml.Document, error) {
	doc, err := load.Loader{Settings: settings}.Read()
	if err == nil {
		cli.Warn(cmd, doc.Warnings)
	}
	return doc, err
}

// close ends the node, after a run that ended with err.
func (m *mission) close(err error) error {
	if unclosed := m.Close(); unclosed != nil {
		return errors.Join(err, unclosed)
	}
	return err
}
