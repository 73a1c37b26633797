"""State from events. Nothing here validates, and nothing rolls."""

from collections.abc import Iterable
from typing import Any, cast

from drey.domain.catalog import game_named
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.table.state import Chair, Table
from drey.domain.terms import HOST, Millis


def fold(events: Iterable[Event], onto: Table | None = None) -> Table:
    """The table after these events, which go on from `onto`. That one is left as it was."""
    table = None if onto is None else onto.copy()
    for event in events:
        table = evolve(table, event)
    if table is None:
        raise ValueError("a table needs at least one event")
    return table


def evolve(table: Table | None, event: Event) -> Table:
    """Applies one event, in place."""
    if table is None:
        table = _created(cast("facts.TableCreated[Any]", event.data), event.at)
    # A game's own facts only tell what a move or a shuffle has already done to the position.
    elif type(event.data) in facts.TABLE_FACTS:
        _apply(table, event)
    table.version, table.head, table.last_at = event.version, event.hash, event.at
    return table


def _created(terms: facts.TableCreated[Any], at: Millis) -> Table:
    game = game_named(terms.game)(terms.seats, terms.options)
    return Table(terms, game, [Chair(terms.bot_level) for _ in range(terms.seats)], at)


def _apply(table: Table, event: Event) -> None:
    match fact := event.data:
        case facts.MoveMade():
            _moved(table, fact, event.at)
        case facts.PileShuffled():
            _shuffled(table, fact)
        case facts.SeatTaken():
            holder = HOST if fact.host else event.version
            table.chairs[fact.seat] = Chair(table.terms.bot_level, fact.name, holder, "human")
            table.seat_changes += 1
            _add_entropy(table, fact.entropy)
        case facts.SeatVacated():
            table.chairs[fact.seat] = Chair(table.terms.bot_level)
            table.seat_changes += 1
        case facts.TableStarted():
            _started(table, fact)
        case facts.PlayBegan():
            table.position = table.game.setup(fact.first_seat)
            table.asked_at = event.at
        case facts.ChatSent():
            table.chats += 1
        case facts.HintAsked():
            table.hinted_ply = fact.ply
        case facts.TurnTimedOut():
            table.chairs[fact.seat].timed_out = True
            table.chairs[fact.seat].timeouts_running += 1
        case facts.SeatHandedOver():
            _handed_over(table, fact, event.at)
        case facts.SeatTakenBack():
            _taken_back(table, fact, event.at)
        case facts.AbandonAsked():
            table.chairs[fact.seat].wants_to_abandon = True
        case facts.TableEnded():
            table.status, table.ending = fact.status, fact


def _add_entropy(table: Table, entropy: str | None) -> None:
    if entropy is not None:
        table.entropy += (entropy,)


def _started(table: Table, fact: facts.TableStarted) -> None:
    table.status = "playing"
    _add_entropy(table, fact.entropy)
    for chair, level in zip(table.chairs, fact.levels, strict=True):
        chair.level = level
    for seat in fact.bots:
        table.chairs[seat].controller = "bot"
        table.chairs[seat].name = f"Bot {seat}"


def _handed_over(table: Table, fact: facts.SeatHandedOver, at: Millis) -> None:
    chair = table.chairs[fact.seat]
    chair.controller = "bot"
    chair.wants_to_abandon = False
    table.seat_changes += fact.reason == "left"
    if table.to_move == fact.seat:
        _stop_clock(table, chair, at)


def _stop_clock(table: Table, chair: Chair, at: Millis) -> None:
    chair.spent += at - table.asked_at
    table.asked_at = at


def _taken_back(table: Table, fact: facts.SeatTakenBack, at: Millis) -> None:
    chair = table.chairs[fact.seat]
    chair.controller = "human"
    chair.timeouts_running = 0
    table.seat_changes += 1
    if table.to_move == fact.seat:
        table.asked_at = at


def _moved(table: Table, fact: facts.MoveMade[Any], at: Millis) -> None:
    chair, position = table.chairs[fact.seat], table.in_play
    if fact.by == "human":
        _stop_clock(table, chair, at)
        chair.moved = True
        chair.wants_to_abandon = False
    table.asked_at = at
    code = cast("int", table.game.code_of(fact.move))
    table.movers.append(fact.seat)
    table.move_codes.append(code)
    turn = position.turn
    position.apply(code)
    if position.turn != turn:
        _turn_passed(table)


def _shuffled(table: Table, fact: facts.PileShuffled) -> None:
    table.draws += 1
    position = table.position
    if position is None:
        return  # The draw for the first seat, whose outcome the next event names.
    items = {table.game.item_name(position, item): item for item in position.pile()}
    turn = position.turn
    position.settle_listed([items[name] for name in cast("list[str]", fact.order)])
    if position.turn != turn:
        _turn_passed(table)


def _turn_passed(table: Table) -> None:
    for chair in table.chairs:
        if chair.moved and not chair.timed_out:
            chair.timeouts_running = 0
        chair.spent, chair.moved, chair.timed_out = 0, False, False
