"""Fixtures for the tests of storage and of workers."""

from contextlib import AsyncExitStack

import pytest
import redis

from drey.services.container import Services
from tests.store.playing import KEY, settings_for
from tests.store.servers import Servers

__all__ = ["anyio_backend", "open_store", "other", "raw", "servers", "store"]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def raw(redis_url):
    with redis.Redis.from_url(redis_url, protocol=2) as client:
        yield client


@pytest.fixture
async def open_store(redis_url):
    """Each store has its own cache and connections, as another process would."""
    async with AsyncExitStack() as stack:

        async def opened(url=redis_url, key=KEY, **settings):
            return await stack.enter_async_context(Services(settings_for(url, **settings), key))

        yield opened


@pytest.fixture
async def store(open_store):
    return await open_store()


@pytest.fixture
async def other(open_store):
    return await open_store()


@pytest.fixture
def servers(redis_server, tmp_path):
    with Servers(redis_server, tmp_path) as started:
        yield started
