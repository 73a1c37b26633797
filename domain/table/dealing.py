"""Deciding the cut, and the deal that follows it.

When a seat reveals, the secret, the options, the seats and all other entropy are already bound by
the head that it saw. So nobody, alone or together with the server, can steer the deal.
"""

import re
from typing import cast

from msgspec import UNSET

from drey.domain import limits
from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, leaving, signatures
from drey.domain.table.cut import Cut, pledge_of
from drey.domain.table.draft import Draft
from drey.domain.table.guards import require_status, seat_held_by
from drey.domain.table.state import Table
from drey.domain.terms import CutStep, Seat

PLEDGE_PATTERN = "^[0-9a-fA-F]{64}$"


def pledge(draft: Draft, command: commands.Pledge) -> None:
    table, pledged = draft.table, command.pledge.lower()
    seat = seat_held_by(table, command.by)
    if not re.fullmatch(PLEDGE_PATTERN, pledged):
        raise Refusal(Cause.INVALID_TEXT, "`pledge` is a SHA-256 as 64 hex digits")
    cut = _cut_of(table, seat)
    if cut.pledges.get(seat) == pledged:
        return
    if seat in cut.pledges:
        raise Refusal(Cause.CUT_OUT_OF_ORDER, f"seat {seat} has made another `pledge` already")
    _require_step(table, cut, "pledge")
    draft.record(facts.CutPledged(seat, pledged))


def reveal(draft: Draft, command: commands.Reveal) -> None:
    table, entropy, head = draft.table, command.entropy, command.head
    seat = seat_held_by(table, command.by)
    limits.check_text("entropy", entropy, limits.ENTROPY_LENGTH)
    cut = _cut_of(table, seat)
    if seat not in cut.pledges:
        raise Refusal(Cause.CUT_OUT_OF_ORDER, f"seat {seat} has made no `pledge` to reveal")
    if pledge_of(entropy) != cut.pledges[seat]:
        detail = f"the SHA-256 of this `entropy` is not the `pledge` of seat {seat}"
        raise Refusal(Cause.PLEDGE_MISMATCH, detail)
    if seat in cut.reveals:
        return
    _require_step(table, cut, "reveal")
    if head is not UNSET and head not in cut.heads:
        raise Refusal(Cause.HISTORY_CHANGED, "`head` is not that of a view which asks to reveal")
    signature = signatures.of_reveal(table, seat, entropy, head, command.signature)
    draft.record(facts.CutRevealed(seat, entropy, head, signature))
    deal_if_ready(draft)


def time_out(draft: Draft, step: CutStep, awaited: list[Seat]) -> None:
    """The cut goes on without the seats that have not answered, and the history names them."""
    draft.record(facts.CutTimedOut(step, awaited))
    deal_if_ready(draft)


def deal_if_ready(draft: Draft) -> None:
    table = draft.table
    if table.open_cut is not None:
        return
    first_seat = table.chosen_first_seat
    if first_seat is None:
        draw = draft.shuffle(facts.SEATS_PILE, [str(seat) for seat in range(len(table.seats))])
        draft.record(draw)
        first_seat = int(cast("list[str]", draw.order)[0])
    draft.record(facts.PlayBegan(first_seat))
    draft.run_on()
    if not table.is_over and any(occupant.resigned for occupant in table.seats):
        leaving.end_if_conceded(draft)


def _cut_of(table: Table, seat: Seat) -> Cut:
    if not table.seats[seat].cuts:
        raise Refusal(Cause.CUT_OUT_OF_ORDER, f"seat {seat} was taken without `cut`")
    if table.cut is None:
        raise Refusal(Cause.CUT_OUT_OF_ORDER, "the cut comes after the table's start")
    return table.cut


def _require_step(table: Table, cut: Cut, step: CutStep) -> None:
    if cut.step == "pledge" and step == "reveal":
        detail = "it is too early to reveal: wait until the view's `cut` has the step `reveal`"
        raise Refusal(Cause.CUT_OUT_OF_ORDER, detail)
    if cut.step != step:
        raise Refusal(Cause.CUT_OUT_OF_ORDER, f"the time to {step} has run out")
    require_status(table, "the cut", "playing")
