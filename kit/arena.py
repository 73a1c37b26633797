"""Bots against bots, at real tables that are refereed in process."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct

from drey.ai.parallel import spread
from drey.ai.search.plan import Plan
from drey.domain.intervals import wilson
from drey.domain.table.local import LocalTable
from drey.kit.own_bots import BotError, load
from drey.kit.players import LocalPlayers, Own, Player, player_named


class Performance(NamedTuple):
    """How one player did in one game. `seconds` counts only the moves that it searched."""

    won: bool
    simulations: int
    seconds: float
    moves: int
    all_seconds: float


class Standing(Struct, frozen=True):
    """`win_rate` is the share of games in which the player was among the winners."""

    name: str
    wins: int
    win_rate: float
    ci95: tuple[float, float]
    simulations_per_second: int
    seconds_per_move: float


def play_out(local: LocalTable, players: Sequence[Player]) -> list[Performance]:
    """Plays a started table to its end, with one player a seat."""
    seated = LocalPlayers(local, dict(enumerate(players)))
    efforts: list[list[tuple[int, float]]] = [[] for _ in players]
    while (seat := local.table.to_move) is not None:
        began = time.process_time()
        thought = seated.thought()
        efforts[seat].append((thought.simulations, time.process_time() - began))
        local.play(thought.move)
    return [
        Performance(
            won=local.table.in_play.has_won(seat),
            simulations=sum(simulations for simulations, _ in effort),
            seconds=sum(seconds for simulations, seconds in effort if simulations),
            moves=len(effort),
            all_seconds=sum(seconds for _, seconds in effort),
        )
        for seat, effort in enumerate(efforts)
    ]


def _game_of_series(
    game: str, players: Sequence[Player], options: Mapping[str, Any], seed: int, number: int
) -> Iterator[list[Performance]]:
    """By player. Each deal is played once from every seat."""
    seats = len(players)
    deal, shift = divmod(number, seats)
    local = LocalTable.started(game, seats, options, seed=f"arena/{seed}/{deal}", first_seat=0)
    seated = [players[(seat - shift) % seats] for seat in range(seats)]
    try:
        # What a bot prints must not get into the results.
        with redirect_stdout(sys.stderr):
            if own := [player for player in players if isinstance(player, Own)]:
                _prepare(own, f"arena/{seed}/{number}")
            by_seat = play_out(local, seated)
    except BotError as error:
        seat, ply = local.table.in_play.to_move, local.table.ply
        who = f"{getattr(seated[seat], 'name', 'the bot')}, in seat {seat} at ply {ply},"
        again = f"--seed {seed} --only {number + 1}"
        raise BotError(f"{who} {error}. Repeat that game with {again}", error.trace) from None
    yield [by_seat[(index + shift) % seats] for index in range(seats)]


def _prepare(bots: Sequence[Own], seed: str) -> None:
    """Seeds the global generators, so that a game repeats. Loading a bot may draw on them."""
    for bot in bots:
        load(bot.name)
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(list(seed.encode()))


def series(
    game: str,
    players: Sequence[Player],
    numbers: range,
    *,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: int = 1,
) -> Iterator[list[Performance]]:
    """The games with these numbers, in order, whatever the number of processes."""
    play = partial(_game_of_series, game, players, options or {}, seed)
    try:
        yield from spread(play, numbers, min(jobs, len(numbers)))
    except BrokenProcessPool:
        raise BotError("a process died in mid-game. Look for the cause with --jobs 1") from None


def arena(
    game: str,
    players: Sequence[str | Plan],
    games: int | range,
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
    results, numbers = [], range(games) if isinstance(games, int) else games
    for performances in series(game, entrants, numbers, seed=seed, options=options, jobs=jobs):
        results.append(performances)
        on_game(len(results))
    names = [p if isinstance(p, str) else f"plan:{p.simulations}" for p in players]
    return [_standing(name, [row[index] for row in results]) for index, name in enumerate(names)]


def _standing(name: str, performances: Sequence[Performance]) -> Standing:
    wins = sum(each.won for each in performances)
    seconds = sum(each.seconds for each in performances)
    speed = round(sum(each.simulations for each in performances) / seconds) if seconds else 0
    moves = sum(each.moves for each in performances)
    pace = round(sum(each.all_seconds for each in performances) / max(1, moves), 6)
    return Standing(
        name, wins, wins / len(performances), wilson(wins, len(performances)), speed, pace
    )
