package temporal

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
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
		uses := analysis.Entries(n.Node)
		// A value takes the first type that fits, so stored histories depend on this order.
		slices.SortStableFunc(uses, func(a, b analysis.Use) int { return strings.Compare(a.Port.Name, b.Port.Name) })
		for _, use := range uses {
			switch {
			case use.Access == analysis.Mentions:
			case use.ByName:
				s.add(n, use.Key, nil, true)
			default:
				s.add(n, use.Key, use.Port.Type, !use.Inert)
			}
		}
	}
	return s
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
