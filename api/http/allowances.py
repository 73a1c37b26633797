"""How many tables a player may have, and how often they may invite or be invited."""

import asyncio
from collections.abc import Sequence

from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.http.rate_limits import RateLimit

OPEN_TABLES = 500
OPEN_INVITATIONS = 500
OPEN_TO_STRANGERS = 100
"""Past so many unanswered invitations, what room is left is for those whom a player has met."""
FROM_ONE_STRANGER, FROM_ALL_STRANGERS = 10, 60

_FROM_ONE_STRANGER = RateLimit("invitations to one stranger", FROM_ONE_STRANGER, 3600)
_FROM_ALL_STRANGERS = RateLimit(
    "invitations that a player gets from strangers", FROM_ALL_STRANGERS, 3600
)


async def invitees(call: Call, handles: Sequence[str]) -> list[str]:
    """These handles, in any letter case, as their players spell them."""
    if handles and call.player is None:
        raise ProblemError("token_required", "`invite` takes a player's token")
    return [each.handle for each in await asyncio.gather(*map(call.store.accounts.named, handles))]


async def require_room(call: Call, invited: Sequence[str] = ()) -> None:
    """For one more table of a player's, to which they invite these others."""
    host, lists = call.required_player.handle, call.store.lists
    if await lists.length(host, "open") >= OPEN_TABLES:
        detail = f"a player sits at or hosts at most {OPEN_TABLES} tables that are not over"
        raise ProblemError("player_limit", detail)
    for handle in invited:
        have_met = await lists.have_met(handle, host)
        most = OPEN_INVITATIONS if have_met else OPEN_TO_STRANGERS
        if await lists.length(handle, "invitations") >= most:
            raise ProblemError("player_limit", f"{handle} has {most} invitations to answer already")
        if not have_met:
            await call.spend_for(_FROM_ONE_STRANGER, f"{host} {handle}")
            await call.spend_for(_FROM_ALL_STRANGERS, handle)
