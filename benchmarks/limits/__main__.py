"""python -m benchmarks.limits [--quick] [PART...]"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.limits import bystander, exhaustion, loads
from drey.cli.startup import speed_of_bots

PARTS = {name: partial(bystander.measure, load=load) for name, load in loads.LOADS.items()}
PARTS["master"] = partial(PARTS["handles"], bystander=bystander.games_with_masters, length=2)
PARTS["exhaustion"] = partial(exhaustion.measure)

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("--quick", action="store_true", help="too short to go by; to try it out")
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
given = parser.parse_args()
if unknown := set(given.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")

if given.quick:
    bystander.ROUNDS, loads.LONG_GAMES, exhaustion.MEGABYTES = 1, 4, 5
print(f"The {speed_of_bots()}.")
for name in given.parts or PARTS:
    print(f"{name}:", flush=True)
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(PARTS[name](Path(folder)))
    print(f"  in {time.monotonic() - began:.0f} s")
