"""Holds a history to what the ledger says of its table."""

from collections.abc import Collection, Iterable, Sequence

import msgspec

from drey.audit.report import Entered, Unsound
from drey.domain.ledger.checkpoints import BadCheckpoint, VerifierKey, open_checkpoint
from drey.domain.ledger.entries import Closed, LedgerEntry, decode_entry, entries_of, table_hash
from drey.domain.ledger.proofs import Proof
from drey.domain.record.events import canonical
from drey.domain.table.state import Table


def check_entries(table: Table, entries: Iterable[LedgerEntry]) -> None:
    """For a table that is over."""
    due = {type(entry): entry for entry in entries_of(table)}
    for entry in entries:
        if not due:
            detail = "the ledger has play begin at this table, and this history ends before it does"
            raise Unsound(table.version, "fork", detail)
        if isinstance(entry, Closed) and entry.head != table.head:
            detail = (
                f"table {table.id} has two endings:"
                f" the ledger's is {entry.head}, and this history's {table.head}"
            )
            raise Unsound(table.version, "fork", detail)
        if entry != due[type(entry)]:
            raise Unsound(table.version, "entry", _difference(entry, due[type(entry)]))


def check_proof(table: Table, proofs: Sequence[Proof], keys: Collection[str]) -> Entered:
    """With no `keys`, the checkpoint may be signed by whichever key the proof names."""
    hashed = table_hash(table.id)
    own = [each for each in proofs if decode_entry(each.opened.entry.encode()).table_hash == hashed]
    if not own:
        raise Unsound(table.version, "proof", f"no proof that was given is of table {table.id}")
    found = [_entered(table, proof, keys) for proof in own]
    return max(found, key=lambda entered: entered.closed is not None)


def _entered(table: Table, proof: Proof, keys: Collection[str]) -> Entered:
    try:
        trusted = keys or [VerifierKey.parse(proof.verifier_key).public_key]
        checkpoint, key = open_checkpoint(proof.checkpoint, trusted)
    except BadCheckpoint as error:
        raise Unsound(table.version, "proof", f"the proof's checkpoint fails: {error}") from error
    inclusions = [proof.opened, *([proof.closed] if proof.closed else [])]
    for inclusion in inclusions:
        if not inclusion.is_under(checkpoint):
            detail = f"the path from entry {inclusion.index} does not lead to the checkpoint's root"
            raise Unsound(table.version, "proof", detail)
    check_entries(table, (decode_entry(inclusion.entry.encode()) for inclusion in inclusions))
    closed = proof.closed.index if proof.closed else None
    return Entered(checkpoint.origin, checkpoint.size, key, proof.opened.index, closed)


def _difference(entry: LedgerEntry, due: LedgerEntry) -> str:
    said, right = msgspec.to_builtins(entry), msgspec.to_builtins(due)
    key = next(key for key in (*right, *said) if said.get(key) != right.get(key))
    ours, theirs = (canonical(each.get(key)).decode() for each in (right, said))
    return (
        f"`{key}` of the ledger's `{said['type']}` entry is {theirs:.400},"
        f" and by this history it is {ours:.400}"
    )
