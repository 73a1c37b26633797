"""What a master costs and how well it judges: `python -m benchmarks.bots.master --help`."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

import click

from benchmarks.bots.matches import SEED
from benchmarks.bots.positions import bot_to_move, turns
from benchmarks.bots.report import share
from drey.ai.bot import Bot
from drey.ai.search.slices import prove
from drey.domain.catalog import GAMES
from drey.domain.games.dice import Dice
from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable

_SOLVER_STEPS = 200_000_000
"""Fifty times a master's. With no limit, a rare position takes more than ten minutes."""


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--moves", type=click.IntRange(1), default=12, show_default=True)
def cost(moves: int) -> None:
    """CPU time a move beside master@1's, in the same positions, at the fewest and most seats."""
    for game, rules in GAMES.items():
        for seats in (rules.min_seats, rules.max_seats):
            times = list(islice(_timed_moves(game, seats, moves), moves))
            new, old = (sum(column) / len(times) for column in zip(*times, strict=True))
            click.echo(
                f"{game} at {seats}: {new:.2f} s a move, at most {max(times)[0]:.2f} s, against "
                f"{old:.2f} s: {new / old:.0%}"
            )


def _timed_moves(game: str, seats: int, moves: int) -> Iterator[tuple[float, float]]:
    """At so many moments, evenly spread over a game between greedy players."""
    rehearsal, local = (_table(game, seats, 0) for _ in range(2))
    plies = sum(1 for _ in turns(rehearsal))
    chosen = {(2 * index + 1) * plies // (2 * moves) for index in range(moves)}
    for bot, seed in turns(local):
        if local.table.ply in chosen:
            yield _seconds(bot, seed), _seconds(bot_to_move(local, 1), seed)


def _seconds(bot: Bot, seed: bytes) -> float:
    began = time.process_time()
    bot.choose("master", seed)
    return time.process_time() - began


@main.command()
@click.option("--decisions", type=click.IntRange(1), default=500, show_default=True)
def exact(decisions: int) -> None:
    """How often a level gives away a win or a shared one, where truffles can be solved."""
    gifts, unknown, mattered = Counter(), Counter(), 0
    for bot, seed, least, most in islice(_solved(), decisions):
        mattered += min(most.values()) < max(least.values())
        for level in ("hard", "master"):
            move = bot.choose(level, seed, hurry=True)
            if most[move] < max(least.values()):
                gifts[level] += 1
            elif any(least[move] < most[other] for other in most if other != move):
                unknown[level] += 1
    click.echo(f"In {mattered} of {decisions} decisions some move gave something away.")
    for level in ("hard", "master"):
        click.echo(
            f"{level} made such a move in {gifts[level]}: {share(gifts[level], decisions)}. "
            f"The solver could not judge {unknown[level]} of its moves."
        )


def _solved() -> Iterator[tuple[Bot, bytes, dict[Move, int], dict[Move, int]]]:
    """The least and the most that each move is proved to get, in games between `hard` players."""
    for number in count():
        for bot, seed in turns(_table("truffles", 2, number), lambda b, s: b.choose("hard", s)):
            present = bot.knowledge.worlds(1.0, Dice(seed)).sample(Dice(seed))
            if proof := bot.levels.tactics.proof(present, _SOLVER_STEPS, True):
                prove(proof)
                moves = {bot.knowledge.game.move_of(code): code for code in present.legal_moves()}
                least = {move: proof.at_least(code) for move, code in moves.items()}
                yield bot, seed, least, {move: proof.at_most(code) for move, code in moves.items()}


def _table(game: str, seats: int, number: int) -> LocalTable:
    return LocalTable.started(game, seats, seed=f"master/{SEED}/{number}")


if __name__ == "__main__":
    main()
