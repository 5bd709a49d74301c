package temporal

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"go.temporal.io/sdk/workflow"
)

// plan is what a mission keeps from its start, whatever workers deploy later.
type plan struct {
	// Rules is the edition of the engine's rules, and of this package's, that the run is recorded under.
	Rules int `json:"rules"`
	// The tree is in FirstXML by the first rules, and else in XML. The first release knows
	// nothing of Rules, and so leaves a later mission to a worker that does.
	FirstXML string         `json:"tree,omitempty"`
	XML      string         `json:"xml,omitempty"`
	Enums    map[string]int `json:"enums"` // nil if the mission takes the worker's
	Limits   Limits         `json:"limits"`
	Seed     uint64         `json:"seed"`
}

// Any change to the commands that a mission gives needs a new edition, or histories would not replay.
const (
	firstRules = iota
	currentRules
)

func (f *Fleet) newPlan(workflow.Context) any {
	p := f.plan
	p.Seed = rand.Uint64()
	return p
}

func (p plan) tree() (xml string, err error) {
	if p.Rules > currentRules {
		return "", fmt.Errorf("the mission was started by a later release of bough, with rules of edition %d", p.Rules)
	}
	return cmp.Or(p.XML, p.FirstXML), nil
}

// nextPlan takes up today's rules for the mission's next run, unless they refuse its tree.
func (m *mission) nextPlan() plan {
	next := m.plan
	next.Rules, next.FirstXML, next.XML = currentRules, "", cmp.Or(m.plan.XML, m.plan.FirstXML)
	next.Enums = m.tree.Internals().Enums()
	if _, err := m.fleet.load(next); err != nil {
		return m.plan
	}
	return next
}
