"""How fast `drey verify` is, and in how much memory: `python -m benchmarks.verify --help`."""

import hashlib
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from drey.domain.catalog import GAMES
from drey.domain.table.local import LocalTable

DISTINCT_GAMES = 90
LEAST_RATIO = 0.1
MOST_GROWTH = 1.1

# A process's peak memory starts from its parent's, so the command gets a parent that is small.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
per_mebibyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / per_mebibyte)
"""


def random_game(seed: int) -> bytes:
    dice, game = random.Random(seed), list(GAMES.values())[seed % len(GAMES)]
    local = LocalTable.started(game.id, dice.randint(game.min_seats, game.max_seats), seed=seed)
    while not local.table.is_over:
        local.play(dice.choice(local.legal_moves()))
    return local.history()


def fill(folder: Path, histories: list[bytes], files: int) -> int:
    """Returns the number of events. Repeats are hard links, to spare the disk."""
    for number in range(files):
        path, original = folder / f"{number}.jsonl", number % len(histories)
        if number == original:
            path.write_bytes(histories[original])
        else:
            path.hardlink_to(folder / f"{original}.jsonl")
    return sum(histories[number % len(histories)].count(b"\n") for number in range(files))


def decoding_and_hashing(folder: Path, decode: Callable[[bytes], object]) -> float:
    began = time.process_time()
    for path in folder.iterdir():
        for line in path.read_bytes().splitlines():
            decode(line)
            hashlib.sha256(line).hexdigest()
    return time.process_time() - began


def cost_of(*arguments: object) -> tuple[float, float]:
    """CPU seconds of all the processes of a `drey` command, and the MiB of the largest."""
    command = [sys.executable, "-m", "drey", *map(str, arguments)]
    seconds, memory = subprocess.check_output([sys.executable, "-c", _MEASURE, *command]).split()
    return float(seconds), float(memory)


@click.command()
@click.argument("sizes", nargs=-1, type=click.IntRange(1))
def main(sizes: tuple[int, ...]) -> None:
    """Verifies folders of 1,000 and 10,000 histories, or of other SIZES.

    Fails if verifying has under a tenth of the speed of json.loads and SHA-256 on the same lines,
    or if memory grows by more than a tenth.
    """
    histories = [random_game(seed) for seed in range(DISTINCT_GAMES)]
    click.echo(
        "| Files | Events | Events a CPU second | Against `json` | Against msgspec | Memory |"
    )
    click.echo("|---:" * 6 + "|")
    ratios, peaks = [], []
    for files in sizes or (1_000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            events = fill(Path(name), histories, files)
            plain = decoding_and_hashing(Path(name), json.loads)
            seconds, memory = cost_of("verify", name)
            quickest = decoding_and_hashing(Path(name), msgspec.json.decode)
        ratios.append(plain / seconds)
        peaks.append(memory)
        speeds = f"{events / seconds:,.0f} | {plain / seconds:.3f} | {quickest / seconds:.3f}"
        click.echo(f"| {files:,} | {events:,} | {speeds} | {memory:.1f} MiB |")
    if min(ratios) < LEAST_RATIO or max(peaks) > MOST_GROWTH * peaks[0]:
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
