package reenact

import (
	"context"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/scenario"
	"github.com/bough/bough/nav2"
)

// stage is a tree that scenarios are tried in.
type stage struct {
	ctx      context.Context
	tree     *bough.Node
	settings load.Settings
	release  nav2.Release
	effort   int // spent on one scenario's guesses, in nodes compiled and results played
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
	made := result.Scenario
	made.Nav2 = s.release
	player, err := s.player(made)
	if err != nil {
		// If the tree only lacks some of the nodes, playing shows where that matters.
		made.Optional = slices.Concat(slices.Sorted(maps.Keys(made.Leaves)), slices.Sorted(maps.Keys(made.Controls)))
		player, err = s.player(made)
	}
	if err != nil {
		return nil, err
	}
	result.Difference, err = compare(s.ctx, player, ticks)
	if err == nil && result.Difference != nil {
		err = s.guess(result, guessesFor(player.Instance().Program(), made, s.settings.Enums), ticks)
	}
	result.Played = len(ticks)
	result.Scenario.Expect = expectation(ticks, result.Difference)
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

func (s *stage) player(played *bttest.Scenario) (*bttest.Player, error) {
	return bttest.NewPlayer(s.tree, scenario.Loaded(played, s.settings))
}

func (s *stage) play(made *bttest.Scenario, ticks []tick) (*Difference, error) {
	player, err := s.player(made)
	if err != nil {
		return nil, err
	}
	const compiling = 20 // a node, against playing a result
	s.effort += compiling*len(player.Instance().Program().Nodes()) + len(ticks)*(len(made.Leaves)+1)
	return compare(s.ctx, player, ticks)
}
