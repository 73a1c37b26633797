"""Which server holds a key right now: the only one, the sentinels' master, or a slot's owner."""

import asyncio
from bisect import bisect_right
from typing import Any

from redis.crc import key_slot
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from drey.store.errors import Unavailable
from drey.store.redis.location import Location, Node
from drey.store.redis.timeouts import silence_timeout


class Topology:
    def __init__(self, location: Location, timeout: float) -> None:
        self.location = location
        self._timeout = timeout
        self._guides = list(location.seeds)
        self._first_slots = [0]
        self._owners = location.seeds[:1]
        self._asking: asyncio.Task[Exception | None] | None = None

    @property
    def masters(self) -> list[Node]:
        return list(dict.fromkeys(self._owners))

    def node_for(self, key: str) -> Node:
        if len(self._owners) == 1:
            return self._owners[0]
        return self._owners[bisect_right(self._first_slots, key_slot(key.encode())) - 1]

    async def refresh(self) -> None:
        """Asks again. Callers who come meanwhile share the answer."""
        if self.location.kind == "single":
            return
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._ask_around())
        if failure := await asyncio.shield(self._asking):
            raise Unavailable("Redis cannot be reached") from failure

    async def close(self) -> None:
        if self._asking is not None:
            self._asking.cancel()
            await asyncio.wait([self._asking])

    async def _ask_around(self) -> Exception | None:
        failure: Exception | None = None
        for guide in list(self._guides):
            try:
                async with silence_timeout(self._timeout / min(len(self._guides), 3)):
                    await self._learn_from(guide)
            except (RedisError, OSError) as error:
                if not isinstance(failure, AuthenticationError | ResponseError):
                    failure = error
                self._guides.remove(guide)
                self._guides.append(guide)
            else:
                return None
        return failure

    async def _learn_from(self, guide: Node) -> None:
        location = self.location
        if location.kind == "sentinel":
            question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", location.service)
            master = await self._ask(guide, location.sentinel_options, *question)
            if master is None:
                raise ResponseError(f"the sentinels know no master called {location.service!r}")
            self._owners = [(master[0].decode(), int(master[1]))]
            return
        ranges = sorted(await self._ask(guide, location.options, "CLUSTER", "SLOTS"))
        if not ranges:
            raise ResponseError("the cluster has no slots assigned")
        # A node that does not know its own address gives an empty one.
        nodes = [[((n[0] or b"").decode() or guide[0], n[1]) for n in r[2:]] for r in ranges]
        self._first_slots = [0, *(first for first, *_ in ranges[1:])]
        self._owners = [master for master, *_ in nodes]
        members = (node for holders in nodes for node in holders)
        self._guides = list(dict.fromkeys([guide, *members, *location.seeds]))

    async def _ask(self, guide: Node, options: dict[str, Any], *question: str) -> Any:
        connection = self.location.connection(guide, options)
        try:
            await connection.send_command(*question)
            return await connection.read_response()
        finally:
            await connection.disconnect(nowait=True)
