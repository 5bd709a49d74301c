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

	cause  error
	strict bool
}

// Fails reports whether the finding fails its file.
func (f Finding) Fails() bool { return f.Severity == Error || f.strict }

// String returns "file:line: severity: message [rule]" on one line, safe for a terminal.
func (f Finding) String() string {
	return plain.Text(fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Severity, f.Message, f.Rule))
}

// findingSet collects findings, each once.
type findingSet struct {
	list []Finding
	seen map[Finding]bool
}

func (s *findingSet) add(f Finding) { s.addAs(f, f.Pos.File) }

// addAs is add for a file that other findings may know by another path.
func (s *findingSet) addAs(f Finding, file string) {
	key := f
	key.Pos.File, key.cause, key.strict = file, nil, false
	if f.Pos != (bough.Pos{}) {
		key.Node = nil // each reading of a file makes it anew
	}
	if s.seen == nil {
		s.seen = map[Finding]bool{}
	}
	if !s.seen[key] {
		s.seen[key] = true
		s.list = append(s.list, f)
	}
}

func (s *findingSet) sorted() []Finding {
	slices.SortStableFunc(s.list, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return s.list
}
