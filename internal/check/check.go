// Package check finds the mistakes in a tree without running it: all that keeps
// it from loading, and the shapes that seldom do what was meant. docs/check.md
// lists the rules.
//
// Findings come in order of file and line, each once, less those that their
// nodes silence. A registry may be nil, and need not hold the leaves.
package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/script"
)

// Document checks every tree of a file and of those that it includes.
func Document(doc *btxml.Document, registry *btxml.Registry) []Finding {
	return newChecker(doc, Config{Registry: registry}).document()
}

// Tree resolves one of a document's trees and checks it, with those that it calls.
// The findings' nodes are those under root, which is as [btxml.Document.Resolve] gives it.
func Tree(doc *btxml.Document, tree *btxml.Tree, registry *btxml.Registry) (root *bough.Node, findings []Finding) {
	c := newChecker(doc, Config{Registry: registry})
	c.reportErrors(ruleFile, doc.Warnings, nil)
	r := c.resolve(tree)
	c.lint(r)
	return r.root, c.sorted()
}

// Resolved checks a tree that the caller has resolved, or built in Go, in which
// case doc is nil. What [btxml.Document.Resolve] reported is not repeated.
func Resolved(doc *btxml.Document, root *bough.Node, registry *btxml.Registry) []Finding {
	c := newChecker(doc, Config{Registry: registry})
	if err := bough.CheckSize(root); err != nil {
		return ruleLoad.findings(err)
	}
	c.lint(resolved{root: root, nodes: distinct(root)})
	return c.sorted()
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
}

// checker holds what is learnt of one document, whichever of its trees is being checked.
type checker struct {
	Config
	doc *btxml.Document
	findingSet
	unwritten map[reading]bool // those that have been reported

	// Answers that are worked out once.
	scripts        map[string]script.Uses
	roles          map[string]role
	declarations   map[*btxml.Model]*declaration
	nodeLookalikes func() lookalikes
}

func newChecker(doc *btxml.Document, config Config) *checker {
	c := &checker{
		Config: config, doc: cmp.Or(doc, new(btxml.Document)), unwritten: map[reading]bool{},
		scripts: map[string]script.Uses{}, roles: map[string]role{},
		declarations: map[*btxml.Model]*declaration{},
	}
	c.nodeLookalikes = sync.OnceValue(func() lookalikes { return lookalikesOf(c.knownIDs) })
	return c
}

// document checks the trees that no other calls, and with them the rest, as they are called.
func (c *checker) document() []Finding {
	c.reportErrors(ruleFile, c.doc.Warnings, nil)
	var noted []*bough.Node // those on the lines of the notes
	var notes bough.Errors
	if c.Portable {
		notes, _ = c.doc.Write(io.Discard)
	}
	pending := map[bough.Pos]bool{}
	for _, note := range notes {
		pending[note.Pos] = true
	}
	for r := range c.tops {
		c.lint(r)
		found := slices.DeleteFunc(r.nodes, func(n *bough.Node) bool { return !pending[n.Pos] })
		for _, n := range found {
			noted, pending[n.Pos] = append(noted, n), false
		}
	}
	c.reportErrors(rulePortable, notes, noted)
	return c.sorted()
}

// tops yields the trees that no other calls. It holds one at a time, since each has a copy of all that it calls.
func (c *checker) tops(yield func(resolved) bool) {
	var candidates []*btxml.Tree
	var last resolved
	done, called := map[*btxml.Tree]bool{}, map[*btxml.Tree]bool{}
	for _, tree := range c.trees() {
		if done[tree] || called[tree] {
			continue
		}
		last, candidates, done[tree] = c.resolve(tree), append(candidates, tree), true
		for _, n := range last.nodes {
			if isCall(n) {
				called[c.doc.Tree(n.ID)] = true
			}
		}
	}
	for _, tree := range slices.Backward(candidates) {
		if called[tree] {
			continue
		}
		if last.tree != tree {
			last = c.resolve(tree)
		}
		if !yield(last) {
			return
		}
	}
}

// trees lists the trees to check. The main one leads, since it is likely to call the others.
func (c *checker) trees() (trees []*btxml.Tree) {
	main, err := c.doc.Main()
	if err == nil {
		trees = append(trees, main)
	}
	for _, e := range listed(err) {
		// A library needs no main tree, and a palette no tree at all.
		text := e.Err.Error()
		if !strings.HasPrefix(text, "no main_tree_to_execute") && (!strings.HasPrefix(text, noTree) || len(c.doc.Models) == 0) {
			c.add(ruleLoad.finding(e))
		}
	}
	if c.Main == "" {
		trees = append(trees, c.doc.Trees...)
	}
	return trees
}

// The beginnings of errors from btxml.
const noTree, unknownTree = "the file has no", "unknown tree"

// resolved is a tree with its distinct nodes. The root is nil if it could not be resolved.
type resolved struct {
	tree  *btxml.Tree // nil if it is not known
	root  *bough.Node
	nodes []*bough.Node
}

func (c *checker) resolve(tree *btxml.Tree) resolved {
	root, err := c.doc.Resolve(tree, c.Registry)
	r := resolved{tree, root, distinct(root)}
	c.reportErrors(ruleLoad, err, r.nodes)
	return r
}

func (c *checker) report(n *bough.Node, r rule, format string, args ...any) {
	if !silences(n, r) {
		c.add(Finding{n.Pos, r.severity, r.name, fmt.Sprintf(format, args...), n})
	}
}
