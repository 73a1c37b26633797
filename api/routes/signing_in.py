"""Signing in a program by OAuth's device grant."""

import re
from typing import Annotated, Any

from litestar import Controller, Request, Response, delete, get, post
from litestar.datastructures import ResponseHeader
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody, PathParameter, URLEncodedBody

from drey.api.bodies import oauth
from drey.api.http.addresses import base_url
from drey.api.http.authentication import PLAYER
from drey.api.http.exception_handler import answer_problem
from drey.api.http.rate_limits import CODE_GUESSES, SIGN_INS
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.domain import limits
from drey.domain.players.decide import LABEL_LENGTH
from drey.domain.players.scopes import GRANTABLE, in_order
from drey.services.container import Services
from drey.services.device_grant import CODE_SECONDS, POLL_SECONDS, TOKEN_SECONDS, GrantError
from drey.store.players.sign_ins import SignIn

UserCode = Annotated[str, PathParameter(description="The code that the program shows.")]

_NOT_FOR_OLD_CACHES = ResponseHeader("Pragma", value="no-cache", description="As RFC 6749 asks.")
_REFUSED = {400: ResponseSpec(oauth.OAuthError, generate_examples=False)}


def _in_oauths_form(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    """OAuth's libraries read this, and no problem details."""
    if isinstance(error, GrantError):
        code, detail = error.code, error.detail
    else:
        answer = answer_problem(request, error)
        if answer.status_code not in (400, 415):
            return answer
        code, detail = "invalid_request", answer.content.detail
    allowed = re.sub(r'[^ -~]|["\\]', "?", detail)
    return Response(
        oauth.OAuthError(code, allowed), status_code=400, headers={"Cache-Control": "no-store"}
    )


async def _require_device_grant(request: Request[Any, Any, Any]) -> None:
    """Before the form is checked, since that of another grant has other fields."""
    if (await request.form()).get("grant_type") not in (None, oauth.DEVICE_GRANT):
        raise GrantError("unsupported_grant_type", f"the only one is {oauth.DEVICE_GRANT}")


class OAuth(Controller):
    """Signing in a program, by OAuth's device grant (RFC 8628). It need not be registered."""

    path = "/oauth"
    tags = ("signing_in",)
    exception_handlers = {Exception: _in_oauths_form}  # noqa: RUF012

    @post("/device", status_code=200, response_description="The codes.", responses=_REFUSED)
    async def ask_device_code(
        self,
        request: ApiRequest,
        services: Injected[Services],
        data: URLEncodedBody[oauth.AskDeviceCode],
    ) -> oauth.DeviceCode:
        """Ask to act for a player.

        Show them the `user_code`, which they approve at `verification_uri`, and meanwhile call
        `ask_access_token`. No program can have the scope `account`.
        """
        limits.check_text("client_id", data.client_id, LABEL_LENGTH)
        scopes = data.scope.split() or GRANTABLE
        if not set(scopes) <= set(GRANTABLE):
            raise GrantError("invalid_scope", f"`scope` takes any of: {' '.join(GRANTABLE)}")
        await SIGN_INS.spend(request.scope)
        sign_in, secret = await services.device_grant.begin(data.client_id, in_order(scopes))
        code, page = sign_in.user_code, f"{base_url(request)}/#/approve"
        return oauth.DeviceCode(secret, code, page, f"{page}/{code}", CODE_SECONDS, POLL_SECONDS)

    @post(
        "/token",
        status_code=200,
        response_description="The token.",
        response_headers=[_NOT_FOR_OLD_CACHES],
        responses=_REFUSED,
        before_request=_require_device_grant,
    )
    async def ask_access_token(
        self, services: Injected[Services], data: URLEncodedBody[oauth.AskAccessToken]
    ) -> oauth.AccessToken:
        """Fetch the token, once the player has approved.

        Until then the `error` is `authorization_pending`, or `slow_down` for a call within
        `interval` of the last. A code gives its token only once.
        """
        device, token = await services.device_grant.redeem(data.device_code, data.client_id or None)
        return oauth.AccessToken(token, "Bearer", TOKEN_SECONDS, " ".join(device.scopes))


class Approvals(Controller):
    path = "/me/approvals"
    tags = ("signing_in",)
    guards = (PLAYER,)
    opt = {"scope": "account", "problems": "no_such_code"}  # noqa: RUF012

    @get("/{user_code:str}", response_description="The request.")
    async def get_access_request(
        self, request: ApiRequest, services: Injected[Services], user_code: UserCode
    ) -> oauth.AccessRequest:
        """See which program waits with a code, and what it asks for."""
        await CODE_GUESSES.spend(request.scope)
        return _shown(await services.device_grant.pending(user_code))

    @post(
        status_code=200, response_description="The request.", problems="no_such_code player_limit"
    )
    async def approve_access(
        self, request: ApiRequest, services: Injected[Services], data: JSONBody[oauth.Approve]
    ) -> oauth.AccessRequest:
        """Let the program that shows this code act for you.

        Safe to repeat. Its token is among your others as soon as the program has fetched it.
        """
        return _shown(await _answer(request, services, data.user_code, approve=True))

    @delete("/{user_code:str}", response_description="The program gets no token.")
    async def deny_access(
        self, request: ApiRequest, services: Injected[Services], user_code: UserCode
    ) -> None:
        """Refuse the program that shows this code."""
        await _answer(request, services, user_code, approve=False)


class Discovery(Controller):
    tags = ("signing_in",)

    @get("/.well-known/oauth-authorization-server", response_description="The metadata.")
    async def get_oauth_metadata(self, request: ApiRequest) -> oauth.OAuthMetadata:
        """Find where a program signs in."""
        base = base_url(request)
        return oauth.OAuthMetadata(
            issuer=base,
            device_authorization_endpoint=f"{base}/v1/oauth/device",
            token_endpoint=f"{base}/v1/oauth/token",
            grant_types_supported=[oauth.DEVICE_GRANT],
            # RFC 8414 requires this member, and forbids an empty list.
            response_types_supported=["none"],
            token_endpoint_auth_methods_supported=["none"],
            scopes_supported=[*GRANTABLE],
        )


async def _answer(request: ApiRequest, services: Services, code: str, *, approve: bool) -> SignIn:
    await CODE_GUESSES.spend(request.scope)
    account, token = request.auth.required_account, request.auth.required_token
    return await services.device_grant.answer(code, account, token, approve=approve)


def _shown(sign_in: SignIn) -> oauth.AccessRequest:
    asked = sign_in.user_code, sign_in.client_id, [*sign_in.scopes]
    return oauth.AccessRequest(*asked, sign_in.expires_at, TOKEN_SECONDS)
