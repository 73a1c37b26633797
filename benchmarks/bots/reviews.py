"""How true reviews and puzzles are: `python -m benchmarks.bots.reviews --help`.

Seed 0 was used for tuning, and 1 in truffles. Every other seed deals games that were not.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

import click

from drey.ai.advice.appraisal import Appraisal, advice_budget
from drey.ai.advice.hints import ranked
from drey.ai.advice.lines import stepped
from drey.ai.advice.puzzles import bot_at
from drey.ai.advice.review import review
from drey.ai.bot import Bot
from drey.domain.catalog import GAMES
from drey.domain.games.dice import Dice
from drey.domain.puzzles.puzzle import Puzzle, Setting
from drey.domain.puzzles.stock import stock
from drey.domain.record.secret import framed
from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable

_SLOPPY = 0.2
"""The share of a sloppy player's moves that are made at random. The rest are `medium`'s."""
_SECOND_OPINION = 20 * 1_500
"""Imagined games: twenty times the first look that a review gives a choice in a usual game."""
_SOLVER = 20 * 16_000
"""The solver gets twenty times a master's steps."""
_BLUNDER = 0.15
_BLUNDERS_A_GAME = 4
_STEP_SLACK = 0.05

_TIMED = """
import sys, time
from drey.ai.advice.review import review
from drey.domain.record.codec import decode_event
from drey.domain.table.filter import seen_by
game, seconds = sys.argv[1], 0
for name in sys.argv[2:]:
    events = [seen_by(0, decode_event(line, game)) for line in open(name, "rb")]
    began = time.process_time()
    review(events, 0)
    seconds += time.process_time() - began
print(seconds)
"""


def _command(games: int) -> Callable[[Callable[..., None]], click.Command]:
    def decorated(function: Callable[..., None]) -> click.Command:
        for option in (
            click.option("--seed", default=2, show_default=True),
            click.option("--count", type=click.IntRange(2), default=games, show_default=True),
            click.option(
                "--game",
                "games",
                type=click.Choice(list(GAMES)),
                multiple=True,
                default=list(GAMES),
            ),
        ):
            function = option(function)
        return main.command()(function)

    return decorated


@click.group(help=__doc__)
def main() -> None:
    pass


@_command(20)
def sloppy(games: list[str], count: int, seed: int) -> None:
    """Reviews so many sloppy games, and judges each costly move again."""
    for game in games:
        tally, lucks = Counter(), []
        for number in range(count):
            local = _sloppy_game(game, seed, number)
            reviewed = review(local.seen_by(0), 0)
            lucks.append(reviewed.summary.luck)
            for move, after in pairwise(reviewed.moves):
                if after.ply == move.ply + 1 and _is_step(local, move.ply, move.played.move):
                    tally["steps"] += 1
                    tally["undervalued"] += move.played.value < after.best.value - _STEP_SLACK
            for move in (move for move in reviewed.moves if move.costly):
                bot = bot_at(Setting.of(local.events, move.ply))
                tally.update(_judged_again(bot, move.best.move, [move.played.move], seed))
                tally["reasons"] += move.reason is not None
        click.echo(
            f"{game}: {tally['reasons']} of {tally['judged']} costly moves have a reason. "
            f"{_truth(tally)} {tally['undervalued']} of {tally['steps']} steps are undervalued. "
            f"Luck averages {fmean(lucks):+.2f} ± {stdev(lucks) / count**0.5:.2f}."
        )


@_command(20)
def blunders(games: list[str], count: int, seed: int) -> None:
    """Plants moves that lose 0.15 by a hint's budget and other luck, in games of `hard` players."""
    for game in games:
        found = [each for number in range(count) for each in _planted(game, seed, number)]
        click.echo(f"{game}: {sum(found)} of {len(found)} blunders are marked")


@_command(10)
def master(games: list[str], count: int, seed: int) -> None:
    """Reviews a master's own games."""

    def choose(local: LocalTable, bot: Bot, luck: bytes) -> Move:
        return bot.choose("master", luck, hurry=True)

    for game in games:
        tables = (_played(game, 2, f"master/{seed}/{number}", choose) for number in range(count))
        marks = [move.costly for local in tables for move in review(local.seen_by(0), 0).moves]
        click.echo(f"{game}: {sum(marks)} of {len(marks)} of a master's moves are marked")


@_command(200)
@click.option("--again", default=50, show_default=True, help="How many are judged again.")
def puzzles(games: list[str], count: int, seed: int, again: int) -> None:
    """Has `master` try so many of the stock, and `easy` all of it, on luck that is new to both."""
    for game in games:
        every = [*stock(game).values()]
        solved = [_solves(each, "master", seed, 1) for each in _spread(every, count)]
        by_grade = {
            grade: [_solves(each, "easy", seed, 4) for each in every if each.grade == grade]
            for grade in ("easy", "medium", "hard")
        }
        easy = ", ".join(f"{fmean(s):.0%} of {len(s)} {grade}" for grade, s in by_grade.items())
        tally = Counter()
        for puzzle in _spread(every, again):
            bot, typed = bot_at(puzzle.setting), puzzle.setting.typed
            right = typed(puzzle.answer.accepted)
            wrong = [move for move in puzzle.setting.table().legal_moves() if move not in right]
            tally.update(_judged_again(bot, typed(puzzle.answer.line)[0], wrong, seed))
        click.echo(
            f"{game}: master solves {sum(solved):.0f} of {len(solved)}, and easy {easy}. "
            f"{_truth(tally)}"
        )


@_command(6)
@click.argument("other", type=click.Path(exists=True, file_okay=False))
def seconds(games: list[str], count: int, seed: int, other: str) -> None:
    """CPU time beside the compiled `drey` package in the folder OTHER, on the same games."""
    for game in games:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, str(number)) for number in range(count)]
            for number, file in enumerate(files):
                file.write_bytes(_sloppy_game(game, seed, number).history())
            command = [sys.executable, "-c", _TIMED, game, *files]
            ours, theirs = (
                float(subprocess.check_output(command, env=os.environ | path)) / count
                for path in ({}, {"PYTHONPATH": other})
            )
        click.echo(f"{game}: {ours:.2f} s a review against {theirs:.2f} s: {ours / theirs:.0%}")


def _played(
    game: str, seats: int, deal: str, choose: Callable[[LocalTable, Bot, bytes], Move]
) -> LocalTable:
    """A whole game in which `choose` plays seat 0, and `hard` the others."""
    local = LocalTable.started(game, seats, seed=f"reviews/{deal}")
    bots, seen = [Bot(seat) for seat in range(seats)], 0
    while not local.table.is_over:
        for bot in bots:
            for event in local.seen_by(bot.seat, seen):
                bot.observe(event)
        bot, seen = bots[local.table.to_move], local.table.version
        luck = local.secret.bot_seed(local.table.ply)
        local.play(bot.choose("hard", luck, hurry=True) if bot.seat else choose(local, bot, luck))
    return local


def _sloppy_game(game: str, seed: int, number: int) -> LocalTable:
    def choose(local: LocalTable, bot: Bot, luck: bytes) -> Move:
        dice, legal = Dice(_luck(luck)), local.legal_moves()
        if dice.fraction() < _SLOPPY:
            return legal[dice.below(len(legal))]
        return bot.choose("medium", luck, hurry=True)

    return _played(game, 3 if number % 3 == 2 else 2, f"sloppy/{seed}/{number}", choose)


def _planted(game: str, seed: int, number: int) -> list[bool]:
    plies = []

    def choose(local: LocalTable, bot: Bot, luck: bytes) -> Move:
        dice = Dice(_luck(luck))
        if len(plies) < _BLUNDERS_A_GAME and dice.below(3) == 0:
            # A tenth of the budget is enough to pass over the choices that hardly matter.
            for budget in (advice_budget(bot) // 10, advice_budget(bot)):
                estimates = ranked(Appraisal(bot, dice), budget)
                if not (bad := [e for e in estimates if e.value <= estimates[0].value - _BLUNDER]):
                    break
            else:
                plies.append(local.table.ply)
                return bot.knowledge.game.move_of(bad[dice.below(len(bad))].line.moves[0])
        return bot.choose("hard", luck, hurry=True)

    local = _played(game, 2, f"blunders/{seed}/{number}", choose)
    moves = review(local.seen_by(0), 0).moves if plies else []
    return [move.costly for move in moves if move.ply in plies]


def _judged_again(bot: Bot, better: Move, worse: list[Move], seed: int) -> Counter:
    """Whether the one move beats all the others, each followed up as well as it can be."""
    appraisal = Appraisal(bot, Dice(_luck("again", seed)))
    stand_ins, code_of = appraisal.stand_ins(), bot.knowledge.game.code_of
    good, poor = stand_ins[code_of(better)], list({stand_ins[code_of(m)]: 0 for m in worse})
    if (proof := appraisal.prove((), _SOLVER)) is not None:
        is_better = all(proof.at_least(good) > proof.at_most(move) for move in poor)
        if is_better or any(proof.at_most(good) <= proof.at_least(move) for move in poor):
            return Counter(judged=1, better=is_better, solved=1, proved=is_better)
    effort = _SECOND_OPINION // 4
    lines = [appraisal.race(appraisal.lines((), moves), effort) for moves in ([good], poor)]
    first, second = appraisal.estimates(lines, effort)
    return Counter(judged=1, better=first.value > second.value)


def _truth(tally: Counter) -> str:
    return (
        f"Judged again, the best move is better in {tally['better']} of {tally['judged']}, and in "
        f"{tally['proved']} of the {tally['solved']} that the solver can judge."
    )


def _is_step(local: LocalTable, ply: int, move: Move) -> bool:
    appraisal = Appraisal(bot_at(Setting.of(local.events, ply)), Dice(_luck()))
    code = local.table.game.code_of(move)
    return stepped(appraisal.coach, appraisal.position(), code) is not None


def _solves(puzzle: Puzzle, level: str, seed: int, tries: int) -> float:
    bot, right = bot_at(puzzle.setting), puzzle.setting.typed(puzzle.answer.accepted)
    lucks = (_luck("solving", seed, puzzle.id, number) for number in range(tries))
    return fmean(bot.choose(level, luck, hurry=True) in right for luck in lucks)


def _spread(every: list[Puzzle], count: int) -> list[Puzzle]:
    count = min(count, len(every))
    return [every[index * len(every) // count] for index in range(count)]


def _luck(*parts: str | int | bytes) -> bytes:
    return hashlib.sha256(framed("reviews", *parts)).digest()


if __name__ == "__main__":
    main()
