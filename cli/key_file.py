"""The file that holds the server key: 64 hex digits, readable by its owner alone."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from drey.cli.settings import CommandT, setting
from drey.domain.record.signing import KEY_BYTES, ServerKey
from drey.store.tables.archive import sync_folder

DEFAULT_DATA_DIR = Path("drey-data")
KEY_NAME = "server.key"


def data_dir_option(purpose: str) -> Callable[[CommandT], CommandT]:
    folder = click.Path(file_okay=False, path_type=Path)
    return setting("data_dir", type=folder, default=DEFAULT_DATA_DIR, help=purpose)


key_file_option = setting(
    "key_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"The server key that all processes share. By default {KEY_NAME} in the data folder.",
)


def read_key(path: Path) -> ServerKey:
    try:
        return ServerKey(bytes.fromhex(path.read_text("utf-8-sig")))
    except OSError as error:
        raise click.ClickException(
            f"cannot read the server key {path}: {error.strerror}."
            " Give --key-file the key that `drey serve` made."
        ) from error
    except ValueError as error:
        detail = f"{path} is not a server key, which is {2 * KEY_BYTES} hex digits"
        raise click.ClickException(detail) from error


def read_or_make_key(path: Path) -> ServerKey:
    if not path.exists():
        try:
            _make_key(path)
        except OSError as error:
            detail = f"cannot write the server key {path}: {error.strerror}"
            raise click.ClickException(detail) from error
    return read_key(path)


def _make_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(secrets.token_hex(KEY_BYTES), file=draft, flush=True)
        os.fsync(draft.fileno())
        # A link appears whole or not at all, and of two servers starting at once one wins.
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync_folder(path.parent)
