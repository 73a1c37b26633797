"""What a follower is given, and what is asked of it."""

from collections.abc import Sequence
from typing import Protocol

from drey.store.log.outboxes import OutboxEntry


class Follower(Protocol):
    name: str
    """Its positions are stored under this."""

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        """Takes one shard's news in its order, while other shards' is being taken.

        Any of it may come again, so each effect is keyed, and written in one step with its key.
        The follower's position moves on when this returns, so effects must be durable by then.
        """
