package facts

import "strings"

// Statuses is a set of the results of a tick.
type Statuses uint8

// The sets of one status. Each has the bit that the engine's number for it gives.
const (
	Success Statuses = 2 << iota
	Failure
	Running
	Skipped

	// Finished is either way to finish.
	Finished = Success | Failure
	// Any is every status.
	Any = Finished | Running | Skipped
)

// Of returns the set that holds one of the engine's statuses.
func Of[Status ~uint8](status Status) Statuses { return 1 << status }

// Has reports whether the sets meet.
func (s Statuses) Has(other Statuses) bool { return s&other != 0 }

// String lists the statuses, such as "SUCCESS|RUNNING".
func (s Statuses) String() string {
	var names []string
	for i, name := range []string{"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"} {
		if s.Has(Success << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}
