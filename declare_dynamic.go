package bough

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/handover"
)

// DynamicPort is a port of a [Dynamic] action: an Input or an Output.
type DynamicPort struct {
	Name         string
	Direction    Direction
	Default, Doc string
	// Optional lets the tree leave an input out, or its entry unset.
	Optional bool
	// Followed has an input read on every tick while the action runs, for [Call.Changes].
	Followed bool
	// Convert, if set, makes an input into what the action takes, or says why it cannot.
	// It is given each literal, as text, when the tree is compiled too.
	Convert func(value any) (any, error)
}

// Call is one run of a [Dynamic] action.
type Call struct {
	// Inputs lacks the optional ports that have no value.
	Inputs map[string]any
	// Outputs starts empty, and is written when the action returns, even if it fails.
	Outputs map[string]any
	// Changes gives the followed inputs whose entries have been written since the action
	// started, or last received from it. A write may repeat a value. Unsetting is no change.
	Changes <-chan map[string]any `bt:"-"`

	changes chan map[string]any `bt:"-"`
	seen    []board.Value       `bt:"-"` // by port; both are nil if no input is followed
}

// Dynamic declares a [Go] action whose ports are known only when the program runs.
// It gives [Publish] a map[string]any of some of its outputs.
func Dynamic(id string, ports []DynamicPort, run func(context.Context, *Call) error) *Node {
	def := dynamicDef(id, ports, run)
	def.Work = &Work{Run: func(ctx context.Context, _, call any) error { return run(ctx, call.(*Call)) }}
	def.bindWith(func(b *binder, n *node) {
		b.mentionType(reflect.TypeFor[*Call]()) // for a snapshot of its result
		b.bindWork(n, b.bindDynamicPorts(n, ports))
	})
	return def.New()
}

// DynamicDo is [Dynamic] for an instant action, as [Do] declares one.
func DynamicDo(id string, ports []DynamicPort, act func(*Call) error) *Node {
	def := dynamicDef(id, ports, act)
	def.Facts.Instant = true
	def.bindWith(func(b *binder, n *node) {
		bound := b.bindDynamicPorts(n, ports)
		tick := func(t Tick) Status {
			call := bound.read(t).(*Call)
			err := act(call)
			bound.write(t, call, err != nil)
			return t.resultOf(err)
		}
		b.recipeOf(n).lower = lowerLeaf(nil, tick)
		b.bindAction(n, action{role: handover.Instant, tick: tick})
	})
	return def.New()
}

func dynamicDef(id string, ports []DynamicPort, fn any) *Def {
	def := leafDef[any](id, KindAction)
	def.requireFunc(fn)
	for _, port := range ports {
		if port.Direction != Input && port.Direction != Output {
			def.faults = append(def.faults, fmt.Errorf("port %s must be an Input or an Output", port.Name))
		}
		def.addPort(Port{Name: port.Name, Direction: port.Direction, Default: port.Default, Doc: port.Doc})
	}
	return def
}

type dynamicPorts []boundPort

type boundPort struct {
	DynamicPort
	source
}

func (b *binder) bindDynamicPorts(n *node, ports []DynamicPort) (bound dynamicPorts) {
	for i, port := range ports {
		spec := fieldSpec{Port: n.Node.Def.Ports[i], required: port.Direction == Input && !port.Optional}
		if _, err := port.convert(""); err != nil {
			spec.Type = reflect.TypeFor[any]() // it takes no text, so an empty attribute is one left out
		}
		s := b.bindSource(n, spec)
		if s.constant.IsSet() {
			if _, err := port.convert(s.constant.Any()); err != nil {
				b.fail(n, "port %s: %v", port.Name, err)
			}
		}
		bound = append(bound, boundPort{DynamicPort: port, source: s})
	}
	return bound
}

func (p DynamicPort) convert(value any) (any, error) {
	if p.Convert == nil {
		return value, nil
	}
	return p.Convert(value)
}

func (ports dynamicPorts) read(t Tick) any {
	call := &Call{Inputs: map[string]any{}, Outputs: map[string]any{}}
	if slices.ContainsFunc(ports, func(p boundPort) bool { return p.Followed }) {
		call.changes, call.seen = make(chan map[string]any, 1), make([]board.Value, len(ports))
		call.Changes = call.changes
	}
	for i, p := range ports {
		if p.Direction != Input {
			continue
		}
		stored := p.load(t)
		if p.Followed {
			call.seen[i] = stored
		}
		if !stored.IsSet() {
			if !p.Optional {
				t.Abort(p.missing())
			}
			continue
		}
		call.Inputs[p.Name] = p.inputOf(t, stored)
	}
	return call
}

// inputOf returns a value that is the action's own.
func (p boundPort) inputOf(t Tick, stored board.Value) any {
	value, err := p.convert(stored.Any())
	if err != nil {
		t.Abort(p.misfit(err))
	}
	portable.Detach(reflect.ValueOf(&value).Elem())
	return value
}

// follow tells a running action which inputs have changed, all of a tick's at once.
func (ports dynamicPorts) follow(t Tick, call *Call) {
	var changes map[string]any
	for i, seen := range call.seen {
		p := &ports[i]
		if !p.Followed || p.Direction != Input {
			continue
		}
		stored := p.load(t)
		if stored == seen || !stored.IsSet() {
			continue
		}
		if changes == nil {
			changes = call.takeBackChanges()
		}
		call.seen[i], changes[p.Name] = stored, p.inputOf(t, stored)
	}
	if changes != nil {
		call.changes <- changes
	}
}

// takeBackChanges returns those that the action has yet to receive.
func (c *Call) takeBackChanges() map[string]any {
	select {
	case changes := <-c.changes:
		return changes
	default:
		return map[string]any{}
	}
}

func (ports dynamicPorts) write(t Tick, call any, failed bool) {
	var outputs map[string]any
	if call != nil {
		outputs = call.(*Call).Outputs
	}
	ports.writeProgress(t, outputs, nil)
	for _, p := range ports {
		_, given := outputs[p.Name]
		if given && failed {
			p.markFailure(t)
		}
		if !given && p.Direction == Output && p.leftByFailure(t) != "" {
			p.store(t, board.Value{})
		}
	}
}

func (ports dynamicPorts) writeProgress(t Tick, progress, _ any) {
	outputs := progress.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		i := slices.IndexFunc(ports, func(p boundPort) bool { return p.Name == name && p.Direction == Output })
		if i < 0 {
			t.Abort(fmt.Errorf("the action has no output port %q", name))
		}
		ports[i].store(t, board.Of(outputs[name]))
	}
}
