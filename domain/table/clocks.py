"""Deciding what happens when time runs out."""

from drey.domain import limits
from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, dealing, leaving, seating
from drey.domain.table.draft import Draft
from drey.domain.table.guards import require_status, seat_held_by
from drey.domain.terms import HOST


def call_clock(draft: Draft, command: commands.CallClock) -> None:
    table, seconds = draft.table, command.seconds
    caller, seat = seat_held_by(table, command.by), table.to_move
    require_status(table, "calling a clock", "playing")
    if table.seats[caller].controller != "human":
        raise Refusal(Cause.NOT_SEATED, "only the people still seated can call a clock")
    if table.terms.turn_seconds is not None:
        raise Refusal(Cause.CLOCK_NOT_ALLOWED, "this table has a clock of its own")
    if seat is None or seat == caller or table.bot_to_move is not None:
        raise Refusal(Cause.CLOCK_NOT_ALLOWED, "the table is not waiting for another person")
    if not limits.CALLED_CLOCK_SECONDS <= seconds <= limits.TURN_SECONDS:
        detail = f"`seconds` must be from {limits.CALLED_CLOCK_SECONDS} to {limits.TURN_SECONDS}"
        raise Refusal(Cause.CLOCK_NOT_ALLOWED, detail)
    if table.called_deadline is None:
        draft.record(facts.ClockCalled(seat, caller, seconds))


def time_out(draft: Draft) -> None:
    table = draft.table
    seat, deadline, starts_at = table.to_move, table.deadline, table.starts_at
    if starts_at is not None and draft.now >= starts_at:
        seating.start(draft, commands.Start(HOST))
        return
    cut = table.open_cut
    if cut and cut.step and draft.now >= cut.deadline:
        dealing.time_out(draft, cut.step, cut.awaited)
        return
    if seat is None or deadline is None or draft.now < deadline:
        raise Refusal(Cause.NOT_DUE, "no deadline has passed")
    was_called = table.called_deadline is not None
    draft.record(facts.TurnTimedOut(seat))
    if table.is_contest:
        leaving.give_up(draft, facts.SeatResigned(seat, "timeout"))
    elif was_called or table.seats[seat].timeouts_running >= limits.TIMEOUTS_BEFORE_HANDOVER:
        draft.record(facts.SeatHandedOver(seat, "timeouts"))


def expire(draft: Draft, command: commands.Expire) -> None:
    table, seat, seconds = draft.table, draft.table.to_move, command.idle_seconds
    if table.is_over or draft.now < table.last_at + seconds * 1000:
        raise Refusal(Cause.NOT_DUE, f"the table has not been idle for {seconds} s")
    if table.open_cut:
        raise Refusal(Cause.NOT_DUE, "a cut ends by its own deadline")
    if table.is_contest and table.terms.turn_seconds and draft.now < (table.deadline or 0):
        raise Refusal(Cause.NOT_DUE, "the seat to move has time left on its clock")
    if table.is_contest and seat is not None and table.bot_to_move is None:
        # Or walking away would be the way out of a lost game.
        leaving.give_up(draft, facts.SeatResigned(seat, "idle", seconds))
    else:
        draft.end("idle", idle_seconds=seconds)
