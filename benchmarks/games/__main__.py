"""`python -m benchmarks.games agree` compares the rules, and `strength` and `hard` the bots."""

import multiprocessing
import random
import sys
import time
from functools import partial
from math import sqrt
from statistics import fmean, stdev

import click

import drey
from benchmarks.games import twins
from benchmarks.games.rival import rival
from drey.ai.catalog import levels_of
from drey.domain.catalog import GAMES
from drey.domain.terms import Level

_SEATS, _CARDS = 3, 7


@click.group()
def main() -> None:
    twins.load_examples()


@main.command()
@click.option("--games", default=1000, show_default=True)
def agree(games: int) -> None:
    """Plays random games in both, and compares who moves, the legal moves and the winners."""
    failed = False
    for deal in (twins.kuhn, twins.liars_dice, twins.oh_hell):
        agreed = sum(_agrees(deal(seed), random.Random(seed)) for seed in range(games))
        click.echo(f"{deal.__name__}: {agreed} of {games} games agree")
        failed |= agreed < games
    sys.exit(failed)


def _agrees(pair: twins.Twins, chooser: random.Random) -> bool:
    match, state = pair.match, pair.state
    while match.result is None:
        legal = match.legal_moves()
        ours = match.to_move, sorted(map(pair.name_of, legal))
        if ours != (state.current_player(), sorted(pair.their_moves())):
            return False
        pair.play(chooser.choice(legal))
    returns = state.returns()
    best = [seat for seat, points in enumerate(returns) if points == max(returns)]
    return state.is_terminal() and match.result["winners"] == best


@main.command()
@click.option("--deals", default=150, show_default=True)
@click.option("--level", type=click.Choice(["medium", "hard"]), default="hard", show_default=True)
@click.option("--exploration", default=8.0, show_default=True, help="OpenSpiel's, in points.")
@click.option("--peeks", is_flag=True, help="Leave OpenSpiel its own sampler.")
@click.option("--jobs", default=2, show_default=True)
def strength(deals: int, level: Level, exploration: float, peeks: bool, jobs: int) -> None:
    """Oh Hell for three: a level against ISMCTS on as many simulations."""
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        leads = pool.map(partial(_leads, level, exploration, peeks), range(deals), 1)
    simulations = levels_of("oh_hell").plans[level].simulations
    click.echo(f"{2 * deals} games at {simulations} simulations. Ours less theirs, for a seat:")
    names = "points a game", "wins in 100 games"
    for name, each in zip(names, zip(*leads, strict=True), strict=True):
        click.echo(f"  {fmean(each):+.2f} ± {1.96 * stdev(each) / sqrt(deals):.2f} {name}")


def _leads(level: Level, exploration: float, peeks: bool, deal: int) -> tuple[float, float]:
    """A deal is played twice with the sides swapped, so that each side holds every hand once."""
    theirs = rival(levels_of("oh_hell").plans[level].simulations, exploration, deal, peeks=peeks)
    ahead = won = 0
    for ours in ({deal % _SEATS}, set(range(_SEATS)) - {deal % _SEATS}):
        pair = twins.oh_hell(deal, _SEATS, _CARDS)
        while (result := pair.match.result) is None:
            legal = pair.match.legal_moves()
            if len(legal) == 1:
                pair.play(legal[0])
            elif pair.match.to_move in ours:
                pair.play(pair.match.bot_move(level))
            else:
                name = pair.state.action_to_string(theirs.step(pair.state))
                pair.play(next(move for move in legal if pair.name_of(move) == name))
        for seat, score in enumerate(result["scores"]):
            side = 1 if seat in ours else -1
            ahead, won = ahead + side * score, won + side * (seat in result["winners"])
    return ahead / _SEATS, 100 * won / _SEATS


@main.command()
@click.option("--games", default=60, show_default=True)
def hard(games: int) -> None:
    """`hard` against `random` at the fewest seats, and its slowest move there and at the most."""
    for game in ("kuhn", "liars_dice", "oh_hell"):
        fewest, most = GAMES[game].min_seats, GAMES[game].max_seats
        seconds: list[float] = []
        won = [_against_random(game, fewest, seed, seconds) for seed in range(games)]
        _against_random(game, most, 0, seconds)
        ours, theirs = (100 * fmean(each) for each in zip(*won, strict=True))
        click.echo(
            f"{game}: hard wins {ours:.0f}% of {games} games and a random seat {theirs:.0f}%; "
            f"a move takes {fmean(seconds):.2f} CPU s, and at most {max(seconds):.2f}"
        )


def _against_random(game: str, seats: int, seed: int, seconds: list[float]) -> tuple[bool, float]:
    """Whether `hard` won, and what share of the others did."""
    match, ours = drey.Match(game, seats, seed=seed), seed % seats
    while (result := match.result) is None:
        began, is_ours = time.process_time(), match.to_move == ours
        match.play(match.bot_move("hard" if is_ours else "random"))
        seconds += [time.process_time() - began] * is_ours
    return ours in result["winners"], len(set(result["winners"]) - {ours}) / (seats - 1)


if __name__ == "__main__":
    main()
