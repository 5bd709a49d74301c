// Package wire is all that bough asks of ROS 2: topics and services that carry CDR.
// Package rcl gives the real thing, and package fake one in memory.
package wire

import "github.com/bough/bough/ros2/internal/msg"

// Node makes endpoints, which last until it is closed. Any goroutine may use it and them.
// The functions that it is given are called one at a time, and must not block.
type Node interface {
	// Resolve gives a name its namespace, and remaps it. The other methods do that themselves.
	Resolve(name string) (string, error)
	Publisher(topic string, t *msg.Type, qos QoS) (Publisher, error)
	Subscribe(topic string, t *msg.Type, qos QoS, take func(message []byte)) (Subscription, error)
	Client(service string, t *msg.Service) (Client, error)
	// Serve hands over each request, with a function by which to answer it at any later time.
	Serve(service string, t *msg.Service, handle func(request []byte, respond func([]byte) error)) error
	// Supports says why the workspace cannot carry a type, if it cannot.
	Supports(t *msg.Type) error
	// UsesSimTime is the node's parameter use_sim_time.
	UsesSimTime() bool
	Close() error
}

// Publisher sends on a topic.
type Publisher interface {
	Publish(message []byte) error
	Subscribers() int
}

// Subscription hears a topic.
type Subscription interface {
	// Publishers counts those whose type and QoS suit this subscription.
	Publishers() int
	// Offers returns the QoS of every publisher on the topic, but for its depth.
	Offers() []QoS
}

// Client calls a service.
type Client interface {
	Available() bool
	// Send has take called with the response, unless that is forgotten first.
	Send(request []byte, take func(response []byte)) (forget func(), err error)
}

// QoS is a quality of service. It keeps the last Depth messages.
type QoS struct {
	BestEffort, TransientLocal bool
	Depth                      int
}

// DefaultQoS is ROS 2's own default.
var DefaultQoS = QoS{Depth: 10}
