"""Reading an answer's body within a limit, whole or as server-sent events."""

import zlib
from collections.abc import AsyncIterator

import httpx
import msgspec

from drey.transport.errors import BadAnswer, Problem

_PROBLEM_BYTES = 4096
_MOST_LINE_BYTES = 2**20
_GZIP = 16 + zlib.MAX_WBITS


class _ProblemDocument(msgspec.Struct):
    """Or a refusal in OAuth's form."""

    detail: str = ""
    code: str = ""
    error: str = ""
    error_description: str = ""


async def read_body(answer: httpx.Response, most_bytes: int) -> bytes:
    # Raw, since httpx would unpack a piece whole, however large it becomes.
    body = bytearray()
    async for piece in answer.aiter_raw():
        body += piece
        _check_size(body, most_bytes)
    if answer.headers.get("Content-Encoding", "").lower() != "gzip":
        return bytes(body)
    unpacker = zlib.decompressobj(_GZIP)
    try:
        plain = unpacker.decompress(body, most_bytes + 1)
    except zlib.error as error:
        raise BadAnswer(f"the answer's gzip is damaged ({error})") from error
    _check_size(plain, most_bytes)
    if not unpacker.eof:
        raise BadAnswer("the answer's gzip is cut short")
    return plain


async def read_problem(answer: httpx.Response) -> Problem:
    status, location = answer.status_code, answer.headers.get("Location")
    try:
        body = await read_body(answer, _PROBLEM_BYTES)
        told = msgspec.json.decode(body, type=_ProblemDocument)
    except (BadAnswer, ValueError, RecursionError):
        told = _ProblemDocument()
    if told.error_description:
        return Problem(status, told.error, told.error_description, location)
    if told.detail:
        return Problem(status, told.code, told.detail, location)
    return Problem(status, "", answer.reason_phrase, location)


async def read_messages(answer: httpx.Response) -> AsyncIterator[bytes]:
    """Each message's `data`, which Drey sends on one line. One that is cut short is left out."""
    rest = b""
    async for piece in answer.aiter_raw():
        *lines, rest = (rest + piece).split(b"\n")
        _check_size(rest, _MOST_LINE_BYTES)
        for line in lines:
            if line.startswith(b"data:"):
                yield line.removeprefix(b"data:")


def _check_size(body: bytes | bytearray, most_bytes: int) -> None:
    if len(body) > most_bytes:
        raise BadAnswer(f"the answer is larger than the limit of {most_bytes / 2**20:.3g} MiB")
