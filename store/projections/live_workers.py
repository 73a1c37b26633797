"""Which workers are alive. Each shows it by staying subscribed, so an idle one writes nothing."""

import os
from collections.abc import Iterable

from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener


class LiveWorkers:
    def __init__(self, link: Link, listener: Listener) -> None:
        self._link = link
        self._listener = listener

    def announce(self, agendas: Iterable[keys.Agenda], workers: int) -> None:
        """For as long as this process lives: so many workers, which attend to these agendas."""
        names = (keys.worker_channel(os.urandom(8).hex()) for _ in range(workers))
        for channel in (*map(keys.attended_channel, agendas), *names):
            self._listener.hear(channel, lambda _: None)

    async def count(self) -> int:
        return sum(map(len, await self._link.ask_pubsub("CHANNELS", keys.worker_channel("*"))))

    async def attend_to(self, agenda: keys.Agenda) -> bool:
        return await self._link.is_heard(keys.attended_channel(agenda))
