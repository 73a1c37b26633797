"""`drey check-game`: whether a game from outside can be served and audited."""

import os
import sys
from contextlib import redirect_stdout

import click
import msgspec

from drey.cli.given_games import add_game
from drey.cli.printing import Progress, say
from drey.cli.stuck_games import interrupt_stuck_games
from drey.domain.catalog import game_named
from drey.domain.voice import counted, listed
from drey.domain.words.lines import inert
from drey.kit.conformance.checks import CHECKS
from drey.kit.conformance.suite import Failure, failure_elsewhere, first_failure

_MOST_LINES = 60


@click.command("check-game")
@click.argument("name", metavar="FILE.py:NAME")
@click.option(
    "--games",
    type=click.IntRange(1, 1_000_000),
    default=100,
    show_default=True,
    help="How many random games to try it in.",
)
def check_game_command(name: str, games: int) -> None:
    """Check a game of your own, also given as MODULE:NAME.

    It is played at random, at every seat count and at the extremes of each option. If a check
    fails, the exit code is 1, and the shortest game that was found to show it is printed.
    """
    game, progress = game_named(add_game(name)), Progress()
    interrupt_stuck_games()
    os.environ.pop("PYTHONHASHSEED", None)  # The other processes must order sets in other ways.
    with redirect_stdout(sys.stderr):  # A game may print.
        failure = first_failure(game.id, games, lambda done: progress.show(done, games, "games"))
        failure = failure or failure_elsewhere(game.id)
    progress.clear()
    if failure is None:
        say(inert(f"{game.name} holds in {counted(games, 'game')}: it {listed(CHECKS)}."))
        return
    for line in _report(game.name, failure):
        say(inert(line))
    sys.exit(1)


def _report(name: str, failure: Failure) -> list[str]:
    flaw, trial, story = failure.flaw, failure.trial, failure.story()
    if len(story) > _MOST_LINES:
        story = ["...", *story[-_MOST_LINES:]]
    options = msgspec.json.encode(trial.options).decode()
    return [
        f'{name} fails the check that it "{flaw.check}".',
        f"{flaw.line}: {flaw.explanation}" if flaw.line else flaw.explanation,
        "",
        f"The shortest game found has {counted(len(failure.moves), 'move')}, with {trial.seats} "
        f"seats, the options {options} and the seed {trial.seed}{':' if story else '.'}",
        *(f"  {line}" for line in story),
    ]
