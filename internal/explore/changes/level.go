package changes

import (
	"cmp"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// Levelled returns the two trees without the actions that only one has, and with the first's
// names and ports on the second's own nodes. All other edits stay, for a search to judge.
// It reports false if there is nothing to level.
func (e Edit) Levelled(isCondition func(*bough.Node) bool) (before, after *bough.Node, changed bool) {
	l := leveller{isCondition: isCondition}
	before, after = l.level(e.before, false), l.level(e.after, true)
	return cmp.Or(before, bough.AlwaysSuccess()), cmp.Or(after, bough.AlwaysSuccess()), l.changed
}

type leveller struct {
	isCondition func(*bough.Node) bool
	changed     bool
}

// isUsers is true of a node that has no code here, and so is known by its name and ports alone.
func (p *place) isUsers() bool { return p.Def == nil && p.Kind != bough.KindSubTree }

// level returns nil if nothing is left of the place.
func (l *leveller) level(p *place, takesTwins bool) *bough.Node {
	if len(p.children) == 0 && p.isUsers() && p.twin == nil && !l.isCondition(p.Node) {
		l.changed = true
		return nil
	}
	var children []*bough.Node
	left := 0
	for _, child := range p.children {
		levelled := l.level(child, takesTwins)
		if levelled != nil {
			children, left = append(children, levelled), left+1
		} else if !closesGaps(p.Node) {
			children = append(children, bough.AlwaysSuccess())
		}
	}
	if left == 0 && len(p.children) > 0 {
		return nil
	}
	n := p.Over(children...)
	if takesTwins && p.twin != nil && p.isUsers() && p.twin.isUsers() {
		l.takeFrom(p.twin.Node, n)
	}
	return n
}

// closesGaps is false for a node that gives each child's position a meaning.
func closesGaps(n *bough.Node) bool {
	known := analysis.Facts(n)
	return known.Flow == facts.InOrder || known.Flow == facts.SideBySide || known.Flow == facts.OwnChoice && known.While != 0
}

func (l *leveller) takeFrom(old, n *bough.Node) {
	isPort := func(attr bough.Attr) bool { return analysis.IsPort(attr.Name) }
	ports := slices.DeleteFunc(slices.Clone(old.Attrs), func(attr bough.Attr) bool { return !isPort(attr) })
	own := slices.DeleteFunc(slices.Clone(n.Attrs), func(attr bough.Attr) bool { return !isPort(attr) })
	l.changed = l.changed || n.ID != old.ID || n.Label() != old.Label() || !slices.Equal(own, ports)
	n.ID, n.Name, n.Attrs = old.ID, old.Name, append(ports, slices.DeleteFunc(slices.Clone(n.Attrs), isPort)...)
	if n.Kind == bough.KindUnknown {
		n.Kind = old.Kind
	}
}
