"""Stops a game from outside whose code goes round for ever, which would stop its whole process."""

import atexit
import signal
from types import FrameType

from drey.domain.catalog import GAMES

_TICK_SECONDS = 0.5
_MOST_TICKS = 4


def interrupt_stuck_games() -> None:
    """For this process's main thread. The timer counts its CPU time, so a busy machine is safe."""
    if not any(game.package for game in GAMES.values()):
        return
    from drey.domain.games.kit.errors import RulesError
    from drey.domain.games.kit.rules import Rules

    running: FrameType | None = None
    ticks = 0

    def tick(_: int, frame: FrameType | None) -> None:
        nonlocal running, ticks
        outermost = None
        while frame is not None:
            is_method = frame.f_code.co_name in vars(Rules)
            if is_method and isinstance(frame.f_locals.get("self"), Rules):
                outermost = frame
            frame = frame.f_back
        running, ticks = outermost, ticks + 1 if outermost is running else 0
        if running is not None and ticks >= _MOST_TICKS:
            seconds = _MOST_TICKS * _TICK_SECONDS
            raise RulesError(f"`{running.f_code.co_name}` ran for {seconds:g} s without returning")

    signal.signal(signal.SIGVTALRM, tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
    # Python drops its handlers as it exits, and a tick would then kill it.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
