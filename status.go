package bough

import (
	"fmt"
	"strings"
)

// Status is the result of ticking a node.
type Status uint8

// The results of a tick. The zero Status is none of them: it comes with an error.
const (
	Success Status = iota + 1
	Failure
	Running
	Skipped
)

var statusNames = [...]string{"NONE", "SUCCESS", "FAILURE", "RUNNING", "SKIPPED"}

// String returns the name that tree files use, such as "SUCCESS".
func (s Status) String() string {
	if int(s) >= len(statusNames) {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return statusNames[s]
}

// MarshalText writes the status's name.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a status's name in any letter case.
func (s *Status) UnmarshalText(text []byte) error {
	for status := Success; status <= Skipped; status++ {
		if strings.EqualFold(strings.TrimSpace(string(text)), statusNames[status]) {
			*s = status
			return nil
		}
	}
	return fmt.Errorf("%q is not SUCCESS, FAILURE, RUNNING or SKIPPED", text)
}

func (s Status) valid() bool { return s-Success <= Skipped-Success }

func successIf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}
