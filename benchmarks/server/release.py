"""Moves a second and CPU time a move, beside an earlier release, in alternating rounds."""

import statistics
from contextlib import ExitStack
from pathlib import Path

from benchmarks.server.client import Script
from benchmarks.server.throughput import Round, load, real_moves
from drey.domain.catalog import GAMES
from tests.server import DREY, Server


async def measure(folder: Path, python: str, rounds: int, moves_each: int) -> None:
    """`python` has the release installed. Both count every request against a rate limit."""
    scripts = [Script.of(game, seed) for seed in range(8) for game in GAMES]
    commands = {"This one": DREY, "The release": [python, "-E", "-m", "drey"]}
    limits = dict.fromkeys(("rate_limit", "table_limit", "running_limit"), 10**8)
    measured: dict[str, list[Round]] = {name: [] for name in commands}
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(
                Server(folder / name.split()[1], command=run, workers=0, **limits)
            )
            for name, run in commands.items()
        }
        for _ in range(rounds + 1):
            for name, server in servers.items():
                port = server.settings["port"]
                work = await real_moves(port, scripts, moves_each)
                measured[name].append(await load(port, server.children()[-1], work))
    # The first round only warms up.
    _report({name: runs[1:] for name, runs in measured.items()})


def _report(measured: dict[str, list[Round]]) -> None:
    print("| Server | Moves a second | Ratio (range) | Server CPU, µs a move |")
    for name, runs in measured.items():
        pairs = zip(runs, measured["The release"], strict=True)
        ratios = [theirs.seconds / ours.seconds for ours, theirs in pairs]
        rate = statistics.median(len(run.latencies) / run.seconds for run in runs)
        cpu = statistics.median(run.cpu / len(run.latencies) for run in runs)
        ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        print(f"| {name} | {rate:,.0f} | {ratio} | {cpu * 1e6:.0f} |")
