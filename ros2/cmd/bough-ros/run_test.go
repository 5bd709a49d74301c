//go:build linux

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These tests need a real ROS 2. The turns from 91 to 94 are special: see testdata/robot.py.

const project = `
ros2:
  leaves:
    Turn: {action: spin, type: nav2_msgs/Spin, inputs: {by: target_yaw}}
    Absent: {action: nobody, type: nav2_msgs/Spin, timeout: 200ms}
    Lights: {service: lights, type: std_srvs/SetBool, inputs: {on: data}}
    Say: {publish: announcements, type: std_msgs/String, inputs: {text: data}}
`

func TestNav2sLeavesFillTheirGoals(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot()
	s.writeTree(`<Sequence>
		<DriveOnHeading dist_to_travel="2.0" speed="0.2" time_allowance="12"/>
		<Spin spin_dist="1.5" is_recovery="false"/>
		<Spin server_name="spin" server_timeout="10"/>
		<BackUp/>
		<Wait wait_duration="0.25"/>
		<ComputePathToPose start="0;map;1;2;0;0;0;0;1" goal='json:{"pose":{"position":{"x":7}}}' path="{path}" planner_id="{unset}"/>
		<FollowPath path="{path}" controller_id="Fast"/>
		<NavigateThroughPoses goals="0;a;1;0;0;0;0;0;1;0;b;2;0;0;0;0;0;1"/>
	</Sequence>`)
	s.run("--record", "run.btrec").exits(0)
	robot.awaits(
		"begin drive_on_heading 2;0;0;0.2;12;0\n", "begin spin 1.5;10;0\n", "begin spin 1.57;10;0\n",
		"begin backup 0.15;0;0;0.025;10;0\n", "begin wait 0;250000000\n",
		"begin compute_path_to_pose 0;0;;7;0;0;0;0;0;1;0;0;map;1;2;0;0;0;0;1;;True\n",
		"begin follow_path 0;0;;0;0;map;1;2;0;0;0;0;1;0;0;;7;0;0;0;0;0;1;Fast;",
		"begin navigate_through_poses 0;0;a;1;0;0;0;0;0;1;0;0;b;2;",
	)
}

func TestFailuresHaveTheirReasons(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot()
	s.write("bough.yaml", project)
	s.writeTree(`<Fallback><Turn by="91"/><Turn by="92"/><Absent/><Lights on="false"/>
		<Sequence><Lights on="true"/><Say text="héllo"/></Sequence></Fallback>`)
	s.run().exits(0).awaits("/spin rejected the goal", "the goal was aborted", "no server of the action /nobody appeared within 200ms", "success is false: they stay on")
	robot.awaits("heard héllo")
}

func TestBindingsAreCheckedBeforeTheFirstTick(t *testing.T) {
	s := newROSSite(t)
	s.writeTree("<Sequence>\n<Spin spin_dist=\"far\"/>\n<Spin spin_dis=\"1\"/>\n<NavigateToPose/></Sequence>")
	s.run().exits(2).awaits(`tree.xml:2: `, `"far" is no float32`, `tree.xml:3: `, `did you mean "spin_dist"`, `tree.xml:4: `, `needs port "goal"`)
	s.write("bough.yaml", "ros2:\n  leaves:\n    A: {action: a, type: nav2_msgs/Spinn}\n    B: {action: b, type: nav2_msgs/Spin, inputs: {y: target_jaw}}")
	s.run().exits(2).awaits(`bough.yaml:3: A: `, `did you mean "Spin"`, `bough.yaml:4: B: `, `did you mean "target_yaw"`)
}

func TestAThousandPreemptions(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000", "--brake", "0.02")
	// Halts come at all stages: before the goal is accepted, while it runs and, for a few, before it is sent.
	s.writeTree(`<Sequence><Wait wait_duration="0"/><Script code="n := 0"/><Repeat num_cycles="1050"><Sequence>
		<Script code="n := n == 15 ? 1 : n + 1"/>
		<ForceSuccess><Timeout msec="{n}"><Spin/></Timeout></ForceSuccess>
		<Wait wait_duration="0"/>
	</Sequence></Repeat></Sequence>`)
	s.run().exits(0)
	s.writeTree(`<BackUp/>`)
	s.run()
	log := robot.awaits("begin backup").neverPrinted("OVERLAP").text()
	begun, canceled := strings.Count(log, "begin spin"), strings.Count(log, "canceled spin")
	t.Logf("%d goals were sent before their halts, and %d cancelled", begun, canceled)
	if begun != canceled || begun < 1000 {
		t.Fail()
	}
}

func TestAGoalThatIsHaltedBeforeItIsAcceptedIsCancelled(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.writeTree(`<Sequence><Wait wait_duration="0"/><Fallback>
		<Timeout msec="300"><Spin spin_dist="93"/></Timeout><Wait wait_duration="0"/></Fallback></Sequence>`)
	s.run().exits(0)
	robot.awaits("considering", "canceled spin", "begin wait").neverPrinted("OVERLAP")
}

func TestNoGoalOvertakesOneThatAThreadIsDeciding(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000", "--threads")
	s.write("bough.yaml", "ros2: {leaves: {Hasty: {action: spin, type: nav2_msgs/Spin, set: {target_yaw: 93}, timeout: 300ms}}}")
	s.writeTree(`<Sequence><Fallback><Spin spin_dist="91"/><AlwaysSuccess/></Fallback><Fallback><Hasty/><Spin/></Fallback></Sequence>`)
	s.run().awaits("accepted the goal too late")
	robot.awaits("considering", "begin spin 93;", "canceled spin", "begin spin 1.57;").neverPrinted("OVERLAP")
}

func TestFollowPathIsSentEachNewPath(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.write("bough.yaml", "ros2: {topics: {charge: {topic: battery_state, type: sensor_msgs/BatteryState, field: percentage}}}")
	s.writeTree(`<TryCatch catch_on_halt="true"><PipelineSequence>
		<RateController hz="10"><Script code="path := '0;map;0;map;' .. charge .. ';0;0;0;0;0;1'"/></RateController>
		<FollowPath path="{path}"/>
	</PipelineSequence><Wait wait_duration="0"/></TryCatch>`)
	run := s.run()
	robot.awaits("begin follow_path [^\n]*map;0.9;")
	s.drain()
	robot.awaits("preempted follow_path", "begin follow_path [^\n]*map;0.1;")
	run.signal(syscall.SIGINT).exits(0).neverPrinted("not known to have ended")
	log := robot.awaits("canceled follow_path", "begin wait").neverPrinted("OVERLAP").text()
	if strings.Count(log, "begin follow_path") != 2 {
		t.Errorf("a path was sent twice:\n%s", log)
	}
}

// drain takes the robot's battery from 0.9 to 0.1.
func (s *site) drain() {
	s.write("drain/bough.yaml", "ros2: {leaves: {Drain: {publish: charge, type: std_msgs/Float32, set: {data: 0.1}}}}")
	s.write("drain/tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main"><Drain/></BehaviorTree></root>`)
	s.bough("run", "drain/tree.xml").exits(0)
}

func TestNoMessageIsLostOnANameFromAnEntry(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot()
	s.write("bough.yaml", `ros2:
  leaves: {Say: {publish: nowhere, type: std_msgs/String, name_port: to, inputs: {text: data}}}
  topics: {floor: {topic: floor, type: std_msgs/String, field: data}}`)
	s.writeTree(`<Sequence><Script code="loud := 'announcements'; soft := 'murmurs'"/>
		<Say to="{loud}" text="{floor}"/><Say to="{loud}" text="floor"/><Say to="{soft}" text="psst"/></Sequence>`)
	s.run().exits(0)
	robot.awaits("heard third", "heard floor").awaits("overheard psst")

	s.writeTree(`<Spin server_name="{robot}"/>`)
	s.run().exits(2).awaits(`port server_name: entry "robot" is not set`)
	s.writeTree(`<Spin server_name="robot 2"/>`)
	s.run().exits(2).awaits(`tree.xml:1: `, `"robot 2" is no name in ROS 2`)
}

func TestSignalsCancelAndWait(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := newROSSite(t)
		robot := s.robot("--work", "1000", "--brake", "1")
		s.write("bough.yaml", project)
		s.writeTree(`<TryCatch catch_on_halt="true"><Spin/><Sequence><Wait wait_duration="0"/><Say text="stopped"/></Sequence></TryCatch>`)
		run := s.run()
		robot.awaits("begin spin")
		run.signal(signal).exits(0).awaits("no action is left running")
		if !robot.prints([]string{"canceled spin"}) {
			t.Errorf("after %v the run ended before its goal", signal)
		}
		robot.awaits("canceled spin", "succeeded wait", "heard stopped")
	}
}

func TestAServerThatWillNotCancelIsReported(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.writeTree(`<Spin spin_dist="94"/>`)
	run := s.run("--grace", "1s")
	robot.awaits("begin spin")
	run.signal(syscall.SIGINT).exits(2).awaits("a goal of /spin is not known to have ended", "has not returned within 1s")

	run = s.run("--grace", "1h")
	robot.awaits("begin spin", "begin spin")
	run.signal(syscall.SIGINT).awaits("halted")
	time.Sleep(100 * time.Millisecond) // or the signal may be taken for an echo of the first
	run.signal(syscall.SIGINT).exits(2).awaits("without waiting")
}

func TestAnOperatorReloadsAndCancels(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.writeTree(`<Spin spin_dist="1"/>`)
	run := s.run("--view", "localhost:8080", "--operate")
	robot.awaits("begin spin 1;")
	s.writeTree(`<Spin spin_dist="2"/>`)
	s.operate("reload")
	robot.awaits("canceled spin", "begin spin 2;")
	s.operate("cancel")
	run.exits(1)
	robot.awaits("begin spin 2;", "canceled spin").neverPrinted("OVERLAP")
}

func TestAPauseWaitsForTheGoalAndHoldsTheNext(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.writeTree(`<Sequence><Wait wait_duration="1"/><Spin/></Sequence>`)
	run := s.run("--view", "localhost:8080", "--operate")
	robot.awaits("begin wait")
	s.operate("pause")
	robot.awaits("succeeded wait")
	time.Sleep(500 * time.Millisecond)
	robot.neverPrinted("begin spin")
	s.operate("resume")
	robot.awaits("begin spin")
	s.operate("pause") // which would wait for ever
	s.operate("cancel")
	run.exits(1).neverPrinted("not known to have ended")
	robot.awaits("canceled spin").neverPrinted("OVERLAP")
}

func (s *site) operate(call string) {
	s.Helper()
	response, err := http.Post("http://localhost:8080/"+viewToken+"/"+call+".api", "application/json", strings.NewReader("{}"))
	if err != nil || response.StatusCode != http.StatusOK {
		s.Fatal(call, response, err)
	}
	response.Body.Close()
}

func TestAResumedRunFirstCancelsItsGoals(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "1000")
	s.writeTree(`<Sequence><Wait wait_duration="0"/><Spin/></Sequence>`)
	run := s.run("--state", "run.state")
	robot.awaits("begin spin")
	run.kill()
	run = s.run("--state", "run.state").awaits("cancelling the goal of /spin", "resuming")
	log := robot.awaits("begin spin", "canceled spin", "begin spin").neverPrinted("OVERLAP").text()
	run.signal(syscall.SIGINT).exits(0)
	if _, err := os.Stat(filepath.Join(s.dir, "run.state.goals")); err == nil || strings.Count(log, "begin wait") != 1 {
		t.Errorf("goals are left, or a step was repeated:\n%s", log)
	}
}

func TestAServerThatDiesIsReported(t *testing.T) {
	for name, restarts := range map[string]bool{"is gone": false, "does not know the goal": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newROSSite(t)
			robot := s.robot("--work", "1000")
			s.writeTree(`<Spin/>`)
			run := s.run()
			robot.awaits("begin spin").kill()
			if restarts {
				s.robot()
			}
			run.exits(1).awaits("the server of /spin " + name)
		})
	}
}

func TestNamespacesRemapsAndSimulatedTime(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--ros-args", "-r", "__ns:=/r1")
	s.writeTree(`<Sequence><Sleep msec="600000"/><Spin server_name="turn"/></Sequence>`)
	s.write("params.yaml", "/r1/mission: {ros__parameters: {use_sim_time: true}}\n/other: {ros__parameters: {use_sim_time: false}}")
	for _, simTime := range [][]string{{"-p", "use_sim_time:=true"}, {"--params-file", "params.yaml"}} {
		s.run(append(strings.Fields("--period 0 --ros-args -r __ns:=/r1 -r __node:=mission -r turn:=spin"), simTime...)...).exits(0)
	}
	robot.awaits("succeeded spin", "succeeded spin")
	s.run("--ros-args", "-r", "/clock:=/none", "-p", "use_sim_time:=true").exits(2).awaits("nothing is published on /clock")
	s.run("--ros-args", "--bogus").exits(2).awaits("--bogus")
}

func TestALeavesProgramMixesIn(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot()
	s.write("leaves.sh", `echo '{"type":"declare","version":1,"actions":["Measure"]}'
		read request; echo '{"type":"result","id":1,"status":"SUCCESS","ports":{"angle":0.5}}'; cat >/dev/null`)
	s.writeTree(`<Sequence><Measure angle="{angle}"/><Spin spin_dist="{angle}"/></Sequence>`)
	s.run("--leaves", "sh leaves.sh", "--grace", "1m").exits(0)
	robot.awaits("begin spin 0.5;")
}

func TestAWholeMessageWithANaNIsSaved(t *testing.T) {
	s := newROSSite(t)
	s.robot()
	s.write("bough.yaml", "ros2: {topics: {battery: {topic: battery_state, type: sensor_msgs/BatteryState}}}")
	s.writeTree(`<Wait wait_duration="0.3"/>`)
	s.run("--state", "run.state", "--record", "run.btrec", "--format", "jsonl").exits(0).awaits(`"percentage":0.9,`, `"temperature":"NaN"`)
	s.run("--state", "run.state").exits(0).awaits("has finished")
}

func TestALowBatteryPreemptsThePatrol(t *testing.T) {
	s := newROSSite(t)
	robot := s.robot("--work", "3")
	run := s.bough("run", absolute("../../../examples/ros2/patrol.xml")).awaits("battery = 0.9", "ToGate started", "left = 2.5")
	s.drain()
	run.exits(0).awaits("battery = 0.1", "ToDock started")
	robot.awaits(`map;4;0;0;0;0;0;1`, "canceled ", "heard battery low", `map;0;0;0;0;0;0;1`, "succeeded", "heard docked").neverPrinted("OVERLAP")
}

// BenchmarkGoal is the median time from one goal to the next, as an rclpy server that succeeds at once sees it.
// Run it with -benchtime 200x: a server lists its past goals in each status, so more goals take longer each.
func BenchmarkGoal(b *testing.B) {
	for _, client := range []struct {
		name string
		args []string
	}{{"bound", nil}, {"rclpy", []string{"--leaves", "python3 " + absolute("testdata/client.py")}}} {
		b.Run(client.name, func(b *testing.B) {
			s := newROSSite(b)
			robot := s.robot("--instant", strconv.Itoa(b.N))
			s.writeTree(fmt.Sprintf(`<Repeat num_cycles="%d"><Wait/></Repeat>`, b.N+1))
			s.run(client.args...).exits(0)
			var gaps []float64
			for word := range strings.FieldsSeq(robot.awaits("gaps", "end").text()) {
				if gap, err := strconv.ParseFloat(word, 64); err == nil {
					gaps = append(gaps, gap)
				}
			}
			slices.Sort(gaps)
			b.ReportMetric(gaps[len(gaps)/2], "ns/op")
			b.ReportMetric(gaps[len(gaps)/10], "p10-ns")
			b.ReportMetric(gaps[len(gaps)*9/10], "p90-ns")
		})
	}
}
