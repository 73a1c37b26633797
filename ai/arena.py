"""Bots against bots, at real tables that are refereed in process."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from drey.ai.bot import Bot, Thought
from drey.ai.catalog import BOT_VERSION, levels_of, versions_of
from drey.ai.search.plan import Plan
from drey.domain.games.dice import Dice
from drey.domain.table.local import LocalTable
from drey.domain.terms import LEVELS

MOST_SIMULATIONS = 1_000_000
_Z95 = 1.959964


class Versioned(NamedTuple):
    """A plan for the bots of one version. A bare plan is for today's."""

    plan: Plan
    version: int


Player = Plan | Versioned | Literal["random", "greedy"]


class Showing(NamedTuple):
    """How one player did in one game. Effort counts only the moves that it searched."""

    won: bool
    searches: int
    simulations: int
    seconds: float


class Standing(Struct, frozen=True):
    """`win_rate` is the share of games in which the player was among the winners."""

    name: str
    wins: int
    win_rate: float
    ci95: tuple[float, float]
    simulations_per_second: int


def player_named(game: str, name: str) -> Player:
    """A level, `LEVEL@VERSION`, `random`, `greedy`, or `mcts:N`: `hard` on N simulations."""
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
        known = ", ".join([*LEVELS, "LEVEL@VERSION", "random", "greedy"])
        raise ValueError(f"there is no player {name[:40]!r}; the players are {known} and mcts:N")
    count = re.fullmatch(r"mcts:([0-9]{1,9})", name)
    if count is None or not 1 <= int(count[1]) <= MOST_SIMULATIONS:
        raise ValueError(f"{name[:40]!r} needs from 1 to {MOST_SIMULATIONS} simulations")
    return replace(plans["hard"], simulations=int(count[1]))


def play_out(local: LocalTable, players: Sequence[Player]) -> list[Showing]:
    """Plays a started table to its end, with one player a seat."""
    versions = [p.version if isinstance(p, Versioned) else BOT_VERSION for p in players]
    bots = [Bot(seat, version) for seat, version in enumerate(versions)]
    players = [p.plan if isinstance(p, Versioned) else p for p in players]
    heard = [0] * len(players)
    efforts: list[list[tuple[int, float]]] = [[] for _ in players]
    while (seat := local.table.to_move) is not None:
        player, seed = players[seat], local.secret.bot_seed(local.table.ply)
        if player == "random":
            local.play(local.table.game.move_of(local.table.in_play.random_move(Dice(seed))))
            continue
        for event in local.seen_by(seat, after=heard[seat]):
            bots[seat].observe(event)
        heard[seat] = len(local.events)
        began = time.process_time()
        if isinstance(player, Plan):
            thought = bots[seat].think(player, seed, hurry=True)
        else:
            thought = Thought(bots[seat].greedy(seed))
        if thought.simulations:
            efforts[seat].append((thought.simulations, time.process_time() - began))
        local.play(thought.move)
    return [
        Showing(
            won=local.table.in_play.has_won(seat),
            searches=len(effort),
            simulations=sum(simulations for simulations, _ in effort),
            seconds=sum(seconds for _, seconds in effort),
        )
        for seat, effort in enumerate(efforts)
    ]


def play_game(
    game: str, players: Sequence[Player], options: Mapping[str, Any], seed: int, number: int
) -> list[Showing]:
    """One game of a series, by player. Each deal is played once from every seat."""
    seats = len(players)
    deal, shift = divmod(number, seats)
    local = LocalTable.started(game, seats, options, seed=f"arena/{seed}/{deal}", first_seat=0)
    by_seat = play_out(local, [players[(seat - shift) % seats] for seat in range(seats)])
    return [by_seat[(index + shift) % seats] for index in range(seats)]


def series(
    game: str,
    players: Sequence[Player],
    numbers: range,
    *,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: int = 1,
) -> Iterator[list[Showing]]:
    """The games with these numbers, in order, whatever the number of processes."""
    play = partial(play_game, game, players, options or {}, seed)
    jobs = min(jobs, len(numbers))
    if jobs <= 1:
        yield from map(play, numbers)
        return
    # Spawned, since the caller may have threads. Only the caller answers Ctrl-C.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), signal, (SIGINT, SIG_IGN))
    try:
        yield from pool.map(play, numbers)
    finally:
        pool.shutdown(cancel_futures=True)


def arena(
    game: str,
    players: Sequence[str | Plan],
    games: int,
    *,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: int = 1,
    on_game: Callable[[int], None] = lambda played: None,
) -> list[Standing]:
    """Plays a series, with a seat for each player: a name, or any plan that is to be tried."""
    # Refuses a wrong game, seat count or option here, rather than in every process.
    LocalTable.started(game, len(players), options, seed=seed)
    entrants = [p if isinstance(p, Plan) else player_named(game, p) for p in players]
    results = []
    for showings in series(game, entrants, range(games), seed=seed, options=options, jobs=jobs):
        results.append(showings)
        on_game(len(results))
    names = [p if isinstance(p, str) else f"plan:{p.simulations}" for p in players]
    return [_standing(name, [row[index] for row in results]) for index, name in enumerate(names)]


def wilson(wins: int, games: int) -> tuple[float, float]:
    """The 95% score interval, which stays sound near 0 and 1."""
    centre = wins + _Z95**2 / 2
    spread = _Z95 * sqrt(wins * (games - wins) / games + _Z95**2 / 4)
    total = games + _Z95**2
    return max(0.0, round((centre - spread) / total, 4)), round((centre + spread) / total, 4)


def _standing(name: str, showings: Sequence[Showing]) -> Standing:
    wins = sum(showing.won for showing in showings)
    seconds = sum(showing.seconds for showing in showings)
    speed = round(sum(showing.simulations for showing in showings) / seconds) if seconds else 0
    return Standing(name, wins, wins / len(showings), wilson(wins, len(showings)), speed)
