"""Calls to Redis: routed to the right server, batched, and failing quickly with a typed error.

redis-py's own clients take a pooled connection a call, resend on their own, and cannot put a
`WAIT` behind a cluster's pipeline. So only its connections are used.

A process holds one connection to each master, a second if it waits for replicas, and one on which
all its waiting clients hear of news. A refused connection or a full Redis fails at once, and a
silent Redis after the timeout.
"""

import asyncio
import hashlib
import re
import time
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from importlib.resources import files
from typing import Any

from redis import exceptions

from drey.store.errors import Full, Unavailable
from drey.store.redis.batching import Argument, Batcher, Command
from drey.store.redis.keys import barrier
from drey.store.redis.location import Node, locate
from drey.store.redis.meter import note_write
from drey.store.redis.replicas import Replicas
from drey.store.redis.topology import Topology
from drey.store.settings import StoreSettings

_PAUSE_SECONDS = 0.02
# Redis is there but cannot take writes: a full disk, too few replicas, a script that runs long.
_REFUSING = ("MISCONF", "NOREPLICAS", "BUSY", "UNBLOCKED")


class Script:
    def __init__(self, name: str) -> None:
        self.source = files("drey.store.redis").joinpath("lua", f"{name}.lua").read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()
        self.writes = not self.source.startswith(b"#!lua flags=no-writes")


class Link:
    """A call whose connection breaks is sent once more, so each must be safe to repeat."""

    def __init__(self, settings: StoreSettings) -> None:
        self.topology = Topology(locate(settings.redis_url), settings.redis_timeout)
        self.timeout = settings.redis_timeout
        self._replicas = Replicas(settings.wait_replicas, self.topology, self._replication_info)
        self._batchers: dict[tuple[Node, int], Batcher] = {}

    @property
    def replicas(self) -> int:
        """The most that a durable call waits for."""
        return self._replicas.most

    async def start(self) -> None:
        """Finds the masters, and counts their replicas."""
        await self.topology.refresh()
        await self.ping()
        await self._count_replicas()

    async def keep_up(self) -> None:
        """Follows a failover. An idle process must know of a replica before that is promoted."""
        await self.topology.refresh()
        if self.topology.location.kind != "single":
            await self._count_replicas()

    def channel(self, name: str) -> str:
        """What to publish on for a channel of `keys`. Unlike keys, channels span databases."""
        database = self.topology.location.options.get("db")
        return f"drey:db{database}:{name.removeprefix('drey:')}" if database else name

    async def call(self, name: str, key: str, *arguments: Argument, durable: bool = False) -> Any:
        """A `durable` call writes what is to be kept.

        It counts against its caller's budget, and is answered once the replicas have it.
        """
        if durable:
            note_write(arguments)
        return await self._send(key, (name, key, *arguments), durable)

    async def run(
        self, script: Script, keys: Sequence[str], *arguments: Argument, durable: bool = False
    ) -> Any:
        if durable:
            note_write(arguments)
        if script.writes and self.topology.location.kind == "cluster":
            # In a slot that is moving, Redis would stop the script halfway at a key that it has
            # emptied. With one of its keys missing, Redis has it wait for the move to end.
            keys = [*keys, _absent_beside(keys[0])]
        rest = (len(keys), *keys, *arguments)
        try:
            return await self._send(keys[0], ("EVALSHA", script.sha, *rest), durable)
        except exceptions.NoScriptError:
            return await self._send(keys[0], ("EVAL", script.source, *rest), durable)

    async def ask(self, node: Node, *command: Argument) -> Any:
        """For commands about a server rather than a key."""
        return await self._send(node, command, False)

    async def scan(self, pattern: str) -> AsyncIterator[str]:
        """Every key that matches, some perhaps twice. It is slow, and for operators' commands."""
        for node in self.topology.masters:
            cursor = None
            while cursor != b"0":
                scan = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
                cursor, found = await self.ask(node, *scan)
                for key in found:
                    yield text_of(key)

    async def confirm(self, shard: int) -> None:
        """Waits for the replicas to hold all of a shard, which some other call wrote."""
        if self.replicas:
            # Redis waits only for a connection's own writes, so this makes one.
            await self.call("INCR", barrier(shard), durable=True)

    async def ask_pubsub(self, question: str, channel: str) -> list[Any]:
        """Each master's answer, since those of a cluster know only their own subscribers."""
        asking = "PUBSUB", question, self.channel(channel)
        return await asyncio.gather(*(self.ask(node, *asking) for node in self.topology.masters))

    async def is_heard(self, channel: str) -> bool:
        return any(subscribers for _, subscribers in await self.ask_pubsub("NUMSUB", channel))

    async def ping(self, *, durable: bool = False) -> None:
        """Raises `Unavailable` unless every master answers, as it would a call of that kind."""
        masters = self.topology.masters
        await asyncio.gather(*(self._send(node, ("PING",), durable) for node in masters))

    async def close(self) -> None:
        await self.topology.close()
        while self._batchers:
            await self._batchers.popitem()[1].close()

    async def _send(self, target: str | Node, command: Command, durable: bool) -> Any:
        deadline = time.monotonic() + self.timeout
        resent = False
        importer: Node | None = None
        while True:
            node = self.topology.node_for(target) if isinstance(target, str) else target
            try:
                replicas = await self._replicas.needed_at(importer or node) if durable else 0
                if importer is None:
                    return await self._batcher(node, replicas).send(command)
                return await self._batcher(importer, replicas).send(("ASKING",), command)
            except exceptions.OutOfMemoryError as error:
                if resent:  # The first sending may have been stored.
                    raise Unavailable("Redis is out of memory") from error
                raise Full from error
            except exceptions.MovedError as error:
                if self.topology.location.kind != "cluster":
                    raise Unavailable("this Redis is a cluster: use redis+cluster://") from error
                importer = None
                await self.topology.refresh()
                if isinstance(target, str) and self.topology.node_for(target) == node:
                    await asyncio.sleep(_PAUSE_SECONDS)
            except exceptions.AskError as error:
                importer = (error.host or node[0], error.port)
            except exceptions.TryAgainError:
                importer = None
                await asyncio.sleep(_PAUSE_SECONDS)
            except TimeoutError as error:
                raise Unavailable("Redis does not answer") from error
            except (
                exceptions.ConnectionError,
                exceptions.InvalidResponse,
                exceptions.ReadOnlyError,
                exceptions.ClusterDownError,
                OSError,
            ) as error:
                if resent:
                    raise Unavailable("Redis cannot be reached") from error
                resent, importer = True, None
                await self.topology.refresh()
                continue
            except exceptions.ResponseError as error:
                if str(error).startswith(_REFUSING):
                    raise Unavailable("Redis is not taking commands") from error
                raise
            if time.monotonic() > deadline:
                raise Unavailable("Redis is moving this data to another server")

    async def _count_replicas(self) -> None:
        try:
            await asyncio.gather(*map(self._replicas.needed_at, self.topology.masters))
        except (exceptions.RedisError, OSError) as error:
            raise Unavailable("Redis cannot be reached") from error

    def _replication_info(self, node: Node) -> Awaitable[bytes]:
        return self._batcher(node, 0).send(("INFO", "replication"))

    def _batcher(self, node: Node, replicas: int) -> Batcher:
        # Reads have a connection of their own when writes wait for replicas.
        batcher = self._batchers.get((node, replicas))
        if batcher is None:
            connection = self.topology.location.connection(node)
            batcher = self._batchers[node, replicas] = Batcher(connection, self.timeout, replicas)
        return batcher


def _absent_beside(key: str) -> str:
    """A key of the same slot that is never written."""
    tagged = re.search("{(.+?)}", key)
    return f"drey:{{{tagged[1] if tagged else key}}}:absent"


def pairs(flat: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Of a reply that alternates, as fields and values do, or members and scores."""
    return zip(flat[::2], flat[1::2], strict=True)


def text_of(stored: bytes) -> str:
    """For an id in an index that many share. One that is damaged then merely names nothing."""
    return stored.decode(errors="replace")
