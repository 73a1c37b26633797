"""The follower that writes players' feeds and lists, and looks after the tables where they wait."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from drey.domain.record import facts
from drey.domain.table.state import Table
from drey.services.followers.follower import Follower
from drey.services.followers.milestones import Milestone, milestones_in
from drey.services.referee import Referee
from drey.services.seeks import Seeks
from drey.store.log.outboxes import OutboxEntry
from drey.store.players.bot_games import BotGames, lone_player
from drey.store.players.feed_items import ItemType, Note
from drey.store.players.feeds import Feeds, Position, Telling
from drey.store.players.lists import memberships
from drey.store.tables.milestones import Reason
from drey.store.tables.table_log import Tables

_FOLLOWS = Reason.BEGAN | Reason.ENDED | Reason.SEATS | Reason.TURN | Reason.CUT | Reason.ASKED


class FeedFollower(Follower):
    name = "players"

    def __init__(
        self, tables: Tables, feeds: Feeds, bot_games: BotGames, referee: Referee, seeks: Seeks
    ) -> None:
        self._tables = tables
        self._feeds = feeds
        self._bot_games = bot_games
        self._referee = referee
        self._seeks = seeks

    def wants(self, entry: OutboxEntry) -> bool:
        return True

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        """Each player is told in order, and all players at once."""
        by_player: dict[str, list[Telling]] = defaultdict(list)
        waiting: dict[str, Table] = {}
        for milestone in await milestones_in(news, _FOLLOWS, self._tables):
            table = milestone.stored.table
            if concerned := _concerned(milestone):
                position = await self._position(milestone)
                then, reseated = table, list[str]()
                if Reason.SEATS in milestone.reasons:  # The player may have left again since.
                    then = await self._tables.at(milestone.stored, milestone.version)
                    reseated = await self._told_of_seats(milestone, then)
                for handle in concerned:
                    telling = _telling(milestone, position, handle, then, handle in reseated)
                    by_player[handle].append(telling)
            if Reason.AFRESH in milestone.reasons:
                await self._restore(table)
            if table.status == "waiting":
                waiting[table.id] = table
        if len(by_player) == 1:  # As for most moves, where a task would be much of the cost.
            await self._feeds.tell(*by_player.popitem())
        else:
            await asyncio.gather(*map(self._feeds.tell, by_player, by_player.values()))
        if waiting:  # Only now, since an account that closes later is followed by those lists.
            await asyncio.gather(*map(self._referee.remove_absentees, waiting.values()))

    async def _restore(self, table: Table) -> None:
        """What a command would have noted beside the table, had it not come from a backup."""
        await self._seeks.restore(table)
        if handle := lone_player(table):
            await self._bot_games.of(handle).restore(table.id)

    async def _told_of_seats(self, milestone: Milestone, then: Table) -> list[str]:
        """At a table that people gather at: those who wait there, or have just been freed."""
        is_gathering = then.status == "waiting" and not (then.terms.sought or then.terms.tournament)
        if not is_gathering or then.version == 1 or Reason.AFRESH in milestone.reasons:
            return []
        (event,) = await self._tables.events(milestone.stored, then.version - 1, 1)
        match event.data:
            case facts.SeatVacated(by_host=True):
                before = await self._tables.at(milestone.stored, then.version - 1)
                told = [*before.players, *(h for h in before.invited if h not in then.invited)]
                actor = then.host_player
            case facts.SeatTaken(player=player) | facts.SeatClaimed(player=player):
                told, actor = then.players, player or None
            case _:
                told, actor = then.players, None
        return [handle for handle in told if actor is None or handle != actor.handle]

    async def _position(self, milestone: Milestone) -> Position:
        if Reason.AFRESH in milestone.reasons:
            # Chat since a turn was told of does not make it another turn.
            table = await self._tables.at(milestone.stored, milestone.version)
            step_began_at = table.cut.step_began_at if table.cut else 0
            return 0, max(table.asked_at, step_began_at, table.created_at)
        (event,) = await self._tables.events(milestone.stored, milestone.version - 1, 1)
        return milestone.version, event.at


def _concerned(milestone: Milestone) -> Sequence[str]:
    if milestone.asked_by:
        return [milestone.asked_by]
    if milestone.reasons != Reason.TURN:
        return milestone.stored.table.ever_players
    mover = _mover(milestone)
    return [mover] if mover else []


def _mover(milestone: Milestone) -> str | None:
    if Reason.TURN not in milestone.reasons or milestone.to_move is None:
        return None
    player = milestone.stored.table.seats[milestone.to_move].player
    return None if player is None else player.handle


def _cutters(milestone: Milestone) -> list[str]:
    """The players whom the step that began at this milestone asked. The table may have gone on."""
    table = milestone.stored.table
    if (cut := table.cut) is None:
        return []
    seats = cut.pledges if milestone.head in cut.heads else cut.seats
    return [player.handle for seat in seats if (player := table.seats[seat].player)]


def _telling(
    milestone: Milestone, position: Position, handle: str, then: Table, tell_seats: bool
) -> Telling:
    table, reasons = milestone.stored.table, milestone.reasons
    takes_part = table.holder_of(handle) is not None
    began = takes_part and Reason.BEGAN in reasons
    news: list[ItemType] = ["your_turn"] if _mover(milestone) == handle else []
    if tell_seats:
        news.append("seats_changed")
    if Reason.CUT in reasons and handle in _cutters(milestone):
        news.append("your_cut")
    if Reason.AFRESH in reasons:  # The past is not news, but what is still awaited may be.
        is_offered = handle in table.invited and not table.is_over
    else:
        is_offered = any(each.handle == handle for each in table.terms.invitations or ())
        if began:
            news.insert(0, "started")
        if Reason.ENDED in reasons and (takes_part or table.seat_held_for(handle) is not None):
            news.append("ended")
    offer: ItemType = "rematch_offered" if table.terms.rematch_of else "invited"

    def note(type: ItemType) -> str:
        return str(Note(type, table.id, milestone.version, milestone.head))

    sat = bool(milestone.asked_by) or then.holder_of(handle) is not None
    events = note("event"), milestone.version, sat
    if reasons in (Reason.TURN, Reason.ASKED):
        return Telling(table.id, position, "", [*map(note, news)], events, [], [], [])
    listed, unlisted = memberships(table, handle)
    is_chosen = not (table.terms.sought or table.terms.tournament)
    company = table.players if began and is_chosen else []
    invitation = note(offer) if is_offered else ""
    items = [*map(note, news)]
    return Telling(table.id, position, invitation, items, events, listed, unlisted, company)
