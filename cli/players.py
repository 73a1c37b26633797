"""`drey players`."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

import click

from drey.cli.connecting import connected, store_flags
from drey.cli.printing import BadInput, say
from drey.domain.refusals import Refusal
from drey.domain.terms import PlayerKind
from drey.domain.words.lines import inert
from drey.store.players.accounts import Accounts


@click.group("players")
def players_command() -> None:
    """Add a player, replace a lost token, or bar a player.

    To close registration, give `drey serve` the flag --no-registration.
    """


@players_command.command()
@click.argument("handle")
@click.option("--kind", type=click.Choice(get_args(PlayerKind)), default="person")
@store_flags
def add(handle: str, kind: PlayerKind, **flags: Any) -> None:
    """Register HANDLE, even while registration is closed, and print the player's token.

    This also gives back a handle whose games were restored without its account.
    """

    async def register(accounts: Accounts) -> str:
        return (await accounts.register(handle, kind, if_reserved=True))[1]

    _run(flags, register)


@players_command.command()
@click.argument("handle")
@store_flags
def reset(handle: str, **flags: Any) -> None:
    """Revoke all of a player's tokens, and print a new one."""
    _run(flags, lambda accounts: accounts.reset_tokens(handle))


@players_command.command()
@click.argument("handle")
@store_flags
def bar(handle: str, **flags: Any) -> None:
    """Refuse a player's tokens, hide their profile, and end all that they wait for."""

    async def change(accounts: Accounts) -> str:
        return f"{(await accounts.bar(handle)).handle} is barred."

    _run(flags, change)


@players_command.command()
@click.argument("handle")
@store_flags
def unbar(handle: str, **flags: Any) -> None:
    """Let a barred player back in, with the tokens that they had."""

    async def change(accounts: Accounts) -> str:
        return f"{(await accounts.unbar(handle)).handle} may play."

    _run(flags, change)


def _run(flags: dict[str, Any], work: Callable[[Accounts], Awaitable[str]]) -> None:
    try:
        say(connected(flags, lambda store: work(store.accounts)))
    except Refusal as refusal:
        raise BadInput(inert(refusal.detail)) from None
