"""How an operator's command finds the Redis of a running server."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec import Struct, defstruct
from msgspec.structs import asdict, fields, replace

from drey.cli.key_file import data_dir_option
from drey.cli.local_redis.server import LocalRedis
from drey.cli.printing import BadInput
from drey.cli.settings import CommandT, settings_from, settings_of
from drey.domain.words.lines import inert
from drey.store.errors import StoreError
from drey.store.settings import StoreSettings
from drey.store.store import Store

T = TypeVar("T")
StoreT = TypeVar("StoreT", bound=Store)

_RELEVANT = ("redis_url", "archive_dir", "wait_replicas", "redis_timeout")
_Flags: type[Struct] = defstruct(
    "Flags", [(f.name, f.type, f.default) for f in fields(StoreSettings) if f.name in _RELEVANT]
)


def store_flags(command: CommandT) -> CommandT:
    purpose = "Without --redis-url: the folder of a running `drey serve`, whose Redis is used."
    return settings_of(_Flags)(data_dir_option(purpose)(command))


def connected(flags: dict[str, Any], work: Callable[[Store], Awaitable[T]]) -> T:
    """Runs `work` on the store that `store_flags` name."""
    return connected_as(Store, flags, work)


def connected_as(
    opened: Callable[[StoreSettings], StoreT],
    flags: dict[str, Any],
    work: Callable[[StoreT], Awaitable[T]],
) -> T:
    settings = StoreSettings(**asdict(settings_from(_Flags, flags)))
    if settings.redis_url is None:
        settings = replace(settings, redis_url=_served_from(flags["data_dir"]))

    async def run() -> T:
        async with opened(settings) as store:
            return await work(store)

    try:
        return asyncio.run(run())
    except StoreError as error:
        raise click.ClickException(inert(str(error))) from None


def _served_from(data_dir: Path) -> str:
    folder = data_dir / "redis"
    if not folder.is_dir():
        raise BadInput(
            f"give --redis-url, or the --data-dir of a running server; {data_dir} is not one"
        )
    return LocalRedis(Path("redis-server"), folder).url
