"""Events from commands. A command is refused whole, or recorded with all that follows from it."""

from typing import assert_never

from msgspec import Struct

from drey.domain import limits
from drey.domain.catalog import game_named
from drey.domain.record import facts
from drey.domain.record.events import FORMAT_VERSION, Event, Unhashed
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, playing, seating
from drey.domain.table.draft import Context, Draft
from drey.domain.table.evolve import evolve
from drey.domain.table.state import Table


class Decision(Struct, frozen=True):
    """The new events, none if the command had nothing left to do, and the table after them.

    `Create` and `Join` issue a token, whose holder is the version of the first of these events.
    """

    events: list[Event]
    table: Table


def create(command: commands.Create, context: Context) -> Decision:
    game = game_named(command.game)
    if not game.min_seats <= command.seats <= game.max_seats:
        detail = f"{game.name} takes {game.min_seats} to {game.max_seats} `seats`"
        raise Refusal(Cause.INVALID_SEATS, f"{detail}, not {command.seats}")
    options = game.options_type() if command.options is None else command.options
    if not isinstance(options, game.options_type):
        raise Refusal(Cause.INVALID_OPTIONS, f"these are not the options of {game.name}")
    if command.turn_seconds is not None and not 1 <= command.turn_seconds <= limits.TURN_SECONDS:
        detail = f"`turn_seconds` must be from 1 to {limits.TURN_SECONDS}"
        raise Refusal(Cause.INVALID_OPTIONS, detail)
    terms = facts.TableCreated(
        format=FORMAT_VERSION,
        table=command.table,
        game=game.id,
        rules=game.rules_version,
        seats=command.seats,
        options=game.complete(command.seats, options),
        bot_level=command.bot_level,
        turn_seconds=command.turn_seconds,
        hints=command.hints,
        listed=command.listed,
        seeded=command.seeded,
        commitment=context.secret.commitment,
    )
    first = Unhashed(1, context.now, terms.kind, terms, context.secret.salt(1)).chained("")
    draft = Draft(evolve(None, first), context)
    if command.name is not None:
        seating.join(draft, commands.Join(command.name, command.seat), host=True)
    return Decision([first, *draft.events], draft.table)


def decide(table: Table, command: commands.Command, context: Context) -> Decision:
    """Leaves `table` as it was. Raises `Refusal`."""
    draft = Draft(table, context)
    match command:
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
        case commands.Leave():
            seating.leave(draft, command)
        case commands.Return():
            seating.take_back(draft, command)
        case commands.Abandon():
            seating.abandon(draft, command)
        case commands.TimeOut():
            seating.time_out(draft)
        case commands.Expire():
            seating.expire(draft, command)
        case _:
            assert_never(command)
    return Decision(draft.events, draft.table)
