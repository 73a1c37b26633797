"""The process of `drey serve` that keeps Redis small, by moving ended tables to the archive."""

import asyncio
import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from drey.cli.startup import tell
from drey.cli.supervisor import Service, Supervisor
from drey.store.backup.archiving import Archiver
from drey.store.settings import StoreSettings
from drey.store.store import Store

_NICENESS = 5


def with_own_archive(store: StoreSettings, data_dir: Path) -> StoreSettings:
    """Only beside its own Redis: one that was named may have servers that cannot see the folder."""
    folder = data_dir.absolute() / "archive"
    folder.mkdir(mode=0o700, exist_ok=True)
    return replace(store, archive_dir=str(folder))


def start_archiver(
    supervisor: Supervisor, store: StoreSettings, after_seconds: int, *, in_data_folder: bool
) -> None:
    if store.archive_dir is None:
        tell(
            "Ended tables stay in Redis, until --archive-dir names a folder that all servers share."
        )
        return

    async def record() -> None:
        async with Store(store) as opened:
            await opened.archive.record(in_data_folder=in_data_folder)

    asyncio.run(record())
    supervisor.start(Service("archiver", partial(_run, store, after_seconds, in_data_folder)))


def _run(store: StoreSettings, after_seconds: int, in_data_folder: bool) -> None:
    async def archive() -> None:
        # Not opened, which would end this process for as long as Redis is away.
        await Archiver(Store(store), in_data_folder=in_data_folder).run(after_seconds)

    os.nice(_NICENESS)
    asyncio.run(archive())
