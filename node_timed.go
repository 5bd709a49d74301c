package bough

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/why"
)

// Sleep is a leaf that runs for d and then succeeds.
func Sleep(d time.Duration) *Node { return sleepDef.New().With("msec", inMillis(d)) }

// Timeout halts its child and fails once d has passed. Zero means no timeout.
func Timeout(d time.Duration, child *Node) *Node {
	return timeoutDef.New(child).With("msec", inMillis(d))
}

// Delay waits for d before it starts its child.
func Delay(d time.Duration, child *Node) *Node {
	return delayDef.New(child).With("delay_msec", inMillis(d))
}

// Cooldown fails, without ticking its child, for d after the child last succeeded.
func Cooldown(d time.Duration, child *Node) *Node {
	return cooldownDef.New(child).With("msec", inMillis(d))
}

// Debounce holds a condition's answer until the other answer has lasted for d,
// which keeps a reactive node from flipping back and forth. The first answer counts at once.
func Debounce(d time.Duration, condition *Node) *Node {
	return debounceDef.New(condition).With("msec", inMillis(d))
}

var (
	sleepDef = builtin(Action[any]("Sleep", &sleep{}).Def, facts.Node{
		Returns: facts.Success | facts.Running, Ports: facts.Ports{Wait: "msec"},
	})
	timeoutDef = explainedAs(why.Timeout, builtinDecorator("Timeout", &timeout{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, CutsShort: facts.Failure,
	}))
	delayDef = builtinDecorator("Delay", &delay{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Running, Ports: facts.Ports{Wait: "delay_msec"},
	})
	cooldownDef = extension(builtinDecorator("Cooldown", &cooldown{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Failure,
	}))
	debounceDef = extension(builtinDecorator("Debounce", &debounce{}, facts.Node{
		OnSuccess: facts.Finished, OnFailure: facts.Finished, Echoes: true, Restates: true,
	}))
)

// millis is a port that holds a number of milliseconds, or a time.Duration.
type millis struct{ port In[board.Millis] }

func inMillis(d time.Duration) any {
	if d%time.Millisecond == 0 {
		return d.Milliseconds()
	}
	return float64(d) / float64(time.Millisecond)
}

func (m millis) get(t Tick) time.Duration {
	value := m.port.Get(t)
	if err := m.check(value); err != nil {
		t.Abort(err)
	}
	return durationOf(value)
}

func durationOf(value board.Millis) time.Duration {
	return time.Duration(min(math.Round(float64(value)*float64(time.Millisecond)), 1<<62))
}

func (m millis) check(value board.Millis) error {
	if value >= 0 {
		return nil
	}
	return fmt.Errorf("port %s: %v is no length of time", m.port.in.port, value)
}

func (m *millis) describe(spec *fieldSpec) {
	m.port.describe(spec)
	spec.Type, spec.required = reflect.TypeFor[float64](), spec.Default == "" // as palettes know it
}

func (m *millis) bind(b *binder, n *node, spec fieldSpec) {
	spec.Type = reflect.TypeFor[board.Millis]()
	m.port.bind(b, n, spec)
	value, _ := m.port.Constant()
	if err := m.check(value); err != nil {
		b.fail(n, "%w", err)
	}
	if spec.required && m.port.isConstant() {
		n.length = new(int64(durationOf(value)))
	}
}

// elapsed starts the timer unless it is set, and reports whether it has expired.
func (m millis) elapsed(t Tick, timer Timer) bool {
	if !timer.Started(t) {
		timer.Start(t, m.get(t))
	}
	return timer.Expired(t)
}

type sleep struct {
	Length millis `bt:"msec" doc:"How long to run, in milliseconds"`
	timer  Timer
}

func (s *sleep) Tick(t Tick, _ any) Status {
	if s.Length.elapsed(t, s.timer) {
		return Success
	}
	return Running
}

type timeout struct {
	Limit millis `bt:"msec" doc:"How long the child may run, in milliseconds; 0 for ever"`
	timer Timer
}

func (o *timeout) Tick(t Tick) Step {
	// A limit that is a constant also begins to count if an edit has only now given it one.
	if t.Starting() || o.Limit.port.isConstant() && !o.timer.Started(t) {
		if limit := o.Limit.get(t); limit > 0 {
			o.timer.Start(t, limit)
		}
	}
	// Outside work whose result is already in has finished in time.
	if o.timer.Expired(t) && (t.m.code.firstRules || !t.m.anyRunning(t.n, t.m.hasResult)) {
		return o.expire(t)
	}
	return TickChild(0)
}

func (o *timeout) Next(t Tick, child Result) Step {
	if child.Status == Running && o.timer.Expired(t) {
		return o.expire(t)
	}
	return Return(child.Status)
}

func (*timeout) expire(t Tick) Step {
	t.m.because(context.DeadlineExceeded, func() { t.HaltChild(0) })
	return Return(Failure)
}

type delay struct {
	Length millis `bt:"delay_msec" doc:"How long to wait, in milliseconds"`
	timer  Timer
	passOn
}

func (d *delay) Tick(t Tick) Step {
	if t.ChildRunning(0) || d.Length.elapsed(t, d.timer) {
		return TickChild(0)
	}
	return Return(Running)
}

type cooldown struct {
	Length millis `bt:"msec" doc:"How long to fail after a success, in milliseconds"`
	timer  Timer  `keep:"always"`
}

func (c *cooldown) Tick(t Tick) Step {
	if c.timer.Started(t) && !c.timer.Expired(t) {
		return Return(Failure)
	}
	c.timer.Stop(t)
	return TickChild(0)
}

func (c *cooldown) Next(t Tick, r Result) Step {
	if r.Status == Success {
		c.timer.Start(t, c.Length.get(t))
	}
	return Return(r.Status)
}

type debounce struct {
	Length millis  `bt:"msec" doc:"How long a new answer must last, in milliseconds"`
	answer Counter `keep:"always"`
	timer  Timer   `keep:"always"`
}

func (d *debounce) Tick(Tick) Step { return TickChild(0) }

func (d *debounce) Next(t Tick, r Result) Step {
	if r.Status == Running || r.Status == Skipped {
		return Return(r.Status)
	}
	if held := Status(d.answer.Get(t)); held != 0 && held != r.Status && !d.Length.elapsed(t, d.timer) {
		return Return(held)
	}
	d.timer.Stop(t)
	d.answer.Set(t, int(r.Status))
	return Return(r.Status)
}
