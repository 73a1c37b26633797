"""Players: a handle, and a token for each device that works at all their tables."""

from drey.api.bodies.players import (
    HeldToken,
    IssuedToken,
    LevelRecord,
    Profile,
    Rating,
    RatingPoint,
    Registration,
    TokenList,
)
from drey.api.bodies.requests import IssueToken, Nothing, RegisterPlayer
from drey.api.http.answer import NEVER_STORE, Answer, empty_answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.routes.operation import Success, operation
from drey.domain.players.account import Account
from drey.domain.ratings.fold import Standing
from drey.store.errors import KeyReused
from drey.store.players.accounts import is_token_of


async def _profile(call: Call, account: Account) -> Profile:
    standings = await call.store.ratings.of(account.handle)
    ratings = {game: rating(standing) for game, standing in standings.items()}
    return Profile(account.handle, account.kind, account.created_at, ratings)


def rating(standing: Standing) -> Rating:
    record: dict[str, LevelRecord] = {
        level: LevelRecord(games.wins, games.ties, games.losses)
        for level, games in standing.against.items()
    }
    history = [RatingPoint(*point) for point in standing.history]
    return Rating(
        standing.rating,
        standing.deviation,
        standing.is_provisional,
        standing.games,
        record,
        history,
    )


@operation(
    "POST /v1/players",
    Success(201, "The player and their token.", "Registration", headers=("Location",)),
    keyed=True,
    problems="invalid_handle handle_taken registration_closed",
)
async def register_player(call: Call, body: RegisterPlayer) -> Answer:
    """Become a player.

    There is no password: the token is all that proves who you are, so keep it. A `program` is
    shown as one wherever it sits.
    """
    if not call.services.settings.registration:
        raise ProblemError("registration_closed", "ask this server's operator for a token")
    secret = _secret(call, call.retry_key(is_secret=True), "register", body.handle, body.kind)
    await call.spend(call.services.new_players)
    account, token = await call.store.accounts.register(body.handle, body.kind, secret)
    location = b"location", f"/v1/players/{account.handle}".encode()
    return json_answer(Registration(token, await _profile(call, account)), 201, location)


@operation("GET /v1/players/{handle}", Success(200, "The player.", "Profile"))
async def get_player(call: Call, query: Nothing) -> Answer:
    """See a player, with their ratings and their record against each level.

    The handle may be in any letter case.
    """
    return json_answer(await _profile(call, await call.store.accounts.named(call.path("handle"))))


@operation("GET /v1/me", Success(200, "The player.", "Profile"), token="player")
async def get_me(call: Call, query: Nothing) -> Answer:
    """See the player whose token this is."""
    return json_answer(await _profile(call, call.required_account))


@operation("DELETE /v1/me", Success(204, "The account is gone."), token="player")
async def delete_me(call: Call, query: Nothing) -> Answer:
    """Delete your account.

    All its tokens end, and its profile is hidden. Histories stay as they were signed, and so
    nobody can take the handle again.
    """
    await call.store.accounts.close(call.required_token)
    return empty_answer(204, NEVER_STORE)


@operation(
    "POST /v1/me/tokens",
    Success(201, "The new token.", "IssuedToken"),
    token="player",
    keyed=True,
    problems="player_limit",
)
async def issue_token(call: Call, body: IssueToken) -> Answer:
    """Get a token for another device."""
    by = call.required_token
    secret = _secret(call, call.retry_key(), "issue", by)
    device, token = await call.store.accounts.issue_token(by, body.label, secret)
    if device.label != body.label:
        raise KeyReused
    return json_answer(IssuedToken(device.id, token), 201)


@operation("GET /v1/me/tokens", Success(200, "Your tokens.", "TokenList"), token="player")
async def list_tokens(call: Call, query: Nothing) -> Answer:
    """List your tokens, by their ids and labels."""
    held = [
        HeldToken(each.id, each.label, each.created_at, is_token_of(each, call.required_token))
        for each in call.required_account.devices.values()
    ]
    return json_answer(TokenList(held))


@operation(
    "DELETE /v1/me/tokens/{token_id}",
    Success(204, "The token is revoked."),
    token="player",
    problems="no_such_token",
)
async def revoke_token(call: Call, query: Nothing) -> Answer:
    """Revoke one of your tokens.

    Its open streams are closed. If it is your last, only the operator can give you another.
    """
    await call.store.accounts.revoke_token(call.required_token, call.path("token_id"))
    return empty_answer(204, NEVER_STORE)


def _secret(call: Call, key: str | None, purpose: str, *scope: str) -> str:
    ids = call.store.ids
    return ids.secret(ids.source(purpose, key, *scope))
