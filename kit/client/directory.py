"""The calls that concern no seat: games, players, tokens, tournaments and the ledger."""

import asyncio
import re
from collections.abc import AsyncGenerator, Iterable
from typing import Any, Unpack, cast
from urllib.parse import quote

from drey.domain.players.handles import HANDLE_PATTERN
from drey.domain.players.scopes import GRANTABLE, SCOPES, Scope
from drey.domain.terms import PlayerKind, Status
from drey.kit.client.session import Ref, Session, id_of
from drey.kit.client.terms import TournamentTerms
from drey.kit.plain import Json
from drey.transport.errors import BadAnswer, Problem

Listed = AsyncGenerator[Json, None]

_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_SLOWER_BY_SECONDS = 5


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

    async def ask_code(self, client_id: str, *, scopes: Iterable[Scope] = GRANTABLE) -> Json:
        """Asks to act for a player. Show them `user_code` and `verification_uri`, and `sign_in`."""
        form = {"client_id": client_id, "scope": " ".join(scopes)}
        code = await self._session.send_form("/oauth/device", **form)
        if not code.keys() >= {"user_code", "device_code", "interval"}:
            raise BadAnswer(f"{self.url} is no Drey: it gives no code")
        # Behind a proxy, the server may not know its own address.
        page = f"{self.url}/#/approve"
        whole = f"{page}/{code['user_code']}"
        return code | {"verification_uri": page, "verification_uri_complete": whole}

    async def sign_in(self, code: Json) -> str:
        """Waits until a player approves the code, and makes this client theirs. Gives the token."""
        form = {"grant_type": _DEVICE_GRANT, "device_code": code["device_code"]}
        interval = code["interval"]
        while True:
            try:
                granted = await self._session.send_form("/oauth/token", **form)
            except Problem as problem:
                if problem.code == "slow_down":
                    interval += _SLOWER_BY_SECONDS
                elif problem.code != "authorization_pending":
                    raise
                await asyncio.sleep(interval)
            else:
                self._session.token, self._handle = granted["access_token"], None
                return cast("str", granted["access_token"])

    async def access_request(self, user_code: str) -> Json:
        """Which program waits with this code, and for what."""
        return await self._session.get(f"/me/approvals/{_part(user_code)}")

    async def approve(self, user_code: str) -> Json:
        return await self._session.send("POST", "/me/approvals", {"user_code": user_code})

    async def deny(self, user_code: str) -> None:
        await self._session.send("DELETE", f"/me/approvals/{_part(user_code)}")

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

    async def issue_token(
        self, label: str, *, scopes: Iterable[Scope] = SCOPES, expires_in: int | None = None
    ) -> Json:
        body = {"label": label, "scopes": [*scopes], "expires_in": expires_in}
        return await self._session.send("POST", "/me/tokens", body)

    async def tokens(self) -> list[Json]:
        return cast("list[Json]", (await self._session.get("/me/tokens"))["items"])

    async def revoke_token(self, token_id: str) -> None:
        await self._session.send("DELETE", f"/me/tokens/{_part(token_id)}")

    async def issue_recovery_code(self) -> str:
        """In place of any earlier one. It brings the handle back when every token is lost."""
        return cast("str", (await self._session.send("POST", "/me/recovery"))["code"])

    async def recovery(self) -> Json:
        return await self._session.get("/me/recovery")

    async def recover(self, code: str) -> str:
        """Makes this client that player's. Gives a new token."""
        made = await self._session.send("POST", "/recoveries", {"code": code})
        self._session.token, self._handle = made["token"], None
        return cast("str", made["token"])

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
