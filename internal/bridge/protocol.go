// Package bridge runs a tree whose leaves another program serves, over the
// JSON-lines protocol of docs/protocol.md.
package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
)

const (
	version = 2 // the latest
	maxLine = 1 << 20
)

// request is a line to the program.
type request struct {
	Type  string         `json:"type"`
	ID    int64          `json:"id,omitzero"`
	Leaf  string         `json:"leaf,omitzero"`
	Name  string         `json:"name,omitzero"`
	Ports map[string]any `json:"ports,omitzero"`
}

// message is a line from the program.
type message struct {
	Type string `json:"type"`

	Version    int      `json:"version"`
	Actions    []string `json:"actions"`
	Pausable   []string `json:"pausable"`
	Instants   []string `json:"instants"`
	Conditions []string `json:"conditions"`
	Entries    values   `json:"entries"`

	ID        int64  `json:"id"`
	Status    string `json:"status"`
	Ports     values `json:"ports"`
	Reason    string `json:"reason"`
	Permanent bool   `json:"permanent"`

	line []byte
}

// The statuses of a result.
const (
	succeeded = "SUCCESS"
	failed    = "FAILURE"
	erred     = "ERROR"
)

// fields lists what each type of message may hold.
var fields = map[string][]string{
	"declare":  {"type", "version", "actions", "pausable", "instants", "conditions", "entries"},
	"result":   {"type", "id", "status", "ports", "reason", "permanent"},
	"progress": {"type", "id", "ports"},
	"set":      {"type", "entries"},
	"wake":     {"type"},
	"pong":     {"type"},
}

// parse reads a line. Its errors finish the sentence "the leaves program…".
func parse(line []byte) (*message, error) {
	if m, ok := parseBareResult(line); ok {
		return m, nil
	}
	return parseJSON(line)
}

// parseBareResult reads a condition's usual answer, which a tick waits for, without package json.
func parseBareResult(line []byte) (*message, bool) {
	rest, isResult := strings.CutPrefix(string(line), `{"type":"result","id":`)
	digits, rest, _ := strings.Cut(rest, `,"status":"`)
	status, ends := strings.CutSuffix(rest, `"}`)
	if !isResult || !ends || status != succeeded && status != failed {
		return nil, false
	}
	id, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || strconv.FormatInt(id, 10) != digits {
		return nil, false
	}
	return &message{Type: "result", ID: id, Status: status, line: bytes.Clone(line)}, true
}

func parseJSON(line []byte) (*message, error) {
	var members map[string]json.RawMessage
	err := json.Unmarshal(line, &members)
	if err != nil || members["type"] == nil {
		return nil, fmt.Errorf("wrote %s, which is no message; standard output is for the protocol, so print to standard error", excerpt(line))
	}
	m := message{line: bytes.Clone(line)}
	err = json.Unmarshal(line, &m)
	if m.Type == "declare" && (m.Version < 1 || m.Version > version) {
		return nil, fmt.Errorf(`must declare "version":%d, or an earlier protocol that this bough speaks, and wrote %s`, version, excerpt(line))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q cannot hold a JSON %s", wrong.Field, wrong.Value)
	}
	if err == nil {
		err = m.validate(slices.Sorted(maps.Keys(members)))
	}
	if err != nil {
		return nil, fmt.Errorf("wrote %s: %w", excerpt(line), err)
	}
	return &m, nil
}

func (m *message) validate(members []string) error {
	allowed, known := fields[m.Type]
	if !known {
		return fmt.Errorf("unknown type %q%s", m.Type, plain.Hint(m.Type, maps.Keys(fields)))
	}
	for _, name := range members {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("unknown field %q%s", name, plain.Hint(name, slices.Values(allowed)))
		}
	}
	m.Status = strings.ToUpper(m.Status)
	if m.Type == "result" && m.Status != succeeded && m.Status != failed && m.Status != erred {
		return errors.New("the status must be SUCCESS, FAILURE or ERROR; an action runs until its result comes")
	}
	if m.Permanent && m.Status != failed {
		return errors.New("only a FAILURE can be permanent")
	}
	for _, id := range m.Conditions {
		if slices.Contains(m.Actions, id) || slices.Contains(m.Instants, id) {
			return fmt.Errorf("%q is both an action and a condition", id)
		}
	}
	for _, id := range m.Pausable {
		if !slices.Contains(m.Actions, id) {
			return fmt.Errorf(`%q is in "pausable" and not in "actions"`, id)
		}
	}
	for _, id := range m.Instants {
		if slices.Contains(m.Actions, id) {
			return fmt.Errorf(`%q is in both "actions" and "instants"`, id)
		}
	}
	return nil
}

// reason returns why a result is no success, or nil if it is one.
func (m *message) reason() error {
	if m.Status == succeeded {
		return nil
	}
	err := errors.New(cmp.Or(m.Reason, "no reason given"))
	if m.Permanent {
		return bough.Permanent(err)
	}
	return err
}

func excerpt(line []byte) string {
	const most = 120
	return "`" + plain.Clip(string(line), most) + "`"
}

// values are ports or entries. Whole numbers stay exact, as int64.
type values map[string]any

// UnmarshalJSON reads an object.
func (v *values) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode((*map[string]any)(v)); err != nil {
		return err
	}
	_, err := board.WithNumbers(map[string]any(*v))
	return err
}
