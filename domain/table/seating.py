"""Deciding who sits where, when play starts, and what happens when people go away."""

from typing import Literal, cast

from drey.domain import limits
from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.draft import Draft
from drey.domain.table.guards import require_host, require_seat_exists, require_status, seat_held_by
from drey.domain.table.state import Table
from drey.domain.terms import Seat


def join(draft: Draft, command: commands.Join, *, host: bool = False) -> None:
    table = draft.table
    limits.check_text("name", command.name, limits.NAME_LENGTH)
    _check_entropy(command.entropy)
    require_status(table, "joining", "waiting")
    free = table.seats_of("empty")
    if command.seat is not None:
        require_seat_exists(table, "seat", command.seat)
        if command.seat not in free:
            raise Refusal(Cause.SEAT_TAKEN, f"seat {command.seat} is taken")
    elif not free:
        raise Refusal(Cause.TABLE_FULL, f"all {len(table.chairs)} seats are taken")
    _require_seat_changes_left(table)
    seat = free[0] if command.seat is None else command.seat
    draft.record(facts.SeatTaken(seat, command.name, host, command.entropy))


def start(draft: Draft, command: commands.Start) -> None:
    table = draft.table
    require_host(table, command.by, "start the table")
    _check_entropy(command.entropy)
    require_status(table, "starting", "waiting")
    first_seat, seats = command.first_seat, len(table.chairs)
    if first_seat is not None:
        require_seat_exists(table, "first_seat", first_seat)
    wishes = command.bot_levels or ()
    if len(wishes) > seats:
        detail = f"`bot_levels` names {len(wishes)} seats, and this table has {seats}"
        raise Refusal(Cause.NO_SUCH_SEAT, detail)
    padded = [*wishes, *[None] * (seats - len(wishes))]
    levels = [wish or table.terms.bot_level for wish in padded]
    draft.record(facts.TableStarted(command.entropy, first_seat, table.seats_of("empty"), levels))
    if first_seat is None:
        draw = draft.shuffle(facts.SEATS_PILE, [str(seat) for seat in range(seats)])
        draft.record(draw)
        first_seat = int(cast("list[str]", draw.order)[0])
    draft.record(facts.PlayBegan(first_seat))
    draft.run_on()


def leave(draft: Draft, command: commands.Leave) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "leaving", "waiting", "playing")
    # Never limited: a person can always go. Each leaving needs a joining or a return, which are.
    if table.status == "waiting":
        draft.record(facts.SeatVacated(seat))
    elif table.chairs[seat].controller == "human":
        _hand_over(draft, seat, "left")


def take_back(draft: Draft, command: commands.Return) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "returning", "playing")
    if table.chairs[seat].controller == "bot":
        _require_seat_changes_left(table)
        draft.record(facts.SeatTakenBack(seat))


def abandon(draft: Draft, command: commands.Abandon) -> None:
    table = draft.table
    seat = table.viewer(command.by)
    require_status(table, "abandoning", "waiting", "playing")
    humans = table.seats_of("human")
    if table.status == "waiting" or not humans:
        require_host(table, command.by, "abandon a table at which no person is playing")
        draft.end("host")
    elif seat is None or seat not in humans:
        raise Refusal(Cause.NOT_SEATED, "only the people still seated can abandon a game in play")
    elif not table.chairs[seat].wants_to_abandon:
        draft.record(facts.AbandonAsked(seat))
        _end_if_agreed(draft)


def time_out(draft: Draft) -> None:
    table = draft.table
    seat, deadline = table.to_move, table.deadline
    if seat is None or deadline is None or draft.now < deadline:
        raise Refusal(Cause.NOT_DUE, "no deadline has passed")
    draft.record(facts.TurnTimedOut(seat))
    if table.chairs[seat].timeouts_running >= limits.TIMEOUTS_BEFORE_HANDOVER:
        _hand_over(draft, seat, "timeouts")


def expire(draft: Draft, command: commands.Expire) -> None:
    table = draft.table
    if table.is_over or draft.now < table.last_at + command.idle_seconds * 1000:
        raise Refusal(Cause.NOT_DUE, f"the table has not been idle for {command.idle_seconds} s")
    draft.end("idle", idle_seconds=command.idle_seconds)


def _hand_over(draft: Draft, seat: Seat, reason: Literal["left", "timeouts"]) -> None:
    draft.record(facts.SeatHandedOver(seat, reason))
    _end_if_agreed(draft)


def _end_if_agreed(draft: Draft) -> None:
    humans = [chair for chair in draft.table.chairs if chair.controller == "human"]
    if humans and all(chair.wants_to_abandon for chair in humans):
        draft.end("agreed")


def _check_entropy(entropy: str | None) -> None:
    if entropy is not None:
        limits.check_text("entropy", entropy, limits.ENTROPY_LENGTH)


def _require_seat_changes_left(table: Table) -> None:
    if table.seat_changes >= limits.SEAT_CHANGES:
        detail = f"a table takes at most {limits.SEAT_CHANGES} seat changes"
        raise Refusal(Cause.TABLE_LIMIT, detail)
