package bough

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// code is a compiled script, and the attribute that held it.
type code struct {
	attribute string
	script    *script.Script
}

func (b *binder) compileScript(n *node, attribute, source string) *code {
	compiled, err := script.Compile(source, script.Env{
		Slot:  func(name string) int { return b.slotOf(n, name) },
		Enums: b.enums,
		Funcs: b.funcs,
	})
	if err != nil {
		b.fail(n, "%s: %w", attribute, err)
	}
	b.needsExtras = true
	return &code{attribute, compiled}
}

func (c *code) run(t Tick) {
	if _, err := c.script.Run(t.m.slots); err != nil {
		c.abort(err)
	}
}

func (c *code) holds(t Tick) bool {
	holds, err := c.script.Test(t.m.slots)
	if err != nil {
		c.abort(err)
	}
	return holds
}

func (c *code) number(t Tick) float64 {
	value, err := c.script.Run(t.m.slots)
	if err != nil {
		c.abort(err)
	}
	number, ok := value.Number()
	if !ok {
		c.abort(fmt.Errorf("%q is not a number", value.String()))
	}
	return number
}

func (c *code) abort(err error) { panic(abortion{fmt.Errorf("%s: %w", c.attribute, err)}) }

// As a field of a built-in node, code is a port that holds a script.
func (*code) describe(spec *fieldSpec) {
	spec.Direction, spec.Type, spec.Script = Input, portType[string](), true
}

func (c *code) bind(b *binder, n *node, spec fieldSpec) {
	attr, ok := spec.setting(n)
	if !ok {
		b.failMissing(n, spec.Name)
		return
	}
	if key, isKey := board.ParseKey(spec.Name, attr.Value); isKey {
		owner, name := n.scope.resolve(key)
		literal := owner.literal(name)
		if !literal.IsSet() {
			b.fail(n, "port %s: scripts are compiled with the tree, so %s must be a literal of a SubTree", spec.Name, strings.TrimSpace(attr.Value))
			return
		}
		attr.Value = literal.String()
	}
	*c = *b.compileScript(n, spec.Name, attr.Value)
}

// test branches on a script.
func (l *lowering) test(n *node, c *code, yes, no label) label {
	return l.add(op{code: opCheck, node: n, next: exits{Success: yes, Failure: no}, script: c})
}

// scriptCheck lets the loop ask a script as it does any Checker.
type scriptCheck[A any] struct{ code }

func (s *scriptCheck[A]) Check(t Tick, _ A) bool { return s.holds(t) }

// run runs a script, if there is one.
func (l *lowering) run(n *node, c *code, next label) label {
	if c == nil {
		return next
	}
	return l.call(n, exits{Success: next}, func(m *Instance) Status {
		c.run(Tick{m, n})
		return Success
	})
}

// guards are the scripts that any node may carry. Those that are absent are nil.
type guards struct {
	failureIf, successIf, skipIf, while  *code
	onSuccess, onFailure, post, onHalted *code
}

// named returns the guard that an attribute sets, or nil.
func (g *guards) named(attribute string) **code {
	i := slices.Index(guardAttrs[:], attribute)
	if i < 0 {
		return nil
	}
	return [len(guardAttrs)]**code{&g.failureIf, &g.successIf, &g.skipIf, &g.while, &g.onSuccess, &g.onFailure, &g.post, &g.onHalted}[i]
}

func (g *guards) hasWhile() bool { return g != nil && g.while != nil }

// mayRefuse reports whether some script may keep the node from starting.
func (g *guards) mayRefuse() bool {
	return g != nil && cmp.Or(g.failureIf, g.successIf, g.skipIf, g.while) != nil
}

func (b *binder) bindGuards(n *node) {
	var g guards
	for _, attr := range n.Node.Attrs {
		if guard := g.named(attr.Name); guard != nil && strings.TrimSpace(attr.Value) != "" {
			*guard = b.compileScript(n, attr.Name, attr.Value)
		}
	}
	if g != (guards{}) {
		b.recipeOf(n).guards, n.hasScripts = new(g), true
		if g.onHalted != nil {
			n.onHalted = g.onHalted.run
		}
		n.maySkip = n.maySkip || g.skipIf != nil || g.while != nil
	}
}

// entryGuards asks, in BehaviorTree.CPP's order, the scripts that may keep a node from starting.
func (l *lowering) entryGuards(n *node, start label, out exits) label {
	guards := l.recipeOf(n).guards
	if guards == nil {
		return start
	}
	bypass := func(status Status) label { return l.emit(n, Bypass, status, out[status]) }
	if g := guards.while; g != nil {
		start = l.test(n, g, start, bypass(Skipped))
	}
	if g := guards.skipIf; g != nil {
		start = l.test(n, g, bypass(Skipped), start)
	}
	if g := guards.successIf; g != nil {
		start = l.test(n, g, bypass(Success), start)
	}
	if g := guards.failureIf; g != nil {
		start = l.test(n, g, bypass(Failure), start)
	}
	return start
}

// whileGuard halts and skips a running node whose _while no longer holds.
func (l *lowering) whileGuard(n *node, resume label, out exits) label {
	guards := l.recipeOf(n).guards
	if !guards.hasWhile() {
		return resume
	}
	halt := l.do(n, l.emit(n, Bypass, Skipped, out[Skipped]), func(m *Instance) { m.haltBeneath(n.place, n.Parent) })
	return l.test(n, guards.while, resume, halt)
}

// afterScripts puts a node's _onSuccess, _onFailure and _post on its way out.
func (l *lowering) afterScripts(n *node, out exits) exits {
	if g := l.recipeOf(n).guards; g != nil {
		out[Success] = l.run(n, g.onSuccess, l.run(n, g.post, out[Success]))
		out[Failure] = l.run(n, g.onFailure, l.run(n, g.post, out[Failure]))
	}
	return out
}
