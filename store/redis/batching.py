"""One connection that many callers share. What they send meanwhile goes out as the next batch."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, cast

import hiredis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ReadOnlyError, ResponseError

from drey.store.errors import Unavailable
from drey.store.redis.timeouts import silence_timeout

Argument = bytes | str | int | float
Command = tuple[Argument, ...]

_Waiting = tuple[Sequence[Command], asyncio.Future[Any]]
_MOST_AT_ONCE = 512
_pack = cast("Callable[[Command], bytes]", hiredis.pack_command)


class Batcher:
    """A batch costs Redis one sync to disk, and with `replicas` one wait for them."""

    def __init__(self, connection: AbstractConnection, timeout: float, replicas: int = 0) -> None:
        self._connection = connection
        self._timeout = timeout
        self._replicas = replicas
        self._waiting: list[_Waiting] = []
        self._sending: asyncio.Task[None] | None = None

    def send(self, *commands: Command) -> asyncio.Future[Any]:
        """Sends these together, once. The future is the reply to the last of them."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((commands, reply))
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._drain())
        return reply

    async def close(self) -> None:
        if self._sending is not None:
            self._sending.cancel()
            await asyncio.wait([self._sending])
        self._fail_all(Unavailable("the connection to Redis was closed"))
        await self._connection.disconnect(nowait=True)

    async def _drain(self) -> None:
        while batch := self._waiting[:_MOST_AT_ONCE]:
            try:
                async with silence_timeout(self._timeout) as renew:
                    replies = await self._exchange(batch, renew)
                if any(isinstance(reply, ReadOnlyError) for reply in replies):
                    # It is a master no longer, and its address may lead to the new one by now.
                    await self._connection.disconnect(nowait=True)
            except Exception as error:
                await self._connection.disconnect(nowait=True)
                # Those behind fail too: each would otherwise wait out a timeout of its own.
                self._fail_all(error)
                return
            del self._waiting[: len(batch)]
            for (_, future), reply in zip(batch, replies, strict=True):
                if future.done():
                    continue
                if isinstance(reply, Exception):
                    future.set_exception(reply)
                else:
                    future.set_result(reply)

    async def _exchange(self, batch: list[_Waiting], renew: Callable[[], None]) -> list[Any]:
        commands = [command for commands, _ in batch for command in commands]
        if self._replicas:
            commands.append(("WAIT", self._replicas, max(1, int(self._timeout * 500))))
        packed = b"".join([_pack(command) for command in commands])
        await self._connection.send_packed_command(packed, check_health=False)
        replies = []
        for sent, _ in batch:
            for _command in sent:
                reply = await self._read()
            replies.append(reply)
            renew()
        if self._replicas:
            copies = await self._read()
            if isinstance(copies, Exception) or copies < self._replicas:
                late = Unavailable("too few Redis replicas confirmed the command in time")
                return [reply if isinstance(reply, Exception) else late for reply in replies]
        return replies

    async def _read(self) -> Any:
        try:
            return await self._connection.read_response()
        except ResponseError as error:
            return error

    def _fail_all(self, error: Exception) -> None:
        waiting, self._waiting = self._waiting, []
        for _, future in waiting:
            if not future.done():
                future.set_exception(error)
