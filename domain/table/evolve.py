"""State from events. Nothing here validates, and nothing rolls."""

from collections.abc import Iterable
from typing import Any, cast

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from drey.domain.catalog import game_named
from drey.domain.games.position import CHANCE
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.table.cut import Cut
from drey.domain.table.state import SeatState, Table
from drey.domain.terms import HOST, Millis, Seat

_TABLE_FACTS = frozenset(facts.TABLE_FACTS)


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
    elif type(event.data) in _TABLE_FACTS:
        _apply(table, event)
        if table.is_replaying:
            table.is_replaying = _is_before_origin(table)
    table.version, table.head, table.last_at = event.version, event.hash, event.at
    if table.cut is not None and table.cut.step == "reveal":
        table.cut = replace(table.cut, heads=(*table.cut.heads, event.hash))
    return table


def _created(terms: facts.TableCreated[Any], at: Millis) -> Table:
    game = game_named(terms.game)(terms.seats, terms.options)
    seats = [SeatState(level) for level in terms.bot_levels or [terms.bot_level] * terms.seats]
    for seat in terms.kept_seats or ():
        seats[seat].is_kept = True
    for seat, name in zip(terms.kept_seats or (), terms.kept_names or (), strict=False):
        seats[seat].kept_for = name
    table = Table(terms, game, seats, at, host_seen_at=at, bot_version=terms.bot_version or None)
    if terms.host:
        table.host_player = terms.host
        _add_player(table, terms.host.handle)
    for invitation in terms.invitations or ():
        seats[invitation.seat].invited = invitation.handle
        _add_player(table, invitation.handle)
    return table


def _apply(table: Table, event: Event) -> None:
    match fact := event.data:
        case facts.MoveMade():
            _moved(table, fact, event.at)
        case facts.PileShuffled():
            _shuffled(table, fact)
        case facts.SeatTaken():
            _seated(table, fact, event)
        case facts.SeatVacated():
            _vacated(table, fact, event.at)
        case facts.InvitationDeclined():
            table.seats[fact.seat].invited = None
        case facts.RematchDeclined():
            table.seats[fact.seat] = SeatState(table.seats[fact.seat].level)
        case facts.SeatClaimed():
            apply_claim(table, fact.seat, fact.player)
        case facts.TableStarted():
            _started(table, fact, event.at)
        case facts.CutPledged() | facts.CutRevealed() | facts.CutTimedOut():
            _cut(table, fact, event.at)
        case facts.PlayBegan():
            table.position = table.game.setup(fact.first_seat)
            table.asked_at = table.turn_began_at = event.at
            table.is_replaying = table.is_practice
        case facts.ChatSent():
            table.chats += 1
            if fact.seat is None or table.is_host(table.seats[fact.seat].holder):
                table.host_seen_at = event.at
        case facts.HintAsked():
            table.hinted_ply = fact.ply
        case facts.TurnTimedOut():
            table.seats[fact.seat].timed_out = True
            table.seats[fact.seat].timeouts_running += 1
        case facts.ClockCalled():
            table.called_at, table.called_deadline = event.at, event.at + fact.seconds * 1000
        case facts.SeatHandedOver():
            _handed_over(table, fact.seat, event.at)
            table.seat_changes += fact.reason == "left"
            _count_signature(table, fact.seat, fact.signature)
        case facts.SeatResigned():
            _handed_over(table, fact.seat, event.at)
            table.seats[fact.seat].resignation = fact.reason
            _count_signature(table, fact.seat, fact.signature)
        case facts.SeatTakenBack():
            _taken_back(table, fact, event.at)
        case facts.AbandonAsked():
            table.seats[fact.seat].wants_to_abandon = True
            _count_signature(table, fact.seat, fact.signature)
        case facts.AbandonWithdrawn():
            table.seats[fact.seat].wants_to_abandon = False
            table.seat_changes += 1
        case facts.TableEnded():
            table.status, table.ending = fact.status, fact


def apply_claim(table: Table, seat: Seat | None, player: facts.Identity) -> None:
    if seat is None or table.seats[seat].holder == HOST:
        table.host_player = table.host_player or player
    if seat is not None:
        table.seats[seat].player, table.seats[seat].is_claimed = player, True
        # An invitee who sat down as a guest needs no second seat.
        if (held := table.seat_held_for(player.handle)) is not None:
            table.seats[held].invited = None
    _add_player(table, player.handle)


def _is_before_origin(table: Table) -> bool:
    origin = cast("facts.Origin", table.terms.practice)
    return table.ply < origin.ply or table.in_play.to_move == CHANCE


def _seated(table: Table, fact: facts.SeatTaken, event: Event) -> None:
    holder = HOST if fact.host else event.version
    table.seats[fact.seat] = SeatState(
        table.seats[fact.seat].level,
        fact.name,
        holder,
        "human",
        player=fact.player or None,
        public_key=fact.public_key or None,
        seated_at=event.at,
        bots_after=None if fact.bots_after is UNSET else fact.bots_after,
        cuts=fact.cut is True,
    )
    table.seat_changes += 1
    _add_entropy(table, fact.entropy)
    if fact.player:
        _add_player(table, fact.player.handle)
    if table.is_host(holder):
        table.host_left, table.host_seen_at = None, event.at


def _vacated(table: Table, fact: facts.SeatVacated, at: Millis) -> None:
    if fact.by_host:
        table.host_seen_at = at
    elif table.is_host(table.seats[fact.seat].holder):
        table.host_left = fact.seat, table.seats[fact.seat]
    table.seats[fact.seat] = SeatState(table.seats[fact.seat].level)
    table.seat_changes += 1
    _count_signature(table, fact.seat, fact.signature)


def _add_player(table: Table, handle: str) -> None:
    if handle not in table.ever_players:
        table.ever_players += (handle,)


def _count_signature(table: Table, seat: Seat, signature: str | UnsetType) -> None:
    if signature is not UNSET:
        table.signed_acts += (seat,)


def _add_entropy(table: Table, entropy: str | None) -> None:
    if entropy is not None:
        table.entropy += (entropy,)


def _started(table: Table, fact: facts.TableStarted, at: Millis) -> None:
    table.status, table.chosen_first_seat = "playing", fact.chosen_first_seat
    if cutting := tuple(seat for seat, occupant in enumerate(table.seats) if occupant.cuts):
        table.cut = Cut(cutting, at)
    _add_entropy(table, fact.entropy)
    for occupant, level in zip(table.seats, fact.levels, strict=True):
        occupant.level, occupant.is_kept = level, False
        occupant.invited = occupant.kept_for = None
    for seat in fact.bots:
        table.seats[seat].controller = "bot"
        table.seats[seat].name = f"Bot {seat}"


def _cut(
    table: Table, fact: facts.CutPledged | facts.CutRevealed | facts.CutTimedOut, at: Millis
) -> None:
    cut = cast("Cut", table.cut)
    if isinstance(fact, facts.CutPledged):
        cut = replace(cut, pledges={**cut.pledges, fact.seat: fact.pledge})
    elif isinstance(fact, facts.CutRevealed):
        cut = replace(cut, reveals={**cut.reveals, fact.seat: fact.entropy})
    if isinstance(fact, facts.CutTimedOut) or not cut.awaited:
        cut = cut.next_step(at)
    if cut.step is None:
        table.entropy += cut.entropy
    table.cut = cut


def _handed_over(table: Table, seat: Seat, at: Millis) -> None:
    occupant = table.seats[seat]
    occupant.controller = "bot"
    occupant.wants_to_abandon = False
    if table.to_move == seat:
        table.called_deadline = None
        _stop_clock(table, occupant, at)


def _stop_clock(table: Table, occupant: SeatState, at: Millis) -> None:
    occupant.spent += at - table.asked_at
    table.asked_at = at


def _taken_back(table: Table, fact: facts.SeatTakenBack, at: Millis) -> None:
    occupant = table.seats[fact.seat]
    occupant.controller = "human"
    occupant.timeouts_running = 0
    table.seat_changes += 1
    if table.to_move == fact.seat:
        table.asked_at = at


def _moved(table: Table, fact: facts.MoveMade[Any], at: Millis) -> None:
    occupant, position = table.seats[fact.seat], table.in_play
    if fact.by == "human":
        _stop_clock(table, occupant, at)
        occupant.moved = occupant.has_played = True
        occupant.wants_to_abandon = False
        table.human_plies |= 1 << table.ply
    elif fact.by != "replay":
        occupant.stood_in = occupant.holder is not None
        table.bot_version = table.bot_version or fact.bot_version or None
    table.asked_at, table.called_deadline = at, None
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
    table.turn_began_at = table.asked_at
    for occupant in table.seats:
        if occupant.moved and not occupant.timed_out:
            occupant.timeouts_running = 0
        occupant.spent, occupant.moved, occupant.timed_out = 0, False, False
