"""What the API sends of the ledger, and of the ratings that follow from it."""

from typing import Annotated

from msgspec import Meta

from drey.domain.shapes import Record


class LedgerIdentity(Record, frozen=True):
    """What a reader of C2SP's `tlog-tiles` must be told of a log."""

    origin: Annotated[str, Meta(description="The first line of every checkpoint.")]
    verifier_key: Annotated[str, Meta(description="The key, as `signed-note` writes it.")]
