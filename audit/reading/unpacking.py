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
# A compressed file that was sent with `Content-Encoding: gzip` and saved as it came has two.
_GZIP_LAYERS = 2
_OTHER_PACKINGS = {
    b"PK\x03\x04": "zip",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    _GZIP: "gzip, several times over",
}


def read_within_limit(read: Callable[[int], bytes]) -> bytes:
    content = io.BytesIO()
    _copy(read, content)
    return content.getvalue()


def unpacked(content: bytes) -> bytes:
    """Undoes gzip, UTF-16, UTF-32 and lone CRs. Whether the rest is UTF-8 shows later, by line."""
    _require_within_limit(len(content))
    for _ in range(_GZIP_LAYERS):
        if content.startswith(_GZIP):
            content = _gunzipped(content)
    for mark, packing in _OTHER_PACKINGS.items():
        if content.startswith(mark):
            raise Unreadable(f"the file is packed with {packing}; unpack it first")
    content = _as_utf8(content)
    return content if b"\n" in content else content.replace(b"\r", b"\n")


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


def _gunzipped(content: bytes) -> bytes:
    plain = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
            # A `read` that fails drops what it had unpacked, and with it the damaged line's number.
            _copy(stream.read1, plain)
    except (EOFError, OSError, zlib.error) as error:
        state = "cut short" if isinstance(error, EOFError) else f"damaged ({error})"
        line = plain.getvalue().count(b"\n") + 1
        raise Unreadable(f"the gzip file is {state}", line) from error
    return plain.getvalue()


def _copy(read: Callable[[int], bytes], content: io.BytesIO) -> None:
    while chunk := read(_CHUNK_BYTES):
        _require_within_limit(content.tell() + len(chunk))
        content.write(chunk)


def _require_within_limit(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable(f"the input is larger than the limit of {MOST_BYTES // 2**20} MiB")
