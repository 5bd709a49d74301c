package explore

import (
	"math/bits"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/handover"
	"github.com/bough/bough/internal/load"
)

// kindSet has a bit for each of [load.ActionKinds].
type kindSet uint8

func kindsThat(are func(load.Kind) bool) (set kindSet) {
	for i, kind := range load.ActionKinds {
		if are(kind) {
			set |= 1 << i
		}
	}
	return set
}

var (
	allKinds      = kindsThat(func(load.Kind) bool { return true })
	longKinds     = kindsThat(func(k load.Kind) bool { return k.Long })
	outsideKinds  = kindsThat(func(k load.Kind) bool { return k.Outside })
	askingKinds   = kindsThat(func(k load.Kind) bool { return k.Asks })
	startingKinds = kindsThat(func(k load.Kind) bool { return k.Starts })
	polledKinds   = longKinds &^ outsideKinds
)

// kinds holds the kinds of the actions that are pinned. Actions with one ID are of one kind.
type kinds struct {
	ids    []string   // of all actions, the pinned ones first
	chosen []byte     // for each pinned ID, the kindSet of its one kind, or zero until that matters
	jobs   []result   // the results of jobs, by their number less one
	known  identities // of sets of claims
	key    []int
}

func (m *machine) numberActions() {
	numbers := map[string]int{}
	for _, pinned := range []bool{true, false} {
		for _, s := range m.sides {
			for i := range s.leaves {
				l, id := &s.leaves[i], s.leaves[i].node.Node.ID
				if l.role != action || m.pinned[id] != pinned {
					continue
				}
				if _, numbered := numbers[id]; !numbered {
					numbers[id], m.kinds.ids = len(m.kinds.ids), append(m.kinds.ids, id)
				}
				l.id = numbers[id]
			}
		}
	}
	m.kinds.chosen = make([]byte, len(m.pinned))
}

// claim says that an action is of one of some kinds.
type claim struct {
	*leaf
	kinds kindSet
}

func (s *side) isOfKind(kinds kindSet, l *leaf) bool { return s.anyOf(claim{l, kinds}) }

// anyOf reports whether one of the claims is true. All that are not pinned take a single
// choice, which two trees share if they make the same claims.
func (s *side) anyOf(claims ...claim) bool {
	m := s.m
	var first *claim
	key := m.kinds.key[:0]
	for i, c := range claims {
		switch {
		case c.id >= len(m.kinds.chosen):
			if first == nil {
				first = &claims[i]
			}
			if m.compares {
				key = append(key, c.id<<8|int(c.kinds))
			}
		case s.pinnedKind(c.leaf)&c.kinds != 0:
			return true
		}
	}
	if first == nil {
		return false
	}
	q := question{calls: s.calls, cause: aboutKinds, lasts: true}
	if m.compares {
		slices.Sort(key)
		known := &m.kinds.known
		known.buf, m.kinds.key = stepping.Append(known.buf[:0], slices.Compact(key)...), key
		q.values = known.number(known.buf)
	}
	if m.decide(q, 2) == 1 {
		s.noteKinds(*first)
		return true
	}
	for _, c := range claims {
		s.noteKinds(claim{c.leaf, allKinds &^ c.kinds})
	}
	return false
}

func (s *side) noteKinds(c claim) {
	if s.m.record != nil {
		s.m.record.claims = append(s.m.record.claims, c)
	}
}

func (s *side) pinnedKind(l *leaf) kindSet {
	chosen := &s.m.kinds.chosen[l.id]
	if *chosen == 0 {
		var possible []byte
		for i, kind := range load.ActionKinds {
			if !kind.Outside || s.m.mayWorkOutside(l.id) {
				possible = append(possible, 1<<i)
			}
		}
		*chosen = possible[s.m.choices.choose(len(possible))]
	}
	s.noteKinds(claim{l, kindSet(*chosen)})
	return kindSet(*chosen)
}

// mayWorkOutside is false for a pinned action that never runs, or with which a tree would not compile.
func (m *machine) mayWorkOutside(id int) bool {
	for _, s := range m.sides {
		tree := s.handoverTree(s.program.Nodes(), handover.Instant)
		for i := range s.leaves {
			l := &s.leaves[i]
			if l.role == action && l.id == id && !l.mayReturn(bough.Running) {
				return false
			}
			if l.role == action && (l.id == id || l.id < len(m.kinds.chosen) && kindSet(m.kinds.chosen[l.id]) == outsideKinds) {
				tree[i].Role = handover.Outside
			}
		}
		if len(handover.Starved(tree)) > 0 {
			return false
		}
	}
	return true
}

// kindsIn gives each action the plainest kind that fits what a run took it for, as far as any does.
func kindsIn(run []Tick) map[string]load.Kind {
	fitting := map[string]kindSet{}
	for _, tick := range run {
		for _, c := range tick.claims {
			id := c.node.Node.ID
			if _, known := fitting[id]; !known {
				fitting[id] = allKinds
			}
			if both := fitting[id] & c.kinds; both != 0 {
				fitting[id] = both
			}
		}
	}
	kinds := map[string]load.Kind{}
	for id, set := range fitting {
		kinds[id] = load.ActionKinds[bits.TrailingZeros8(uint8(set))]
	}
	return kinds
}

// whatMatters reports whether real actions can make runs that a scenario's leaves do
// not, and whether they can by waiting.
func (m *machine) whatMatters() (kinds, waits bool) {
	hasActions := false
	for _, s := range m.sides {
		for i := range s.leaves {
			l := &s.leaves[i]
			hasActions = hasActions || l.role == action
			kinds = kinds || len(l.outputs) > 0 || l.role == action && (m.compares || l.mayHaveRival() || l.mayBeCutShort())
			waits = waits || l.seesWaiting()
		}
	}
	return kinds || waits && hasActions, waits
}

// seesWaiting is true of the nodes that tell an action which waits from one that runs,
// and of an action that never runs otherwise.
func (l *leaf) seesWaiting() bool {
	if l.role == action {
		return !l.mayReturn(bough.Running)
	}
	n, ports := l.node.Node, l.node.Node.Def.Facts.Ports
	isGiven := func(port string) bool { return port != "" && analysis.Given(n, port) != "" }
	return isGiven(ports.SuccessPolicy) || isGiven(ports.FailurePolicy) ||
		isGiven(ports.RemedyOnHalt) && !analysis.Is(n, ports.RemedyOnHalt, false)
}

func isReactive(n *bough.NodeInfo) bool {
	return n.Node.Def.Facts.Reactive && n.Node.Def.Facts.Flow == facts.InOrder
}

func hasLaterRival(n, child *bough.NodeInfo) bool { return isReactive(n) && child.End < n.End }

func (l *leaf) mayHaveRival() bool { return l.isUnder(hasLaterRival) }

// mayBeCutShort is true under a Timeout, which spares work that has its result.
func (l *leaf) mayBeCutShort() bool {
	return l.isUnder(func(n, _ *bough.NodeInfo) bool {
		return n.Node.Def.Facts.CutsShort != 0 && n.Node.Def.Facts.Flow == facts.Unknown
	})
}

// isUnder reports whether a test holds of some node above the leaf, and the child that leads to it.
func (l *leaf) isUnder(test func(n, child *bough.NodeInfo) bool) bool {
	for child := l.node; child.Parent != nil; child = child.Parent {
		if test(child.Parent, child) {
			return true
		}
	}
	return false
}
