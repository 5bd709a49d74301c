package nav2

import (
	"fmt"
	"math"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// RateController starts its child at most hz times a second, counted from the
// child's last success, and returns Running in between. A negative hz sets no limit.
func RateController(hz float64, child *bough.Node) *bough.Node {
	return rateNode.Over(child).With("hz", hz)
}

// SingleTrigger lets its child finish once, and then fails until it is released.
func SingleTrigger(child *bough.Node) *bough.Node { return singleTriggerNode.Over(child) }

var (
	rateNode = known(bough.Decorator("RateController", &rate{}), facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Running,
	})
	singleTriggerNode = known(bough.Decorator("SingleTrigger", &singleTrigger{}), facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Failure,
	})
)

type rate struct {
	Hz    bough.In[float64] `bt:"hz" default:"10.0" doc:"How many times a second the child may start"`
	timer bough.Timer       `keep:"released"`
}

func (r *rate) Validate(int) error {
	if hz, _ := r.Hz.Constant(); math.IsNaN(hz) {
		return fmt.Errorf("port hz: %v is no rate", hz)
	}
	return nil
}

func (r *rate) Tick(t bough.Tick) bough.Step {
	if !r.timer.Started(t) {
		r.timer.Start(t, r.period(t))
	} else if !t.ChildRunning(0) && !r.timer.Expired(t) {
		return bough.Return(bough.Running)
	}
	return bough.TickChild(0)
}

func (r *rate) Next(t bough.Tick, child bough.Result) bough.Step {
	if child.Status == bough.Success {
		r.timer.Start(t, r.period(t))
	}
	return bough.Return(child.Status)
}

func (r *rate) period(t bough.Tick) time.Duration {
	hz, ok := r.Hz.Lookup(t)
	if !ok {
		hz = 1
	}
	return time.Duration(min(max(math.Round(float64(time.Second)/hz), 0), 1<<62))
}

type singleTrigger struct {
	fired bough.Counter `keep:"released"`
}

func (s *singleTrigger) Tick(t bough.Tick) bough.Step {
	if s.fired.Get(t) != 0 {
		return bough.Return(bough.Failure)
	}
	return bough.TickChild(0)
}

func (s *singleTrigger) Next(t bough.Tick, child bough.Result) bough.Step {
	if child.Status == bough.Success || child.Status == bough.Failure {
		s.fired.Set(t, 1)
	}
	return bough.Return(child.Status)
}
