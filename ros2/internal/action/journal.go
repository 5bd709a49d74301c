package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough/internal/load/replace"
)

// Journal lists the goals that may be running, and keeps them in a file if it has one.
// There is no file while there is no goal.
type Journal struct {
	File string

	mu      sync.Mutex
	entries []Entry
	loaded  bool
}

// Entry is one goal.
type Entry struct {
	Action string `json:"action"`
	Type   string `json:"type"`
	ID     ID     `json:"id"`
	// Sent is zero once the goal has been accepted.
	Sent time.Time `json:"sent,omitzero"`
}

// Load reads the goals that an earlier process left. Later calls return none.
func (j *Journal) Load() ([]Entry, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.File == "" || j.loaded {
		return nil, nil
	}
	text, err := os.ReadFile(j.File)
	if errors.Is(err, fs.ErrNotExist) {
		j.loaded = true
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var left []Entry
	err = json.Unmarshal(text, &left)
	// A request to cancel an ID of zeros would cancel everyone's goals.
	if err != nil || slices.ContainsFunc(left, func(e Entry) bool { return e.ID == ID{} }) {
		return nil, fmt.Errorf("%s: the file is damaged, or is no list of goals; delete it once no goal is running", j.File)
	}
	j.entries, j.loaded = left, true
	return slices.Clone(left), nil
}

// Open returns the goals that are not known to have ended.
func (j *Journal) Open() []Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.entries)
}

func (j *Journal) add(entry Entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	entries := append(j.entries, entry)
	if err := j.write(entries); err != nil {
		return fmt.Errorf("the goal is not sent, since it cannot be saved: %w", err)
	}
	j.entries = entries
	return nil
}

func (j *Journal) markAccepted(id ID) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := j.index(id); i >= 0 {
		j.entries[i].Sent = time.Time{}
		_ = j.write(j.entries) // at worst the next process waits for the server to decide
	}
}

func (j *Journal) index(id ID) int {
	return slices.IndexFunc(j.entries, func(e Entry) bool { return e.ID == id })
}

func (j *Journal) remove(id ID) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := j.index(id); i >= 0 {
		j.entries = slices.Delete(j.entries, i, i+1)
		_ = j.write(j.entries) // at worst the next process asks about a goal that has ended
	}
}

func (j *Journal) write(entries []Entry) error {
	switch {
	case j.File == "":
		return nil
	case len(entries) == 0:
		return os.Remove(j.File)
	}
	text, _ := json.Marshal(entries) // they are all text
	return replace.File(j.File, append(text, '\n'), 0o600)
}
