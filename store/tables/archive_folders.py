"""Where the archive is. Redis remembers each folder, so that no process needs telling again."""

import asyncio
import os
from pathlib import Path

from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs
from drey.store.tables.archive import Archive

_RECORD = Script("record_archive")
_IN_DATA_FOLDER = b"data folder"
"""The field of a server's own archive, whose path changes when its data folder is moved."""


class ArchiveFolders:
    def __init__(self, link: Link, given: str | None) -> None:
        self._link = link
        self.given = None if given is None else Path(given).absolute()
        self._known = Archive(*filter(None, [self.given]))

    async def all(self) -> Archive:
        """The given folder comes first, and then the one in the data folder."""
        recorded = await self._recorded()
        folders = self.given, recorded.get(_IN_DATA_FOLDER), *sorted(recorded.values())
        self._known = Archive(*dict.fromkeys(filter(None, folders)))
        return self._known

    async def holding(self, table_id: str) -> Archive | None:
        tried = self._known
        is_there = bool(tried.folders) and await asyncio.to_thread(tried.has, table_id)
        if is_there:
            return tried
        archive = await self.all()
        if archive.folders == tried.folders:
            return None
        return archive if await asyncio.to_thread(archive.has, table_id) else None

    async def record(self, *, in_data_folder: bool = False) -> None:
        """Remembers the given folder, once it exists."""
        if self.given is not None and self.given.is_dir():
            path = bytes(self.given)
            field = _IN_DATA_FOLDER if in_data_folder else path
            await self._link.run(_RECORD, [keys.ARCHIVE_FOLDERS], field, path, durable=True)

    async def out_of_reach(self) -> str | None:
        """Says so if tables may lie in a folder that this process neither finds nor was given."""
        recorded = await self._recorded()
        if self.given is not None:
            return None if self.given.is_dir() else f"there is no folder {self.given}"
        if absent := [folder for folder in recorded.values() if not folder.is_dir()]:
            return f"the archive was in {absent[0]}, which is not here, so --archive-dir is needed"
        if recorded.keys() <= {_IN_DATA_FOLDER} and await self._link.call("GET", keys.HAS_ARCHIVE):
            return "tables have been archived from this Redis, so --archive-dir is needed once"
        return None

    async def _recorded(self) -> dict[bytes, Path]:
        flat = await self._link.call("HGETALL", keys.ARCHIVE_FOLDERS)
        return {field: Path(os.fsdecode(path).replace("\0", "")) for field, path in pairs(flat)}
