"""Counts many histories' deals: how many are proved, why the rest are not, and who spoiled cuts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct, field

from drey.audit.report import Deal, Report
from drey.domain.table.state import SeatState, Table
from drey.domain.voice import counted, listed

Cause = Literal["no_cut", "no_pledge", "no_reveal", "never_dealt", "practice"]

_CAUSES: dict[Cause, str] = {
    "no_cut": "no seat cut, so the server could have picked the deal",
    "no_pledge": "a seat asked to cut, and has no pledge",
    "no_reveal": "a pledge has no reveal, so whoever knew the secret could choose between deals",
    "never_dealt": "the table was called off before its deal, which may have been known by then",
}
"""Those that are warned of. Nobody expects a practice table's deal to be proved."""
_MOST_NAMED = 5


class DealRecord(Struct, frozen=True, omit_defaults=True):
    """What is counted of one table's deal."""

    deal: Deal
    cause: Cause | None = None
    spoiled_by: tuple[str, ...] = ()
    """Those whose pledge or reveal is missing. The server may have dropped it."""
    others: tuple[str, ...] = ()
    """The other people at a table whose cut was spoiled."""

    @classmethod
    def of(cls, table: Table, report: Report) -> "DealRecord":
        cut = report.cut
        spoilers = {*cut.unpledged, *cut.unrevealed} if cut else set()
        people = {
            seat: _name(occupant)
            for seat, occupant in enumerate(table.seats)
            if occupant.holder is not None
        }
        return cls(
            deal=report.deal,
            cause=_cause(table, report),
            spoiled_by=tuple(_name(table.seats[seat]) for seat in sorted(spoilers)),
            others=tuple(
                name for seat, name in people.items() if spoilers and seat not in spoilers
            ),
        )


class DealCounts(Struct):
    proved: int = 0
    """By a seat's signature."""
    cut: int = 0
    """The cut is whole, which only its seats' receipts can prove."""
    unproved: int = 0


class Unproved(Struct):
    """The deals that are unproved for one cause."""

    tables: int
    example: str
    """The id of one of those tables."""


class SpoiledCuts(Struct):
    """How many tables, in all and by each handle or guest's name."""

    tables: int = 0
    by: dict[str, int] = {}
    at_tables_of: dict[str, int] = {}


class DealTotals(Struct, kw_only=True):
    """The fields on deals that an audit's report and the statistics share."""

    deals: DealCounts = field(default_factory=DealCounts)
    unproved_deals: dict[Cause, Unproved] = {}
    spoiled_cuts: SpoiledCuts = field(default_factory=SpoiledCuts)

    def count_deal(self, record: DealRecord, table: str, times: int = 1) -> None:
        """`table` is the id of one of the tables that have this record."""
        setattr(self.deals, record.deal, getattr(self.deals, record.deal) + times)
        if record.cause:
            self.unproved_deals.setdefault(record.cause, Unproved(0, table)).tables += times
        spoiled = self.spoiled_cuts
        spoiled.tables += times * bool(record.spoiled_by)
        for names, counts in (record.spoiled_by, spoiled.by), (record.others, spoiled.at_tables_of):
            for name in dict.fromkeys(names):
                counts[name] = counts.get(name, 0) + times

    def deals_in_words(self) -> str:
        return (
            f"{self.deals.proved:,} proved by a seat's signature, {self.deals.cut:,} cut, which"
            f" only their seats' receipts can prove, and {self.deals.unproved:,} unproved"
        )

    def deal_warnings(self) -> Iterator[str]:
        for cause, words in _CAUSES.items():
            if found := self.unproved_deals.get(cause):
                deals = counted(found.tables, "unproved deal")
                yield f"{deals}, such as at table {found.example}: {words}"
        if (spoiled := self.spoiled_cuts).tables:
            others = spoiled.at_tables_of
            where = f", at the tables of {_most_often(others)}" if others else ""
            yield (
                f"{counted(spoiled.tables, 'spoiled cut')}: by {_most_often(spoiled.by)},"
                f" or by the server in their name{where}"
            )


def _cause(table: Table, report: Report) -> Cause | None:
    if report.deal != "unproved":
        return None
    if table.is_practice:
        return "practice"
    if table.position is None:
        return "never_dealt"
    if table.cut is None:
        return "no_cut"
    return "no_reveal" if table.cut.unrevealed else "no_pledge"


def _name(occupant: SeatState) -> str:
    return occupant.player.handle if occupant.player else f"guest {occupant.name}"


def _most_often(counts: Mapping[str, int]) -> str:
    named = [f"{name} ({count:,})" for name, count in Counter(counts).most_common(_MOST_NAMED)]
    more = len(counts) - len(named)
    return listed([*named, f"{more:,} more"] if more else named)
