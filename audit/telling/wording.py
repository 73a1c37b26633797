"""A report in words."""

from collections import Counter
from collections.abc import Iterator

from drey.audit.checks.kept import viewer_called
from drey.audit.report import BotProof, Entropy, Report, Summary
from drey.domain.catalog import game_named
from drey.domain.words.lines import inert

_ABANDONED = {"host": "by its host", "agreed": "by agreement", "idle": "as idle"}


def explained(report: Report) -> list[str]:
    """The lines that follow the verdict, each safe to print."""
    if report.table is None:
        return [inert(str(report.fault))]
    return [inert(f"{label + ':':<10}{text}") for label, text in _findings(report, report.table)]


def _findings(report: Report, table: Summary) -> Iterator[tuple[str, str]]:
    size = f"{table.events} events, {table.moves} moves"
    yield "Table", f"{table.id}, {game_named(table.game).name}, {size}"
    yield "Result", _result(table)
    yield "Head", f"{table.events}:{table.head}"
    yield "Signer", table.public_key + (", a key that was given" if report.key_checked else "")
    givers = ", then ".join(map(_giver, table.entropy))
    yield "Entropy", f"from {givers}" if givers else "none"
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
    winners = " and ".join(f"seat {seat} ({table.names[seat]})" for seat in table.result.winners)
    return f"won by {winners or 'nobody'}; scores {', '.join(map(str, table.result.scores))}"


def _giver(entropy: Entropy) -> str:
    if entropy.seat is None:
        return "the host"
    return f"seat {entropy.seat} ({entropy.name}){'' if entropy.stayed else ', who left'}"


def _proof(proof: BotProof, moves: int) -> Iterator[str]:
    yield f"{proof.proved} of {moves} moves recomputed from what their seats saw"
    first = {doubt.reason: doubt.version for doubt in reversed(proof.unproven)}
    for reason, count in Counter(doubt.reason for doubt in proof.unproven).items():
        yield f"{count} unproven, first at version {first[reason]}: {reason}"
