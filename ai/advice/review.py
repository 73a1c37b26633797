"""Going through a finished game for one seat, by what that seat knew at each move.

The first look shares 52,000 imagined games among the moves, or 4,000 in a game from outside, and a
suspect gets three to seven times as many again. In truffles, where rivals are searched too, a
finding must also hold in two deeper searches.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import cast

import msgspec
from msgspec.structs import replace

from drey.ai.advice.appraisal import DIGITS, Appraisal, advice_budget
from drey.ai.advice.coaches import coach_of
from drey.ai.advice.lines import stepped
from drey.ai.advice.summary import Stretch, summary
from drey.ai.advice.verdicts import Verdict, judge
from drey.ai.bot import Bot
from drey.ai.coach import Moves
from drey.domain.advice import RankedMove, Review, ReviewedMove
from drey.domain.build import IS_COMPILED
from drey.domain.games.dice import Dice
from drey.domain.games.game import AnyGame
from drey.domain.record.codec import union_of
from drey.domain.record.facts import MoveMade, TableEnded
from drey.domain.record.secret import framed
from drey.domain.shapes import Move
from drey.domain.table.filter import SeenEvent
from drey.domain.terms import Seat

MOST_MOVES = 200
"""Of a longer game only the seat's last moves are reviewed, which bounds the cost."""

_NOTICEABLE = 0.005
_FIRST_LOOKS = 52_000 if IS_COMPILED else 1_000
"""Imagined games for a first look at the whole game."""
_OUTSIDE_LOOKS = min(_FIRST_LOOKS, 4_000)
"""The same for a game from outside, whose rules are never compiled."""


def review(events: Sequence[SeenEvent], seat: Seat) -> Review[Move]:
    """`events` are a table's from the first on, as the seat saw them."""
    own = [e for e in events if isinstance(e.data, MoveMade) and e.data.seat == seat]
    # A practice table begins with the moves of another game, which were not made here.
    own = [event for event in own if _made(event).by != "replay"]
    waiting = own[-MOST_MOVES:]
    if not waiting:
        return Review(seat, [])
    bot, moves = Bot(seat), len(waiting)
    unread = iter(events)
    reviewed: list[ReviewedMove[Move]] = []
    stretches = []
    while waiting:
        _read_until(bot, unread, waiting[0])
        seed = hashlib.sha256(framed("drey/review", _made(waiting[0]).ply)).digest()
        appraisal = Appraisal(bot, Dice(seed))
        made = _made_in_a_row(appraisal, waiting)
        looks = _FIRST_LOOKS if bot.knowledge.game.package is None else _OUTSIDE_LOOKS
        judgement = judge(appraisal, made, min(looks // moves, advice_budget(bot) * 3 // 4))
        for taken, event in enumerate(waiting[: len(made)]):
            if taken:
                _read_until(bot, unread, event)
            if judgement is not None and taken in judgement.verdicts:
                reviewed.append(_reviewed(appraisal, event, judgement.verdicts[taken], taken))
            bot.observe(event)
        if judgement is not None:
            is_open = appraisal.coach.hides_nothing(appraisal.position())
            stretches.append(Stretch(judgement.before, judgement.after, is_open))
        waiting = waiting[len(made) :]
    # A bot that minded a person's seat did not make that person's mistakes.
    by_hand = {event.version for event in own if _made(event).by == "human"}
    counted = [move for move in reviewed if move.version in by_hand or not by_hand]
    ending = next((e.data for e in reversed(events) if isinstance(e.data, TableEnded)), None)
    return Review(seat, reviewed, summary(coach_of(bot), counted, stretches, ending))


def _read_until(bot: Bot, unread: Iterator[SeenEvent], end: SeenEvent) -> None:
    """Shows the bot each event before `end`, and passes over that one."""
    while (event := next(unread)) is not end:
        bot.observe(event)


def _made(event: SeenEvent) -> MoveMade[Move]:
    return cast("MoveMade[Move]", event.data)


def _sent(game: AnyGame, event: SeenEvent) -> Move:
    """An event holds a move as it was seen, and advice holds it as it can be sent."""
    move: Move = msgspec.convert(msgspec.to_builtins(_made(event).move), union_of(game.move_types))
    return move


def _made_in_a_row(appraisal: Appraisal, events: Sequence[SeenEvent]) -> Moves:
    """The seat's next moves, up to the first that is no step."""
    game, position = appraisal.coach.knowledge.game, appraisal.position()
    made: list[int] = []
    for event in events:
        made.append(game.code_of(_sent(game, event)))
        if (after := stepped(appraisal.coach, position, made[-1])) is None:
            break
        position = after
    return tuple(made)


def _reviewed(
    appraisal: Appraisal, event: SeenEvent, verdict: Verdict, taken: int
) -> ReviewedMove[Move]:
    game = appraisal.coach.knowledge.game
    worse, better = verdict.played.line, verdict.best.line
    line = [game.move_of(move) for move in better.moves[taken:]]
    played, best = (
        RankedMove(move, each.value, sure_win=appraisal.is_sure_win(each.line, taken), as_good=True)
        for move, each in ((_sent(game, event), verdict.played), (line[0], verdict.best))
    )
    cost = round(verdict.cost, DIGITS)
    reviewed = ReviewedMove(_made(event).ply, event.version, played, played, cost, False)
    if verdict.best is verdict.played:
        return reviewed
    reason = appraisal.reason(better, worse, taken)
    theme, text = (reason.theme, reason.text) if reason else ("foresight", None)
    is_proved = appraisal.forced_gain(better, worse, taken) is not None
    is_mistake = is_proved or verdict.is_clear or (reason is not None and reason.is_plain)
    # Where a solver applies, only what it proves is held against a move.
    is_solvable = appraisal.proof(better.moves[:taken]) is not None
    costly = is_proved or (is_mistake and not is_solvable and cost >= _NOTICEABLE)
    teaches = costly or (is_mistake and theme != "foresight")
    as_good = not teaches and verdict.played.is_as_good_as(verdict.best)
    reviewed = replace(reviewed, played=replace(played, as_good=as_good), best=best, costly=costly)
    return replace(reviewed, reason=text, theme=theme, line=line) if teaches else reviewed
