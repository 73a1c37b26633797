"""`drey replay`: tells a history move by move, or shows it at one version."""

import click

from drey.audit.reading.history import read_history
from drey.audit.reading.sources import read_source
from drey.audit.report import Fault, Unreadable
from drey.audit.telling import retelling
from drey.audit.telling.terminal import inert, inert_json
from drey.audit.verification import hear
from drey.cli.printing import BadInput, say
from drey.domain.record.events import Event
from drey.domain.table.evolve import fold


@click.command("replay", context_settings={"allow_extra_args": True})
@click.argument("source", metavar="FILE_OR_URL")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Show only what this seat saw.")
@click.option("--at", type=click.IntRange(1), metavar="VERSION", help="Show this version alone.")
@click.option("--json", "as_json", is_flag=True, help="Print the events and the view as JSON.")
def replay_command(source: str, seat: int | None, at: int | None, as_json: bool) -> None:
    """Tell a game move by move, or show it at one version.

    Takes a history file, a URL, or - for standard input. A history that fails its audit is told
    up to the fault, and the exit code is 1.
    """
    # Refused here, because click would print the names as they are, escapes and all.
    if extra := click.get_current_context().args:
        raise BadInput(f"replay takes one history, and {extra[0]} is a second")
    try:
        hearing = hear(read_history(read_source(source)))
    except Unreadable as error:
        raise BadInput(f"{source}: {error}") from error
    events = hearing.events
    fault = hearing.outcome if isinstance(hearing.outcome, Fault) else None
    if (at or 1) <= len(events):
        _print(events[:at], seat, only_last=at is not None, as_json=as_json)
    elif fault is None:
        raise BadInput(f"--at must be from 1 to {len(events)} for this history, not {at}")
    if fault is not None:
        raise click.ClickException(inert(f"{source} fails its audit at {fault}"))


def _print(events: list[Event], seat: int | None, *, only_last: bool, as_json: bool) -> None:
    seats = fold(events[:1]).terms.seats
    if seat is not None and seat >= seats:
        raise BadInput(f"--seat must be from 0 to {seats - 1} at this table, not {seat}")
    if as_json:
        say(inert_json(retelling.record(events, seat)))
    else:
        say("\n".join((retelling.moment if only_last else retelling.story)(events, seat)))
