"""A player's feed, and lists of players' tables."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated, Literal

from litestar import Controller, get
from litestar.params import HeaderParameter, QueryParameter
from msgspec import UNSET
from msgspec.structs import replace

from drey.api.bodies.players import FeedItem, FeedPage, TablePage
from drey.api.http.authentication import PLAYER
from drey.api.http.long_pages import rendered
from drey.api.http.request import ApiRequest
from drey.api.http.streams import EventStream, asks_for_stream
from drey.api.http.waits import long_poll, while_connected
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import Cursor, Handle, InStatus, PageLimit, Wait
from drey.api.routes.views import Views
from drey.domain.record.facts import Identity
from drey.domain.table.state import Table
from drey.domain.words.news import headline
from drey.services.container import Services
from drey.store.players import feeds
from drey.store.players.feed_items import WITH_A_VIEW, Item
from drey.store.players.lists import ListName

AfterCursor = Annotated[
    str | None,
    QueryParameter(
        description="An item's `cursor`, a page's `next`, or `now`. Without it, the feed begins "
        "with the oldest item that is kept.",
        pattern=feeds.CURSOR_PATTERN,
    ),
]
LastCursor = Annotated[
    str | None,
    HeaderParameter(
        name="Last-Event-ID",
        description="The last cursor that you have. It goes before `after`.",
        pattern=f"^$|{feeds.CURSOR_PATTERN}",
    ),
]
Events = Annotated[
    bool,
    QueryParameter(description="Add every event of the tables at which you sit or that you host."),
]
Turn = Annotated[
    Literal["mine"] | None, QueryParameter(description="Only tables at which you are to move.")
]


class Following(Controller):
    """All of a player's tables at once: the feed, and lists."""

    tags = ("following",)

    @get(
        "/me/feed",
        guards=[PLAYER],
        response_description="A page, or with `Accept: text/event-stream` a stream of items.",
        problems="cursor_expired too_many_streams",
    )
    async def get_feed(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        after: AfterCursor = None,
        wait: Wait = 0,
        limit: PageLimit = 100,
        events: Events = False,
        last_event_id: LastCursor = None,
    ) -> FeedPage | EventStream[FeedItem]:
        """Follow all your tables.

        There is a `your_turn` for every move that you are asked for, with the view to answer it
        from, and a `your_cut` for each step of a cut. Go on from any `cursor` or `next` of the last
        24 hours, and nothing is missed or repeated. After `cursor_expired`, ask with `after=now`,
        then read `list_my_tables`, and go on from that `next`.

        With `events`, a table's events come in their order, each before the item that it leads to.

        As server-sent events, `id` is the cursor, `data` is one `FeedItem`, and there is no end.
        """
        handle, after = request.auth.required_player.handle, last_event_id or after
        if asks_for_stream(request):
            start = await services.feeds.start(handle, after, events=events)
            following = services.feeds.following(handle, start, limit, events=events)
            return EventStream(_live_items(request, views, handle, following))
        async with while_connected(request):
            page = await services.feeds.page(handle, after, limit, events=events)
        if wait and not page.items:
            following = services.feeds.following(handle, page.next, limit, events=events)
            async with aclosing(following) as pages, long_poll(request, wait):
                page = await anext(pages)
        items = await rendered(request, partial(_feed_item, views, handle), page.items)
        return FeedPage(items, page.next)

    @get("/me/tables", guards=[PLAYER], response_description="A page.", problems="too_many_streams")
    async def list_my_tables(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        cursor: Cursor = None,
        limit: PageLimit = 20,
        status: InStatus = None,
        turn: Turn = None,
    ) -> TablePage:
        """List the tables at which you sit, that you host, or to which you are invited.

        Newest first, each as you see it now. At an invitation `you` is null, and a seat is
        `invited`.
        """
        player = request.auth.required_player
        if turn and status not in (None, "playing"):
            return TablePage([], None)

        def is_wanted(table: Table) -> bool:
            return turn is None or _is_to_move(player, table)

        name: ListName = "playing" if turn else status or "all"
        page = await services.lists.page(player.handle, name, cursor, limit, is_wanted)
        render = partial(views.for_player, handle=player.handle)
        return TablePage(await rendered(request, render, page.tables), page.next)

    @get(
        "/players/{handle:str}/tables", response_description="A page.", problems="too_many_streams"
    )
    async def list_player_tables(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        handle: Handle,
        cursor: Cursor = None,
        limit: PageLimit = 20,
    ) -> TablePage:
        """List a player's listed tables, and rated ones at which play has begun.

        Newest first, each as a spectator sees it.
        """
        account = await services.accounts.named(handle)
        page = await services.lists.page(account.handle, "public", cursor, limit)
        render = partial(views.for_viewer, viewer=None)
        return TablePage(await rendered(request, render, page.tables), page.next)


async def _live_items(
    request: ApiRequest, views: Views, handle: str, following: AsyncGenerator[feeds.FeedPage]
) -> AsyncGenerator[list[tuple[str, FeedItem]]]:
    render = partial(_feed_item, views, handle)
    async with aclosing(following) as pages:
        async for page in pages:
            items = await rendered(request, render, page.items, in_stream=True)
            yield [(item.cursor, item) for item in items]


def _feed_item(views: Views, handle: str, item: Item) -> FeedItem:
    table, terms = item.table, item.table.terms
    told = FeedItem(item.cursor, item.type, table.id, terms.game)
    if item.event is not None:
        event = views.event_filter(table, table.viewer(table.holder_of(handle)))(item.event)
        return replace(told, event=event, text=event.text)
    if item.type in WITH_A_VIEW:
        told = replace(told, view=views.for_player(table, handle))
    elif item.type == "ended" and table.ending is not None:
        told = replace(told, ending=table.ending.reason, result=table.ending.result or UNSET)
    elif item.type in ("invited", "rematch_offered"):
        by = terms.host.handle if terms.host else UNSET
        told = replace(told, by=by, rematch_of=terms.rematch_of)
    return replace(told, text=headline(item.type, table, handle)) if views.text else told


def _is_to_move(player: Identity, table: Table) -> bool:
    seat = table.to_move
    return seat is not None and table.bot_to_move is None and table.seats[seat].player == player
