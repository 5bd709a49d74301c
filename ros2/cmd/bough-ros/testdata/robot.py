"""A robot for the tests, with Nav2's actions. It prints a line for all that it does.

Every action drives the same motor, and prints OVERLAP if that is in use. A goal runs
for --work seconds, and brakes for --brake seconds when it is cancelled. A Wait waits
for its time, some turns of Spin are special, and a new path aborts the last, as in Nav2.
"""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import rclpy
from nav2_msgs import action
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.task import Future
from rosgraph_msgs.msg import Clock
from rosidl_runtime_py import message_to_ordereddict
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Float32, String
from std_srvs.srv import SetBool

REJECT, ABORT, DAWDLE, STUBBORN = 91, 92, 93, 94

ACTIONS = {
    "spin": action.Spin,
    "backup": action.BackUp,
    "drive_on_heading": action.DriveOnHeading,
    "wait": action.Wait,
    "navigate_to_pose": action.NavigateToPose,
    "navigate_through_poses": action.NavigateThroughPoses,
    "compute_path_to_pose": action.ComputePathToPose,
    "follow_path": action.FollowPath,
}


def say(*words: object) -> None:
    print(*words, flush=True)


def flat(value: Any) -> str:
    """Return a message's values with ; between them."""
    if isinstance(value, dict):
        value = list(value.values())
    return ";".join(map(flat, value)) if isinstance(value, list) else f"{value:.6g}" if isinstance(value, float) else str(value)


def turn_of(goal: Any) -> float:
    return float(getattr(goal, "target_yaw", 0))


class Robot(Node):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__("robot")
        self.options, self.driving, self.charge, self.began = options, 0, 0.9, time.monotonic()
        self.waiters: list[tuple[Callable[[], bool], Future]] = []
        self.arrivals: list[int] = []
        self.newest_path: Any = None
        self.is_following = False
        if options.instant:
            self.servers = [ActionServer(self, action.Wait, "wait", self.succeed)]
            return
        self.servers = [
            ActionServer(
                self,
                kind,
                name,
                self.follow if name == "follow_path" else partial(self.execute, name),
                goal_callback=self.consider,
                cancel_callback=self.allow_cancel,
                callback_group=ReentrantCallbackGroup() if options.threads else None,
            )
            for name, kind in ACTIONS.items()
        ]
        self.battery = self.create_publisher(BatteryState, "battery_state", qos_profile_sensor_data)
        self.simulation = self.create_publisher(Clock, "/clock", 1)
        self.create_subscription(Float32, "charge", self.set_charge, 10)
        self.create_subscription(String, "announcements", lambda message: say("heard", message.data), 10)
        self.create_subscription(String, "murmurs", lambda message: say("overheard", message.data), qos_profile_sensor_data)
        self.floor = self.create_publisher(String, "floor", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
        self.floor.publish(String(data="third"))
        self.create_service(SetBool, "lights", self.switch)
        self.create_timer(0.005, self.wake)
        self.create_timer(0.05, self.report)

    def succeed(self, goal: Any) -> Any:
        self.arrivals.append(time.perf_counter_ns())
        if len(self.arrivals) > self.options.instant:
            say("gaps", *(later - earlier for earlier, later in pairwise(self.arrivals)), "end")
        goal.succeed()
        return action.Wait.Result()

    def set_charge(self, message: Float32) -> None:
        self.charge = message.data

    def report(self) -> None:
        self.battery.publish(BatteryState(percentage=self.charge, temperature=float("nan")))
        clock = Clock()
        clock.clock.sec = int(1000 * (time.monotonic() - self.began))  # a thousand times as fast
        self.simulation.publish(clock)

    def switch(self, request: Any, response: Any) -> Any:
        response.success, response.message = request.data, "" if request.data else "they stay on"
        return response

    def wake(self) -> None:
        for waiter in list(self.waiters):
            if waiter[0]():
                self.waiters.remove(waiter)
                waiter[1].set_result(None)

    def until(self, seconds: float, sooner: Callable[[], bool] = lambda: False) -> Future:
        end, future = time.monotonic() + seconds, Future(executor=self.executor)
        self.waiters.append((lambda: sooner() or time.monotonic() >= end, future))
        return future

    def consider(self, goal: Any) -> GoalResponse:
        if turn_of(goal) == DAWDLE:
            say("considering")
            time.sleep(1)
        return GoalResponse.REJECT if turn_of(goal) == REJECT else GoalResponse.ACCEPT

    def allow_cancel(self, goal: Any) -> CancelResponse:
        return CancelResponse.REJECT if turn_of(goal.request) == STUBBORN else CancelResponse.ACCEPT

    async def follow(self, goal: Any) -> Any:
        self.newest_path = goal
        await self.until(math.inf, lambda: not self.is_following)
        self.is_following = True
        result = await self.execute("follow_path", goal, lambda: self.newest_path is not goal)
        self.is_following = False
        return result

    async def execute(self, name: str, goal: Any, is_preempted: Callable[[], bool] = lambda: False) -> Any:
        self.driving += 1
        if self.driving > 1:
            say("OVERLAP")
        say("begin", name, flat(message_to_ordereddict(goal.request)))
        if name == "navigate_to_pose":
            goal.publish_feedback(action.NavigateToPose.Feedback(distance_remaining=2.5))
        work = goal.request.time.sec + goal.request.time.nanosec / 1e9 if name == "wait" else self.options.work
        await self.until(work, lambda: goal.is_cancel_requested or is_preempted())
        if goal.is_cancel_requested and not is_preempted():
            await self.until(self.options.brake)

        result = ACTIONS[name].Result()
        if name == "compute_path_to_pose":
            result.path.poses = [goal.request.start, goal.request.goal]
        self.driving -= 1
        if is_preempted():
            say("preempted", name)
            goal.abort()
        elif goal.is_cancel_requested:
            say("canceled", name)
            goal.canceled()
        elif turn_of(goal.request) == ABORT:
            say("aborted", name)
            goal.abort()
        else:
            say("succeeded", name)
            goal.succeed()
        return result


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--work", type=float, default=0)
    parser.add_argument("--brake", type=float, default=0.3)
    parser.add_argument("--instant", type=int, default=0, help="serve only a Wait that ends at once, and print so many gaps between goals")
    parser.add_argument("--threads", action="store_true", help="answer other requests while a goal is considered")
    options, _ = parser.parse_known_args()
    rclpy.init()
    robot = Robot(options)
    say("ready")
    rclpy.spin(robot, MultiThreadedExecutor(4) if options.threads else None)


main()
