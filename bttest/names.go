package bttest

import (
	"maps"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/spell"
)

// maxHints bounds the search for spellings, which reads every name for each one.
const maxHints = 20

// names finds the nodes that a scenario means by a name, an ID or a path.
type names struct {
	nodes  []*bough.NodeInfo
	byName map[string][]*bough.NodeInfo
	byPath map[string]*bough.NodeInfo
	hints  int
}

// find returns the nodes with the given name or ID, or else the one at that path.
func (x *names) find(key string) []*bough.NodeInfo {
	if x.byName == nil {
		x.byName = map[string][]*bough.NodeInfo{}
		for _, n := range x.nodes {
			x.byName[n.Node.ID] = append(x.byName[n.Node.ID], n)
			if n.Label() != n.Node.ID {
				x.byName[n.Label()] = append(x.byName[n.Label()], n)
			}
		}
	}
	if found := x.byName[key]; found != nil {
		return found
	}
	if !strings.Contains(key, "/") {
		return nil
	}
	if n := x.paths()[key]; n != nil {
		return []*bough.NodeInfo{n}
	}
	return nil
}

func (x *names) paths() map[string]*bough.NodeInfo {
	if x.byPath == nil {
		x.byPath = make(map[string]*bough.NodeInfo, len(x.nodes))
		for _, n := range x.nodes {
			x.byPath[n.Path()] = n
		}
	}
	return x.byPath
}

// hint suggests a spelling for a key that find did not know.
func (x *names) hint(key string) string {
	if x.hints++; x.hints > maxHints {
		return ""
	}
	if hint := spell.Hint(key, maps.Keys(x.byName)); hint != "" {
		return hint
	}
	return spell.Hint(key, maps.Keys(x.byPath))
}

// How closely a key names a node.
const (
	byID = iota
	byLabel
	byPath
)

// rank says how closely a key that finds a node names it.
func rank(key string, n *bough.NodeInfo) int {
	switch key {
	case n.Label():
		return byLabel
	case n.Node.ID:
		return byID
	}
	return byPath
}

// assign gives each node the closest of the keys that find it.
func (x *names) assign(keys []string) map[*bough.NodeInfo]string {
	closest := map[*bough.NodeInfo]string{}
	for _, key := range keys {
		for _, n := range x.find(key) {
			if rival, ok := closest[n]; !ok || rank(key, n) > rank(rival, n) {
				closest[n] = key
			}
		}
	}
	return closest
}

func namesOf(program *bough.Program, keep func(*bough.Node) bool) *names {
	x := new(names)
	for _, n := range program.Nodes() {
		if keep(n.Node) {
			x.nodes = append(x.nodes, n)
		}
	}
	return x
}
