"""Practice tables, which begin at one seat's decision in a game that is over.

The game so far is written into the new history as moves `by` `replay` and shuffles that are
`given`. The referee holds those to the rules, and each bot learns of them as its seat saw them.
"""

from collections.abc import Iterable
from typing import cast

from msgspec import UNSET, UnsetType

from drey.domain import limits
from drey.domain.games.position import CHANCE
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.draft import Draft
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.state import Table
from drey.domain.terms import Level, Seat


def terms_from(
    source: Table, seat: Seat, ply: int, name: str, bot_level: Level | UnsetType = UNSET
) -> commands.Create:
    """All but the `past`. With no `bot_level`, each seat has the level that it had."""
    require_status(source, "`from`", "finished", "abandoned")
    require_seat_exists(source, "from.seat", seat)
    if not 0 <= ply < source.ply:
        detail = f"`from.ply` is {ply}, and that game had {source.ply} moves, counted from 0"
        raise Refusal(Cause.NO_SUCH_DECISION, detail)
    if source.movers[ply] != seat:
        detail = f"the move at `from.ply` {ply} was seat {source.movers[ply]}'s, not seat {seat}'s"
        raise Refusal(Cause.NO_SUCH_DECISION, detail)
    if ply >= limits.PRACTICE_PLIES:
        detail = f"practice begins within a game's first {limits.PRACTICE_PLIES} moves"
        raise Refusal(Cause.TABLE_LIMIT, detail)
    was = source.terms
    return commands.Create(
        table="",
        game=was.game,
        seats=was.seats,
        options=was.options,
        name=name,
        seat=seat,
        bot_level=bot_level or was.bot_level,
        bot_levels=UNSET if bot_level else [occupant.level for occupant in source.seats],
        start="now",
        first_seat=source.in_play.first_seat,
        practice=facts.Origin(source.head, seat, ply, source.id if source.is_public else UNSET),
    )


def steps_before(events: Iterable[Event], ply: int) -> list[commands.PastStep]:
    """The moves and shuffles of a whole history, from the game's setup to the move at `ply`."""
    steps: list[commands.PastStep] = []
    for event in events:
        match fact := event.data:
            case facts.PlayBegan():
                steps.clear()  # The draw for the first seat is no part of the game.
            case facts.PileShuffled():
                steps.append(commands.ReplayShuffle(cast("list[str]", fact.order)))
            case facts.MoveMade():
                if fact.ply == ply:
                    break
                steps.append(commands.ReplayMove(fact.move))
    return steps


def replay(draft: Draft, step: commands.PastStep) -> None:
    table = draft.table
    if not table.is_replaying:
        raise Refusal(Cause.WRONG_STATUS, "only a practice table's past is replayed")
    game, position = table.game, table.in_play
    if (position.to_move == CHANCE) != isinstance(step, commands.ReplayShuffle):
        raise Refusal(Cause.ILLEGAL_MOVE, "the rules call for another step here")
    if isinstance(step, commands.ReplayMove):
        game.check_move(position, step.move)
        draft.play(facts.MoveMade(position.to_move, table.ply, step.move, "replay"))
    else:
        pile, order = game.pile_name(position), list(step.order)
        if sorted(order) != sorted(game.item_name(position, item) for item in position.pile()):
            raise Refusal(Cause.ILLEGAL_MOVE, f"these are not the items of the {pile} pile")
        draft.play(facts.PileShuffled(table.draws, pile, len(order), order, given=True))
    seat = cast("facts.Origin", table.terms.practice).seat
    if table.is_over or not (table.is_replaying or table.to_move == seat):
        raise Refusal(Cause.NO_SUCH_DECISION, f"this past leads to no decision of seat {seat}")
