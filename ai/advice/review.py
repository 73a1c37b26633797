"""Going through a finished game for one seat, by what that seat knew at each move."""

import hashlib
from collections.abc import Sequence
from typing import cast

import msgspec

from drey.ai.advice.appraisal import DIGITS, Appraisal, advice_budget
from drey.ai.advice.reasons import reason_for
from drey.ai.bot import Bot
from drey.ai.search.proof import WIN, Proof
from drey.domain.advice import RankedMove, Review, ReviewedMove
from drey.domain.build import IS_COMPILED
from drey.domain.games.dice import Dice
from drey.domain.record.codec import union_of
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import framed
from drey.domain.shapes import Move
from drey.domain.table.filter import SeenEvent
from drey.domain.terms import BOT_VERSION, Seat

MOST_MOVES = 200
"""Of a longer game only the seat's last moves are reviewed, which bounds the cost."""

COSTLY = 0.08
_STANDARD_ERRORS = 3
_FIRST_LOOKS = 64_000 if IS_COMPILED else 1_600
"""Simulations for a first look at the whole game. Their noise depends on their number alone, so a
game whose master runs few of them gets no fewer."""
_CLOSER = 4
"""How many times as much as a first look is spent on a move that may be costly."""


def review(events: Sequence[SeenEvent], seat: Seat) -> Review[Move]:
    """`events` are a table's from the first on, as the seat saw them."""
    made = [e.version for e in events if isinstance(e.data, MoveMade) and e.data.seat == seat]
    versions = set(made[-MOST_MOVES:])
    bot = Bot(seat, BOT_VERSION)
    reviewed = []
    for event in events:
        if event.version in versions:
            budget = min(_FIRST_LOOKS // len(versions), advice_budget(bot) // 2)
            if (move := _reviewed(bot, event, budget)) is not None:
                reviewed.append(move)
        bot.observe(event)
    return Review(seat, reviewed)


def _reviewed(bot: Bot, event: SeenEvent, budget: int) -> ReviewedMove[Move] | None:
    """None where the seat had no real choice."""
    made, game = cast("MoveMade[Move]", event.data), bot.knowledge.game
    appraisal = Appraisal(bot, Dice(hashlib.sha256(framed("drey/review", made.ply)).digest()))
    if len(appraisal.distinct) == 1:
        return None
    # An event holds a move as it was seen, and advice holds it as it can be sent.
    move = msgspec.convert(msgspec.to_builtins(made.move), union_of(game.move_types))
    played = appraisal.stand_ins[cast("int", game.code_of(move))]
    values = appraisal.values(budget)
    ranking = [code for code in values if code in appraisal.distinct and code != played]
    reasons = {code: reason_for(game, appraisal.present, played, code) for code in ranking}
    plain = [code for code, reason in reasons.items() if reason and reason.is_plain]
    best = next(iter(plain + ranking))
    if values[ranking[0]] - values[best] >= COSTLY:
        best = ranking[0]
    mine = RankedMove(move, values[played])
    if values[best] > values[played] or best in plain:
        # The best of many noisy values is too high, so it has to win again on fresh luck.
        is_suspect = best in plain or values[best] - values[played] >= COSTLY / 2
        duel = appraisal.duel(best, played, budget * (_CLOSER if is_suspect else 1))
        mine = RankedMove(move, duel.second)
        if duel.first > duel.second:
            cost = round(duel.first - duel.second, DIGITS)
            proved = _proved(appraisal.proof, played, best)
            is_clear = cost >= COSTLY and cost - _STANDARD_ERRORS * duel.error >= COSTLY / 2
            costly = is_clear or bool(proved) or best in plain
            reason = reasons[best] if costly else None
            told = " ".join(filter(None, [reason and reason.text, proved])) or None
            better = RankedMove(game.move_of(best), duel.first)
            return ReviewedMove(made.ply, event.version, mine, better, cost, costly, told)
    return ReviewedMove(made.ply, event.version, mine, mine, 0.0, False)


def _proved(proof: Proof | None, played: int, better: int) -> str | None:
    if proof is None or proof.at_least(better) <= proof.at_most(played):
        return None
    outcome = "a win" if proof.at_least(better) == WIN else "a shared win"
    return f"From there you could have forced {outcome}."
