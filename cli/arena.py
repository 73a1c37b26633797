"""`drey arena`: bots against each other, with no server."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click
import msgspec
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from drey.cli.cores import cores, jobs_option
from drey.cli.printing import BadInput, Progress
from drey.domain.catalog import game_named
from drey.domain.refusals import Refusal
from drey.domain.table.local import LocalTable
from drey.domain.voice import counted
from drey.domain.words.lines import inert
from drey.kit.arena import Standing, arena
from drey.kit.own_bots import BotError
from drey.kit.players import player_named


@click.command("arena")
@click.argument("game")
@click.argument("players", metavar="PLAYER...", nargs=-1, required=True)
@click.option(
    "--games",
    type=click.IntRange(1, 1_000_000),
    default=100,
    show_default=True,
    help="How many to play.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Fixes every deal and move.")
@click.option("--option", "pairs", metavar="K=V", multiple=True, help="A game option. V is JSON.")
@jobs_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--only", type=click.IntRange(1), metavar="N", help="Play only the series' Nth game.")
def arena_command(
    game: str,
    players: tuple[str, ...],
    games: int,
    seed: int,
    pairs: tuple[str, ...],
    jobs: int | None,
    as_json: bool,
    only: int | None,
) -> None:
    """Play bots against each other offline, with seats rotated.

    Each PLAYER takes a seat, and is easy, medium, hard, master, random, greedy or
    mcts:SIMULATIONS. A level of an earlier bot version is LEVEL@VERSION, such as master@1.
    A bot of your own is FILE.py:NAME or MODULE:NAME. If it fails, the exit code is 1.
    """
    options = dict(map(_option, pairs))
    with redirect_stdout(sys.stderr):  # A bot may print as it is imported.
        _check(game, players, options)
    numbers = range(games) if only is None else range(only - 1, only)
    games = len(numbers)
    progress = Progress()
    try:
        standings = arena(
            game,
            players,
            numbers,
            seed=seed,
            options=options,
            jobs=jobs or cores(),
            on_game=lambda played: progress.show(played, games, "games"),
        )
    except BotError as error:
        progress.clear()
        for line in error.trace.splitlines():
            click.echo(inert(line), err=True)
        raise click.ClickException(inert(error.message)) from None
    progress.clear()
    if as_json:
        click.echo(msgspec.json.encode({"games": games, "players": standings}))
    else:
        Console().print(_table(f"{game_named(game).name}, {counted(games, 'game')}", standings))


def _option(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not name or not equals:
        raise BadInput(f"--option takes K=V, such as expert=true, not {pair[:40]!r}")
    try:
        return name, msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        detail = f"the value of --option {name[:40]!r} must be JSON, such as true, 12 or [1,2]"
        raise BadInput(detail) from error


def _check(game: str, players: tuple[str, ...], options: dict[str, Any]) -> None:
    try:
        rules = game_named(game)
        if not rules.min_seats <= len(players) <= rules.max_seats:
            span = f"{rules.min_seats} to {rules.max_seats}"
            raise BadInput(f"{game} takes {span} players, not {len(players)}")
        for name in players:
            player_named(game, name)
        LocalTable.started(game, len(players), options, seed=0)
    except (Refusal, ValueError) as error:
        raise BadInput(str(error)) from error


def _table(title: str, standings: list[Standing]) -> Table:
    figures = ("Wins", "Win\nrate", "95% interval", "CPU ms\na move", "Simulations\na second")
    table = Table(
        Column("Player", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in figures),
        title=title,
    )
    for standing in standings:
        low, high = standing.ci95
        speed = standing.simulations_per_second
        table.add_row(
            Text(inert(standing.name)),
            str(standing.wins),
            f"{standing.win_rate:.1%}",
            f"{low:.1%} to {high:.1%}",
            f"{standing.seconds_per_move * 1000:,.2f}",
            f"{speed:,}" if speed else "-",
        )
    return table
