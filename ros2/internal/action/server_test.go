package action

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough/ros2/internal/fake"
	"github.com/bough/bough/ros2/internal/msg"
)

// The client is tested through trees, in package robot.

func TestWhichGoalsARequestCancels(t *testing.T) {
	workspace := fake.Workspace(t, map[string]string{"demo/action/Hold.action": "---\n---"})
	typ, err := workspace.Action("demo/Hold")
	if err != nil {
		t.Fatal(err)
	}
	// Goals 1, 2 and 3 come a second apart, and the first is executed. The rest are aborted in the end.
	for _, test := range []struct {
		id   ID
		upTo time.Duration
		want string
	}{
		{want: "code 0, ends [5 5 5]"},
		{id: ID{1}, want: "code 0, ends [5 6 6]"},
		{id: ID{2}, want: "code 0, ends [6 5 6]"},
		{id: ID{9}, want: "code 2, ends [6 6 6]"},
		{upTo: 1500 * time.Millisecond, want: "code 0, ends [5 5 6]"},
		{id: ID{3}, upTo: 500 * time.Millisecond, want: "code 0, ends [5 6 5]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			network, began := fake.New(t, workspace), time.Now()
			server := &Server{Name: "/hold", Type: typ, Now: time.Now, Note: func(text string) { t.Error(text) }, Execute: hold}
			server.Offer(network.Node())
			life, stop := context.WithCancel(t.Context())
			go server.Run(life)
			call := func(part string, typ *msg.Service, request map[string]any) map[string]any {
				service, _ := NewService(network.Node(), "/hold"+part, typ)
				response, err := service.Call(t.Context(), request, time.Second)
				if err != nil {
					t.Fatal(err)
				}
				return response
			}
			for _, id := range []byte{1, 2, 3, 3} {
				call(sendGoalName, typ.SendGoal, map[string]any{"goal_id": ID{id}.message()})
				time.Sleep(time.Second)
			}
			info := map[string]any{"goal_id": test.id.message()}
			if test.upTo > 0 {
				info["stamp"] = began.Add(test.upTo)
			}
			code := call(cancelGoalName, typ.CancelGoal, map[string]any{"goal_info": info})["return_code"]
			stop()
			var ends []any
			for id := range byte(3) {
				ends = append(ends, call(getResultName, typ.GetResult, map[string]any{"goal_id": ID{id + 1}.message()})["status"])
			}
			if got := fmt.Sprintf("code %v, ends %v", code, ends); got != test.want {
				t.Errorf("%v up to %v: got %s, want %s", test.id[0], test.upTo, got, test.want)
			}
		})
	}
}

func TestAClientThatIsSlowToAskLearnsOfItsGoal(t *testing.T) {
	workspace := fake.Workspace(t, map[string]string{"demo/action/Hold.action": "---\n---"})
	typ, err := workspace.Action("demo/Hold")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		network := fake.New(t, workspace)
		server, node := &Server{Name: "/hold", Type: typ, Now: time.Now, Execute: hold}, network.Node()
		server.Offer(node)
		life, stop := context.WithCancel(t.Context())
		go func() {
			server.Run(life)
			server.Linger()
			node.Close()
		}()
		client, _ := NewClient(t.Context(), network.Node(), "/hold", typ, new(Journal))
		client.hearStatus()
		goal := func(id byte) map[string]any { return map[string]any{"goal_id": ID{id}.message()} }
		client.sendGoal.Call(t.Context(), goal(1), time.Second)
		client.sendGoal.Call(t.Context(), goal(2), time.Second)
		time.Sleep(time.Second)

		client.latestStatus.Store(nil)
		client.getResult.Call(t.Context(), goal(1), time.Second)
		if !client.isListed(ID{1}) {
			t.Error("no status follows the request for a result")
		}
		stop()
		time.Sleep(time.Second)
		if response, err := client.getResult.Call(t.Context(), goal(2), time.Second); response["status"] != int64(Aborted) {
			t.Errorf("after the server's end: got %v, %v", response, err)
		}
		time.Sleep(timeToAsk)
	})
}

func hold(halt context.Context, _ map[string]any, _ func(map[string]any)) Outcome {
	<-halt.Done()
	if context.Cause(halt) == ErrCanceled {
		return Outcome{Status: Canceled}
	}
	return Outcome{Status: Aborted}
}
