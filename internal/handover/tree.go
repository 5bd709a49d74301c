package handover

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
)

// Tree is a tree's nodes, parents before their children.
type Tree []Node

// Node is what the rules need to know of a node.
type Node struct {
	End   int // the index after its last descendant
	Facts *facts.Node
	Attrs Attrs // may be nil
	Role  Role
	// Guarded says that a question of its own may keep the node from starting:
	// a script such as _skipIf, or an action's CanStart.
	Guarded bool
	// Eager says that an action has no question but its work, so that it cannot be its own guard.
	Eager bool
	// Concurrent says that its children run side by side.
	Concurrent bool
	// Holds says that halting the node itself has something to stop.
	Holds bool
}

// Attrs gives a node's attributes, as they are written.
type Attrs interface {
	Attr(name string) (value string, ok bool)
}

// setting returns "" for an attribute that is left out.
func (n *Node) setting(name string) string {
	if n.Attrs == nil {
		return ""
	}
	value, _ := n.Attrs.Attr(name)
	return strings.TrimSpace(value)
}

// goesOnAfter returns the result after which a parent comes to its next child.
func (n *Node) goesOnAfter() facts.Statuses {
	if n.Facts.Flow == facts.WithRemedy {
		return facts.Success
	}
	return n.Facts.While
}

// Role is what a node is to the handover.
type Role uint8

const (
	// Other is a parent, or a leaf that touches nothing outside the tree.
	Other Role = iota
	// Condition is a leaf that only asks, or an Inverter or the like of one.
	Condition
	// Instant is an action with no halt hook, which is taken to finish at once.
	Instant
	// Polled is an action with a halt hook, which is taken to run long.
	Polled
	// Outside is an action that works outside the tick.
	Outside
)

func (t Tree) children(parent int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := parent + 1; child < t[parent].End; child = t[child].End {
			if !yield(child) {
				return
			}
		}
	}
}

func (t Tree) lastChild(parent int) (last int) {
	for child := range t.children(parent) {
		last = child
	}
	return last
}

func (t Tree) isLeaf(n int) bool { return t[n].End == n+1 }

func (t Tree) ofAnyChild(n int, results []facts.Statuses) (all facts.Statuses) {
	for child := range t.children(n) {
		all |= results[child]
	}
	return all
}

// needsAllFor returns the results that a parallel node gives only if no child has another.
func (t Tree) needsAllFor(n int) (results facts.Statuses) {
	node, ports := &t[n], t[n].Facts.Ports
	success, failure := node.setting(ports.SuccessPolicy), node.setting(ports.FailurePolicy)
	all := []string{"", "-1", strconv.Itoa(len(slices.Collect(t.children(n))))}
	if node.Concurrent && success+failure == "" && slices.Contains(all, node.setting(ports.Successes)) {
		return facts.Success
	}
	if strings.EqualFold(success, "SUCCESS_ALL") {
		results |= facts.Success
	}
	if strings.EqualFold(failure, "FAILURE_ALL") {
		results |= facts.Failure
	}
	return results
}

// isReactive is true of ReactiveSequence and ReactiveFallback, which tick a child while a later one still runs.
func (t Tree) isReactive(n int) bool { return t[n].Facts.Flow == facts.InOrder && t[n].Facts.Reactive }

// runningTotal counts nodes of some kind, so that any range can be asked for them in one step.
type runningTotal []int32

func (t Tree) count(counts func(*Node) bool) runningTotal {
	before := make(runningTotal, len(t)+1)
	for i := range t {
		before[i+1] = before[i]
		if counts(&t[i]) {
			before[i+1]++
		}
	}
	return before
}

func (c runningTotal) anyIn(first, end int) bool { return c[end] > c[first] }
