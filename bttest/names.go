package bttest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// maxHints bounds the search for spellings, which reads every name for each one.
const maxHints = 20

// names finds the nodes that a scenario means by a name, an ID or a path.
type names struct {
	root       *bough.NodeInfo
	all, nodes []*bough.NodeInfo // nodes are those that may be meant
	keep       func(*bough.Node) bool
	longest    int // of the labels
	byName     map[string][]*bough.NodeInfo
	steps      map[step][]*bough.NodeInfo
	hints      int
}

type step struct {
	parent *bough.NodeInfo
	label  string
}

func namesOf(program *bough.Program, keep func(*bough.Node) bool) *names {
	x := &names{root: program.Nodes()[0], all: program.Nodes(), keep: keep}
	for _, n := range x.all {
		x.longest = max(x.longest, len(n.Label()))
		if keep(n.Node) {
			x.nodes = append(x.nodes, n)
		}
	}
	return x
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
	if rest, ok := strings.CutPrefix(key, x.root.Label()+"/"); ok {
		if n := x.follow(x.root, rest); n != nil && x.keep(n.Node) {
			return []*bough.NodeInfo{n}
		}
	}
	return nil
}

// follow walks down a path. A label may hold slashes, so each one is tried as the end of a step.
func (x *names) follow(parent *bough.NodeInfo, path string) *bough.NodeInfo {
	for end := range min(len(path), x.longest+len("[1000000]")) + 1 {
		if end < len(path) && path[end] != '/' {
			continue
		}
		n := x.child(parent, path[:end])
		if n != nil && end < len(path) {
			n = x.follow(n, path[end+1:])
		}
		if n != nil {
			return n
		}
	}
	return nil
}

// child takes one step of a path: a label, with a number if siblings share it.
func (x *names) child(parent *bough.NodeInfo, label string) *bough.NodeInfo {
	if x.steps == nil {
		x.steps = map[step][]*bough.NodeInfo{}
		for _, n := range x.all {
			x.steps[step{n.Parent, n.Label()}] = append(x.steps[step{n.Parent, n.Label()}], n)
		}
	}
	if only := x.steps[step{parent, label}]; len(only) == 1 {
		return only[0]
	}
	if i := strings.LastIndexByte(label, '['); i >= 0 && strings.HasSuffix(label, "]") {
		twins := x.steps[step{parent, label[:i]}]
		if number, err := strconv.Atoi(label[i+1 : len(label)-1]); err == nil && len(twins) > 1 && 1 <= number && number <= len(twins) {
			return twins[number-1]
		}
	}
	return nil
}

// hint suggests a spelling for a key that find did not know.
func (x *names) hint(key string) string {
	x.hints++
	if x.hints > maxHints {
		return ""
	}
	if hint := plain.Hint(key, maps.Keys(x.byName)); hint != "" || !strings.Contains(key, "/") {
		return hint
	}
	last, _, _ := strings.Cut(path.Base(key), "[")
	if x.byName[last] == nil {
		last = plain.Nearest(last, maps.Keys(x.byName))
	}
	var paths []string
	for _, n := range x.byName[last] {
		paths = append(paths, n.Path())
		if len(paths) == maxHints {
			break
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return cmp.Or(plain.Hint(key, slices.Values(paths)), fmt.Sprintf("; did you mean %q?", paths[0]))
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
