"""Moves a second from 32 clients: Drey, boardgame.io and a bare route, in alternating rounds."""

import asyncio
import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.server.client import Connection, Script, cpu_seconds, request
from benchmarks.server.programs import play_whole_games
from drey.domain.catalog import GAMES
from tests.server import Server, free_port
from tests.waiting import PATIENCE, until

CLIENTS = 32
MOVES_EACH = 400
MOVES_EACH_IN_FILES = 40
"""That store writes a match's whole log at each move, so longer ones would take minutes."""
ROUNDS = 5
RIVAL = Path(__file__).with_name("boardgameio")


class Round(NamedTuple):
    seconds: float
    latencies: list[float]
    cpu: float


async def measure(folder: Path) -> None:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=RIVAL, check=True)
    scripts = [Script.of(game, seed) for seed in range(8) for game in GAMES]
    bare_port, rival_port, filed_port = free_port(), free_port(), free_port()
    with (
        Server(folder, workers=0) as drey,
        _serving(
            [sys.executable, "-m", f"{__package__}.bare", bare_port, drey.redis_url], bare_port
        ) as bare,
        _serving(["node", RIVAL / "server.cjs", rival_port], rival_port) as rival,
        _serving(["node", RIVAL / "server.cjs", filed_port, folder / "files"], filed_port) as filed,
    ):
        port, api = drey.settings["port"], drey.children()[-1]
        rounds: dict[str, list[Round]] = defaultdict(list)
        for number in range(ROUNDS + 1):
            rounds["Drey, a move a call"].append(
                await load(port, api, await real_moves(port, scripts))
            )
            whole_games = await play_whole_games(drey.url, api, scripts)
            rounds["Drey, whole games through the client"].append(Round(*whole_games))
            rounds["boardgame.io"].append(_load_rival(rival_port, rival, number))
            in_files = _load_rival(filed_port, filed, number, MOVES_EACH_IN_FILES)
            rounds["boardgame.io, in files"].append(in_files)
            rounds["bare route"].append(await load(bare_port, bare, _bare_moves(number)))
    # The first round only warms up.
    _report({name: measured[1:] for name, measured in rounds.items()})


@contextmanager
def _serving(command: Sequence[object], port: int) -> Iterator[int]:
    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    variables = os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen(list(map(str, command)), env=variables) as process:
        try:
            until(listens, "a server")
            yield process.pid
        finally:
            process.kill()


async def real_moves(port: int, scripts: list[Script], each: int = MOVES_EACH) -> list[list[bytes]]:
    connection, in_turn = await Connection.to(port), itertools.cycle(scripts)
    work = []
    for _ in range(CLIENTS):
        moves: list[bytes] = []
        while len(moves) < each:
            moves += await next(in_turn).prepared(connection)
        work.append(moves[:each])
    connection.writer.close()
    return work


def _bare_moves(number: int) -> list[list[bytes]]:
    return [
        [request("POST", f"/{number}-{n}/{ply}", body={"type": "add"}) for ply in range(MOVES_EACH)]
        for n in range(CLIENTS)
    ]


async def load(port: int, pid: int, work: Iterable[list[bytes]]) -> Round:
    clients = [(await Connection.to(port), moves) for moves in work]
    cpu, began = cpu_seconds(pid), time.perf_counter()
    taken = await asyncio.gather(*(connection.time(moves) for connection, moves in clients))
    seconds = time.perf_counter() - began
    for connection, _ in clients:
        connection.writer.close()
    return Round(seconds, [*itertools.chain(*taken)], cpu_seconds(pid) - cpu)


def _load_rival(port: int, pid: int, number: int, moves: int = MOVES_EACH) -> Round:
    cpu = cpu_seconds(pid)
    command = ["node", RIVAL / "load.cjs", *map(str, (port, CLIENTS, moves, number))]
    measured = json.loads(subprocess.check_output(command, timeout=PATIENCE))
    return Round(measured["seconds"], measured["latencies"], cpu_seconds(pid) - cpu)


def _report(rounds: dict[str, list[Round]]) -> None:
    rates = {name: [len(r.latencies) / r.seconds for r in runs] for name, runs in rounds.items()}
    print("| Server | Moves a second | Ratio (range) | p50 ms | p99 ms | Server CPU, µs a move |")
    for name, runs in rounds.items():
        ratios = [
            ours / theirs for ours, theirs in zip(rates[name], rates["boardgame.io"], strict=True)
        ]
        latencies = [latency for run in runs for latency in run.latencies]
        cuts = statistics.quantiles(latencies, n=100)
        cells = (
            name,
            f"{statistics.median(rates[name]):,.0f}",
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})",
            f"{cuts[49] * 1000:.1f}",
            f"{cuts[98] * 1000:.1f}",
            f"{sum(run.cpu for run in runs) / len(latencies) * 1e6:.0f}",
        )
        print(f"| {' | '.join(cells)} |")
