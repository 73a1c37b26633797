"""What a bot's move costs outside its search, and what Redis holds for an event.

    python benchmarks/worker_cost.py

Costs are CPU time, of this process and its Redis together, in rounds that take turns.
"""

import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from redis import Redis

from drey.ai.bot import Bot
from drey.domain.catalog import GAMES
from drey.domain.table import commands
from drey.domain.table.local import LOCAL_KEY
from drey.store.redis import keys
from drey.store.redis.local_server import LocalRedis, find_redis_server
from drey.store.settings import StoreSettings
from drey.workers import jobs
from drey.workers.run import Worker

TABLES = 2
ROUND = 20


@contextmanager
def own_redis() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        local = LocalRedis(find_redis_server(), Path(folder))
        with subprocess.Popen(local.command()) as process:
            try:
                while not local.is_ready():
                    time.sleep(0.05)
                yield local.url
            finally:
                process.kill()


def measure(worker: Worker, redis: Redis, game: str) -> str:
    wait, referee = worker.loop.run_until_complete, worker.store.referee
    spent, done = Counter(), Counter()

    def cpu() -> float:
        used = redis.info("cpu")
        return time.process_time() + used["used_cpu_user"] + used["used_cpu_sys"]

    def timed(name: str, step: Callable[[], object]) -> int:
        began = cpu()
        count = sum(bool(step()) for _ in range(ROUND))
        spent[name] += cpu() - began
        done[name] += count
        return count

    def search(bot: Bot, *given: object, choose=Bot.choose) -> object:
        began = time.process_time()
        move = choose(bot, *given)
        spent["move"] -= time.process_time() - began
        return move

    def empty_job() -> bool:
        worker.enqueue("bots", "nothing")
        return worker.work()

    def move() -> bool:
        return worker.dispatch() and worker.work()

    def open_table(seed: int) -> tuple[str, str]:
        terms = commands.Create(table="", game=game, seats=3, bot_level="easy")
        made = wait(referee.create(terms, seed=seed))
        return made.table.id, made.token

    tables = [open_table(seed) for seed in range(TABLES)]
    for table_id, token in tables:
        wait(referee.submit(table_id, token, commands.Start))
    lounge = open_table(TABLES)
    with patch.object(Bot, "choose", search):
        while timed("move", move) or not all(
            wait(worker.store.tables.load(table_id)).table.is_over for table_id, _ in tables
        ):
            timed(
                "append", lambda: wait(referee.submit(*lounge, lambda by: commands.Chat(by, ".")))
            )
            with patch.object(jobs.Duties, "attend", lambda *_: None):
                timed("job", empty_job)

    streams = [keys.stream(table_id) for table_id, _ in tables]
    held = sum(redis.memory_usage(stream, samples=0) for stream in streams)
    per_event = held / sum(redis.xlen(stream) for stream in streams)
    cost = {name: spent[name] / done[name] * 1000 for name in ("move", "job", "append")}
    ratio = cost["move"] / (cost["job"] + cost["append"])
    costs = "".join(f"{ms:12.2f}" for ms in cost.values())
    return f"{game:10}{done['move']:6}{costs}{ratio:22.2f}{per_event:15.0f}"


def main() -> None:
    print("game       moves     move ms      job ms   append ms   move/(job + append)  bytes/event")
    with (
        own_redis() as url,
        Redis.from_url(url) as redis,
        Worker(StoreSettings(redis_url=url, bot_delay=0, redis_timeout=60), LOCAL_KEY) as worker,
    ):
        for game in GAMES:
            print(measure(worker, redis, game), flush=True)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
