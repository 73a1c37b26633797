"""What can go wrong in storage. A message names no address and no secret, unless at start-up."""

from redis.exceptions import ResponseError


class StoreError(Exception):
    """The base of all that follow."""


class NoSuchStream(StoreError):
    """There is no table, player or tournament with this id."""


class NoSuchTable(NoSuchStream):
    def __init__(self) -> None:
        super().__init__("there is no table with this id")


class NoSuchReview(StoreError):
    def __init__(self) -> None:
        super().__init__("no review of this seat has been asked for, or it has expired")


class WrongToken(StoreError):
    def __init__(self) -> None:
        super().__init__("this token was not issued for this table")


class KeyReused(StoreError):
    def __init__(self) -> None:
        super().__init__("this `Idempotency-Key` was already used for a different request")


class TooManyTables(StoreError):
    retry_after = 30

    def __init__(self, limit: int) -> None:
        super().__init__(f"your address has {limit} tables running, which is the limit; end one")


class OverBudget(StoreError):
    def __init__(self, spent: str, retry_after: int) -> None:
        super().__init__(f"your address {spent} for the day; try again in {retry_after} s")
        self.retry_after = retry_after


class TooOften(StoreError):
    def __init__(self, what: str, limit: int, seconds: int, retry_after: int) -> None:
        detail = f"the limit on {what} is {limit} in {seconds} s"
        super().__init__(f"{detail}; try again in {retry_after} s")
        self.retry_after = retry_after


class BadCursor(StoreError):
    def __init__(self) -> None:
        super().__init__("`cursor` is not the `next` of an earlier page")


class CursorExpired(StoreError):
    def __init__(self, hours: int) -> None:
        super().__init__(
            f"the feed keeps {hours} hours, and no longer holds what followed this cursor; ask "
            "with `after=now`, catch up from /v1/me/tables, and go on from that `next`"
        )


class Damaged(StoreError):
    """A stream that is not the chain of events that was written. Other streams are unharmed."""

    def __init__(self, id: str, fault: str, kind: str = "table") -> None:
        super().__init__(f"the stored history of {kind} {id} is damaged: {fault}")
        self.fault = fault


class BadSetting(StoreError):
    """A setting with which the process cannot start."""


class WrongKey(BadSetting):
    """The server key is not the one that this Redis's other processes use."""


class Unavailable(StoreError):
    """Worth trying again. A command that ends so may or may not have been recorded."""

    retry_after = 1


class Full(Unavailable):
    retry_after = 30

    def __init__(self) -> None:
        super().__init__("Redis is out of memory, and nothing was written")


class ShortOfMemory(Unavailable):
    retry_after = 30

    def __init__(self) -> None:
        super().__init__("the server is short of memory, and keeps the rest for games in play")


class TooNew(Unavailable):
    """Sound events that this process cannot read: a later version's, or a game's that it lacks."""

    def __init__(self, kind: str = "table", why: str = "a newer Drey wrote it") -> None:
        super().__init__(f"this {kind} cannot be read here: {why}")


class ArchiveUnreadable(Unavailable):
    def __init__(self) -> None:
        super().__init__("the archive cannot be read")


class LedgerDamaged(Unavailable):
    retry_after = 30

    def __init__(self) -> None:
        super().__init__(
            "the ledger is damaged or its archive is missing, and nothing is signed meanwhile. "
            "Give the archive's folder as --archive-dir, or `drey import` a backup, which mends it"
        )


class NoWorker(Unavailable):
    retry_after = 5


class QueueFull(Unavailable):
    retry_after = 5


REDIS_FAILURES = Unavailable, ResponseError
"""What work in the background passes over, because it is tried again anyway."""
