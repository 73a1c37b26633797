"""Entering a tournament by its id or its name, and hearing how it ended."""

import asyncio
import re
from contextlib import suppress

from drey.kit.online.account import Account
from drey.kit.online.server import CannotPlay, Problem, Server
from drey.kit.plain import Json

_ID = re.compile(r"(?:.*/tournaments?/)?([A-Za-z0-9_-]{1,64})/?")
_LOOK_SECONDS = 5


async def enter(account: Account, named: str) -> Json:
    tournament = await _found(account.server, named.strip())
    if tournament["status"] != "finished" or _standing(account, tournament) is None:
        try:
            path = f"/tournaments/{tournament['id']}/entries"
            tournament = await account.server.post(path, account.entering())
        except Problem as problem:
            raise CannotPlay(f"cannot enter {tournament['name']}: {problem}") from None
        account.say(f"Entered {tournament['name']}.")
    return tournament


async def await_ending(account: Account, tournament: Json) -> None:
    while tournament["status"] != "finished":
        await asyncio.sleep(_LOOK_SECONDS)
        tournament = await account.server.get(f"/tournaments/{tournament['id']}")
    if tournament["called_off"]:
        account.say(f"{tournament['name']} was called off.")
    elif own := _standing(account, tournament):
        place = f"place {own['rank']} of {len(tournament['standings'])}"
        account.say(f"{tournament['name']} is over: {place}, with a score of {own['points']:g}.")


async def _found(server: Server, named: str) -> Json:
    if given := _ID.fullmatch(named):
        with suppress(Problem):
            return await server.get(f"/tournaments/{given[1]}")
    namesakes = [
        each
        for status in ("waiting", "playing")
        async for each in server.listed("/tournaments", status=status)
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
