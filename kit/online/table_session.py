"""One table of a program's, from its invitation to its end.

It acts on the table's latest view and never on what it did before, so a restart loses nothing.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter

from drey.kit.match import Turn
from drey.kit.memory import Memory
from drey.kit.online.account import Account
from drey.kit.online.server import Problem
from drey.kit.plain import Json, plain

WAITS_FOR_A_HOST_SECONDS = 600
_EVENTS_AT_ONCE = 1000
_OVERTAKEN = (
    "already_seated",
    "stale_ply",
    "not_your_turn",
    "seat_with_bot",
    "wrong_status",
    "history_changed",
)


class TableSession:
    def __init__(
        self, account: Account, table_id: str, objection: Callable[[Json], str | None]
    ) -> None:
        self.is_seated = False
        self._account = account
        self._server = account.server
        self._path = f"/tables/{table_id}"
        self._name = f"Table {table_id}"
        self._objection = objection
        self._view: Json | None = None
        self._is_doubtful = False
        self._news = asyncio.Event()
        self._memory: Memory | None = None
        self._heard_head = ""
        self._has_begun = False

    def tell(self, view: Json | None) -> None:
        """News of the table. Without a view, it looks for itself."""
        if view is None:
            self._is_doubtful = True
        elif self._view is None or view["version"] > self._view["version"]:
            self._view = view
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
            return False
        if view["ending"] is not None and view["you"] is not None:
            self._say(_outcome(view))
        return view["you"] is not None and view["status"] == "finished"

    async def withdraw(self) -> None:
        """From a seek, so that nobody is matched with a program that has gone."""
        view = self._view
        if view and view["status"] == "waiting" and view["you"] is not None and not _host(view):
            with suppress(Problem):
                # Once play has begun, the same call would give the game up.
                view = await self._server.get(self._path)
                if view["status"] == "waiting":
                    await self._act(view, "leave")

    async def _next_view(self) -> Json:
        await self._news.wait()
        self._news.clear()
        if self._is_doubtful or self._view is None:
            # Forgotten, since after a failover the true view can be an earlier one.
            self._is_doubtful, self._view = False, None
            fetched = await self._server.get(self._path)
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
            if problem.code not in _OVERTAKEN:
                raise
            if problem.code == "history_changed":
                self._memory = None
            elif view["legal_moves"]:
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
            await self._server.post(f"{self._path}/decline", {})
            self._say(f"declined {offer}: {objection}.")
            return False
        self.is_seated = True
        joined = await self._server.post(f"{self._path}/seats", self._account.sitting_down())
        self._say(f"accepted {offer}.")
        self.tell(joined["table"])
        return True

    async def _keep_seat(self, view: Json) -> bool:
        seat, key = view["seats"][view["you"]], self._account.public_key
        self.is_seated = True
        if seat.get("public_key", key) != key:
            self._say(f"cannot play: the seat signs with {seat['public_key']}; see --signing-key.")
            return False
        if view["status"] == "waiting":
            return await self._await_start(view)
        if not self._has_begun:
            self._has_begun = True
            others = ", ".join(each["name"] or "a bot" for each in view["seats"] if each != seat)
            self._say(f"playing {view['game']} against {others}.")
        if seat["away"]:
            self.tell(await self._server.post(f"{self._path}/return", {}))
        elif view["legal_moves"]:
            await self._move(view)
        return True

    async def _await_start(self, view: Json) -> bool:
        """A host who never starts must not hold one of the program's tables for good."""
        if _host(view) in (None, self._account.handle):
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(WAITS_FOR_A_HOST_SECONDS):
                return await self._news.wait()
        self.tell(latest := await self._server.get(self._path))
        if latest["head"] != view["head"]:
            return True
        await self._act(view, "leave")
        self.is_seated = False
        self._say("left, since its host has not started it.")
        return False

    async def _move(self, view: Json) -> None:
        # The bot gets a copy, since what is signed must not be its to change.
        turn = Turn(plain(view), await self._memory_of(view))
        move = await self._account.thinker.move(turn)
        if move is None:
            self.tell(await self._act(view, "resign"))
            return
        body = {"ply": view["ply"], "move": move}
        body |= self._account.signature(view, "move", **body)
        self.tell(await self._server.post(f"{self._path}/moves", body, keyed=False))

    async def _memory_of(self, view: Json) -> Memory:
        memory = self._memory = self._memory or Memory(view["you"])
        while (lacking := view["version"] - memory.version) > 0:
            query = {"after": memory.version, "limit": min(lacking, _EVENTS_AT_ONCE)}
            vouching = {"head": self._heard_head} if memory.version else {}
            events = (await self._server.get(f"{self._path}/events", **query, **vouching))["items"]
            if not events:
                break
            memory.hear(events)
            self._heard_head = events[-1]["hash"]
        if self._heard_head != view["head"]:
            raise Problem("history_changed", "the table's past is not the one that was read")
        return memory

    async def _act(self, view: Json, act: str) -> Json:
        count = view["seats"][view["you"]].get("signed_acts")
        signature = self._account.signature(view, act, signed_acts=count)
        return await self._server.post(f"{self._path}/{act}", signature)

    def _say(self, text: str) -> None:
        self._account.say(f"{self._name}: {text}")


def _host(view: Json) -> str | None:
    handle: str | None = view.get("host_player", {}).get("handle")
    return handle


def _outcome(view: Json) -> str:
    if view["result"] is None:
        return "abandoned."
    seat, result = view["you"], view["result"]
    verdict = "won" if seat in result["winners"] else "lost"
    if view["seats"][seat].get("resigned"):
        verdict = "resigned"
    return f"{verdict} from seat {seat}, with the scores {result['scores']}."
