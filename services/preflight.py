"""The checks that a command makes before it starts any process."""

import asyncio

from redis.exceptions import ResponseError

from drey.domain.record.signing import ServerKey
from drey.services.container import Services
from drey.store.errors import Unavailable
from drey.store.redis.job_queue import connect_queue
from drey.store.settings import StoreSettings
from drey.store.store import Store


def preflight(settings: StoreSettings, key: ServerKey, *, workers: bool) -> list[str]:
    """Warnings for the operator. Raises a `StoreError` of one line if it is no use starting.

    It leaves no connection, thread or event loop behind, so the caller may fork.
    """

    async def check() -> list[str]:
        async with Services(settings, key, upkeep=False) as store:
            return await store.warnings()

    if workers and settings.queue_url is not None:
        connect_queue(settings).close()
    warnings = asyncio.run(check())
    if workers and settings.queue_url is None:
        connect_queue(settings).close()
    return warnings


def current_key(settings: StoreSettings) -> str | None:
    """The public key that this Redis is used with, if any. The caller may fork afterwards."""

    async def ask() -> str | None:
        async with Store(settings) as store:
            try:
                return (await store.signers.read())[0]
            except ResponseError as error:
                where = store.link.topology.location
                raise Unavailable(f"cannot use Redis at {where}: {error}") from None

    return asyncio.run(ask())
