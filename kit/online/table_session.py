"""One table of a program's, from its invitation to its end.

It acts on the table's latest view and never on what it did before, so a restart loses nothing.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter

from drey.kit.client.asynchronous import OVERTAKEN
from drey.kit.online.account import Account
from drey.kit.plain import Json
from drey.transport.errors import Problem

WAITS_FOR_A_HOST_SECONDS = 600
_CUT_SECONDS = 10


class TableSession:
    def __init__(
        self, account: Account, table_id: str, objection: Callable[[Json], str | None]
    ) -> None:
        self.is_seated = False
        self.tournament: str | None = None
        self._account = account
        self._client = account.client
        self._table = table_id
        self._objection = objection
        self._view: Json | None = None
        self._is_doubtful = False
        self._news = asyncio.Event()
        self._has_begun = False

    def tell(self, view: Json | None) -> None:
        """News of the table. Without a view, it looks for itself."""
        if view is None:
            self._is_doubtful = True
        elif self._view is None or view["version"] > self._view["version"]:
            self._view, self.tournament = view, view.get("tournament")
        else:
            return
        self._news.set()

    async def play(self) -> bool:
        """Until there is nothing more to do here. Says whether a game was played to its end."""
        try:
            while await self._attend(view := await self._next_view()):
                pass
        except Problem as problem:
            self._say(f"cannot play here: {problem}")
            if self._has_begun:
                await self._check()
            return False
        if view["ending"] is not None and view["you"] is not None:
            self._say(_outcome(view))
            if view["state"] is not None or self._has_begun:
                await self._check()
        return view["you"] is not None and view["status"] == "finished"

    async def _check(self) -> None:
        """The client itself warns of a game that fails, or whose cut proves nothing."""
        with suppress(Problem):
            if not (checked := await self._client.check(self._table)).is_alarming:
                self._account.say(str(checked))

    async def withdraw(self) -> None:
        """From a seek, so that nobody is matched with a program that has gone."""
        view = self._view
        if view and view["status"] == "waiting" and view["you"] is not None and not _host(view):
            with suppress(Problem):
                await self._client.withdraw_seek(view)

    async def _next_view(self) -> Json:
        await self._news.wait()
        self._news.clear()
        if self._is_doubtful or self._view is None:
            # Forgotten, since after a failover the true view can be an earlier one.
            self._is_doubtful, self._view = False, None
            fetched = await self._client.view(self._table)
            self._view = max(self._view or fetched, fetched, key=itemgetter("version"))
            if not self._is_doubtful:
                self._news.clear()
        return self._view

    async def _attend(self, view: Json) -> bool:
        """False if the table no longer concerns this program."""
        if view["ending"] is not None:
            return False
        try:
            if view["you"] is None:
                return await self._answer_invitation(view)
            return await self._keep_seat(view)
        except Problem as problem:
            if problem.code not in (*OVERTAKEN, "already_seated"):
                raise
            if view["legal_moves"] and problem.code != "history_changed":
                self._say(f"the move came too late: {problem}")
            self.tell(None)
            return True

    async def _answer_invitation(self, view: Json) -> bool:
        invited = (seat.get("invited") for seat in view["seats"])
        if view["status"] != "waiting" or self._account.handle not in invited:
            return False
        offer = f"{view['game']} from {_host(view)}"
        self.is_seated = False
        if objection := self._objection(view):
            await self._client.decline(view)
            self._say(f"declined {offer}: {objection}.")
            return False
        self.is_seated = True
        joined = await self._client.join(view)
        self._say(f"accepted {offer}.")
        self.tell(joined)
        return True

    async def _keep_seat(self, view: Json) -> bool:
        seat = view["seats"][view["you"]]
        self.is_seated = True
        if not self._client.can_act(view):
            self._say(f"cannot play: the seat signs with {seat['public_key']}; see --signing-key.")
            return False
        if view["status"] == "waiting":
            return await self._await_start(view)
        if not self._has_begun:
            self._has_begun = True
            others = ", ".join(each["name"] or "a bot" for each in view["seats"] if each != seat)
            self._say(f"playing {view['game']} against {others}.")
        if view["cut"] is not None:
            await self._await_deal()
        elif seat["away"]:
            self.tell(await self._client.take_back(view))
        elif view["legal_moves"]:
            await self._move(view)
        return True

    async def _await_deal(self) -> None:
        """The client takes the steps. A table that the server has dropped would send no news."""
        try:
            await asyncio.wait_for(self._news.wait(), _CUT_SECONDS)
        except TimeoutError:
            self.tell(None)

    async def _await_start(self, view: Json) -> bool:
        """A host who never starts must not hold one of the program's tables for good."""
        if _host(view) in (None, self._account.handle):
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(WAITS_FOR_A_HOST_SECONDS):
                return await self._news.wait()
        self.tell(latest := await self._client.view(view))
        if latest["head"] != view["head"]:
            return True
        await self._client.leave(view)
        self.is_seated = False
        self._say("left, since its host has not started it.")
        return False

    async def _move(self, view: Json) -> None:
        move = await self._account.thinker.move(await self._client.turn(view))
        if move is None:
            self.tell(await self._client.resign(view))
        else:
            await self._client.move(view, move)  # The feed tells of what follows.

    def _say(self, text: str) -> None:
        self._account.say(f"Table {self._table}: {text}")


def _host(view: Json) -> str | None:
    handle: str | None = view.get("host_player", {}).get("handle")
    return handle


def _outcome(view: Json) -> str:
    if view["result"] is None:
        return "abandoned."
    seat, result = view["you"], view["result"]
    verdict = "won" if seat in result["winners"] else "lost"
    if view["seats"][seat]["resigned"]:
        verdict = "resigned"
    return f"{verdict} from seat {seat}, with the scores {result['scores']}."
