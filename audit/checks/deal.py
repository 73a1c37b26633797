"""Whether anybody could have chosen a table's deal, by its cut and its seats' receipts."""

from collections.abc import Collection, Iterable, Sequence

from drey.audit.reading.kept import Receipt
from drey.audit.report import CutReport, Deal, Unsound
from drey.domain.record.events import Event
from drey.domain.table.cut import pledge_of
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.domain.voice import listed


def check_deal_receipts(events: Sequence[Event], receipts: Iterable[Receipt]) -> None:
    """Their heads are known to be in the history, and each reveal to fit its pledge."""
    for version, _, kept in receipts:
        if kept is None:
            continue
        table = fold(events[:version])
        cut = table.open_cut
        if kept.table != table.id:
            detail = f"the deal receipt is for table {kept.table[:64]}, and this is {table.id}"
        elif cut is None or cut.step != "reveal" or kept.seat not in cut.awaited:
            detail = f"seat {kept.seat} was asked to reveal here, and the history does not ask it"
        elif cut.pledges[kept.seat] != pledge_of(kept.entropy):
            detail = f"the history has other entropy for seat {kept.seat} than its deal receipt"
        else:
            continue
        raise Unsound(version, "receipt", detail)


def judge_deal(
    table: Table, receipts: Collection[Seat], player_keys: Collection[str]
) -> tuple[Deal, CutReport]:
    """`receipts` are the seats whose deal receipts hold, and `player_keys` are trusted."""
    cut = table.cut
    if table.is_practice:
        return "unproved", CutReport("a practice table begins with cards that the server lays out")
    if cut is None:
        if table.position is None:
            return "unproved", CutReport("the table never started")
        return "unproved", CutReport("no seat cut, so the server could have picked it")

    def report(reason: str, proved_for: Sequence[Seat] = ()) -> CutReport:
        # A step that was still open when the table was called off is no seat's fault.
        unpledged = [] if cut.step == "pledge" else cut.unpledged
        unrevealed = [] if cut.step else cut.unrevealed
        return CutReport(reason, proved_for, [*cut.seats], unpledged, unrevealed)

    if table.position is None:
        return "unproved", report("the table was called off in mid-cut")
    if cut.unrevealed:
        late = _named(cut.unrevealed)
        return "unproved", report(
            f"the cut was spoiled, by {late} or the server: a pledge has no reveal,"
            " so whoever knew the secret could choose between deals"
        )
    keys = {seat: key for seat in sorted(cut.reveals) if (key := table.seats[seat].public_key)}
    # Where a seat was left out, a stranger's signature could be that of the server's confederate.
    signed = [seat for seat, key in keys.items() if key in player_keys or not cut.unpledged]
    if proved_for := sorted({*receipts, *signed}):
        proofs = [f"the receipt of seat {seat}" for seat in sorted({*receipts})]
        proofs += [f"the signature of seat {seat}" for seat in signed if seat not in receipts]
        is_vouched_for = receipts or any(keys[seat] in player_keys for seat in signed)
        caveat = "" if is_vouched_for else ", unless whoever signed worked with the server"
        return "proved", report(f"nobody chose it, by {listed(proofs)}{caveat}", proved_for)
    if cut.unpledged:
        late = _named(cut.unpledged)
        return "unproved", report(f"{late} asked to cut, and the history has no pledge for that")
    return "cut", report(f"by {_named(cut.seats)}; it takes a deal receipt to prove that")


def _named(seats: Iterable[Seat]) -> str:
    return listed(f"seat {seat}" for seat in seats)
