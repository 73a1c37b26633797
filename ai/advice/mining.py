"""Mines the stock of puzzles from games between bots: `python -m drey.ai.advice.mining --help`."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click
import msgspec

from drey.ai.advice.appraisal import Appraisal, advice_budget
from drey.ai.advice.hints import ranked
from drey.ai.advice.puzzles import difficulty, divided, solution
from drey.ai.bot import Bot
from drey.domain.advice import Theme
from drey.domain.catalog import GAMES
from drey.domain.games.dice import Dice
from drey.domain.puzzles.puzzle import Grade, grade_of
from drey.domain.puzzles.stock import Row, file_name
from drey.domain.table.local import LocalTable

_GLANCES = (200, 700)
"""Imagined games for the quick looks that pass over nearly every decision."""
_MARGIN = 0.07
"""The stock has no near misses: every right answer beats every wrong one by this much."""
_FEWEST_MOVES = 3
_LEAST_PROSPECTS = 0.25
_MOST_OF_A_GRADE = 0.5
_BUILT_IN = [game.id for game in GAMES.values() if game.package is None]
"""Only their moves have the same codes in every process."""


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--game", "games", type=click.Choice(_BUILT_IN), multiple=True, default=_BUILT_IN)
@click.option("--puzzles", type=click.IntRange(1), default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(folder: Path, games: list[str], puzzles: int, seed: int) -> None:
    """Writes so many puzzles of each game into FOLDER. The same seed gives the same ones."""
    for game in games:
        with (
            (folder / file_name(game)).open("wb", buffering=0) as file,
            click.progressbar(mined(game, puzzles, seed), puzzles, label=game) as rows,
        ):
            for row in rows:
                file.write(msgspec.json.encode(row) + b"\n")


def mined(game: str, puzzles: int, seed: int) -> Iterator[Row]:
    """No grade gets more than its share."""
    room = Counter[Grade]()
    for grade in ("easy", "medium", "hard"):
        room[grade] = max(round(_MOST_OF_A_GRADE * puzzles), 1)
    rules = GAMES[game]
    for number in count():
        # Every third game has one seat more than the fewest.
        seats = min(rules.min_seats + (number % 3 == 2), rules.max_seats)
        for row in _found_in(game, seats, f"{seed}/{number}", room):
            room[grade_of(row.difficulty)] -= 1
            yield row
            if (puzzles := puzzles - 1) == 0:
                return


def _found_in(game: str, seats: int, deal: str, room: Counter[Grade]) -> Iterator[Row]:
    """At most one of a theme, and one in a turn, so that none gives away another's answer."""
    first_seat, themes = 0, set[Theme]()
    local = LocalTable.started(game, seats, seed=deal, first_seat=first_seat)
    bots, seen, used_turn = [Bot(seat) for seat in range(seats)], 0, None
    while not local.table.is_over:
        for bot in bots:
            for event in local.seen_by(bot.seat, seen):
                bot.observe(event)
        table, seen = local.table, local.table.version
        bot, seed = bots[table.in_play.to_move], local.secret.bot_seed(table.ply)
        if table.in_play.turn != used_turn and _is_promising(bot, seed, room, themes):
            found = solution(bot, seed)
            if found and found.margin >= _MARGIN and found.reason.theme not in themes:
                hardness = difficulty(bot, seed, found.accepted)
                if room[grade_of(hardness)] > 0:
                    used_turn, (theme, reason, _) = table.in_play.turn, found.reason
                    themes.add(theme)
                    answer = found.accepted, list(found.line), reason, theme, hardness
                    yield Row(deal, seats, first_seat, list(table.move_codes), *answer)
        local.play(bot.choose("medium", seed, hurry=True))


def _is_promising(bot: Bot, seed: bytes, room: Counter[Grade], used: set[Theme]) -> bool:
    """Whether quick looks find a puzzle, of a grade and a theme that are still wanted."""
    appraisal = Appraisal(bot, Dice(seed))
    stand_ins = appraisal.stand_ins()
    if len(set(stand_ins.values())) < _FEWEST_MOVES:
        return False
    for glance in _GLANCES:
        right, wrong = divided(ranked(appraisal, min(glance, advice_budget(bot))))
        if len(wrong) < len(right) or right[0].value < _LEAST_PROSPECTS:
            return False
        if right[-1].value - wrong[0].value < _MARGIN:
            return False
        reason = appraisal.reason(right[0].line, wrong[0].line)
        if reason is None or reason.theme in used:
            return False
        firsts = {estimate.line.moves[0] for estimate in right}
        accepted = [move for move, stand_in in stand_ins.items() if stand_in in firsts]
        if room[grade_of(difficulty(bot, seed, accepted))] <= 0:
            return False
    return True


if __name__ == "__main__":
    main()
