"""What `serve` and `worker` check and say before they begin."""

import asyncio

import click

from drey.domain import position
from drey.domain.signing import ServerKey
from drey.store.errors import StoreError
from drey.store.settings import StoreSettings
from drey.store.store import Store


def say(line: str) -> None:
    click.echo(line, err=True)


def check_store(settings: StoreSettings, key: ServerKey) -> None:
    """Stops at a Redis that is unreachable or has another key, and warns of one that is unsafe."""

    async def warnings() -> list[str]:
        async with Store(settings, key, upkeep=False) as store:
            return await store.warnings()

    try:
        for warning in asyncio.run(warnings()):
            say(f"Warning: {warning}")
    except StoreError as error:
        raise click.ClickException(str(error)) from error


def speed_of_bots() -> str:
    if position.__file__.endswith(".py"):
        return "rules and search are not compiled, so bots are slower (install with a C compiler)"
    return "rules and search are compiled"
