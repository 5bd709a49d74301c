//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/ros2"
	"github.com/bough/bough/ros2/internal/msg"
)

const servedTrees = `<root BTCPP_format="4">
	<BehaviorTree ID="Pause"><Wait wait_duration="{seconds}"/></BehaviorTree>
	<BehaviorTree ID="Refused"><Spin spin_dist="91"/></BehaviorTree>
	<BehaviorTree ID="Stubborn"><Spin spin_dist="94"/></BehaviorTree>
	<BehaviorTree ID="Turn"><Spin name="Turning"/></BehaviorTree></root>`

func newServer(t *testing.T, args ...string) (s *site, robot, server *process) {
	s = newROSSite(t)
	if _, err := msg.Sourced().Action(executeTreeType); err != nil {
		t.Skip(err)
	}
	s.env = append(s.env, "PYTHONUNBUFFERED=1")
	s.write("trees.xml", servedTrees)
	return s, s.robot("--work", "1000"), s.bough(append([]string{"serve", "trees.xml"}, args...)...).awaits("serving Pause, Refused")
}

func (s *site) sendGoal(goal string) *process {
	return s.start("ros2", "action", "send_goal", "--feedback", "bt_execution", executeTreeType, goal)
}

// cancelGoal presses Ctrl-C. The command cancels only once it has heard its goal's status, and prints nothing when it has.
func (p *process) cancelGoal() {
	time.Sleep(time.Second)
	p.signal(syscall.SIGINT)
}

func TestServeRunsAndCancelsTrees(t *testing.T) {
	s, robot, server := newServer(t, "--record", "run.btrec")
	s.sendGoal(`{target_tree: Pause, payload: '{"seconds": 0.5}'}`).awaits("status: 2", "status: SUCCEEDED")
	robot.awaits("begin wait 0;500000000")
	s.sendGoal(`{target_tree: Refused}`).awaits("status: 3", "rejected the", "status: ABORTED")
	s.sendGoal(`{target_tree: Tern}`).awaits(`did you mean "Turn"`, "status: ABORTED")

	client := s.sendGoal(`{target_tree: Turn}`).awaits("Goal accepted")
	robot.awaits("begin spin")
	next := s.sendGoal(`{target_tree: Turn}`).awaits("Goal accepted")
	client.cancelGoal()
	server.awaits("Turn: the goal was cancelled")
	next.awaits("message: Turning")
	robot.awaits("begin spin", "canceled spin", "begin spin").neverPrinted("OVERLAP")

	server.signal(syscall.SIGTERM).exits(0)
	next.awaits("the server was stopped", "status: ABORTED")
	robot.awaits("canceled spin", "canceled spin")
}

func TestServeStopsRatherThanRunBesideAGoal(t *testing.T) {
	s, robot, server := newServer(t, "--grace", "1s")
	client := s.sendGoal(`{target_tree: Stubborn}`).awaits("Goal accepted")
	robot.awaits("begin spin")
	client.cancelGoal()
	server.exits(2).awaits("has not returned within 1s")
}

func TestARestartedServerCancelsItsGoals(t *testing.T) {
	s, robot, server := newServer(t, "--state", "serve")
	s.sendGoal(`{target_tree: Turn}`)
	robot.awaits("begin spin")
	s.bough("serve", "trees.xml", "--state", "serve").exits(2).awaits("another run is using")
	server.kill()
	s.bough("serve", "trees.xml", "--state", "serve").awaits("cancelling the goal of /spin", "serving")
	robot.awaits("canceled spin")
}

func TestAGoProgramMixesItsOwnLeaves(t *testing.T) {
	s, robot, _ := newServer(t)
	for _, setting := range s.env {
		if name, domain, _ := strings.Cut(setting, "="); name == "ROS_DOMAIN_ID" {
			t.Setenv(name, domain)
		}
	}
	node, err := ros2.Open(ros2.Config{Bindings: ros2.Bindings{
		Leaves: []ros2.Leaf{{ID: "List", Service: "get_loaded_trees", Type: getTreesType, Outputs: []ros2.Port{{Name: "ids", Field: "tree_ids"}}}},
		Topics: []ros2.Topic{{Entry: "battery", Topic: "battery_state", Type: "sensor_msgs/BatteryState", Field: "percentage"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer node.Close()
	tree, err := bough.Compile[any](bough.Sequence(
		bough.ScriptCondition("battery == 0.9"),
		node.Leaf("List").With("ids", "{ids}"),
		node.Leaf("Wait").With("wait_duration", time.Millisecond),
		bough.ForceSuccess(bough.Timeout(time.Second, node.Leaf("Spin"))),
		bough.Go("Own", func(any, context.Context) error {
			if !robot.prints([]string{"canceled spin"}) {
				return errors.New("the robot still turns")
			}
			return nil
		}),
	))
	if err != nil {
		t.Fatal(err)
	}
	m := tree.New(nil, node.Options()...)
	runner, err := node.Connect(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	status, err := runner.Run(t.Context())
	if ids, _ := m.Blackboard().Get("ids"); status != bough.Success || fmt.Sprint(ids) != "[Pause Refused Stubborn Turn]" {
		t.Errorf("got %v, %v and %v", status, err, ids)
	}
}
