"""The follower that moves a tournament on when it changes, or when one of its tables ends."""

import asyncio
from collections.abc import Sequence

from drey.domain.table.state import Table
from drey.services.followers.follower import Follower
from drey.services.followers.milestones import milestones_in
from drey.services.tournament_director import TournamentDirector
from drey.store.log.outboxes import OutboxEntry
from drey.store.tables.milestones import Reason
from drey.store.tables.table_log import Tables
from drey.store.tournaments.tournaments import TOURNAMENT


class TournamentFollower(Follower):
    name = "tournaments"

    def __init__(self, tables: Tables, director: TournamentDirector) -> None:
        self._tables = tables
        self._director = director

    async def take(self, news: Sequence[OutboxEntry]) -> None:
        ended: dict[str, list[Table]] = {entry.id: [] for entry in news if entry.kind == TOURNAMENT}
        for milestone in await milestones_in(news, Reason.ENDED, self._tables):
            if id := milestone.stored.table.terms.tournament:
                ended.setdefault(id, []).append(milestone.stored.table)
        await asyncio.gather(*map(self._director.attend, ended, ended.values()))
