package main

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// The robot starts at (0, 0) in a hall. A crate stands at (3.5, 0), someone presses the
// emergency button as it passes x = 4.5, and the wall at x = 6 is open only above y = 2.
const (
	step       = 20 * time.Millisecond
	stride     = 0.1 // metres a step
	brakeSteps = 10  // so braking takes 200 ms
	buttonHeld = 500 * time.Millisecond
)

var errLocked = errors.New("the main door is locked")

// World is the simulated hall and the robot's body. Any goroutine may use it.
type World struct {
	say   func(format string, args ...any)
	motor sync.Mutex // held while driving and braking

	mu      sync.Mutex
	x, y    float64
	clamped bool
	pressed time.Time
}

// Position returns where the robot is.
func (w *World) Position() (x, y float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.x, w.y
}

// ButtonDown reports whether the emergency button is pressed.
func (w *World) ButtonDown() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.pressed) < buttonHeld
}

// Clamp locks or frees the wheels, whatever the motor does.
func (w *World) Clamp(on bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.clamped = on
}

// DriveTo runs the motor until the robot arrives. If ctx ends first, it brakes, which takes time.
func (w *World) DriveTo(ctx context.Context, x, y float64) error {
	if !w.motor.TryLock() {
		panic("two actions drive the motor")
	}
	defer w.motor.Unlock()
	w.say("motor: heading for (%.1f, %.1f)", x, y)
	for ctx.Err() == nil {
		time.Sleep(step)
		if arrived, err := w.roll(x, y, stride); arrived || err != nil {
			return err
		}
	}
	for range brakeSteps {
		time.Sleep(step)
		_, _ = w.roll(x, y, stride/2)
	}
	w.say("motor: stopped")
	return ctx.Err()
}

func (w *World) roll(x, y, distance float64) (arrived bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	left := math.Hypot(x-w.x, y-w.y)
	if w.clamped || left == 0 {
		return left == 0, nil
	}
	share := min(distance/left, 1)
	x, y = w.x+(x-w.x)*share, w.y+(y-w.y)*share
	if x >= 6 && y < 2 {
		return false, errLocked
	}
	if w.x < 4.5 && x >= 4.5 {
		w.pressed = time.Now()
	}
	w.x, w.y = x, y
	return share == 1, nil
}
