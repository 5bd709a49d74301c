package bough

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
)

// Why Restore refuses a snapshot.
var (
	ErrSnapshotDamaged   = errors.New("the snapshot is damaged")
	ErrSnapshotVersion   = errors.New("the snapshot is in a later format")
	ErrSnapshotOtherTree = errors.New("the snapshot is of a different tree")
)

// A snapshot is one line, "bough-snapshot VERSION CRC32", and then savedInstance as
// JSON. It holds nodes' indexes and fields' names, never the layout of words, so
// that a release may compile trees differently and still open it.
const (
	snapshotMagic   = "bough-snapshot"
	snapshotVersion = 1
)

type savedInstance struct {
	Tree    string       `json:"tree"`
	Running []int        `json:"running,omitempty"` // leaves and control nodes
	Fields  []savedField `json:"fields,omitempty"`  // those that are not zero
	Entries []savedEntry `json:"entries,omitempty"`
	Random  []byte       `json:"random,omitempty"`
	Paused  bool         `json:"paused,omitempty"`
}

type savedField struct {
	Node  int             `json:"node"`
	Name  string          `json:"name"`
	Words []int64         `json:"words,omitempty"` // for a timer, the nanoseconds left
	Value json.RawMessage `json:"value,omitempty"`
}

// savedEntry has neither Literal nor Value if the entry is unset.
type savedEntry struct {
	Node    *int            `json:"node,omitempty"` // whose own entry it is; absent at the root
	Name    string          `json:"name"`
	Literal *string         `json:"literal,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
}

func (s *savedInstance) marshal() ([]byte, error) {
	body, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "%s %d %s\n%s\n", snapshotMagic, snapshotVersion, checksum(body), body), nil
}

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

func unmarshalSnapshot(data []byte) (*savedInstance, error) {
	line, body, _ := bytes.Cut(data, []byte("\n"))
	head := strings.Fields(string(line[:min(len(line), 80)]))
	if len(head) < 2 || head[0] != snapshotMagic {
		return nil, fmt.Errorf("%w: it does not begin with %q", ErrSnapshotDamaged, snapshotMagic)
	}
	version, _ := strconv.Atoi(head[1])
	if version > snapshotVersion {
		return nil, fmt.Errorf("%w: version %d, and this release reads up to %d", ErrSnapshotVersion, version, snapshotVersion)
	}
	if version < 1 || len(head) != 3 || head[2] != checksum(bytes.TrimSpace(body)) {
		return nil, fmt.Errorf("%w: its checksum is wrong", ErrSnapshotDamaged)
	}
	saved := new(savedInstance)
	if err := json.Unmarshal(body, saved); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSnapshotDamaged, err)
	}
	return saved, nil
}

// computeDigest covers what a tree does, and not its file's layout or editors' metadata.
func (p *Program) computeDigest() string {
	digest := sha256.New()
	var line []byte
	var attrs []Attr
	for _, n := range p.nodes {
		line = strconv.AppendInt(line[:0], int64(len(n.Children)), 10)
		line = appendCounted(appendCounted(line, n.Node.ID), n.Label())
		attrs = append(attrs[:0], n.Node.Attrs...)
		slices.SortFunc(attrs, func(a, b Attr) int { return strings.Compare(a.Name, b.Name) })
		for _, attr := range attrs {
			if isPortName(attr.Name) || n.Node.IsScript(attr.Name) || attr.Name == autoremap {
				line = appendCounted(appendCounted(line, attr.Name), strings.TrimSpace(attr.Value))
			}
		}
		digest.Write(append(line, '\n'))
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}

func appendCounted(line []byte, text string) []byte {
	line = strconv.AppendInt(append(line, ' '), int64(len(text)), 10)
	return append(append(line, ':'), text...)
}
