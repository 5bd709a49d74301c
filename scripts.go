package bough

import (
	"fmt"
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

func (c *code) test(m *Instance) Status {
	holds, err := c.script.Test(m.slots)
	if err != nil {
		c.abort(err)
	}
	return successIf(holds)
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
	return l.call(n, exits{Success: yes, Failure: no}, func(m *Instance) Status { return c.test(m) })
}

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
