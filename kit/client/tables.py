"""The calls at a table. Unless one says otherwise, it gives the caller's view afterwards."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from typing import Any, Literal, Unpack, cast
from urllib.parse import quote

from drey.domain.record.events import canonical
from drey.domain.terms import Status
from drey.kit.client.directory import DirectoryCalls, Listed
from drey.kit.client.feed import RECONNECT_SECONDS
from drey.kit.client.moving import Moves
from drey.kit.client.seats import Seats
from drey.kit.client.session import Ref, Session, id_of, require_view
from drey.kit.client.terms import StartTerms
from drey.kit.plain import Json, plain
from drey.transport.errors import Problem

WAIT_SECONDS = 25
_EVENTS_AT_ONCE = 1000
_REVIEW_POLL_SECONDS = 0.5


class TableCalls(DirectoryCalls):
    def __init__(self, session: Session, seats: Seats, text: bool) -> None:
        super().__init__(session)
        self._seats = seats
        self._text = text or None
        self._moves = Moves(session, seats)

    async def view(self, table: Ref, *, at: int | None = None, seat: int | None = None) -> Json:
        """Now or `at` a version. Once the table is over, also as another `seat` saw it."""
        view = await self._session.get(_path(table), at=at, seat=seat, text=self._text)
        return self._seats.note(view) if at is None and seat is None else view

    async def wait(self, view: Json) -> Json:
        """The next view after this one, however long that takes, and through any outage."""
        require_view(view)
        while view["ending"] is None:
            query: Json = {"after": view["version"], "wait": WAIT_SECONDS, "text": self._text}
            latest = await self._session.get(_path(view), for_ever=True, **query)
            if self._seats.note(latest)["head"] != view["head"]:
                return latest
        return view

    async def my_tables(
        self, *, status: Status | None = None, turn: Literal["mine"] | None = None
    ) -> Listed:
        query = {"status": status, "turn": turn, "text": self._text}
        async for view in self._session.pages("/me/tables", **query):
            yield self._seats.note(view)

    async def events(
        self, table: Ref, *, after: int = 0, head: str | None = None, seat: int | None = None
    ) -> list[Json]:
        """All so far. With the `head` at `after`, it is refused if that event is gone."""
        events: list[Json] = []
        query: Json = {"limit": _EVENTS_AT_ONCE, "seat": seat, "text": self._text}
        while True:
            page = await self._session.get(_path(table, "events"), after=after, head=head, **query)
            events += page["items"]
            if page["next"] is None or not page["items"]:
                break
            after, head = events[-1]["version"], events[-1]["hash"]
        if seat is None and (witness := self._seats.witnesses.get(id_of(table))):
            witness.hear(events)
        return events

    async def stream(self, table: Ref, *, after: int = 0) -> AsyncGenerator[Json, None]:
        """Each event as it happens, once and in order, up to the table's end."""
        path, head = _path(table, "stream"), None
        while True:
            async with self._session.stream(path, after=after, head=head, text=self._text) as lines:
                async for line in lines:
                    event = self._session.decoded(line)
                    after, head = event["version"], event["hash"]
                    if witness := self._seats.witnesses.get(id_of(table)):
                        witness.hear([event])
                    yield event
                    if event["type"] == "table_ended":
                        break
            view = await self._session.get(_path(table), for_ever=True)
            if self._seats.note(view)["ending"] is not None and view["version"] <= after:
                return
            await asyncio.sleep(RECONNECT_SECONDS)

    async def start(self, table: Ref, **terms: Unpack[StartTerms]) -> Json:
        """Bots take the empty seats. It returns once the cut is over."""
        return await self._dealt(await self._act(table, "start", terms))

    async def move(self, view: Json, move: Json) -> int:
        """One of this view's `legal_moves`. Gives the table's `version` with the move made.

        A player's moves that are ready at once, from several tasks or threads, share one request.
        """
        require_view(view)
        body = {"ply": view["ply"], "move": plain(move)}
        signed = body | self._seats.keys.signature(view, "move", **body)
        witness = self._seats.witnesses.get(view["id"])
        version = await self._moves.send(id_of(view), signed)
        # Only a listed move is recorded exactly as it was sent.
        if witness and body["move"] in view["legal_moves"]:
            listed = view["legal_moves"][view["legal_moves"].index(body["move"])]
            witness.moves.add((view["ply"], canonical(listed)))
        return version

    async def moves(self, moves: Iterable[tuple[Json, Json]]) -> list[int | Problem]:
        """Each view's move, all at once. Gives each one's `version`, or else its refusal."""

        async def made(view: Json, move: Json) -> int | Problem:
            try:
                return await self.move(view, move)
            except Problem as problem:
                return problem

        return await asyncio.gather(*(made(view, move) for view, move in moves))

    async def chat(self, table: Ref, text: str) -> Json:
        return await self._act(table, "chat", {"text": text})

    async def chat_after_the_end(self, table: Ref, *, after: int = 0, wait: int = 0) -> list[Json]:
        """The lines since the table's last event, but for the first `after`."""
        page = await self._session.get(_path(table, "chat"), after=after, wait=wait)
        return cast("list[Json]", page["items"])

    async def claim(self, table: Ref, seat_token: str | None = None) -> Json:
        """Makes a guest's seat this player's too. By default it is the one in `seat_tokens`."""
        token = seat_token or self._session.seat_tokens.get(id_of(table))
        if token is None:
            raise ValueError("this client has no guest's token for that table: give `seat_token`")
        view = await self._act(table, "claim", {"seat_token": token})
        if self._session.seat_tokens.get(id_of(table)) == token:
            del self._session.seat_tokens[id_of(table)]  # It would be refused a rematch.
        return view

    async def withdraw_seek(self, table: Ref) -> None:
        """Unlike `leave`, it is refused once the game has begun."""
        await self._session.send("DELETE", f"/seeks/{id_of(table)}")

    async def decline_rematch(self, table: Ref) -> None:
        await self._session.send("DELETE", _path(table, "rematch"))

    async def decline(self, table: Ref) -> Json:
        return await self._act(table, "decline")

    async def unseat(self, table: Ref, seat: int) -> Json:
        return await self._act(table, "unseat", {"seat": seat})

    async def leave(self, table: Ref) -> Json:
        return await self._part(table, "leave")

    async def take_back(self, table: Ref) -> Json:
        """Returns to a seat that a bot is minding."""
        return await self._act(table, "return")

    async def resign(self, table: Ref) -> Json:
        return await self._part(table, "resign")

    async def abandon(self, table: Ref) -> Json:
        return await self._part(table, "abandon")

    async def play_on(self, table: Ref) -> Json:
        return await self._act(table, "play-on")

    async def call_clock(self, table: Ref, seconds: int | None = None) -> Json:
        return await self._act(table, "clock", {} if seconds is None else {"seconds": seconds})

    async def gathering(self, table: Ref) -> Json:
        """Which seats of a waiting table are held, and from when the caller may start it."""
        return await self._session.get(_path(table, "seats"))

    async def rematch_offer(self, table: Ref, *, wait: int = 0) -> Json | None:
        """The next table as a spectator sees it, if anybody has asked for one."""
        offer = await self._session.get(_path(table, "rematch"), wait=wait, text=self._text)
        return cast("Json | None", offer["table"])

    async def hints(self, table: Ref) -> Json:
        """The legal moves, ranked."""
        return await self._session.send("POST", _path(table, "hints"), text=self._text)

    async def review(self, table: Ref, seat: int) -> Json:
        """A bot's review of a seat's finished game, once it is ready."""
        await self._session.send("POST", _path(table, "review"), {"seat": seat})
        while True:
            review = await self._session.get(_path(table, f"review/{seat}"), text=self._text)
            if review.get("status") != "pending":
                return review
            await asyncio.sleep(_REVIEW_POLL_SECONDS)

    async def puzzle(self, puzzle: Ref) -> Json:
        return await self._session.get(_puzzle_path(puzzle), text=self._text)

    async def daily_puzzle(self, game: str | None = None) -> Json:
        return await self._session.get("/puzzles/daily", game=game, text=self._text)

    async def next_puzzle(self, game: str | None = None) -> Json:
        """One of this player's own mistakes that is due, or else one that suits them."""
        return await self._session.get("/me/puzzles/next", game=game, text=self._text)

    async def answer(self, puzzle: Ref, move: Json) -> Json:
        return await self._session.send("POST", f"{_puzzle_path(puzzle)}/answers", {"move": move})

    async def insights(self, game: str | None = None) -> Json:
        return await self._session.get("/me/insights", game=game)

    async def history(self, table: Ref) -> bytes:
        """The file that `drey.verify` takes, once the table is over."""
        return await self._session.download(_path(table, "history"))

    async def proof(self, table: Ref) -> Json:
        """That the table is in the ledger."""
        return await self._session.get(_path(table, "proof"))

    async def _act(self, table: Ref, route: str, body: Any = None) -> Json:
        view = await self._session.send("POST", _path(table, route), body, text=self._text)
        return self._seats.note(view)

    async def _part(self, table: Ref, act: str) -> Json:
        view, signature = await self.view(table), {}
        if view["you"] is not None:
            count = view["seats"][view["you"]].get("signed_acts")
            signature = self._seats.keys.signature(view, act, signed_acts=count)
            if act != "resign" and view["status"] == "playing":
                self._seats.records.fill(self._seats.place_of(view), asked_to_end=True)
        return await self._act(table, act, signature)

    async def _dealt(self, view: Json) -> Json:
        while view["cut"] is not None:
            view = await self.wait(view)
        return view


def _path(table: Ref, route: str = "") -> str:
    return f"/tables/{id_of(table)}/{route}".removesuffix("/")


def _puzzle_path(puzzle: Ref) -> str:
    return f"/puzzles/{quote(puzzle if isinstance(puzzle, str) else puzzle['id'], safe='')}"
