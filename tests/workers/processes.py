"""A real `drey worker`."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import contextmanager

from tests.processes import children_of
from tests.server import DREY
from tests.store.playing import KEY_BYTES
from tests.waiting import PATIENCE


class WorkerProcess(subprocess.Popen):
    def children(self):
        return children_of(self.pid)

    async def is_alive_to(self, store):
        async with asyncio.timeout(PATIENCE):
            while not await store.workers.count():
                assert self.poll() is None
                await asyncio.sleep(0.02)


@contextmanager
def worker_process(redis_url, **settings):
    with tempfile.NamedTemporaryFile("w") as key_file:
        print(KEY_BYTES.hex(), file=key_file, flush=True)
        chosen = {"redis_url": redis_url, "key_file": key_file.name, "bot_delay": 0, **settings}
        variables = {f"DREY_{name.upper()}": str(value) for name, value in chosen.items()}
        with WorkerProcess([*DREY, "worker"], env=os.environ | variables) as process:
            try:
                yield process
            finally:
                process.kill()
