"""What a follower is given, and what is asked of it."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from drey.domain.terms import Seat
from drey.store.tables.entries import StoredTable
from drey.store.tables.outbox import Reason


class Milestone(Struct, frozen=True):
    """A command that concerns a follower. Its last event is known to be in the table's stream."""

    reasons: Reason
    version: int
    head: str
    to_move: Seat | None
    """The seat to move at `version`."""
    stored: StoredTable
    """The table at `version` or later."""


class Follower(Protocol):
    name: str
    """Its cursors are stored under this."""
    follows: Reason

    async def take(self, milestones: Sequence[Milestone]) -> None:
        """Takes one shard's milestones in their order, while other shards' are being taken.

        Any of them may come again, so each effect is keyed, and written in one step with its key.
        The cursor moves on when this returns, so effects must be durable by then.
        """
