"""Child processes that are restarted when they die, and that do not outlive their parent."""

import ctypes
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from types import FrameType, TracebackType
from typing import Self

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 8.0
_POLL_SECONDS = 0.02
_STEADY_SECONDS = 10.0
_LONGEST_PAUSE = 5.0
_PR_SET_PDEATHSIG = 1

FORK = multiprocessing.get_context("fork")
"""Forking shares the imports, the listening socket and the data folder's lock."""


class Interrupted(Exception):
    """A stop was asked for while the server was starting."""


class Child:
    """With `holds_data` it is stopped last, and gently even if its parent is killed."""

    def __init__(self, name: str, run: Callable[[], object], *, holds_data: bool = False) -> None:
        self.name = name
        self.holds_data = holds_data
        self._run = run
        self._pause = 0.0
        self.restart_at: float | None = None
        self.start()

    def start(self) -> None:
        self.restart_at = None
        self._started_at = time.monotonic()
        self.process: BaseProcess = FORK.Process(target=self._main, args=(os.getpid(),))
        # Held back until the child has dropped its parent's handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self.process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def plan_restart(self) -> None:
        """At once after a steady run, and ever later for one that keeps dying."""
        now = time.monotonic()
        if now - self._started_at > _STEADY_SECONDS:
            self._pause = 0.0
        self.restart_at = now + self._pause
        self._pause = min(_LONGEST_PAUSE, 2 * self._pause or 0.1)

    def _main(self, parent: int) -> None:
        signal.set_wakeup_fd(-1)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        os.setsid()  # Ctrl-C reaches the parent alone, which stops its children in order.
        if sys.platform == "linux":
            last_word = signal.SIGTERM if self.holds_data else signal.SIGKILL
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(last_word))
        if os.getppid() == parent:
            self._run()


class Supervisor:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._children: list[Child] = []
        self._stopping = False
        self._alarm, self._bell = socket.socketpair()

    def __enter__(self) -> Self:
        self._bell.setblocking(False)
        signal.set_wakeup_fd(self._bell.fileno())
        for number in STOP_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup
                signal.signal(number, self._ask_to_stop)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        for holds_data in (False, True):
            self._stop([child for child in self._children if child.holds_data == holds_data])
        return isinstance(error, Interrupted)

    def start(self, name: str, run: Callable[[], object], *, holds_data: bool = False) -> Child:
        child = Child(name, run, holds_data=holds_data)
        self._children.append(child)
        return child

    def came_up(self, child: Child, is_ready: Callable[[], bool]) -> bool:
        """Waits until the child is ready, or has died."""
        while not is_ready():
            if self._stopping:
                raise Interrupted
            if not child.process.is_alive():
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def run(self) -> None:
        """Keeps the children alive until a stop is asked for."""
        # A handler makes a child's death ring the alarm; its sentinel closes early on an exec.
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        while not self._stopping:
            for child in self._children:
                if child.restart_at is None and not child.process.is_alive():
                    code = child.process.exitcode
                    self._say(f"The {child.name} died with exit code {code}; restarting it.")
                    child.plan_restart()
                if child.restart_at is not None and child.restart_at <= time.monotonic():
                    child.start()
            planned = [child.restart_at for child in self._children if child.restart_at]
            if wait([self._alarm], min(planned) - time.monotonic() if planned else None):
                self._alarm.recv(1024)

    def _ask_to_stop(self, number: int, frame: FrameType | None) -> None:
        self._stopping = True

    def _stop(self, children: list[Child]) -> None:
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline and any(child.process.is_alive() for child in children):
            time.sleep(_POLL_SECONDS)
        for child in children:
            child.process.kill()
            child.process.join()
