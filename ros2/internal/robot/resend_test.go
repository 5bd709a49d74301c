package robot

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/fake"
)

// serveFollower starts a server of FollowPath that takes a second for each pose, and rejects the controller "none".
// If it preempts, as Nav2's does, a new goal aborts the last. If not, it waits for that to be cancelled, and to brake.
func (w *world) serveFollower(preempts bool) {
	typ := must(w.Workspace.Action("nav2_msgs/FollowPath"))
	var mu sync.Mutex
	preempt := func() {}
	execute := func(halt context.Context, goal map[string]any, _ func(map[string]any)) action.Outcome {
		preempted, abort := context.WithCancel(halt)
		defer abort()
		mu.Lock()
		preempt = abort
		mu.Unlock()

		poses := goal["path"].(map[string]any)["poses"].([]any)
		w.note(fmt.Sprint("follows ", poses, goal["controller_id"]))
		w.useMotor(1)
		defer w.useMotor(-1)
		switch {
		case w.sleep(preempted, time.Duration(len(poses))*second):
			w.note("arrives")
			return action.Outcome{Status: action.Succeeded}
		case halt.Err() == nil:
			return action.Outcome{Status: action.Aborted}
		}
		w.sleep(w.Context(), brake)
		w.note("brakes")
		return action.Outcome{Status: action.Canceled}
	}
	takeGoal := func(usual handler) handler {
		return func(request []byte, respond func([]byte) error) {
			if must(typ.SendGoal.Request.Decode(request))["goal"].(map[string]any)["controller_id"] == "none" {
				respond(must(typ.SendGoal.Response.Encode(map[string]any{"accepted": false})))
				return
			}
			mu.Lock()
			if preempts {
				preempt()
			}
			mu.Unlock()
			usual(request, respond)
		}
	}
	server := &action.Server{Name: "/follow_path", Type: typ, Now: time.Now, Execute: execute, Note: w.note}
	if err := server.Offer(quirkyNode{w.Node(), quirks{"send_goal": takeGoal}}); err != nil {
		w.Fatal(err)
	}
	go server.Run(w.Context())
}

// following is a FollowPath of three poses, beside which the scripts run with a pause before each.
func following(pause time.Duration, scripts ...string) string {
	text := `<Sequence><Script code="path := 'map;1;2;3'"/><Parallel success_count="1"><Sequence>`
	for _, script := range scripts {
		text += fmt.Sprintf(`<Sleep msec="%d"/><Script code="%s"/>`, pause.Milliseconds(), script)
	}
	return text + `<Sleep msec="99000"/></Sequence><FollowPath path="{path}" controller_id="{by}"/></Parallel></Sequence>`
}

func TestFollowPathIsSentEachNewPath(t *testing.T) {
	for name, test := range map[string]struct {
		preempts  bool
		scripts   []string
		want, log string
	}{
		"path":             {true, []string{"path := 'map;2;3'", "path := 'map;4'"}, "SUCCESS", "follows [1 2 3], follows [2 3], follows [4], arrives"},
		"controller":       {true, []string{"by := 'Slow'"}, "SUCCESS", "follows [1 2 3], follows [1 2 3]Slow, arrives"},
		"the same path":    {true, []string{"path := 'map; 1; 2; 3'"}, "SUCCESS", "follows [1 2 3], arrives"},
		"a failed planner": {true, []string{"path := 'map'", "path := 'map;4'"}, "SUCCESS", "follows [1 2 3], follows [4], arrives"},
		"rejected":         {true, []string{"by := 'none'"}, "rejected the goal", "follows [1 2 3], brakes"},
		"no path":          {true, []string{"path := 'map;x'"}, `port path: entry "path": poses: item 0: "x" is no int32`, "follows [1 2 3], brakes"},
		"only the newest":  {false, []string{"path := 'map;4;5'", "path := 'map;6'", "path := 'map;7'"}, "SUCCESS", "follows [1 2 3], brakes, follows [4 5], brakes, follows [7], arrives"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.serveFollower(test.preempts)
				r := must(w.open(`{}`))
				w.expect(r, following(300*time.Millisecond, test.scripts...), test.want, 4*second)
				r.Close()
				w.logged(test.log)
			})
		})
	}
}

func TestAHaltWaitsForAllOfALeafsGoals(t *testing.T) {
	for _, preempts := range []bool{true, false} {
		inWorld(t, func(w *world) {
			random := rand.New(rand.NewPCG(3, 4))
			w.goalFile = ""
			w.serveFollower(preempts)
			w.serve("dock", nil)
			r := must(w.open(moves))
			for i := range 20 {
				pause := time.Duration(1+random.IntN(4)) * fake.Latency
				replanning := following(pause, "path := 'map;4;5'", "path := 'map;6;7'", "by := 'Slow'")
				w.expect(r, fmt.Sprintf(`<Fallback><Timeout msec="%d">%s</Timeout><Dock time="0.1"/></Fallback>`, 1+i, replanning), "SUCCESS", 3*second)
				if left := r.journal.Open(); len(left) > 0 {
					w.Fatalf("goals are left: %v", left)
				}
			}
		})
	}
}
