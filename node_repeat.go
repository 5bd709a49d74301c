package bough

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

// Forever, as the count of [Repeat] or [RetryUntilSuccessful], sets no limit.
const Forever = -1

// Repeat runs its child until it has succeeded the given number of times, or fails.
func Repeat(times int, child *Node) *Node { return repeatDef.New(child).With("num_cycles", times) }

// RetryUntilSuccessful runs its child until it succeeds, or has failed the given number of times.
func RetryUntilSuccessful(attempts int, child *Node) *Node {
	return retryDef.New(child).With("num_attempts", attempts)
}

// RetryWithBackoff is a [RetryUntilSuccessful] that waits before each new try: for wait, and
// then twice as long each time, up to a minute. It gives up at once on a [Permanent] error.
func RetryWithBackoff(attempts int, wait time.Duration, child *Node) *Node {
	return backoffDef.New(child).With("num_attempts", attempts).With("msec", inMillis(wait))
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
	backoffDef = extension(builtinDecorator("RetryWithBackoff", &backoff{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure | facts.Running, Instead: facts.Failure | facts.Running,
		While: facts.Failure,
	}))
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

type backoff struct {
	Attempts In[int]     `bt:"num_attempts,required" doc:"How many times to try; -1 for ever"`
	First    millis      `bt:"msec" doc:"How long to wait before the second try, in milliseconds"`
	Factor   In[float64] `bt:"factor" default:"2" doc:"How many times longer each wait is than the last"`
	Longest  millis      `bt:"max_msec" default:"60000" doc:"The longest wait, in milliseconds, unless the first is longer"`

	failures Counter
	timer    Timer
	cause    ChildError
}

func (b *backoff) Validate(int) error {
	if factor, ok := b.Factor.Constant(); ok {
		return checkFactor(factor)
	}
	return nil
}

func checkFactor(factor float64) error {
	if factor >= 1 {
		return nil
	}
	return fmt.Errorf("port factor: %v is less than 1", factor)
}

func (b *backoff) Tick(t Tick) Step {
	if b.timer.Started(t) && !b.timer.Expired(t) {
		return Return(Running)
	}
	b.timer.Stop(t)
	if !t.ChildRunning(0) && !b.mayTry(t, b.failures.Get(t)) {
		return Return(Failure)
	}
	return TickChild(0)
}

func (b *backoff) Next(t Tick, child Result) Step {
	if child.Status != Failure {
		return Return(child.Status)
	}
	failures := b.failures.Get(t) + 1
	if !b.mayTry(t, failures) || b.isPermanent(t) {
		return Return(Failure)
	}
	wait := b.waitAfter(t, failures)
	// Endless tries are counted only while the waits grow, so that the states to verify stay finite.
	if b.Attempts.Get(t) != Forever || b.waitAfter(t, failures+1) != wait {
		b.failures.Set(t, failures)
	}
	b.timer.Start(t, wait)
	return Return(Running)
}

func (b *backoff) mayTry(t Tick, failures int) bool {
	limit := b.Attempts.Get(t)
	return limit == Forever || failures < limit
}

func (b *backoff) waitAfter(t Tick, failures int) time.Duration {
	first, factor := b.First.get(t), b.Factor.Get(t)
	if err := checkFactor(factor); err != nil {
		t.Abort(err)
	}
	if first == 0 {
		return 0
	}
	grown := float64(first) * math.Pow(factor, float64(failures-1))
	return time.Duration(min(grown, float64(max(b.Longest.get(t), first))))
}

// isPermanent leaves the answer to a scenario or the verifier if there is one, since their leaves have no errors.
func (b *backoff) isPermanent(t Tick) bool {
	const tryAgain, giveUp = 0, -1
	if t.m.chooser != nil {
		if choice, ok := t.m.chooser(t, []int{tryAgain, giveUp}); ok {
			return choice == giveUp
		}
	}
	return IsPermanent(b.cause.Get(t))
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

// Loop runs its child once for each item of queue, with the item in the entry
// value, such as "{item}". It takes one item a tick, and fails if the child does.
//
// The queue is a []T, text such as "1;2;3", or a "{key}" that holds either. An
// entry that holds a *[]T is emptied as the loop goes, so others can add to it.
// In tree files it is LoopInt, LoopBool, LoopDouble or LoopString.
func Loop[T any](queue any, value string, child *Node) *Node {
	def, ok := loopDefs[reflect.TypeFor[T]()]
	if !ok {
		def = LoopOf[T]("Loop").Def
	}
	return def.New(child).With("queue", queue).With("value", value)
}

// LoopOf declares a [Loop] over items of your own type, for a registry.
func LoopOf[T any](id string) *Node {
	def := loopDef[T](id)
	def.Builtin, def.Extension, def.Facts = true, true, loopFacts
	return def.New()
}

var loopFacts = facts.Node{
	OnSuccess: facts.Running, OnFailure: facts.Failure, OnSkipped: facts.Running, Instead: facts.Any,
	Ports: facts.Ports{Instead: "if_empty"},
}

var loopDefs = map[reflect.Type]*Def{
	reflect.TypeFor[int]():     builtin(loopDef[int]("LoopInt"), loopFacts),
	reflect.TypeFor[bool]():    builtin(loopDef[bool]("LoopBool"), loopFacts),
	reflect.TypeFor[float64](): builtin(loopDef[float64]("LoopDouble"), loopFacts),
	reflect.TypeFor[string]():  builtin(loopDef[string]("LoopString"), loopFacts),
}

func loopDef[T any](id string) *Def {
	return controlDef(id, KindDecorator, oneChild, &loop[T]{decode: board.CodecOf[T]().Decode, decodeAll: board.CodecOf[[]T]().Decode})
}

type loop[T any] struct {
	Queue   rawPort    `bt:"queue,required" doc:"The items, such as 1;2;3"`
	IfEmpty In[Status] `bt:"if_empty" default:"SUCCESS" doc:"What to return when no item is left"`
	Value   Out[T]     `bt:"value" doc:"The current item"`

	items     ownList[T] // the queue as it was when the loop started
	taken     Counter    `counts:"items"` // items of a slice, or bytes of a text
	constant  []T        // the items of a queue that is a constant
	decode    func(board.Value) (T, error)
	decodeAll func(board.Value) ([]T, error)
}

func (l *loop[T]) Validate(int) error {
	if l.Queue.constant.IsSet() {
		items, err := l.decodeAll(l.Queue.constant)
		if err != nil {
			return fmt.Errorf("port queue: %w", err)
		}
		l.constant = items
	}
	return nil
}

func (l *loop[T]) Tick(t Tick) Step {
	if t.ChildRunning(0) {
		return TickChild(0)
	}
	item, ok, err := l.pop(t)
	if err != nil {
		t.Abort(fmt.Errorf("port queue: %w", err))
	}
	if !ok {
		return Return(l.IfEmpty.Get(t))
	}
	l.Value.Set(t, item)
	return TickChild(0)
}

func (l *loop[T]) Next(t Tick, r Result) Step {
	if r.Status == Failure {
		return Return(Failure)
	}
	if r.Status != Running {
		t.TickAfter(0)
	}
	return Return(Running)
}

func (l *loop[T]) pop(t Tick) (item T, ok bool, err error) {
	queue := l.Queue.load(t)
	if queue.Kind() == board.Other {
		if live, isLive := queue.Any().(*[]T); isLive {
			return popLive(t, live)
		}
	}
	if l.Queue.key != "" {
		if l.taken.Get(t) == 0 {
			t.m.slots[l.items.slot].Reset(queue)
		}
		queue = t.m.slots[l.items.slot].Load()
	}
	if !queue.IsSet() {
		return item, false, nil
	}
	if queue.Kind() != board.Other && !strings.HasPrefix(strings.TrimSpace(queue.String()), "json:") {
		return l.popText(t, queue.String())
	}
	items, err := l.list(t, queue)
	if err != nil || l.taken.Get(t) >= len(items) {
		return item, false, err
	}
	return items[l.taken.Add(t, 1)-1], true, nil
}

func popLive[T any](t Tick, live *[]T) (item T, ok bool, err error) {
	if t.m.isExplored() {
		return item, false, fmt.Errorf("a %T changes in place, which %w: use a slice", live, stepping.ErrUnexplorable)
	}
	if live == nil || len(*live) == 0 {
		return item, false, nil
	}
	item, *live = (*live)[0], (*live)[1:]
	return item, true, nil
}

// list returns the queue's items. It converts them once, and keeps the result in the queue's place.
func (l *loop[T]) list(t Tick, queue board.Value) ([]T, error) {
	if l.Queue.key == "" {
		return l.constant, nil
	}
	if items, ok := queue.Any().([]T); ok {
		return items, nil
	}
	items, err := l.decodeAll(queue)
	if err == nil {
		t.m.slots[l.items.slot].Reset(board.Of(items))
	}
	return items, err
}

// popText takes the next item without splitting the whole text again.
func (l *loop[T]) popText(t Tick, text string) (item T, ok bool, err error) {
	rest := text[min(l.taken.Get(t), len(text)):]
	if strings.TrimSpace(rest) == "" {
		return item, false, nil
	}
	first, _, _ := strings.Cut(rest, ";")
	l.taken.Add(t, len(first)+1)
	item, err = l.decode(board.Literal(first))
	return item, err == nil, err
}

// ownList is a blackboard entry that only its node can name, and that may hold a []T.
type ownList[T any] struct{ slot int }

func (*ownList[T]) describe(*fieldSpec) {}

func (e *ownList[T]) bind(b *binder, n *node, spec fieldSpec) {
	e.slot = len(b.slots)
	b.slots = append(b.slots, slot{owner: &scope{parent: n.scope, call: n}, name: spec.Name})
	b.needsExtras = true
	b.mentionType(reflect.TypeFor[[]T]())
}
