"""Accounts and their tokens."""

from typing import Annotated

from litestar import Controller, Response, delete, get, post
from litestar.params import JSONBody, PathParameter

from drey.api.bodies.players import (
    HeldToken,
    IssuedToken,
    LevelRecord,
    Profile,
    Rating,
    RatingPoint,
    RecoveryCode,
    RecoveryState,
    Registration,
    TokenList,
)
from drey.api.bodies.requests import IssueToken, Recover, RegisterPlayer
from drey.api.http.authentication import PLAYER
from drey.api.http.headers import LOCATION
from drey.api.http.problems import ProblemError
from drey.api.http.rate_limits import NEW_PLAYERS
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import Handle
from drey.api.settings import ApiSettings
from drey.domain.players.account import Account
from drey.domain.players.facts import TokenIssued
from drey.domain.players.scopes import in_order
from drey.domain.ratings.fold import Standing
from drey.services.budgets import PLAY
from drey.services.container import Services
from drey.store import clock
from drey.store.players.accounts import hash_of

TokenId = Annotated[str, PathParameter(description="The `id` of one of your tokens.")]


class Players(Controller):
    """Players: a handle, and a token for each device that works at all their tables."""

    tags = ("players",)

    @post(
        "/players",
        response_description="The player and their token.",
        response_headers=[LOCATION],
        problems="invalid_handle handle_taken registration_closed",
    )
    async def register_player(
        self,
        request: ApiRequest,
        services: Injected[Services],
        settings: Injected[ApiSettings],
        secret_retry_key: Injected[str | None],
        data: JSONBody[RegisterPlayer],
    ) -> Response[Registration]:
        """Become a player.

        There is no password: the token is all that proves who you are, so keep it. A `program` is
        shown as one wherever it sits.
        """
        if not settings.registration:
            raise ProblemError("registration_closed", "ask this server's operator for a token")
        secret = _secret(services, secret_retry_key, "register", data.handle, data.kind)
        # A repeat makes no player, and to refuse it would lose the handle.
        if secret_retry_key is None or await services.accounts.shown(data.handle) is None:
            await NEW_PLAYERS.spend(request.scope)
        account, token = await services.accounts.register(data.handle, data.kind, secret)
        made = Registration(token, await _profile(services, account))
        return Response(made, headers={"Location": f"/v1/players/{account.handle}"})

    @get("/players/{handle:str}", response_description="The player.")
    async def get_player(self, services: Injected[Services], handle: Handle) -> Profile:
        """See a player, with their ratings and their record against each level.

        The handle may be in any letter case.
        """
        return await _profile(services, await services.accounts.named(handle))

    @get("/me", guards=[PLAYER], response_description="The player.")
    async def get_me(self, request: ApiRequest, services: Injected[Services]) -> Profile:
        """See the player whose token this is."""
        return await _profile(services, request.auth.required_account)

    @delete("/me", guards=[PLAYER], response_description="The account is gone.")
    async def delete_me(self, request: ApiRequest, services: Injected[Services]) -> None:
        """Delete your account.

        All its tokens end, and its profile is hidden. Histories stay as they were signed, and so
        nobody can take the handle again.
        """
        await services.accounts.close(request.auth.required_token)

    @post(
        "/me/tokens",
        guards=[PLAYER],
        response_description="The new token.",
        problems="player_limit",
    )
    async def issue_token(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        data: JSONBody[IssueToken],
    ) -> IssuedToken:
        """Get a token for another device, or for a program.

        It may have any scopes and last for any time, so a token with `account` is the account.
        """
        handle, by = request.auth.required_account.handle, request.auth.required_token
        terms = TokenIssued("", data.label, in_order(data.scopes), data.expires_in)
        secret = _secret(services, retry_key, "issue", by)
        device, token = await services.accounts.issue_token(handle, hash_of(by), terms, secret)
        return IssuedToken(device.id, token, [*device.scopes], device.expires_at)

    @get("/me/tokens", guards=[PLAYER], scope="account", response_description="Your tokens.")
    async def list_tokens(self, request: ApiRequest) -> TokenList:
        """List all that has access to your account."""
        own = hash_of(request.auth.required_token)
        held = [
            HeldToken(
                id=each.id,
                label=each.label,
                created_at=each.created_at,
                current=each.hash == own,
                scopes=[*each.scopes],
                expires_at=each.expires_at,
                client_id=each.client_id,
            )
            for each in request.auth.required_account.in_force(clock.now())
        ]
        return TokenList(held)

    @delete(
        "/me/tokens/{token_id:str}",
        guards=[PLAYER],
        response_description="The token is revoked.",
        problems="no_such_token",
    )
    async def revoke_token(
        self, request: ApiRequest, services: Injected[Services], token_id: TokenId
    ) -> None:
        """Revoke one of your tokens.

        Its open streams are closed. If it is your last, only your recovery code or the operator can
        give you another.
        """
        await services.accounts.revoke_token(request.auth.required_token, token_id)

    @post(
        "/me/recovery",
        guards=[PLAYER],
        response_description="The new code.",
        problems="player_limit",
    )
    async def issue_recovery_code(
        self, request: ApiRequest, services: Injected[Services], retry_key: Injected[str | None]
    ) -> RecoveryCode:
        """Get a recovery code, in place of any that you had.

        It brings your handle back when every token is lost, so keep it as you would a password.
        """
        by = request.auth.required_token
        random = services.ids.digest(services.ids.source("recovery code", retry_key, by))
        return RecoveryCode(await services.accounts.issue_recovery_code(by, random))

    @get("/me/recovery", guards=[PLAYER], scope="account", response_description="What you have.")
    async def get_recovery(self, request: ApiRequest) -> RecoveryState:
        """See whether you have a recovery code."""
        return RecoveryState(request.auth.required_account.recovery_since)

    @post(
        "/recoveries",
        need=PLAY,  # It may be the only way back to a game in play.
        response_description="The player and a new token.",
        problems="invalid_recovery_code player_barred player_limit",
    )
    async def recover_player(
        self, services: Injected[Services], retry_key: Injected[str | None], data: JSONBody[Recover]
    ) -> Registration:
        """Get a token for a recovery code.

        The code stays good. If you hold as many tokens as a player may, the oldest is revoked.
        """
        secret = _secret(services, retry_key, "recover", data.code)
        account, token = await services.accounts.recover(data.code, data.label, secret)
        return Registration(token, await _profile(services, account))


async def _profile(services: Services, account: Account) -> Profile:
    standings = await services.ratings.of(account.handle)
    ratings = {game: _rating(standing) for game, standing in standings.items()}
    return Profile(account.handle, account.kind, account.created_at, ratings)


def _rating(standing: Standing) -> Rating:
    record: dict[str, LevelRecord] = {
        level: LevelRecord(games.wins, games.ties, games.losses)
        for level, games in standing.against.items()
    }
    history = [RatingPoint(*point) for point in standing.history]
    figures = standing.rating, standing.deviation, standing.is_provisional, standing.games
    return Rating(*figures, record, history)


def _secret(services: Services, key: str | None, purpose: str, *scope: str) -> str:
    return services.ids.secret(services.ids.source(purpose, key, *scope))
