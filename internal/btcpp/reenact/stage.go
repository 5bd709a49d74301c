package reenact

import (
	"context"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/nav2"
)

// stage is a tree that scenarios are tried in.
type stage struct {
	ctx     context.Context
	tree    *bough.Node
	enums   map[string]int
	release nav2.Release
	effort  int // spent on one scenario's guesses, in nodes compiled and results played
}

// maxEffort is about a second's.
const maxEffort = 3_000_000

// try makes and plays the scenario of a version of a run's ticks.
func (s *stage) try(r *run, c cast, ticks []tick) (*Result, error) {
	result := &Result{First: r.ticks[0].number, Last: r.ticks[len(r.ticks)-1].number, Joined: r.lead != nil}
	if r.lead != nil {
		ticks = slices.Concat([]tick{*r.lead}, ticks)
	}
	result.Scenario, result.Scripted = c.scenario(ticks)
	scenario := result.Scenario
	scenario.Nav2 = s.release
	player, err := s.player(scenario)
	if err != nil {
		// If the tree only lacks some of the nodes, playing shows where that matters.
		scenario.Optional = slices.Concat(slices.Sorted(maps.Keys(scenario.Leaves)), slices.Sorted(maps.Keys(scenario.Controls)))
		player, err = s.player(scenario)
	}
	if err != nil {
		return nil, err
	}
	result.Difference, err = compare(s.ctx, player, ticks)
	if g := guessesFor(player.Instance().Program(), scenario, s.enums); err == nil && result.Difference != nil && len(g) > 0 {
		s.effort = 0
		err = s.guess(result, g, ticks)
	}
	result.Scenario.Expect, result.Played = expectation(ticks, result.Difference), len(ticks)
	if result.Difference == nil && endsByItself(ticks) {
		result.Scenario.Ticks = 0 // a tree that has been mended may need more
	}
	return result, err
}

// endsByItself reports whether a scenario plays just these ticks without being told how many.
func endsByItself(ticks []tick) bool {
	end := slices.IndexFunc(ticks, func(t tick) bool { return t.status != bough.Running })
	return end == len(ticks)-1 && len(ticks) <= bttest.DefaultLimit
}

func (s *stage) player(scenario *bttest.Scenario) (*bttest.Player, error) {
	return bttest.Real[any]{Compile: load.Enums(s.enums)}.NewPlayer(s.tree, scenario)
}

func (s *stage) play(scenario *bttest.Scenario, ticks []tick) (*Difference, error) {
	player, err := s.player(scenario)
	if err != nil {
		return nil, err
	}
	const compiling = 20 // a node, against playing a result
	s.effort += compiling*len(player.Instance().Program().Nodes()) + len(ticks)*(len(scenario.Leaves)+1)
	return compare(s.ctx, player, ticks)
}
