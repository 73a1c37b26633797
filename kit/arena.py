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
from drey.kit.players import Company, Own, Player, player_named


class Showing(NamedTuple):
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


def play_out(local: LocalTable, players: Sequence[Player]) -> list[Showing]:
    """Plays a started table to its end, with one player a seat."""
    company = Company(local, dict(enumerate(players)))
    efforts: list[list[tuple[int, float]]] = [[] for _ in players]
    while (seat := local.table.to_move) is not None:
        began = time.process_time()
        thought = company.thought()
        efforts[seat].append((thought.simulations, time.process_time() - began))
        local.play(thought.move)
    return [
        Showing(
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
) -> Iterator[list[Showing]]:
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
) -> Iterator[list[Showing]]:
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
    for showings in series(game, entrants, numbers, seed=seed, options=options, jobs=jobs):
        results.append(showings)
        on_game(len(results))
    names = [p if isinstance(p, str) else f"plan:{p.simulations}" for p in players]
    return [_standing(name, [row[index] for row in results]) for index, name in enumerate(names)]


def _standing(name: str, showings: Sequence[Showing]) -> Standing:
    wins = sum(showing.won for showing in showings)
    seconds = sum(showing.seconds for showing in showings)
    speed = round(sum(showing.simulations for showing in showings) / seconds) if seconds else 0
    moves = sum(showing.moves for showing in showings)
    pace = round(sum(showing.all_seconds for showing in showings) / max(1, moves), 6)
    return Standing(name, wins, wins / len(showings), wilson(wins, len(showings)), speed, pace)
