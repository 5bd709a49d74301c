package explore

import "slices"

// Scope is what the search took the world to be, beyond what it was told.
type Scope struct {
	// HostWrites lists the entries that the host was taken to write.
	HostWrites []string
	// HostLeaves lists those that the tree reads, and that it was taken not to write.
	HostLeaves []string
	// Derived holds the domains that were worked out from the trees.
	Derived map[string][]any
	// Clearable lists the entries in which the engine may clear what a failure left.
	Clearable []string
	// Unknown lists the IDs of the control nodes that were let do anything.
	Unknown []string
}

func (m *machine) scope() Scope {
	return Scope{m.host.keys(), m.leftToTheTree(), m.derived, m.clearable(), m.unknownControls(1)}
}

func (m *machine) clearable() (names []string) {
	for _, s := range m.sides {
		for _, l := range s.leftovers {
			names = append(names, l.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// leftToTheTree lists the root entries that the tree reads, and that the host is taken not to write though no flag says so.
func (m *machine) leftToTheTree() (keys []string) {
	for _, s := range m.sides {
		for _, u := range s.uses.list {
			_, ranged := m.domains[u.name]
			_, given := m.Blackboard[u.name]
			if u.subtree == nil && u.reader != nil && u.matters && !given && (u.output != nil || !ranged) {
				keys = append(keys, u.name)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// unknownControls returns the IDs of those that have at least so many children.
func (m *machine) unknownControls(children int) (ids []string) {
	for _, s := range m.sides {
		for _, l := range s.leaves {
			if l.role == unknownControl && len(l.node.Children) >= children && !slices.Contains(ids, l.node.Node.ID) {
				ids = append(ids, l.node.Node.ID)
			}
		}
	}
	return ids
}
