// Package release fits a tree to a release of Nav2. Of the nodes that bough has, only
// RoundRobin behaves differently: up to Kilted it always wraps around.
package release

import (
	"errors"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/nav2"
)

// The node whose behaviour depends on the release, and the port that it gained in Lyrical.
const (
	RoundRobin = "RoundRobin"
	WrapAround = "wrap_around"
)

var roundRobin = nav2.RoundRobin(false).Def

// InDoubt reports whether a node is a RoundRobin of which nothing says whether it wraps
// around. It runs as in the newest release. No node is in doubt once it is fitted.
func InDoubt(n *bough.Node) bool {
	_, given := n.Attr(WrapAround)
	isRoundRobin := n.Def == roundRobin || n.Def == nil && n.ID == RoundRobin
	return isRoundRobin && !given
}

// AlwaysWraps reports whether a release is known to be one whose RoundRobin has no port.
func AlwaysWraps(release nav2.Release) bool { return release != 0 && release < nav2.Lyrical }

// Settle returns a node that is in doubt as a release runs it, and any other as it is.
func Settle(n *bough.Node, release nav2.Release) *bough.Node {
	switch {
	case release == 0 || !InDoubt(n):
		return n
	case AlwaysWraps(release):
		return n.With(WrapAround, "true")
	}
	return n.With(WrapAround, "false")
}

// Fit returns a copy of a tree with each node settled.
func Fit(root *bough.Node, release nav2.Release) *bough.Node {
	return root.Rewrite(func(n *bough.Node) *bough.Node { return Settle(n, release) })
}

// ErrDoubt says what is wrong with a node that is in doubt.
var ErrDoubt = errors.New(`RoundRobin wraps around up to Nav2's Kilted release, and not in the newest, which a run takes; ` +
	`name yours with --nav2, or with "nav2:" in bough.yaml`)

// Doubts returns a warning for each node of a tree that is in doubt.
func Doubts(root *bough.Node) (warnings bough.Errors) {
	for _, n := range analysis.Nodes(root) {
		if InDoubt(n) {
			warnings = append(warnings, &bough.Error{Pos: n.Pos, Err: ErrDoubt})
		}
	}
	return slices.CompactFunc(warnings, func(a, b *bough.Error) bool { return a.Pos == b.Pos })
}
