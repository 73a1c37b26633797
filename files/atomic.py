"""Writing files so that a crash or a power cut leaves no half of one."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

OWNER_ONLY, BY_UMASK = 0o600, 0o666


@contextmanager
def written_whole(
    path: Path, mode: int = OWNER_ONLY, *, replace: bool = True
) -> Iterator[BinaryIO]:
    """A file that appears complete and synced, or not at all. A kill leaves a hidden draft.

    Without `replace`, it raises `FileExistsError` for all but the first of any who race.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            (os.replace if replace else os.link)(draft, path)
        finally:  # Whoever loses a race goes on to rely on the winner's file.
            sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def write_shared(path: Path, pieces: Iterable[bytes]) -> None:
    """For what is no secret. It makes the folder too."""
    make_folder(path.parent)
    with written_whole(path, BY_UMASK) as file:
        file.writelines(pieces)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)
