"""The ways in which a call fails. Each message is one line, and may quote the server."""


class ClientError(Exception):
    """A call to a server did not succeed."""


class Problem(ClientError):
    """The server's refusal. Branch on `code`, which is empty if the answer was not Drey's."""

    def __init__(self, status: int, code: str, detail: str, location: str | None = None) -> None:
        super().__init__(status, code, detail, location)
        self.status = status
        self.code = code
        self.detail = detail
        self.location = location

    def __str__(self) -> str:
        return self.detail


class Unreachable(ClientError):
    """No whole answer came, for as long as the call was tried."""


class BadProxy(Unreachable):
    """The proxy that the environment names cannot be used."""


class Closed(ClientError):
    """The client was closed before the call, or during it."""

    def __str__(self) -> str:
        return "the client has been closed"


class BadAnswer(ClientError):
    """An answer that is too large, or that no Drey would give."""


class BadFile(ClientError):
    """A key or a receipt cannot be read or written."""
