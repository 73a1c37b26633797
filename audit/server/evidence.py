"""Checks an audit's evidence, with no server and no trust in the auditor."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from drey.audit.checks.chain import seal_of
from drey.audit.reading.history import read_history
from drey.audit.reading.scanning import decode_whole
from drey.audit.reading.sources import read_file
from drey.audit.report import Unreadable
from drey.audit.server.entries import entry_in
from drey.audit.server.findings import Evidence, Kind
from drey.audit.server.history_checks import check_history, history_path
from drey.audit.server.ratings import Line, misplaced
from drey.audit.server.tournaments import ServedTournament, TournamentGame
from drey.audit.server.tree import SignedCheckpoint, root_up_to
from drey.domain.ledger.checkpoints import BadCheckpoint, Checkpoint
from drey.domain.ledger.entries import Closed, LedgerEntry, Opened, table_hash
from drey.domain.ledger.merkle import Frontier, leaf_hash
from drey.domain.ratings.fold import Standings, rate
from drey.domain.ratings.model import MODEL
from drey.domain.table.state import Table

T = TypeVar("T")

NEED_ALL_ENTRIES: tuple[Kind, ...] = "unopened", "unclosed", "unentered", "rating"
"""What is absent from a ledger, or follows from all of it, no path can show."""
ALL_ENTRIES = "entries.jsonl"
"""Lies beside such evidence, with each entry as a JSON string on a line."""
_MOST_LINE_BYTES = 2**20
"""An entry has 64 KiB at most, which JSON may write six times as long."""


def read_evidence(content: bytes) -> Evidence:
    try:
        return decode_whole(content, Evidence)
    except ValueError as error:
        raise Unreadable(f"this is no evidence as `drey audit` writes it: {error}") from error


def is_proved(evidence: Evidence, keys: Collection[str], folder: Path) -> bool:
    """Whether these keys' signatures alone show the fault.

    If not, it agrees with all that is signed, but rests on the auditor's word for what was served,
    or when. Raises `Unreadable` if the evidence does not show what it says.
    """
    try:
        checkpoints = [
            SignedCheckpoint.opened(note, keys).checkpoint for note in evidence.checkpoints
        ]
    except BadCheckpoint as error:
        raise Unreadable(f"a checkpoint in it fails: {error}") from error
    if evidence.kind in ("checkpoint", "tiles"):
        return False
    _require(bool(checkpoints), "it has no checkpoint")
    latest = checkpoints[-1]
    _require(all(each.is_under(latest) for each in evidence.inclusions), "a path in it is false")
    found = [entry_in(each.entry.encode()) for each in evidence.inclusions]
    entries = [entry for entry in found if not isinstance(entry, str)]
    whole = _all_entries(folder / ALL_ENTRIES, latest)
    match evidence.kind:
        case "shrunk" | "rewritten" | "split_view":
            return _is_contradiction(evidence, checkpoints[0], latest)
        case "entry" if evidence.history is None:
            _require(len(entries) < len(found), "nothing is wrong with its entries")
        case "opened_twice" | "closed_twice":
            kinds = {(type(entry), entry.table_hash) for entry in entries}
            places = {each.index for each in evidence.inclusions}
            is_repeat = len(entries) == len(places) == 2 and len(kinds) == 1
            _require(is_repeat, "it has no two entries of one type and table")
        case "unopened":
            _require([*map(type, entries)] == [Closed], "it has no closing entry")
            _require(not _has(whole, Opened, entries[0].table_hash), "the table was opened")
        case "rating":
            return _check_ratings(evidence, whole)
        case "standings":
            return _check_standings(evidence, entries, folder)
        case _:
            return _is_fault_of_table(evidence, entries, whole, keys)
    return True


def _is_contradiction(evidence: Evidence, less: Checkpoint, more: Checkpoint) -> bool:
    if less.size == more.size:
        root = more.root
    elif less.size < more.size and not evidence.inclusions:
        return False  # A checkpoint has no time, so only the auditor knows which came first.
    else:
        last = next((each for each in evidence.inclusions if each.index == less.size - 1), None)
        root = root_up_to(last, more) if last else less.root
    _require(root != less.root, "its checkpoints do not contradict each other")
    # One key may sign two ledgers, and only the auditor saw both at one address.
    return less.origin == more.origin


def _is_fault_of_table(
    evidence: Evidence,
    entries: list[LedgerEntry],
    whole: Iterator[LedgerEntry],
    keys: Collection[str],
) -> bool:
    table = evidence.table or ""
    hashed = table_hash(table)
    _require(all(entry.table_hash == hashed for entry in entries), "an entry is another table's")
    if evidence.kind == "vanished":
        _require(bool(entries), "it has no entry of the table")
        return False
    history = read_history((evidence.history or "").encode())
    head, signer = seal_of([each.text for each in history])
    if evidence.kind in ("unclosed", "unentered"):
        report = check_history(history, table, [], bots=False)[1]
        _require(report.fault is None, "its history is not a sound one of the table")
        _require(not _has(whole, Closed, hashed), "the table was closed")
        return False  # The checkpoint may be from before the table ended.
    fault = check_history(history, table, entries, bots=evidence.kind == "bot")[1].fault
    _require(fault is not None and fault.kind == evidence.kind, "its history has no such fault")
    is_entered = any(isinstance(entry, Closed) and entry.head == head for entry in entries)
    # Any sound history is the wrong one for some other table, unless the ledger says otherwise.
    return is_entered or (signer in keys and evidence.kind != "link")


def is_of_another_model(evidence: Evidence) -> bool:
    return evidence.kind == "rating" and evidence.model != MODEL


def _check_ratings(evidence: Evidence, whole: Iterator[LedgerEntry]) -> bool:
    standings: Standings = {}
    for entry in whole:
        rate(standings, entry)
    _require(bool(evidence.served), "it has no line of a leaderboard")
    if is_of_another_model(evidence):
        return False
    lines = [(str(each.get("game")), _served(each, Line)) for each in evidence.served]
    if len({game for game, _ in lines}) > 1 or not misplaced([line for _, line in lines]):
        for game, line in lines:
            objection = line.objection(standings.get(line.handle, {}).get(game))
            _require(objection is not None, f"the rating of {line.handle} is right")
    return False  # A leaderboard is not signed.


def _check_standings(evidence: Evidence, entries: list[LedgerEntry], folder: Path) -> bool:
    _require(bool(entries or evidence.served), "it has no table and no standings")
    played: dict[str, TournamentGame] = {}
    for entry in entries:
        path = history_path(folder, table := entry.table or "")
        try:
            checked, report = check_history(
                read_history(read_file(path)), table, [entry], bots=False
            )
        except Unreadable as error:
            raise Unreadable(f"it needs {path.relative_to(folder)} beside it: {error}") from error
        found = None if report.fault else TournamentGame.at(cast("Table", checked.outcome))
        _require(found is not None, f"table {table} is no sound table of a tournament")
        played[table] = cast("TournamentGame", found)
    for shown in (_served(each, ServedTournament) for each in evidence.served):
        own = {table: each for table, each in played.items() if each.tournament == shown.id}
        _require(shown.objection(own) is not None, "its standings are right")
    return False  # Standings are not signed.


def _served(answer: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(answer, shape)
    except msgspec.ValidationError as error:
        raise Unreadable(f"what it says was served is malformed: {error}") from error


def _has(whole: Iterator[LedgerEntry], kind: type[LedgerEntry], hashed: str) -> bool:
    return any(type(entry) is kind and entry.table_hash == hashed for entry in whole)


def _all_entries(path: Path, signed: Checkpoint) -> Iterator[LedgerEntry]:
    """Only once the last has been given does it show whether they were the signed ones."""
    frontier = Frontier()
    try:
        with path.open("rb") as file:
            for line in islice(iter(partial(file.readline, _MOST_LINE_BYTES), b""), signed.size):
                if len(line) == _MOST_LINE_BYTES:
                    raise ValueError(f"a line is past the limit of {_MOST_LINE_BYTES >> 20} MiB")
                content = msgspec.json.decode(line, type=str).encode()
                frontier.append(leaf_hash(content))
                if not isinstance(entry := entry_in(content), str):
                    yield entry
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Unreadable(f"it needs the file {path.name} beside it: {cause}") from error
    _require(frontier.root == signed.root, f"{path.name} does not hold the checkpoint's entries")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Unreadable(f"this does not show what it says: {otherwise}")
