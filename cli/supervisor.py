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

from msgspec import Struct

from drey.cli.startup import faults_as_lines, tell

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 8.0
_POLL_SECONDS = 0.02
_STEADY_SECONDS = 10.0
_LONGEST_PAUSE = 5.0
_OBSTACLE_SECONDS = 0.5
_PR_SET_PDEATHSIG = 1

FORK = multiprocessing.get_context("fork")
"""Forking shares the imports, the listening socket and the data folder's lock."""


class Interrupted(Exception):
    """A stop was asked for while the server was starting."""


class Service(Struct, frozen=True):
    """What a child process does."""

    name: str
    run: Callable[[], object]
    obstacle: Callable[[], str | None] = lambda: None
    """Why a restart would be of no use just now, and what to do about it."""
    last_words: Callable[[], str] = str
    gentle: bool = False
    """It is stopped last, and gets to tidy up even if its parent is killed."""
    then: Callable[[bool], None] | None = None
    """With this it runs only once, and this hears whether it succeeded."""


class Child:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.restart_at: float | None = None
        self._pause = 0.0
        self._said = ""
        self._is_held_up = False
        self._start()

    def keep_alive(self) -> None:
        name, now = self.service.name, time.monotonic()
        if self.restart_at is None and not self.process.is_alive():
            # At once after a steady run, and ever later for one that keeps dying.
            if now - self._started_at > _STEADY_SECONDS:
                self._pause, self._said = 0.0, ""
            self.restart_at = now + self._pause
            self._pause = min(_LONGEST_PAUSE, 2 * self._pause or 0.1)
        if self.restart_at is None or self.restart_at > now:
            return
        if obstacle := self.service.obstacle():
            if not self._is_held_up:
                self._say(f"The {name} has stopped, and will restart by itself: {obstacle}")
            self._is_held_up = True
            self.restart_at = time.monotonic() + _OBSTACLE_SECONDS
            return
        if self._is_held_up:
            self._say(f"The {name} can run again; restarting it.")
        else:
            code = self.process.exitcode or 0
            words = self.service.last_words() if code > 0 else ""
            self._say(f"The {name} died with exit code {code}; restarting it. {words}".rstrip())
        self._is_held_up = False
        self._start()

    def _say(self, line: str) -> None:
        if line != self._said:
            tell(line)
        self._said = line

    def _start(self) -> None:
        self.restart_at = None
        self._started_at = time.monotonic()
        process = FORK.Process(target=self._main, args=(os.getpid(),))
        # Held back until the child has dropped its parent's handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        self.process: BaseProcess = process

    def _main(self, parent: int) -> None:
        signal.set_wakeup_fd(-1)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        # Ctrl-C reaches the parent alone, which stops its children in order. They stay in its
        # session, since Linux may weigh a process's niceness only against others in the same one.
        os.setpgid(0, 0)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        if sys.platform == "linux":
            last_word = signal.SIGTERM if self.service.gentle else signal.SIGKILL
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(last_word))
        if os.getppid() == parent:
            with faults_as_lines(lambda line: SystemExit(f"The {self.service.name}: {line}")):
                self.service.run()


class Supervisor:
    def __init__(self) -> None:
        self._children: list[Child] = []
        self._stopping = False
        self._alarm, self._bell = socket.socketpair()

    def __enter__(self) -> Self:
        self._bell.setblocking(False)
        signal.set_wakeup_fd(self._bell.fileno())
        for number in STOP_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup
                signal.signal(number, self._ask_to_stop)
        # A handler makes a child's death ring the alarm; its sentinel closes early on an exec.
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        for gentle in (False, True):
            _stop([child for child in self._children if child.service.gentle == gentle])
        return isinstance(error, Interrupted)

    def start(self, service: Service) -> Child:
        child = Child(service)
        self._children.append(child)
        return child

    def stop(self, children: list[Child]) -> None:
        _stop(children)
        self._children = [child for child in self._children if child not in children]

    def came_up(self, service: Service, is_ready: Callable[[], bool]) -> bool:
        """Starts it, and waits until it is ready or has died."""
        child = self.start(service)
        while not is_ready():
            if self._stopping:
                raise Interrupted
            if not child.process.is_alive():
                self._children.remove(child)
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def run(self) -> None:
        """Keeps the children alive until a stop is asked for."""
        while not self._stopping:
            for child in list(self._children):
                if child.service.then is None:
                    child.keep_alive()
                elif not child.process.is_alive():
                    self._children.remove(child)
                    child.service.then(child.process.exitcode == 0)
            planned = [child.restart_at for child in self._children if child.restart_at]
            if wait([self._alarm], max(0, min(planned) - time.monotonic()) if planned else None):
                self._alarm.recv(1024)

    def _ask_to_stop(self, number: int, frame: FrameType | None) -> None:
        self._stopping = True


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while time.monotonic() < deadline and any(child.process.is_alive() for child in children):
        time.sleep(_POLL_SECONDS)
    for child in children:
        child.process.kill()
        child.process.join()
