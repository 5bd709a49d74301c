package explore

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/handover"
)

// An action is chosen over the later children of a reactive node on two grounds: a question
// stands before it, and its branch takes over if all goes well. Each is so either in any
// case, or if one of some actions is of the right kind. This file learns which, by
// putting the branch to [handover.Rivals] with one action changed at a time.

// hasGrounds reports whether the compiler would make a reactive node's later children an action's rival.
func (s *side) hasGrounds(l *leaf, reactive *bough.NodeInfo) bool {
	if g := s.soleGround(l, reactive); g != nil {
		return g.holds(s)
	}
	asked, takesOver := s.groundsFor(l, reactive)
	if takesOver.holds(s) {
		return asked.holds(s) || s.isOfKind(startingKinds, l)
	}
	// An instant action with a Start hook, and no rival otherwise, may well run long.
	takesOverFrom := func(n, child *bough.NodeInfo) bool {
		if n == reactive || !hasLaterRival(n, child) {
			return false
		}
		_, takesOver := s.groundsFor(l, n)
		return takesOver.holds(s)
	}
	return s.isOfKind(startingKinds, l) && asked.holds(s) && !l.isUnder(takesOverFrom)
}

// soleGround is for the commonest case, which takes one choice: the question is sure, and no other
// reactive node is a rival. It returns nil in any other.
func (s *side) soleGround(l *leaf, reactive *bough.NodeInfo) *ground {
	if l.soleRival == reactive {
		return &l.ground
	}
	asked, takesOver := s.groundsFor(l, reactive)
	if !asked.sure || l.isUnder(func(n, child *bough.NodeInfo) bool { return n != reactive && hasLaterRival(n, child) }) {
		return nil
	}
	l.soleRival, l.ground = reactive, ground{takesOver.sure, append(slices.Clip(takesOver.claims), claim{l, startingKinds})}
	return &l.ground
}

// ground holds if it is sure, or if one of the claims is true.
type ground struct {
	sure   bool
	claims []claim
}

func (g ground) holds(s *side) bool { return g.sure || s.anyOf(g.claims...) }

// grounds has both for each node of a branch, by its index from the branch's top.
type grounds struct{ asked, takesOver []ground }

func (s *side) groundsFor(l *leaf, reactive *bough.NodeInfo) (asked, takesOver ground) {
	branch := l.node
	for branch.Parent != reactive {
		branch = branch.Parent
	}
	if s.grounds[branch] == nil {
		s.grounds[branch] = s.findGrounds(branch)
	}
	at := l.node.Index - branch.Index
	return s.grounds[branch].asked[at], s.grounds[branch].takesOver[at]
}

func (s *side) findGrounds(branch *bough.NodeInfo) *grounds {
	// Where all actions run long, only the question is in doubt. Where all ask first, only the taking over.
	long, asking := s.rivalry(branch, handover.Polled), s.rivalry(branch, handover.Instant)
	for i := range asking {
		asking[i].Guarded = asking[i].Guarded || asking[i].Role == handover.Instant
	}
	return &grounds{
		asked:     s.tryEachAction(branch, long, askingKinds, func(n *handover.Node) { n.Guarded = true }),
		takesOver: s.tryEachAction(branch, asking, longKinds, func(n *handover.Node) { n.Role = handover.Polled }),
	}
}

// tryEachAction is given some kinds, and the change that they make to an action. The ground
// holds for an action that is of such a kind itself.
func (s *side) tryEachAction(branch *bough.NodeInfo, tree handover.Tree, kinds kindSet, change func(*handover.Node)) []ground {
	leaves := s.leaves[branch.Index:branch.End]
	found := make([]ground, len(leaves))
	inDoubt := false
	for i, sure := range haveRival(tree) {
		found[i] = ground{sure, []claim{{&leaves[i], kinds}}}
		inDoubt = inDoubt || !sure && leaves[i].role == action
	}
	// For one tree an action's own kind is free, and so makes every difference that another's could.
	if !inDoubt || !s.m.compares && len(s.m.pinned) == 0 {
		return found
	}
	for other := range leaves {
		if leaves[other].role != action {
			continue
		}
		before := tree[other+1]
		change(&tree[other+1])
		for i, has := range haveRival(tree) {
			if has && i != other && !found[i].sure {
				found[i].claims = append(found[i].claims, claim{&leaves[other], kinds})
			}
		}
		tree[other+1] = before
	}
	return found
}

// haveRival reports which nodes of a rivalry's branch are chosen over the child after it.
func haveRival(rivalry handover.Tree) (have []bool) {
	for _, rival := range handover.Rivals(rivalry)[1 : len(rivalry)-1] {
		for rival != nil && rival.Reactive != 0 {
			rival = rival.Outer
		}
		have = append(have, rival != nil)
	}
	return have
}

// rivalry is a tree of a branch's reactive parent, the branch, and one later child.
func (s *side) rivalry(branch *bough.NodeInfo, role handover.Role) handover.Tree {
	nodes := s.handoverTree(s.program.Nodes()[branch.Index:branch.End], role)
	for i := range nodes {
		nodes[i].End += 1 - branch.Index
	}
	size := len(nodes) + 2
	parent, later := handover.Node{End: size, Facts: &branch.Parent.Node.Def.Facts}, handover.Node{End: size, Facts: &facts.Node{}}
	return slices.Concat(handover.Tree{parent}, nodes, handover.Tree{later})
}

// handoverTree describes nodes as the compiler would, if all actions had one role and no other hooks.
func (s *side) handoverTree(nodes []*bough.NodeInfo, role handover.Role) (tree handover.Tree) {
	for _, n := range nodes {
		def := n.Node.Def
		described := handover.Node{End: n.End, Facts: &def.Facts, Attrs: n.Node, Concurrent: def.Shape.Concurrent}
		described.Guarded = slices.ContainsFunc(facts.Guards, func(g facts.Guard) bool { return analysis.Given(n.Node, g.Attribute) != "" })
		if s.leaves[n.Index].role == action {
			described.Role = role
		} else if n.Node.IsCondition() {
			described.Role = handover.Condition
		}
		tree = append(tree, described)
	}
	return tree
}
