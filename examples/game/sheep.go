package main

import (
	"math/cmplx"
	"time"

	"github.com/bough/bough"
)

const (
	nerve     = 200 * time.Millisecond // how long the wolf must be near, or gone, to count
	dashEvery = 2 * time.Second
	perFrame  = 1.0 / framesPerSecond
)

// One tree serves the whole flock. Each leaf changes only its own sheep's numbers
// and takes over no device, so all of them can run inside the tick.
var sheepTree = bough.ReactiveFallback(
	bough.ReactiveSequence(
		bough.Debounce(nerve, bough.If("IsWolfNear", (*Sheep).isWolfNear)),
		bough.ReactiveFallback(
			bough.Cooldown(dashEvery, bough.Do("Dash", (*Sheep).dash)),
			bough.Poll("Flee", (*Sheep).flee, nil),
		),
	),
	bough.UtilityFallback(
		bough.Poll("Graze", (*Sheep).graze, nil).Score(bough.ScoreOf(func(s *Sheep) float64 { return s.hunger })),
		bough.Poll("Rest", (*Sheep).rest, nil).Score(bough.ScoreOf(func(s *Sheep) float64 { return s.fatigue })),
		bough.RandomFallback(
			wander("East", 1).Weight(3), // the grass is greener there
			wander("North", 1i),
			wander("West", -1),
			wander("South", -1i),
		).Score(0.6),
	),
)

type activity uint8

const (
	grazing activity = iota
	resting
	wandering
	fleeing
	activities
)

// Sheep is one agent.
type Sheep struct {
	game            *Game
	at              complex128
	hunger, fatigue float64
	doing           activity
	dashes          int
}

func (s *Sheep) isWolfNear() bool {
	const sight = 20
	gap := s.at - s.game.wolf
	return real(gap)*real(gap)+imag(gap)*imag(gap) < sight*sight
}

func (s *Sheep) runFromWolf(metres float64) {
	s.doing = fleeing
	s.at += cmplx.Rect(metres, cmplx.Phase(s.at-s.game.wolf))
	s.fatigue += metres / 50
}

func (s *Sheep) dash() error {
	s.dashes++
	s.runFromWolf(3)
	return nil
}

func (s *Sheep) flee() bough.Status {
	s.runFromWolf(6 * perFrame)
	return bough.Running
}

func (s *Sheep) graze() bough.Status {
	s.doing = grazing
	s.hunger -= perFrame / 2
	return until(s.hunger <= 0)
}

func (s *Sheep) rest() bough.Status {
	s.doing = resting
	s.fatigue -= perFrame / 2
	return until(s.fatigue <= 0)
}

func wander(id string, heading complex128) *bough.Node {
	return bough.Poll(id, func(s *Sheep) bough.Status {
		s.doing = wandering
		s.at += heading * perFrame
		s.hunger += perFrame / 3
		s.fatigue += perFrame / 5
		return until(max(s.hunger, s.fatigue) > 0.7)
	}, nil)
}

func until(done bool) bough.Status {
	if done {
		return bough.Success
	}
	return bough.Running
}
