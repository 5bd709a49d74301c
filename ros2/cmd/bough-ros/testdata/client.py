"""A leaves program with one action, Wait, which an rclpy client sends on. The benchmark compares with it.

It is as quick as rclpy allows: it has one thread, and so could not even halt a goal.
"""

import json
import sys
from typing import Any

import rclpy
from nav2_msgs.action import Wait
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.task import Future


def send(**message: object) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


def result_of(future: Future) -> Any:
    executor.spin_until_future_complete(future)
    return future.result()


rclpy.init()
node, executor = rclpy.create_node("client"), SingleThreadedExecutor()
client = ActionClient(node, Wait, "wait")
executor.add_node(node)
client.wait_for_server()
send(type="declare", version=1, actions=["Wait"])
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        goal = result_of(client.send_goal_async(Wait.Goal()))
        result_of(goal.get_result_async())
        send(type="result", id=request["id"], status="SUCCESS")
    elif request["type"] == "ping":
        send(type="pong")
