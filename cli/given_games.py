"""The option by which any command is given games from outside."""

import sys
from contextlib import redirect_stdout

import click

from drey.cli.printing import BadInput


def game_option(command: str) -> click.Option:
    return click.Option(
        # `drey bot --game` says which games to play.
        ["--load-game" if command == "bot" else "--game", "given_games"],
        multiple=True,
        envvar="DREY_GAMES",
        show_envvar=True,
        metavar="FILE.py:NAME",
        expose_value=False,
        help="Add a game for this run, also as MODULE:NAME. May be repeated.",
    )


def add_given_games(command: str, arguments: list[str]) -> None:
    """Before the command's module is imported, since its choices and schemas list the games."""
    option = game_option(command)
    option.expose_value = True
    reader = click.Command(command, params=[option], add_help_option=False)
    context = reader.make_context(
        command, [*arguments], ignore_unknown_options=True, allow_extra_args=True
    )
    for name in context.params["given_games"]:
        add_game(name)


def add_game(name: str) -> str:
    from drey.domain import catalog

    try:
        with redirect_stdout(sys.stderr):  # A game may print as it is imported.
            return catalog.add_game(name)
    except ValueError as error:
        raise BadInput(str(error)) from error
