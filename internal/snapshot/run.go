package snapshot

import (
	"fmt"

	"github.com/bough/bough/internal/analysis/identity"
)

// run is a snapshot's nodes, laid out over their tree.
type run struct {
	Tree
	parents []int
	fields  map[int][]Field
	// running has every running node but those of cleanup, which runs apart from its TryCatch.
	running []bool
	cleanup []bool
}

func newRun(tree Tree, saved *Instance) (*run, error) {
	r := &run{tree, tree.parents(), map[int][]Field{}, make([]bool, len(tree)), make([]bool, len(tree))}
	for _, n := range saved.nodesNamed() {
		if n < 0 || n >= len(tree) {
			return nil, fmt.Errorf("%w: it names node %d", ErrDamaged, n)
		}
	}
	for _, f := range saved.Fields {
		r.fields[f.Node] = append(r.fields[f.Node], f)
		if f.Name == CleaningField && !tree.isLeaf(f.Node) {
			for n := tree.lastChild(f.Node); n < tree[f.Node].End; n++ {
				r.cleanup[n] = true
			}
		}
	}
	for _, n := range saved.Running {
		if !r.cleanup[n] {
			r.markRunning(n)
		}
	}
	return r, nil
}

func (s *Instance) nodesNamed() []int {
	nodes := append([]int(nil), s.Running...)
	for _, f := range s.Fields {
		nodes = append(nodes, f.Node)
	}
	for _, e := range s.Entries {
		if e.Node != nil {
			nodes = append(nodes, *e.Node)
		}
	}
	return nodes
}

func (r *run) markRunning(n int) {
	for ; n != identity.None && !r.running[n]; n = r.parents[n] {
		r.running[n] = true
	}
}

// firstRunning returns the position of a node's first running child, or None.
func (r *run) firstRunning(parent int) int {
	for position, child := range r.children(parent) {
		if r.running[child] {
			return position
		}
	}
	return identity.None
}

func (r *run) runningChildren(parent int) (running []int) {
	for _, child := range r.children(parent) {
		if r.running[child] {
			running = append(running, child)
		}
	}
	return running
}

// tips returns the running nodes that have no running child.
func (r *run) tips() (tips []int) {
	for n, running := range r.running {
		if running && r.firstRunning(n) == identity.None {
			tips = append(tips, n)
		}
	}
	return tips
}

// progress is where a node stands in a run.
type progress uint8

const (
	ahead     progress = iota // the run may yet come to it
	revisited                 // the run has been past it, and comes back, as under a reactive node
	passed                    // the run is done with it
)

func (r *run) progress() []progress {
	all := make([]progress, len(r.Tree))
	for n := range r.Tree {
		at, isDone := r.firstRunning(n), func(int) bool { return false }
		for _, f := range r.fields[n] {
			switch {
			case f.Counts == Child && r.Tree[n].InOrder && len(f.Words) == 1:
				at = int(f.Words[0])
			case f.Counts == Children:
				isDone = either(isDone, f.hasBit)
			}
		}
		for position, child := range r.children(n) {
			switch {
			case r.running[child]:
			case all[n] != ahead:
				all[child] = all[n]
			case isDone(position) || position < at && r.Tree[n].InOrder:
				all[child] = passed
			case position < at:
				all[child] = revisited
			}
		}
	}
	return all
}

func either(a, b func(int) bool) func(int) bool {
	return func(position int) bool { return a(position) || b(position) }
}

func (f Field) hasBit(position int) bool {
	return position/64 < len(f.Words) && f.Words[position/64]&(1<<(position%64)) != 0
}
