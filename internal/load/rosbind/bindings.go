// Package rosbind holds what a project's file says under "ros2": which nodes and entries
// stand for which actions, services and topics. It needs no ROS 2, so that every tool can
// take its palette from there. The module ros2 checks it against the real types, and runs it.
package rosbind

import (
	"cmp"
	"slices"
	"time"

	"github.com/bough/bough"
)

// Bindings tie a tree to ROS 2.
type Bindings struct {
	Leaves []Leaf
	Topics []Topic
}

// Leaf ties a node's ID to an action, a service or a topic to publish on.
type Leaf struct {
	Pos bough.Pos
	ID  string
	// Exactly one of these holds a name.
	Action, Service, Publish string
	// Type is such as "nav2_msgs/action/Spin".
	Type string
	// NamePort, if set, is a port by which a node may give another name.
	NamePort string

	Inputs, Outputs, Feedback []Port
	Set                       []Constant
	// Resend has an action send a new goal, in place of the last, when an input changes while it runs.
	Resend bool
	// UnlessEmpty names a list of the goal. No goal is resent while that is empty.
	UnlessEmpty string
	// Success names a bool of the result or response that must be true.
	Success string
	// Timeout is how long a server may take to appear, to accept a goal or to respond.
	Timeout time.Duration
	QoS     QoS
}

// Port ties a port to a field.
type Port struct {
	Pos  bough.Pos
	Name string
	// Field is such as "pose.position.x", or "." for the whole message. It is Name by default.
	Field string
	Doc   string

	// The rest is for inputs.
	Default  string
	Optional bool       // the port may have no value
	Unused   bool       // it is taken and not sent
	Set      []Constant // fields that are set when the port has a value
}

// Constant is a value for a field.
type Constant struct {
	Pos   bough.Pos
	Field string
	Value any
}

// Topic ties an entry of the root blackboard to a topic.
type Topic struct {
	Pos                bough.Pos
	Entry, Topic, Type string
	// Field is the whole message by default.
	Field string
	// Stale, if set, is for how long a message counts.
	Stale time.Duration
	// Default is the entry's value while no message counts; nil leaves it unset.
	Default any
	QoS     QoS
}

// QoS is a quality of service. Any field may be left out.
type QoS struct {
	Reliability string // "reliable" or "best_effort"
	Durability  string // "volatile" or "transient_local"
	Depth       int
}

// WithNav2 returns the leaves, followed by those of [Nav2] whose IDs they leave free.
func (b *Bindings) WithNav2() []Leaf {
	leaves := slices.Clone(b.Leaves)
	for _, ready := range Nav2() {
		if !slices.ContainsFunc(b.Leaves, func(own Leaf) bool { return own.ID == ready.ID }) {
			leaves = append(leaves, ready)
		}
	}
	return leaves
}

// Name returns the leaf's own name in ROS 2.
func (l Leaf) Name() string { return cmp.Or(l.Action, l.Service, l.Publish) }

// Ports returns the ports that a leaf's nodes have, in order: inputs, NamePort, outputs, feedback.
func (l Leaf) Ports() (ports []bough.DynamicPort) {
	for _, p := range l.Inputs {
		ports = append(ports, bough.DynamicPort{
			Name: p.Name, Direction: bough.Input, Default: p.Default, Doc: p.Doc,
			Optional: p.Optional || p.Unused, Followed: l.Resend && !p.Unused,
		})
	}
	if l.NamePort != "" {
		// It is not optional: an unset entry must not send a goal to another robot.
		ports = append(ports, bough.DynamicPort{Name: l.NamePort, Direction: bough.Input, Default: l.Name(), Doc: "The name in ROS 2"})
	}
	for _, p := range slices.Concat(l.Outputs, l.Feedback) {
		// Feedback and the result may write one port.
		if !slices.ContainsFunc(ports, func(q bough.DynamicPort) bool { return q.Name == p.Name && q.Direction == bough.Output }) {
			ports = append(ports, bough.DynamicPort{Name: p.Name, Direction: bough.Output, Doc: p.Doc})
		}
	}
	return ports
}
