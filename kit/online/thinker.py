"""Asking a bot for moves, while all its other tables go on."""

import asyncio
import random
import threading
from concurrent.futures import Future
from typing import Literal

from drey.kit.match import Turn
from drey.kit.online.server import CannotPlay, Say
from drey.kit.own_bots import BotError, OwnBot, ask
from drey.kit.plain import Json, plain

OnError = Literal["random", "resign", "exit"]

_FAULTS_REMEMBERED = 1000


class Thinker:
    def __init__(self, bot: OwnBot, threads: int, on_error: OnError, warn: Say) -> None:
        self._bot = bot
        self._free = asyncio.Semaphore(threads)
        self._on_error = on_error
        self._warn = warn
        self._faults: set[object] = set()

    async def move(self, turn: Turn) -> Json | None:
        """None is for resigning. Raises `CannotPlay` if the bot fails and that ends the run."""
        view = turn.view
        place = f"At ply {view['ply']} of {view['game']} table {view['id']} the bot"
        table, legal = view["id"], plain(turn.legal_moves)
        try:
            async with self._free:
                return await asyncio.wrap_future(self._thinking(turn))
        except BotError as error:
            if self._is_new(error.trace):
                for line in error.trace.splitlines():
                    self._warn(line)
            if self._on_error == "exit":
                raise CannotPlay(f"{place} {error}") from None
            if self._on_error == "resign":
                self._warn(f"{place} {error}. It resigns.")
                return None
            if self._is_new(table):
                self._warn(f"{place} {error}. Wherever it fails, a random move is played.")
            move: Json = random.choice(legal)
            return move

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
