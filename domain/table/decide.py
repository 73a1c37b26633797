"""Events from commands. A command is refused whole, or recorded with all that follows from it."""

from typing import assert_never

from msgspec import UNSET, Struct

from drey.domain.record.events import Event, Unhashed
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import (
    clocks,
    commands,
    dealing,
    leaving,
    opening,
    playing,
    practice,
    seating,
)
from drey.domain.table.draft import Context, Draft
from drey.domain.table.evolve import evolve
from drey.domain.table.state import Table
from drey.domain.terms import HOST


class Decision(Struct, frozen=True):
    """The new events, none if the command had nothing left to do, and the table after them.

    `Create` and `Join` issue a token, whose holder is the version of the first of these events.
    """

    events: list[Event]
    table: Table


def create(command: commands.Create, context: Context) -> Decision:
    terms = opening.terms_of(command, context.secret.commitment)
    first = Unhashed(1, context.now, terms.kind, terms, context.secret.salt(1)).chained("")
    draft = Draft(evolve(None, first), context)
    if command.name is not None:
        host = commands.Join(
            command.name, command.seat, None, command.player, command.public_key, cut=command.cut
        )
        seating.join(draft, host, host=True)
    for company in command.company or ():
        seating.join(draft, company)
    if command.start == "now":
        first_seat = None if command.first_seat is UNSET else command.first_seat
        seating.start(draft, commands.Start(HOST, first_seat=first_seat))
    for step in command.past or ():
        practice.replay(draft, step)
    return Decision([first, *draft.events], draft.table)


def decide(table: Table, command: commands.Command, context: Context) -> Decision:
    """Leaves `table` as it was. Raises `Refusal`."""
    return decide_in_place(table.copy(), command, context)


def decide_in_place(table: Table, command: commands.Command, context: Context) -> Decision:
    """For a caller who has no more use for the table as it was, even after a `Refusal`."""
    draft = Draft(table, context)
    match command:
        case commands.ReplayMove() | commands.ReplayShuffle():
            practice.replay(draft, command)
        case _ if table.is_replaying:
            raise Refusal(Cause.WRONG_STATUS, "a practice table's past is not yet complete")
        case commands.MakeMove():
            playing.make_move(draft, command)
        case commands.MakeBotMove():
            playing.make_bot_move(draft, command)
        case commands.AskHint():
            playing.ask_hint(draft, command)
        case commands.Chat():
            playing.chat(draft, command)
        case commands.Join():
            seating.join(draft, command)
        case commands.Start():
            seating.start(draft, command)
        case commands.Pledge():
            dealing.pledge(draft, command)
        case commands.Reveal():
            dealing.reveal(draft, command)
        case commands.Decline():
            seating.decline(draft, command)
        case commands.DeclineRematch():
            seating.decline_rematch(draft, command)
        case commands.Claim():
            seating.claim(draft, command)
        case commands.Unseat():
            seating.unseat(draft, command)
        case commands.Leave():
            leaving.leave(draft, command)
        case commands.Return():
            leaving.take_back(draft, command)
        case commands.Resign():
            leaving.resign(draft, command)
        case commands.Abandon():
            leaving.abandon(draft, command)
        case commands.PlayOn():
            leaving.play_on(draft, command)
        case commands.CallClock():
            clocks.call_clock(draft, command)
        case commands.TimeOut():
            clocks.time_out(draft)
        case commands.Expire():
            clocks.expire(draft, command)
        case commands.EndByOperator():
            leaving.end_by_operator(draft)
        case _:
            assert_never(command)
    return Decision(draft.events, draft.table)
