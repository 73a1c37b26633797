"""Downloads from a server that may be slow, may lie, and may send too much."""

from functools import cache

from drey.audit.reading import unpacking
from drey.audit.report import Unreadable
from drey.transport.blocking import wait_for
from drey.transport.connection import Call, Connection
from drey.transport.errors import ClientError, Problem

SILENT_SECONDS = 30.0
DOWNLOAD_SECONDS = 300.0
PATIENCE_SECONDS = 5.0
"""Shorter than either of those, so that a server which stalls is not asked again."""
_MOST_REDIRECTS = 10


class Unfetched(Unreadable):
    """A download that failed. `status` is None if the server gave no refusal of its own."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status


def fetch(
    url: str,
    most_bytes: int | None = None,
    seconds: float | None = None,
    *,
    redirects: bool = True,
    reserve: int = 0,
) -> bytes:
    """The body. Once the rate limit has fewer than `reserve` requests left, the next one waits."""
    call = Call(
        "GET",
        url,
        patience=PATIENCE_SECONDS,
        silent_seconds=SILENT_SECONDS,
        seconds=seconds or DOWNLOAD_SECONDS,
        most_bytes=most_bytes or unpacking.MOST_BYTES,
        redirects=_MOST_REDIRECTS * redirects,
        reserve=reserve,
    )
    try:
        return wait_for(_connection().fetch(call))
    except Problem as problem:
        detail = f"the server answered {problem.status}: {problem.detail:.200}"
        if problem.location:
            detail += f", and points to {problem.location:.200}"
        raise Unfetched(detail, problem.status) from problem
    except ClientError as error:
        raise Unfetched(f"cannot fetch it: {error}") from error


@cache
def _connection() -> Connection:
    return Connection()
