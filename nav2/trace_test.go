package nav2_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
)

// robot plays traces such as "A:S B:R -> RUNNING": each leaf returns what the trace says that it does.
type robot struct {
	*bough.Instance
	t    *testing.T
	now  time.Time
	want []string // the words of the tick that is being played
	got  []string
}

const period = 100 * time.Millisecond

var a, b, c = leaf("A"), leaf("B"), leaf("C")

func leaf(name string) *bough.Node {
	return bough.Poll(name, func(r *robot) bough.Status {
		if len(r.got) >= len(r.want) || !strings.HasPrefix(r.want[len(r.got)], name+":") {
			r.t.Fatalf("%s was ticked after %v, want %v", name, r.got, r.want)
		}
		word := r.want[len(r.got)]
		r.got = append(r.got, word)
		return map[string]bough.Status{"S": bough.Success, "F": bough.Failure, "R": bough.Running, "K": bough.Skipped}[word[len(name)+1:]]
	}, func(r *robot) { r.got = append(r.got, name+":halt") })
}

func start(t *testing.T, root *bough.Node) *robot {
	t.Helper()
	tree, err := bough.Compile[*robot](root)
	if err != nil {
		t.Fatal(err)
	}
	r := &robot{t: t}
	r.Instance = tree.New(r, bough.WithClock(func() time.Time { return r.now }))
	return r
}

// play ticks once for each line, a period apart. A line that ends in "-> halted" is a halt of the tree instead.
func (r *robot) play(lines ...string) *robot {
	r.t.Helper()
	for _, line := range lines {
		r.want, r.got = strings.Fields(line), nil
		outcome, err := r.act(strings.HasSuffix(line, "-> halted"))
		if got := strings.Join(append(r.got, "->", outcome), " "); got != line || err != nil {
			r.t.Fatalf("got %s and the error %v, want %s", got, err, line)
		}
	}
	return r
}

func (r *robot) act(halt bool) (outcome string, err error) {
	if halt {
		return "halted", r.Halt()
	}
	status, err := r.Tick()
	r.now = r.now.Add(period)
	return status.String(), err
}

func (r *robot) set(name string, value any) *robot {
	r.t.Helper()
	if err := r.Blackboard().Set(name, value); err != nil {
		r.t.Fatal(err)
	}
	return r
}

func (r *robot) has(name string, want any) *robot {
	r.t.Helper()
	if got, _ := r.Blackboard().Get(name); got != want {
		r.t.Fatalf("%s is %v, want %v", name, got, want)
	}
	return r
}
