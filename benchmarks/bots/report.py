"""The ladder as the docs show it: a table and a plot."""

import re
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.bots.matches import Tally
from drey.domain.intervals import wilson
from drey.domain.terms import LEVELS

PAGE = Path(__file__).parents[2] / "docs" / "bots.md"
PLOT = PAGE.with_name("images") / "ladder.svg"

_HEADING = """\
| Game | Player | Against | Games | Among the winners | Its rivals |
|---|---|---|--:|--:|--:|
"""
_ORDER = [*LEVELS, "greedy", "random"]


def row(tally: Tally) -> str:
    match = tally.match
    variants = [
        name if value is True else f"{name}={value}" for name, value in match.options.items()
    ]
    own = match.players.count(match.players[0])
    sides = [slice(own), slice(own, None)]
    cells = [
        ", ".join([match.game, *variants]),
        *(_side(match.players[side]) for side in sides),
        str(tally.games),
        *(share(sum(tally.wins[side]), tally.games * len(tally.wins[side])) for side in sides),
    ]
    return f"| {' | '.join(cells)} |"


def _side(players: Sequence[str]) -> str:
    is_alike = len(players) > len(set(players)) == 1
    return f"{len(players)} × {players[0]}" if is_alike else ", ".join(players)


def write_table(tallies: Sequence[Tally]) -> None:
    table = _HEADING + "".join(row(tally) + "\n" for tally in sorted(tallies, key=_place))
    between_marks = r"(?s)(?<=<!-- ladder -->\n).*(?=<!-- /ladder -->)"
    PAGE.write_text(re.sub(between_marks, f"\n{table}\n", PAGE.read_text("utf-8")), "utf-8")


def draw(tallies: Sequence[Tally]) -> None:
    rungs = [
        tally
        for tally in sorted(tallies, key=_place)
        if tally.match.players[0] in LEVELS
        and tally.match.players[1:] == ("greedy",)
        and not tally.match.options
    ]
    games = sorted({tally.match.game for tally in rungs})
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ladder", "font.size": 9}):
        figure = Figure(figsize=(3 * len(games), 3.2), layout="constrained")
        panels = figure.subplots(1, len(games), sharey=True, squeeze=False)[0]
        for game, axes in zip(games, panels, strict=True):
            _draw_game(axes, [tally for tally in rungs if tally.match.game == game])
        panels[0].set_ylabel("Games among the winners, %")
        panels[0].legend(frameon=False)
        figure.suptitle("Each level against greedy at two seats, with 95% intervals")
        PLOT.parent.mkdir(exist_ok=True)
        figure.savefig(PLOT, metadata={"Date": None})


def _draw_game(axes: Axes, rungs: Sequence[Tally]) -> None:
    places = [_ORDER.index(tally.match.players[0]) for tally in rungs]
    for index, label, colour, marker in (
        (0, "the level", "#b4530a", "o"),
        (1, "greedy", "#52606d", "s"),
    ):
        shares = [100 * tally.wins[index] / tally.games for tally in rungs]
        lows, highs = zip(*(wilson(tally.wins[index], tally.games) for tally in rungs), strict=True)
        beside = [place + 0.08 * index - 0.04 for place in places]
        axes.vlines(beside, [100 * low for low in lows], [100 * high for high in highs], colour)
        axes.plot(beside, shares, marker=marker, color=colour, label=label)
    axes.set(
        title=rungs[0].match.game, ylim=(0, 100), xticks=range(len(LEVELS)), xticklabels=LEVELS
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)


def share(wins: int, games: int) -> str:
    low, high = wilson(wins, games)
    return f"{wins / games:.1%} ({100 * low:.0f}–{100 * high:.0f})"


def _place(tally: Tally) -> tuple[str, str, int, bool, list[int]]:
    match = tally.match
    ranks = [_ORDER.index(name) if name in _ORDER else len(_ORDER) for name in match.players]
    return match.game, " ".join(match.options), len(ranks), match.players[1] != "greedy", ranks
