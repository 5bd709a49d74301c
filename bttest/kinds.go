package bttest

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
)

// These are scripted leaves with the hooks of real ones. Each hook that can answer or
// write takes the next result of the script, as a call does.
type (
	polled       struct{ scripted }
	polledStart  struct{ polled }
	polledAsk    struct{ polled }
	instantStart struct{ scripted }
	instantAsk   struct{ scripted }
	instantBoth  struct{ instantStart }
)

func (l polled) Halt(t bough.Tick, _ any)               { l.hook(t) }
func (l polledStart) Start(t bough.Tick, _ any)         { l.player.parts[t.Node().Index].starts = true }
func (l instantStart) Start(t bough.Tick, _ any)        { l.player.parts[t.Node().Index].starts = true }
func (l polledAsk) CanStart(t bough.Tick, _ any) bool   { return l.hook(t) != bough.Failure }
func (l instantAsk) CanStart(t bough.Tick, _ any) bool  { return l.hook(t) != bough.Failure }
func (l instantBoth) CanStart(t bough.Tick, _ any) bool { return l.hook(t) != bough.Failure }

func (s scripted) hook(t bough.Tick) bough.Status {
	result := s.player.parts[t.Node().Index].next(s.player.ticks, false, Result{})
	setPorts(t, s.Ports, result.Outputs)
	return result.Status
}

// kindDefs returns the Def of each kind of action.
func (p *Player) kindDefs() map[string]*bough.Def {
	leaf := scripted{player: p}
	return map[string]*bough.Def{
		"instant":           bough.Action("Scripted", leaf).Def,
		"instant+start":     bough.Action("Scripted", instantStart{leaf}).Def,
		"instant+ask":       bough.Action("Scripted", instantAsk{leaf}).Def,
		"instant+start+ask": bough.Action("Scripted", instantBoth{instantStart{leaf}}).Def,
		"polled":            bough.Action("Scripted", polled{leaf}).Def,
		"polled+start":      bough.Action("Scripted", polledStart{polled{leaf}}).Def,
		"polled+ask":        bough.Action("Scripted", polledAsk{polled{leaf}}).Def,
		"outside":           bough.Remote("Scripted").Def,
	}
}

// hasHandover reports whether the scenario's actions take part in the handover, as real ones do.
func (s *Scenario) hasHandover() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Kinds)), func(kind string) bool { return kind != load.ConditionKind })
}

func (s *Scenario) kindOf(n *bough.Node) string {
	if kind, ok := s.Kinds[n.Label()]; ok {
		return kind
	}
	return s.Kinds[n.ID]
}

// leafDef returns the Def that scripts a leaf, and makes it a condition if the scenario says so.
func (c *casting[A]) leafDef(n *bough.Node) *bough.Def {
	kind := c.scenario.kindOf(n)
	if kind == load.ConditionKind {
		n.Kind = bough.KindCondition
	}
	if c.kinds == nil || n.Kind == bough.KindCondition {
		return c.def
	}
	if def, ok := c.kinds[kind]; ok {
		return def
	}
	return c.kinds["instant"]
}

func (c *casting[A]) controlDefOf(n *bough.Node) *bough.Def {
	if c.scenario.kindOf(n) == load.SequentialKind {
		return c.sequentialDef
	}
	return c.controlDef
}

func (p *Player) isScriptedLeaf(def *bough.Def) bool {
	for _, kind := range p.kinds {
		if def == kind {
			return true
		}
	}
	return def == p.def
}

func (c *casting[A]) checkKinds(program *bough.Program) {
	leaves, controls := namesOf(program, load.IsLeaf), namesOf(program, load.IsControl)
	for _, key := range slices.Sorted(maps.Keys(c.scenario.Kinds)) {
		nodes, what := leaves, "leaf"
		if c.scenario.Kinds[key] == load.SequentialKind {
			nodes, what = controls, "control node"
		}
		found := nodes.find(key)
		if found == nil || rank(key, found[0]) == byPath {
			c.lacks(place{"kinds", key}, "the tree has no %s with the name or ID %q%s", what, key, nodes.hint(key))
		}
	}
}

// endlessGrace is for a scenario with a handover, which says itself when halted work returns.
var endlessGrace = bough.WithGrace(math.MaxInt64)

var errScripted = errors.New("its script says FAILURE")

func (p *Player) startJob(job *bough.Job) {
	ports, _ := job.Params.(map[string]any)
	for _, tell := range p.parts[job.Node.Index].onStart {
		tell(ports)
	}
}

// look finishes the job of an outside action, unless its script says RUNNING.
func (p *Player) look(job *bough.Job, halted bool) {
	if job.Node.Node.Def.Work.Run != nil {
		return // it has code
	}
	part := &p.parts[job.Node.Index]
	result := part.next(p.ticks, !halted && part.job != job, p.scenario.defaultResult())
	if !halted {
		part.job = job
	}
	outputs := map[string]any{}
	if part.tally != nil && result.Status == bough.Success {
		maps.Copy(outputs, part.outputs)
	}
	maps.Copy(outputs, result.Outputs)
	if len(outputs) > 0 {
		job.Publish(outputs) // so that they are written with any status, and never taken back
	}
	switch result.Status {
	case bough.Running:
	case bough.Failure:
		job.Finish(nil, errScripted)
	default:
		job.Finish(nil, nil)
	}
}
