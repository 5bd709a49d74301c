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
// It is told what stands in for unknown control nodes, and reports false if there is nothing to level.
func (e Edit) Levelled(isCondition func(*bough.Node) bool, standIns map[string]string) (before, after *bough.Node, changed bool) {
	l := leveller{isCondition: isCondition, standIns: standIns}
	before, after = l.level(e.before, false), l.level(e.after, true)
	return cmp.Or(before, bough.AlwaysSuccess()), cmp.Or(after, bough.AlwaysSuccess()), l.changed
}

type leveller struct {
	isCondition func(*bough.Node) bool
	standIns    map[string]string
	changed     bool
}

// isUsers is true of a node that has no code here, and so is known by its name and ports alone.
func (p *place) isUsers() bool { return p.Def == nil && p.Kind != bough.KindSubTree }

// level returns nil if nothing is left of the place.
func (l *leveller) level(p *place, takesTwins bool) *bough.Node {
	if len(p.children) == 0 && p.isUsers() && p.twin == nil && !l.isCondition(p.Node) {
		l.changed = true
		return p.withScriptsAlone()
	}
	var children []*bough.Node
	left := 0
	for _, child := range p.children {
		levelled := l.level(child, takesTwins)
		if levelled != nil {
			children, left = append(children, levelled), left+1
		} else if !closesGaps(p.Node) {
			children = append(children, child.gap())
		}
	}
	if left == 0 && len(p.children) > 0 && !p.staysWhenEmpty() {
		return nil
	}
	if len(children) == 0 && len(p.children) > 0 {
		children = append(children, p.children[0].gap())
	}
	n := p.Over(children...)
	if takesTwins && p.twin != nil && p.isUsers() && p.twin.isUsers() && l.standIns[p.ID]+l.standIns[p.twin.ID] == "" {
		l.takeFrom(p.twin.Node, n)
	}
	return n
}

// passing returns the result of the place after which the tree goes on as it would without it.
func (p *place) passing() facts.Statuses {
	if p.parent == nil {
		return facts.Success
	}
	known, wanted := analysis.Facts(p.parent.Node), p.parent.passing()
	switch {
	case known.Flow == facts.InOrder && !p.parent.holdsOnly(p):
		return known.While
	case known.Flow == facts.InOrder || p.parent.Kind == bough.KindSubTree:
		return wanted
	case known.OnSuccess&wanted == 0 && known.OnFailure&wanted != 0:
		return facts.Failure
	case known.Flow == facts.OwnChoice && known.While != 0:
		return known.While
	}
	return facts.Success
}

func (p *place) holdsOnly(child *place) bool { return len(p.children) == 1 && p.children[0] == child }

// gap returns a leaf that stands for a place that is gone.
func (p *place) gap() *bough.Node {
	if p.passing() == facts.Failure {
		return bough.AlwaysFailure()
	}
	return bough.AlwaysSuccess()
}

// scripts returns the guards and hooks, which bear on other nodes too.
func (p *place) scripts() []bough.Attr {
	return slices.DeleteFunc(slices.Clone(p.Attrs), func(attr bough.Attr) bool {
		isGuard := slices.ContainsFunc(facts.Guards, func(g facts.Guard) bool { return g.Attribute == attr.Name })
		return attr.Value == "" || !isGuard && !slices.Contains(facts.Hooks, attr.Name)
	})
}

// withScriptsAlone returns what is left of an action that is taken out, or nil.
func (p *place) withScriptsAlone() *bough.Node {
	if len(p.scripts()) == 0 {
		return nil
	}
	n := p.gap()
	n.Pos, n.Attrs = p.Pos, p.scripts()
	return n
}

// staysWhenEmpty is true of a node that bears on the rest of the tree whatever its actions do:
// it has scripts, or never gives the result that would let the tree go on.
func (p *place) staysWhenEmpty() bool {
	known := analysis.Facts(p.Node)
	endless := known.Ports.Rounds != "" && known.While == p.passing() && analysis.Is(p.Node, known.Ports.Rounds, bough.Forever)
	results := known.OnSuccess | known.OnFailure
	return len(p.scripts()) > 0 || known.Asks || endless || results != 0 && results&p.passing() == 0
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
