"""What can happen to a player's account. These are a stored format."""

from drey.domain.players.scopes import SCOPES, Scope
from drey.domain.shapes import Record
from drey.domain.terms import PlayerKind


class _Tagged(Record, frozen=True, tag_field="type"):
    pass


class Registered(_Tagged, frozen=True, tag="registered"):
    handle: str
    kind: PlayerKind


class TokenIssued(_Tagged, frozen=True, tag="token_issued"):
    hash: str
    label: str
    scopes: tuple[Scope, ...] = SCOPES
    expires_in: int | None = None
    """In seconds from this event."""
    client_id: str | None = None
    """The program that signed in, if one did."""


class TokenRevoked(_Tagged, frozen=True, tag="token_revoked"):
    hash: str


class RecoveryCodeIssued(_Tagged, frozen=True, tag="recovery_code_issued"):
    """It takes the place of any earlier one."""

    hash: str


class RecoveryCodeRevoked(_Tagged, frozen=True, tag="recovery_code_revoked"):
    pass


class Barred(_Tagged, frozen=True, tag="barred"):
    pass


class Unbarred(_Tagged, frozen=True, tag="unbarred"):
    pass


class Closed(_Tagged, frozen=True, tag="closed"):
    """The player deleted the account. Its handle stays taken, since histories name it."""


AccountFact = (
    Registered
    | TokenIssued
    | TokenRevoked
    | RecoveryCodeIssued
    | RecoveryCodeRevoked
    | Barred
    | Unbarred
    | Closed
)
