package bough

import (
	"github.com/bough/bough/internal/analysis/facts"
)

// Inverter swaps its child's success and failure.
func Inverter(child *Node) *Node { return inverterDef.New(child) }

// ForceSuccess succeeds whether its child succeeds or fails.
func ForceSuccess(child *Node) *Node { return forceSuccessDef.New(child) }

// ForceFailure fails whether its child succeeds or fails.
func ForceFailure(child *Node) *Node { return forceFailureDef.New(child) }

// AlwaysSuccess is a leaf that succeeds.
func AlwaysSuccess() *Node { return alwaysSuccessDef.New() }

// AlwaysFailure is a leaf that fails.
func AlwaysFailure() *Node { return alwaysFailureDef.New() }

var (
	inverterDef = builtinLowered("Inverter", KindDecorator, oneChild, mapping{Failure, Success}, facts.Node{
		OnSuccess: facts.Failure, OnFailure: facts.Success, Restates: true,
	})
	forceSuccessDef = builtinLowered("ForceSuccess", KindDecorator, oneChild, mapping{Success, Success}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Success,
	})
	forceFailureDef = builtinLowered("ForceFailure", KindDecorator, oneChild, mapping{Failure, Failure}, facts.Node{
		OnSuccess: facts.Failure, OnFailure: facts.Failure,
	})
	alwaysSuccessDef = builtinLowered("AlwaysSuccess", KindAction, Shape{}, always(Success), facts.Node{Returns: facts.Success})
	alwaysFailureDef = builtinLowered("AlwaysFailure", KindAction, Shape{}, always(Failure), facts.Node{Returns: facts.Failure})
)

// mapping gives the status to return for each way in which the child may finish.
type mapping struct{ onSuccess, onFailure Status }

func (m mapping) lower(l *lowering, n *node, out exits) label {
	out[Success], out[Failure] = out[m.onSuccess], out[m.onFailure]
	return l.start(n.Children[0], out)
}

type always Status

func (a always) lower(_ *lowering, _ *node, out exits) label { return out[a] }
