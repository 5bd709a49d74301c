package bough

import (
	"fmt"
	"reflect"

	"github.com/bough/bough/internal/handover"
)

// If declares a condition: a function or method of the agent that answers at once.
func If[A any](id string, test func(A) bool) *Node {
	def := leafDef[A](id, KindCondition)
	def.requireFunc(test)
	lower := lowerLeaf(test, func(t Tick) Status { return successIf(test(agentOf[A](t.m))) })
	def.bindWith(func(b *binder, n *node) { b.recipeOf(n).lower = lower })
	return def.New()
}

// Do declares an instant action, which fails if it returns an error.
func Do[A any](id string, act func(A) error) *Node {
	def := leafDef[A](id, KindAction)
	def.requireFunc(act)
	def.Facts.Instant = true
	tick := func(t Tick) Status { return t.resultOf(act(agentOf[A](t.m))) }
	lower := lowerLeaf(act, tick)
	def.bindWith(func(b *binder, n *node) {
		b.recipeOf(n).lower = lower
		b.bindAction(n, action{role: handover.Instant, tick: tick})
	})
	return def.New()
}

// Poll declares an action that is called on every tick until it stops returning
// Running. Its halt hook may be nil.
func Poll[A any](id string, poll func(A) Status, halt func(A)) *Node {
	def := leafDef[A](id, KindAction)
	def.requireFunc(poll)
	tick := func(t Tick) Status { return poll(agentOf[A](t.m)) }
	lower := lowerLeaf(poll, tick)
	polled := behavior{mayRun: true, maySkip: true}
	if halt != nil {
		polled.onHalt = func(t Tick) { halt(agentOf[A](t.m)) }
	}
	def.bindWith(func(b *binder, n *node) {
		n.behavior, b.recipeOf(n).lower = polled, lower
		b.bindAction(n, action{role: roleOf(n), tick: tick})
	})
	return def.New()
}

// roleOf takes an action with no halt hook to finish at once.
func roleOf(n *node) handover.Role {
	if n.onHalt == nil {
		return handover.Instant
	}
	return handover.Polled
}

// lowerLeaf lowers a leaf to one instruction. That calls code directly if it takes
// the very type of agent that the tree is compiled for, and else goes through tick.
func lowerLeaf(code any, tick func(Tick) Status) func(*lowering, *node, exits) label {
	return func(l *lowering, n *node, out exits) label {
		if a := n.action; a != nil && l.mode == stepped {
			return l.call(n, out, a.stepped)
		} else if a != nil && a.start != nil {
			direct := l.add(op{code: opCall, node: n, next: out, leaf: code, call: a.call})
			return l.ifRunning(n, only(n.mark()+acting), direct, l.call(n, out, a.call))
		} else if a != nil && a.gated {
			return l.add(op{code: opCall, node: n, next: out, leaf: code, call: a.call})
		}
		call := func(m *Instance) Status { return m.returned(n, tick(Tick{m, n})) }
		return l.add(op{code: opCall, node: n, next: out, leaf: code, call: call})
	}
}

func leafDef[A any](id string, kind Kind) *Def {
	return &Def{ID: id, Kind: kind, Agent: typeOrAny(reflect.TypeFor[A]())}
}

func (d *Def) requireFunc(fn any) {
	if reflect.ValueOf(fn).IsNil() {
		d.faults = append(d.faults, fmt.Errorf("%s is declared with a nil function", d.ID))
	}
}

// Condition declares a condition from a struct. Its [In], [Out] and [State] fields
// are filled in, on a copy for each place in a tree; all agents share the rest.
func Condition[A any](id string, impl Checker[A]) *Node {
	def := leafDef[A](id, KindCondition)
	template := declare(def, impl)
	def.bindWith(func(b *binder, n *node) {
		checker := template.bind(b, n).(Checker[A])
		b.recipeOf(n).lower = lowerLeaf(checker, func(t Tick) Status { return successIf(checker.Check(t, agentOf[A](t.m))) })
	})
	return def.New()
}

type (
	asker[A any]   interface{ CanStart(Tick, A) bool }
	starter[A any] interface{ Start(Tick, A) }
	halter[A any]  interface{ Halt(Tick, A) }
	pauser[A any]  interface{ Pause(Tick, A) }
	resumer[A any] interface{ Resume(Tick, A) }
)

// Action declares an instant or polled action from a struct. Its [In], [Out], [State] and
// [Timer] fields are filled in, on a copy for each place in a tree; all agents
// share the rest.
func Action[A any](id string, impl Actor[A]) *Node {
	def := leafDef[A](id, KindAction)
	template := declare(def, impl)
	checkHook[asker[A]](def, impl)
	checkHook[starter[A]](def, impl)
	checkHook[halter[A]](def, impl)
	checkHook[pauser[A]](def, impl)
	checkHook[resumer[A]](def, impl)
	def.bindWith(func(b *binder, n *node) {
		actor := template.bind(b, n).(Actor[A])
		n.mayRun, n.maySkip = true, true
		n.onHalt, n.onPause = hookOf(actor, halter[A].Halt), pauseHook(hookOf(actor, pauser[A].Pause), hookOf(actor, resumer[A].Resume))
		a := action{role: roleOf(n), start: hookOf(actor, starter[A].Start)}
		a.tick = func(t Tick) Status { return actor.Tick(t, agentOf[A](t.m)) }
		if hook, ok := actor.(asker[A]); ok {
			a.canStart = func(t Tick) bool { return hook.CanStart(t, agentOf[A](t.m)) }
		}
		b.recipeOf(n).lower = lowerLeaf(actor, a.tick)
		b.bindAction(n, a)
	})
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
