"""How many tables a player may have, and how often they may invite or be invited."""

from collections.abc import Sequence

from drey.domain.refusals import Cause, Refusal
from drey.store.counters.rates import Rates
from drey.store.errors import TooOften
from drey.store.players.lists import Lists

OPEN_TABLES = 500
OPEN_INVITATIONS = 500
OPEN_TO_STRANGERS = 100
"""Past so many unanswered invitations, what room is left is for those whom a player has met."""
FROM_ONE_STRANGER, FROM_ALL_STRANGERS = 10, 60
"""Invitations an hour."""

_HOUR_SECONDS = 3600


class Allowances:
    def __init__(self, lists: Lists, rates: Rates) -> None:
        self._lists = lists
        self._rates = rates

    async def require_room(
        self, handle: str, invited: Sequence[str] = (), *, limits_rates: bool = True
    ) -> None:
        """For one more table of a player's. Raises a `Refusal` or `TooOften`."""
        if await self._lists.length(handle, "open") >= OPEN_TABLES:
            detail = f"a player sits at or hosts at most {OPEN_TABLES} tables that are not over"
            raise Refusal(Cause.PLAYER_LIMIT, detail)
        for guest in invited:
            have_met = await self._lists.have_met(guest, handle)
            most = OPEN_INVITATIONS if have_met else OPEN_TO_STRANGERS
            if await self._lists.length(guest, "invitations") >= most:
                detail = f"{guest} has {most} invitations to answer already"
                raise Refusal(Cause.PLAYER_LIMIT, detail)
            if limits_rates and not have_met:
                pair = f"{handle} {guest}"
                await self._count("invitations to one stranger", pair, FROM_ONE_STRANGER)
                received = "invitations that a player gets from strangers"
                await self._count(received, guest, FROM_ALL_STRANGERS)

    async def _count(self, what: str, subject: str, limit: int) -> None:
        allowance = await self._rates.take(what, subject, limit, _HOUR_SECONDS)
        if not allowance.allowed:
            raise TooOften(what, limit, _HOUR_SECONDS, allowance.reset_seconds)
