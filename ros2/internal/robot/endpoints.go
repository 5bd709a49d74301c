package robot

import (
	"cmp"
	"time"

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

func (r *Robot) publisher(name string, typ *msg.Type, qos wire.QoS) (wire.Publisher, error) {
	return endpoint(r, endpointKey{name, typ.Name, qos}, func() (wire.Publisher, error) {
		r.lastMade = time.Now()
		return r.Node.Publisher(name, typ, qos)
	})
}

func (r *Robot) allPublishersAreHeard() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, made := range r.endpoints {
		if p, ok := made.(wire.Publisher); ok && !key.qos.TransientLocal && p.Subscribers() == 0 {
			return false
		}
	}
	return true
}

func (r *Robot) untilDiscovered() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Until(r.lastMade.Add(discovery))
}

func wireQoS(q rosbind.QoS) wire.QoS {
	return wire.QoS{
		BestEffort: q.Reliability == "best_effort", TransientLocal: q.Durability == "transient_local",
		Depth: cmp.Or(q.Depth, wire.DefaultQoS.Depth),
	}
}
