// Package analysis reads a tree without running it: which entries each node uses,
// and what it may return. It knows a node by its facts alone, never by its ID.
package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// Facts returns what is known of a node. Nothing is, of one that nothing defines or
// that has a wrong number of children.
func Facts(n *bough.Node) facts.Node {
	if n.Def == nil || !n.Def.Shape.Fits(len(n.Children)) {
		return facts.Node{}
	}
	return n.Def.Facts
}

// Possible returns what a node's own kind lets it return, whatever its children are.
func Possible(n *bough.Node) facts.Statuses {
	known := Facts(n)
	switch {
	case known.Returns != 0:
		_, copiesEntry := board.ParseKey(known.Ports.Copies, Given(n, known.Ports.Copies))
		return known.Returns &^ when(known.Ports.Copies != "" && !copiesEntry, facts.Failure)
	case known.OnSuccess != 0:
		return decorated(known, facts.Any) | known.Instead | known.CutsShort
	}
	return facts.Any
}

// decorated returns what a decorator makes of the results of its child.
func decorated(known facts.Node, child facts.Statuses) facts.Statuses {
	onSkipped := known.OnSkipped
	if onSkipped == 0 {
		onSkipped = facts.Skipped
	}
	return child&facts.Running |
		when(child.Has(facts.Success), known.OnSuccess) |
		when(child.Has(facts.Failure), known.OnFailure) |
		when(child.Has(facts.Skipped), onSkipped)
}

func when(holds bool, set facts.Statuses) facts.Statuses {
	if holds {
		return set
	}
	return 0
}

// IsPort is false for guards and editors' metadata.
func IsPort(attribute string) bool { return !strings.HasPrefix(attribute, "_") }

// Mention names a node in a message about another, with its line if its label would not find it.
func Mention(n *bough.Node) string {
	if n.Name == "" && n.Kind != bough.KindSubTree && len(n.Children) > 0 && n.Pos.Line > 0 {
		return fmt.Sprintf("the %s on line %d", n.ID, n.Pos.Line)
	}
	return n.Label()
}

// Given returns an attribute, or "" if it is absent or blank.
func Given(n *bough.Node, attribute string) string {
	value, _ := n.Attr(attribute)
	return strings.TrimSpace(value)
}

// Constant returns an attribute's value or its port's default, unless that comes from the blackboard.
func Constant[T any](n *bough.Node, attribute string) (value T, ok bool) {
	text := Given(n, attribute)
	if text == "" {
		text = declared(n, attribute).Default
	}
	if _, isKey := board.ParseKey(attribute, text); isKey || text == "" {
		return value, false
	}
	value, err := board.CodecOf[T]().Decode(board.Literal(text))
	return value, err == nil
}

// Is reports whether an attribute is sure to have the given value.
func Is[T comparable](n *bough.Node, attribute string, want T) bool {
	value, ok := Constant[T](n, attribute)
	return ok && value == want
}

// declared returns the port of that name that a node's code declares, or else the zero Port.
func declared(n *bough.Node, name string) bough.Port {
	if n.Def != nil {
		if i := slices.IndexFunc(n.Def.Ports, func(p bough.Port) bool { return p.Name == name }); i >= 0 {
			return n.Def.Ports[i]
		}
	}
	return bough.Port{}
}
