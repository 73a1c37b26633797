"""Redis URLs as other programs write them."""

import asyncio
from inspect import signature

import pytest
import redis
from redis.asyncio.connection import URL_QUERY_ARGUMENT_PARSERS

from drey.store.errors import BadSetting
from drey.store.redis.job_queue import connect_queue
from drey.store.redis.location import locate
from tests.store.playing import settings_for, started
from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio

OPTIONS = sorted({*signature(redis.Redis).parameters, *URL_QUERY_ARGUMENT_PARSERS})
VALUES = {"protocol": 3, "encoding": "utf-16", "username": "default", "host": "127.0.0.1"}


def is_taken(option):
    try:
        locate(f"redis://localhost?{option}={VALUES.get(option, 1)}")
    except BadSetting as refusal:
        assert f"`{option}`" in str(refusal)  # noqa: PT017
        return False
    return True


async def test_each_of_redis_pys_options_works_or_is_refused_by_name(servers, open_store):
    taken = [option for option in OPTIONS if is_taken(option)]
    assert {"health_check_interval", "decode_responses", "socket_timeout"} <= {*taken}
    node = servers.redis("requirepass 1", password="1")
    values = VALUES | {"port": node.port}
    url = f"{node.url}?{'&'.join(f'{option}={values.get(option, 1)}' for option in taken)}"
    store, other = await open_store(url), await open_store(url)
    party = await started(store)
    heard = asyncio.create_task(other.tables.wait(party.id, party.table.version, PATIENCE))
    await party.move(store)
    assert (await heard).table.ply == 1
    with connect_queue(settings_for(url)) as queue:
        assert queue.echo("bytes") == b"bytes"


async def test_a_redis_that_withholds_its_settings_is_said_to_be_unchecked(servers, open_store):
    node = servers.redis()
    node("ACL", "SETUSER", "drey", "on", ">word", "~*", "&*", "+@all", "-info", "-config")
    store = await open_store(f"redis://drey:word@{node.address}")
    [warning] = await store.warnings()
    assert "could not check that Redis is durable" in warning
    node("ACL", "SETUSER", "drey", "+config")
    [warning] = await store.warnings()
    assert "keeps no append-only file" in warning
