package bough

import (
	"slices"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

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
