"""The follower that ends all that a closed or barred account was waiting for.

It finds those things by the player's own indexes, which trail the tables and tournaments. So the
followers that write those indexes check from the other side, and nothing slips between the two.
"""

from collections.abc import Sequence

from drey.domain.players.handles import handle_key
from drey.services.followers.follower import Follower
from drey.services.referee import Referee
from drey.services.tournament_director import TournamentDirector
from drey.store.log.outboxes import OutboxEntry
from drey.store.players.accounts import PLAYER, Accounts
from drey.store.players.feeds import Feeds
from drey.store.players.learners import Learners
from drey.store.players.lists import Lists
from drey.store.tournaments.tournaments import Tournaments

_TABLES_AT_ONCE = 100


class AccountFollower(Follower):
    name = "accounts"

    def __init__(
        self,
        accounts: Accounts,
        feeds: Feeds,
        lists: Lists,
        learners: Learners,
        tournaments: Tournaments,
        referee: Referee,
        director: TournamentDirector,
    ) -> None:
        self._accounts = accounts
        self._feeds = feeds
        self._lists = lists
        self._learners = learners
        self._tournaments = tournaments
        self._referee = referee
        self._director = director

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        owners = {entry.id for entry in news if entry.kind == PLAYER}
        for handle in await self._accounts.departed(owners):
            await self._leave_waiting_tables(handle)
            for id in await self._tournaments.of(handle):
                await self._director.attend(id)
            if (
                account := await self._accounts.log.state(handle_key(handle))
            ) and account.is_closed:
                await self._feeds.erase(handle)
                await self._learners.log.erase(handle_key(handle))

    async def _leave_waiting_tables(self, handle: str) -> None:
        cursor = None
        while True:
            page = await self._lists.page(handle, "waiting", cursor, _TABLES_AT_ONCE)
            for table in page.tables:
                await self._referee.remove_absentees(table)
            if (cursor := page.next) is None:
                return
