// Package robot makes bindings into leaves and entries, over a ROS 2 node.
package robot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/rcl"
	"github.com/bough/bough/ros2/internal/wire"
)

// Config describes a robot's node.
type Config struct {
	// Name is the node's, unless Args remap it.
	Name string
	// Args is a command line, of which what follows --ros-args is read.
	Args     []string
	Bindings rosbind.Bindings
	// GoalFile, if set, lists the goals under way, for the next process to cancel.
	GoalFile string
	Note     func(text string)
}

// Robot is a node with its bindings.
type Robot struct {
	Node      wire.Node
	Workspace *msg.Workspace

	note    func(string)
	life    context.Context
	end     func()
	clock   *clock
	journal *action.Journal
	leaves  []*leaf
	topics  []*topic
	opened  time.Time

	mu         sync.Mutex
	endpoints  map[endpointKey]any
	publishers []*publisher
}

// defaultTimeout is for a leaf that sets none.
const defaultTimeout = 5 * time.Second

// Open starts a node in the ROS 2 that is sourced.
func Open(config Config) (*Robot, error) {
	workspace := msg.Sourced()
	node, err := rcl.Open(workspace, config.Name, config.Args, config.Note)
	if err != nil {
		return nil, err
	}
	r, err := New(node, workspace, config)
	if err != nil {
		node.Close() // the bindings' faults matter more than its own
	}
	return r, err
}

// New checks the bindings against the workspace's types, and lists all their faults.
func New(node wire.Node, workspace *msg.Workspace, config Config) (*Robot, error) {
	r := &Robot{
		Node: node, Workspace: workspace, note: config.Note, clock: &clock{isSimulated: node.UsesSimTime()},
		journal: &action.Journal{File: config.GoalFile}, endpoints: map[endpointKey]any{},
	}
	r.life, r.end = context.WithCancel(context.Background())
	if err := r.bind(config.Bindings); err != nil {
		return nil, err
	}
	r.opened = time.Now()
	return r, r.subscribe()
}

func (r *Robot) bind(bindings rosbind.Bindings) error {
	if faults := bindings.Validate(); len(faults) > 0 {
		return fault.ByLine(faults)
	}
	var faults bough.Errors
	for i, binding := range bindings.WithNav2() {
		b := binder{Robot: r, owner: binding.ID, pos: binding.Pos, isReady: i >= len(bindings.Leaves)}
		l := b.leaf(binding)
		if !b.isReady {
			faults = append(faults, b.faults...)
		} else if len(b.faults) > 0 {
			l.unusable = b.faults[0].Err // which matters only to a tree that has it
		}
		r.leaves = append(r.leaves, l)
	}
	for _, binding := range bindings.Topics {
		b := binder{Robot: r, owner: binding.Entry, pos: binding.Pos}
		r.topics = append(r.topics, b.topic(binding))
		faults = append(faults, b.faults...)
	}
	return fault.ByLine(faults)
}

// Leaves returns a node for each binding, and for each of Nav2's actions.
func (r *Robot) Leaves() (nodes []*bough.Node) {
	for _, l := range r.leaves {
		nodes = append(nodes, l.node)
	}
	return nodes
}

// Options returns what an instance needs: the simulation's clock, if that is used.
func (r *Robot) Options() []bough.Option {
	if !r.clock.isSimulated {
		return nil
	}
	return []bough.Option{bough.WithClock(r.clock.steady), bough.WithListener(r.clock.noteNextTick)}
}

// Now is the time in ROS 2.
func (r *Robot) Now() time.Time { return r.clock.now() }

// Prepare makes the endpoints that a tree needs, so that they are found before they are used.
func (r *Robot) Prepare(tree *bough.Program) error {
	var faults bough.Errors
	for _, n := range tree.Nodes() {
		i := slices.IndexFunc(r.leaves, func(l *leaf) bool { return l.node.Def == n.Node.Def })
		if i < 0 {
			continue
		}
		if err := r.leaves[i].prepare(n.Node); err != nil {
			faults = append(faults, &bough.Error{Pos: n.Node.Pos, Path: n.Path(), Err: err})
		}
	}
	return fault.ByLine(faults)
}

// Connect readies an instance for its first tick, in place of any earlier one. It cancels the
// goals that an earlier process left, and gives the topics a moment to be heard. It returns
// their entries' values, nil for none, and calls set with later ones.
func (r *Robot) Connect(ctx context.Context, m *bough.Instance, wake func(), set func(entry string, value any)) (map[string]any, error) {
	if err := r.Prepare(m.Program()); err != nil {
		return nil, err
	}
	if err := r.cancelLeftGoals(ctx); err != nil {
		return nil, err
	}
	if err := r.awaitDiscovery(ctx); err != nil {
		return nil, err
	}
	r.clock.connect(wake)
	entries := map[string]any{}
	for _, t := range r.topics {
		entries[t.Entry] = t.connect(set)
	}
	return entries, nil
}

// Disconnect stops the calls that Connect began.
func (r *Robot) Disconnect() {
	r.clock.connect(nil)
	for _, t := range r.topics {
		t.connect(nil)
	}
}

func (r *Robot) cancelLeftGoals(ctx context.Context) error {
	left, err := r.journal.Load()
	if err != nil {
		return err
	}
	// All at once, so that none runs on while another brakes.
	var recalls sync.WaitGroup
	defer recalls.Wait()
	for _, goal := range left {
		typ, err := r.Workspace.Action(goal.Type)
		if err != nil {
			return fmt.Errorf("%s: %w", r.journal.File, err)
		}
		client, err := r.actionClient(goal.Action, typ)
		if err != nil {
			return fmt.Errorf("%s: %w", r.journal.File, err)
		}
		r.note("cancelling the goal of " + goal.Action + " that the last run left")
		recalls.Go(func() {
			if !client.Recall(ctx, goal, r.timeoutOf(typ)) && ctx.Err() == nil {
				r.note("there is no server of " + goal.Action + "; the goal is cancelled if one appears")
			}
		})
	}
	return nil
}

// timeoutOf is the longest that any leaf of the type has.
func (r *Robot) timeoutOf(typ *msg.Action) (longest time.Duration) {
	for _, l := range r.leaves {
		if l.action != nil && l.action.Name == typ.Name {
			longest = max(longest, l.Timeout)
		}
	}
	return cmp.Or(longest, defaultTimeout)
}

// discovery is how long the topics are given to find their other ends. Fast DDS can take three seconds.
const discovery = 5 * time.Second

// awaitDiscovery keeps a first tick from deciding without its sensors, and its messages from being held.
func (r *Robot) awaitDiscovery(ctx context.Context) error {
	action.Await(ctx, time.After(time.Until(r.opened.Add(discovery))), func() bool {
		return r.clock.isSet() && !slices.ContainsFunc(r.topics, (*topic).isUnheard)
	})
	for _, p := range r.allPublishers() {
		if !p.isLatched {
			action.Await(ctx, nil, p.isOpen)
		}
	}
	if !action.Await(ctx, time.After(defaultTimeout), r.clock.isSet) {
		return cmp.Or(ctx.Err(), errors.New("use_sim_time is set, and nothing is published on /clock"))
	}
	for _, t := range r.topics {
		if t.isUnheard() {
			r.note(fmt.Sprintf("nothing has been heard on %s, for the entry %s", t.name, t.Entry))
		}
	}
	return nil
}

// Close ends the node, once the messages that are held have been sent. It notes the goals that are not known to have ended.
func (r *Robot) Close() error {
	for _, p := range r.allPublishers() {
		action.Await(r.life, nil, p.holdsNothing)
	}
	r.end()
	for _, goal := range r.journal.Open() {
		r.note("a goal of " + goal.Action + " is not known to have ended")
	}
	return r.Node.Close()
}
