// Package nav2 has the control nodes and decorators of ROS 2's Nav2 that need no
// robot, so that its trees run unchanged.
package nav2

import "github.com/bough/bough"

// Nodes returns one of each node, for a btxml.Registry.
func Nodes() []*bough.Node {
	return []*bough.Node{
		pipelineNode, nonblockingNode, persistentNode, recoveryNode, roundRobinNode, rateNode, singleTriggerNode,
	}
}

var (
	someChildren = bough.Shape{Min: 1, Max: -1}
	sideBySide   = bough.Shape{Min: 1, Max: -1, Concurrent: true}
)
