"""The file that holds the server key."""

from collections.abc import Callable
from pathlib import Path

import click

from drey.cli.printing import BadInput
from drey.cli.settings import CommandT, setting
from drey.domain.record.signing import ServerKey
from drey.kit.secret_file import SecretFile, is_missing
from drey.services.preflight import current_key
from drey.store.settings import StoreSettings
from drey.transport.errors import BadFile

DEFAULT_DATA_DIR = Path("drey-data")
KEY_NAME = "server.key"
_FILE = SecretFile("server key", "--key-file", "Give --key-file the key that `drey serve` made.")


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
        return ServerKey(_FILE.read(path))
    except BadFile as error:
        raise BadInput(str(error)) from error


def read_or_make_key(path: Path, store: StoreSettings) -> ServerKey:
    """A key is made only for a Redis that has none, or whose key is being retired."""
    if is_missing(path):
        current = current_key(store)
        # Looked for again, since a server that started beside this one may have made it.
        if current not in (None, store.retire_key) and is_missing(path):
            raise click.ClickException(
                f"the server key {path} is missing, and this Redis is used with one. Put it back,"
                f" or pass it as --key-file. If it is lost, --retire-key {current} makes a new one"
            )
        try:
            _FILE.make(path)
        except BadFile as error:
            raise click.ClickException(str(error)) from error
    return read_key(path)
