package viewer

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// Keys gives each node of a run a key that it keeps when the tree is edited or swapped.
// The page holds nodes by these. The zero Keys is ready, and a nil one remembers nothing.
type Keys struct {
	// FollowsRenames suits a tree that is being written. Without it a node with another
	// label or type is another node, so that no break or total passes to it.
	FollowsRenames bool

	history identity.History
	mu      sync.Mutex
	recent  []*keyed // since a live page asks about the same tree many times a second
}

// keyed is one tree's keys. Nodes never change, so its root stands for all of it.
type keyed struct {
	root  *bough.Node
	keys  []identity.Key
	names func() []name
}

// Of returns the key of each place in a tree.
func (k *Keys) Of(tree render.Tree) []identity.Key { return k.lookUp(tree).keys }

func (k *Keys) lookUp(tree render.Tree) *keyed {
	const most = 4
	k = cmp.Or(k, new(Keys))
	k.mu.Lock()
	defer k.mu.Unlock()
	found := new(keyed)
	if len(tree.Places) > 0 {
		found.root = tree.Places[0].Node
	}
	if at := slices.IndexFunc(k.recent, func(r *keyed) bool { return r.root == found.root && len(r.keys) == len(tree.Places) }); at >= 0 {
		return k.recent[at]
	}
	found.keys = k.history.Keys(k.Nodes(tree))
	found.names = sync.OnceValue(func() []name { return namesOf(tree, found.keys) })
	k.recent = append(k.recent[max(0, len(k.recent)-most+1):], found)
	return found
}

// Nodes describes a tree for [identity.Match].
func (k *Keys) Nodes(tree render.Tree) []identity.Node {
	nodes := make([]identity.Node, len(tree.Places))
	for i, p := range tree.Places {
		var settings strings.Builder
		for _, port := range render.Ports(p.Node) {
			settings.WriteString(port.Name + "=" + port.Value + "\n")
		}
		nodes[i] = identity.Node{Parent: p.Parent, Kind: k.kindOf(p.Node), Type: p.Node.ID, Name: p.Node.Name, Settings: settings.String()}
	}
	return nodes
}

// kinds are what stays of a node through any edit: it is a leaf, a parent or a call.
var kinds = map[render.Role]int{render.Action: 0, render.Condition: 0, render.Control: 1, render.Decorator: 1, render.SubTree: 2}

func (k *Keys) kindOf(n *bough.Node) int {
	kind := kinds[render.RoleOf(n)]
	if k.FollowsRenames {
		return kind
	}
	return kind + int(crc32.ChecksumIEEE([]byte(n.ID+"\n"+n.Name)))
}

// name is how the page knows a node that need not be in the tree that it shows.
type name struct {
	Key   identity.Key `json:"key"`
	Label string       `json:"label"`
	Aside string       `json:"aside"`
}

func (r Run) names(tree render.Tree) []name { return r.Keys.lookUp(tree).names() }

func namesOf(tree render.Tree, keys []identity.Key) []name {
	names, asides := make([]name, len(tree.Places)), tree.Asides()
	for i, key := range keys {
		names[i] = name{key, plain.Text(tree.Places[i].Node.Label()), asides[i]}
	}
	return names
}

// namer returns a function that names the nodes of any of the run's trees.
func (r Run) namer() func(*bough.Program, *bough.NodeInfo) name {
	known := map[*bough.Program][]name{}
	return func(program *bough.Program, n *bough.NodeInfo) name {
		if known[program] == nil {
			known[program] = r.names(render.OfProgram(program))
		}
		return known[program][n.Index]
	}
}
