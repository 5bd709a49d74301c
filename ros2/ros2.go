// Package ros2 ties a tree's leaves to the actions, services and topics of a ROS 2 robot.
//
// It loads the librcl of the workspace that is sourced, with no cgo, and reads the types from
// that workspace's .msg, .srv and .action files. Halting an action cancels its goal, and the
// next action begins only when that goal has ended. docs/ros2.md is the manual.
package ros2

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/robot"
)

// These are what a project's file holds under "ros2", with a field for each key.
type (
	// Bindings has Leaves and Topics.
	Bindings = rosbind.Bindings
	// Leaf ties an ID to an Action, a Service or a topic to Publish on, of some Type. It may
	// have Inputs, Outputs, Feedback, Set, Success, Timeout, NamePort, Resend, UnlessEmpty and QoS.
	Leaf = rosbind.Leaf
	// Port ties a Name to a Field. It may have a Doc, and an input Default, Optional, Unused and Set.
	Port = rosbind.Port
	// Constant is a Value for a Field.
	Constant = rosbind.Constant
	// Topic ties an Entry to a Topic of some Type. It may have Field, Stale, Default and QoS.
	Topic = rosbind.Topic
	// QoS has Reliability, Durability and Depth.
	QoS = rosbind.QoS
)

// ReadBindings reads those of a project's file, such as "bough.yaml".
func ReadBindings(file string) (Bindings, error) {
	project, err := load.ReadProject(file)
	if err != nil || project.ROS2 == nil {
		return Bindings{}, err
	}
	return *project.ROS2, nil
}

// Config describes a node. Every field may be left out.
type Config struct {
	// Name is "bough" by default.
	Name string
	// Args is a command line, such as os.Args. What follows --ros-args in it gives
	// the node's namespace, its remaps and use_sim_time.
	Args     []string
	Bindings Bindings
	// GoalFile lists the goals under way, so that after a crash the next process cancels
	// them first. Only one process at a time may use it.
	GoalFile string
	// Logger is told of trouble that fails no leaf. It is [slog.Default] by default.
	Logger *slog.Logger
}

// Node is a ROS 2 node with its bindings.
type Node struct{ robot *robot.Robot }

// Open starts a node. It fails if no ROS 2 is sourced, or one that is neither Humble nor
// Jazzy. If bindings do not fit their types, the error is a [bough.Errors].
func Open(config Config) (*Node, error) {
	logger := cmp.Or(config.Logger, slog.Default())
	r, err := robot.Open(robot.Config{
		Name: cmp.Or(config.Name, "bough"), Args: config.Args, Bindings: config.Bindings, GoalFile: config.GoalFile,
		Note: func(text string) { logger.Warn(text) },
	})
	if err != nil {
		return nil, err
	}
	return &Node{r}, nil
}

// Leaves returns the bound leaves and Nav2's, for a btxml.Registry. They suit any agent.
func (n *Node) Leaves() []*bough.Node { return n.robot.Leaves() }

// Leaf returns one of them for a tree that is built in Go, or nil.
func (n *Node) Leaf(id string) *bough.Node {
	for _, leaf := range n.Leaves() {
		if leaf.ID == id {
			return leaf
		}
	}
	return nil
}

// Options returns what an instance must be made with to follow use_sim_time.
func (n *Node) Options() []bough.Option { return n.robot.Options() }

// Connect returns a runner for an instance, whose entries follow the topics from then on, in place of
// any earlier instance's. It first cancels the goals in the GoalFile, and waits briefly to hear each topic.
func (n *Node) Connect(ctx context.Context, m *bough.Instance) (*bough.Runner, error) {
	inbox := &inbox{runner: bough.NewRunner(m)}
	entries, err := n.robot.Connect(ctx, m, inbox.runner.Wake, inbox.set)
	if err != nil {
		return nil, err
	}
	return inbox.runner, store(m, entries)
}

// Close ends the node. Call it after Run has returned, which is when the goals have ended.
func (n *Node) Close() error { return n.robot.Close() }

// inbox keeps only the last value of each entry, however fast they come.
type inbox struct {
	runner *bough.Runner
	mu     sync.Mutex
	values map[string]any
}

func (in *inbox) set(entry string, value any) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.values == nil {
		in.values = map[string]any{}
		in.runner.Post(in.apply)
	}
	in.values[entry] = value
}

func (in *inbox) apply(m *bough.Instance) error {
	in.mu.Lock()
	values := in.values
	in.values = nil
	in.mu.Unlock()
	return store(m, values)
}

func store(m *bough.Instance, entries map[string]any) error {
	for name, value := range entries {
		if err := m.Blackboard().Set(name, value); err != nil {
			return err
		}
	}
	return nil
}
