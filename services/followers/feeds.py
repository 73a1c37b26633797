"""The follower that writes players' feeds and lists."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from drey.domain.players.handles import handle_key
from drey.domain.terms import Millis
from drey.services.followers.follower import Milestone
from drey.services.seeks import restore_pointer
from drey.store import clock
from drey.store.players.feeds import KEPT_HOURS, ItemType, Note
from drey.store.players.lists import places
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.cache import Tables
from drey.store.tables.outbox import Reason

Mark = tuple[int, Millis]
"""A version and a time. A milestone is news if either is past all that was told of its table."""

_NOTIFY = Script("notify")


class FeedFollower:
    name = "players"
    follows = Reason.BEGAN | Reason.ENDED | Reason.SEATS | Reason.TURN | Reason.CUT

    def __init__(self, link: Link, tables: Tables) -> None:
        self._link = link
        self._tables = tables
        self.kept_millis = KEPT_HOURS * 3_600_000

    async def take(self, milestones: Sequence[Milestone]) -> None:
        """Each player is told in order, and all players at once."""
        by_player: dict[str, list[tuple[Milestone, Mark]]] = defaultdict(list)
        for milestone in milestones:
            if concerned := _concerned(milestone):
                mark = await self._mark(milestone)
                for handle in concerned:
                    by_player[handle].append((milestone, mark))
            if Reason.AFRESH in milestone.reasons:
                await restore_pointer(self._link, milestone.stored.table)
        await asyncio.gather(*(self._tell(handle, news) for handle, news in by_player.items()))

    async def _mark(self, milestone: Milestone) -> Mark:
        if Reason.AFRESH in milestone.reasons:
            # Chat since a turn was told of does not make it another turn.
            table = await self._tables.at(milestone.stored, milestone.version)
            step_began_at = table.cut.step_began_at if table.cut else 0
            return 0, max(table.asked_at, step_began_at, table.created_at)
        (event,) = await self._tables.events(milestone.stored, milestone.version - 1, 1)
        return milestone.version, event.at

    async def _tell(self, handle: str, news: Sequence[tuple[Milestone, Mark]]) -> None:
        owner = handle_key(handle)
        touched = keys.feed(owner), keys.marks(owner), keys.lists(owner), keys.met(owner)
        for milestone, mark in news:
            plan = msgspec.json.encode(_plan(milestone, mark, handle))
            times = clock.now(), self.kept_millis
            arguments = milestone.stored.table.id, keys.feed_channel(owner), *times, plan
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


def _cutters(milestone: Milestone) -> list[str]:
    """The players whom the step that began at this milestone asked. The table may have gone on."""
    table = milestone.stored.table
    if (cut := table.cut) is None:
        return []
    seats = cut.pledges if milestone.head in cut.heads else cut.seats
    return [player.handle for seat in seats if (player := table.chairs[seat].player)]


def _plan(milestone: Milestone, mark: Mark, handle: str) -> tuple[object, ...]:
    """What the script is to do for one player."""
    table, reasons = milestone.stored.table, milestone.reasons
    takes_part = table.holder_of(handle) is not None
    began = takes_part and Reason.BEGAN in reasons
    news: list[ItemType] = ["your_turn"] if _mover(milestone) == handle else []
    if Reason.CUT in reasons and handle in _cutters(milestone):
        news.append("your_cut")
    if Reason.AFRESH in reasons:  # The past is not news, but what is still awaited may be.
        is_offered = handle in table.invited
    else:
        is_offered = any(each.handle == handle for each in table.terms.invitations or ())
        if began:
            news.insert(0, "started")
        if Reason.ENDED in reasons and (takes_part or table.seat_held_for(handle) is not None):
            news.append("ended")
    offer: ItemType = "rematch_offered" if table.terms.rematch_of else "invited"

    def note(type: ItemType) -> str:
        return str(Note(type, table.id, milestone.version, milestone.head))

    listed, unlisted = ([], []) if reasons == Reason.TURN else places(table, handle)
    is_chosen = not (table.terms.sought or table.terms.tournament)
    company = table.players if began and is_chosen else []
    return *mark, is_offered and note(offer), [*map(note, news)], listed, unlisted, company
