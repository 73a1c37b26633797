"""The follower that enters tables in the ledger, and has their results rated."""

from collections.abc import Sequence

from drey.domain.ledger.entries import encode_entry, entries_of
from drey.services.followers.follower import Follower
from drey.services.followers.milestones import milestones_in
from drey.store.ledger.ledger import Ledger
from drey.store.ledger.ratings import Ratings
from drey.store.log.outboxes import OutboxEntry
from drey.store.tables.milestones import Reason
from drey.store.tables.table_log import Tables


class LedgerFollower(Follower):
    name = "ledger"

    def __init__(self, tables: Tables, ledger: Ledger, ratings: Ratings, origin: str) -> None:
        """`origin` names the ledger if these are its first entries."""
        self._tables = tables
        self._ledger = ledger
        self._ratings = ratings
        self._origin = origin

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        # The table may have ended since it began, but only the ending's own milestone is durable.
        entries = [
            encode_entry(entry)
            for milestone in await milestones_in(news, Reason.BEGAN | Reason.ENDED, self._tables)
            for entry in entries_of(milestone.stored.table)[
                : 2 if Reason.ENDED in milestone.reasons else 1
            ]
        ]
        if entries:
            await self._ledger.enter(entries, self._origin)
            await self._ratings.catch_up()
