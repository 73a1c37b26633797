"""python -m benchmarks.server [PART...]"""

import sys
import tempfile
from pathlib import Path

import uvloop

from benchmarks.server import crowding, growth, ledger, players, streams, throughput
from drey.cli.http_server import allow_many_connections
from drey.cli.startup import speed_of_bots

PARTS = {
    "throughput": throughput.measure,
    "plies": growth.measure_plies,
    "tables": growth.measure_tables,
    "streams": streams.measure,
    "crowding": crowding.measure,
    "feed": players.measure_feed,
    "turns": players.measure_turns,
    "moves": players.measure_moves,
    "players": players.measure_growth,
    "sequencer": ledger.measure_sequencer,
    "audit": ledger.measure_audit,
}

allow_many_connections()
print(f"The {speed_of_bots()}.")
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(PARTS[name](Path(folder)))
