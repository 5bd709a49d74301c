package robot

import (
	"fmt"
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
	subscription wire.Subscription
	misfits      int // for how many looks in a row some publisher has not been matched

	mu         sync.Mutex
	bestEffort bool // which subscription counts
	value      any  // nil if no message counts
	heard      time.Time
	set        func(entry string, value any)
	complained bool
}

// look is how often the topics are looked after.
const look = 20 * time.Millisecond

func (r *Robot) subscribe() error {
	if err := r.clock.subscribe(r.Node, r.Workspace); err != nil {
		return err
	}
	for _, t := range r.topics {
		if err := t.subscribe(wireQoS(t.QoS)); err != nil {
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

func (t *topic) subscribe(qos wire.QoS) (err error) {
	t.mu.Lock()
	t.bestEffort = qos.BestEffort
	t.mu.Unlock()
	t.subscription, err = t.robot.Node.Subscribe(t.Topic.Topic, t.typ, qos, func(data []byte) { t.take(data, qos.BestEffort) })
	return err
}

// suitPublishers hears a topic reliably, so that no alarm is lost, until a publisher turns out not
// to offer that, as most sensors do not. If that does not help, it says that the publisher is not heard.
func (t *topic) suitPublishers() {
	const settled = int(time.Second / look) // a publisher is known a moment before it is matched
	if all, matched := t.subscription.Publishers(); matched >= all {
		t.misfits = 0
		return
	}
	t.misfits++
	qos := wireQoS(t.QoS)
	if t.misfits == settled/2 && t.QoS.Reliability == "" && !t.bestEffort {
		qos.BestEffort = true
		if err := t.subscribe(qos); err != nil {
			t.robot.note(err.Error())
		}
	}
	if t.misfits == 2*settled {
		t.robot.note(fmt.Sprintf("a publisher on %s cannot be heard: its type is not %s, or its QoS does not suit that of the entry %s", t.name, t.typ.Name, t.Entry))
	}
}

func (t *topic) take(data []byte, bestEffort bool) {
	message, err := t.typ.Decode(data)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case bestEffort != t.bestEffort:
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
