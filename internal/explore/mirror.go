package explore

import (
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

var reserved = facts.Reserved()

// isMirrored reports whether two trees have the same nodes in the same places, apart
// from the names of control nodes and the spelling of literals.
func (m *machine) isMirrored() bool {
	return m.compares && slices.EqualFunc(m.sides[0].leaves, m.sides[1].leaves, func(a, b leaf) bool {
		sameCode := a.node.Node.Def == b.node.Node.Def || a.isStandIn()
		return sameCode && a.class == b.class && a.node.End == b.node.End && slices.Equal(m.sides[0].settings(&a), m.sides[1].settings(&b))
	})
}

// settings lists the attributes that matter to the engine, and that the class does not cover.
func (s *side) settings(l *leaf) (settings []string) {
	for _, attr := range sortedAttrs(l.node.Node, func(attr bough.Attr) bool {
		_, isKey := board.ParseKey(attr.Name, attr.Value)
		return analysis.IsPort(attr.Name) && (isKey || !l.isStandIn()) || slices.Contains(reserved, attr.Name)
	}) {
		settings = append(settings, attr.Name, port{}.spell(s.constantAt(l.node, attr.Name)))
	}
	return settings
}

func (in *inquiry) isMirroredInOlderRelease() bool {
	releases := in.releases()
	if len(releases) == 1 {
		return true
	}
	m, _ := newMachine(in.Question, reading{release: releases[1]}) // any fault is the newest release's too
	return m != nil && m.isMirrored()
}

// glanceStates bounds the look for an error in two trees that need no search to be alike.
const glanceStates = 2000

// mirrored answers for two such trees. They need no domains either.
func (in *inquiry) mirrored(m *machine, fault error) (*Outcome, error) {
	if fault != nil && !m.lacksOnlyDeclarations {
		return nil, fault
	}
	if fault == nil {
		in.States = min(in.States, glanceStates)
		in.deadline = time.Now().Add(in.Time / 30)
		if _, err := in.explore(m); err != nil {
			return nil, err
		}
		if in.best.hasRun() {
			return in.conclude(m)
		}
	}
	return &Outcome{Mirrored: true}, nil
}
