"""The follower that writes players' feeds and lists."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from drey.domain.players.handles import handle_key
from drey.domain.terms import Millis
from drey.store.following.follower import Milestone
from drey.store.players.feeds import KEPT_HOURS, ItemType, Note
from drey.store.players.lists import places
from drey.store.players.seeks import restore_pointer
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.cache import Tables
from drey.store.tables.outbox import Reason

_NOTIFY = Script("notify")


class Notifier:
    name = "players"
    follows = Reason.BEGAN | Reason.ENDED | Reason.SEATS | Reason.TURN

    def __init__(self, link: Link, tables: Tables) -> None:
        self._link = link
        self._tables = tables
        self.kept_millis = KEPT_HOURS * 3_600_000

    async def take(self, milestones: Sequence[Milestone]) -> None:
        """Each player is told in order, and all players at once."""
        by_player: dict[str, list[tuple[Milestone, Millis]]] = defaultdict(list)
        for milestone in milestones:
            if concerned := _concerned(milestone):
                (event,) = await self._tables.events(milestone.stored, milestone.version - 1, 1)
                for handle in concerned:
                    by_player[handle].append((milestone, event.at))
            if Reason.AFRESH in milestone.reasons:
                await restore_pointer(self._link, milestone.stored.table)
        await asyncio.gather(*(self._tell(handle, news) for handle, news in by_player.items()))

    async def _tell(self, handle: str, news: Sequence[tuple[Milestone, Millis]]) -> None:
        owner = handle_key(handle)
        touched = keys.feed(owner), keys.marks(owner), keys.lists(owner), keys.met(owner)
        for milestone, at in news:
            plan = msgspec.json.encode(_plan(milestone, at, handle))
            arguments = milestone.stored.table.id, keys.feed_channel(owner), self.kept_millis, plan
            await self._link.run(_NOTIFY, touched, *arguments, durable=True)


def _concerned(milestone: Milestone) -> Sequence[str]:
    if milestone.reasons != Reason.TURN:
        return milestone.stored.table.ever_players
    mover = _mover(milestone)
    return [mover] if mover else []


def _mover(milestone: Milestone) -> str | None:
    if Reason.TURN not in milestone.reasons or milestone.to_move is None:
        return None
    player = milestone.stored.table.chairs[milestone.to_move].player
    return None if player is None else player.handle


def _plan(milestone: Milestone, at: Millis, handle: str) -> tuple[object, ...]:
    table, reasons = milestone.stored.table, milestone.reasons
    takes_part = table.holder_of(handle) is not None
    is_awaited = table.seat_held_for(handle) is not None
    offer: ItemType = "rematch_offered" if table.terms.rematch_of else "invited"
    turn: list[ItemType] = ["your_turn"] if _mover(milestone) == handle else []
    if_first: list[ItemType]
    if_new: list[ItemType] = []
    if Reason.AFRESH in reasons:
        # The past is not news. Only a feed that never heard of the table is told what is awaited.
        if_first = [offer] if handle in table.invited else turn
    else:
        was_invited = any(each.handle == handle for each in table.terms.invitations or ())
        if_first = [offer] if was_invited else []
        if Reason.BEGAN in reasons and takes_part:
            if_new.append("started")
        if_new += turn
        if Reason.ENDED in reasons and (takes_part or is_awaited):
            if_new.append("ended")
    company = []
    if Reason.BEGAN in reasons and takes_part:
        company = table.players
    return (
        milestone.version,
        at,
        Reason.AFRESH in reasons,
        *(
            [str(Note(type, table.id, milestone.version, milestone.head)) for type in types]
            for types in (if_first, if_new)
        ),
        *(([], []) if reasons == Reason.TURN else places(table, handle)),
        company,
    )
