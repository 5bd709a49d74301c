package check

import (
	"errors"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// checkPortability reports what the text of the files holds that BehaviorTree.CPP does not take.
func (c *checker) checkPortability(nodes []*bough.Node) {
	switch {
	case c.forVersion3():
		for _, tree := range c.doc.Trees {
			if !c.doc.IsVersion3(tree.Pos.File) {
				err := fmt.Errorf("the tree %q is in version 4, and Nav2 %s builds on BehaviorTree.CPP 3", tree.ID, c.Nav2)
				c.add(rulePortable.finding(&bough.Error{Pos: tree.Pos, Err: err}))
			}
		}
		for _, n := range nodes {
			if name := extensionOf(n); name != "" {
				c.report(n, rulePortable, "%s is an extension, which BehaviorTree.CPP does not have", name)
			}
		}
	case c.forVersion4():
		var refused, ignored bough.Errors
		for _, note := range c.doc.Portability() {
			if errors.Is(note, btxml.ErrIgnored) {
				ignored = append(ignored, note)
			} else {
				refused = append(refused, note)
			}
		}
		c.reportErrors(rulePortable, refused, nodes)
		c.reportErrors(rule{rulePortable.name, Warning}, ignored, nodes)
	}
}

// extensionOf returns the node's ID or one of its attributes, if only bough has that.
func extensionOf(n *bough.Node) string {
	if n.Def == nil || !n.Def.Builtin {
		return ""
	}
	if n.Def.Extension {
		return n.ID
	}
	ports := analysis.Facts(n).Ports
	for _, name := range []string{"recheck_guards", ports.SuccessPolicy, ports.FailurePolicy} {
		if analysis.Given(n, name) != "" {
			return name
		}
	}
	return ""
}

// checkPeerLiterals holds the literals of a node that bough has to BehaviorTree.CPP's stricter reading.
func (l *linter) checkPeerLiterals(n *bough.Node) {
	if !l.forVersion4() || n.Def == nil {
		return
	}
	for _, attr := range n.Attrs {
		_, typ := l.portOf(n, attr.Name)
		if attr.Name == facts.Autoremap && n.Kind == bough.KindSubTree {
			typ = boolType
		} else if isPeerKey(attr.Value) {
			continue
		}
		if attr.Name == "queue" && typ != "" {
			typ = "vector<" + peerType(n, "value") + ">" // it takes any entry, and a literal of its items
		}
		if typ.judge(attr.Value) == refused {
			l.report(n, rulePortable, "BehaviorTree.CPP refuses %s=%q, which is not %s as it spells one", attr.Name, attr.Value, typ.article())
		}
	}
}

// isPeerKey reports whether BehaviorTree.CPP takes a value for an entry's name as it loads a file.
func isPeerKey(value string) bool {
	return len(value) >= len("{k}") && value[0] == '{' && value[len(value)-1] == '}'
}
