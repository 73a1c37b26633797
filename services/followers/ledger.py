"""The follower that enters tables in the ledger, and the server's signed word on what is there."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.proofs import Proof
from drey.domain.record.signing import Signer
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.state import Table
from drey.services.followers.follower import Milestone
from drey.store.errors import Unavailable
from drey.store.following.outboxes import Outboxes
from drey.store.ledger.ledger import Ledger
from drey.store.ledger.ratings import Ratings
from drey.store.redis import keys
from drey.store.redis.listener import Listener
from drey.store.tables.outbox import Reason

_PROOF_WAIT_SECONDS = 10


class LedgerFollower:
    name = "ledger"
    follows = Reason.BEGAN | Reason.ENDED

    def __init__(
        self,
        ledger: Ledger,
        ratings: Ratings,
        outboxes: Outboxes,
        listener: Listener,
        signer: Signer,
        origin: str | None,
    ) -> None:
        self._ledger = ledger
        self._ratings = ratings
        self._outboxes = outboxes
        self._listener = listener
        self._signer = signer
        self._chosen_origin = origin
        self._first_origin = origin or f"drey/{signer.public_key[:16]}"

    async def take(self, milestones: Sequence[Milestone]) -> None:
        # The table may have ended since it began, but only the ending's own milestone is durable.
        entries = [
            encode_entry(entry)
            for milestone in milestones
            for entry in entries_of(milestone.stored.table)[
                : 2 if Reason.ENDED in milestone.reasons else 1
            ]
        ]
        if entries:
            await self._ledger.enter(entries, self._first_origin)
            await self._ratings.catch_up()

    async def enter_opening(self, table: Table) -> None:
        """Without waiting for the outbox, so that a table is on record before its cut is known."""
        if table.has_started:
            await self._ledger.enter([encode_entry(entries_of(table)[0])], self._first_origin)

    async def checkpoint(self) -> Checkpoint:
        found = await self._ledger.checkpoint(self._first_origin)
        return replace(found, origin=self._chosen_origin or found.origin)

    def signed(self, checkpoint: Checkpoint) -> str:
        return checkpoint.signed(self._signer)

    def verifier_key(self, checkpoint: Checkpoint) -> str:
        return str(VerifierKey(checkpoint.origin, self._signer.public_key))

    async def proof(self, table: Table) -> Proof:
        """Waits a little for entries that are due, so that it can be asked for at once."""
        if not table.has_started:
            detail = "a table enters the ledger when it starts, which this one has not"
            raise Refusal(Cause.WRONG_STATUS, detail)
        grown = asyncio.Event()
        with self._listener.hearing(keys.LEDGER_CHANNEL, lambda _: grown.set()):
            if proof := await self._proof(table):
                return proof
            # A process from before the ledger may have ended the table, and told nobody.
            await self._outboxes.announce(table.id)
            try:
                async with asyncio.timeout(_PROOF_WAIT_SECONDS):
                    while not (proof := await self._proof(table)):
                        await grown.wait()
                        grown.clear()
            except TimeoutError:
                raise Unavailable("the ledger has not caught up with this table yet") from None
            return proof

    async def _proof(self, table: Table) -> Proof | None:
        checkpoint = await self.checkpoint()
        found = await self._ledger.inclusions(table.id, checkpoint.size)
        if len(found) < 1 + table.is_over:
            return None
        closed = found[1] if found[1:] else None
        return Proof(self.signed(checkpoint), self.verifier_key(checkpoint), found[0], closed)
