"""The terms that a table may be opened on."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from drey.domain import limits
from drey.domain.catalog import game_named
from drey.domain.record.events import FORMAT_VERSION
from drey.domain.record.facts import TableCreated
from drey.domain.record.validation_errors import mismatch
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Options
from drey.domain.table.commands import Create
from drey.domain.terms import Level

NEEDS_A_CLOCK = "a rated table needs `turn_seconds` if two or more players are to sit at it"


def terms_of(command: Create, commitment: str) -> TableCreated[Any]:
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
    options = game.complete(command.seats, options)
    _check_company(command)
    if command.rated:
        _check_rated(command, options)
    if command.practice and (command.rated or command.tournament or command.listed):
        detail = "a practice table is never rated, listed or in a tournament"
        raise Refusal(Cause.INVALID_OPTIONS, detail)
    usual = [command.bot_level] * command.seats
    levels = bot_levels(command.bot_levels, usual)
    return TableCreated(
        format=FORMAT_VERSION,
        table=command.table,
        game=game.id,
        rules=game.rules_version,
        seats=command.seats,
        options=options,
        bot_level=command.bot_level,
        turn_seconds=command.turn_seconds,
        hints=command.hints,
        listed=command.listed,
        seeded=command.seeded,
        commitment=commitment,
        host=command.player,
        invitations=list(command.invitations or ()) or UNSET,
        rated=command.rated or UNSET,
        starts_when_full=command.start == "when_full" or UNSET,
        sought=command.sought or UNSET,
        tournament=command.tournament,
        rematch_of=command.rematch_of,
        kept_seats=list(command.kept_seats or ()) or UNSET,
        kept_names=list(command.kept_names or ()) or UNSET,
        follows=list(command.follows or ()) or UNSET,
        practice=command.practice,
        bot_levels=UNSET if levels == usual else levels,
        bot_version=command.bot_version,
        package=(command.package or game.package) if game.package else UNSET,
    )


def check_rated_clock(command: Create) -> None:
    """For new terms alone. Stored tables may name a longer clock, which their deadlines cap."""
    if command.rated and (command.turn_seconds or 0) > limits.RATED_TURN_SECONDS:
        detail = f"a rated table's `turn_seconds` is {limits.RATED_TURN_SECONDS} at most"
        raise Refusal(Cause.NOT_FOR_RATED, detail)


def bot_levels(
    wishes: Sequence[Level | None] | UnsetType | None, usual: list[Level]
) -> list[Level]:
    """By seat: what is wished for, and elsewhere what is usual."""
    wishes = wishes or ()
    if len(wishes) > len(usual):
        detail = f"`bot_levels` names {len(wishes)} seats, and this table has {len(usual)}"
        raise Refusal(Cause.NO_SUCH_SEAT, detail)
    return [wish or level for wish, level in zip_longest(wishes, usual)]


def _check_company(command: Create) -> None:
    seats = [invitation.seat for invitation in command.invitations or ()]
    seats += command.kept_seats or ()
    handles = [invitation.handle for invitation in command.invitations or ()]
    if len(set(seats)) < len(seats) or not set(seats) <= set(range(command.seats)):
        detail = f"{command.seats} `seats` are too few for everyone in `invite`"
        raise Refusal(Cause.INVALID_SEATS, detail)
    if len({command.player and command.player.handle, *handles}) <= len(handles):
        raise Refusal(Cause.INVALID_OPTIONS, "`invite` names a player twice, or names the host")
    if command.start == "now" and handles:
        detail = "a table that starts `now` cannot wait for those in `invite`; use `when_full`"
        raise Refusal(Cause.INVALID_OPTIONS, detail)
    if command.public_key is not UNSET and command.name is None:
        raise Refusal(Cause.INVALID_OPTIONS, "`public_key` is for a seat, so it needs a `name`")
    if command.cut and command.name is None:
        raise Refusal(Cause.INVALID_OPTIONS, "`cut` is for a seat, so it needs a `name`")


def _check_rated(command: Create, options: Options) -> None:
    game = game_named(command.game)
    expected = len(command.invitations or ()) + (command.name is not None)
    if options != game.complete(command.seats, game.options_type()):
        detail = "a rated table has the standard `options`"
    elif command.seeded:
        detail = "a rated table has no `seed`"
    elif command.hints:
        detail = "a rated table has no `hints`"
    elif command.turn_seconds is None and (expected > 1 or command.start == "when_full"):
        detail = NEEDS_A_CLOCK
    else:
        return
    raise Refusal(Cause.NOT_FOR_RATED, detail)


def options_from(game_id: str, options: Mapping[str, Any]) -> Options:
    shape = game_named(game_id).options_type
    try:
        return msgspec.convert(options, shape)
    except msgspec.ValidationError as error:
        raise Refusal(Cause.INVALID_OPTIONS, str(mismatch(options, shape, error))) from error
