"""The follower that queues a review of each game that a person has just finished."""

from collections.abc import Sequence

from drey.domain.record.facts import Identity
from drey.services.auto_reviews import AutoReviews, reviewed_seats
from drey.services.followers.follower import Follower
from drey.services.followers.milestones import milestones_in
from drey.store.log.outboxes import OutboxEntry
from drey.store.tables.milestones import Reason
from drey.store.tables.table_log import Tables


class AutoReviewFollower(Follower):
    name = "auto-reviews"

    def __init__(self, tables: Tables, reviews: AutoReviews) -> None:
        self._tables = tables
        self._reviews = reviews

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        # A restore tells of every game afresh, and most of those have had their review.
        fresh = [entry for entry in news if entry.version and not entry.reasons & Reason.AFRESH]
        for milestone in await milestones_in(fresh, Reason.ENDED, self._tables):
            table = milestone.stored.table
            for handle, seat in reviewed_seats(table).items():
                if table.seats[seat].player == Identity(handle, "person"):
                    await self._reviews.queue(table.id, handle)
