"""What `serve` and `worker` check and say before they begin."""

import click

from drey.domain.build import IS_COMPILED
from drey.domain.record.signing import ServerKey
from drey.store.errors import StoreError
from drey.store.preflight import preflight
from drey.store.settings import StoreSettings


def say(line: str) -> None:
    click.echo(line, err=True)


def check_store(settings: StoreSettings, key: ServerKey, *, workers: bool) -> None:
    """Stops at a Redis that is unreachable or has another key, and warns of one that is unsafe."""
    try:
        for warning in preflight(settings, key, workers=workers):
            say(f"Warning: {warning}")
    except StoreError as error:
        raise click.ClickException(str(error)) from error


def speed_of_bots() -> str:
    if not IS_COMPILED:
        return "rules and search are not compiled, so bots are slower (install with a C compiler)"
    return "rules and search are compiled"
