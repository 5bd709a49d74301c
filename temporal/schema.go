package temporal

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/script"
)

// schema holds the root entries that a tree names, with the types of the ports that use each.
type schema map[string][]reflect.Type

func schemaOf(tree *bough.Program) schema {
	s := schema{}
	for _, n := range tree.Nodes() {
		if n.Node.Kind == bough.KindSubTree {
			continue // the nodes beneath it lead to the entries that it remaps
		}
		settings := map[string]string{}
		types := map[string]reflect.Type{}
		for _, port := range n.Node.Def.Ports {
			settings[port.Name], types[port.Name] = port.Default, port.Type
		}
		for _, attr := range n.Node.Attrs {
			settings[attr.Name] = cmp.Or(strings.TrimSpace(attr.Value), settings[attr.Name])
		}
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			s.addSetting(n, name, settings[name], types[name])
		}
	}
	return s
}

func (s schema) addSetting(n *bough.NodeInfo, name, value string, typ reflect.Type) {
	if key, ok := bough.ParseKey(name, value); ok {
		s.add(n, key, typ)
	} else if n.Node.IsScript(name) {
		uses, _ := script.Inspect(value) // it has compiled
		for _, key := range slices.Concat(uses.Reads, uses.Assigns, uses.Tested) {
			s.add(n, key, nil)
		}
	} else if n.Node.Def.Builtin && slices.Contains(namingPorts, name) {
		s.add(n, value, nil)
	}
}

// namingPorts are those of built-in nodes that name an entry without braces.
var namingPorts = []string{"entry", "key", "output_key"}

func (s schema) add(n *bough.NodeInfo, key string, typ reflect.Type) {
	subtree, name := n.Entry(key)
	if subtree != nil {
		return
	}
	types := s[name]
	if typ != nil && !slices.Contains(types, typ) {
		types = append(types, typ)
	}
	s[name] = types
}
