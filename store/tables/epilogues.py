"""The streams of what happens at tables after their end. Each has its table's id."""

import asyncio

from drey.domain.table.epilogue import ChatLine, Epilogue, EpilogueFact, evolve
from drey.domain.terms import Millis
from drey.store.counters.metrics import Metrics
from drey.store.log.codec import Effects
from drey.store.log.fact_log import FactCodec, Folded
from drey.store.log.outboxes import OutboxEntry
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.archived_log import ArchivedLog, due_for_the_archive

EPILOGUE = "epilogue"

_CACHED = 1000


class EpilogueCodec(FactCodec[Epilogue, EpilogueFact]):
    def evolve(self, state: Epilogue | None, fact: EpilogueFact, at: Millis) -> Epilogue:
        return evolve(state, fact, at)

    def id_of(self, state: Epilogue) -> str:
        return state.table

    def is_final(self, state: Epilogue) -> bool:
        return False

    def effects(
        self, before: Folded[Epilogue] | None, after: Folded[Epilogue], *, is_retold: bool
    ) -> Effects:
        """After a claim the followers look at the table afresh, and so list it for its player."""
        table_id, known = after.state.table, before.state.claims if before else ()
        news = None if after.state.claims == known else OutboxEntry(table_id)
        messages = [(keys.table_channel(table_id), EPILOGUE)]
        return Effects([due_for_the_archive(EPILOGUE, table_id)], messages, news)


class Epilogues(ArchivedLog[Epilogue, EpilogueFact]):
    def __init__(
        self, link: Link, listener: Listener, archive: ArchiveFolders, metrics: Metrics
    ) -> None:
        super().__init__(link, EpilogueCodec(EPILOGUE, EpilogueFact), archive, metrics, _CACHED)
        self._listener = listener

    async def chat(self, table_id: str, after: int) -> list[ChatLine]:
        epilogue = await self.state(table_id)
        return [] if epilogue is None else list(epilogue.chat[after:])

    async def until_chat(self, table_id: str, after: int) -> list[ChatLine]:
        nudged = asyncio.Event()
        with self._listener.hearing(keys.table_channel(table_id), lambda _: nudged.set()):
            while not (lines := await self.chat(table_id, after)):
                await nudged.wait()
                nudged.clear()
        return lines
