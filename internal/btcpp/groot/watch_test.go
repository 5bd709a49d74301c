package groot

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

// exchange is a request that a real publisher got, and the body of its reply.
type exchange struct {
	Request string
	Reply   []byte
}

func captured(t *testing.T, name string) (exchanges []exchange) {
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var e exchange
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		exchanges = append(exchanges, e)
	}
	return exchanges
}

// answer plays a publisher until it has no more news. How often blackboards are
// asked for depends on the clock, so those get the reply of that moment.
func answer(t *testing.T, line net.Conn, exchanges []exchange) {
	defer line.Close()
	zmq, err := zmq4.Open(line, null.Security(), zmq4.Rep, nil, true, nil)
	next, latest := 0, map[string]exchange{}
	for err == nil {
		var request zmq4.Msg
		request, err = zmq.RecvMsg()
		if err != nil {
			return
		}
		head := request.Frames[1]
		kind := string(head[1])
		if !strings.Contains("TSBrt", kind) {
			t.Errorf("the request %q does more than look", kind)
		}
		ahead := slices.IndexFunc(exchanges[next:], func(e exchange) bool { return e.Request == kind })
		if ahead < 0 && (kind == "S" || kind == "t") {
			return
		}
		if _, seen := latest[kind]; !seen || kind == "S" || kind == "t" || ahead == 0 {
			for _, e := range exchanges[next : next+ahead+1] {
				latest[e.Request] = e
			}
			next += ahead + 1
		}
		err = zmq.SendMsg(zmq4.NewMsgFrom(nil, append(head, make([]byte, 16)...), latest[kind].Reply))
	}
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

// watch watches programs that follow one another at one address.
func watch(t *testing.T, programs ...[]exchange) (r *btrecord.Recording, warnings []string) {
	t.Parallel()
	listener := listen(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, exchanges := range programs {
			if line, err := listener.Accept(); err == nil {
				answer(t, line, exchanges)
			}
		}
	}()
	w := Watcher{Address: listener.Addr().String(), Out: btrecord.NewImporter(100_000), Connected: func(*bough.Program) {}}
	w.Warn = func(text string) { warnings = append(warnings, text) }
	if err := w.Watch(ctx); err != nil {
		t.Fatal(err)
	}
	return w.Out.Recording(), warnings
}

// reasons explains the halts of leaves, and the tree's failures.
func reasons(r *btrecord.Recording) (texts []string) {
	for frame := range r.Frames(r.Range()) {
		for i, e := range frame.Trace.Events {
			if e.Kind == bough.Halt && frame.Trace.Node(e).Node.IsAction() || e.Node == 0 && e.Status == bough.Failure {
				texts = append(texts, frame.Trace.Why(i).Text)
			}
		}
	}
	return texts
}

var ofDelivery = []string{"Drive was halted because IsBlocked succeeded", "Stop was halted because IsBlocked failed", "ReactiveFallback failed because Drive failed"}

func TestARobotIsWatchedWithItsBlackboards(t *testing.T) {
	for _, name := range []string{"delivery", "version4.6"} {
		t.Run(name, func(t *testing.T) {
			r, warnings := watch(t, captured(t, name))
			if got := reasons(r); !slices.Equal(got, ofDelivery) || len(warnings)+len(r.Gaps()) > 0 {
				t.Errorf("got %q, with %q and the gaps %v", got, warnings, r.Gaps())
			}
			last := r.Frame(r.Range().To)
			if !slices.ContainsFunc(last.Blackboard, func(e btrecord.Entry) bool { return e.Name == "handle" && e.Text() == "(not sent)" }) {
				t.Errorf("the entry of a type without JSON is not among %v", last.Blackboard)
			}
			var given []string
			for _, n := range last.Trace.Program.Nodes() {
				key, _ := n.Node.Attr("to")
				owner, name := n.Entry(strings.Trim(key, "{}"))
				for _, e := range slices.Concat(last.Blackboard, last.SubTrees) {
					if e.SubTree == owner && e.Name == name {
						given = append(given, fmt.Sprint(n.Label(), " ", e.Value))
					}
				}
			}
			want := []string{"Drive ward", "Drive dock", "Beep ward"} // remapped, a literal, and by _autoremap
			if name == "version4.6" {
				want = want[:2] // which lists a subtree's shared entries as its own
				given = given[:min(len(given), 2)]
			}
			if !slices.Equal(given, want) {
				t.Errorf("the actions were given %q, want %q", given, want)
			}
		})
	}
}

func TestARestartAndAnotherTreeLeaveGaps(t *testing.T) {
	r, warnings := watch(t, captured(t, "joined"), captured(t, "delivery"))
	want := append([]string{"Drive was halted by Patience", "Sequence failed because Patience failed"}, ofDelivery...)
	if got := reasons(r); !slices.Equal(got, want) || len(r.Gaps()) != 1 || len(warnings) != 1 {
		t.Errorf("got %q, with %q and the gaps %v", got, warnings, r.Gaps())
	}
	if globals := r.Frame(r.Range().To).Globals; len(globals) != 1 || globals[0].Value != "north" {
		t.Errorf("the globals are %v", globals)
	}
}

func TestAProgramThatIsTooFastLeavesGaps(t *testing.T) {
	r, warnings := watch(t, captured(t, "flood"))
	if len(r.Gaps()) == 0 || len(warnings) == 0 || !strings.Contains(warnings[0], "faster than") {
		t.Errorf("%q, with the gaps %v", warnings, r.Gaps())
	}
}

func TestTransitionsThatAnotherMonitorTookLeaveAGap(t *testing.T) {
	exchanges := captured(t, "delivery")
	first := slices.IndexFunc(exchanges, func(e exchange) bool { return e.Request == "t" && len(e.Reply) > 0 })
	for i := first + 4; i < len(exchanges); i++ {
		if exchanges[i].Request == "t" {
			exchanges[i].Reply = nil
		}
	}
	r, warnings := watch(t, exchanges)
	if len(r.Gaps()) == 0 || len(warnings) == 0 || !strings.Contains(warnings[0], "another monitor") {
		t.Errorf("%q, with the gaps %v", warnings, r.Gaps())
	}
}
