package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/internal/plain"
)

// version3Nodes gives what took the place of nodes that a version 4 file cannot have.
var version3Nodes = map[string]string{
	"SequenceStar": "SequenceWithMemory", "SubTreePlus": "SubTree", "ParallelNode": "Parallel", "RetryUntilSuccesful": "RetryUntilSuccessful",
	"BlackboardCheckInt": "Precondition", "BlackboardCheckDouble": "Precondition",
	"BlackboardCheckString": "Precondition", "BlackboardCheckBool": "Precondition",
}

// tags are the elements that give a node's ID in an attribute.
var tags = lookalikesOf(slices.Values([]string{"Action", "Condition", "Control", "Decorator", "SubTree"}))

// ownIDs yields the IDs of the nodes that are registered, or declared outside the lib folders.
func (c *checker) ownIDs(yield func(string) bool) {
	for id := range c.Registry.IDs() {
		if !yield(id) {
			return
		}
	}
	for _, model := range c.doc.Models {
		if model.Kind != bough.KindSubTree && !yield(model.ID) {
			return
		}
	}
}

func lookalikesOfModels(doc *btxml.Document) func() lookalikes {
	return sync.OnceValue(func() lookalikes { return lookalikesOf(doc.ModelIDs()) })
}

// meantNode returns the known node that n's ID is likely a slip for, or "", and whether that is beyond doubt.
func (c *checker) meantNode(n *bough.Node) (meant string, sure bool) {
	isParent := len(n.Children) > 0
	meant = cmp.Or(c.nodeLookalikes().meant(n.ID), c.libLookalikes().meant(n.ID))
	sure = c.Registry.Lookup(meant) != nil && (isParent || len(meant) >= distinctive)
	if meant == "" && isParent && len(n.ID) >= distinctive {
		// There are few control nodes, and their names are long, so two slips still tell.
		if nearest := plain.Nearest(n.ID, c.Registry.IDs()); twoSlipsApart(n.ID, nearest) {
			meant = nearest
		}
	}
	if meant == "" || c.takesChildren(meant) != isParent {
		return "", false
	}
	return meant, sure
}

// distinctive is the length from which a name is unlikely to be near another by chance.
const distinctive = 8

func (c *checker) takesChildren(id string) bool {
	if def := c.Registry.Lookup(id); def != nil {
		return def.Shape.Max != 0
	}
	kind := c.doc.Model(id).Kind
	return kind == bough.KindControl || kind == bough.KindDecorator
}

// checkID looks at a node that nothing defines or declares. That is normal,
// since the program registers its own, unless it looks like something else.
func (l *linter) checkID(n *bough.Node) {
	if l.builtInGo && n.Def == nil {
		l.report(n, ruleLoad, "unknown node %q%s", n.ID, plain.Hint(n.ID, l.Registry.IDs()))
		return
	}
	if n.Kind == bough.KindSubTree || l.doc.Model(n.ID) != nil {
		return
	}
	if n.Def != nil {
		if l.Complete && l.Portable && l.Nav2 == 0 && !n.Def.Builtin {
			l.report(n, rulePortable, "%s is Nav2's, and no model declares it; add Nav2's palette as a lib, or name the release", n.ID)
		}
		return
	}
	undeclared := l.surely(ruleUnknownNode)
	switch meant, sure := l.meantNode(n); {
	case version3Nodes[n.ID] != "":
		l.report(n, ruleLoad, "version 4 has no %s; use %s", n.ID, version3Nodes[n.ID])
	case analysis.Given(n, "ID") != "" && tags.meant(n.ID) != "":
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, tags.meant(n.ID))
	case sure:
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, meant)
	case meant != "":
		l.report(n, undeclared, "nothing declares %q, so the tree will not load unless your program registers it; did you mean %q?", n.ID, meant)
	case len(n.Children) == 0 && n.Kind == bough.KindUnknown && l.doc.Tree(n.ID) != nil && !l.called[n.ID] && n.ID != l.top:
		l.report(n, undeclared, "%q is a tree, so this will not load unless your program has such a node too; to call the tree, write <SubTree ID=%[1]q/>", n.ID)
	case l.Complete && !isPlaceholder(n):
		l.undeclared++
		hint := ""
		if l.undeclared <= mostHints {
			hint = cmp.Or(plain.Hint(n.ID, l.doc.ModelIDs()), plain.Hint(n.ID, l.Registry.IDs()))
		}
		l.report(n, undeclared, "no model declares %q%s", n.ID, hint)
	}
}

// mostHints bounds the searches for a near spelling, each of which reads every name.
const mostHints = 100

// isPlaceholder reports whether a node stands where loading has reported a fault.
func isPlaceholder(n *bough.Node) bool { return n.ID == "BehaviorTree" || n.ID == n.Kind.String() }

// checkRelease finds a RoundRobin that means different things in different releases.
func (l *linter) checkRelease(n *bough.Node) {
	if release.InDoubt(n) {
		l.report(n, ruleRelease, "%w", release.ErrDoubt)
	}
}

// checkChildren holds a user's node to the kind that its tag or its model gives it.
func (l *linter) checkChildren(n *bough.Node) {
	if n.Def != nil {
		return
	}
	kind := n.Kind
	if model := l.doc.Model(n.ID); model != nil && l.Complete && kind != bough.KindSubTree {
		kind = cmp.Or(model.Kind, kind) // the tag may be the one that is wrong
	}
	shape, isKnown := shapes[kind]
	if isKnown && !shape.Fits(len(n.Children)) && n.ID != "BehaviorTree" { // an empty tree is reported already
		l.report(n, ruleLoad, "the %s %s takes %s, not %d", strings.ToLower(kind.String()), n.ID, shape, len(n.Children))
	}
}

// shapes says how many children a node of each kind takes.
var shapes = map[bough.Kind]bough.Shape{
	bough.KindAction:    {},
	bough.KindCondition: {},
	bough.KindDecorator: {Min: 1, Max: 1},
	bough.KindControl:   {Min: 1, Max: -1},
}
