"""The strength ladder: `python -m benchmarks.bots.ladder --help`."""

import os
from itertools import pairwise

import click
import msgspec

from benchmarks.bots.matches import Match, Tally, kept_tallies
from benchmarks.bots.report import PLOT, draw, row, write_table
from drey.domain.catalog import GAMES
from drey.domain.terms import LEVELS


def ladder_of(game: str) -> list[Match]:
    """Each level against `greedy` and against the one below, and `master` in wider company."""
    lineups = [
        *((level, "greedy") for level in LEVELS),
        *((upper, lower) for lower, upper in pairwise(("random", *LEVELS))),
        ("master", "greedy", "greedy", "greedy"),
        ("master", "master@1"),
        ("master", "master", "master@1", "master@1"),
    ]
    return [Match(game, players) for players in lineups]


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)), required=False)
@click.argument("players", nargs=-1)
@click.option(
    "--games", type=click.IntRange(0), default=400, show_default=True, help="In each row."
)
@click.option("--options", default="{}", help="The game's options as JSON, for a single row.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1)
def main(game: str | None, players: tuple[str, ...], games: int, options: str, jobs: int) -> None:
    """Measures the whole ladder, one GAME's part of it, or the single row of some PLAYERS.

    Rows go on from the games that are on disk, and start again if the bots have changed. A run of
    the whole ladder also rewrites the table and the plot of docs/bots.md, so `--games 0` does just
    that.
    """
    if game is not None and players:
        matches = [Match(game, players, msgspec.json.decode(options))]
    else:
        matches = [match for name in ([game] if game else GAMES) for match in ladder_of(name)]
    for match in matches if games else ():
        tally = Tally.of(match)
        tally.play_on_to(games, jobs)
        click.echo(row(tally))
    if game is None:
        _publish()


def _publish() -> None:
    tallies = []
    for tally in kept_tallies():
        if tally.fingerprint == tally.match.fingerprint():
            tallies.append(tally)
        else:
            click.echo(f"Left out, as the bots have changed: {tally.match.path.name}", err=True)
    write_table(tallies)
    draw(tallies)
    click.echo(f"Wrote {len(tallies)} rows, and {PLOT.name}.")


if __name__ == "__main__":
    main()
