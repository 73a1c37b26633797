"""The calls that concern no seat: games, players, tokens, tournaments and the ledger."""

import re
from collections.abc import AsyncGenerator
from typing import Any, Unpack, cast
from urllib.parse import quote

from drey.domain.players.handles import HANDLE_PATTERN
from drey.domain.terms import PlayerKind, Status
from drey.kit.client.session import Ref, Session, id_of
from drey.kit.client.terms import TournamentTerms
from drey.kit.plain import Json
from drey.transport.errors import BadAnswer

Listed = AsyncGenerator[Json, None]


class DirectoryCalls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._handle: str | None = None

    @property
    def url(self) -> str:
        return self._session.url

    @property
    def token(self) -> str | None:
        return self._session.token

    async def request(
        self, /, method: str, path: str, body: Json | None = None, **query: Any
    ) -> Json:
        """Any call under `/v1` that answers with JSON, with this client's token and retries."""
        return await self._session.send(method.upper(), path, body, **query)

    async def games(self) -> list[Json]:
        return cast("list[Json]", (await self._session.get("/games"))["items"])

    async def rules(self, game: str) -> str:
        """In Markdown."""
        return (await self._session.download(f"/games/{_part(game)}/rules")).decode()

    def leaderboard(self, game: str, *, kind: PlayerKind | None = None) -> Listed:
        return self._session.pages(f"/games/{_part(game)}/leaderboard", kind=kind)

    def lobby(self, *, game: str | None = None, status: Status | None = None) -> Listed:
        return self._session.pages("/tables", game=game, status=status)

    async def register(self, handle: str, *, kind: PlayerKind = "person") -> str:
        """Makes this client a new player's. Keep the token: it cannot be looked up later."""
        made = await self._session.send("POST", "/players", {"handle": handle, "kind": kind})
        self._session.token, self._handle = made["token"], None
        return cast("str", made["token"])

    async def me(self) -> Json:
        profile = await self._session.get("/me")
        handle = profile.get("handle")
        if not isinstance(handle, str) or not re.fullmatch(HANDLE_PATTERN, handle):
            raise BadAnswer(f"{self.url} is no Drey: it names no player")
        self._handle = handle
        return profile

    async def delete_me(self) -> None:
        await self._session.send("DELETE", "/me")

    async def player(self, handle: str) -> Json:
        return await self._session.get(f"/players/{_part(handle)}")

    def player_tables(self, handle: str) -> Listed:
        return self._session.pages(f"/players/{_part(handle)}/tables")

    async def issue_token(self, label: str) -> Json:
        return await self._session.send("POST", "/me/tokens", {"label": label})

    async def tokens(self) -> list[Json]:
        return cast("list[Json]", (await self._session.get("/me/tokens"))["items"])

    async def revoke_token(self, token_id: str) -> None:
        await self._session.send("DELETE", f"/me/tokens/{_part(token_id)}")

    async def create_tournament(
        self,
        name: str,
        game: str,
        seats: int,
        *,
        rounds: int,
        turn_seconds: int,
        **terms: Unpack[TournamentTerms],
    ) -> Json:
        body = {"name": name, "game": game, "seats": seats, "rounds": rounds, **terms}
        return await self._session.send(
            "POST", "/tournaments", body | {"turn_seconds": turn_seconds}
        )

    def tournaments(self, *, status: str | None = None) -> Listed:
        return self._session.pages("/tournaments", status=status)

    async def tournament(self, tournament: Ref) -> Json:
        return await self._session.get(f"/tournaments/{id_of(tournament)}")

    def tournament_tables(self, tournament: Ref) -> Listed:
        return self._session.pages(f"/tournaments/{id_of(tournament)}/tables")

    async def withdraw(self, tournament: Ref) -> Json:
        return await self._session.send("POST", f"/tournaments/{id_of(tournament)}/withdraw")

    async def start_tournament(self, tournament: Ref) -> Json:
        return await self._session.send("POST", f"/tournaments/{id_of(tournament)}/start")

    async def call_off(self, tournament: Ref) -> Json:
        return await self._session.send("POST", f"/tournaments/{id_of(tournament)}/call-off")

    async def server_keys(self) -> list[Json]:
        return cast("list[Json]", (await self._session.get("/keys"))["items"])

    async def ledger(self) -> Json:
        return await self._session.get("/ledger")

    async def checkpoint(self) -> str:
        return (await self._session.download("/ledger/checkpoint")).decode()

    async def _own_handle(self) -> str | None:
        if self._handle is None and self.token is not None:
            await self.me()
        return self._handle


def _part(name: str) -> str:
    return quote(name, safe="")
