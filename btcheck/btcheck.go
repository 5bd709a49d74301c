// Package btcheck finds the mistakes in a tree that is built in Go, by the rules of "bough check".
package btcheck

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// Options are what a tree alone does not say. Every field may be left out.
type Options struct {
	// Compile are the options that the tree is compiled with.
	Compile []bough.CompileOption
	// Inputs, unless nil, are all the entries that the program sets.
	Inputs []string
}

// Finding is one mistake.
type Finding struct {
	// Node is the one that is wrong, and Path its place, as in a compiler's error. There is no Node
	// if the tree is too large, holds itself or has a nil child.
	Node *bough.Node
	Path string
	// IsError says that the tree does not compile. Any other finding is a warning.
	IsError bool
	Rule    string
	Message string
}

// String returns "path: warning: message [rule]".
func (f Finding) String() string {
	severity := check.Warning
	if f.IsError {
		severity = check.Error
	}
	text := fmt.Sprintf("%s: %s [%s]", severity, f.Message, f.Rule)
	if f.Path != "" {
		text = f.Path + ": " + text
	}
	return plain.Text(text)
}

// Tree checks a tree and those that it calls. To silence a rule on a node, give it
// With("_description", "nolint:RULE").
func Tree(root *bough.Node, options Options) (findings []Finding) {
	places := places{of: map[*bough.Node]place{}, called: map[*bough.Node]*bough.Node{}}
	var copied *bough.Node
	if fault.OfSize(root) == nil {
		copied = places.copy(root, place{original: root, step: root.Label()})
	}
	if copied == nil || places.hasNil {
		for _, e := range fault.List(bough.Validate(root, options.Compile...)) {
			findings = append(findings, Finding{Path: e.Path, IsError: true, Rule: "load", Message: e.Err.Error()})
		}
		return findings
	}
	for _, f := range check.Node(copied, check.Config{Compile: options.Compile, Inputs: options.Inputs}) {
		findings = append(findings, Finding{places.of[f.Node].original, places.path(f.Node), f.Severity == check.Error, f.Rule, f.Message})
	}
	return findings
}
