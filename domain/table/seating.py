"""Deciding who sits where, and when play starts."""

from msgspec import UNSET

from drey.domain import limits
from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, dealing, signatures
from drey.domain.table.draft import Draft
from drey.domain.table.guards import (
    require_host,
    require_seat_changes_left,
    require_seat_exists,
    require_status,
)
from drey.domain.table.opening import NEEDS_A_CLOCK, bot_levels
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Holder, Seat


def join(draft: Draft, command: commands.Join, *, host: bool = False) -> None:
    table, player = draft.table, command.player
    limits.check_text("name", command.name, limits.NAME_LENGTH)
    check_entropy(command.entropy)
    public_key = signatures.checked_key(command.public_key)
    require_status(table, "joining", "waiting")
    if player:
        _require_no_seat(table, player)
    if command.is_host and not (table.host_has_left and (player or None) == table.host_player):
        raise Refusal(Cause.NOT_HOST, "only a host who has left their seat comes back as the host")
    seat = _seat_for(table, command)
    if table.is_rated:
        _check_rated(table, command)
    require_seat_changes_left(table)
    draft.record(
        facts.SeatTaken(
            seat,
            command.name,
            host or command.is_host is True,
            command.entropy,
            player,
            public_key,
            command.bots_after,
            command.cut or UNSET,
        )
    )
    if table.terms.starts_when_full and not table.seats_of("empty"):
        start(draft, commands.Start(HOST))


def decline(draft: Draft, command: commands.Decline) -> None:
    table = draft.table
    require_status(table, "declining", "waiting")
    seat = table.seat_held_for(command.handle)
    if seat is not None:
        draft.record(facts.InvitationDeclined(seat, command.handle))
    elif all(each.handle != command.handle for each in table.terms.invitations or ()):
        raise Refusal(Cause.NOT_INVITED, f"no seat is held for {command.handle}")
    elif table.holder_of(command.handle) is not None:
        raise Refusal(Cause.ALREADY_SEATED, "you have taken your seat; leave it instead")


def decline_rematch(draft: Draft, command: commands.DeclineRematch) -> None:
    table = draft.table
    require_status(table, "declining", "waiting")
    require_seat_exists(table, "seat", command.seat)
    if table.seats[command.seat].is_kept:
        draft.record(facts.RematchDeclined(command.seat))


def claim(draft: Draft, command: commands.Claim) -> None:
    table = draft.table
    require_status(table, "a claim in the history", "waiting", "playing")
    if is_new_claim(table, command):
        draft.record(facts.SeatClaimed(table.viewer(command.guest), command.player))


def is_new_claim(table: Table, command: commands.Claim) -> bool:
    """False if it is the player's already. Raises a `Refusal` if it cannot be."""
    owner, player = table.player_of(command.guest), command.player
    if owner == player:
        return False
    if owner is not None:
        raise Refusal(Cause.ALREADY_CLAIMED, f"this token's part is {owner.handle}'s")
    if table.viewer(command.guest) is not None:
        _require_no_seat(table, player)
    return True


def _require_no_seat(table: Table, player: facts.Identity) -> None:
    if any(occupant.player == player for occupant in table.seats):
        raise Refusal(Cause.ALREADY_SEATED, f"{player.handle} has a seat at this table")


def unseat(draft: Draft, command: commands.Unseat) -> None:
    table = draft.table
    require_host(table, command.by, "free a seat")
    require_status(table, "freeing a seat", "waiting")
    require_seat_exists(table, "seat", command.seat)
    if command.seat not in table.free_seats:
        draft.record(facts.SeatVacated(command.seat, by_host=True))


def start(draft: Draft, command: commands.Start) -> None:
    table = draft.table
    if not table.is_back_for_rematch(command.by):
        _require_acting_host(draft, command.by, "start the table")
    elif table.held_seats and not command.is_confirmed:
        action = "give held seats to bots without sending the `version` that shows them"
        _require_acting_host(draft, command.by, action)
    check_entropy(command.entropy)
    require_status(table, "starting", "waiting")
    first_seat = command.first_seat
    if first_seat is not None:
        require_seat_exists(table, "first_seat", first_seat)
    if table.is_rated and first_seat is not None:
        raise Refusal(Cause.NOT_FOR_RATED, "at a rated table the `first_seat` is drawn")
    if table.is_rated and not table.seats_of("human"):
        raise Refusal(Cause.NOT_FOR_RATED, "a rated table needs a player in a seat")
    levels = bot_levels(command.bot_levels, [occupant.level for occupant in table.seats])
    draft.record(facts.TableStarted(command.entropy, first_seat, table.seats_of("empty"), levels))
    dealing.deal_if_ready(draft)


def _require_acting_host(draft: Draft, holder: Holder, action: str) -> None:
    since = draft.table.acts_as_host_from(holder)
    if since is None or draft.now < since:
        require_host(draft.table, holder, action)


def _seat_for(table: Table, command: commands.Join) -> Seat:
    asked = command.seat
    held = table.seat_held_for(command.player.handle) if command.player else None
    if asked is not None:
        require_seat_exists(table, "seat", asked)
    if held is not None:
        if asked not in (None, held):
            raise Refusal(Cause.SEAT_TAKEN, f"seat {held} is held for you, not seat {asked}")
        return held
    free, empty = table.free_seats, table.seats_of("empty")
    if command.is_back and asked is not None and table.seats[asked].is_kept:
        return asked
    if asked is not None and asked not in free:
        why = "held for somebody else" if asked in empty else "taken"
        raise Refusal(Cause.SEAT_TAKEN, f"seat {asked} is {why}")
    if not free:
        why = "taken or held for others" if empty else "taken"
        raise Refusal(Cause.TABLE_FULL, f"all {len(table.seats)} seats are {why}")
    return free[0] if asked is None else asked


def _check_rated(table: Table, command: commands.Join) -> None:
    if command.player is UNSET:
        raise Refusal(Cause.NOT_FOR_RATED, "a seat at a rated table takes a player's token")
    others = (c for c in table.seats if c.player or c.invited not in (None, command.player.handle))
    if table.terms.turn_seconds is None and any(others):
        raise Refusal(Cause.NOT_FOR_RATED, NEEDS_A_CLOCK)


def check_entropy(entropy: str | None) -> None:
    if entropy is not None:
        limits.check_text("entropy", entropy, limits.ENTROPY_LENGTH)
