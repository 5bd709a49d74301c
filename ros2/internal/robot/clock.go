package robot

import (
	"sync"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// clock is the system's, or with use_sim_time that of the topic /clock.
type clock struct {
	isSimulated bool

	mu      sync.Mutex
	latest  time.Time     // zero until one is heard
	rewound time.Duration // how far the simulation has gone back in all
	due     time.Time     // on the steady scale, when the tree's next timer is; zero if it has none
	wake    func()
}

// beforeSimulation is the time until /clock is heard.
var beforeSimulation = time.Unix(0, 0)

func (c *clock) subscribe(node wire.Node, workspace *msg.Workspace) error {
	if !c.isSimulated {
		return nil
	}
	typ, err := workspace.Message("rosgraph_msgs/Clock")
	if err != nil {
		return err
	}
	_, err = node.Subscribe("/clock", typ, wire.QoS{BestEffort: true, Depth: 1}, func(data []byte) {
		if message, err := typ.Decode(data); err == nil {
			c.set(time.Unix(0, msg.Nanoseconds(message["clock"].(map[string]any))))
		}
	})
	return err
}

func (c *clock) set(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Before(c.latest) {
		c.rewound += c.latest.Sub(now)
	}
	c.latest = now
	// A runner sleeps by the system's clock, which a simulation may outrun.
	if c.wake != nil && !c.due.IsZero() && !now.Add(c.rewound).Before(c.due) {
		c.due = time.Time{}
		c.wake()
	}
}

func (c *clock) isSet() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.isSimulated || !c.latest.IsZero()
}

// now is for stamps.
func (c *clock) now() time.Time {
	now, _ := c.read()
	return now
}

// steady is for timers: it does not go back when a simulation starts again.
func (c *clock) steady() time.Time {
	now, rewound := c.read()
	return now.Add(rewound)
}

func (c *clock) read() (now time.Time, rewound time.Duration) {
	if !c.isSimulated {
		return time.Now(), 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest.IsZero() {
		return beforeSimulation, 0
	}
	return c.latest, c.rewound
}

func (c *clock) connect(wake func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake = wake
}

// noteNextTick listens to the instance.
func (c *clock) noteNextTick(trace *bough.Trace) {
	var due time.Time
	if wait, ok := trace.Instance().NextTick(); ok {
		due = c.steady().Add(wait)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due = due
}
