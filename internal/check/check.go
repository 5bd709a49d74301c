// Package check finds the mistakes in a tree without running it: all that keeps
// it from loading, and the shapes that seldom do what was meant. docs/check.md
// lists the rules.
//
// Findings come in order of file and line, each once, less those that their
// nodes silence. A registry may be nil, and need not hold the leaves.
package check

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
)

// Tree resolves one of a document's trees and checks it, with those that it calls.
// The findings' nodes are those under root, which is as [btxml.Document.Resolve] gives it.
func Tree(doc *btxml.Document, tree *btxml.Tree, registry *btxml.Registry) (root *bough.Node, findings []Finding) {
	c := newChecker(doc, Config{Registry: registry})
	root = c.check([]*btxml.Tree{tree})[0]
	return root, c.sorted()
}

// Config says how [Paths] reads and checks files.
type Config struct {
	Registry *btxml.Registry
	Libs     []string
	// Main is the ID of the one tree to check; empty for all.
	Main string
	// Inputs are all the entries that the program sets; nil if they are not known.
	Inputs []string
	// Portable also reports all that BehaviorTree.CPP would refuse to load.
	Portable bool

	lib btxml.Option // Libs, read once
}

// checker holds what is learnt of one document, whichever of its trees is being checked.
type checker struct {
	Config
	doc *btxml.Document
	findingSet
	unwritten map[reading]bool // those that have been reported

	// Answers that are worked out once.
	roles          map[string]role
	working        map[*bough.Node]bool     // see markWork
	silent         map[*bough.Node][]string // the rules that each node silences, sorted
	declarations   map[*btxml.Model]*declaration
	nodeLookalikes func() lookalikes
}

func newChecker(doc *btxml.Document, config Config) *checker {
	c := &checker{
		Config: config, doc: doc, unwritten: map[reading]bool{},
		roles: map[string]role{}, working: map[*bough.Node]bool{},
		silent: map[*bough.Node][]string{}, declarations: map[*btxml.Model]*declaration{},
	}
	c.nodeLookalikes = sync.OnceValue(func() lookalikes { return lookalikesOf(c.knownIDs) })
	return c
}

// document checks every tree of a file and of those that it includes.
func (c *checker) document() []Finding {
	main, err := c.doc.Main()
	for _, e := range fault.List(err) {
		// A library needs no main tree, and a palette no tree at all.
		if !errors.Is(e, btxml.ErrNoMain) && (!errors.Is(e, btxml.ErrNoTrees) || len(c.doc.Models) == 0) {
			c.add(ruleLoad.finding(e))
		}
	}
	var trees []*btxml.Tree
	if main != nil {
		trees = append(trees, main)
	}
	if c.Main == "" {
		trees = append(trees, c.doc.Trees...)
	}
	c.check(trees)
	return c.sorted()
}

// check resolves trees together, so that one that many call is checked once, and returns their roots.
func (c *checker) check(trees []*btxml.Tree) []*bough.Node {
	roots, err := c.doc.ResolveAll(trees, c.Registry)
	nodes := distinct(roots)
	c.reportErrors(ruleFile, c.doc.Warnings, nodes)
	c.reportErrors(ruleLoad, err, nodes)
	if c.Portable {
		notes, _ := c.doc.Write(io.Discard)
		c.reportErrors(rulePortable, notes, nodes)
	}
	c.lint(trees, roots, nodes)
	return roots
}

func (c *checker) report(n *bough.Node, r rule, format string, args ...any) {
	if !c.silences(n, r) {
		finding := r.finding(&bough.Error{Pos: n.Pos, Err: fmt.Errorf(format, args...)})
		finding.Node = n
		c.add(finding)
	}
}
