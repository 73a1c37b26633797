"""Backing up, checking and restoring the truths that are not tables."""

from collections.abc import Iterable, Iterator
from functools import partial

from drey.store.backup.file import BackupReader, BackupWriter, SavedJournal
from drey.store.backup.tally import TOO_NEW, LeftAlone, Tally
from drey.store.errors import DamagedJournal, TooNew
from drey.store.journals.journals import AnyJournals
from drey.store.redis import keys


async def export(kinds: Iterable[AnyJournals], backup: BackupWriter, tally: Tally) -> None:
    async def save(journals: AnyJournals, id: str) -> str:
        backup.add_journal(journals.subject.name, id, await _checked_lines(journals, id))
        return "exported"

    for journals in kinds:
        ids = await journals.ids()
        await tally.each(ids, len(ids), partial(save, journals), journals.subject.name)


async def check(kinds: Iterable[AnyJournals], tally: Tally) -> None:
    async def read(journals: AnyJournals, id: str) -> str:
        await _checked_lines(journals, id)
        return "checked"

    for journals in kinds:
        ids = await journals.ids()
        await tally.each(ids, len(ids), partial(read, journals), journals.subject.name)


def faults(kinds: Iterable[AnyJournals], backup: BackupReader) -> Iterator[str]:
    """One for each journal that does not verify."""
    by_name = {journals.subject.name: journals for journals in kinds}
    for saved in backup.journals():
        if fault := _fault_in(saved, by_name.get(saved.kind)):
            yield f"{saved.kind} {saved.id} does not verify: {fault}"


async def restore(kinds: Iterable[AnyJournals], backup: BackupReader, tally: Tally) -> None:
    """Passes over those that do not verify."""

    async def put_back(journals: AnyJournals, saved: SavedJournal) -> str:
        while True:
            had = await journals.lines(saved.id)
            if any(ours != theirs for ours, theirs in zip(had, saved.lines, strict=False)):
                raise LeftAlone(saved.id, "the backup holds a different history of it", saved.kind)
            if len(had) >= len(saved.lines):
                return "already there"
            tip = journals.subject.folded(saved.id, None, had) if had else None
            if await journals.append(saved.id, tip, saved.lines[len(had) :]):
                return "brought up to date" if had else "restored"

    for journals in kinds:
        name = journals.subject.name
        sound = [s for s in backup.journals() if s.kind == name and not _fault_in(s, journals)]
        await tally.each(sound, len(sound), partial(put_back, journals), name)


async def _checked_lines(journals: AnyJournals, id: str) -> list[bytes]:
    lines = await journals.lines(id)
    try:
        journals.subject.folded(id, None, lines)
    except TooNew:
        raise LeftAlone(id, TOO_NEW, journals.subject.name) from None
    return lines


def _fault_in(saved: SavedJournal, journals: AnyJournals | None) -> str | None:
    if journals is None:
        return TOO_NEW
    if not keys.TABLE_ID.fullmatch(saved.id):
        return "that is not an id"
    try:
        journals.subject.folded(saved.id, None, saved.lines)
    except DamagedJournal as error:
        return error.fault
    except TooNew:
        return TOO_NEW
    return None
