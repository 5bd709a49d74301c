package temporal

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// schema holds the root entries that a tree names.
type schema map[string]entry

type entry struct {
	types  []reflect.Type // of the ports that use it
	heeded bool           // it is used by more than the scripts that update it
}

func schemaOf(tree *bough.Program) schema {
	s := schema{}
	for _, n := range tree.Nodes() {
		settings := map[string]string{}
		types := map[string]reflect.Type{}
		isSubTree := n.Node.Kind == bough.KindSubTree
		if !isSubTree {
			for _, port := range n.Node.Def.Ports {
				settings[port.Name], types[port.Name] = port.Default, port.Type
			}
		}
		for _, attr := range n.Node.Attrs {
			// The nodes beneath a subtree lead to the entries that it remaps.
			if !isSubTree || n.Node.IsScript(attr.Name) {
				settings[attr.Name] = cmp.Or(strings.TrimSpace(attr.Value), settings[attr.Name])
			}
		}
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			s.addSetting(n, name, settings[name], types[name])
		}
	}
	return s
}

var (
	// namingPorts are those of built-in nodes that name an entry without braces.
	namingPorts = []string{"entry", "key", "output_key"}
	// hooks are the scripts of any node whose results count for nothing.
	hooks = []string{"_onSuccess", "_onFailure", "_post", "_onHalted"}
)

func (s schema) addSetting(n *bough.NodeInfo, name, value string, typ reflect.Type) {
	if key, ok := board.ParseKey(name, value); ok {
		s.add(n, key, typ, true)
	} else if n.Node.IsScript(name) {
		uses, _ := script.Inspect(value) // it has compiled
		onlyAssigns := slices.Contains(hooks, name) || n.Node.ID == "Script" && name == "code"
		for _, key := range slices.Concat(uses.Reads, uses.Assigns, uses.Tested) {
			s.add(n, key, nil, !onlyAssigns || !slices.Equal(uses.Assigns, []string{key}))
		}
	} else if n.Node.Def.Builtin && slices.Contains(namingPorts, name) {
		s.add(n, value, nil, true)
	}
}

func (s schema) add(n *bough.NodeInfo, key string, typ reflect.Type, heeded bool) {
	subtree, name := n.Entry(key)
	if subtree != nil {
		return
	}
	e := s[name]
	if typ != nil && !slices.Contains(e.types, typ) {
		e.types = append(e.types, typ)
	}
	e.heeded = e.heeded || heeded
	s[name] = e
}

// unheeded returns the entries, such as a count of ticks, that cannot change the tree's course.
func (s schema) unheeded() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return s[name].heeded })
}
