// Package snapshot is the format in which an instance is saved between ticks, and the rules by
// which one is carried over to a tree that was edited. It knows nothing of the engine.
package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/board"
)

// Why Unmarshal refuses a snapshot.
var (
	ErrDamaged = errors.New("the snapshot is damaged")
	ErrVersion = errors.New("the snapshot is in a later format")
)

// A snapshot is one line, "bough-snapshot VERSION CRC32", and then Instance as
// JSON. It holds nodes' indexes and fields' names, never the layout of words, so
// that a release may compile trees differently and still open it.
const (
	magic         = "bough-snapshot"
	latestVersion = 2
)

// Instance is all that is saved of an instance.
type Instance struct {
	// Outline describes the tree. Version 1 has only the Digest of it, and so opens in no other.
	Outline json.RawMessage `json:"outline,omitempty"`
	Digest  string          `json:"tree,omitempty"`

	Running []int   `json:"running,omitempty"` // leaves and control nodes
	Fields  []Field `json:"fields,omitempty"`  // those that are not zero
	Entries []Entry `json:"entries,omitempty"`
	Random  []byte  `json:"random,omitempty"`
	Paused  bool    `json:"paused,omitempty"`
	// Cleaned is the TryCatch nodes whose cleanup has begun or ended since the last
	// tick that went well. Only [Instance.CatchUp] reads it.
	Cleaned []Branch `json:"cleaned,omitempty"`
}

// Field is a piece of a node's state.
type Field struct {
	Node  int             `json:"node"`
	Name  string          `json:"name"`
	Words []int64         `json:"words,omitempty"` // for a timer, the nanoseconds left
	Value json.RawMessage `json:"value,omitempty"`
	// These two are its [Variable]'s.
	Counts Counts `json:"counts,omitempty"`
	Length *int64 `json:"length,omitempty"`
	// Live stands for Value in a snapshot that never leaves the process.
	Live reflect.Value `json:"-"`
}

// Entry is a blackboard entry. It has neither Literal nor Value if it is unset.
type Entry struct {
	Node    *int            `json:"node,omitempty"` // whose own entry it is; absent at the root
	Name    string          `json:"name"`
	Literal *string         `json:"literal,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
	// LeftBy is the ID of the action whose failure wrote it, if one did.
	LeftBy string `json:"left_by,omitempty"`
	// Live stands for those in a snapshot that never leaves the process.
	Live board.Value `json:"-"`
}

const outlineKey = `{"outline":`

// Marshal returns the snapshot's bytes.
func (s *Instance) Marshal() ([]byte, error) {
	rest := *s
	rest.Outline = nil // it is most of a large tree's snapshot, and is JSON already
	body, err := json.Marshal(rest)
	if err != nil {
		return nil, err
	}
	if s.Outline != nil && string(body) == "{}" {
		body = slices.Concat([]byte(outlineKey), s.Outline, body[1:])
	} else if s.Outline != nil {
		body = slices.Concat([]byte(outlineKey), s.Outline, []byte(","), body[1:])
	}
	return fmt.Appendf(nil, "%s %d %s\n%s\n", magic, latestVersion, checksum(body), body), nil
}

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

// Unmarshal reads what Marshal wrote, in this release or an earlier one.
func Unmarshal(data []byte) (*Instance, error) { return UnmarshalExpecting(data, nil) }

// UnmarshalExpecting is [Unmarshal], and is quicker if the snapshot has the given outline.
func UnmarshalExpecting(data []byte, outline json.RawMessage) (*Instance, error) {
	line, body, _ := bytes.Cut(data, []byte("\n"))
	head := strings.Fields(string(line[:min(len(line), 80)]))
	if len(head) < 2 || head[0] != magic {
		return nil, fmt.Errorf("%w: it does not begin with %q", ErrDamaged, magic)
	}
	version, _ := strconv.Atoi(head[1])
	if version > latestVersion {
		return nil, fmt.Errorf("%w: version %d, and this release reads up to %d", ErrVersion, version, latestVersion)
	}
	if version < 1 || len(head) != 3 || head[2] != checksum(bytes.TrimSpace(body)) {
		return nil, fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	saved := new(Instance)
	if rest, ok := bytes.CutPrefix(body, []byte(outlineKey)); ok && outline != nil && bytes.HasPrefix(rest, outline) {
		saved.Outline, body = slices.Clone(outline), slices.Concat([]byte("{"), bytes.TrimPrefix(rest[len(outline):], []byte(",")))
	}
	if err := json.Unmarshal(body, saved); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if (saved.Outline == nil) == (saved.Digest == "") {
		return nil, fmt.Errorf("%w: it does not say what its tree is", ErrDamaged)
	}
	return saved, nil
}
