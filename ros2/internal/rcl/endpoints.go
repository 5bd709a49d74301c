//go:build linux && (amd64 || arm64)

package rcl

import (
	"fmt"
	"sync"
	"time"
	"unsafe"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// endpoint makes one, and adds it to a list of the inbox if it receives.
func (n *node) endpoint(name string, init func(pointer) code, fini func(handle, node pointer) code, made func(handle pointer)) error {
	n.life.Lock()
	defer n.life.Unlock()
	if n.closed {
		return errClosed
	}
	handle, err := n.make(init, func(handle pointer) code { return fini(handle, n.node) })
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	made(handle)
	return n.lib.try(func() code { return n.lib.GuardTrigger(n.guard) })
}

func (o options) with(qos wire.QoS) *options {
	o.history, o.depth, o.reliability, o.durability = keepLast, uint64(qos.Depth), reliable, volatile
	if qos.BestEffort {
		o.reliability = bestEffort
	}
	if qos.TransientLocal {
		o.durability = transientLocal
	}
	return &o
}

// count is 0 if rcl cannot tell.
func (n *node) count(ask func(*uint64) code) int {
	var count uint64
	_ = n.call(func() code { return ask(&count) })
	return int(count)
}

type publisher struct {
	*node
	handle pointer
}

// lastWords is how long a closing node waits for what it has published to arrive.
const lastWords = time.Second

// Publisher implements [wire.Node].
func (n *node) Publisher(topic string, t *msg.Type, qos wire.QoS) (wire.Publisher, error) {
	support, err := n.typeSupport("message", t.Name)
	if err != nil {
		return nil, err
	}
	p, options := &publisher{node: n}, n.lib.PublisherOptions().with(qos)
	init := func(handle pointer) code { return n.lib.PublisherInit(handle, n.node, support, topic, options) }
	fini := func(handle, node pointer) code {
		_ = n.lib.try(func() code { return n.lib.AwaitReceipt(handle, int64(lastWords)) }) // a subscriber may have died
		return n.lib.PublisherFini(handle, node)
	}
	return p, n.endpoint(topic, init, fini, func(handle pointer) { p.handle = handle })
}

func (p *publisher) Publish(message []byte) error {
	return p.use(func() error {
		return p.lib.lend(message, func(data *serialized) code { return p.lib.Publish(p.handle, data, nil) })
	})
}

func (p *publisher) Subscribers() int {
	return p.count(func(count *uint64) code { return p.lib.Subscribers(p.handle, count) })
}

type subscription struct {
	*node
	handle pointer
	hand   func([]byte)
}

// Subscribe implements [wire.Node].
func (n *node) Subscribe(topic string, t *msg.Type, qos wire.QoS, take func([]byte)) (wire.Subscription, error) {
	support, err := n.typeSupport("message", t.Name)
	if err != nil {
		return nil, err
	}
	s, options := &subscription{node: n, hand: take}, n.lib.SubscriptionOptions().with(qos)
	init := func(handle pointer) code { return n.lib.SubscriptionInit(handle, n.node, support, topic, options) }
	return s, n.endpoint(topic, init, n.lib.SubscriptionFini, func(handle pointer) {
		s.handle = handle
		n.inbox.subscriptions = append(n.inbox.subscriptions, receiver{handle, s.take})
	})
}

func (s *subscription) take() error {
	message, err := s.lib.collect(func(to *serialized) code { return s.lib.Take(s.handle, to, nil, nil) })
	if err == nil {
		s.hand(message)
	}
	return err
}

func (s *subscription) Publishers() int {
	return s.count(func(count *uint64) code { return s.lib.MatchedPublishers(s.handle, count) })
}

// Offers is empty if rcl cannot tell.
func (s *subscription) Offers() (offers []wire.QoS) {
	var list endpoints
	a, layout := &s.lib.allocator, endpointLayouts[s.release]
	err := s.call(func() code { return s.lib.ListPublishers(s.node.node, a, s.lib.TopicOf(s.handle), false, &list) })
	if err != nil || list.count == 0 {
		return nil
	}
	defer s.lib.ListFini(&list, a)
	for i := range list.count {
		qos := (*profile)(unsafe.Add(list.first, i*layout.size+layout.qos))
		offers = append(offers, wire.QoS{BestEffort: qos.reliability == bestEffort, TransientLocal: qos.durability == transientLocal})
	}
	return offers
}

type client struct {
	*node
	serviceType
	handle pointer

	mu      sync.Mutex             // rcl lets one thread at a time use a client
	waiting map[int64]func([]byte) // by the number of the request
}

// Client implements [wire.Node].
func (n *node) Client(service string, t *msg.Service) (wire.Client, error) {
	typ, err := n.serviceType(t)
	if err != nil {
		return nil, err
	}
	c, options := &client{node: n, serviceType: typ, waiting: map[int64]func([]byte){}}, n.lib.ClientOptions()
	init := func(handle pointer) code { return n.lib.ClientInit(handle, n.node, typ.support, service, &options) }
	return c, n.endpoint(service, init, n.lib.ClientFini, func(handle pointer) {
		c.handle = handle
		n.inbox.clients = append(n.inbox.clients, receiver{handle, c.take})
	})
}

func (c *client) Available() (available bool) {
	_ = c.call(func() code { return c.lib.Available(c.node.node, c.handle, &available) }) // false if rcl cannot tell
	return available
}

func (c *client) Send(request []byte, take func([]byte)) (forget func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var sequence int64
	err = c.send(c.request, request, func(message pointer) code { return c.lib.SendRequest(c.handle, message, &sequence) })
	if err != nil {
		return nil, err
	}
	c.waiting[sequence] = take
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, sequence)
	}, nil
}

func (c *client) take() error {
	var id requestID
	c.mu.Lock()
	response, err := c.response.receive(func(message pointer) code { return c.lib.TakeResponse(c.handle, &id, message) })
	hand := c.waiting[id.sequence]
	if err == nil {
		delete(c.waiting, id.sequence)
	}
	c.mu.Unlock()
	if err == nil && hand != nil {
		hand(response)
	}
	return err
}

type service struct {
	*node
	serviceType
	handle pointer
	hand   func([]byte, func([]byte) error)
	mu     sync.Mutex // as for a client
}

// Serve implements [wire.Node].
func (n *node) Serve(name string, t *msg.Service, handle func([]byte, func([]byte) error)) error {
	typ, err := n.serviceType(t)
	if err != nil {
		return err
	}
	s, options := &service{node: n, serviceType: typ, hand: handle}, n.lib.ServiceOptions()
	init := func(handle pointer) code { return n.lib.ServiceInit(handle, n.node, typ.support, name, &options) }
	return n.endpoint(name, init, n.lib.ServiceFini, func(handle pointer) {
		s.handle = handle
		n.inbox.services = append(n.inbox.services, receiver{handle, s.take})
	})
}

func (s *service) take() error {
	id := new(requestID)
	s.mu.Lock()
	request, err := s.request.receive(func(message pointer) code { return s.lib.TakeRequest(s.handle, id, message) })
	s.mu.Unlock()
	if err == nil {
		s.hand(request, func(response []byte) error { return s.respond(id, response) })
	}
	return err
}

func (s *service) respond(id *requestID, response []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.send(s.response, response, func(message pointer) code { return s.lib.SendResponse(s.handle, id, message) })
}
