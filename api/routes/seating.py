"""TableSession down, starting, and going away."""

from functools import partial

from msgspec import UNSET

from drey.api.bodies.answers import Gathering
from drey.api.bodies.requests import (
    CallClock,
    CutDeal,
    FreeSeat,
    JoinTable,
    Nothing,
    Parting,
    StartTable,
)
from drey.api.http.allowances import require_room
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import admission_answer, view_answer
from drey.domain.table import commands

_PARTINGS = ("leave_table", "resign", "call_clock", "abandon_table")


@operation(
    "POST /v1/tables/{id}/seats",
    Success(
        201,
        "The seat's token and view.",
        "Admission",
        headers=("Location",),
        links=("get_table", "stream_events", "send_chat", "leave_table", "get_seats", "free_seat"),
    ),
    token="player_or_guest",
    keyed=True,
    problems="missing_field wrong_status no_such_seat seat_taken table_full table_limit "
    "already_seated not_for_rated player_limit",
)
async def join_table(call: Call, body: JoinTable) -> Answer:
    """Take a seat at a waiting table.

    With `cut`, you can prove that nobody chose the deal. With a player's token this accepts an
    invitation, and the answer's `token` is the one that you sent.
    """
    name, player = body.name, call.player
    if name is UNSET:
        if player is None:
            raise ProblemError(
                "missing_field", "`$.name` is needed, unless a player's token is sent"
            )
        name = player.handle
    command = commands.Join(
        name, body.seat, body.entropy, player or UNSET, body.public_key, cut=body.cut or UNSET
    )
    key, allow = call.retry_key(is_secret=True), partial(require_room, call)
    joined = await call.store.referee.join(call.path("id"), command, retry_key=key, allow=allow)
    return admission_answer(call, joined)


@operation(
    "POST /v1/tables/{id}/decline",
    Success(200, "The view after declining.", "TableView"),
    token="player",
    keyed=True,
    problems="not_invited already_seated wrong_status",
)
async def decline_invitation(call: Call, body: Nothing) -> Answer:
    """Decline an invitation.

    The seat that was held for you is free for anybody.
    """
    player, key = call.required_player, call.retry_key()
    return view_answer(
        call, await call.store.referee.decline(call.path("id"), player, retry_key=key)
    )


@operation(
    "GET /v1/tables/{id}/seats",
    Success(200, "What holds now.", "Gathering"),
    token="optional",
)
async def get_seats(call: Call, query: Nothing) -> Answer:
    """See which seats are held, and whether you may start the table."""
    stored = await call.load()
    table, holder = stored.table, stored.holder(call.credential)
    may_start_at = None if holder is None else table.may_start_from(holder)
    return json_answer(Gathering(table.held_seats, may_start_at))


@operation(
    "POST /v1/tables/{id}/unseat",
    Success(200, "The view, with the seat free.", "TableView", links=("join_table", "start_table")),
    token="required",
    keyed=True,
    problems="not_host wrong_status no_such_seat",
)
async def free_seat(call: Call, body: FreeSeat) -> Answer:
    """Free a seat before the start.

    For the host only. Whoever sat there loses their token, and a seat that was held for somebody
    is held no longer.
    """
    return view_answer(call, await call.submit(lambda by: commands.Unseat(by, body.seat)))


@operation(
    "POST /v1/tables/{id}/start",
    Success(
        200,
        "The view, in play.",
        "TableView",
        links=("cut_deal", "make_move", "ask_hints", "get_table", *_PARTINGS),
    ),
    token="required",
    keyed=True,
    problems="not_host wrong_status no_such_seat not_for_rated",
)
async def start_table(call: Call, body: StartTable) -> Answer:
    """Start the game.

    Every seat that is still empty gets a bot. It is for the host, and for anyone seated once the
    host has left their seat, or at a listed table has been silent for five minutes.
    """
    await call.count_as_running()
    wishes = body.entropy, body.first_seat, body.bot_levels
    return view_answer(call, await call.submit(lambda by: commands.Start(by, *wishes)))


@operation(
    "POST /v1/tables/{id}/cut",
    Success(200, "The view after this step.", "TableView", links=("cut_deal", "make_move")),
    token="required",
    keyed=True,
    problems="missing_field not_seated wrong_status cut_out_of_order pledge_mismatch "
    "history_changed invalid_signature",
)
async def cut_deal(call: Call, body: CutDeal) -> Answer:
    """Take your seat's step of the cut.

    While the view's `cut` awaits your seat, send the `pledge` of fresh random entropy, and in the
    step `reveal` that `entropy`. Keep it with the `version` and `head` of the view that asked you
    to reveal: they are your deal receipt. Each step waits 4.5 seconds, and is safe to repeat.
    """
    pledge, entropy = body.pledge, body.entropy
    if pledge is not UNSET:
        if body != CutDeal(pledge):
            raise ProblemError("invalid_field", "a `pledge` is sent alone, a step before `entropy`")
        outcome = await call.submit(lambda by: commands.Pledge(by, pledge))
        await call.store.registrar.enter_opening(outcome.table)
        return view_answer(call, outcome)
    if entropy is UNSET:
        raise ProblemError("missing_field", "`$.pledge` or `$.entropy` is needed")
    return view_answer(
        call, await call.submit(lambda by: commands.Reveal(by, entropy, body.head, body.signature))
    )


@operation(
    "POST /v1/tables/{id}/leave",
    Success(200, "The view after leaving.", "TableView", links=("return_to_table",)),
    token="required",
    keyed=True,
    problems="not_seated wrong_status invalid_signature",
)
async def leave_table(call: Call, body: Parting) -> Answer:
    """Leave your seat.

    Before the start this frees the seat and revokes the token, though a host stays host. In play a
    bot minds the seat until you return. At a rated table or in a tournament, it is resigning.
    """
    return view_answer(call, await call.submit(lambda by: commands.Leave(by, body.signature)))


@operation(
    "POST /v1/tables/{id}/return",
    Success(200, "The view after returning.", "TableView", links=("make_move", "get_table")),
    token="required",
    keyed=True,
    problems="not_seated wrong_status table_limit",
)
async def return_to_table(call: Call, body: Nothing) -> Answer:
    """Take your seat back from the bot.

    After leaving, or after running out of time three turns running. The token is the same.
    """
    return view_answer(call, await call.submit(commands.Return))


@operation(
    "POST /v1/tables/{id}/abandon",
    Success(
        200,
        "The view after asking.",
        "TableView",
        links=("play_on", "get_history", "rematch", "get_rematch"),
    ),
    token="required",
    keyed=True,
    problems="not_host not_seated wrong_status not_for_rated invalid_signature",
)
async def abandon_table(call: Call, body: Parting) -> Answer:
    """End the table with no result.

    The host can end a waiting table, or one at which only bots are playing. Otherwise it takes
    every person still seated, and each wish stands until that seat moves or withdraws it.
    """
    return view_answer(call, await call.submit(lambda by: commands.Abandon(by, body.signature)))


@operation(
    "POST /v1/tables/{id}/play-on",
    Success(200, "The view, without your wish.", "TableView", links=("make_move", "get_table")),
    token="required",
    keyed=True,
    problems="not_seated wrong_status table_limit",
)
async def play_on(call: Call, body: Nothing) -> Answer:
    """Withdraw your wish to abandon the game."""
    return view_answer(call, await call.submit(commands.PlayOn))


@operation(
    "POST /v1/tables/{id}/resign",
    Success(200, "The view after resigning.", "TableView", links=("get_table", "get_history")),
    token="required",
    keyed=True,
    problems="not_seated wrong_status invalid_signature",
)
async def resign(call: Call, body: Parting) -> Answer:
    """Give up the game, for good.

    Your seat cannot win, and ranks last. The game ends if fewer than two seats are left that have
    not resigned, or only bots, and those seats win. Otherwise a bot plays your seat out.
    """
    return view_answer(call, await call.submit(lambda by: commands.Resign(by, body.signature)))


@operation(
    "POST /v1/tables/{id}/clock",
    Success(200, "The view, with its `deadline`.", "TableView", links=("get_table",)),
    token="required",
    keyed=True,
    problems="not_seated wrong_status clock_not_allowed",
)
async def call_clock(call: Call, body: CallClock) -> Answer:
    """Give the person to move a deadline, at a table with no clock.

    Their next move lifts it. If it passes, a bot minds their seat until they return. A clock that
    is already running is left as it is.
    """
    return view_answer(call, await call.submit(lambda by: commands.CallClock(by, body.seconds)))
