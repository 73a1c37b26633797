"""What a follower is given, and what is asked of it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from drey.store.log.outboxes import OutboxEntry
from drey.store.tables.milestones import Reason


class Follower(ABC):
    name: str
    """Its positions are stored under this."""

    def wants(self, entry: OutboxEntry) -> bool:
        """Most news says only that a player is to move, which is nothing to most followers."""
        return entry.reasons != Reason.TURN

    @abstractmethod
    async def take(self, news: Sequence[OutboxEntry]) -> None:
        """Takes one shard's news in its order, while other shards' is being taken.

        Any of it may come again, so each effect is keyed, and written in one step with its key.
        The follower's position moves on when this returns, so effects must be durable by then.
        """
