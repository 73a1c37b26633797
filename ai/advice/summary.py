"""Telling skill from luck over a whole game.

A seat's prospects change in two ways: by its own moves, and between them. The first is measured
against what a good bot would have made of the same positions, and all the rest is not its doing.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from drey.ai.advice.appraisal import DIGITS
from drey.ai.coach import AnyCoach
from drey.domain.advice import THEMES, ReviewedMove, Summary, ThemeCost
from drey.domain.record.facts import TableEnded
from drey.domain.shapes import Move
from drey.domain.voice import counted

_WHOLE_MISS = 0.2
"""A move that loses this much has no accuracy. Nor has one that loses all of a lesser prospect."""
_LEAST_STAKE = 0.05
_NOTABLE = 0.1
_PRAISE = ((0.95, "very well"), (0.88, "well"), (0.75, "unevenly"), (0.0, "loosely"))


class Stretch(NamedTuple):
    """The seat's prospects around moves that it made in a row."""

    before: float
    after: float
    hid_nothing: bool


def summary(
    coach: AnyCoach,
    moves: Sequence[ReviewedMove[Move]],
    stretches: Sequence[Stretch],
    ending: TableEnded | None,
) -> Summary | None:
    if not moves:
        return None
    result = _worth(coach, ending, stretches[-1].after)
    luck = rivals = 0.0
    for stretch, later in zip(stretches, [*(s.before for s in stretches[1:]), result], strict=True):
        if stretch.hid_nothing:
            rivals += later - stretch.after
        else:
            luck += later - stretch.after
    start, luck, rivals = stretches[0].before, round(luck, DIGITS), round(rivals, DIGITS)
    accuracy = round(fmean(map(_accuracy, moves)), DIGITS)
    themes = _themes(moves)
    told = _of_play(accuracy, moves), _of_fortune(coach, luck, rivals), _of_themes(themes)
    return Summary(
        text=" ".join(filter(None, told)),
        scale=coach.scale(),
        decisions=len(moves),
        accuracy=accuracy,
        start=start,
        skill=round(result - start - luck - rivals, DIGITS),
        luck=luck,
        rivals=rivals,
        result=result,
        themes=themes,
    )


def _worth(coach: AnyCoach, ending: TableEnded | None, last: float) -> float:
    """A game that was given up stops at the last prospects, since giving up is not luck."""
    if ending is None or ending.result is None or ending.reason != "played_out":
        return last
    winners = ending.result.winners
    if coach.knowledge.seat not in winners:
        return 0.0
    return 1.0 if len(winners) == 1 else coach.shared_win


def _accuracy(move: ReviewedMove[Move]) -> float:
    stake = min(_WHOLE_MISS, max(move.best.value, _LEAST_STAKE))
    # A clear mistake counts even in a game that is too far gone for it to cost anything.
    return min(max(0.0, 1.0 - move.cost / stake), 1.0 if move.theme is None else 0.5)


def _themes(moves: Sequence[ReviewedMove[Move]]) -> list[ThemeCost]:
    costs = {theme: [move.cost for move in moves if move.theme == theme] for theme in THEMES}
    found = [ThemeCost(t, len(each), round(sum(each), DIGITS)) for t, each in costs.items() if each]
    return sorted(found, key=lambda each: (each.cost, each.moves), reverse=True)


def _of_play(accuracy: float, moves: Sequence[ReviewedMove[Move]]) -> str:
    costs = [move.cost for move in moves if move.costly]
    steadiness = min(accuracy, 1.0 - sum(costs) / 3)
    praise = next((word for least, word in _PRAISE if steadiness >= least), _PRAISE[-1][1])
    told = f"You played {praise}, with {accuracy:.0%} accuracy"
    if not costs:
        return f"{told} and no costly move."
    return f"{told}. {counted(len(costs), 'costly move')} gave away {_points(sum(costs))}."


def _of_fortune(coach: AnyCoach, luck: float, rivals: float) -> str:
    told = [
        f"{cause} {'gave' if gain > 0 else 'cost'} you {_points(gain)}."
        for cause, gain in ((coach.chance, luck), ("Your rivals' play", rivals))
        if abs(gain) >= _NOTABLE
    ]
    return " ".join(told if abs(luck) >= _NOTABLE else ["Luck played little part.", *told])


def _of_themes(themes: Sequence[ThemeCost]) -> str:
    return f"Most to gain: {THEMES[themes[0].theme].lower()}." if themes else ""


def _points(value: float) -> str:
    return counted(max(round(abs(value) * 100), 1), "point")
