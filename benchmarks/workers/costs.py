"""CPU time of a whole server under load: its API, its workers and its Redis together."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Coroutine, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.server.client import Connection, Script, cpu_seconds
from benchmarks.workers.people import Builds, Person
from drey.ai.bot import Bot
from drey.domain.catalog import GAMES
from drey.domain.table.local import LocalTable
from tests.server import Server

CLIENTS = 33
ROUNDS = 3
_GAMES = list(GAMES)


async def measure_moves(folder: Path, builds: Builds) -> None:
    """A bot's move at tables of three `easy` bots, and a person's at tables of two people."""
    tables = list(enumerate(itertools.islice(itertools.cycle(_GAMES), CLIENTS)))
    scripts = [Script.of(game, seed) for seed, game in tables]
    rounds = []
    with Server(folder, command=builds["this build"], workers=2) as server:
        for _ in range(ROUNDS + 1):
            plies, searching = map(sum, zip(*itertools.starmap(_searching, tables), strict=True))
            bots, played = await _cpu(server, (_watch_bots(server, *each) for each in tables))
            if sum(played) != plies:
                raise RuntimeError(
                    "the server's bots played other games than those that were timed"
                )
            clients = [await Connection.to(server.settings["port"]) for _ in scripts]
            work = [await s.prepared(client) for s, client in zip(scripts, clients, strict=True)]
            people, _ = await _cpu(server, map(Connection.time, clients, work))
            for client in clients:
                client.writer.close()
            rounds.append(((bots - searching) / plies, people / sum(map(len, work))))
    bot, person = zip(*rounds[1:], strict=True)  # The first round only warms up.
    print(
        f"A bot's move less its search: {statistics.median(bot) * 1000:.2f} ms. "
        f"A person's move: {statistics.median(person) * 1000:.2f} ms. {_ratio(bot, person)}"
    )


async def measure_games(folder: Path, builds: Builds) -> None:
    """Whole games of one person and two `easy` bots, on each build in turn."""
    rates: dict[str, list[float]] = {name: [] for name in builds}
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(Server(folder / name, command=command, workers=2))
            for name, command in builds.items()
        }
        for seeds in [range(len(_GAMES)), *[range(CLIENTS)] * ROUNDS]:
            for name, server in servers.items():
                cpu, _ = await _cpu(server, (_play_solo(server, seed) for seed in seeds))
                rates[name].append(len(seeds) / cpu)
    for name, (_, *measured) in rates.items():
        print(f"Solo games a CPU second, {name}: {statistics.median(measured):.2f}")
    if len(rates) > 1:
        print(f"{_ratio(*(each[1:] for each in rates.values()))}; the target is at least 0.8")


async def _cpu(server: Server, work: Iterable[Coroutine[Any, Any, Any]]) -> tuple[float, list[Any]]:
    processes = server.children()
    before = sum(map(cpu_seconds, processes))
    results = await asyncio.gather(*work)
    return sum(map(cpu_seconds, processes)) - before, results


async def _play_solo(server: Server, seed: int) -> None:
    person, game = await Person.at(server, seed), _GAMES[seed % len(_GAMES)]
    view = await person.start(game=game, seats=3, name="Solo", bot_level="easy", seed=seed)
    while view.status == "playing":
        view = await person.step(view)
    person.leave()


async def _watch_bots(server: Server, seed: int, game: str) -> int:
    host = await Person.at(server, seed)
    view = await host.start(game=game, seats=3, bot_level="easy", seed=seed)
    while view.status == "playing":
        await asyncio.sleep(0.5)
        view = await host.look(host.path)
    host.leave()
    return view.ply


def _searching(seed: int, game: str) -> tuple[int, float]:
    """The same game with no server: its moves, and the CPU time of their searches alone."""
    local = LocalTable.started(game, 3, seed=seed, first_seat=0)
    bots, told, seconds = [Bot(seat) for seat in range(3)], [0] * 3, 0.0
    while (seat := local.table.to_move) is not None:
        for event in local.seen_by(seat, told[seat]):
            bots[seat].observe(event)
        told[seat], dice = local.table.version, local.secret.bot_seed(local.table.ply)
        began = time.process_time()
        move = bots[seat].choose("easy", dice)
        seconds += time.process_time() - began
        local.play(move)
    return local.table.ply, seconds


def _ratio(above: Iterable[float], below: Iterable[float]) -> str:
    ratios = [one / other for one, other in zip(above, below, strict=True)]
    return f"Ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
