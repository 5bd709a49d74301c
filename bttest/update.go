package bttest

import (
	"context"
	"maps"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/replace"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/internal/view/calls"
	"go.yaml.in/yaml/v3"
)

// Update plays a scenario that was read from a file, and writes what happened
// into the file as what it expects. Where nothing was expected it writes every
// tick, and the last status and blackboard. Otherwise it renews those of the
// three that are there; the other keys state an intent, and stay as they are.
//
// Comments are kept, and the file is replaced whole or not at all.
func (r Real[A]) Update(ctx context.Context, root *bough.Node, s *Scenario) error {
	player, err := r.NewPlayer(root, s)
	if err != nil {
		return err
	}
	if err := player.unsaid(); err != nil {
		return err
	}
	seen, err := observe(ctx, player)
	if err != nil {
		return err
	}
	old, err := yamldoc.ReadFile(s.File)
	if err != nil {
		return err
	}
	updated, err := withExpect(s.File, old, seen)
	if err != nil || string(updated) == string(old) {
		return err
	}
	if err := replace.File(s.File, updated, 0o666); err != nil {
		return fault.OfFile(s.File, err)
	}
	return nil
}

// Observe plays a scenario, and returns the expectations that [Real.Update] would write.
func (r Real[A]) Observe(ctx context.Context, root *bough.Node, s *Scenario) (Expect, error) {
	player, err := r.NewPlayer(root, s)
	if err != nil {
		return Expect{}, err
	}
	return observe(ctx, player)
}

func observe(ctx context.Context, player *Player) (Expect, error) {
	s := player.scenario
	old, all := s.Expect, s.Expect.IsZero()
	seen := Expect{Order: old.Order, Never: old.Never, Calls: old.Calls, Inputs: old.Inputs, Ticks: map[int]TickExpect{}}
	var reader calls.Reader
	size := 0
	_, err := player.Play(ctx, func(trace *bough.Trace) error {
		board := player.instance.Blackboard()
		if all || len(old.Ticks) > 0 {
			tick := TickExpect{trace.Status, leafEvents(reader.Read(trace)), entries(board, old.Ticks[player.ticks].Blackboard)}
			size += 6 + len(tick.Events)
			if size > yamldoc.MaxValues/8 {
				return yamldoc.ErrorIn(s.File, 1, `the run is too long to write tick by tick: expect a "status", and update again`)
			}
			seen.Ticks[player.ticks] = tick
		}
		if player.Done() {
			if all {
				old.Blackboard = maps.Collect(board.All())
			}
			seen.Blackboard = entries(board, old.Blackboard)
			if all || old.Status != 0 {
				seen.Status = trace.Status
			}
		}
		return nil
	})
	return seen, err
}

func leafEvents(made []calls.Call) []Event {
	events := []Event{}
	for _, call := range made {
		if call.OfLeaf() {
			events = append(events, eventOf(call))
		}
	}
	return events
}

// entries returns the present values of the given keys, spelt as given where that still holds.
func entries(board *bough.Blackboard, given map[string]any) map[string]any {
	values := map[string]any{}
	for key, want := range given {
		values[key], _ = board.Get(entryName(key))
		if sameValue(values[key], want) {
			values[key] = want
		}
	}
	return values
}

// withExpect returns a scenario's text with other expectations. It takes the
// first way of editing whose result reads back as it should.
func withExpect(file string, data []byte, expect Expect) ([]byte, error) {
	want, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	want.Expect = expect
	wanted, err := want.text()
	if err != nil {
		return nil, fault.OfFile(file, err)
	}
	for _, edit := range []func([]byte, *yaml.Node) []byte{editJSON, editLines, editDocument} {
		edited := edit(yamldoc.Plain(data), new(writer).expect(expect))
		if edited != nil && readsAs(edited, wanted) {
			return edited, nil
		}
	}
	return nil, yamldoc.ErrorIn(file, 1, `the file is left as it was, since its "expect" cannot be rewritten on its own`)
}

// readsAs reports whether a file holds the scenario that is written as some text.
func readsAs(data []byte, want string) bool {
	s, err := Parse("", data)
	if err != nil {
		return false
	}
	got, _ := s.text()
	return got == want
}
