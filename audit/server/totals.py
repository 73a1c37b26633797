"""What is kept of each sound history, so that a report's totals are of all runs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import msgspec

from drey.audit.replay.deals import DealRecord
from drey.audit.report import Report
from drey.audit.server.farming import Defeat, defeats_at, farming_warning, find_farming
from drey.audit.server.findings import Audit
from drey.audit.server.state import State
from drey.audit.server.tournaments import TournamentGame
from drey.domain.record.events import Event
from drey.domain.record.facts import SeatResigned, TableEnded
from drey.domain.table.state import Table


class HistoryFacts(NamedTuple):
    table: str
    deal: DealRecord
    is_ended_by_clock: bool
    """Whether the server's clock ended a seat or the game, at a rated or tournament table."""
    defeats: list[Defeat]
    tournament_game: TournamentGame | None
    is_ended_by_operator: bool
    is_contest: bool

    @classmethod
    def of(cls, table: Table, events: Sequence[Event], report: Report) -> Self:
        is_timed = table.is_contest and any(map(_is_by_the_clock, events))
        deal = DealRecord.of(table, report)
        is_ended = table.ending is not None and table.ending.reason == "operator"
        game = TournamentGame.at(table)
        return cls(table.id, deal, is_timed, defeats_at(table), game, is_ended, table.is_contest)

    def keep(self, state: State) -> None:
        """Inside a transaction. Keeping them again changes nothing."""
        database = state.database
        row = self.table, msgspec.json.encode(self.deal), self.is_ended_by_clock
        database.execute("REPLACE INTO histories VALUES (?, ?, ?)", row)
        database.executemany("REPLACE INTO defeats VALUES (?, ?, ?, ?, ?)", self.defeats)
        if self.is_ended_by_operator:
            ending = self.table, self.is_contest
            database.execute("REPLACE INTO operator_endings VALUES (?, ?)", ending)
        if game := self.tournament_game:
            result = game.tournament, self.table, msgspec.json.encode(game)
            database.execute("REPLACE INTO results VALUES (?, ?, ?)", result)


def add_totals(state: State, audit: Audit) -> None:
    """Adds the deals, what the clock or the operator ended, and any farming, with warnings."""
    query = "SELECT deal, min(id), count(*) FROM histories GROUP BY deal"
    for deal, example, tables in state.database.execute(query):
        audit.count_deal(msgspec.json.decode(deal, type=DealRecord), example, tables)
    audit.warnings += audit.deal_warnings()
    query = "SELECT count(*), min(id) FROM histories WHERE is_ended_by_clock"
    timed, example = state.database.execute(query).fetchone()
    if timed:
        audit.warnings.append(
            "rated or tournament games in which the server's own clock ended a seat or the "
            f"game: {timed:,}, such as table {example}"
        )
    query = "SELECT count(*), sum(is_contest), min(id) FROM operator_endings"
    ended, contests, example = state.database.execute(query).fetchone()
    if ended:
        audit.warnings.append(
            f"tables that the server's operator ended: {ended:,}, of which {contests:,} were rated "
            f"or in a tournament, such as table {example}"
        )
    audit.farming = [*find_farming(state)]
    audit.warnings += map(farming_warning, audit.farming)


def _is_by_the_clock(event: Event) -> bool:
    fact = event.data
    return isinstance(fact, SeatResigned | TableEnded) and fact.reason in ("idle", "timeout")
