package facts

// Halted returns those of its children that a node may halt of its own accord, as they run.
// It returns none for a node that is not known.
func Halted[Child any](n Node, children []Child) []Child {
	switch {
	case n.CutsShort != 0, n.Reactive && n.Flow == OwnChoice:
		return children
	case n.Reactive:
		return children[min(1, len(children)):] // nothing comes before the first
	}
	return nil
}
