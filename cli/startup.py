"""What `serve` and `worker` check and say before they begin."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from drey.domain.build import IS_COMPILED
from drey.domain.record.signing import ServerKey
from drey.services.preflight import preflight
from drey.store.errors import StoreError, Unavailable
from drey.store.settings import StoreSettings


def tell(line: str, *, err: bool = True) -> None:
    # The output may be a file on the very disk that is full.
    with suppress(OSError):
        click.echo(line, err=err)


@contextmanager
def faults_as_lines(
    ending: Callable[[str], BaseException] = click.ClickException,
) -> Iterator[None]:
    """A fault of the machine or of Redis is no bug, and so gets no traceback."""
    try:
        yield
    except (StoreError, OSError) as error:
        raise ending(_line_for(error)) from None


def check_store(settings: StoreSettings, key: ServerKey, *, workers: bool) -> None:
    """Stops at a Redis that is unreachable or has another key, and warns of one that is unsafe."""
    for warning in preflight(settings, key, workers=workers):
        tell(f"Warning: {warning}")


def fault_of_store(settings: StoreSettings, key: ServerKey, *, workers: bool) -> str | None:
    try:
        preflight(settings, key, workers=workers)
    except StoreError as error:
        return _line_for(error)
    return None


def speed_of_bots() -> str:
    if not IS_COMPILED:
        return "rules and search are not compiled, so bots are slower (install with a C compiler)"
    return "rules and search are compiled"


def _line_for(error: StoreError | OSError) -> str:
    if isinstance(error, Unavailable):
        return f"{str(error).rstrip('.')}. Mend that, or give the right URL."
    if isinstance(error, StoreError):
        return str(error)
    if error.filename:
        return f"cannot use {error.filename}: {error.strerror}"
    return f"this machine refused: {error.strerror or error}. See its limits (`ulimit -a`)."
