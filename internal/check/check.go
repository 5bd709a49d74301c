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
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/nav2"
)

// Tree resolves one of a document's trees and checks it, with those that it calls.
// The findings' nodes are those under root, which is as [btxml.Document.Resolve] gives it.
func Tree(doc *btxml.Document, tree *btxml.Tree, config Config) (root *bough.Node, findings []Finding) {
	c := newChecker(doc, config)
	root = c.check([]*btxml.Tree{tree})[0]
	return root, c.sorted()
}

// Node checks a tree that no file holds, such as one built in Go. It must be within the
// limits of size, and each node but a subtree's root must have one parent.
func Node(root *bough.Node, config Config) []Finding {
	c := newChecker(new(btxml.Document), config)
	c.builtInGo = true
	roots := []*bough.Node{root}
	nodes := analysis.Nodes(root)
	c.lint([]*btxml.Tree{{}}, roots, nodes)
	return c.sorted()
}

// Config says how trees are read and checked.
type Config struct {
	Registry *btxml.Registry
	// Settings has no Tree. Its Main is the ID of the one tree to check; empty for all.
	load.Settings
	// Compile gives the enums and functions that Settings cannot.
	Compile []bough.CompileOption
	// Inputs are all the entries that the program sets; nil if they are not known.
	Inputs []string
	// Complete says that the models declare every node, and are right.
	Complete bool
	// Portable also reports all that BehaviorTree.CPP would refuse to load.
	Portable bool
	// Strict makes a warning fail its file.
	Strict bool

	// libLookalikes are those of the lib folders' models, which many documents share. It may be nil.
	libLookalikes func() lookalikes
}

// forVersion4 reports whether the files must load in BehaviorTree.CPP 4.
func (c Config) forVersion4() bool { return c.Portable && !c.forVersion3() }

func (c Config) forVersion3() bool { return c.Portable && c.Nav2 != 0 && c.Nav2 < nav2.Jazzy }

// checker holds what is learnt of one document, whichever of its trees is being checked.
type checker struct {
	Config
	doc       *btxml.Document
	builtInGo bool // so nothing will define the nodes that have no Def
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
	c.nodeLookalikes = sync.OnceValue(func() lookalikes { return lookalikesOf(c.ownIDs) })
	if c.libLookalikes == nil {
		c.libLookalikes = lookalikesOfModels(doc)
	}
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
	nodes := analysis.Nodes(roots...)
	c.reportErrors(ruleFile, c.doc.Warnings, nodes)
	c.reportErrors(ruleLoad, err, nodes)
	c.checkPortability(nodes)
	c.lint(trees, roots, nodes)
	return roots
}

// surely makes a rule that rests on a model an error, if the models are said to be right.
func (c *checker) surely(r rule) rule {
	if c.Complete {
		r.severity = Error
	}
	return r
}

func (c *checker) report(n *bough.Node, r rule, format string, args ...any) {
	if !c.silences(n, r) {
		finding := r.finding(&bough.Error{Pos: n.Pos, Err: fmt.Errorf(format, args...)})
		finding.Node = n
		c.add(finding)
	}
}
