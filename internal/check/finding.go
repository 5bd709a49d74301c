package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// Severity says how sure and how grave a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the tree does not load
	Warning Severity = "warning" // it loads, and likely does not do what was meant
)

// Finding is one mistake in a tree.
type Finding struct {
	Pos      bough.Pos
	Severity Severity
	Rule     string
	Message  string      // what will go wrong, and the cure
	Node     *bough.Node // nil if the mistake is no one node's
}

// String returns "file:line: severity: message [rule]" on one line, safe for a terminal.
func (f Finding) String() string {
	return plain.Text(fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Severity, f.Message, f.Rule))
}

// tidy puts findings in order of file and line, and drops repeats. Files that
// identify gives the same name are one.
func tidy(findings []Finding, identify func(file string) string) []Finding {
	seen := make(map[Finding]bool, len(findings))
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		if f.Pos.Line > 0 { // each resolving of a tree makes new nodes
			f.Node = nil
		}
		f.Pos.File = identify(f.Pos.File)
		repeat := seen[f]
		seen[f] = true
		return repeat
	})
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return findings
}

func asNamed(file string) string { return file }
