"""`drey bot`: a bot at all of a player's tables on a server."""

import asyncio
import re
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import click

from drey.cli.collector import tune_garbage_collector
from drey.cli.login import client_dir_option, saved_token
from drey.cli.printing import BadInput, say
from drey.cli.settings import setting
from drey.domain.catalog import GAMES, game_named
from drey.domain.players.handles import HANDLE_PATTERN
from drey.domain.refusals import Refusal
from drey.domain.words.lines import inert
from drey.kit.client.asynchronous import AsyncClient
from drey.kit.online.account import Account
from drey.kit.online.program import Program
from drey.kit.online.thinker import CannotPlay, OnError, Thinker
from drey.kit.online.wishes import Seek, Wishes
from drey.kit.players import bot_named
from drey.transport.errors import BadProxy, ClientError, Problem

MOST_TABLES = 500
_FIRST_ANSWER_SECONDS = 15
_MOST_SEATS = max(game.max_seats for game in GAMES.values())


@click.command("bot")
@click.argument("player")
@setting("url", required=True, metavar="URL", help="The server.")
@setting("token", metavar="TOKEN", help="A player's. By default the one from `drey login`.")
@click.option(
    "--game",
    "games",
    type=click.Choice(list(GAMES), case_sensitive=False),
    multiple=True,
    help="Accept only these games.",
)
@click.option(
    "--seats",
    type=click.IntRange(2, _MOST_SEATS),
    metavar="N",
    multiple=True,
    help="Accept only tables of these sizes.",
)
@click.option(
    "--from", "hosts", metavar="HANDLE", multiple=True, help="Accept only these players' tables."
)
@click.option(
    "--rated/--unrated",
    default=None,
    help="Accept and seek only such tables.  [default: accept both, seek unrated]",
)
@click.option(
    "--min-turn-seconds",
    "least_seconds",
    type=click.IntRange(0),
    metavar="N",
    default=0,
    help="Decline tables with a shorter clock.",
)
@click.option(
    "--max-tables",
    "most_tables",
    type=click.IntRange(0, MOST_TABLES),
    default=50,
    show_default=True,
    help="At this many tables, decline and seek no more.",
)
@click.option(
    "--seek", "seeks", metavar="GAME[:SEATS]", multiple=True, help="Keep one such game going."
)
@click.option(
    "--bots-after",
    type=click.IntRange(0),
    metavar="SECONDS",
    help="Let the server's bots fill a seek's empty seats.",
)
@click.option(
    "--tournament", "tournaments", metavar="ID_OR_NAME", multiple=True, help="Enter and play it."
)
@click.option(
    "--games", "most_games", type=click.IntRange(1), metavar="N", help="Exit after so many games."
)
@click.option(
    "--threads",
    type=click.IntRange(1, MOST_TABLES),
    default=50,
    show_default=True,
    help="Turns that the bot is asked about at once.",
)
@click.option(
    "--think-seconds",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    default=60,
    show_default=True,
    help="A call of the bot that takes longer, or nearly all its clock, has failed.",
)
@click.option(
    "--on-error",
    type=click.Choice(get_args(OnError), case_sensitive=False),
    default="random",
    show_default=True,
    help="If the bot raises, hangs or gives no legal move: move at random, resign, or exit.",
)
@setting(
    "signing_key",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="The file of the key that signs its moves, made if it is missing. "
    "By default HANDLE.key in --client-dir.",
)
@click.option("--no-sign", is_flag=True, help="Take seats with no key.")
@client_dir_option
def bot_command(
    player: str,
    url: str,
    token: str | None,
    seeks: tuple[str, ...],
    threads: int,
    think_seconds: float,
    on_error: OnError,
    signing_key: Path | None,
    no_sign: bool,
    client_dir: Path | None,
    **wishes: Any,
) -> None:
    """Play a bot online, at all of a player's tables, until Ctrl-C.

    PLAYER is FILE.py:NAME or MODULE:NAME, or any other player of `drey arena`, such as hard. It
    runs here, and never on the server. Invitations that fit the flags are accepted, and others
    declined. It cuts each deal, and checks each game as it ends. Either side may restart at any
    time.
    """
    if no_sign and signing_key:
        raise BadInput("--no-sign and --signing-key contradict each other")
    if wishes["bots_after"] is not None and not seeks:
        raise BadInput("--bots-after is for --seek")
    wishes["hosts"] = tuple(map(_handle, wishes["hosts"]))
    wanted = Wishes(seeks=tuple(map(_seek, seeks)), **wishes)
    try:
        client = AsyncClient(
            url,
            saved_token(client_dir, url) if token is None else token,
            sign=not no_sign,
            folder=client_dir,
            key_file=signing_key,
            patience=None,
            warn=_warn,
        )
        thinker = Thinker(bot_named(player), threads, think_seconds, on_error, _warn)
    except ValueError as error:
        raise BadInput(str(error)) from error
    tune_garbage_collector()
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_run(client, thinker, wanted))
    except BadProxy as error:
        raise BadInput(str(error)) from None
    except (CannotPlay, ClientError) as error:
        raise click.ClickException(inert(_explained(error, client.url))) from None


async def _run(client: AsyncClient, thinker: Thinker, wishes: Wishes) -> None:
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # On Windows.
            task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with client:
        handle = await _own_handle(client)
        key = await client.public_key()
        signing = f", signing with {key}" if key else ""
        _say(f"Playing as {handle} at {client.url}{signing}. Ctrl-C stops it.")
        await Program(Account(handle, client, thinker, _say), wishes).run()


async def _own_handle(client: AsyncClient) -> str:
    """Only this first call gives up, since a server that has never answered may be misspelt."""
    try:
        async with asyncio.timeout(_FIRST_ANSWER_SECONDS):
            return str((await client.me())["handle"])
    except TimeoutError:
        if isinstance(client.trouble, BadProxy):
            raise client.trouble from None
        raise CannotPlay(f"cannot reach {client.url}: {client.trouble or 'no answer'}") from None


def _explained(error: Exception, url: str) -> str:
    if not isinstance(error, Problem):
        return str(error)
    if error.code and error.status in (401, 403):
        return f"the server refuses --token: {error}; `drey login` gets another"
    if error.location:
        return f"{url} points to {error.location}; give that as --url"
    return f"{url} is no Drey: {error}" if error.code in ("", "not_found") else str(error)


def _handle(given: str) -> str:
    if not re.fullmatch(HANDLE_PATTERN, handle := given.strip().removeprefix("@")):
        raise BadInput(f"--from takes one handle, and may be repeated; {given[:40]!r} is none")
    return handle


def _seek(given: str) -> Seek:
    name, colon, count = given.partition(":")
    try:
        game = game_named(name.strip().lower())
    except Refusal as refusal:
        raise BadInput(f"--seek: {refusal.detail}") from refusal
    sizes = [str(seats) for seats in range(game.min_seats, game.max_seats + 1)]
    if colon and count.strip() not in sizes:
        raise BadInput(
            f"--seek: {game.id} takes {sizes[0]} to {sizes[-1]} seats, not {count[:9]!r}"
        )
    return Seek(game.id, int(count) if colon else game.min_seats)


def _say(line: str) -> None:
    say(_stamped(line))


def _warn(line: str) -> None:
    click.echo(_stamped(line), err=True)


def _stamped(line: str) -> str:
    return f"{time.strftime('%H:%M:%S')} {inert(line)}"
