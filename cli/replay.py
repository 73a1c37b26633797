"""`drey replay`: tells a history move by move, or shows it at one version."""

from itertools import islice

import click

from drey.audit.reading.history import read_histories
from drey.audit.reading.links import table_link, without_login
from drey.audit.reading.sources import read_source
from drey.audit.replay.transcript import Transcript
from drey.audit.report import Fault, Unreadable
from drey.audit.verification import check_events
from drey.cli.printing import BadInput, inert_json, say
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.table.evolve import fold
from drey.domain.words.lines import inert


@click.command("replay", context_settings={"allow_extra_args": True})
@click.argument("source", metavar="FILE_OR_URL")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Show only what this seat saw.")
@click.option("--at", type=click.IntRange(1), metavar="VERSION", help="Show this version alone.")
@click.option(
    "--ply", type=click.IntRange(0), metavar="N", help="Show move N, and the table after."
)
@click.option("--json", "as_json", is_flag=True, help="Print the events and the view as JSON.")
def replay_command(
    source: str, seat: int | None, at: int | None, ply: int | None, as_json: bool
) -> None:
    """Tell a game move by move, or show it at one version or move.

    Takes a history file, a URL, or - for standard input. A history that fails its audit is told
    up to the fault, and the exit code is 1.
    """
    # Refused here, because click would print the names as they are, escapes and all.
    if extra := click.get_current_context().args:
        raise BadInput(f"replay takes one history, and {without_login(extra[0])} is a second")
    if at is not None and ply is not None:
        raise BadInput("give --at or --ply, not both")
    shown, link = without_login(source), table_link(source)
    try:
        history, *others = islice(read_histories(read_source(source)), 2)
        checked = check_events(history).of_table(link.table) if link else check_events(history)
    except Unreadable as error:
        raise BadInput(f"{shown}: {error}") from error
    if others:
        line = others[0][0].line
        raise BadInput(f"replay takes one history, and a second begins on line {line} of {shown}")
    events = checked.events
    fault = checked.outcome if isinstance(checked.outcome, Fault) else None
    try:
        since, last = _span(events, at, ply)
    except BadInput:
        if fault is None:
            raise
    else:
        _print(events[:last], seat, since, as_json=as_json)
    if fault is not None:
        raise click.ClickException(inert(f"{shown} fails its audit at {fault}"))


def _span(events: list[Event], at: int | None, ply: int | None) -> tuple[int | None, int]:
    """The first and the last version to show. There is no first if the whole story is told."""
    if (at or 1) > len(events):
        raise BadInput(f"--at must be from 1 to {len(events)} for this history, not {at}")
    if ply is None:
        return at, at or len(events)
    starts = [1, *(event.version for event in events if isinstance(event.data, MoveMade))]
    if ply >= len(starts):
        raise BadInput(f"--ply must be from 0 to {len(starts) - 1} for this history, not {ply}")
    return starts[ply], [*starts, len(events) + 1][ply + 1] - 1


def _print(events: list[Event], seat: int | None, since: int | None, *, as_json: bool) -> None:
    seats = fold(events[:1]).terms.seats
    if seat is not None and seat >= seats:
        raise BadInput(f"--seat must be from 0 to {seats - 1} at this table, not {seat}")
    transcript = Transcript(events, seat)
    if as_json:
        say(inert_json(transcript.record()))
    else:
        say("\n".join(transcript.story() if since is None else transcript.moment(since)))
