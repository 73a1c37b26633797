"""From the bytes that people bring to plain UTF-8, within a limit on size."""

import gzip
import io
import json
import zlib
from collections.abc import Callable

from drey.audit.report import Unreadable

MOST_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**16
_GZIP = b"\x1f\x8b"


def unpacked(content: bytes) -> bytes:
    """Takes any of JSON's encodings and any ends of lines, plain or gzipped."""
    if content.startswith(_GZIP):
        content = _gunzipped(content)
    if content.startswith(_GZIP):
        raise Unreadable("the file was gzipped twice; unpack it once with gunzip", 1)
    text = io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content))
    try:
        return read_within_limit(lambda size: text.read(size).encode())
    except UnicodeDecodeError as error:
        line = content.decode(text.encoding, "replace").partition("\ufffd")[0].count("\n") + 1
        what = f"byte 0x{error.object[error.start]:02X} is not {error.encoding.upper()}"
        why = "the file is cut short or was saved anew, and only JSON is read, plain or gzipped"
        raise Unreadable(f"{what}: {why}", line) from error


def read_within_limit(read: Callable[[int], bytes]) -> bytes:
    content = io.BytesIO()
    _copy(read, content)
    return content.getvalue()


def _gunzipped(content: bytes) -> bytes:
    plain = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content), mode="rb") as packed:
            # A `read` that fails drops what it had unpacked, and with it the damaged line's number.
            _copy(packed.read1, plain)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        state = "cut short" if isinstance(error, EOFError) else f"damaged ({error})"
        line = plain.getvalue().count(b"\n") + 1
        raise Unreadable(f"the gzip file is {state}", line) from error
    return plain.getvalue()


def _copy(read: Callable[[int], bytes], content: io.BytesIO) -> None:
    while chunk := read(_CHUNK_BYTES):
        if content.tell() + len(chunk) > MOST_BYTES:
            raise Unreadable(
                f"the input is larger than the limit of {MOST_BYTES / 2**20:.3g} MiB;"
                " if it is a backup, `drey import` verifies that"
            )
        content.write(chunk)
