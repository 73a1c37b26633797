"""Entering a tournament by its id or its name, and hearing how it ended."""

import asyncio
import re
from contextlib import suppress

from drey.kit.client.asynchronous import AsyncClient
from drey.kit.online.account import Account
from drey.kit.online.thinker import CannotPlay
from drey.kit.plain import Json
from drey.transport.errors import Problem

_ID = re.compile(r"(?:.*/tournaments?/)?([A-Za-z0-9_-]{1,64})/?")
_LOOK_SECONDS = 5


async def enter(account: Account, named: str) -> Json:
    tournament = await _found(account.client, named.strip())
    if tournament["status"] != "finished" or _standing(account, tournament) is None:
        try:
            tournament = await account.client.enter(tournament)
        except Problem as problem:
            raise CannotPlay(f"cannot enter {tournament['name']}: {problem}") from None
        account.say(f"Entered {tournament['name']}.")
    return tournament


async def await_ending(account: Account, tournament: Json) -> None:
    while tournament["status"] != "finished":
        await asyncio.sleep(_LOOK_SECONDS)
        tournament = await account.client.tournament(tournament)
    if tournament["called_off"]:
        account.say(f"{tournament['name']} was called off.")
    elif own := _standing(account, tournament):
        place = f"place {own['rank']} of {len(tournament['standings'])}"
        account.say(f"{tournament['name']} is over: {place}, with a score of {own['points']:g}.")


async def _found(client: AsyncClient, named: str) -> Json:
    if given := _ID.fullmatch(named):
        with suppress(Problem):
            return await client.tournament(given[1])
    namesakes = [
        each
        for status in ("waiting", "playing")
        async for each in client.tournaments(status=status)
        if each["name"].strip().casefold() == named.casefold()
    ]
    if not namesakes:
        raise CannotPlay(f"no tournament has the id {named!r:.80}, and no open one has that name")
    if len(namesakes) > 1:
        choices = ", ".join(f"{each['id']} by {each['organiser']}" for each in namesakes[:5])
        raise CannotPlay(f"several tournaments are called {named!r}; give an id: {choices}")
    return namesakes[0]


def _standing(account: Account, tournament: Json) -> Json | None:
    return next((s for s in tournament["standings"] if s["handle"] == account.handle), None)
