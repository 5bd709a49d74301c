package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/bough/bough"
)

// savedRun is what a state file holds. Its lines are described in docs/formats.md.
type savedRun struct {
	version   int
	status    bough.Status
	cancelled bool            // by the operator
	pausing   bool            // the operator has asked for a pause, which has yet to begin
	written   map[string]bool // the root entries that the tree wrote last, and not the program
	snapshot  []byte

	// What has happened since the snapshot was taken.
	results map[int]*message // of actions, by node
	steps   []step
	sets    values // by the program, but for those of steps
}

// step is the result of an instant action, with what the program set before that.
type step struct {
	node   int
	result *message
	sets   values
}

const (
	savedVersion = 2
	maxSavedSize = 256 << 20
	// maxHeading is more than the length of the first line.
	maxHeading = 64
)

var (
	errDamaged  = errors.New("the file is damaged, or is no saved run")
	errTooLarge = fmt.Errorf("a saved run takes at most %d MiB", maxSavedSize>>20)
)

func newSavedRun() savedRun {
	return savedRun{version: savedVersion, status: bough.Running, written: map[string]bool{}, results: map[int]*message{}, sets: values{}}
}

func heading(version int, body []byte) []byte {
	return fmt.Appendf(nil, "bough-run %d %08x", version, crc32.ChecksumIEEE(body))
}

// versionOf needs only the start of a file.
func versionOf(text []byte) (version int, err error) {
	_, err = fmt.Sscanf(string(text[:min(len(text), maxHeading)]), "bough-run %d", &version)
	switch {
	case err != nil || version < 1:
		return 0, errDamaged
	case version > savedVersion:
		return 0, errors.New("the file is from a later release of bough")
	}
	return version, nil
}

func (r *savedRun) marshal() ([]byte, error) {
	body := fmt.Appendln(nil, r.status)
	if r.cancelled {
		body = append(body, "cancelled\n"...)
	}
	if r.pausing {
		body = append(body, "pausing\n"...)
	}
	if len(r.written) > 0 {
		names, _ := json.Marshal(slices.Sorted(maps.Keys(r.written))) // strings always encode
		body = fmt.Appendf(body, "written %s\n", names)
	}
	for _, node := range slices.Sorted(maps.Keys(r.results)) {
		body = fmt.Appendf(body, "%d %s\n", node, r.results[node].line)
	}
	body = appendSets(body, r.sets)
	for _, s := range r.steps {
		body = fmt.Appendf(body, "step %d %s\n", s.node, s.result.line)
		body = appendSets(body, s.sets)
	}
	body = append(append(body, '\n'), r.snapshot...)
	text := fmt.Appendf(heading(savedVersion, body), "\n%s", body)
	if len(text) > maxSavedSize {
		return nil, errTooLarge
	}
	return text, nil
}

func appendSets(body []byte, sets values) []byte {
	if len(sets) == 0 {
		return body
	}
	entries, _ := json.Marshal(sets) // they came as JSON
	return fmt.Appendf(body, "set %s\n", entries)
}

func (r *savedRun) unmarshal(text []byte) (err error) {
	*r = newSavedRun()
	r.version, err = versionOf(text)
	if err != nil {
		return err
	}
	head, body, _ := bytes.Cut(text, []byte("\n"))
	if !bytes.Equal(head, heading(r.version, body)) {
		return errDamaged
	}
	front, snapshot, _ := bytes.Cut(body, []byte("\n\n"))
	lines := bytes.Split(front, []byte("\n"))
	if err := r.status.UnmarshalText(lines[0]); err != nil {
		return errDamaged
	}
	for _, line := range lines[1:] {
		if err := r.readLine(line); err != nil {
			return errDamaged
		}
	}
	r.snapshot = snapshot
	return nil
}

func (r *savedRun) readLine(line []byte) error {
	switch word, rest, _ := bytes.Cut(line, []byte(" ")); string(word) {
	case "cancelled":
		r.cancelled = true
		return nil
	case "pausing":
		r.pausing = true
		return nil
	case "written":
		var names []string
		err := json.Unmarshal(rest, &names)
		for _, name := range names {
			r.written[name] = true
		}
		return err
	case "set":
		var entries values
		err := json.Unmarshal(rest, &entries)
		maps.Copy(r.latestSets(), entries)
		return err
	case "step":
		node, result, err := readResult(rest)
		r.steps = append(r.steps, step{node, result, values{}})
		return err
	default:
		node, result, err := readResult(line)
		r.results[node] = result
		return err
	}
}

func (r *savedRun) latestSets() values {
	if len(r.steps) == 0 {
		return r.sets
	}
	return r.steps[len(r.steps)-1].sets
}

func readResult(line []byte) (node int, result *message, err error) {
	number, rest, _ := bytes.Cut(line, []byte(" "))
	node, err = strconv.Atoi(string(number))
	if err != nil {
		return 0, nil, err
	}
	result, err = parse(rest)
	return node, result, err
}
