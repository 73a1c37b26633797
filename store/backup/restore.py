"""Puts a verified backup into Redis: what is missing, behind or damaged, and nothing else."""

from collections import defaultdict
from collections.abc import Container
from functools import partial
from typing import Any

from drey.store.backup import ledger
from drey.store.backup.file import BackupReader, Header, SavedStream
from drey.store.backup.reindex import Rederiving
from drey.store.backup.tally import LeftAlone, Tally
from drey.store.errors import BadSetting, Damaged, NoSuchStream
from drey.store.log.entries import Entry
from drey.store.log.event_log import Change, EventLog
from drey.store.store import Store
from drey.store.tables.codec import TABLE

_BY_FORCE = "--replace-damaged puts the backup's copy in its place"


async def restore(
    store: Store,
    backup: BackupReader,
    unsound: Container[tuple[str, str]],
    tally: Tally,
    *,
    replace_damaged: bool = False,
) -> None:
    """For a backup that `verify` has been through."""
    if store.archive.given is None and (why := await store.archive.out_of_reach()):
        raise BadSetting(f"{why}: a table that has ended since the backup would be back in play")
    await store.archive.record()
    rederiving = Rederiving(store, tally)

    async def put_back(log: EventLog[Any], saved: SavedStream) -> str:
        if await log.is_erased(saved.id):
            return "left out, as deleted"
        while (outcome := await _put_back(log, saved, tally, replace_damaged)) is None:
            pass
        await rederiving.stream(log, saved.id)
        return outcome

    async def take_in(log: EventLog[Any], id: str) -> str:
        await rederiving.stream(log, id)
        return "found in the archive"

    await _restore_keys(store, backup.header, tally)
    # Before any table, which the followers would enter in an order of their own.
    if is_sound := await rederiving.mend_ledger(backup.ledger_entries()):
        origin = backup.header.ledger.origin if backup.header.ledger else ""
        if fault := await ledger.restore(store.ledger, origin, backup):
            tally.warnings.append(fault)
        await store.ratings.catch_up()
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for kind, id, _ in backup.streams():
        if (kind, id) not in unsound:
            ids[kind].add(id)
    for kind, log in store.logs.items():
        sound = (
            saved for saved in backup.streams() if saved.kind == kind and saved.id in ids[kind]
        )
        await tally.each(sound, len(ids[kind]), partial(put_back, log), kind)
        later = set(await log.all_ids()) - ids[kind] - {id async for id in log.streams.ids()}
        await tally.each(sorted(later), len(later), partial(take_in, log), kind)
    await rederiving.finish(with_ledger=is_sound)


async def _restore_keys(store: Store, header: Header, tally: Tally) -> None:
    theirs = header.current_key
    await store.signers.restore(theirs, header.keys)
    ours, _ = await store.signers.read()
    if theirs not in (None, ours):
        tally.warnings.append(
            f"the backup was made under the server key {theirs}, but its tables in play will be "
            f"signed by this Redis's. To go back to that key, restart with its --key-file and "
            f"--retire-key {ours}"
        )


async def _put_back(
    log: EventLog[Any], saved: SavedStream, tally: Tally, by_force: bool
) -> str | None:
    """What became of it, or None if the stream changed meanwhile."""
    kind, id, entries = saved
    try:
        whole = await log.read_whole(id)
        present, had = whole.snapshot, whole.entries
    except NoSuchStream:
        present, had = None, []
    except Damaged:
        return await _mend(log, saved, by_force)
    shared = [*zip(had, entries, strict=False)]
    if any(ours.line != theirs.line for ours, theirs in shared):
        raise LeftAlone(id, "the backup holds a different history of it", kind)
    if any(ours != theirs for ours, theirs in shared):
        if not by_force:
            raise LeftAlone(
                id, f"its tokens or retry keys differ from the backup's. {_BY_FORCE}", kind
            )
        _, last_id = await log.streams.remains(id)
        merged = entries + had[len(entries) :]
        is_same = whole.is_archived or last_id == b"%d-0" % len(had)
        return "mended" if is_same and await log.streams.replace(id, last_id, merged) else None
    if len(had) >= len(entries):
        return "already there"
    after = log.codec.folded(id, None, entries)
    if not await log.restore(id, present, Change(entries[len(had) :], after)):
        return None
    tally.reopened += kind == TABLE and not had and not after.is_final
    return "brought up to date" if had else "restored"


async def _mend(log: EventLog[Any], saved: SavedStream, by_force: bool) -> str | None:
    remains, last_id = await log.streams.remains(saved.id)
    if entries := _with_nothing_lost(log, saved, remains, last_id):
        return "mended" if await log.streams.replace(saved.id, last_id, entries) else None
    if not by_force:
        why = f"it is damaged, and may have gone on since the backup. {_BY_FORCE}"
        raise LeftAlone(saved.id, why, saved.kind)
    return "put back" if await log.streams.replace(saved.id, last_id, saved.entries) else None


def _with_nothing_lost(
    log: EventLog[Any], saved: SavedStream, remains: dict[bytes, Entry], last_id: bytes
) -> list[Entry] | None:
    """The backup's entries and then the stream's later ones, if that is all that it ever had."""
    entries = list(saved.entries)
    while later := remains.get(b"%d-0" % (len(entries) + 1)):
        entries.append(later)
    try:
        is_final = log.codec.folded(saved.id, None, entries).is_final
    except Damaged:
        return None
    if not remains:
        return entries if is_final else None
    last = int(last_id.partition(b"-")[0])
    if last > len(entries) and not is_final:
        return None
    # A different history is no damage. It would show in the newest entry.
    pairs = [(remains.get(b"%d-0" % version), entry) for version, entry in enumerate(entries, 1)]
    for ours, theirs in reversed(pairs):
        if ours is not None:
            return entries if ours.resembles(theirs) else None
    return None
