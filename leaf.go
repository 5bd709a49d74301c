package bough

import (
	"fmt"
	"reflect"
)

// If declares a condition: a function or method of the agent that answers at once.
func If[A any](id string, test func(A) bool) *Node {
	return funcLeaf[A](id, KindCondition, test, behavior{}, func(t Tick) Status {
		return successIf(test(agentOf[A](t.m)))
	})
}

// Do declares an instant action, which fails if it returns an error.
//
// It runs inside the tick, and so before a preempted action is halted. Anything
// that takes over a device belongs in [Go], or in an [Action] with a Start hook.
func Do[A any](id string, act func(A) error) *Node {
	return funcLeaf[A](id, KindAction, act, behavior{}, func(t Tick) Status {
		if err := act(agentOf[A](t.m)); err != nil {
			return t.Fail(err)
		}
		return Success
	})
}

// Poll declares an action that is called on every tick until it stops returning
// Running. Its halt hook may be nil. Like [Do], it runs inside the tick.
func Poll[A any](id string, poll func(A) Status, halt func(A)) *Node {
	polled := behavior{mayRun: true, maySkip: true}
	if halt != nil {
		polled.onHalt = func(t Tick) { halt(agentOf[A](t.m)) }
	}
	return funcLeaf[A](id, KindAction, poll, polled, func(t Tick) Status {
		return t.m.returned(t.n, poll(agentOf[A](t.m)))
	})
}

// funcLeaf declares a leaf that the loop calls directly if fn takes the very type
// that the tree is compiled for, and else through call.
func funcLeaf[A any](id string, kind Kind, fn any, leaf behavior, call func(Tick) Status) *Node {
	def := leafDef[A](id, kind)
	def.requireFunc(fn)
	leaf.lower = func(l *lowering, n *node, k exits) label {
		return l.add(op{code: opCall, node: n, next: k, fn: fn, call: func(m *Instance) Status { return call(Tick{m, n}) }})
	}
	def.bind = func(_ *binder, n *node) { n.behavior = leaf }
	return def.New()
}

func leafDef[A any](id string, kind Kind) *Def {
	return &Def{ID: id, Kind: kind, Agent: typeOrAny(reflect.TypeFor[A]())}
}

func (d *Def) requireFunc(fn any) {
	if reflect.ValueOf(fn).IsNil() {
		d.faults = append(d.faults, fmt.Errorf("%s is declared with a nil function", d.ID))
	}
}

// Checker is a condition with ports or state.
type Checker[A any] interface {
	Check(t Tick, agent A) bool
}

// Condition declares a condition from a struct. Its [In], [Out] and [State] fields
// are filled in, on a copy for each place in a tree; all agents share the rest.
func Condition[A any](id string, impl Checker[A]) *Node {
	def := leafDef[A](id, KindCondition)
	template := declare(def, impl)
	def.bind = func(b *binder, n *node) {
		checker := template.bind(b, n).(Checker[A])
		n.lower = lowerCall(func(m *Instance) Status {
			holds := checker.Check(Tick{m, n}, agentOf[A](m))
			m.forget(n)
			return successIf(holds)
		})
	}
	return def.New()
}

// Actor is a polled action with ports or state. It may also have these hooks:
//
//	Start(t Tick, agent A)   runs once displaced actions have returned; Tick is not called before it
//	Halt(t Tick, agent A)    runs if the action is halted, unless its Start had yet to run
//	Pause(t Tick, agent A)   runs if the instance is paused while the action runs
//	Resume(t Tick, agent A)  runs when that pause ends
//
// In an action with a Start hook, [Tick.Starting] is never true: Start takes its place.
type Actor[A any] interface {
	Tick(t Tick, agent A) Status
}

type (
	starter[A any] interface{ Start(Tick, A) }
	halter[A any]  interface{ Halt(Tick, A) }
	pauser[A any]  interface{ Pause(Tick, A) }
	resumer[A any] interface{ Resume(Tick, A) }
)

// Action declares a polled action from a struct. Its [In], [Out], [State] and
// [Timer] fields are filled in, on a copy for each place in a tree; all agents
// share the rest.
func Action[A any](id string, impl Actor[A]) *Node {
	def := leafDef[A](id, KindAction)
	template := declare(def, impl)
	checkHook[starter[A]](def, impl)
	checkHook[halter[A]](def, impl)
	checkHook[pauser[A]](def, impl)
	checkHook[resumer[A]](def, impl)
	def.bind = func(b *binder, n *node) {
		actor := template.bind(b, n).(Actor[A])
		n.mayRun, n.maySkip = true, true
		n.onHalt, n.onPause = hookOf(actor, halter[A].Halt), pauseHook(hookOf(actor, pauser[A].Pause), hookOf(actor, resumer[A].Resume))
		poll := func(m *Instance) Status { return m.returned(n, actor.Tick(Tick{m, n}, agentOf[A](m))) }
		if start := hookOf(actor, starter[A].Start); start != nil {
			poll = b.afterHandover(n, start, poll)
		}
		n.lower = lowerCall(poll)
	}
	return def.New()
}

// hookOf returns impl's hook, or nil if it has none.
func hookOf[Hook, A any](impl any, method func(Hook, Tick, A)) func(Tick) {
	hook, ok := impl.(Hook)
	if !ok {
		return nil
	}
	return func(t Tick) { method(hook, t, agentOf[A](t.m)) }
}

func pauseHook(pause, resume func(Tick)) func(Tick, bool) {
	if pause == nil && resume == nil {
		return nil
	}
	return func(t Tick, paused bool) {
		if paused && pause != nil {
			pause(t)
		} else if !paused && resume != nil {
			resume(t)
		}
	}
}

func lowerCall(call func(*Instance) Status) func(*lowering, *node, exits) label {
	return func(l *lowering, n *node, k exits) label { return l.call(n, k, call) }
}
