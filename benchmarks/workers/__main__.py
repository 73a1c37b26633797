"""python -m benchmarks.workers [--release PYTHON] [fairness] [moves] [games]"""

import argparse
import tempfile
from pathlib import Path

import uvloop

from benchmarks.workers import costs, fairness
from drey.cli.startup import speed_of_bots
from tests.server import DREY

PARTS = {"fairness": fairness.measure, "moves": costs.measure_moves, "games": costs.measure_games}

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("--release", metavar="PYTHON", help="one that has an earlier Drey installed")
parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
given = parser.parse_args()

builds = {"this build": DREY}
if given.release:
    builds["the release"] = [given.release, "-E", "-m", "drey"]
print(f"The {speed_of_bots()}.")
for name in given.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(PARTS[name](Path(folder), builds))
