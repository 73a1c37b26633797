"""python -m benchmarks.server [--release PYTHON] [PART...]"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.server import (
    crowding,
    growth,
    ledger,
    players,
    release,
    streams,
    throughput,
    upkeep,
)
from drey.cli.http_server import allow_many_connections
from drey.cli.startup import speed_of_bots

PARTS = {
    "throughput": throughput.measure,
    "plies": growth.measure_plies,
    "tables": growth.measure_tables,
    "archive": lambda folder: upkeep.measure_archive(folder, given.games),
    "idle": upkeep.measure_idleness,
    "streams": streams.measure,
    "crowding": crowding.measure,
    "feed": players.measure_feed,
    "turns": players.measure_turns,
    "moves": players.measure_moves,
    "players": players.measure_growth,
    "sequencer": ledger.measure_sequencer,
    "audit": ledger.measure_audit,
}

parser = argparse.ArgumentParser()
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} and release")
parser.add_argument("--release", metavar="PYTHON", help="one that has an earlier Drey installed")
parser.add_argument("--rounds", type=int, default=7, help="of the part `release`")
parser.add_argument("--moves", type=int, default=200, help="of each client in such a round")
parser.add_argument("--games", type=int, default=10_000, help="of the part `archive`")
given = parser.parse_args()
if given.release:
    PARTS["release"] = partial(
        release.measure, python=given.release, rounds=given.rounds, moves_each=given.moves
    )
if unknown := set(given.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}, and `release` needs --release")

allow_many_connections()
print(f"The {speed_of_bots()}.")
for name in given.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(PARTS[name](Path(folder)))
