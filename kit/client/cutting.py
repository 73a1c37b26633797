"""A seat's two steps of the cut. What it sends is on disk first, so a restart spoils nothing."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import cast

import msgspec

from drey.domain.table.cut import pledge_of
from drey.kit.client.records import GUEST, KeptCut, Place, Records
from drey.kit.client.signing import Keys
from drey.kit.plain import Json


def is_awaited(view: Json) -> bool:
    return view["cut"] is not None and view["you"] in view["cut"]["awaited"]


def handle_at(view: Json) -> str | None:
    """That of the player whose view it is, if they sat down as one."""
    seat = {} if view["you"] is None else view["seats"][view["you"]]
    handle: str | None = (seat.get("player") or {}).get("handle")
    return None if seat.get("claimed") else handle


async def take_steps(
    view: Json,
    place: Place,
    records: Records,
    keys: Keys,
    send: Callable[[Json], Awaitable[Json]],
    opening_proof: Callable[[], Awaitable[bytes]],
) -> None:
    """As many as the table is ready for."""
    kept = await asyncio.to_thread(records.begin_cut, place, handle_at(view) or GUEST)

    async def keep(**values: object) -> KeptCut:
        return cast("KeptCut", await asyncio.to_thread(records.fill, place, **values))

    # Also in the second step, after a restart. It is refused if another device has pledged.
    if kept.opening is None or (kept.receipt is None and view["cut"]["step"] == "pledge"):
        view, opening = await asyncio.gather(
            send({"pledge": pledge_of(kept.entropy)}), opening_proof()
        )
        kept = await keep(opening=opening)
    if not is_awaited(view) or view["cut"]["step"] != "reveal":
        return
    receipt = {"table": place.table, "seat": view["you"], "entropy": kept.entropy}
    receipt |= {"version": view["version"], "head": view["head"]}
    # The first receipt stands: a server that asks again at another head has rewound the table.
    kept = await keep(receipt=msgspec.json.encode(receipt), revealed_at=time.time())
    receipt = cast("Json", kept.deal_receipt)
    records.save("receipts", {f"{place.table}-{receipt['seat']}.json": kept.receipt})
    reveal = {"entropy": kept.entropy, "head": receipt["head"]}
    await send(reveal | keys.signature(view, "cut", **reveal))
