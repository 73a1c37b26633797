import asyncio
from contextlib import suppress

import pytest
import uvicorn

from drey.cli import http_protocol
from drey.cli.http_server import listen
from tests.store.fixtures import anyio_backend  # noqa: F401
from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio

WHOLE = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


@pytest.fixture
async def may_answer():
    return asyncio.Event()


@pytest.fixture
async def connect(may_answer):
    async def app(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        await may_answer.wait()
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def connected():
        lines.append(await asyncio.open_connection(*listener.getsockname()))
        return lines[-1]

    lines = []
    config = uvicorn.Config(
        app,
        http=http_protocol.BoundedProtocol,
        lifespan="off",
        log_config=None,
        timeout_keep_alive=2 * PATIENCE,
    )
    server = uvicorn.Server(config)
    with listen("127.0.0.1", 0) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        yield connected
        may_answer.set()
        for _, writer in lines:
            writer.close()
        server.should_exit = True
        await serving


async def rest_of(reader):
    async with asyncio.timeout(PATIENCE):
        with suppress(ConnectionResetError):
            return await reader.read()
    return b""


@pytest.mark.parametrize(
    "sent", [b"", WHOLE[:-2], b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"], ids=repr
)
async def test_a_request_that_never_arrives_whole_is_cut_off(connect, monkeypatch, sent):
    monkeypatch.setattr(http_protocol, "ARRIVAL_SECONDS", 0.05)
    reader, writer = await connect()
    writer.write(sent)
    assert await rest_of(reader) == b""


@pytest.mark.parametrize("then", [WHOLE[:5], b"\r\n"], ids=repr)
async def test_so_is_a_later_one_on_the_same_connection(connect, may_answer, monkeypatch, then):
    may_answer.set()
    reader, writer = await connect()
    writer.write(WHOLE)
    assert b" 204 " in await reader.readuntil(b"\r\n\r\n")
    monkeypatch.setattr(http_protocol, "ARRIVAL_SECONDS", 0.05)
    writer.write(then)
    assert await rest_of(reader) == b""


async def test_a_whole_request_may_wait_longer_for_its_answer(connect, may_answer, monkeypatch):
    monkeypatch.setattr(http_protocol, "ARRIVAL_SECONDS", 1.0)
    patient, writer = await connect()
    writer.write(WHOLE)
    silent, _ = await connect()
    assert await rest_of(silent) == b""
    may_answer.set()
    assert b" 204 " in await patient.readline()


async def test_endless_headers_are_refused(connect):
    reader, writer = await connect()
    writer.write(WHOLE[:-2] + b"Long: " + b"x" * (10 * http_protocol.HEAD_BYTES))
    assert (await rest_of(reader)).startswith(b"HTTP/1.1 431 ")
