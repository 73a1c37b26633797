"""What the routes for signing in take and give. OAuth's own have the names that its RFCs fix."""

from typing import Annotated

from msgspec import Meta, Struct

from drey.api.bodies.requests import Label
from drey.domain.players.scopes import GRANTABLE, Scope
from drey.domain.shapes import Record
from drey.domain.terms import Millis

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"

Seconds = Annotated[int, Meta(description="In seconds.")]
ClientId = Annotated[str, Meta(description="What the program calls itself. Nobody vouches for it.")]

_ANY_SCOPE = f"({'|'.join(GRANTABLE)})"


class AskDeviceCode(Struct, frozen=True):
    """A program's request to act for a player. Other fields are passed over."""

    client_id: Annotated[Label, Meta(description="The program's name, which the player is shown.")]
    scope: Annotated[
        str,
        Meta(
            description="Scopes, with spaces between them.",
            extra_json_schema={"pattern": f"^({_ANY_SCOPE}( {_ANY_SCOPE})*)?$"},
        ),
    ] = " ".join(GRANTABLE)


class DeviceCode(Record, frozen=True):
    """Show the player `user_code` and `verification_uri`, and keep `device_code` secret."""

    device_code: str
    user_code: str
    verification_uri: str
    verification_uri_complete: str
    expires_in: Seconds
    interval: Annotated[int, Meta(description="Seconds to wait between calls for the token.")]


class AskAccessToken(Struct, frozen=True):
    """Other fields are passed over."""

    grant_type: Annotated[str, Meta(extra_json_schema={"enum": [DEVICE_GRANT]})]
    device_code: Annotated[str, Meta(min_length=1)]
    client_id: str = ""


class AccessToken(Record, frozen=True):
    """A player's token. When it has expired, sign in again."""

    access_token: str
    token_type: str
    expires_in: Seconds
    scope: str


class OAuthError(Record, frozen=True):
    """A refusal in OAuth's own form."""

    error: Annotated[
        str,
        Meta(
            description="`authorization_pending` means ask again, and `slow_down` that the "
            "`interval` is also five seconds longer from now on. The others are final: "
            "`access_denied`, `expired_token`, `invalid_grant`, `invalid_request`, "
            "`invalid_scope` and `unsupported_grant_type`."
        ),
    ]
    error_description: str


class OAuthMetadata(Record, frozen=True):
    """Where and how a program signs in (RFC 8414)."""

    issuer: str
    device_authorization_endpoint: str
    token_endpoint: str
    grant_types_supported: list[str]
    response_types_supported: list[str]
    token_endpoint_auth_methods_supported: list[str]
    scopes_supported: list[str]


class Approve(Record, frozen=True):
    """The code that a program of your own has shown you."""

    user_code: Annotated[str, Meta(description="In any letter case, with or without its dash.")]


class AccessRequest(Record, frozen=True):
    """Who asks to act for a player, and for what."""

    user_code: str
    client_id: ClientId
    scopes: list[Scope]
    expires_at: Annotated[Millis, Meta(description="When the code does, in Unix milliseconds.")]
    token_expires_in: Annotated[int, Meta(description="For how many seconds its token will last.")]
