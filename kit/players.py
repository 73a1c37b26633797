"""Whoever can take a seat by name: a level, a simple player, or somebody's own bot."""

import os
import random
import re
from collections.abc import Mapping
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace

from drey.ai.bot import Thought
from drey.ai.catalog import levels_of, versions_of
from drey.ai.search.plan import Plan
from drey.domain.catalog import GAMES
from drey.domain.games.dice import SEED_BYTES, Dice
from drey.domain.table.local import LocalTable
from drey.domain.terms import LEVELS, Seat
from drey.kit.match import Turn, memory_of
from drey.kit.memory import Memory
from drey.kit.own_bots import OwnBot, ask, load
from drey.kit.plain import Json, move_in, plain

MOST_SIMULATIONS = 1_000_000


class Versioned(NamedTuple):
    """A plan for the bots of one version. A bare plan is for today's."""

    plan: Plan
    version: int


class Own(NamedTuple):
    """Somebody's own bot, which travels to another process as its name."""

    name: str


Player = Plan | Versioned | Literal["random", "greedy"] | Own | OwnBot


def player_named(game: str, name: str) -> Player:
    """A level, `LEVEL@VERSION`, `random`, `greedy`, `mcts:N` (`hard` on N simulations), or the
    `FILE.py:NAME` or `MODULE:NAME` of an own bot. Raises `ValueError`.
    """
    plans = levels_of(game).plans
    if name == "random":
        return "random"
    if name == "greedy":
        return "greedy"
    if name in LEVELS:
        return plans[name]
    level, _, version = name.partition("@")
    if level in LEVELS:
        versions = [str(number) for number in versions_of(game)]
        if version not in versions:
            raise ValueError(f"{name[:40]!r} needs one of the bot versions {', '.join(versions)}")
        return Versioned(levels_of(game, int(version)).plans[level], int(version))
    if not name.startswith("mcts:"):
        if ":" in name or name.lower().endswith(".py"):
            load(name)
            return Own(name)
        known = ", ".join([*LEVELS, "LEVEL@VERSION", "random", "greedy", "mcts:N", "FILE.py:NAME"])
        raise ValueError(
            f"there is no player {name[:40]!r}; the players are {known} and MODULE:NAME"
        )
    count = re.fullmatch(r"mcts:([0-9]{1,9})", name)
    if count is None or not 1 <= int(count[1]) <= MOST_SIMULATIONS:
        raise ValueError(f"{name[:40]!r} needs from 1 to {MOST_SIMULATIONS} simulations")
    return replace(plans["hard"], simulations=int(count[1]))


def bot_named(name: str) -> OwnBot:
    """Any player as a bot for the turns of every game, at real tables. Raises `ValueError`."""
    if isinstance(player_named(next(iter(GAMES)), name), Own):
        return load(name)
    return partial(_built_in, name)


def _built_in(name: str, turn: Turn) -> Json:
    player = player_named(turn.view["game"], name)
    if player == "random":
        return random.choice(turn.legal_moves)
    move: Json = plain(_thought(player, memory_of(turn), os.urandom(SEED_BYTES), hurry=False).move)
    return move


def _thought(player: Player, memory: Memory, seed: bytes, *, hurry: bool) -> Thought:
    if isinstance(player, Plan):
        return memory.bot().think(player, seed, hurry=hurry)
    if isinstance(player, Versioned):
        return memory.bot(player.version).think(player.plan, seed, hurry=hurry)
    return Thought(memory.bot().greedy(seed))


class LocalPlayers:
    """The players at one local table, each with its own seat's memory."""

    def __init__(self, local: LocalTable, players: Mapping[Seat, Player]) -> None:
        self._local = local
        self._players = players
        self._memories = {seat: Memory(seat) for seat in players}

    def thought(self) -> Thought:
        """That of the seat to move. An own bot may raise `BotError`."""
        local, table = self._local, self._local.table
        seat, seed = table.in_play.to_move, local.secret.bot_seed(table.ply)
        player, memory = self._players[seat], self._memories[seat]
        if player == "random":
            return Thought(table.game.move_of(table.in_play.random_move(Dice(seed))))
        memory.follow(local)
        bot = load(player.name) if isinstance(player, Own) else player
        if not callable(bot):
            return _thought(bot, memory, seed, hurry=True)
        return Thought(move_in(table.game, ask(bot, Turn(plain(local.view(seat)), memory))))
