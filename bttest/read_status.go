package bttest

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/internal/plain"
	"go.yaml.in/yaml/v3"
)

var statusLetters = map[string]bough.Status{"S": bough.Success, "F": bough.Failure, "R": bough.Running, "K": bough.Skipped}

func parseStatus(text string) (status bough.Status, ok bool) {
	status, ok = statusLetters[strings.ToUpper(strings.TrimSpace(text))]
	if ok {
		return status, true
	}
	return status, status.UnmarshalText([]byte(text)) == nil
}

func (r *reader) status(n *yaml.Node) bough.Status {
	status, ok := parseStatus(n.Value)
	if !ok {
		names := []string{"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"}
		r.Fail(n, "a status is SUCCESS, FAILURE, RUNNING or SKIPPED, not %s%s", yamldoc.Describe(n), plain.Hint(n.Value, slices.Values(names)))
	}
	return status
}
