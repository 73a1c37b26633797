"""What shows, with no server, that a table is in a ledger."""

from typing import Annotated

from msgspec import Meta, Struct

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.entries import Hash
from drey.domain.ledger.merkle import leaf_hash, root_by_path


class Inclusion(Struct, frozen=True):
    """An entry of the ledger, and its way to the checkpoint's root."""

    index: Annotated[int, Meta(ge=0, description="The entry's place in the ledger, from 0.")]
    entry: Annotated[str, Meta(description="The entry, exactly as it is hashed: RFC 8785 JSON.")]
    path: Annotated[list[Hash], Meta(description="RFC 6962's audit path, from the leaf up.")]

    def is_under(self, checkpoint: Checkpoint) -> bool:
        path = [bytes.fromhex(each) for each in self.path]
        leaf = leaf_hash(self.entry.encode())
        return root_by_path(leaf, self.index, checkpoint.size, path) == checkpoint.root


class Proof(Struct, frozen=True):
    """That a table is in the ledger. `drey verify --proof` takes it as it is."""

    checkpoint: Annotated[str, Meta(description="The signed checkpoint that both paths lead to.")]
    verifier_key: Annotated[str, Meta(description="The key that signed it.")]
    opened: Inclusion
    closed: Annotated[Inclusion | None, Meta(description="Null while the table is in play.")]
