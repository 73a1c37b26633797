"""`drey.AsyncClient`: taking seats, following them, and playing a whole game."""

import asyncio
import inspect
import logging
import os
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from pathlib import Path
from typing import Self, Unpack

from drey.domain.terms import Level
from drey.domain.words.lines import inert
from drey.kit.client.checking import Checked
from drey.kit.client.cutting import handle_at
from drey.kit.client.feed import follow
from drey.kit.client.records import usual_folder
from drey.kit.client.seats import Seats
from drey.kit.client.session import Ref, Say, Session, id_of, require_view
from drey.kit.client.tables import TableCalls
from drey.kit.client.terms import SeatTerms, SeekTerms, TableTerms
from drey.kit.match import Turn
from drey.kit.memory import Memory
from drey.kit.plain import Json, plain
from drey.transport.errors import ClientError, Closed, Problem

OVERTAKEN = ("stale_ply", "not_your_turn", "seat_with_bot", "wrong_status", "history_changed")
"""The refusals which say only that the table has moved on."""

LOG = logging.getLogger("drey")

_ITEMS_AHEAD = 1000


@contextmanager
def unless_overtaken() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        if problem.code not in OVERTAKEN:
            raise


class AsyncClient(TableCalls):
    """A guest's or a player's client. It cuts, signs and checks each of its games by itself.

    Keys and receipts are kept in `folder`. A call is tried for `patience` seconds, or with None
    for ever. `warn` hears of outages, and of each game that fails or whose deal is not proved.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        cut: bool = True,
        sign: bool = True,
        text: bool = False,
        folder: str | os.PathLike[str] | None = None,
        key_file: str | os.PathLike[str] | None = None,
        patience: float | None = 60,
        warn: Say = LOG.warning,
    ) -> None:
        def warn_inertly(line: str) -> None:
            warn(inert(line))

        session = Session(url, token, patience, warn_inertly)
        home = usual_folder() if folder is None else Path(folder)
        seats = Seats(
            session, home, None if key_file is None else Path(key_file), cut, warn_inertly
        )
        super().__init__(session, seats, text)
        self._signs = sign
        self._feeds = 0
        self._awaits_cuts = False
        self._listener: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._seats.aclose()
        await self._session.connection.aclose()

    @property
    def seat_tokens(self) -> dict[str, str]:
        """A guest's tokens, by table. Save them and put them back to go on in another process."""
        return self._session.seat_tokens

    @property
    def trouble(self) -> ClientError | None:
        """Why the server is being waited for, if it is."""
        return self._session.connection.trouble

    async def public_key(self) -> str | None:
        """The key with which the next seat will sign."""
        return self._seats.keys.public_key(await self._own_handle()) if self._signs else None

    def can_act(self, view: Json) -> bool:
        """False at a seat that was taken with a key which this client does not have."""
        require_view(view)
        return view["you"] is not None and self._seats.keys.can_act(view)

    async def create_table(self, game: str, seats: int, **terms: Unpack[TableTerms]) -> Json:
        """A guest needs a `name` to sit. A table with a `seed` is not cut, so that it repeats."""
        body: Json = {"game": game, "seats": seats, **terms}
        if terms.get("name", self.token) is not None:
            body |= await self._sitting_down(cuts=terms.get("seed") is None)
        return await self._sit("/tables", body)

    async def join(self, table: Ref, **terms: Unpack[SeatTerms]) -> Json:
        """Takes a seat, or accepts an invitation. A guest needs a `name`."""
        if id_of(table) in self.seat_tokens:
            with suppress(Problem):  # The seat was given up.
                if (await self.view(table))["you"] is not None:
                    raise ValueError("this client has a seat at that table; use one for each seat")
        return await self._sit(f"/tables/{id_of(table)}/seats", terms | await self._sitting_down())

    async def seek(self, game: str, seats: int, **terms: Unpack[SeekTerms]) -> Json:
        body = {"game": game, "seats": seats, **terms, **await self._sitting_down()}
        return await self._sit("/seeks", body)

    async def rematch(self, table: Ref) -> Json:
        return await self._sit(f"/tables/{id_of(table)}/rematch", {})

    async def practise(
        self, table: Ref, seat: int, ply: int, *, bot_level: Level | None = None
    ) -> Json:
        """A new table at that decision of a finished game, with bots in the other seats."""
        body: Json = {"from": {"table": id_of(table), "seat": seat, "ply": ply}}
        return await self._sit("/tables", body | ({"bot_level": bot_level} if bot_level else {}))

    async def enter(self, tournament: Ref) -> Json:
        """Gives the tournament. Its tables come through `feed`."""
        path, body = f"/tournaments/{id_of(tournament)}/entries", await self._sitting_down()
        entered = await self._session.send("POST", path, body)
        self._await_cuts()
        return entered

    async def feed(
        self,
        after: str | None = None,
        *,
        events: bool = False,
        on_connect: Callable[[], Awaitable[object]] | None = None,
    ) -> AsyncGenerator[Json, None]:
        """A player's items for ever: from a `cursor`, from `now`, or first all that waits for them.

        With `events`, also each event of their tables. Cuts are answered however long the caller
        takes over an item. `on_connect` is awaited each time that the line opens.
        """
        ahead: asyncio.Queue[Json | Exception] = asyncio.Queue(_ITEMS_AHEAD)

        async def connected() -> None:
            if self._listener:
                self._listener.cancel()
            if on_connect:
                await on_connect()

        async def read() -> None:
            query = {"text": self._text, "events": events or None}
            items = follow(self._session, self._seats, after, query, connected)
            try:
                async with aclosing(items):
                    async for item in items:
                        await ahead.put(item)
            except Exception as error:
                await ahead.put(error)

        def give_up() -> None:
            while not ahead.empty():
                ahead.get_nowait()
            ahead.put_nowait(Closed())

        reader = self._seats.spawn("follow the feed", read(), on_cancel=give_up)
        self._feeds += 1
        try:
            while not isinstance(item := await ahead.get(), Exception):
                yield item
            raise item
        finally:
            reader.cancel()
            self._feeds -= 1
            if self._awaits_cuts:
                self._await_cuts()

    async def turn(self, view: Json) -> Turn:
        """What a bot is given, for a view that has `legal_moves`. It reads only the new events."""
        require_view(view)
        witness = self._seats.witnesses.get(view["id"])
        memory, head = (witness.memory, witness.memory_head) if witness else (None, "")
        memory = memory or Memory(view["you"])
        if witness:
            witness.memory = None  # Until it is known to be of this table's past.
        if memory.version < view["version"]:
            memory.hear(await self.events(view, after=memory.version, head=head or None))
        heard = list(memory)
        if len(heard) < view["version"] or heard[view["version"] - 1]["hash"] != view["head"]:
            raise Problem(409, "history_changed", "the table's past is not the one that was read")
        if witness:
            witness.memory, witness.memory_head = memory, heard[-1]["hash"]
        # The bot gets a copy, since what is signed must not be its to change.
        return Turn(plain(view), memory)

    async def turns(self, table: Ref) -> AsyncGenerator[Json, None]:
        """The view each time that this client is to move, until the table is over."""
        view = await self.view(table)
        while view["ending"] is None:
            if view["you"] is None:
                raise ValueError("this client has no seat at that table")
            if view["legal_moves"]:
                yield view
                view = await self.view(table)
            else:
                view = await self.wait(view)

    async def play(self, table: Ref, bot: Callable[[Turn], Json | Awaitable[Json]]) -> Checked:
        """Makes this client's moves to the end, and checks the game. `bot` runs in a thread."""
        async with aclosing(self.turns(table)) as views:
            async for view in views:
                with unless_overtaken():
                    move = await asyncio.to_thread(bot, await self.turn(view))
                    await self.move(view, await move if inspect.isawaitable(move) else move)
        return await self.check(table)

    async def check(self, table: Ref) -> Checked:
        """The verdict on a game that is over, or at a table that the server has lost."""
        if witness := self._seats.witnesses.get(id_of(table)):
            place = witness.place
        else:
            place = self._seats.place_of(await self.view(table))
        return await self._seats.checked(place)

    async def receipt(self, table: Ref) -> Json | None:
        """The deal receipt of this client's seat, once it has revealed."""
        cut = self._seats.records.cut(self._seats.place_of(await self.view(table)))
        return None if cut is None else cut.deal_receipt

    async def _sitting_down(self, *, cuts: bool = True) -> Json:
        await self._seats.ledger.keys()  # Met before the server has a reason to choose them.
        public_key = await self.public_key()
        body = {"public_key": public_key} if public_key else {}
        return body | ({"cut": True} if cuts and self._seats.cuts else {})

    async def _sit(self, path: str, body: Json) -> Json:
        """If that starts the table, it returns once the cut is over."""
        answer = await self._session.send("POST", path, body, text=self._text)
        view = answer["table"]
        if answer.get("token", self.token) != self.token:
            self.seat_tokens[id_of(view)] = answer["token"]
        self._seats.note(view)
        # A seek may give a seat that another device took.
        if path != "/seeks" and (witness := self._seats.witnesses.get(view["id"])):
            witness.public_key = body.get("public_key")
        if view["status"] == "waiting" and view["you"] is not None and self._seats.cuts:
            if handle_at(view):
                self._await_cuts()
            else:
                self._seats.spawn(f"await table {view['id']}", self._await_start(view))
        return await self._dealt(view)

    async def _await_start(self, view: Json) -> None:
        with suppress(Problem):  # The seat was given up.
            while view["status"] == "waiting" or view["cut"] is not None:
                view = await self.wait(view)

    def _await_cuts(self) -> None:
        """A table may start at any time, so a feed is followed while the caller follows none."""

        async def listen() -> None:
            async for _ in follow(self._session, self._seats, None, {}, lambda: asyncio.sleep(0)):
                pass

        self._awaits_cuts = self._seats.cuts and not self._seats.is_closed
        listener = self._listener
        is_listening = listener and not listener.done() and not listener.cancelling()
        if self._awaits_cuts and not self._feeds and not is_listening:
            self._listener = self._seats.spawn("follow the feed", listen())
