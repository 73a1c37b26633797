"""A player's feed, followed through outages and expired cursors."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable

from drey.kit.client.cutting import is_awaited
from drey.kit.client.seats import Seats
from drey.kit.client.session import Session
from drey.kit.plain import Json
from drey.transport.errors import Problem

RECONNECT_SECONDS = 0.2
_AMID_WAITING = "waiting:"
"""Before a cursor, from which the feed goes on once it has listed all that still waits."""


async def follow(
    session: Session,
    seats: Seats,
    after: str | None,
    query: Json,
    on_connect: Callable[[], Awaitable[object]],
) -> AsyncGenerator[Json, None]:
    """With no cursor, or one that has expired, it begins with what waits for the player now."""
    told: dict[tuple[str, str], int] = {}
    while True:
        if after is None or after == "now":
            now = (await session.get("/me/feed", after="now", **query))["next"]
            after = _AMID_WAITING + now if after is None else now
        if after.startswith(_AMID_WAITING):
            amid, after, told = after, after.removeprefix(_AMID_WAITING), {}
            waiting = [item async for item in _waiting(session, seats, query.get("text"))]
            for item in waiting:
                told[item["type"], item["table_id"]] = item.get("view", {}).get("version", 0)
                yield item | {"cursor": after if item is waiting[-1] else amid}
        try:
            async with session.stream("/me/feed", after=after, **query) as messages:
                await on_connect()
                async for message in messages:
                    item = session.decoded(message)
                    after = item["cursor"]
                    _note(seats, item)
                    # What happened while the lists were read may have been told from them.
                    name, version = (item["type"], item["table_id"]), item.get("view", {})
                    if told.get(name, -1) < version.get("version", 0):
                        yield item
                    elif "view" not in item:
                        del told[name]
        except Problem as problem:
            if problem.code != "cursor_expired":
                raise
            after = None
        await asyncio.sleep(RECONNECT_SECONDS)


def _note(seats: Seats, item: Json) -> None:
    if "view" in item:
        seats.note(item["view"])
    elif "event" in item and (witness := seats.witnesses.get(item["table_id"])):
        if witness.in_play_at:  # Before the deal, the player may yet change seats.
            witness.hear([item["event"]])
    elif item["type"] == "ended" and (witness := seats.witnesses.get(item["table_id"])):
        witness.is_over = True
        seats.check(witness.place)


async def _waiting(session: Session, seats: Seats, text: bool | None) -> AsyncGenerator[Json, None]:
    """The items that would have told of how things stand."""

    def item(kind: str, table: Json, **more: object) -> Json:
        words = {"text": table["text"]["prompt"]} if text else {}
        return {"type": kind, "table_id": table["id"], "game": table["game"], **more, **words}

    known = set(seats.witnesses)
    # In this order, or a table that starts meanwhile could be in neither list.
    for status in ("waiting", "playing"):
        async for view in session.pages("/me/tables", status=status, text=text):
            known.discard(seats.note(view)["id"])
            if view["legal_moves"] or is_awaited(view):
                yield item("your_turn" if view["legal_moves"] else "your_cut", view, view=view)
            elif status == "waiting" and view["you"] is None and not view["host"]:
                host = view.get("host_player")
                yield item("invited", view, **({"by": host["handle"]} if host else {}))
    for table_id in known:
        try:
            view = seats.note(await session.get(f"/tables/{table_id}", text=text))
        except Problem:
            continue  # A lost table tells against the next deal.
        if view["ending"] is not None:
            result = {"result": view["result"]} if view["result"] else {}
            yield item("ended", view, ending=view["ending"], **result)
