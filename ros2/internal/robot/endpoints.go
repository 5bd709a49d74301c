package robot

import (
	"cmp"
	"slices"

	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// endpointKey is the same for leaves that can share a client or a publisher.
type endpointKey struct {
	name, typ string
	qos       wire.QoS
}

func endpoint[T any](r *Robot, key endpointKey, open func() (T, error)) (T, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if made, ok := r.endpoints[key]; ok {
		return made.(T), nil
	}
	made, err := open()
	if err == nil {
		r.endpoints[key] = made
	}
	return made, err
}

// actionClient takes a name that has been resolved.
func (r *Robot) actionClient(name string, typ *msg.Action) (*action.Client, error) {
	return endpoint(r, endpointKey{name: name, typ: typ.Name}, func() (*action.Client, error) {
		return action.NewClient(r.life, r.Node, name, typ, r.journal)
	})
}

func (r *Robot) serviceClient(name string, typ *msg.Service) (*action.Service, error) {
	return endpoint(r, endpointKey{name: name, typ: typ.Name}, func() (*action.Service, error) {
		return action.NewService(r.Node, name, typ)
	})
}

func (r *Robot) publisher(name string, typ *msg.Type, qos wire.QoS) (*publisher, error) {
	return endpoint(r, endpointKey{name, typ.Name, qos}, func() (*publisher, error) {
		p, err := r.newPublisher(name, typ, qos)
		if err == nil {
			r.publishers = append(r.publishers, p)
		}
		return p, err
	})
}

func (r *Robot) allPublishers() []*publisher {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.publishers)
}

func wireQoS(q rosbind.QoS) wire.QoS {
	return wire.QoS{
		BestEffort: q.Reliability == "best_effort", TransientLocal: q.Durability == "transient_local",
		Depth: cmp.Or(q.Depth, wire.DefaultQoS.Depth),
	}
}
