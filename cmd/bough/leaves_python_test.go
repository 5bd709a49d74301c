//go:build unix

package main

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// pythonFolder holds a copy of examples/python, with the delivery tree.
func pythonFolder(t *testing.T) liveFolder {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	f := newLiveFolder(t, "")
	tree, err := os.ReadFile("../../examples/delivery/delivery.xml")
	if err == nil {
		err = os.CopyFS(f.dir, os.DirFS("../../examples/python"))
	}
	if err != nil {
		t.Fatal(err)
	}
	f.write("tree.xml", string(tree))
	return f
}

// startInStep runs robot.py in a world that moves one step at most for each tick, so that
// the robot passes no crate or mark unseen while bough is held up.
func (f liveFolder) startInStep() *liveRun {
	f.write("in_step.py", `import threading, robot
ticked = threading.Event()
def ticking(leaf):
    return lambda call: (leaf(call), ticked.set())[0]
robot.leaves.condition("IsEmergency")(ticking(robot.is_emergency))
robot.leaves.instant("GetPose")(ticking(robot.get_pose))
sleep = robot.Call.sleep
def step(call, seconds=None):
    sleep(call, seconds)
    while seconds == robot.STEP and not ticked.is_set():
        sleep(call, seconds)
    ticked.clear()
robot.Call.sleep = step
robot.leaves.serve()
`)
	return f.start("--leaves", "python3 in_step.py")
}

func TestLeavesPythonDelivery(t *testing.T) {
	r := pythonFolder(t).startInStep().exits(0)
	r.says(&r.stdout, "MainRoute was halted because IsObstacleNear succeeded", "MainRoute was halted because IsEmergency succeeded",
		"MainRoute failed: the main door is locked", `delivered_at = "(7.0, 2.5)"`, "SUCCESS")
	r.says(&r.stderr, "motor: stopped", "wheels: clamped", "wheels: free")
}

func TestLeavesPythonBrakesWhenBoughDies(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Drive x="0" y="9000"/>`)
	r := f.start("--leaves", "python3 robot.py")
	r.await(&r.stderr, "motor: heading for (0.0, 9000.0)\n") // the end of the line may be a write of its own
	r.signal(syscall.SIGKILL)
	r.exits(-1).tells("motor: heading for (0.0, 9000.0)", "motor: stopped")
}

func TestLeavesPythonWritesAndExceptions(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Sequence><Count n="{n}"/><ScriptCondition code="n == 2"/><Count/></Sequence>`)
	f.write("count.py", `import bough
leaves = bough.Leaves()
leaves.set(n=1)
@leaves.action("Count")
def count(call):
    print("counting")
    leaves.wake()
    leaves.set(n=call.ports["n"] + 1)
leaves.serve()
`)
	r := f.start("--leaves", "python3 count.py").exits(2)
	r.says(&r.stderr, "counting", "counting", "Traceback", "tree.xml:2: Sequence/Count[2]: KeyError('n')")
}

func TestLeavesPythonInstant(t *testing.T) {
	f := pythonFolder(t)
	// The Sleep brings one more GetPose, since the drive may end just after one.
	f.writeTree(`<Sequence><ReactiveSequence><GetPose x="{x}"/><Sequence><Drive x="1" y="0"/><Sleep msec="1"/></Sequence></ReactiveSequence><Refuse/></Sequence>`)
	f.write("more.py", `from robot import Failure, leaves
@leaves.instant("Refuse")
def refuse(call):
    raise Failure("not today")
leaves.serve()
`)
	r := f.start("--leaves", "python3 more.py").exits(1)
	r.tells("motor: heading for (1.0, 0.0)")
	r.says(&r.stdout, "x = 1", "Sleep succeeded", "Refuse failed: not today")
}

func TestLeavesPythonApproach(t *testing.T) {
	f := pythonFolder(t)
	f.write("tree.xml", f.read("approach.xml"))
	r := f.startInStep().exits(0)
	r.says(&r.stdout, "Drive was halted", "Unload succeeded")
}

func TestLeavesPythonHaltsWhileALeafHoldsItUp(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<ReactiveSequence><AwaitBrake/><Drive x="0" y="1000"/></ReactiveSequence>`)
	f.write("more.py", `import time
from robot import leaves, world
@leaves.instant("AwaitBrake")
def await_brake(call):
    while world.motor.locked():
        time.sleep(0.01)
    print("free")
leaves.serve()
`)
	r := f.start("--leaves", "python3 more.py", "--check-timeout", "4s").exits(2)
	r.says(&r.stderr, "motor: heading", "motor: stopped", "free", "did not answer this instant action within 4s")
}

func TestLeavesPythonGoesOnAfterSlowConditions(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Repeat num_cycles="3"><Sequence><Slow/><Slow/><GetPose/><Unload/></Sequence></Repeat>`)
	f.write("more.py", `import time
from robot import leaves
leaves.condition("Slow")(lambda call: time.sleep(0.15) or True)
leaves.serve()
`)
	f.start("--leaves", "python3 more.py").exits(0).tells()
}
