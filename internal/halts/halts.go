// Package halts knows which nodes interrupt their children, for tools that read a tree and do not run it.
package halts

// Children returns those of its children that a node of the given ID may halt as they run.
func Children[N any](id string, children []N) []N {
	switch id {
	case "ReactiveSequence", "ReactiveFallback", "WhileDoElse":
		return children[min(1, len(children)):]
	case "Timeout", "Parallel", "PipelineSequence", "NonblockingSequence", "Switch2", "Switch3", "Switch4", "Switch5", "Switch6":
		return children
	}
	return nil
}
