package bttest

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/internal/plain"
	"go.yaml.in/yaml/v3"
)

func (r *reader) leaf(n *yaml.Node) Leaf {
	return r.script(n, func(n *yaml.Node) Result { return Result{Status: r.status(n)} })
}

func (r *reader) control(n *yaml.Node) Leaf { return r.script(n, r.turn) }

// readResult reads a result that has no outputs.
type readResult func(*yaml.Node) Result

func (r *reader) script(n *yaml.Node, read readResult) (leaf Leaf) {
	if n.Kind != yaml.MappingNode {
		return Leaf{Ticks: r.results(n, read)}
	}
	var hasStatus, hasRuns bool
	r.Fields(n, "a leaf", map[string]func(*yaml.Node){
		"status": func(n *yaml.Node) { leaf.Ticks, hasStatus = r.results(n, read), true },
		"runs": func(n *yaml.Node) {
			leaf.Runs, hasRuns = r.results(n, read), true
			if list := yamldoc.Items(n); len(list) > 1 && list[0].Kind != yaml.SequenceNode && leaf.Runs[0][0].Status == bough.Running {
				r.Fail(n, "runs takes a list for each start, such as [[RUNNING, SUCCESS]]")
			}
		},
		"outputs": func(n *yaml.Node) { leaf.Outputs = r.Values(n, "outputs") },
	})
	if hasStatus && hasRuns {
		r.Fail(n, "a leaf takes status or runs, not both")
	}
	return leaf
}

// results reads a list of lists, in which a list of one may be written as its item.
func (r *reader) results(n *yaml.Node, read readResult) [][]Result {
	var lists [][]Result
	for _, outer := range r.someItems(n) {
		var list []Result
		for _, inner := range r.someItems(outer) {
			list = append(list, r.result(inner, read))
		}
		lists = append(lists, list)
	}
	return lists
}

func (r *reader) someItems(n *yaml.Node) []*yaml.Node {
	list := yamldoc.Items(n)
	if len(list) == 0 {
		r.Fail(n, "the list of results is empty")
	}
	return list
}

func (r *reader) result(n *yaml.Node, read readResult) (result Result) {
	if n.Kind != yaml.MappingNode {
		return read(n)
	}
	var outputs map[string]any
	before, hasStatus := len(r.Faults), false
	r.Fields(n, "a result", map[string]func(*yaml.Node){
		"status":  func(n *yaml.Node) { result, hasStatus = read(n), true },
		"outputs": func(n *yaml.Node) { outputs = r.Values(n, "outputs") },
	})
	if !hasStatus && len(r.Faults) == before {
		r.Fail(n, "a result needs a status")
	}
	result.Outputs = outputs
	return result
}

func (r *reader) kind(n *yaml.Node) string {
	names := []string{load.ConditionKind}
	for _, kind := range load.ActionKinds {
		names = append(names, kind.Name)
	}
	names = append(names, load.SequentialKind)
	kind := strings.ToLower(strings.ReplaceAll(r.Text(n, "a kind"), " ", ""))
	if !slices.Contains(names, kind) {
		r.Fail(n, "a kind is one of %s, not %.40q%s", strings.Join(names, ", "), kind, plain.Hint(kind, slices.Values(names)))
	}
	return kind
}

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
