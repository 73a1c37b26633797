"""All of a player's tables at once: the feed, and lists."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from msgspec import UNSET
from msgspec.structs import replace

from drey.api.bodies.players import (
    FeedItem,
    FeedPage,
    FeedQuery,
    OwnTablesQuery,
    PublicTablesQuery,
    TablePage,
)
from drey.api.http import server_sent
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import players_view, shown
from drey.domain.record.facts import Identity
from drey.domain.table.state import Table
from drey.domain.table.views import AnyView
from drey.domain.words.news import headline
from drey.store.players.feeds import CURSOR_PATTERN, Item
from drey.store.players.lists import ListName


@operation(
    "GET /v1/me/feed",
    Success(
        200,
        "A page, or with `Accept: text/event-stream` a stream of items.",
        "FeedPage",
        media_types=(*Success.JSON, server_sent.MEDIA_TYPE),
        item="FeedItem",
    ),
    token="player",
    headers=("Last cursor",),
    problems="cursor_expired too_many_streams",
)
async def get_feed(call: Call, query: FeedQuery) -> Answer:
    """Follow all your tables.

    There is a `your_turn` for every move that you are asked for, with the view to answer it from,
    and a `your_cut` for each step of a cut.
    Go on from any `cursor` or `next` of the last 24 hours, and nothing is missed or repeated. After
    `cursor_expired`, ask with `after=now`, then read `list_my_tables`, and go on from that `next`.

    As server-sent events, `id` is the cursor, `data` is one `FeedItem`, and there is no end.
    """
    feeds, player = call.store.feeds, call.required_player
    last = server_sent.last_event_id(call)
    after = last or query.after or None
    if after and not re.fullmatch(CURSOR_PATTERN, after):
        name = "Last-Event-ID" if last else "after"
        raise ProblemError("invalid_parameter", f"`{name}` is not a cursor of this feed")
    if server_sent.asks_for_stream(call):
        start = await feeds.start(player.handle, after)
        return server_sent.EventStream(call, _messages(call, start, query.limit))
    page = await feeds.page(player.handle, after, query.limit)
    if query.wait and not page.items:
        following = feeds.following(player.handle, page.next, query.limit)
        async with call.waiting(), aclosing(following) as pages:
            with suppress(TimeoutError):
                async with asyncio.timeout(query.wait):
                    page = await anext(pages)
    return json_answer(FeedPage([_told(call, item) for item in page.items], page.next))


async def _messages(call: Call, after: str, limit: int) -> AsyncGenerator[bytes]:
    following = call.store.feeds.following(call.required_player.handle, after, limit)
    async with aclosing(following) as pages:
        async for page in pages:
            yield b"".join([server_sent.message(i.cursor, _told(call, i)) for i in page.items])


def _told(call: Call, item: Item) -> FeedItem[AnyView]:
    table, terms = item.table, item.table.terms
    told: FeedItem[AnyView] = FeedItem(item.cursor, item.type, table.id, terms.game)
    if item.type in ("your_cut", "your_turn"):
        told = replace(told, view=players_view(call, table))
    elif item.type == "ended" and table.ending is not None:
        told = replace(told, ending=table.ending.reason, result=table.ending.result or UNSET)
    elif item.type in ("invited", "rematch_offered"):
        by = terms.host.handle if terms.host else UNSET
        told = replace(told, by=by, rematch_of=terms.rematch_of)
    if call.wants_text:
        told = replace(told, text=headline(item.type, table, call.required_player.handle))
    return told


@operation("GET /v1/me/tables", Success(200, "A page.", "TablePage"), token="player")
async def list_my_tables(call: Call, query: OwnTablesQuery) -> Answer:
    """List the tables at which you sit, that you host, or to which you are invited.

    Newest first, each as you see it now. At an invitation `you` is null, and a seat is `invited`.
    """
    player = call.required_player

    def is_wanted(table: Table) -> bool:
        return query.turn is UNSET or _is_to_move(player, table)

    name: ListName = query.status or "all"
    if query.turn is not UNSET:
        if name not in ("all", "playing"):
            return json_answer(TablePage([], None))
        name = "playing"
    page = await call.store.lists.page(
        player.handle, name, query.cursor or None, query.limit, is_wanted
    )
    return json_answer(TablePage([players_view(call, table) for table in page.tables], page.next))


def _is_to_move(player: Identity, table: Table) -> bool:
    seat = table.to_move
    return seat is not None and table.bot_to_move is None and table.chairs[seat].player == player


@operation(
    "GET /v1/players/{handle}/tables",
    Success(200, "A page.", "TablePage"),
)
async def list_player_tables(call: Call, query: PublicTablesQuery) -> Answer:
    """List a player's listed tables, and rated ones at which play has begun.

    Newest first, each as a spectator sees it.
    """
    account = await call.store.accounts.named(call.path("handle"))
    page = await call.store.lists.page(account.handle, "public", query.cursor or None, query.limit)
    return json_answer(TablePage([shown(call, table, None) for table in page.tables], page.next))
