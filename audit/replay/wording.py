"""A report in words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from drey.audit.checks.kept import viewer_called
from drey.audit.report import BotProof, Entered, Entropy, Report, SignedSeat, StandIn, Summary
from drey.domain.catalog import game_named
from drey.domain.words.lines import inert

_ABANDONED = {
    "host": "by its host",
    "agreed": "by agreement",
    "idle": "as idle",
    "operator": "by the server's operator",
}
_STOOD_IN = {
    "timeout": "its time ran out by the server's clock",
    "timeouts": "it was handed over for running out of time by the server's clock",
    "left": "it signed that it left",
    "resigned": "it had resigned",
}
_RESIGNED = {
    "asked": "it signed its resignation",
    "left": "it signed that it left, and so resigned",
    "timeout": "it lost on time by the server's clock, which it did not sign",
    "idle": "the server resigned it as idle, which it did not sign",
}


def explained(report: Report) -> list[str]:
    """The lines that follow the verdict, each safe to print."""
    if report.table is None:
        return [inert(str(report.fault))]
    return labelled(_findings(report, report.table))


def labelled(findings: Iterable[tuple[str, str]]) -> list[str]:
    return [inert(f"{label + ':':<10}{text}") for label, text in findings]


def _findings(report: Report, table: Summary) -> Iterator[tuple[str, str]]:
    size = f"{table.events} events, {table.moves} moves"
    yield "Table", f"{table.id}, {game_named(table.game).name}, {size}"
    yield "Result", _result(table)
    yield "Head", f"{table.events}:{table.head}"
    yield "Signer", table.public_key + (", a key that was given" if report.key_checked else "")
    givers = ", then ".join(map(_giver, table.entropy))
    yield "Entropy", f"from {givers}" if givers else "none"
    if report.cut and report.deal != "unproved":
        yield "Deal", f"{report.deal}: {report.cut.reason}"
    else:
        yield "Deal", report.deal
    for signed in table.signed:
        yield from (("Signed", line) for line in _signing(signed, table, report))
    if report.ledger:
        yield "Ledger", _places(report.ledger)
    if report.receipts:
        yield "Receipts", f"{report.receipts} found in this history"
    if report.seen:
        whom = " and ".join(map(viewer_called, report.seen.viewers))
        yield "Seen", f"{report.seen.events} of {table.events} events, as this history shows {whom}"
    if report.bots:
        yield from (("Bots", line) for line in _proof(report.bots, table.bot_moves))
    elif table.bot_moves:
        yield "Bots", f"{table.bot_moves} moves, legal but not recomputed; --bots does that"
    yield from (("Warning", warning) for warning in report.warnings)


def _result(table: Summary) -> str:
    if table.result is None:
        return f"abandoned {_ABANDONED[table.ending]}"
    winners = " and ".join(f"seat {seat} ({table.called[seat]})" for seat in table.result.winners)
    how = " through resignation" if table.ending == "resigned" else ""
    return f"won by {winners or 'nobody'}{how}; scores {', '.join(map(str, table.result.scores))}"


def _signing(signed: SignedSeat, table: Summary, report: Report) -> Iterator[str]:
    given = ", a key that was given" if signed.public_key in report.player_keys else ""
    seat = f"seat {signed.seat}"
    name = table.called[signed.seat]
    yield f"{seat} ({name}) signed {signed.moves} moves with {signed.public_key}{given}"
    yield from (f"{seat}: {_standing_in(stand_in)}" for stand_in in signed.stand_ins)
    if signed.resigned:
        yield f"{seat}: {_RESIGNED[signed.resigned]}"


def _standing_in(stand_in: StandIn) -> str:
    first, *later = stand_in.plies
    moves = f"{len(later) + 1} moves, plies {first} to {later[-1]}" if later else f"ply {first}"
    return f"a bot played {moves}, as {_STOOD_IN[stand_in.reason]} at version {stand_in.version}"


def _places(entered: Entered) -> str:
    closed = "" if entered.closed is None else f" and closed at entry {entered.closed:,}"
    return f"opened at entry {entered.opened:,}{closed} of {entered.size:,} in {entered.origin}"


def _giver(entropy: Entropy) -> str:
    if entropy.seat is None:
        return "the host"
    return f"seat {entropy.seat} ({entropy.name}){'' if entropy.stayed else ', who left'}"


def _proof(proof: BotProof, moves: int) -> Iterator[str]:
    yield f"{proof.proved} of {moves} moves recomputed from what their seats saw"
    first = {doubt.reason: doubt.version for doubt in reversed(proof.unproven)}
    for reason, count in Counter(doubt.reason for doubt in proof.unproven).items():
        yield f"{count} unproven, first at version {first[reason]}: {reason}"
