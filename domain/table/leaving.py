"""Deciding what happens when people leave, resign or abandon a game."""

from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, signatures
from drey.domain.table.draft import Draft
from drey.domain.table.guards import (
    require_host,
    require_seat_changes_left,
    require_status,
    seat_held_by,
)
from drey.domain.table.state import Table
from drey.domain.terms import Seat


def leave(draft: Draft, command: commands.Leave) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "leaving", "waiting", "playing")
    if table.seats[seat].controller != "human":
        return
    signature = signatures.of_act(table, seat, "leave", command.signature)
    # Never limited: a person can always go. Each leaving needs a joining or a return, which are.
    if table.status == "waiting":
        draft.record(facts.SeatVacated(seat, signature=signature))
    elif table.is_contest and not _is_home(table, seat):
        give_up(draft, facts.SeatResigned(seat, "left", signature=signature))
    else:
        draft.record(facts.SeatHandedOver(seat, "left", signature))


def take_back(draft: Draft, command: commands.Return) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "returning", "playing")
    if table.seats[seat].resigned:
        raise Refusal(Cause.NOT_SEATED, "you have resigned this seat, and that is final")
    if table.seats[seat].controller == "bot":
        require_seat_changes_left(table)
        draft.record(facts.SeatTakenBack(seat))


def resign(draft: Draft, command: commands.Resign) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    if table.seats[seat].resigned:
        return
    require_status(table, "resigning", "playing")
    signature = signatures.of_act(table, seat, "resign", command.signature)
    give_up(draft, facts.SeatResigned(seat, "asked", signature=signature))


def give_up(draft: Draft, resignation: facts.SeatResigned) -> None:
    """In mid-cut the game ends only after its deal, so that no cut is hidden by a resignation."""
    draft.record(resignation)
    if draft.table.open_cut is None:
        end_if_conceded(draft)


def end_if_conceded(draft: Draft) -> None:
    """The game goes on only while two seats can still win, and a person has one of them."""
    seats = draft.table.seats
    rest = [occupant for occupant in seats if not occupant.resigned]
    if len(rest) < 2 or not any(occupant.is_in_contention for occupant in rest):
        draft.finish("resigned", range(len(seats)))


def abandon(draft: Draft, command: commands.Abandon) -> None:
    """Only a wish abandons a game in play, never a leaving: whoever ends it has asked to."""
    table = draft.table
    seat = table.viewer(command.by)
    require_status(table, "abandoning", "waiting", "playing")
    humans = table.seats_of("human")
    if table.status == "playing" and table.is_contest:
        _require_rivals_to_agree(table)
    if table.status == "waiting" or not humans:
        require_host(table, command.by, "abandon a table at which no person is playing")
        draft.end("host")
        return
    if seat is None or seat not in humans:
        raise Refusal(Cause.NOT_SEATED, "only the people still seated can abandon a game in play")
    if not table.seats[seat].wants_to_abandon:
        signature = signatures.of_act(table, seat, "abandon", command.signature)
        draft.record(facts.AbandonAsked(seat, signature))
    if all(table.seats[human].wants_to_abandon for human in humans):
        draft.end("agreed")


def end_by_operator(draft: Draft) -> None:
    require_status(draft.table, "ending", "waiting", "playing")
    draft.end("operator")


def play_on(draft: Draft, command: commands.PlayOn) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "playing on", "playing")
    if table.seats[seat].wants_to_abandon:
        require_seat_changes_left(table)
        draft.record(facts.AbandonWithdrawn(seat))


def _is_home(table: Table, seat: Seat) -> bool:
    return table.position is not None and table.game.has_finished(table.position, seat)


def _require_rivals_to_agree(table: Table) -> None:
    # A bot cannot agree, and neither a loss to one nor a resignation may be wiped out.
    if table.seats_of("bot"):
        detail = "a rated or tournament game is abandoned only if a person in every seat agrees"
        raise Refusal(Cause.NOT_FOR_RATED, f"{detail}; resign instead")
