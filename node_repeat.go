package bough

import "github.com/bough/bough/internal/analysis/facts"

// Forever, as the count of [Repeat] or [RetryUntilSuccessful], sets no limit.
const Forever = -1

// Repeat runs its child until it has succeeded the given number of times, or fails.
func Repeat(times int, child *Node) *Node { return repeatDef.New(child).With("num_cycles", times) }

// RetryUntilSuccessful runs its child until it succeeds, or has failed the given number of times.
func RetryUntilSuccessful(attempts int, child *Node) *Node {
	return retryDef.New(child).With("num_attempts", attempts)
}

// KeepRunningUntilFailure starts its child again on the next tick whenever it succeeds.
func KeepRunningUntilFailure(child *Node) *Node { return keepRunningDef.New(child) }

// RunOnce lets its child finish once, and is skipped from then on.
// With("then_skip", false) makes it return the child's result again instead.
func RunOnce(child *Node) *Node { return runOnceDef.New(child) }

var (
	repeatDef = builtinDecorator("Repeat", &repeat{}, facts.Node{
		OnSuccess: facts.Success | facts.Running, OnFailure: facts.Failure, Instead: facts.Success,
		While: facts.Success, Ports: facts.Ports{Rounds: "num_cycles"},
	})
	retryDef = builtinDecorator("RetryUntilSuccessful", &retry{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure | facts.Running, Instead: facts.Failure,
		While: facts.Failure, Ports: facts.Ports{Rounds: "num_attempts"},
	})
	keepRunningDef = builtinDecorator("KeepRunningUntilFailure", keepRunning{}, facts.Node{
		OnSuccess: facts.Running, OnFailure: facts.Failure, OnSkipped: facts.Running,
	})
	runOnceDef = builtinDecorator("RunOnce", &runOnce{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Finished | facts.Skipped, Echoes: true,
		Ports: facts.Ports{SkipWhenDone: "then_skip"},
	})
)

type repeat struct {
	Cycles In[int] `bt:"num_cycles,required" doc:"How many times the child must succeed; -1 for ever"`
	rounds
}

func (r *repeat) Tick(t Tick) Step               { return r.begin(t, r.Cycles.Get(t), Success) }
func (r *repeat) Next(t Tick, child Result) Step { return r.next(t, child, r.limit.take(t), Success) }

type retry struct {
	Attempts In[int] `bt:"num_attempts,required" doc:"How many times to try; -1 for ever"`
	rounds
}

func (r *retry) Tick(t Tick) Step { return r.begin(t, r.Attempts.Get(t), Failure) }

// Next reads the limit afresh, as BehaviorTree.CPP does for Retry alone.
func (r *retry) Next(t Tick, child Result) Step { return r.next(t, child, r.Attempts.Get(t), Failure) }

// rounds runs a child again each time that it returns goOn.
type rounds struct{ done, limit Counter }

func (r *rounds) begin(t Tick, limit int, goOn Status) Step {
	if limit != Forever && r.done.Get(t) >= limit {
		return Return(goOn)
	}
	r.limit.Set(t, limit)
	return TickChild(0)
}

func (r *rounds) next(t Tick, child Result, limit int, goOn Status) Step {
	if child.Status != goOn {
		return Return(child.Status)
	}
	// Endless rounds are not counted, so that the states to verify stay finite.
	if limit != Forever {
		r.done.Add(t, 1)
	}
	if limit != Forever && r.done.Get(t) >= limit {
		return Return(goOn)
	}
	if child.Resumed {
		return r.begin(t, limit, goOn)
	}
	// An endless loop of instant rounds waits for the runner's pace, or it would spin.
	if limit != Forever {
		t.TickAfter(0)
	}
	return Return(Running)
}

type keepRunning struct{}

func (keepRunning) Tick(Tick) Step { return TickChild(0) }

func (keepRunning) Next(t Tick, r Result) Step {
	if r.Status == Failure {
		return Return(Failure)
	}
	if r.Resumed && r.Status != Running {
		t.TickAfter(0)
	}
	return Return(Running)
}

type runOnce struct {
	ThenSkip In[bool] `bt:"then_skip" default:"true" doc:"Afterwards be skipped, rather than return the child's result"`
	result   Counter  `keep:"always"`
}

func (o *runOnce) Tick(t Tick) Step {
	result := Status(o.result.Get(t))
	if result == 0 {
		return TickChild(0)
	}
	if skip, ok := o.ThenSkip.Lookup(t); skip || !ok {
		return Return(Skipped)
	}
	return Return(result)
}

func (o *runOnce) Next(t Tick, r Result) Step {
	if r.Status == Success || r.Status == Failure {
		o.result.Set(t, int(r.Status))
	}
	return Return(r.Status)
}
