package temporal

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/board/portable"
)

// catalog is the types of node that a worker knows, which histories name by ID.
type catalog struct {
	defs  map[string]*bough.Def
	codec portable.Codec // knows the types of their ports
}

func newCatalog[A any](tree *bough.Program, retired []*bough.Node) (catalog, error) {
	c := catalog{map[string]*bough.Def{}, portable.Codec{Pointers: true, Types: portable.Types{}}}
	var faults bough.Errors
	for _, n := range tree.Nodes() {
		if err := c.add(n.Node, reflect.TypeFor[A]()); err != nil {
			faults = append(faults, &bough.Error{Pos: n.Node.Pos, Path: n.Path(), Err: err})
		}
	}
	for i, n := range retired {
		if err := c.add(n, reflect.TypeFor[A]()); err != nil {
			faults = append(faults, &bough.Error{Path: fmt.Sprintf("Retired[%d]", i), Err: err})
		}
	}
	if len(faults) > 0 {
		return c, faults
	}
	return c, nil
}

func (c catalog) add(n *bough.Node, agent reflect.Type) error {
	switch {
	case n == nil || n.Def == nil:
		return errors.New("the node is not defined")
	case n.Kind == bough.KindSubTree:
		return nil
	}
	if other := c.defs[n.ID]; other != nil && !sameDef(other, n.Def) {
		return fmt.Errorf("%q is declared twice, and a history knows a node by its ID alone: use one node in both places, or give each its own ID", n.ID)
	}
	c.defs[n.ID] = n.Def
	for _, port := range n.Def.Ports {
		c.codec.Types.Add(port.Type)
	}
	return checkDef(n.Def, agent)
}

// sameDef allows for bough.Loop, which declares its node anew at each call.
func sameDef(a, b *bough.Def) bool {
	return a == b || a.Builtin && b.Builtin && reflect.DeepEqual(a.Ports, b.Ports)
}

func checkDef(def *bough.Def, agent reflect.Type) error {
	const remedy = "make it a Go or Task action, or have it read the blackboard as a script or a Condition[any] does"
	isLeaf := def.Kind == bough.KindAction || def.Kind == bough.KindCondition
	switch {
	case def.Builtin || !isLeaf:
		return nil
	case def.Work == nil && def.Agent != nil:
		return errors.New("it uses the agent inside the tick, which would not replay: " + remedy)
	case def.Work == nil && len(def.Ports) == 0 && !def.AnyPorts:
		return errors.New("it runs inside the tick and has no ports, so what it depends on would not replay: " + remedy)
	case def.Work != nil && def.Work.Run == nil:
		return errors.New("a Remote action has no code for a worker to run: make it a Go or Task action")
	case def.Agent != nil && !agent.AssignableTo(def.Agent):
		return fmt.Errorf("it takes a %v, and the agent is a %v", def.Agent, agent)
	}
	return nil
}

func (c catalog) registry() *btxml.Registry {
	registry := btxml.NewRegistry()
	for id, def := range c.defs {
		registry.Add(&bough.Node{ID: id, Kind: def.Kind, Def: def})
	}
	return registry
}
