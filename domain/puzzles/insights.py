"""What a player's reviewed games and attempts at puzzles say. It names no table."""

from collections.abc import Collection, Sequence
from typing import Annotated

from msgspec import Meta

from drey.domain.advice import THEMES, Theme
from drey.domain.puzzles.choosing import due_puzzles
from drey.domain.puzzles.facts import GameReviewed
from drey.domain.puzzles.learner import Learner, day_of
from drey.domain.puzzles.stock import daily
from drey.domain.shapes import Record
from drey.domain.terms import Millis

_DIGITS = 3


class GameInsight(Record, frozen=True):
    """One game, with the figures of its review's `summary`."""

    game: str
    ended_at: Annotated[Millis, Meta(description="In Unix milliseconds.")]
    rated: bool
    won: bool
    decisions: int
    accuracy: float
    skill: float
    luck: float


class ThemeInsight(Record, frozen=True):
    """The mistakes of one theme, and what they cost together. `name` is the theme in words."""

    theme: Theme
    name: str
    moves: int
    cost: float


class PuzzleProgress(Record, frozen=True):
    """`due`, `resting` and `learnt` count your own mistakes. `attempts` covers the stock too."""

    due: int
    resting: int
    learnt: int
    next_due_at: Annotated[Millis | None, Meta(description="When one that rests is next due.")]
    attempts: int
    solved: Annotated[int, Meta(description="The attempts that were right.")]
    streak: Annotated[int, Meta(description="Days in a row, in UTC, with any puzzle solved.")]
    daily_solved: Annotated[list[str], Meta(description="Games whose daily puzzle is solved.")]


class Insights(Record, frozen=True):
    """How you have played lately, in rated and unrated games, and how your puzzles go."""

    games: Annotated[list[GameInsight], Meta(description="Oldest first: up to 100 of each game.")]
    pending: Annotated[int, Meta(description="Games that wait for their review.")]
    accuracy: Annotated[float | None, Meta(description="Over all their decisions, from 0 to 1.")]
    luck: Annotated[float | None, Meta(description="What luck gave in a game, on average.")]
    themes: Annotated[list[ThemeInsight], Meta(description="The costliest first.")]
    puzzles: PuzzleProgress


def insights(learner: Learner, games: Collection[str], pending: int, now: Millis) -> Insights:
    reviews = [each for game in games for each in learner.progress(game).games]
    reviews.sort(key=lambda each: each.ended_at)
    accuracy = luck = None
    if reviews:
        decisions = sum(each.decisions for each in reviews)
        accuracy = round(sum(r.accuracy * r.decisions for r in reviews) / decisions, _DIGITS)
        luck = round(sum(each.luck for each in reviews) / len(reviews), _DIGITS)
    shown = [
        GameInsight(r.game, r.ended_at, r.rated, r.won, r.decisions, r.accuracy, r.skill, r.luck)
        for r in reviews
    ]
    return Insights(shown, pending, accuracy, luck, _themes(reviews), _puzzles(learner, games, now))


def _themes(reviews: Sequence[GameReviewed]) -> list[ThemeInsight]:
    found = []
    for theme, name in THEMES.items():
        if costs := [each for review in reviews for each in review.themes if each.theme == theme]:
            cost = round(sum(each.cost for each in costs), _DIGITS)
            found.append(ThemeInsight(theme, name, sum(each.moves for each in costs), cost))
    return sorted(found, key=lambda each: (each.cost, each.moves), reverse=True)


def _puzzles(learner: Learner, games: Collection[str], now: Millis) -> PuzzleProgress:
    progress, today = [learner.progress(game) for game in games], day_of(now)
    times = [own.due_at for each in progress for own in each.own.values()]
    resting = [time for time in times if time is not None and time > now]
    return PuzzleProgress(
        due=len(due_puzzles(learner, games, now)),
        resting=len(resting),
        learnt=times.count(None),
        next_due_at=min(resting, default=None),
        attempts=sum(each.attempts for each in progress),
        solved=sum(each.solved for each in progress),
        streak=learner.streak_on(today),
        daily_solved=[
            game
            for game, each in zip(games, progress, strict=True)
            if (puzzle := daily(game, today)) and day_of(each.solved_at.get(puzzle.id, 0)) == today
        ],
    )
