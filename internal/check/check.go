// Package check finds the mistakes in a tree without running it: all that keeps
// it from loading, and the shapes that seldom do what was meant. docs/check.md
// lists the rules.
//
// Findings come in order of file and line, each once, less those that their
// nodes silence. A registry may be nil, and need not hold the leaves.
package check

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// Document checks every tree of a file and of those that it includes.
func Document(doc *btxml.Document, registry *btxml.Registry) []Finding {
	c := newChecker(doc, registry)
	c.reportErrors(ruleFile, doc.Warnings)
	trees := doc.Trees
	// The main tree goes first, since checking it covers all that it calls.
	if main, err := doc.Main(); err == nil {
		c.resolve(main)
	}
	for _, tree := range trees {
		if !c.covered[tree] {
			c.resolve(tree)
		}
	}
	return tidy(c.findings, asNamed)
}

// Tree resolves one of a document's trees and checks it, with those that it calls.
// The findings' nodes are those under root, which is as [btxml.Document.Resolve] gives it.
func Tree(doc *btxml.Document, tree *btxml.Tree, registry *btxml.Registry) (root *bough.Node, findings []Finding) {
	c := newChecker(doc, registry)
	c.reportErrors(ruleFile, doc.Warnings)
	root = c.resolve(tree)
	return root, tidy(c.findings, asNamed)
}

// Resolved checks a tree that the caller has resolved, or built in Go, in which
// case doc is nil. What [btxml.Document.Resolve] reported is not repeated.
func Resolved(doc *btxml.Document, root *bough.Node, registry *btxml.Registry) []Finding {
	c := newChecker(doc, registry)
	if err := bough.CheckSize(root); err != nil {
		c.reportErrors(ruleLoad, err)
	} else {
		c.lint(root, distinct(root))
	}
	return tidy(c.findings, asNamed)
}

type checker struct {
	doc      *btxml.Document
	registry *btxml.Registry
	covered  map[*btxml.Tree]bool
	findings []Finding
}

func newChecker(doc *btxml.Document, registry *btxml.Registry) *checker {
	if doc == nil {
		doc = new(btxml.Document)
	}
	return &checker{doc: doc, registry: registry, covered: map[*btxml.Tree]bool{}}
}

func (c *checker) resolve(tree *btxml.Tree) *bough.Node {
	root, err := c.doc.Resolve(tree, c.registry)
	nodes := distinct(root)
	c.reportOnNodes(err, nodes)
	c.covered[tree] = true
	for _, n := range nodes {
		if isCall(n) {
			c.covered[c.doc.Tree(n.ID)] = true
		}
	}
	if root != nil {
		c.lint(root, nodes)
	}
	return root
}

func (c *checker) lint(root *bough.Node, nodes []*bough.Node) {
	c.validate(root)
}

func (c *checker) report(n *bough.Node, r rule, format string, args ...any) {
	if !silences(n, r) {
		c.findings = append(c.findings, Finding{n.Pos, r.severity, r.name, fmt.Sprintf(format, args...), n})
	}
}

// distinct lists a tree's nodes, parents first, and each once however often its subtree is called.
func distinct(root *bough.Node) (nodes []*bough.Node) {
	seen := map[*bough.Node]bool{nil: true}
	var walk func(*bough.Node)
	walk = func(n *bough.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		nodes = append(nodes, n)
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(root)
	return nodes
}

// isCall reports whether n is a SubTree whose tree was found.
func isCall(n *bough.Node) bool {
	return n.Kind == bough.KindSubTree && n.Def != nil && len(n.Children) == 1
}
