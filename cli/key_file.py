"""The file that holds the server key: 64 hex digits, readable by its owner alone."""

import json
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from drey.cli.settings import CommandT, setting
from drey.domain.record.signing import KEY_BYTES, ServerKey
from drey.store.preflight import current_key
from drey.store.settings import StoreSettings
from drey.store.tables.archive import sync_folder

DEFAULT_DATA_DIR = Path("drey-data")
KEY_NAME = "server.key"
_LONGEST_FILE = 4096
_NAME_IT = "Give --key-file the key that `drey serve` made."
_LET_IN = "Let this user read it and enter its folder."


def data_dir_option(purpose: str) -> Callable[[CommandT], CommandT]:
    folder = click.Path(file_okay=False, readable=False, path_type=Path)
    return setting("data_dir", type=folder, default=DEFAULT_DATA_DIR, help=purpose)


key_file_option = setting(
    "key_file",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help=f"The server key that all processes share. By default {KEY_NAME} in the data folder.",
)


def read_key(path: Path) -> ServerKey:
    try:
        with path.open("rb") as file:
            content = file.read(_LONGEST_FILE)
        return ServerKey(bytes.fromhex(content.decode(json.detect_encoding(content))))
    except OSError as error:
        remedy = _LET_IN if isinstance(error, PermissionError) else _NAME_IT
        detail = f"cannot read the server key {path}: {error.strerror}. {remedy}"
        raise click.ClickException(detail) from error
    except ValueError as error:
        detail = f"{path} is not a server key, which is {2 * KEY_BYTES} hex digits. {_NAME_IT}"
        raise click.ClickException(detail) from error


def read_or_make_key(path: Path, store: StoreSettings) -> ServerKey:
    """A key is made only for a Redis that has none, or whose key is being retired."""
    if _is_missing(path):
        current = current_key(store)
        # Looked for again, since a server that started beside this one may have made it.
        if current not in (None, store.retire_key) and _is_missing(path):
            raise click.ClickException(
                f"the server key {path} is missing, and this Redis is used with one. Put it back,"
                f" or pass it as --key-file. If it is lost, --retire-key {current} makes a new one"
            )
        try:
            _make_key(path)
        except OSError as error:
            detail = f"cannot write the server key {path}: {error.strerror}"
            raise click.ClickException(f"{detail}. Pass another --key-file.") from error
    return read_key(path)


def _is_missing(path: Path) -> bool:
    """One that is only out of reach is not."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def _make_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(secrets.token_hex(KEY_BYTES), file=draft, flush=True)
        os.fsync(draft.fileno())
        # A link appears whole or not at all, and of two servers starting at once one wins.
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync_folder(path.parent)
