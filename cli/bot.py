"""`drey bot`: a bot at all of a player's tables on a server."""

import asyncio
import re
import signal
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from drey.audit.reading.links import is_url, server_of
from drey.cli.printing import BadInput, say
from drey.cli.secret_file import SecretFile, is_missing
from drey.cli.settings import setting
from drey.domain.catalog import GAMES, game_named
from drey.domain.players.handles import HANDLE_PATTERN, handle_key
from drey.domain.refusals import Refusal
from drey.domain.words.lines import inert
from drey.kit.online.account import Account
from drey.kit.online.program import Program
from drey.kit.online.server import CannotPlay, Problem, Server
from drey.kit.online.thinker import OnError, Thinker
from drey.kit.online.wishes import Seek, Wishes
from drey.kit.players import bot_named

MOST_TABLES = 500
_FIRST_ANSWER_SECONDS = 15
_MOST_SEATS = max(game.max_seats for game in GAMES.values())
_TOKEN = re.compile(r"""\s*["']?(?:bearer +)?([!#-&(-~]{1,256})["']?\s*""", re.IGNORECASE)
_KEY_FILE = SecretFile("signing key", "--signing-key", "Name a new file, and one is made.")


@click.command("bot")
@click.argument("player")
@setting("url", required=True, metavar="URL", help="The server.")
@setting("token", required=True, metavar="TOKEN", help="A player's, from POST /v1/players.")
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
    "--on-error",
    type=click.Choice(get_args(OnError), case_sensitive=False),
    default="random",
    show_default=True,
    help="If the bot raises or gives no legal move: move at random, resign, or exit.",
)
@setting(
    "signing_key",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="The file of the key that signs its moves, made if it is missing. "
    "By default HANDLE.key in ~/.config/drey.",
)
@click.option("--no-sign", is_flag=True, help="Take seats with no key.")
def bot_command(
    player: str,
    url: str,
    token: str,
    seeks: tuple[str, ...],
    threads: int,
    on_error: OnError,
    signing_key: Path | None,
    no_sign: bool,
    **wishes: Any,
) -> None:
    """Play a bot online, at all of a player's tables, until Ctrl-C.

    PLAYER is FILE.py:NAME or MODULE:NAME, or any other player of `drey arena`, such as hard. It
    runs here, and never on the server. Invitations that fit the flags are accepted, and others
    declined. Either side may restart at any time.
    """
    if no_sign and signing_key:
        raise BadInput("--no-sign and --signing-key contradict each other")
    if wishes["bots_after"] is not None and not seeks:
        raise BadInput("--bots-after is for --seek")
    wishes["hosts"] = tuple(map(_handle, wishes["hosts"]))
    wanted = Wishes(seeks=tuple(map(_seek, seeks)), **wishes)
    server = Server(_address(url), _token(token), _warn)
    try:
        thinker = Thinker(bot_named(player), threads, on_error, _warn)
    except ValueError as error:
        raise BadInput(str(error)) from error
    key_of = (lambda _: None) if no_sign else partial(_key, signing_key)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_run(server, thinker, wanted, key_of))
    except (CannotPlay, Problem) as error:
        raise click.ClickException(inert(str(error))) from None


async def _run(
    server: Server,
    thinker: Thinker,
    wishes: Wishes,
    key_of: Callable[[str], Ed25519PrivateKey | None],
) -> None:
    if task := asyncio.current_task():
        task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with aclosing(server):
        handle = await _own_handle(server)
        account = Account(handle, server, thinker, key_of(handle), _say)
        signing = f", signing with {account.public_key}" if account.key else ""
        _say(f"Playing as {handle} at {server.url}{signing}. Ctrl-C stops it.")
        await Program(account, wishes).run()


async def _own_handle(server: Server) -> str:
    """Only this first call gives up, since a server that has never answered may be misspelt."""
    try:
        async with asyncio.timeout(_FIRST_ANSWER_SECONDS):
            handle = (await server.get("/me")).get("handle")
    except TimeoutError:
        raise CannotPlay(f"cannot reach {server.url}: {server.trouble or 'no answer'}") from None
    if not isinstance(handle, str) or not re.fullmatch(HANDLE_PATTERN, handle):
        raise CannotPlay(f"{server.url} is no Drey: it names no player")
    return handle


def _key(path: Path | None, handle: str) -> Ed25519PrivateKey:
    path = path or Path(click.get_app_dir("drey"), f"{handle_key(handle)}.key")
    if is_missing(path):
        _KEY_FILE.make(path)
        _say(f"Made the signing key {path}. Its seats can be played only with it.")
    return Ed25519PrivateKey.from_private_bytes(_KEY_FILE.read(path))


def _address(url: str) -> str:
    try:
        parts = httpx.URL(address := server_of(url))
    except httpx.InvalidURL as error:
        raise BadInput(f"--url is not an address: {error}") from error
    if not is_url(url) or not parts.host or (parts.port or 0) >= 2**16:
        raise BadInput("--url takes a server's address, such as http://127.0.0.1:8000")
    if parts.userinfo:
        raise BadInput("--url cannot hold a login, since the token takes its place")
    return address


def _token(given: str) -> str:
    if not (found := _TOKEN.fullmatch(given)):
        raise BadInput("--token takes the `token` that POST /v1/players gave, which is one word")
    return found[1]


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
