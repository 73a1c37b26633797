"""How long others wait, with the default settings, beside 20 tables of masters and six reviews."""

import asyncio
import json
import math
import statistics
import time
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.server.client import Script, request
from benchmarks.workers.people import Builds, Person
from drey.api.settings import ApiSettings
from drey.domain.catalog import GAMES
from drey.store.settings import StoreSettings
from tests.server import Server

SECONDS = 60
SOLO_PLAYERS = 9
HEAVY_TABLES = 20
REVIEWS = 6
_REVIEWED_TABLES = 50
_BETWEEN_HINTS = 1.0
# The first of the addresses of each.
_MASTERS_PLAYER, _HINTED, _HOGS, _REVIEWERS, _REVIEWED = 50, 51, 100, 130, 150


class Waits(NamedTuple):
    """In seconds. One that is cut short by the end of the run counts with what it had come to."""

    moves: list[float]
    master_moves: list[float]
    hints: list[float]


async def measure(folder: Path, builds: Builds, *, is_one_caller: bool = True) -> None:
    """The tables are one caller's and the reviews another's, or else each has its own."""
    apart = 0 if is_one_caller else 1
    defaults = {"rate_limit": ApiSettings().rate_limit, "bot_delay": StoreSettings().bot_delay}
    for name, command in builds.items():
        with Server(folder / name, command=command, workers=2, **defaults) as server:
            subjects = await _finished_seats(server)
            idle = await _bystanders(server)
            heavy = [await _heavy_table(server, _HOGS + n * apart, n) for n in range(HEAVY_TABLES)]
            reviewed: list[str] = []
            reviewers = [await Person.at(server, _REVIEWERS + n * apart) for n in range(REVIEWS)]
            asking = [_review(each, subjects, reviewed) for each in reviewers]
            busy = await _bystanders(server, *asking)
            hog = await Person.at(server, _HOGS)
            plies = [(await hog.look(path)).ply for path in heavy]
            hog.leave()
        print(f"{name}, the load from {'two callers' if is_one_caller else 'a caller each'}:")
        compare("a medium bot's move, p99 (target 1.5)", idle.moves, busy.moves, p99)
        compare("a master's move, p99", idle.master_moves, busy.master_moves, p99)
        compare("a hint, median", idle.hints, busy.hints, statistics.median)
        compare("a hint, p99 (target 3)", idle.hints, busy.hints, p99)
        moved = sum(map(bool, plies))
        print(f"  meanwhile {sum(plies)} master moves at {moved} tables, {len(reviewed)} reviews")


async def _bystanders(server: Server, *others: Coroutine[Any, Any, None]) -> Waits:
    waits = Waits([], [], [])
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS), asyncio.TaskGroup() as group:
            playing = [play_solo(server, n, "medium", waits.moves) for n in range(SOLO_PLAYERS)]
            playing.append(play_solo(server, _MASTERS_PLAYER, "master", waits.master_moves))
            for each in (*others, *playing, _ask_hints(server, waits.hints)):
                group.create_task(each)
    return waits


async def _timed(waiting: Coroutine[Any, Any, Any], taken: list[float]) -> Any:
    began = time.perf_counter()
    try:
        return await waiting
    finally:
        seconds = time.perf_counter() - began
        if not asyncio.current_task().cancelling() or seconds > max(taken, default=0):
            taken.append(seconds)


async def play_solo(server: Server, number: int, level: str, taken: list[float]) -> None:
    person, game = await Person.at(server, number), list(GAMES)[number % len(GAMES)]
    await asyncio.sleep(person.dice.random())
    while True:
        view = await person.start(game=game, seats=3, name="Solo", bot_level=level)
        while view.status == "playing":
            step = person.step(view)
            view = await (step if view.legal_moves else _timed(step, taken))


async def _ask_hints(server: Server, taken: list[float]) -> None:
    person = await Person.at(server, _HINTED)
    await person.start(game="truffles", seats=2, name="Learner", seed=1)
    while True:
        await asyncio.sleep(_BETWEEN_HINTS)
        try:
            await _timed(person.connection.post(f"{person.path}/hints", person.token, {}), taken)
        except RuntimeError:
            print("  a hint was refused")


async def _heavy_table(server: Server, address: int, number: int) -> str:
    """Half have a person seated, whose turn comes last."""
    hog = await Person.at(server, address)
    seated = {"name": "Hog"} if number % 2 else {}
    await hog.start(first_seat=1, game="nuts", seats=10, bot_level="master", **seated)
    hog.leave()
    return hog.path


async def _finished_seats(server: Server) -> Iterator[tuple[str, int]]:
    seats = []
    for seed in range(_REVIEWED_TABLES):
        person, script = await Person.at(server, _REVIEWED + seed), Script.of("squirrels", seed)
        path, tokens = await script.seated(person.connection)
        for ply, (seat, move) in enumerate(script.moves):
            await person.connection.post(f"{path}/moves", tokens[seat], {"ply": ply, "move": move})
        person.leave()
        seats += [(path, 0), (path, 1)]
    return iter(seats)


async def _review(reviewer: Person, subjects: Iterator[tuple[str, int]], done: list[str]) -> None:
    connection = reviewer.connection
    for path, seat in subjects:
        review = await connection.post(f"{path}/review", "", {"seat": seat})
        while review.get("status") == "pending":
            await asyncio.sleep(0.5)
            review = json.loads(await connection.send(request("GET", f"{path}/review/{seat}")))
        done.append(path)
    raise RuntimeError("there are too few games to review")


def p99(seconds: list[float]) -> float:
    return sorted(seconds)[math.ceil(0.99 * len(seconds)) - 1]


def compare(what: str, idle: list[float], busy: list[float], figure: Any) -> None:
    calm, loaded = figure(idle), figure(busy)
    print(
        f"  {what}: {calm * 1000:.1f} ms idle, {loaded * 1000:.1f} ms busy, "
        f"ratio {loaded / calm:.2f} (of {len(idle)} and {len(busy)})"
    )
