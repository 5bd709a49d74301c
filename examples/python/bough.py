"""Serve a behavior tree's leaves to `bough run TREE --leaves 'python3 yours.py'`.

Copy this file next to your program. It needs Python 3.9 and nothing else.
"""

from __future__ import annotations

import functools
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from typing import Any

_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
_NEVER = threading.Event()  # what the tick waits for is never halted or paused
_NAP = 0.02  # seconds: how long progress waits


class Failure(Exception):
    """Raise it to fail a leaf with a reason. Any other exception ends the run."""


class PermanentFailure(Failure):
    """A failure that another try cannot mend, so that RetryWithBackoff gives up."""


class Halted(BaseException):
    """Raised by Call.sleep once the action is halted. Clean up in a `finally`."""


class Call:
    """One run of an action, or one question to a condition."""

    def __init__(
        self, request: dict[str, Any], publish: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        self.name: str = request["name"]
        self.ports: dict[str, Any] = request["ports"]  # a literal comes as its text
        self.outputs: dict[str, Any] = {}
        self.halted = threading.Event() if publish else _NEVER
        self.paused = threading.Event() if publish else _NEVER  # only a pausable action is
        self._publish = publish or self.outputs.update

    def progress(self, **outputs: Any) -> None:
        """Write output ports while the action runs, at any rate. The tree sees the latest."""
        self._publish(outputs)

    def sleep(self, seconds: float | None = None) -> None:
        """Wait, by default for ever, and raise Halted if the action is halted."""
        if self.halted.wait(seconds):
            raise Halted


Action = Callable[[Call], None]
Condition = Callable[[Call], bool]


class Leaves:
    """A program's leaves. Once it is made, `print` goes to standard error."""

    def __init__(self) -> None:
        self._actions: dict[str, Action] = {}
        self._pausable: list[str] = []
        self._instants: dict[str, Action] = {}
        self._conditions: dict[str, Condition] = {}
        self._running: dict[int, tuple[Call, threading.Thread]] = {}
        self._entries: dict[str, Any] | None = {}  # None once declared
        self._lock = threading.RLock()
        self._progress: dict[int, dict[str, Any]] = {}  # not yet sent
        self._publishing = threading.Lock()
        self._reading = threading.Lock()
        self._asked: deque[dict[str, Any]] = deque()  # the tick waits for these; the first is in hand
        self._ended = False
        # Keep the protocol's streams from libraries and subprocesses.
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb", closefd=False)  # its end means "exited"
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def action(self, leaf: str, *, pausable: bool = False) -> Callable[[Action], Action]:
        """Declare an action. It runs on a thread, and succeeds by returning.

        A pausable one promises to hold still while `call.paused` is set: no guard watches it then.
        """

        def declare(function: Action) -> Action:
            self._actions[leaf] = function
            if pausable:
                self._pausable.append(leaf)
            return function

        return declare

    def instant(self, leaf: str) -> Callable[[Action], Action]:
        """Declare an action that the tick waits for, such as reading a pose. It must be quick."""

        def declare(function: Action) -> Action:
            self._instants[leaf] = function
            return function

        return declare

    def condition(self, leaf: str) -> Callable[[Condition], Condition]:
        """Declare a condition. The tick waits for it, so it must be quick."""

        def declare(function: Condition) -> Condition:
            self._conditions[leaf] = function
            return function

        return declare

    def set(self, **entries: Any) -> None:
        """Write to the blackboard from any thread; before serve, give first values."""
        with self._lock:
            if self._entries is None:
                self._send(type="set", entries=entries)
            else:
                self._entries.update(entries)

    def wake(self) -> None:
        """Ask for a tick now, from any thread."""
        with self._lock:
            if self._entries is None:
                self._send(type="wake")

    def serve(self) -> None:
        """Answer bough until it ends, then halt what still runs and wait for it."""
        with self._lock:
            self._send(
                type="declare",
                version=2,
                actions=list(self._actions),
                pausable=self._pausable,
                instants=list(self._instants),
                conditions=list(self._conditions),
                entries=self._entries,
            )
            self._entries = None
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        threading.Thread(target=self._stand_by, daemon=True).start()
        try:
            while not self._ended:
                if self._asked:
                    self._serve_asked(self._asked[0])
                    self._asked.popleft()
                else:
                    with self._reading:
                        if not self._asked:  # else _stand_by has just read it
                            self._read()
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # braking comes first
            self._halt_all()
            for _, thread in list(self._running.values()):
                thread.join()

    def _stand_by(self) -> None:
        """Read in place of `serve` while a leaf holds it up, so that actions are still halted."""
        while not self._ended:
            in_hand = list(self._asked)[:1]
            time.sleep(0.05)
            while in_hand and in_hand == list(self._asked)[:1] and not self._ended:
                with self._reading:
                    self._read()

    def _read(self) -> None:
        line = self._input.readline()
        if not line:
            self._halt_all()
            self._ended = True
            return
        request = json.loads(line.decode())
        kind = request["type"]
        if kind in ("check", "do"):
            self._asked.append(request)
        elif kind == "ping":
            self._send(type="pong")
        elif kind == "start":
            call = Call(request, functools.partial(self._publish, request["id"]))
            action = self._actions[request["leaf"]]
            thread = threading.Thread(
                target=self._answer, args=(request["id"], call, action), daemon=False
            )
            self._running[request["id"]] = call, thread
            thread.start()
        elif running := self._running.get(request.get("id")):
            if kind == "halt":
                running[0].halted.set()
            elif kind == "pause":
                running[0].paused.set()
            elif kind == "resume":
                running[0].paused.clear()

    def _publish(self, number: int, outputs: dict[str, Any]) -> None:
        """Send progress soon, and only the latest, so that no answer has to queue behind it."""
        copy = json.loads(_encode(outputs))  # which raises in the action, if JSON cannot hold them
        with self._publishing:
            if number not in self._progress:
                self._progress[number] = {}
                threading.Timer(_NAP, self._send_progress, [number]).start()
            self._progress[number].update(copy)

    def _send_progress(self, number: int) -> None:
        with self._publishing:
            if outputs := self._progress.pop(number, None):
                self._send(type="progress", id=number, ports=outputs)

    def _halt_all(self) -> None:
        for call, _ in list(self._running.values()):
            call.halted.set()

    def _serve_asked(self, request: dict[str, Any]) -> None:
        if request["type"] == "do":
            self._answer(request["id"], Call(request), self._instants[request["leaf"]])
        else:
            condition = self._conditions[request["leaf"]]
            self._answer(request["id"], Call(request), lambda call: bool(condition(call)))

    def _answer(self, number: int, call: Call, leaf: Callable[[Call], bool | None]) -> None:
        try:
            result: dict[str, Any] = {}
            try:
                result["status"] = "FAILURE" if leaf(call) is False else "SUCCESS"
            except (Failure, Halted) as failure:
                result.update(status="FAILURE", reason=str(failure))
                if isinstance(failure, PermanentFailure):
                    result["permanent"] = True
            if call.outputs:
                result["ports"] = call.outputs
            if call.halted is not _NEVER:  # what the tick waits for must not wait for that lock
                self._send_progress(number)
            self._send(type="result", id=number, **result)
        except BaseException as error:  # noqa: BLE001 - bough reports it
            traceback.print_exc()
            self._send(type="result", id=number, status="ERROR", reason=repr(error))
        finally:
            self._running.pop(number, None)

    def _send(self, **message: Any) -> None:
        line = _encode(message).encode() + b"\n"
        with self._lock:
            try:
                self._output.write(line)
                self._output.flush()
            except OSError:
                pass  # bough has gone; the input ends too
