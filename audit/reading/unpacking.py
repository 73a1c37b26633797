"""From the bytes that people bring to plain UTF-8, within a limit on size."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Callable

from drey.audit.report import Unreadable

MOST_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**16
_GZIP = b"\x1f\x8b"
# Known by its first bytes, since a backup is often past the limit on size.
_BACKUP = b'{"type":"drey_backup"'
A_BACKUP = (
    "this is a backup from `drey export`, not a history; `drey import` verifies each of its"
    " tables, and `drey archive` writes the ended ones as histories"
)


def unpacked(stream: io.BufferedReader | bytes) -> bytes:
    """Undoes gzip, UTF-16, UTF-32 and lone CRs. Whether the rest is UTF-8 shows later, by line."""
    if isinstance(stream, bytes):
        stream = io.BufferedReader(io.BytesIO(stream))
    is_packed = stream.peek(len(_GZIP)).startswith(_GZIP)
    content = gunzipped(stream) if is_packed else read_within_limit(stream.read)
    # A gzip file that was sent with `Content-Encoding: gzip`, and saved as it came, has two layers.
    if content.startswith(_GZIP):
        content = gunzipped(io.BytesIO(content))
    content = _as_utf8(content).removeprefix(codecs.BOM_UTF8)
    return content if b"\n" in content else content.replace(b"\r", b"\n")


def read_within_limit(read: Callable[[int], bytes], most_bytes: int | None = None) -> bytes:
    content = io.BytesIO()
    _copy(read, content, most_bytes)
    return content.getvalue()


def gunzipped(stream: io.BufferedIOBase, most_bytes: int | None = None) -> bytes:
    plain = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=stream, mode="rb") as packed:
            # A `read` that fails drops what it had unpacked, and with it the damaged line's number.
            _copy(packed.read1, plain, most_bytes)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        state = "cut short" if isinstance(error, EOFError) else f"damaged ({error})"
        line = plain.getvalue().count(b"\n") + 1
        raise Unreadable(f"the gzip file is {state}", line) from error
    return plain.getvalue()


def _as_utf8(content: bytes) -> bytes:
    encoding = json.detect_encoding(content)
    if encoding.startswith("utf-8"):
        return content
    try:
        return content.decode(encoding).encode()
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        detail = f"the file begins as {encoding.upper()} text, but is cut short or damaged"
        raise Unreadable(detail, line) from error


def _copy(read: Callable[[int], bytes], content: io.BytesIO, most_bytes: int | None) -> None:
    most_bytes = most_bytes or MOST_BYTES
    while chunk := read(_CHUNK_BYTES):
        if not content.tell() and chunk.startswith(_BACKUP):
            raise Unreadable(A_BACKUP, 1)
        if content.tell() + len(chunk) > most_bytes:
            size = f"{most_bytes >> 20} MiB" if most_bytes >> 20 else f"{most_bytes:,} bytes"
            raise Unreadable(f"the input is larger than the limit of {size}")
        content.write(chunk)
