"""The two headers that carry secrets. No problem repeats what they held."""

import re

from drey.api.http.problems import ProblemError
from drey.store.players.accounts import is_players_token

KEY_LENGTH = 255
SECRET_KEY_LENGTH = 22
"""As many characters as 128 random bits take in base64."""

_KEY = rf"[!#-~]{{%(least)d,{KEY_LENGTH}}}"
KEY_PATTERN = f'^(?:{_KEY}|"{_KEY}")$'

_ANY_KEY = re.compile(KEY_PATTERN % {"least": 1})
_BEARER = re.compile(rb"bearer +([A-Za-z0-9._~+/=-]{1,256})[ \t]*", re.IGNORECASE)
_LOGIN = re.compile(rb"(?:basic|digest|negotiate|ntlm) ", re.IGNORECASE)


def bearer_token(authorization: bytes | None) -> str | None:
    """A browser's login is meant for a proxy in front, and leaves its caller a spectator."""
    if authorization is None:
        return None
    if found := _BEARER.fullmatch(authorization):
        return found[1].decode()
    if _LOGIN.match(authorization):
        return None
    raise ProblemError("invalid_token", "`Authorization` must be `Bearer TOKEN`")


def players_token(authorization: bytes | None) -> str | None:
    """None for any other header, which a call that needs no token passes over."""
    found = _BEARER.fullmatch(authorization or b"")
    return found[1].decode() if found and is_players_token(found[1].decode()) else None


def idempotency_key(header: bytes | None, *, is_secret: bool) -> str | None:
    """Where a call needs no token, the key alone may fetch one, and so must be unguessable."""
    if header is None:
        return None
    text = header.decode("latin-1").strip(" \t")
    if not _ANY_KEY.fullmatch(text):
        detail = f"`Idempotency-Key` takes 1 to {KEY_LENGTH} visible ASCII characters, and no quote"
        raise ProblemError("invalid_idempotency_key", f"{detail} but a pair around them")
    key = text.strip('"')
    if is_secret and len(key) < SECRET_KEY_LENGTH:
        detail = f"here `Idempotency-Key` needs {SECRET_KEY_LENGTH} or more characters"
        raise ProblemError(
            "invalid_idempotency_key", f"{detail}, as it guards a token: send a random UUID"
        )
    return key
