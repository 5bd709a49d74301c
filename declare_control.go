package bough

import (
	"slices"
	"strings"

	"github.com/bough/bough/internal/snapshot"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

// Control declares a control node from a struct. Its [In], [Out], [Counter], [Marks]
// and [Timer] fields are filled in, on a copy for each place in a tree. Give
// the node its children with [Node.Over].
func Control(id string, shape Shape, impl Controller) *Node {
	return controlDef(id, KindControl, shape, impl).New()
}

// Decorator declares a [Control] node with one child.
func Decorator(id string, impl Controller) *Node {
	return controlDef(id, KindDecorator, oneChild, impl).New()
}

type controlHalter interface{ Halt(Tick) }

func controlDef(id string, kind Kind, shape Shape, impl Controller) *Def {
	def := &Def{ID: id, Kind: kind, Shape: shape}
	template := declare(def, impl)
	checkHook[controlHalter](def, impl)
	def.bindWith(func(b *binder, n *node) { b.bindControl(n, template) })
	return def
}

func (b *binder) bindControl(n *node, t template) {
	c := &control{impl: t.bind(b, n).(Controller), words: b.newWords(1), loops: n.Node.Def.Facts.Flow != facts.OwnChoice}
	b.newVariable(n, variable{name: "@next", count: 1, counts: snapshot.Items}, oneRun) // the second of c.words
	n.scratch = append(n.scratch, c.words)
	n.control, n.mayRun, n.maySkip = c, true, true
	b.recipeOf(n).lower = c.lower
	if hook, ok := c.impl.(controlHalter); ok {
		n.onHalt = hook.Halt
	}
	if len(n.cells) > 0 {
		b.fail(n, "a control node keeps its state in a Counter, Marks or Timer, not in a State")
	}
}

// lower sends each result of each child back to the Controller.
func (c *control) lower(l *lowering, n *node, out exits) label {
	j := &junction{control: *c, node: n, branches: make([]branch, len(n.Children))}
	l.junctions[n] = j
	for status, to := range out {
		j.exits[status] = l.landing(n, to)
	}
	for i, child := range n.Children {
		var results exits
		for status := Success; status <= Skipped; status++ {
			if status == Running && !child.mayRun || status == Skipped && !child.maySkip {
				continue
			}
			results[status] = l.pauseBefore(n, l.add(op{code: opSteer, node: n, junction: j, child: int32(i), status: status}))
			if n.catcher != nil && child == n.catcher.branch() {
				// As cleanup it runs by itself, and its result is for no one.
				results[status] = l.inRange(n, n.catcher.stage, only(cleanupBegun), l.ends[status], results[status])
			}
		}
		start, resume := l.waysInto(child, results)
		j.branches[i] = branch{child.place, l.landing(child, start), l.landing(child, resume), child.marks}
	}
	return l.add(op{code: opSteer, node: n, junction: j, child: entering})
}

var builtins []*Def

// Builtins returns the definition of every built-in node, by ID.
func Builtins() []*Def {
	return slices.SortedFunc(slices.Values(builtins), func(a, b *Def) int { return strings.Compare(a.ID, b.ID) })
}

// builtin registers a node of this package, with the facts that tools read in place of its code.
func builtin(def *Def, known facts.Node) *Def {
	def.Builtin, def.Facts = true, known
	builtins = append(builtins, def)
	return def
}

// extension marks a built-in node that BehaviorTree.CPP does not have.
func extension(def *Def) *Def {
	def.Extension = true
	return def
}

// explainedAs marks a built-in node for whose failures or halts package why has rules of its own.
func explainedAs(role why.Role, def *Def) *Def {
	def.whyRole = func(*Node) why.Role { return role }
	return def
}

func builtinControl(id string, shape Shape, impl Controller, known facts.Node) *Def {
	return builtin(controlDef(id, KindControl, shape, impl), known)
}

func builtinDecorator(id string, impl Controller, known facts.Node) *Def {
	return builtin(controlDef(id, KindDecorator, oneChild, impl), known)
}

// lowerer is a built-in node that lowers to instructions of its own, and so
// costs little or nothing as the tree runs.
type lowerer interface {
	lower(l *lowering, n *node, out exits) label
}

// adjuster is a lowerer that differs from the common case: a node that runs
// inline, and may run or be skipped only if its children may.
type adjuster interface {
	adjust(b *binder, n *node)
}

func builtinLowered(id string, kind Kind, shape Shape, impl lowerer, known facts.Node) *Def {
	def := &Def{ID: id, Kind: kind, Shape: shape}
	template := declare(def, impl)
	def.bindWith(func(b *binder, n *node) { b.bindLowered(n, template.bind(b, n).(lowerer)) })
	return builtin(def, known)
}

func (b *binder) bindLowered(n *node, impl lowerer) {
	*b.recipeOf(n) = recipe{lower: impl.lower, inline: true}
	for _, child := range n.Children {
		n.mayRun, n.maySkip = n.mayRun || child.mayRun, n.maySkip || child.maySkip
	}
	if a, ok := impl.(adjuster); ok {
		a.adjust(b, n)
	}
}

// passOn gives a node the result of whichever child it ticked.
type passOn struct{}

func (passOn) Next(_ Tick, r Result) Step { return Return(r.Status) }
