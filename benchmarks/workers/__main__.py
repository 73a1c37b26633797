"""python -m benchmarks.workers [--release COMMAND] [--quick] [PART...]"""

import argparse
import shlex
import tempfile
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.workers import costs, fairness, idle
from drey.cli.startup import speed_of_bots
from tests.server import DREY

PARTS = {
    "games": costs.measure_games,
    "moves": costs.measure_moves,
    "fairness": fairness.measure,
    "crowd": partial(fairness.measure, is_one_caller=False),
    "idle": idle.measure,
}

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("--release", metavar="COMMAND", help="what runs an earlier `drey`")
parser.add_argument("--quick", action="store_true", help="too short to go by; to try it out")
parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
given = parser.parse_args()

builds = {"this build": DREY}
if given.release:
    builds["the release"] = ["env", "-u", "PYTHONPATH", *shlex.split(given.release)]
if given.quick:
    costs.ROUNDS, fairness.SECONDS, idle.SECONDS = 1, 8, 3
print(f"The {speed_of_bots()}.")
for name in given.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(PARTS[name](Path(folder), builds))
