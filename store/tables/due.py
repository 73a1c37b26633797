"""What a table's state puts in its shard's agendas and lobby. All of it can be worked out again."""

from typing import get_args

from drey.domain.table.state import Table
from drey.domain.terms import Millis, Status
from drey.store import clock
from drey.store.redis.keys import TableAgenda
from drey.store.redis.paging import place_of

STATUSES: tuple[Status, ...] = get_args(Status)
TURN_AGENDAS: tuple[TableAgenda, ...] = ("people", "bots")


def next_turn(table: Table, bot_delay: float) -> tuple[TableAgenda, Millis] | None:
    """When the server must next act for a seat: a bot's move, a deadline or a start."""
    if table.bot_to_move is not None:
        agenda: TableAgenda = "people" if table.seats_of("human") else "bots"
        return agenda, clock.due_at(table.asked_at, round(bot_delay * 1000))
    if (starts_at := table.starts_at) is not None:
        return "people", clock.due_at(table.last_at, starts_at - table.last_at)
    return None if (deadline := table.deadline) is None else ("people", deadline)


def lobby_prefix(game: str | None, status: Status | None) -> str:
    return f"{game or '*'}/{status or '*'}/"


def lobby_members(table: Table, status: Status | None) -> list[str]:
    """A listed table stands in the lobby once under each filter that finds it."""
    place = place_of(table.created_at, table.id)
    return [lobby_prefix(game, status) + place for game in (None, table.terms.game)]


def lobby_changes(table: Table) -> tuple[list[str], list[str]]:
    """The members that a listed table should have, and those that it should not."""
    others = (status for status in STATUSES if status != table.status)
    stale = [member for status in others for member in lobby_members(table, status)]
    return lobby_members(table, None) + lobby_members(table, table.status), stale
