package bttest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
)

// endOfTime keeps the engine's deadlines within what a time.Duration holds.
var endOfTime = time.Unix(0, 0).AddDate(200, 0, 0)

// Player ticks one instance of a tree under a scenario, on a virtual clock that
// begins at the Unix epoch.
type Player struct {
	scenario *Scenario
	instance *bough.Instance
	def      *bough.Def            // of every scripted leaf
	kinds    map[string]*bough.Def // of the actions among them instead, if they have a handover
	optional map[string]bool
	parts    []part // by node
	choices  map[*bough.NodeInfo]*[]int
	unlisted []string
	scopes   *scopes       // nil until a key may name a subtree
	passing  []*bough.Node // one of each ID

	now    time.Time
	ticks  int
	status bough.Status
	last   *bough.Trace
	broken bool
}

// NewPlayer compiles a tree with stand-ins for the leaves that the scenario
// scripts and for those that nothing defines. The options, such as listeners,
// come after the player's own. The error lists all that is wrong with the tree,
// and all that the scenario names and the tree lacks.
func NewPlayer(root *bough.Node, s *Scenario, options ...bough.Option) (*Player, error) {
	return Real[any]{Options: options}.NewPlayer(root, s)
}

// Real is what the leaves that stay real need. Every field may be left out.
type Real[A any] struct {
	Agent A
	// Registry defines the nodes of a scenario's tree file. The default has the
	// built-in nodes and Nav2's.
	Registry *btxml.Registry
	Compile  []bough.CompileOption
	Options  []bough.Option

	cache *load.Cache
}

// NewPlayer is like the function [NewPlayer], for a tree whose own leaves take an agent.
func (r Real[A]) NewPlayer(root *bough.Node, s *Scenario) (*Player, error) {
	p := newPlayer(s)
	c := casting[A]{
		Player:        p,
		controlDef:    bough.Control("Scripted", load.Concurrent, &scriptedControl{player: p}).Def,
		sequentialDef: bough.Control("Scripted", load.Sequential, &scriptedControl{player: p}).Def,
		options:       append(load.Enums(s.Enums), r.Compile...),
	}
	tree, err := c.compile(root)
	if err != nil {
		return nil, err
	}
	own := []bough.Option{
		bough.WithClock(func() time.Time { return p.now }),
		bough.WithRandom(rand.NewPCG(s.Seed, 0)),
		bough.WithListener(func(trace *bough.Trace) { p.last = trace }),
	}
	p.instance = tree.New(r.Agent, append(own, r.Options...)...)
	if s.hasHandover() {
		endlessGrace(p.instance)
		p.instance.Internals().PlayJobs(p.startJob, p.look)
	}
	if p.choices != nil {
		p.instance.Internals().ChooseWith(p.choose)
	}
	if err := p.write(s.Blackboard, func(key string) place { return place{"blackboard", key} }); err != nil {
		return nil, err
	}
	return p, nil
}

// newPlayer returns one that has no tree yet.
func newPlayer(s *Scenario) *Player {
	p := &Player{scenario: s, now: time.Unix(0, 0).UTC(), optional: map[string]bool{}}
	for _, key := range s.Optional {
		p.optional[key] = true
	}
	p.def = bough.Action("Scripted", scripted{player: p}).Def
	p.def.Facts.StandIn = true
	if s.hasHandover() {
		p.kinds = p.kindDefs()
	}
	return p
}

// Instance returns the instance that is played, with its Program and Blackboard.
func (p *Player) Instance() *bough.Instance { return p.instance }

// Unlisted returns the labels of the leaves that give the scenario's default result.
func (p *Player) Unlisted() []string { return p.unlisted }

// Done reports whether the scenario is at its end, or a tick has met an error.
func (p *Player) Done() bool {
	if p.scenario.Ticks > 0 {
		return p.broken || p.ticks >= p.scenario.Ticks
	}
	return p.broken || p.ticks >= DefaultLimit || p.ticks > 0 && p.status != bough.Running
}

// Tick plays the next tick, even past the scenario's end. The trace is good until
// the next call. It is nil only if an error kept the tree from being ticked.
func (p *Player) Tick() (trace *bough.Trace, err error) {
	p.ticks++
	p.now = p.timeOfTick()
	p.last = nil
	err = p.write(p.scenario.Writes[p.ticks], func(string) place { return tickPlace("writes", p.ticks) })
	if p.now.After(endOfTime) {
		err = bough.Errors{p.scenario.errorOn(0, "tick %d is over 200 years into the run: shorten the period", p.ticks)}
	}
	if err == nil {
		p.status, err = p.instance.Tick()
	}
	p.broken = err != nil
	return p.last, err
}

// timeOfTick returns the time of the tick that is about to be played.
func (p *Player) timeOfTick() time.Time {
	switch s := p.scenario; {
	case p.ticks <= len(s.Times):
		return time.Unix(0, 0).UTC().Add(s.Times[p.ticks-1])
	case p.ticks > 1:
		return p.now.Add(cmp.Or(s.Period, DefaultPeriod))
	}
	return p.now
}

// Play ticks to the scenario's end, halts the tree, and returns the last tick's
// status. It calls each, unless that is nil, after every tick, also one that met
// an error; the last halts go to listeners only. An error from each ends the run.
func (p *Player) Play(ctx context.Context, each func(*bough.Trace) error) (bough.Status, error) {
	var err error
	for err == nil && !p.Done() {
		if err = ctx.Err(); err != nil {
			break
		}
		var trace *bough.Trace
		trace, err = p.Tick()
		if trace != nil && each != nil {
			err = cmp.Or(err, each(trace))
		}
	}
	err = errors.Join(err, p.instance.Halt())
	if p.scenario.hasHandover() {
		return p.status, err // its halted work returns in ticks that are not played
	}
	return p.status, errors.Join(err, p.instance.Wait(context.WithoutCancel(ctx)))
}

func (p *Player) write(values map[string]any, at func(key string) place) error {
	if len(values) == 0 {
		return nil
	}
	var faults bough.Errors
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := p.set(key, values[key]); err != nil {
			faults = append(faults, p.scenario.errorAt(at(key), "%w", err))
		}
	}
	return fault.ByLine(faults)
}

// entryName drops the mark of a global key, since those are the root blackboard's.
func entryName(key string) string { return strings.TrimPrefix(key, "@") }
