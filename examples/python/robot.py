"""The delivery robot's leaves, in the same simulated hall as the Go example's.

go run ./cmd/bough run examples/delivery/delivery.xml --leaves 'python3 examples/python/robot.py'
go run ./cmd/bough run examples/python/approach.xml --leaves 'python3 examples/python/robot.py'
"""

import math
import threading
import time

from bough import Call, Failure, Halted, Leaves

STEP = 0.02  # seconds
STRIDE = 0.1  # metres a step
BRAKE_STEPS = 10  # so braking takes 200 ms
BUTTON_HELD = 0.5  # seconds, once the wheels are clamped


class World:
    """A crate at (3.5, 0), a button pressed at x = 4.5, a wall at x = 6 open above y = 2."""

    def __init__(self) -> None:
        self.position = (0.0, 0.0)
        self.clamped = False
        self.released = -math.inf  # when the button is let go
        self.motor = threading.Lock()  # held while driving and braking

    def drive_to(self, call: Call, goal: tuple[float, float]) -> None:
        """Run the motor until the robot arrives. If halted, brake, which takes time."""
        if not self.motor.acquire(blocking=False):
            raise RuntimeError("two actions drive the motor")
        try:
            print(f"motor: heading for ({goal[0]:.1f}, {goal[1]:.1f})")
            while self.position != goal:
                call.sleep(STEP)
                self.roll(goal, STRIDE)
        except Halted:
            for _ in range(BRAKE_STEPS):
                time.sleep(STEP)
                self.roll(goal, STRIDE / 2)
            print("motor: stopped")
            raise
        finally:
            self.motor.release()

    def roll(self, goal: tuple[float, float], distance: float) -> None:
        """Move towards the goal, unless the wheels are clamped."""
        if self.clamped:
            return
        x, y = self.position
        left = math.dist(self.position, goal)
        if left > distance:
            goal = x + (goal[0] - x) * distance / left, y + (goal[1] - y) * distance / left
        if goal[0] >= 6 and goal[1] < 2:
            raise Failure("the main door is locked")
        if x < 4.5 <= goal[0]:
            self.released = math.inf
        self.position = goal


world = World()
leaves = Leaves()


@leaves.condition("IsEmergency")
def is_emergency(_: Call) -> bool:
    return time.monotonic() < world.released


@leaves.condition("IsObstacleNear")
def is_obstacle_near(_: Call) -> bool:
    x, y = world.position
    return 1.5 < x < 3.5 and abs(y) < 0.5


@leaves.instant("GetPose")
def get_pose(call: Call) -> None:
    """The tick waits for this, so the tree can ask on every tick and not disturb the drive."""
    x, y = world.position
    call.outputs.update(x=round(x, 1), y=round(y, 1))


@leaves.action("EmergencyStop")
def emergency_stop(call: Call) -> None:
    world.clamped = True
    world.released = time.monotonic() + BUTTON_HELD
    print("wheels: clamped")
    try:
        call.sleep()
    finally:
        world.clamped = False
        print("wheels: free")


@leaves.action("AvoidObstacle")
def avoid_obstacle(call: Call) -> None:
    x, y = world.position
    world.drive_to(call, (x, y + 2))


@leaves.action("Drive")
def drive(call: Call) -> None:
    world.drive_to(call, (float(call.ports["x"]), float(call.ports["y"])))


@leaves.action("Unload")
def unload(call: Call) -> None:
    call.sleep(0.2)
    x, y = world.position
    call.outputs["place"] = f"({x:.1f}, {y:.1f})"


if __name__ == "__main__":
    leaves.serve()
