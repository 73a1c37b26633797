"""The `Idempotency-Key` header. No problem repeats what it held."""

import re
from typing import Annotated

from litestar.params import HeaderParameter

from drey.api.http.problems import ProblemError

HEADER = "Idempotency-Key"
KEY_LENGTH = 255
SECRET_KEY_LENGTH = 22
"""As many characters as 128 random bits take in base64."""


def _pattern(least: int) -> str:
    key = f"[!#-~]{{{least},{KEY_LENGTH}}}"
    return f'^(?:{key}|"{key}")$'


def _parameter(least: int, more: str = "") -> HeaderParameter:
    description = (
        f"{least} to {KEY_LENGTH} visible ASCII characters, bare or in double quotes; a random "
        "UUID is ideal. For 24 hours a repeat of the call with this key gets the first answer "
        f"and changes nothing. The same key with another body is 422.{more}"
    )
    extra = {"pattern": _pattern(least)}
    return HeaderParameter(name=HEADER, description=description, schema_extra=extra)


KeyHeader = Annotated[str | None, _parameter(1)]
SecretKeyHeader = Annotated[
    str | None, _parameter(SECRET_KEY_LENGTH, " Keep it secret: it fetches your token again.")
]

_ANY_KEY = re.compile(_pattern(1))


def retry_key(key_header: KeyHeader = None) -> str | None:
    if key_header is None:
        return None
    if not _ANY_KEY.fullmatch(key_header):
        detail = f"`{HEADER}` takes 1 to {KEY_LENGTH} visible ASCII characters, and no quote"
        raise ProblemError("invalid_idempotency_key", f"{detail} but a pair around them")
    return key_header.strip('"')


def secret_retry_key(key_header: SecretKeyHeader = None) -> str | None:
    """Where a call needs no token, the key alone may fetch one, and so must be unguessable."""
    key = retry_key(key_header)
    if key is not None and len(key) < SECRET_KEY_LENGTH:
        detail = f"here `{HEADER}` needs {SECRET_KEY_LENGTH} or more characters"
        raise ProblemError(
            "invalid_idempotency_key", f"{detail}, as it guards a token: send a random UUID"
        )
    return key
