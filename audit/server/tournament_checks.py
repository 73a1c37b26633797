"""Goes through a server's tournaments, and checks the standings of those that have changed."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator
from http import HTTPStatus

import msgspec
from msgspec.structs import replace

from drey.audit.reading.fetching import Unfetched
from drey.audit.reading.links import TABLE_ID
from drey.audit.report import Unreadable
from drey.audit.server.context import RunContext, readings
from drey.audit.server.findings import Evidence
from drey.audit.server.history_checks import history_path
from drey.audit.server.tournaments import Fixture, ServedTournament, TournamentGame
from drey.domain.ledger.entries import table_hash

_PAGE = 100
_MOST_PAGES = 1000
_FIXTURES_PAGE = 1000
_MOST_FIXTURE_PAGES = 20
_MOST_ENTRANTS = 1000

CatchUp = Callable[[str], object]
"""Brings the audit as far as the ending of this table, if the ledger has it."""


def check_tournaments(context: RunContext, catch_up: CatchUp) -> None:
    database = context.state.database
    database.executescript("DROP TABLE IF EXISTS met; CREATE TEMP TABLE met (id PRIMARY KEY)")
    ended = set()
    for shown in _all_shown(context):
        if shown.ended_by_operator:
            ended.add(shown.id)
        with database:
            is_new = database.execute("INSERT OR IGNORE INTO met VALUES (?)", [shown.id]).rowcount
        if is_new and (shown.status != "waiting" or _played(context, shown.id)):
            digest = hashlib.sha256(
                msgspec.json.encode([shown, _played(context, shown.id)])
            ).digest()
            agreed = "SELECT 1 FROM tournaments WHERE id = ? AND digest = ?"
            if database.execute(agreed, [shown.id, digest]).fetchall() or _agrees(
                context, shown, catch_up
            ):
                context.audit.tournaments += 1
                with context.state.transaction():
                    database.execute("REPLACE INTO tournaments VALUES (?, ?)", [shown.id, digest])
    if ended:
        warning = f"tournaments that the server's operator ended: {len(ended):,}"
        context.audit.warnings.append(f"{warning}, such as {min(ended):.64}")


def _all_shown(context: RunContext) -> Iterator[ServedTournament]:
    """Those that are listed, and then any other that a history names."""
    for page in context.remote.pages("tournaments", ServedTournament, _PAGE, _MOST_PAGES):
        yield from page.items
    query = "SELECT DISTINCT tournament FROM results WHERE tournament NOT IN met"
    for (named,) in context.state.database.execute(query).fetchall():
        try:
            yield context.remote.json(_path(named), ServedTournament)
        except Unfetched as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            _accuse(
                context, named, "its tables are in the ledger, and the server does not know it", []
            )


def _agrees(context: RunContext, shown: ServedTournament, catch_up: CatchUp) -> bool:
    """False too where it cannot be told: while results come in, or if a history has a fault."""
    played = _played(context, shown.id)
    shown, counted_before = _with_fixtures(context, shown), 0
    for _ in readings():
        counted = {fixture.id for fixture in shown.ended}
        is_whole = len(counted) == shown.tables_played and counted >= played.keys()
        if is_whole or shown.status == "finished":
            break
        counted_before = len(counted)
        shown = _with_fixtures(context, context.remote.json(_path(shown.id), ServedTournament))
    # Results may come in between any two requests, but none may be taken back.
    if shown.status != "finished" and counted_before <= shown.tables_played < len(shown.ended):
        context.audit.warnings.append(f"tournament {shown.id} moved on as it was read, unchecked")
        return False
    if late := [each.id for each in shown.ended if each.id not in played]:
        catch_up(late[-1])
        failed = (
            "SELECT 1 FROM tables WHERE hash = ? AND id NOT NULL AND closed >= 0 AND NOT is_sound"
        )
        if any(
            context.state.database.execute(failed, [table_hash(each)]).fetchall() for each in late
        ):
            return False
    # Tables that have ended since it was read are not yet its to count.
    due = {*played, *late}
    played = {table: each for table, each in _played(context, shown.id).items() if table in due}
    if objection := shown.objection(played):
        _accuse(context, shown.id, objection, [msgspec.to_builtins(shown)])
    return objection is None


def _with_fixtures(context: RunContext, shown: ServedTournament) -> ServedTournament:
    if len(shown.standings) > _MOST_ENTRANTS:
        raise Unreadable(f"/v1/{_path(shown.id)}: it has more than {_MOST_ENTRANTS:,} entrants")
    path = f"{_path(shown.id)}/tables"
    pages = context.remote.pages(path, Fixture, _FIXTURES_PAGE, _MOST_FIXTURE_PAGES)
    return replace(shown, fixtures=[fixture for page in pages for fixture in page.items])


def _accuse(
    context: RunContext, tournament: str, objection: str, served: list[dict[str, object]]
) -> None:
    state, tables = context.state, _played(context, tournament)
    for table in tables:
        copy = history_path(context.findings_log.folder, table)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(history_path(state.folder, table), copy)
    closings = (index for table in tables if (index := state.places(table)[1]) is not None)
    evidence = Evidence(
        kind="standings", detail=f"tournament {tournament}: {objection}", served=served
    )
    context.findings_log.file(
        evidence, (state.tree.inclusion(index, context.latest) for index in closings)
    )


def _played(context: RunContext, tournament: str) -> dict[str, TournamentGame]:
    query = "SELECT id, json FROM results WHERE tournament = ?"
    rows = context.state.database.execute(query, [tournament])
    return {table: msgspec.json.decode(text, type=TournamentGame) for table, text in rows}


def _path(tournament: str) -> str:
    if not re.fullmatch(TABLE_ID, tournament):
        raise Unreadable(f"{tournament!r:.80} is no id of a tournament")
    return f"tournaments/{tournament}"
