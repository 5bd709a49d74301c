package robot

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/fake"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

var types = map[string]string{
	"demo/action/Move.action": "builtin_interfaces/Duration time\nint8 end 4\n---\nuint16 error_code\nstring error_msg\n---\nfloat32 left",
	"demo/srv/Switch.srv":     "bool on\n---\nbool success\nstring message",
	"demo/msg/Point.msg":      "float64 x\nfloat64 y 7",
	"demo/msg/Mark.msg":       "uint8 RED=3\nbuiltin_interfaces/Time stamp\nPoint at\nuint8 color",
	"demo/msg/Label.msg":      "string text\nstring[] more\nfloat64 size",
	"demo/msg/Path.msg":       "string frame\nint32[] poses",
	// As an older release has them, with no error_code.
	"nav2_msgs/action/FollowPath.action": "demo/Path path\nstring controller_id\n---\n---",
	"nav2_msgs/action/Wait.action":       "builtin_interfaces/Duration time\n---\n---",
}

const moves = `
leaves:
  Drive: &move
    action: drive
    type: demo/Move
    inputs: {time: {default: 1h}, end: {optional: true}}
    outputs: {code: error_code}
    feedback: {left: left}
  Dock: {<<: *move, action: dock}
`

// world is a network with a log of what its servers do.
type world struct {
	*testing.T
	*fake.Network
	goalFile string
	simTime  bool

	mu      sync.Mutex
	log     []string
	driving int
}

func inWorld(t *testing.T, test func(w *world)) {
	workspace, goalFile := fake.Workspace(t, types), filepath.Join(t.TempDir(), "goals")
	synctest.Test(t, func(t *testing.T) { test(&world{T: t, Network: fake.New(t, workspace), goalFile: goalFile}) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) note(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, text)
}

func (w *world) logged(want string) {
	w.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := strings.Join(w.log, ", "); got != want {
		w.Errorf("the log is %q, not %q", got, want)
	}
}

func (w *world) useMotor(change int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.driving += change
	if w.driving > 1 {
		w.Error("two goals drive at once")
	}
}

func (w *world) sleep(halt context.Context, d time.Duration) (whole bool) {
	select {
	case <-time.After(d):
		return true
	case <-halt.Done():
		return false
	}
}

type handler = func(request []byte, respond func([]byte) error)

// quirks change how a server takes the requests of its services, which are named as "send_goal".
type quirks map[string]func(usual handler) handler

type quirkyNode struct {
	*fake.Node
	quirks
}

func (n quirkyNode) Serve(name string, typ *msg.Service, handle handler) error {
	if quirk := n.quirks[filepath.Base(name)]; quirk != nil {
		handle = quirk(handle)
	}
	return n.Node.Serve(name, typ, handle)
}

func delayed(d time.Duration) func(handler) handler {
	return func(usual handler) handler {
		return func(request []byte, respond func([]byte) error) {
			time.AfterFunc(d, func() { usual(request, respond) })
		}
	}
}

func firstDelayed(d time.Duration) func(handler) handler {
	return func(usual handler) handler {
		next := delayed(d)(usual)
		return func(request []byte, respond func([]byte) error) {
			next(request, respond)
			next = usual
		}
	}
}

const brake = time.Second

// serve starts a server of demo/Move that brakes slowly. Killing it leaves its goals unfinished, and its node known for a lease.
func (w *world) serve(name string, q quirks) (node *fake.Node, kill func(lease time.Duration)) {
	life, end := context.WithCancel(w.Context())
	execute := func(halt context.Context, goal map[string]any, feedback func(map[string]any)) action.Outcome {
		w.note(name + " begins")
		w.useMotor(1)
		defer w.useMotor(-1)
		feedback(map[string]any{"left": 0.3})
		if w.sleep(halt, time.Duration(msg.Nanoseconds(goal["time"].(map[string]any)))) {
			w.note(name + " ends")
			return action.Outcome{Status: action.Status(goal["end"].(int64)), Result: map[string]any{"error_code": 7, "error_msg": "a wall"}}
		}
		if w.sleep(life, brake) {
			w.note(name + " has braked")
		}
		return action.Outcome{Status: action.Canceled}
	}
	node = w.Node()
	server := &action.Server{Name: "/" + name, Type: must(w.Workspace.Action("demo/Move")), Now: time.Now, Execute: execute, Note: w.note}
	if err := server.Offer(quirkyNode{node, q}); err != nil {
		w.Fatal(err)
	}
	go server.Run(life)
	w.Cleanup(end)
	return node, func(lease time.Duration) {
		node.Cut(lease)
		end()
	}
}

func (w *world) publisher(topic, typ string, qos wire.QoS) func(message any) {
	t := must(w.Workspace.Message(typ))
	publisher := must(w.Node().Publisher(topic, t, qos))
	return func(message any) { publisher.Publish(must(t.Encode(message))) }
}

func (w *world) open(bindings string) (*Robot, error) {
	reader := yamldoc.Reader{File: "bough.yaml"}
	read := rosbind.Read(&reader, must(yamldoc.Parse(reader.File, []byte(bindings))))
	if len(reader.Faults) > 0 {
		return nil, reader.Faults
	}
	node := w.Node()
	node.SimTime = w.simTime
	r, err := New(node, w.Workspace, Config{Bindings: *read, GoalFile: w.goalFile, Note: w.note})
	if err == nil {
		w.Cleanup(r.end)
	}
	return r, err
}

// run returns the tree's status, and why it failed or its error.
func (w *world) run(r *Robot, body string) (*bough.Instance, string) {
	text := `<root BTCPP_format="4"><BehaviorTree ID="Main">` + body + `</BehaviorTree></root>`
	m := must(btxml.LoadText[any]("tree.xml", text, btxml.NewRegistry(r.Leaves()...))).New(nil, r.Options()...)
	runner := bough.NewRunner(m)
	runner.Period = bough.NoPeriod
	entries, err := r.Connect(w.Context(), m, runner.Wake, runner.Set)
	if err != nil {
		return m, err.Error()
	}
	for name, value := range entries {
		m.Blackboard().Set(name, value)
	}
	status, err := runner.Run(w.Context())
	switch {
	case err != nil:
		return m, err.Error()
	case status == bough.Failure:
		return m, fmt.Sprint("FAILURE: ", must(m.WhyFailed()))
	}
	return m, status.String()
}

// expect runs a tree, which must end as wanted within a time.
func (w *world) expect(r *Robot, body, want string, within time.Duration) *bough.Instance {
	w.Helper()
	began := time.Now()
	m, got := w.run(r, body)
	if took := time.Since(began); !strings.Contains(got, want) || took > within {
		w.Errorf("got %q after %v, want %q within %v", got, took, want, within)
	}
	return m
}
