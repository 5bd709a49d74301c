package bttest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

const passWord = "pass"

// turn reads what a control node does in one call: "pass", or steps such as "tick 1; halt 1; FAILURE".
func (r *reader) turn(n *yaml.Node) Result {
	result, ok := parseTurn(strings.ToLower(strings.TrimSpace(n.Value)))
	if !ok {
		r.Fail(n, `a control node does "pass", returns a status, or takes steps such as "tick 1; halt 1; FAILURE", not %s`, yamldoc.Describe(n))
	}
	return result
}

func parseTurn(text string) (result Result, ok bool) {
	if text == passWord {
		return result, true
	}
	steps := strings.Split(text, ";")
	if status, isStatus := parseStatus(strings.TrimSpace(steps[len(steps)-1])); isStatus {
		result.Status, steps = status, steps[:len(steps)-1]
	}
	for _, step := range steps {
		verb, number, _ := strings.Cut(strings.TrimSpace(step), " ")
		child, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || child < 1 || verb != "tick" && verb != "halt" {
			return Result{}, false
		}
		result.Moves = append(result.Moves, Move{Child: child, Halt: verb == "halt"})
	}
	return result, result.answers()
}

// answers reports whether a result gives a status, or ticks a child that does.
func (r Result) answers() bool {
	return r.Status != 0 || slices.ContainsFunc(r.Moves, func(m Move) bool { return !m.Halt })
}

// spell returns a result, but for its outputs, as a scenario has it.
func (r Result) spell() string {
	var steps []string
	for _, move := range r.Moves {
		verb := "tick"
		if move.Halt {
			verb = "halt"
		}
		steps = append(steps, fmt.Sprint(verb, " ", move.Child))
	}
	if r.Status != 0 {
		steps = append(steps, r.Status.String())
	}
	if len(steps) == 0 {
		return passWord
	}
	return strings.Join(steps, "; ")
}
