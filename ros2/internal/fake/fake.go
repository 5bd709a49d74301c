// Package fake is a ROS 2 in memory, for tests. Its messages take a moment to arrive.
package fake

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// Latency is how long a message takes.
const Latency = time.Millisecond

// Discovery is how long a new publisher takes to find a subscriber. That takes as long again to find it.
const Discovery = 40 * time.Millisecond

// Network joins nodes.
type Network struct {
	// Workspace has the types that actions are made of, and those given to New.
	Workspace *msg.Workspace

	life context.Context
	mail chan letter

	mu       sync.Mutex
	services []*service
	topics   []*topicEnd
}

type letter struct {
	due     time.Time
	deliver func()
}

var standardTypes = map[string]string{
	"builtin_interfaces/msg/Time.msg":     "int32 sec\nuint32 nanosec",
	"builtin_interfaces/msg/Duration.msg": "int32 sec\nuint32 nanosec",
	"unique_identifier_msgs/msg/UUID.msg": "uint8[16] uuid",
	"rosgraph_msgs/msg/Clock.msg":         "builtin_interfaces/Time clock",
	"action_msgs/msg/GoalInfo.msg":        "unique_identifier_msgs/UUID goal_id\nbuiltin_interfaces/Time stamp",
	"action_msgs/msg/GoalStatus.msg":      "GoalInfo goal_info\nint8 status",
	"action_msgs/msg/GoalStatusArray.msg": "GoalStatus[] status_list",
	"action_msgs/srv/CancelGoal.srv":      "GoalInfo goal_info\n---\nint8 return_code\nGoalInfo[] goals_canceling",
}

// Workspace installs definitions, by paths such as "demo/msg/Point.msg", beside the standard ones.
func Workspace(t testing.TB, types map[string]string) *msg.Workspace {
	prefix := t.TempDir()
	for _, files := range []map[string]string{standardTypes, types} {
		for name, text := range files {
			path := filepath.Join(prefix, "share", name)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return &msg.Workspace{Prefixes: []string{prefix}}
}

// New returns a network that lasts as long as the test.
func New(t testing.TB, workspace *msg.Workspace) *Network {
	n := &Network{Workspace: workspace, life: t.Context(), mail: make(chan letter, 1000)}
	go n.carry()
	return n
}

func (n *Network) carry() {
	for {
		var next letter
		select {
		case next = <-n.mail:
		case <-n.life.Done():
			return
		}
		select {
		case <-time.After(time.Until(next.due)):
			next.deliver()
		case <-n.life.Done():
			return
		}
	}
}

// Node is a [wire.Node].
type Node struct {
	SimTime bool
	network *Network
	cutOff  atomic.Bool
	goneAt  atomic.Pointer[time.Time]
}

// Node adds one.
func (n *Network) Node() *Node { return &Node{network: n} }

// Cut stops a node's messages both ways. The others notice when its lease ends.
func (n *Node) Cut(lease time.Duration) {
	end := time.Now().Add(lease)
	n.cutOff.Store(true)
	n.goneAt.Store(&end)
}

// Mend undoes Cut.
func (n *Node) Mend() {
	n.cutOff.Store(false)
	n.goneAt.Store(nil)
}

func (n *Node) isKnown() bool {
	end := n.goneAt.Load()
	return end == nil || time.Now().Before(*end)
}

func (n *Node) post(to *Node, deliver func()) {
	if !n.cutOff.Load() && !to.cutOff.Load() {
		n.network.mail <- letter{time.Now().Add(Latency), deliver}
	}
}

// Resolve puts a name in the root namespace.
func (n *Node) Resolve(name string) (string, error) { return resolve(name), nil }

func resolve(name string) string { return "/" + strings.TrimPrefix(name, "/") }

// Supports takes every type.
func (n *Node) Supports(*msg.Type) error { return nil }

// UsesSimTime returns SimTime.
func (n *Node) UsesSimTime() bool { return n.SimTime }

// Close is Cut with no lease.
func (n *Node) Close() error {
	n.Cut(0)
	return nil
}

// topicEnd is a publisher, or a subscription if it takes.
type topicEnd struct {
	*Node
	name   string
	qos    wire.QoS
	take   func([]byte)
	joined time.Time
	last   atomic.Pointer[[]byte] // that it has published
}

func (n *Node) join(topic string, qos wire.QoS, take func([]byte)) *topicEnd {
	end := &topicEnd{Node: n, name: resolve(topic), qos: qos, take: take, joined: time.Now()}
	n.network.mu.Lock()
	defer n.network.mu.Unlock()
	n.network.topics = append(n.network.topics, end)
	return end
}

// Publisher implements [wire.Node].
func (n *Node) Publisher(topic string, _ *msg.Type, qos wire.QoS) (wire.Publisher, error) {
	return n.join(topic, qos, nil), nil
}

// Subscribe implements [wire.Node].
func (n *Node) Subscribe(topic string, _ *msg.Type, qos wire.QoS, take func([]byte)) (wire.Subscription, error) {
	end := n.join(topic, qos, take)
	for _, from := range end.others() {
		if last := from.last.Load(); last != nil && qos.TransientLocal && suits(from, end) {
			from.post(n, func() { take(*last) })
		}
	}
	return end, nil
}

// others returns the ends of the other kind.
func (e *topicEnd) others() []*topicEnd {
	e.network.mu.Lock()
	defer e.network.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.network.topics), func(other *topicEnd) bool {
		return other.name != e.name || (other.take == nil) == (e.take == nil) || !other.isKnown()
	})
}

func suits(from, to *topicEnd) bool {
	return (!from.qos.BestEffort || to.qos.BestEffort) && (from.qos.TransientLocal || !to.qos.TransientLocal)
}

func (e *topicEnd) Publish(message []byte) error {
	e.last.Store(&message)
	for _, to := range e.others() {
		if suits(e, to) && (to.qos.TransientLocal || time.Since(e.joined) >= 2*Discovery) {
			e.post(to.Node, func() { to.take(message) })
		}
	}
	return nil
}

func (e *topicEnd) Subscribers() int {
	return len(slices.DeleteFunc(e.others(), func(to *topicEnd) bool { return !suits(e, to) || time.Since(e.joined) < Discovery }))
}

func (e *topicEnd) Publishers() int {
	return len(slices.DeleteFunc(e.others(), func(from *topicEnd) bool { return !suits(from, e) }))
}

func (e *topicEnd) Offers() (offers []wire.QoS) {
	for _, from := range e.others() {
		offers = append(offers, from.qos)
	}
	return offers
}

type service struct {
	*Node
	name   string
	handle func([]byte, func([]byte) error)
}

// Serve implements [wire.Node].
func (n *Node) Serve(name string, _ *msg.Service, handle func([]byte, func([]byte) error)) error {
	n.network.mu.Lock()
	defer n.network.mu.Unlock()
	n.network.services = append(n.network.services, &service{n, resolve(name), handle})
	return nil
}

type client struct {
	*Node
	name string
}

// Client implements [wire.Node].
func (n *Node) Client(name string, _ *msg.Service) (wire.Client, error) {
	return client{n, resolve(name)}, nil
}

func (c client) servers() []*service {
	c.network.mu.Lock()
	defer c.network.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.network.services), func(s *service) bool { return s.name != c.name || !s.isKnown() })
}

func (c client) Available() bool { return len(c.servers()) > 0 }

func (c client) Send(request []byte, take func([]byte)) (forget func(), err error) {
	var done atomic.Bool
	for _, server := range c.servers() {
		respond := func(response []byte) error {
			server.post(c.Node, func() {
				if done.CompareAndSwap(false, true) {
					take(response)
				}
			})
			return nil
		}
		c.post(server.Node, func() { server.handle(request, respond) })
	}
	return func() { done.Store(true) }, nil
}
