// Package nav2 has the control nodes and decorators of ROS 2's Nav2 that need no
// robot, so that its trees run unchanged.
package nav2

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// Nodes returns one of each node, for a btxml.Registry.
func Nodes() []*bough.Node {
	return []*bough.Node{
		pipelineNode, nonblockingNode, persistentNode, recoveryNode, roundRobinNode, rateNode, singleTriggerNode, pauseNode,
	}
}

// known gives a node the facts that tools read in place of its code.
func known(n *bough.Node, about facts.Node) *bough.Node {
	n.Def.Facts = about
	return n
}

var (
	someChildren = bough.Shape{Min: 1, Max: -1}
	sideBySide   = bough.Shape{Min: 1, Max: -1, Concurrent: true}
)
