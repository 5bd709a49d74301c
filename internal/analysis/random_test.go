package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/nav2"
)

// everyDef lists the built-in nodes and Nav2's.
func everyDef() []*bough.Def {
	defs := append(bough.Builtins(), bough.SubTree("", nil).Def, bough.LoopOf[uint8]("LoopOwn").Def)
	for _, n := range nav2.Nodes() {
		defs = append(defs, n.Def)
	}
	return defs
}

// grower makes random trees of every node. It fills a port by its type and its
// part in the facts, so that a new node needs nothing added here.
type grower struct {
	*rand.Rand
	t               *testing.T
	leaves, parents []*bough.Def
	places          []string // the entries that hold a node's place in the latest tree
}

func newGrower(t *testing.T) *grower {
	g := &grower{Rand: rand.New(rand.NewPCG(1, 2)), t: t}
	act := bough.Poll("Act", func(g *grower) bough.Status { return pick(g, bough.Success, bough.Failure, bough.Running) }, nil)
	g.leaves = slices.Repeat([]*bough.Def{act.Def}, 5)
	for _, def := range everyDef() {
		if def.Shape.Max == 0 {
			g.leaves = append(g.leaves, def)
		} else {
			g.parents = append(g.parents, def)
		}
	}
	return g
}

func pick[T any](g *grower, options ...T) T { return options[g.IntN(len(options))] }

func (g *grower) compile(root *bough.Node) (*bough.Tree[*grower], error) {
	return bough.Compile[*grower](root, bough.Func("coin", func() bool { return g.IntN(2) == 0 }))
}

// sharedEntry is the one that nodes watch, set and copy.
const sharedEntry = "shared"

var scripts = []string{"true", "false", "coin()"}

func (g *grower) tree(depth int) *bough.Node {
	def := pick(g, g.leaves...)
	if depth > 0 && g.IntN(4) > 0 {
		def = pick(g, g.parents...)
	}
	count := def.Shape.Min
	if more := count + g.IntN(3); def.Shape.Fits(more) {
		count = more
	}
	n := g.withPorts(def.New(slices.Repeat([]*bough.Node{bough.AlwaysSuccess()}, count)...))
	for i := range n.Children {
		n.Children[i] = g.tree(depth - 1)
	}
	if g.IntN(5) == 0 {
		n = n.With(pick(g, facts.Guards...).Attribute, pick(g, scripts...))
	}
	return n
}

// withPorts draws settings until the node accepts them.
func (g *grower) withPorts(bare *bough.Node) *bough.Node {
	var err error
	for range 1000 {
		n := bare
		for _, port := range n.Def.Ports {
			if g.IntN(3) > 0 {
				n = n.With(port.Name, g.setting(n.Def.Facts.Ports, port))
			}
		}
		_, err = g.compile(n)
		if err == nil {
			return n
		}
	}
	g.t.Fatalf("no setting of its ports suits %s: %v", bare.ID, err)
	return nil
}

var valuesByType = map[reflect.Type][]string{
	nil:                                    {"0", "1"},
	reflect.TypeFor[bool]():                {"true", "false"},
	reflect.TypeFor[int]():                 {"-2", "-1", "0", "1", "2"},
	reflect.TypeFor[float64]():             {"0", "2", "2", "500"},
	reflect.TypeFor[bough.Status]():        {"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"},
	reflect.TypeFor[bough.SuccessPolicy](): {"SUCCESS_ONE", "SUCCESS_ALL"},
	reflect.TypeFor[bough.FailurePolicy](): {"FAILURE_ONE", "FAILURE_ALL"},
}

func (g *grower) setting(parts facts.Ports, port bough.Port) string {
	switch {
	case port.Script:
		return pick(g, scripts...)
	case port.Name == parts.Watches, port.Name == parts.Sets, port.Name == parts.Unsets:
		return sharedEntry
	case port.Name == parts.Copies:
		return pick(g, "1", "{"+sharedEntry+"}")
	case port.Name == parts.Place:
		g.places = append(g.places, fmt.Sprint("place", len(g.places)))
		return "{@" + g.places[len(g.places)-1] + "}"
	case port.Direction == bough.Output:
		return fmt.Sprintf("{%v}", port.Type)
	case valuesByType[port.Type] == nil:
		return "1"
	}
	return pick(g, valuesByType[port.Type]...)
}

func outline(n *bough.Node) string {
	parts := []string{n.ID}
	for _, attr := range n.Attrs {
		parts = append(parts, attr.Name+"="+attr.Value)
	}
	for _, child := range n.Children {
		parts = append(parts, outline(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
