package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// Client sends goals to one action's server. It answers for each goal until that is known
// to have ended: one that it loses touch with becomes a stray, and is cancelled when it can be.
type Client struct {
	name    string
	typ     *msg.Action
	journal *Journal
	life    context.Context

	sendGoal, getResult, cancelGoal *Service
	feedbackTopic                   wire.Subscription
	// hearStatus is put off until it is needed: a server sends the list of all its goals at each change of one.
	hearStatus func()

	latestStatus atomic.Pointer[[]byte]
	lastResult   atomic.Pointer[time.Time] // when it came
	strays       atomic.Int32              // those that may be running, which no new goal may overtake
	listeners    sync.Map                  // by ID, the func(map[string]any) that takes a goal's feedback
}

// NewClient takes a name that has been resolved. The client works until life ends.
func NewClient(life context.Context, node wire.Node, name string, typ *msg.Action, journal *Journal) (*Client, error) {
	c := &Client{name: name, typ: typ, journal: journal, life: life}
	c.hearStatus = sync.OnceFunc(func() {
		// Without it, a goal whose acceptance is lost counts as unanswered.
		_, _ = node.Subscribe(name+statusName, typ.Status, statusQoS, func(data []byte) { c.latestStatus.Store(&data) })
	})
	var errs [4]error
	// The topic comes first, so that a server whose services are found has most likely found it.
	c.feedbackTopic, errs[0] = node.Subscribe(name+feedbackName, typ.FeedbackMessage, wire.DefaultQoS, c.takeFeedback)
	c.getResult, errs[1] = NewService(node, name+getResultName, typ.GetResult)
	c.cancelGoal, errs[2] = NewService(node, name+cancelGoalName, typ.CancelGoal)
	c.sendGoal, errs[3] = NewService(node, name+sendGoalName, typ.SendGoal)
	return c, cmp.Or(errs[:]...)
}

// Outcome is how a goal has ended.
type Outcome struct {
	Status Status
	Result map[string]any
}

// Order is a goal to send.
type Order struct {
	Goal map[string]any
	// Timeout bounds the wait for a server. A goal that is not accepted within it is cancelled.
	Timeout time.Duration
	// These may be nil.
	OnAccepted func()
	OnFeedback func(map[string]any)
}

// Run sends a goal, and returns when it has ended. Once halt is done the goal is cancelled,
// and Run still waits for its end.
func (c *Client) Run(halt context.Context, order Order) (Outcome, error) {
	if err := c.awaitTurn(halt, order.Timeout); err != nil {
		return Outcome{}, err
	}
	g := &goal{Client: c, id: newID(), sent: time.Now(), acceptance: newAnswers()}
	if order.OnFeedback != nil {
		c.listeners.Store(g.id, order.OnFeedback)
		defer c.listeners.Delete(g.id)
	}
	if err := g.send(order.Goal); err != nil {
		return Outcome{}, err
	}
	outcome, err := g.follow(halt, order)
	if err == nil || errors.Is(err, errRejected) || errors.Is(err, errForgotten) || errors.Is(err, errLate) {
		g.settle()
	} else {
		g.abandon()
	}
	if err != nil {
		return outcome, fmt.Errorf("the server of %s %w", c.name, err)
	}
	return outcome, nil
}

func (c *Client) awaitTurn(halt context.Context, timeout time.Duration) error {
	isFree := func() bool { return c.strays.Load() == 0 && (c.hasJustAnswered() || c.isAvailable()) }
	switch {
	case Await(halt, time.After(timeout), isFree):
		return nil
	case halt.Err() != nil:
		return halt.Err()
	case c.isAvailable():
		return fmt.Errorf("the server of %s has not ended an earlier goal within %v", c.name, timeout)
	}
	return fmt.Errorf("no server of the action %s appeared within %v", c.name, timeout)
}

// hasJustAnswered is fresher news than DDS has, and quicker to ask.
func (c *Client) hasJustAnswered() bool {
	last := c.lastResult.Load()
	return last != nil && time.Since(*last) < time.Millisecond
}

func (c *Client) isAvailable() bool {
	return c.sendGoal.wire.Available() && c.getResult.wire.Available() && c.cancelGoal.wire.Available()
}

// servers counts those that ROS 2 believes to be there, which a killed one is for some seconds.
func (c *Client) servers() int { return c.feedbackTopic.Publishers() }

func (c *Client) takeFeedback(data []byte) {
	id, err := (&msg.Type{Fields: c.typ.FeedbackMessage.Fields[:1]}).Decode(data) // most is for others
	if err != nil {
		return
	}
	listener, ok := c.listeners.Load(idOf(id["goal_id"]))
	if !ok {
		return
	}
	if message, err := c.typ.FeedbackMessage.Decode(data); err == nil {
		listener.(func(map[string]any))(message["feedback"].(map[string]any))
	}
}

// isListed reports whether the server's last list of goals has one.
func (c *Client) isListed(id ID) bool {
	c.hearStatus()
	data := c.latestStatus.Load()
	if data == nil {
		return false
	}
	status, _ := c.typ.Status.Decode(*data) // a broken list has no goals
	list, _ := status["status_list"].([]any)
	for _, item := range list {
		if idOf(item.(map[string]any)["goal_info"].(map[string]any)["goal_id"]) == id {
			return true
		}
	}
	return false
}
