"""What a stream must pass to be restored. It must pass the same to be exported."""

import re
from collections.abc import Callable

from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.store.backup import ledger
from drey.store.backup.file import BackupReader, NotABackup, SavedStream
from drey.store.backup.tally import Tally
from drey.store.errors import Damaged, TooNew
from drey.store.ids import DIGEST_BYTES
from drey.store.redis import keys
from drey.store.store import Store
from drey.store.tables.codec import TABLE

Auditor = Callable[[list[bytes], Secret], object | None]
"""Gives the first fault in a table's lines, if there is one."""

_MOST_UNSOUND = 100_000
_ENDS_WITH_HASH = re.compile(rb'"hash":"[0-9a-f]{64}"}')


def verify(
    store: Store, backup: BackupReader, auditor: Auditor, tally: Tally
) -> set[tuple[str, str]]:
    """Reports each stream in a backup that does not verify, and gives their kinds and ids."""
    ledger.require_whole(backup)
    count, unsound = sum(1 for _ in backup.streams()), set()
    for done, saved in enumerate(backup.streams()):
        tally.show(done, count, "histories verified")
        if fault := fault_in(store, saved, auditor):
            tally.faults.append(f"{saved.kind} {saved.id} does not verify: {fault}")
            unsound.add((saved.kind, saved.id))
        if len(unsound) > _MOST_UNSOUND:
            raise NotABackup(f"more than {_MOST_UNSOUND:,} of its histories do not verify")
    return unsound


def fault_in(store: Store, saved: SavedStream, auditor: Auditor) -> str | None:
    kind, id, entries = saved
    if kind not in store.logs:
        return str(TooNew(kind))
    if not keys.STREAM_ID.fullmatch(id):
        return f"that is not a {kind}'s id"
    if any(len(entry.retry) not in (0, 2 * DIGEST_BYTES) for entry in entries):
        return "the record of an idempotency key is malformed"
    if kind == TABLE:
        if not entries or len(entries[0].secret) != SECRET_BYTES or not entries[0].token:
            return "its secret or its host's token is missing"
        if fault := auditor([entry.line for entry in entries], Secret(entries[0].secret)):
            return str(fault)
    try:
        store.logs[kind].codec.folded(id, None, entries)
    except Damaged as error:
        return error.fault
    except TooNew as error:
        return str(error)
    # The scripts read a hash from the end of its line, which a reformatted one would not have.
    if not all(
        _ENDS_WITH_HASH.fullmatch(entry.line[-74:]) and b"\r" not in entry.line for entry in entries
    ):
        return "its events were reformatted"
    return None
