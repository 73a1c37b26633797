"""Accounting for each deal that a client has revealed for.

A server that dislikes a deal can drop, stall or abandon that table, and offer another whose own cut
is flawless. So a deal is proved only if no earlier one was lost.
"""

import time
from typing import cast

from drey.kit.client.checking import Checked
from drey.kit.client.records import KeptCut, Records
from drey.kit.client.session import Session
from drey.kit.plain import Json
from drey.transport.errors import Problem

_DAY_SECONDS = 24 * 3600
_CUT_SECONDS = 15
"""Well over the two steps of a cut."""


def loss_by(checked: Checked, cut: KeptCut) -> str | None:
    """Whether the way in which a table ended took its deal from the player."""
    table = checked.report.table
    if table is None:
        return "could not be checked" if checked.verdict == "unproven" else "failed its check"
    is_expired = table.ending == "idle" and is_old(cut)
    if table.result is None and not cut.asked_to_end and not is_expired:
        return "was abandoned without your asking"
    return None


def is_old(cut: KeptCut) -> bool:
    """Too long ago for a table that stood all that while to have been swapped for another."""
    return time.time() - cast("float", cut.revealed_at) > _DAY_SECONDS


async def look_up(session: Session, cut: KeptCut) -> Json | str:
    """The table's view once it is past its cut, or else how it was lost."""
    receipt = cast("Json", cut.deal_receipt)
    after, head, wait = receipt["version"], receipt["head"], 0
    deadline = time.monotonic() + _CUT_SECONDS
    try:
        while True:
            view = await session.get(f"/tables/{cut.table}", after=after, head=head, wait=wait)
            if view["state"] is not None or view["ending"] is not None:
                return view
            if time.monotonic() > deadline:
                return "was never dealt"
            after, head, wait = view["version"], view["head"], 5
    except Problem as problem:
        if problem.status not in (404, 409) and problem.code != "table_damaged":
            raise
        return "was rewound" if problem.code == "history_changed" else "is gone"


def replaced_by(cut: KeptCut, records: Records, since: float) -> list[KeptCut]:
    """The lost tables in whose place this one may have come.

    A loss tells against each deal that came before it was noticed, and against one more unless it
    was noticed `since` this deal's check began.
    """
    found = []
    for lost in records.lost_before(cut):
        lost_at = cast("float", lost.lost_at)
        is_before = cast("float", cut.revealed_at) < lost_at
        if lost.replaced_by is None and (lost_at >= since or not is_before):
            lost = records.fill(lost.place, replaced_by=cut.table) or lost
        if is_before or lost.replaced_by == cut.table:
            found.append(lost)
    return found
