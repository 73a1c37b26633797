"""Where histories come from: files, folders, URLs and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from drey.audit.reading.links import is_url, table_link
from drey.audit.reading.unpacking import read_within_limit, unpacked
from drey.audit.report import Unreadable

STDIN = "-"


def is_inherited(source: str) -> bool:
    """Whether only this process can read it: standard input, or what a shell's `<(...)` gives."""
    return source == STDIN or source.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))


def expanded(sources: Iterable[str]) -> Iterator[str]:
    """Puts the files under each folder in its place. A folder with none stays, to be reported."""
    for source in sources:
        files = iter(()) if source == STDIN or is_url(source) else _files_under(source)
        yield next(files, source)
        yield from files


def _files_under(folder: str) -> Iterator[str]:
    """By name, without hidden files, and not through links to folders, which may form a loop."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if _counts(entry))
    except OSError:
        yield folder  # A file, or something that reading will report and so not pass over.
        return
    for name in names:
        # A `Path` would intern every name, and memory would grow with their number.
        yield from _files_under(os.path.join(folder, name))  # noqa: PTH118


def _counts(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, to be reported. A pipe does not, since reading might never end."""
    if entry.name.startswith("."):
        return False
    is_broken = entry.is_symlink() and not Path(entry.path).exists()
    return is_broken or entry.is_dir(follow_symlinks=False) or entry.is_file()


def read_source(source: str, route: str = "history") -> bytes:
    """Its text as UTF-8. Any link to a table gives what that table has at `route`."""
    if is_url(source):
        return unpacked(_download(source, route))
    if source.startswith("file://"):
        return read_file(Path(unquote(re.sub("^file://[^/]*", "", source))))
    if source != STDIN:
        if not os.path.lexists(source) and table_link(f"http://{source}"):
            raise Unreadable(
                "there is no such file, and a link must begin with http:// or https://"
            )
        return read_file(Path(source))
    if sys.stdin is None:
        raise Unreadable("cannot read it: it is closed")
    with _reading():
        return unpacked(read_within_limit(sys.stdin.buffer.read))


def read_file(path: Path) -> bytes:
    with _reading(), path.open("rb") as file:
        return unpacked(read_within_limit(file.read))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except IsADirectoryError as error:
        raise Unreadable("this is a folder, with no file to read") from error
    except OSError as error:
        raise Unreadable(f"cannot read it: {error.strerror}") from error


def _download(url: str, route: str) -> bytes:
    # Most runs read only files, and start sooner without HTTP and TLS.
    from drey.audit.reading.fetching import fetch

    link = table_link(url)
    return fetch(link.to(route) if link else url.strip())
