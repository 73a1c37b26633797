"""The server's signed word on the ledger: checkpoints, and proofs that a table is in it."""

import asyncio

from msgspec.structs import replace

from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.proofs import Proof
from drey.domain.record.signing import Signer
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.state import Table
from drey.store.errors import Unavailable
from drey.store.ledger.ledger import Ledger
from drey.store.log.outboxes import Outboxes

_PROOF_WAIT_SECONDS = 10


class Proofs:
    def __init__(
        self, ledger: Ledger, outboxes: Outboxes, signer: Signer, origin: str | None
    ) -> None:
        self._ledger = ledger
        self._outboxes = outboxes
        self._signer = signer
        self._chosen_origin = origin
        self.first_origin = origin or f"drey/{signer.public_key[:16]}"

    async def enter_opening(self, table: Table) -> None:
        """Without waiting for the outbox, so that a table is on record before its cut is known."""
        if table.has_started:
            await self._ledger.enter([encode_entry(entries_of(table)[0])], self.first_origin)

    async def checkpoint(self) -> Checkpoint:
        found = await self._ledger.checkpoint(self.first_origin)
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
        with self._ledger.hearing(grown.set):
            if proof := await self._proof(table):
                return proof
            # A table that is older than the ledger may still be waiting for the backfill.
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
