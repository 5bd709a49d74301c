package groot

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/btcpp"
	"github.com/tinylib/msgp/msgp"
)

// boards has each blackboard's entries, by the program's name for it. An entry that is
// unset, or of a type that the program cannot write as JSON, is nil.
type boards map[string]map[string]any

// outermost names the blackboard that a program's "@key" means. That may be the root's again.
const outermost = "ROOT"

func (p *publisher) boards(tree *btcpp.Tree) (boards, error) {
	reply, err := p.ask(askBlackboards, strings.Join(slices.Sorted(maps.Keys(tree.Boards)), ";"))
	if err != nil {
		return nil, err
	}
	// Skip allocates nothing, and finds the sizes that are only claimed.
	if _, err := msgp.Skip(reply); err != nil {
		return nil, fmt.Errorf("%w: %w", errRefused, err)
	}
	decoded, _, err := msgp.ReadIntfBytes(reply)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errRefused, err)
	}
	all, _ := decoded.(map[string]any)
	b := boards{}
	for name, board := range all {
		b[name], _ = board.(map[string]any)
	}
	return b, nil
}

// findSharing adds the paths of the subtrees that must have _autoremap, which a program leaves out
// of its XML. It makes an entry for each port as it loads a tree, and theirs are elsewhere.
func (b boards) findSharing(tree *btcpp.Tree, paths map[string]bool) {
	pathOf := map[*bough.NodeInfo]string{}
	for path, owner := range tree.Boards {
		pathOf[owner] = path
	}
	for _, n := range tree.Program.Nodes() {
		for _, use := range analysis.Entries(n.Node) {
			owner, name := n.Entry(use.Key)
			board, sent := b[pathOf[owner]]
			if _, held := board[name]; owner != nil && sent && !held && !use.InScript && !use.ByName && !strings.HasPrefix(name, "_") {
				paths[pathOf[owner]] = true
			}
		}
	}
}

type entryID struct {
	owner *bough.NodeInfo
	name  string
}

// notSent is the value of a nil entry.
type notSent struct{}

func (notSent) String() string { return "(not sent)" }

// entries returns the values as a recording names them.
func (b boards) entries(tree *btcpp.Tree) map[entryID]any {
	entries := map[entryID]any{}
	for path, owner := range tree.Boards {
		for name, value := range b[path] {
			if owner == nil || isOwn(owner, name) {
				entries[entryID{owner, name}] = value
			}
		}
	}
	if _, isTree := tree.Boards[outermost]; !isTree {
		for name, value := range b[outermost] {
			if _, isRoots := entries[entryID{nil, name}]; !isRoots {
				entries[entryID{nil, "@" + name}] = value
			}
		}
	}
	for id, value := range entries {
		if value == nil {
			entries[id] = notSent{}
		}
	}
	return entries
}

// isOwn is false for a name that a subtree only borrows, which version 4.6 lists as well.
func isOwn(subtree *bough.NodeInfo, name string) bool {
	owner, _ := subtree.Children[0].Entry(name)
	return owner == subtree
}

// changes returns the entries that differ between two readings.
func changes(before, now map[entryID]any) (changed []btrecord.Entry) {
	for id, value := range now {
		if !reflect.DeepEqual(before[id], value) {
			changed = append(changed, btrecord.Entry{Name: id.name, SubTree: id.owner, Value: value})
		}
	}
	for id := range before {
		if now[id] == nil {
			changed = append(changed, btrecord.Entry{Name: id.name, SubTree: id.owner})
		}
	}
	return changed
}
