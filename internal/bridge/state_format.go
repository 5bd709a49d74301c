package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/bough/bough"
)

// savedRun is what a state file holds: the line "bough-run VERSION CRC32", a line with
// the status, a line "NODE RESULT" for each result, an empty line, and the snapshot.
type savedRun struct {
	status   bough.Status
	results  map[int]*message // by node, those that no saved tick has taken
	snapshot []byte
}

const savedVersion = 1

var errDamaged = errors.New("the file is damaged, or is no saved run")

func heading(body []byte) []byte {
	return fmt.Appendf(nil, "bough-run %d %08x", savedVersion, crc32.ChecksumIEEE(body))
}

func (r *savedRun) marshal() []byte {
	body := fmt.Appendln(nil, r.status)
	for _, node := range slices.Sorted(maps.Keys(r.results)) {
		body = fmt.Appendf(body, "%d %s\n", node, r.results[node].line)
	}
	body = append(append(body, '\n'), r.snapshot...)
	return fmt.Appendf(heading(body), "\n%s", body)
}

func (r *savedRun) unmarshal(text []byte) error {
	head, body, _ := bytes.Cut(text, []byte("\n"))
	var version int
	if _, err := fmt.Sscanf(string(head), "bough-run %d", &version); err == nil && version > savedVersion {
		return errors.New("the file is from a later release of bough")
	}
	front, snapshot, _ := bytes.Cut(body, []byte("\n\n"))
	lines := bytes.Split(front, []byte("\n"))
	if !bytes.Equal(head, heading(body)) || r.status.UnmarshalText(lines[0]) != nil {
		return errDamaged
	}
	r.snapshot, r.results = snapshot, map[int]*message{}
	for _, line := range lines[1:] {
		number, result, _ := bytes.Cut(line, []byte(" "))
		node, err := strconv.Atoi(string(number))
		if err == nil {
			r.results[node], err = parse(result)
		}
		if err != nil {
			return errDamaged
		}
	}
	return nil
}
