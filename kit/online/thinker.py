"""Asking a bot for moves, while all its other tables go on."""

import asyncio
import random
import threading
from concurrent.futures import Future
from typing import Literal

from drey.kit.client.session import Say
from drey.kit.match import Turn
from drey.kit.own_bots import BotError, OwnBot, ask
from drey.kit.plain import Json, plain

OnError = Literal["random", "resign", "exit"]

MOST_HUNG = 5
_FAULTS_REMEMBERED = 1000
_SHARE_OF_THE_CLOCK = 0.9


class CannotPlay(Exception):
    """Nothing can be played until somebody sees to it. The message is one line."""


class Thinker:
    def __init__(
        self, bot: OwnBot, threads: int, seconds: float, on_error: OnError, warn: Say
    ) -> None:
        self._bot = bot
        self._free = asyncio.Semaphore(threads)
        self._seconds = seconds
        self._on_error = on_error
        self._warn = warn
        self._faults: set[object] = set()
        self._hung: list[Future[Json]] = []

    async def move(self, turn: Turn) -> Json | None:
        """None is for resigning. Raises `CannotPlay` if the bot fails and that ends the run."""
        view = turn.view
        place = f"At ply {view['ply']} of {view['game']} table {view['id']} the bot"
        table, legal = view["id"], plain(turn.legal_moves)
        try:
            async with self._free:
                return await self._in_time(turn)
        except BotError as error:
            if self._is_new(error.trace):
                for line in error.trace.splitlines():
                    self._warn(line)
            if len(self._hung) > MOST_HUNG:
                raise CannotPlay(f"{place} {error}, and {MOST_HUNG} other calls hang") from None
            if self._on_error == "exit":
                raise CannotPlay(f"{place} {error}") from None
            if self._on_error == "resign":
                self._warn(f"{place} {error}. It resigns.")
                return None
            if self._is_new(table):
                self._warn(f"{place} {error}. Wherever it fails, a random move is played.")
            move: Json = random.choice(legal)
            return move

    async def _in_time(self, turn: Turn) -> Json:
        """A thread cannot be stopped, so one that is late is left behind."""
        view, seconds, limit = turn.view, self._seconds, "--think-seconds"
        if view["deadline"] is not None:
            left = _SHARE_OF_THE_CLOCK * (view["deadline"] - view["updated_at"]) / 1000
            seconds, limit = min((seconds, limit), (max(left, 1), "its clock"))
        thought = self._thinking(turn)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(thought), seconds)
        except TimeoutError:
            self._hung = [each for each in (*self._hung, thought) if not each.done()]
            raise BotError(f"gave no move in the {seconds:.3g} s that {limit} allows") from None

    def _thinking(self, turn: Turn) -> Future[Json]:
        """Not in a pool of threads, which at exit would wait for a bot that hangs."""
        thought: Future[Json] = Future()
        thought.set_running_or_notify_cancel()

        def think() -> None:
            try:
                thought.set_result(ask(self._bot, turn))
            except BotError as error:
                thought.set_exception(error)

        threading.Thread(target=think, daemon=True).start()
        return thought

    def _is_new(self, fault: str) -> bool:
        if len(self._faults) > _FAULTS_REMEMBERED:
            self._faults.clear()
        is_new = fault not in self._faults
        self._faults.add(fault)
        return is_new
