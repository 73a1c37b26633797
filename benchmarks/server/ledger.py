"""How fast the ledger takes entries, and what a proof and an audit cost as it grows."""

import asyncio
import json
import time
from pathlib import Path

from benchmarks.server.client import Connection, Script, median_ms, request
from benchmarks.server.throughput import CLIENTS, MOVES_EACH, load, real_moves
from benchmarks.verify import cost_of
from drey.domain.catalog import GAMES
from drey.store.settings import StoreSettings
from drey.store.store import Store
from tests.audit.server.operator import unlisted
from tests.server import Server

FEW, MANY, MORE = 1_000, 10_000, 100
PROOFS = 500


async def measure_sequencer(folder: Path) -> None:
    """Each entry is entered by itself, which is the worst case: a follower brings several."""
    scripts = [Script.of(game, seed) for seed in range(8) for game in GAMES]
    with Server(folder, workers=0) as server:
        port, api = server.settings["port"], server.children()[-1]
        for _ in ("to warm up", "to measure"):
            moving = await load(port, api, await real_moves(port, scripts))
        entries = unlisted(CLIENTS * MOVES_EACH // 2)
        async with Store(StoreSettings(redis_url=server.redis_url)) as store:

            async def enter_a_share() -> None:
                for entry in entries:
                    await store.ledger.enter([entry], "unused")

            began = time.perf_counter()
            await asyncio.gather(*(enter_a_share() for _ in range(CLIENTS)))
            seconds = time.perf_counter() - began
    rate, ratio = CLIENTS * MOVES_EACH / seconds, moving.seconds / seconds
    print(f"The ledger takes {rate:,.0f} entries a second: {ratio:.2f} times the API's moves.")


async def measure_audit(folder: Path) -> None:
    with Server(folder / "few", workers=0) as few, Server(folder / "many", workers=0) as many:
        servers = {FEW: few, MANY: many}
        paths = {size: await _fill(server, size) for size, server in servers.items()}
        lines = {size: await Connection.to(each.settings["port"]) for size, each in servers.items()}
        taken: dict[int, list[float]] = {FEW: [], MANY: []}
        for _ in ("to fill the caches", "to measure"):
            for number in range(PROOFS):
                for size, line in lines.items():
                    path = paths[size][number * size // PROOFS]
                    taken[size] += await line.time([request("GET", f"{path}/proof")])
        print("| Tables | A proof | A first audit | Its memory | A second, with 100 more tables |")
        for size, server in servers.items():
            audit = "audit", server.url, "--state", server.folder / "audit"
            first, memory = cost_of(*audit)
            await _fill(server, MORE)
            second, _ = cost_of(*audit)
            proof = f"{median_ms(taken[size][PROOFS:]):.2f} ms"
            print(f"| {size:,} | {proof} | {first:.1f} s | {memory:.0f} MiB | {second:.1f} s |")


async def _fill(server: Server, tables: int) -> list[str]:
    """Listed tables, which are dealt and then resigned."""
    terms = {"game": "nuts", "seats": 2, "name": "North", "listed": True, "start": "now"}

    async def make_a_share() -> list[str]:
        line, paths = await Connection.to(server.settings["port"]), []
        for _ in range(tables // 20):
            made = json.loads(await line.send(request("POST", "/v1/tables", body=terms)))
            paths.append(f"/v1/tables/{made['table']['id']}")
            await line.post(f"{paths[-1]}/resign", made["token"], {})
        await line.send(request("GET", f"{paths[-1]}/proof"))
        line.writer.close()
        return paths

    shares = await asyncio.gather(*(make_a_share() for _ in range(20)))
    return [path for share in shares for path in share]
