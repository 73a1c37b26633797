"""`python -m benchmarks.ratings --help`"""

import statistics
from collections.abc import Sequence
from itertools import islice

import click

from benchmarks.ratings.levels import fitted, ladder_games
from benchmarks.ratings.pool import Played, Pool
from benchmarks.ratings.stand_ins import career, modelled_master, results_for
from drey.domain.ratings.levels import level_ratings
from drey.domain.terms import LEVELS, Level

SIZES = {"nuts": (2, 4, 10), "squirrels": (2, 4, 5), "truffles": (2, 4)}
NEAR = 100
CHECKED_AFTER = 100, 150, 200, 300, 500, 1000


@click.command()
@click.option("--runs", default=200, show_default=True, help="Careers of each stand-in.")
@click.option("--play", default=0, help="First play each table size on to this many games.")
def main(runs: int, play: int) -> None:
    """Fits the levels' ratings, and tells how well a stand-in for each level finds its rating.

    A cell has the share of careers that are within 100 points after 100 games, and in brackets the
    games that it takes for 9 in 10 if that is more. A star marks results drawn from the model.
    """
    for game, sizes in SIZES.items():
        every_game = ladder_games(game)
        for seats in sizes:
            Pool(game, seats).play_on_to(play)
            every_game += Pool(game, seats).games()
        click.echo(f"{game}: {len(every_game):,} games give {fitted(every_game)}")
    click.echo(f"| Game | Seats | Games kept | {' | '.join(LEVELS)} | Settled after |")
    for game, sizes in SIZES.items():
        for seats in sizes:
            click.echo(_row(game, seats, runs))


def _row(game: str, seats: int, runs: int) -> str:
    kept = Pool(game, seats).games()
    with_master = ladder_games(game) if seats == 2 else modelled_master(game, kept)
    cells, settling = [], []
    for level in LEVELS:
        cell, settled_after = _cell(game, level, with_master if level == "master" else kept, runs)
        cells.append(cell + "*" * (level == "master" and seats > 2))
        settling += settled_after
    median = statistics.median_high(settling)
    return f"| {game} | {seats} | {len(kept):,} | {' | '.join(cells)} | {median} |"


def _cell(game: str, level: Level, games: Sequence[Played], runs: int) -> tuple[str, list[int]]:
    """Also after how many games each career was settled, or else its length."""
    results, target = results_for(game, level, games), level_ratings(game)[level]
    careers = [career(results, seed) for seed in range(runs)]
    settled_after, shares, played = [1] * runs, [], 0
    for length in CHECKED_AFTER:
        near = 0
        for run, standings in enumerate(careers):
            for standing in islice(standings, length - played):
                settled_after[run] += standing.is_provisional
            near += abs(standing.rating - target) <= NEAR
        shares.append(near / runs)
        played = length
        if shares[-1] >= 0.9:
            return f"{shares[0]:.0%}" + f" ({length})" * (len(shares) > 1), settled_after
    return f"{shares[0]:.0%} (over {played})", settled_after


if __name__ == "__main__":
    main()
