"""Going through a finished game for one seat, by what that seat knew at each move."""

import hashlib
from collections.abc import Sequence
from typing import cast

import msgspec

from drey.ai.advice.appraisal import DIGITS, Appraisal, advice_budget
from drey.ai.bot import Bot
from drey.ai.catalog import BOT_VERSION
from drey.ai.search.slices import Sliced, finished
from drey.domain.advice import RankedMove, Review, ReviewedMove
from drey.domain.games.dice import Dice
from drey.domain.record.codec import union_of
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import framed
from drey.domain.shapes import Move
from drey.domain.table.filter import SeenEvent
from drey.domain.terms import Seat

MOST_MOVES = 200
"""Of a longer game only the seat's last moves are reviewed, which bounds the cost."""

COSTLY = 0.08
_STANDARD_ERRORS = 3
_EVENTS_A_SLICE = 100
_MASTER_MOVES = 2
"""A first look at the whole game costs this many moves of a master, and duels at most as much."""


def review(events: Sequence[SeenEvent], seat: Seat) -> Review[Move]:
    """`events` are a table's from the first on, as the seat saw them."""
    return finished(reviewing(events, seat))


def reviewing(events: Sequence[SeenEvent], seat: Seat) -> Sliced[Review[Move]]:
    """`review` in slices."""
    made = [e.version for e in events if isinstance(e.data, MoveMade) and e.data.seat == seat]
    versions = set(made[-MOST_MOVES:])
    bot = Bot(seat, BOT_VERSION)
    reviewed = []
    for event in events:
        if event.version in versions:
            master = advice_budget(bot)
            budget = min(master * _MASTER_MOVES // len(versions), master // 2)
            if (move := (yield from _reviewed(bot, event, budget))) is not None:
                reviewed.append(move)
        bot.observe(event)
        if event.version % _EVENTS_A_SLICE == 0:
            yield
    return Review(seat, reviewed)


def _reviewed(bot: Bot, event: SeenEvent, budget: int) -> Sliced[ReviewedMove[Move] | None]:
    """None where the seat had no real choice."""
    made, game = cast("MoveMade[Move]", event.data), bot.knowledge.game
    appraisal = Appraisal(bot, Dice(hashlib.sha256(framed("drey/review", made.ply)).digest()))
    if len(appraisal.distinct) == 1:
        return None
    # An event holds a move as it was seen, and advice holds it as it can be sent.
    move = msgspec.convert(msgspec.to_builtins(made.move), union_of(game.move_types))
    played = appraisal.stand_ins[cast("int", game.code_of(move))]
    values = yield from appraisal.values(budget)
    best = appraisal.stand_ins[next(iter(values))]
    mine = better = RankedMove(move, values[played])
    costly = False
    if values[best] > values[played]:
        # The best of many noisy values is too high, so it has to win again on fresh luck.
        duel = yield from appraisal.duel(best, played, budget)
        mine = better = RankedMove(move, duel.second)
        if duel.first > duel.second:
            better = RankedMove(game.move_of(best), duel.first)
            gap = duel.first - duel.second
            costly = gap >= COSTLY and gap - _STANDARD_ERRORS * duel.error >= COSTLY / 2
    cost = round(better.value - mine.value, DIGITS)
    return ReviewedMove(made.ply, event.version, mine, better, cost, costly)
