package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/handover"
	"github.com/bough/bough/internal/load"
)

func reactiveTree(r *rand.Rand, depth int, actions map[string]bool) *bough.Node {
	switch way := r.IntN(8); {
	case depth > 0 && way < 6:
		controls := []func(...*bough.Node) *bough.Node{
			bough.ReactiveSequence, bough.ReactiveFallback, bough.ReactiveSequence, bough.ReactiveFallback, bough.Sequence, bough.Fallback, bough.IfThenElse,
			func(c ...*bough.Node) *bough.Node { return bough.ParallelCount(1, 1, c...) },
			func(c ...*bough.Node) *bough.Node { return bough.Inverter(c[0]) },
			func(c ...*bough.Node) *bough.Node { return bough.Repeat(2, bough.Sequence(c...)).SkipIf("false") },
		}
		var children []*bough.Node
		for range 2 + r.IntN(2) {
			children = append(children, reactiveTree(r, depth-1, actions))
		}
		return controls[r.IntN(len(controls))](children...)
	case way%3 == 0:
		return &bough.Node{ID: "C", Kind: bough.KindCondition}
	}
	id := fmt.Sprint("A", len(actions))
	actions[id] = true
	return &bough.Node{ID: id}
}

// The search asks about kinds one at a time. This fails if the handover's rules change and it does not follow.
func TestGroundsAgreeWithTheCompilersRivals(t *testing.T) {
	seen := map[bool]int{}
	for seed := range uint64(300) {
		r, actions := rand.New(rand.NewPCG(seed, 4)), map[string]bool{}
		root := reactiveTree(r, 3, actions)
		m, err := newMachine(Question{Roots: []*bough.Node{root}}, reading{handover: true, pinned: actions})
		if err != nil {
			t.Fatal(err)
		}
		s := m.sides[0]
		tree := s.handoverTree(s.program.Nodes(), handover.Instant)
		for i, l := range s.leaves {
			number := r.IntN(len(load.ActionKinds))
			if kind := load.ActionKinds[number]; l.role == action {
				m.kinds.chosen[l.id], tree[i].Eager, tree[i].Guarded = 1<<number, kind.Starts, kind.Asks
				if kind.Long {
					tree[i].Role = handover.Polled
				}
			}
		}
		for i, rival := range handover.Rivals(tree) {
			var rivals []int
			for ; rival != nil; rival = rival.Outer {
				rivals = append(rivals, rival.Reactive)
			}
			l := &s.leaves[i]
			l.isUnder(func(n, child *bough.NodeInfo) bool {
				if want := slices.Contains(rivals, n.Index); l.role == action && isReactive(n) && child.End < n.End {
					seen[want]++
					if s.hasGrounds(l, n) != want {
						t.Errorf("seed %d: whether %s is chosen under %s should be %v", seed, l.node.Path(), n.Path(), want)
					}
				}
				return false
			})
		}
	}
	if seen[true] < 100 || seen[false] < 100 {
		t.Errorf("too few cases came up: %v", seen)
	}
}
