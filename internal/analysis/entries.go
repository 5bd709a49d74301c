package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// Use is one way in which a node uses a blackboard entry.
type Use struct {
	Key    string // as the node spells it, with any "@"
	Access Access
	// Port is where the key stands. For an attribute that the node's code does not declare, it has only a name.
	Port bough.Port
	// ByName says that the key has no braces, so that the port's type may be that of the name.
	ByName bool
	// InScript says that the key is a name in a script. One that is only read may be an enum.
	InScript bool
	// Inert says that the script assigns this entry alone, and that its result counts for nothing.
	Inert bool
}

// Access is what a node does with an entry.
type Access uint8

const (
	// Reads needs the entry's value.
	Reads Access = iota + 1
	// Tests asks whether it is set.
	Tests
	// Writes sets it, whether it was set or not.
	Writes
	// Assigns is a script's "=" or "+=", which needs it to be there.
	Assigns
	// ReadsAndWrites is a port of both directions.
	ReadsAndWrites
	// Unsets leaves it without a value.
	Unsets
	// ReadsName takes from it the name of another entry, which the node changes.
	ReadsName
	// ReadsScript takes a script from it, which must be a SubTree's literal.
	ReadsScript
	// Passes gives it to a port whose direction is not declared.
	Passes
	// Mentions is plain text on a user's node, which may take it for an entry's name.
	Mentions
)

// Entries lists the entries that a node's own ports and scripts use. It leaves out
// those that a SubTree connects: the nodes beneath it lead to them.
func Entries(n *bough.Node) (uses []Use) {
	if n.Def != nil {
		for _, port := range n.Def.Ports {
			uses = append(uses, PortEntries(n, port, Given(n, port.Name))...)
		}
	}
	isCall := n.Kind == bough.KindSubTree && len(n.Children) > 0
	for _, attr := range n.Attrs {
		switch {
		case declared(n, attr.Name).Name != "":
		case n.IsScript(attr.Name):
			uses = append(uses, ScriptEntries(n, attr.Name, attr.Value)...)
		case IsPort(attr.Name) && !isCall:
			uses = append(uses, PortEntries(n, bough.Port{Name: attr.Name}, attr.Value)...)
		}
	}
	return uses
}

// PortEntries lists the entries that a node uses through a port that is set to value.
func PortEntries(n *bough.Node, port bough.Port, value string) []Use {
	value = cmp.Or(strings.TrimSpace(value), port.Default)
	key, isKey := board.ParseKey(port.Name, value)
	switch {
	case isKey:
		return []Use{{Key: key, Access: accessByKey(n, port), Port: port}}
	case port.Script:
		return ScriptEntries(n, port.Name, value)
	}
	if access := accessByName(n, port); access != 0 && value != "" {
		return []Use{{Key: value, Access: access, Port: port, ByName: true}}
	}
	return nil
}

// accessByKey is for a port that is set to "{key}".
func accessByKey(n *bough.Node, port bough.Port) Access {
	parts := Facts(n).Ports
	switch {
	case port.Script:
		return ReadsScript
	case port.Name == parts.Sets, port.Name == parts.Unsets:
		return ReadsName
	case port.Direction == bough.Input:
		return Reads
	case port.Direction == bough.Output:
		return Writes
	case port.Direction == bough.InputOutput:
		return ReadsAndWrites
	}
	return Passes
}

// accessByName is for a port that is set to plain text. It returns 0 if that is no entry's name.
func accessByName(n *bough.Node, port bough.Port) Access {
	known := Facts(n)
	switch {
	case port.Name == known.Ports.Watches:
		return Reads
	case port.Name == known.Ports.Sets, port.Direction == bough.Output:
		return Writes
	case port.Name == known.Ports.Unsets:
		return Unsets
	case !known.Known():
		return Mentions
	}
	return 0
}

// ScriptEntries lists the entries that a node uses when the attribute holds that
// script. One that does not parse uses none: loading reports it.
func ScriptEntries(n *bough.Node, attribute, source string) (uses []Use) {
	found, _ := script.Inspect(source)
	forEffect := slices.Contains(facts.Hooks, attribute) || attribute == Facts(n).Ports.Effect
	add := func(key string, access Access) {
		inert := forEffect && len(found.Assigns) == 1 && found.Assigns[0] == key
		uses = append(uses, Use{Key: key, Access: access, Port: bough.Port{Name: attribute}, InScript: true, Inert: inert})
	}
	for _, key := range found.Reads {
		add(key, Reads)
	}
	for _, key := range found.Tested {
		add(key, Tests)
	}
	created := map[string]bool{}
	for _, key := range found.Creates {
		created[key] = true
	}
	for _, key := range found.Assigns {
		if created[key] {
			add(key, Writes)
		} else {
			add(key, Assigns)
		}
	}
	return uses
}

// Key returns the entry that a port of a user's node refers to, if any: by its
// value, by its default, or for an output by a name without braces.
func Key(n *bough.Node, port bough.Port, value string) (key string, ok bool) {
	for _, use := range PortEntries(n, port, value) {
		if use.Access != Mentions && !use.InScript {
			return use.Key, true
		}
	}
	return "", false
}
