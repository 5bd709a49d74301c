package robot

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// topic keeps an entry at the last message's value.
type topic struct {
	rosbind.Topic
	robot *Robot
	name  string // resolved
	typ   *msg.Type
	path  msg.Path

	// These belong to the goroutine that watches.
	subscriptions map[wire.QoS]wire.Subscription
	misfits       int // for how many looks in a row some publisher has not been matched

	mu sync.Mutex
	// Messages count if they come with this QoS. The one that is wanted takes over with its first.
	counting, wanted wire.QoS
	value            any // nil if no message counts
	heard            time.Time
	set              func(entry string, value any)
	complained       bool
}

// look is how often the topics are looked after.
const look = 20 * time.Millisecond

func (r *Robot) subscribe() error {
	if err := r.clock.subscribe(r.Node, r.Workspace); err != nil {
		return err
	}
	for _, t := range r.topics {
		t.subscriptions, t.counting = map[wire.QoS]wire.Subscription{}, wireQoS(t.QoS)
		if err := t.subscribe(t.counting); err != nil {
			return err
		}
	}
	if len(r.topics) > 0 {
		go r.watchTopics()
	}
	return nil
}

func (r *Robot) watchTopics() {
	ticker := time.NewTicker(look)
	defer ticker.Stop()
	for {
		select {
		case <-r.life.Done():
			return
		case <-ticker.C:
		}
		for _, t := range r.topics {
			t.expire()
			t.suitPublishers()
		}
	}
}

func (t *topic) subscribe(qos wire.QoS) error {
	t.mu.Lock()
	t.wanted = qos
	t.mu.Unlock()
	if t.subscriptions[qos] != nil {
		return nil
	}
	made, err := t.robot.Node.Subscribe(t.Topic.Topic, t.typ, qos, func(data []byte) { t.take(data, qos) })
	if err == nil {
		t.subscriptions[qos] = made
	}
	return err
}

// suitPublishers hears a topic as its publishers offer it, and names one that is not heard even so.
func (t *topic) suitPublishers() {
	offers := t.subscriptions[wireQoS(t.QoS)].Offers()
	err := t.subscribe(t.qosFor(offers))
	heard := 0
	for _, subscription := range t.subscriptions {
		heard = max(heard, subscription.Publishers())
	}
	if err == nil && heard >= len(offers) {
		t.misfits = 0
		return
	}
	t.misfits++
	const settled = int(2 * time.Second / look) // a publisher is known a moment before it is matched
	if t.misfits == settled {
		err = cmp.Or(err, fmt.Errorf("its type is not %s, or its QoS does not suit that of the entry %s", t.typ.Name, t.Entry))
		t.robot.note(fmt.Sprintf("a publisher on %s cannot be heard: %v", t.name, err))
	}
}

// qosFor fills in what the binding leaves open. It is reliable if all publishers are, so that no alarm is
// lost. It asks for latched messages too, unless the entry can go stale: they may be of any age.
func (t *topic) qosFor(offers []wire.QoS) wire.QoS {
	qos := wireQoS(t.QoS)
	if t.QoS.Reliability == "" {
		qos.BestEffort = slices.ContainsFunc(offers, func(o wire.QoS) bool { return o.BestEffort })
	}
	if t.QoS.Durability == "" && t.Stale == 0 {
		someLatch := slices.ContainsFunc(offers, func(o wire.QoS) bool { return o.TransientLocal })
		someDoNot := slices.ContainsFunc(offers, func(o wire.QoS) bool { return !o.TransientLocal })
		qos.TransientLocal = someLatch && (!someDoNot || t.isUnheard())
	}
	return qos
}

func (t *topic) take(data []byte, qos wire.QoS) {
	message, err := t.typ.Decode(data)
	t.mu.Lock()
	defer t.mu.Unlock()
	if qos == t.wanted {
		t.counting = qos
	}
	switch {
	case qos != t.counting:
	case err == nil:
		t.value, t.heard = t.path.Get(message), t.robot.clock.steady()
		t.write()
	case !t.complained:
		t.complained = true
		t.robot.note(t.name + ": " + err.Error())
	}
}

func (t *topic) expire() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.heard.Equal(beforeSimulation) {
		t.heard = t.robot.clock.steady() // its age counts from when the time is known
	}
	if t.Stale > 0 && t.value != nil && t.robot.clock.steady().Sub(t.heard) >= t.Stale {
		t.value = nil
		t.write()
	}
}

// write needs t.mu, as current does.
func (t *topic) write() {
	if t.set != nil {
		t.set(t.Entry, t.current())
	}
}

func (t *topic) current() any {
	if t.value == nil {
		return t.Default
	}
	return t.value
}

func (t *topic) connect(set func(string, any)) any {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.set = set
	return t.current()
}

func (t *topic) isUnheard() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.heard.IsZero()
}
