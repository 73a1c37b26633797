"""A player's practice: all that its events add up to."""

from collections.abc import Mapping
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from drey.domain.puzzles import facts
from drey.domain.terms import Millis

MINUTE: Millis = 60_000
DAY: Millis = 1440 * MINUTE

INTERVALS = (1 * DAY, 3 * DAY, 7 * DAY, 21 * DAY)
"""How long an own puzzle rests after each success in a row. One more, and it is learnt."""
AFTER_A_FAILURE = 10 * MINUTE
"""The answer has just been shown, so an attempt before then would prove nothing."""
GAMES_KEPT = 100
"""Of each kind of game, insights cover the last so many."""

_FIRST_LEVEL = 0.1
_UP, _DOWN = 0.04, 0.1
"""Steps of the level, which settles where about seven puzzles in ten are solved."""


class OwnPuzzle(Struct, frozen=True):
    found: facts.PuzzleFound
    due_at: Millis | None
    """None once it is learnt."""
    successes: int = 0


class Progress(Struct, frozen=True):
    """In one kind of game."""

    games: tuple[facts.GameReviewed, ...] = ()
    """Oldest first."""
    own: Mapping[str, OwnPuzzle] = {}
    tried: Mapping[str, Millis] = {}
    """When each puzzle of the stock was last attempted."""
    solved_at: Mapping[str, Millis] = {}
    """When each puzzle of the stock was last solved."""
    level: float = _FIRST_LEVEL
    """The difficulty that suits the player."""
    attempts: int = 0
    solved: int = 0


class Learner(Struct, frozen=True):
    handle: str
    by_game: Mapping[str, Progress] = {}
    reviewed: frozenset[str] = frozenset()
    """The ids of tables."""
    streak: int = 0
    """The days in a row, up to `last_day`, on which a puzzle was solved."""
    last_day: int = -1

    def progress(self, game: str) -> Progress:
        return self.by_game.get(game) or Progress()

    def own_puzzle(self, puzzle_id: str) -> OwnPuzzle | None:
        found = (progress.own.get(puzzle_id) for progress in self.by_game.values())
        return next(filter(None, found), None)

    def streak_on(self, day: int) -> int:
        """It lasts through the day after the last success."""
        return self.streak if day - self.last_day <= 1 else 0


def day_of(at: Millis) -> int:
    """Days change at midnight in UTC."""
    return at // DAY


def evolve(learner: Learner | None, fact: facts.PracticeFact, at: Millis) -> Learner:
    if isinstance(fact, facts.PracticeBegan):
        return Learner(fact.handle)
    if learner is None:
        raise ValueError("practice begins with the player's handle")
    progress = learner.progress(fact.game)
    match fact:
        case facts.GameReviewed():
            games = sorted((*progress.games, fact), key=lambda game: game.ended_at)
            progress = replace(progress, games=tuple(games[-GAMES_KEPT:]))
            learner = replace(learner, reviewed=learner.reviewed | {fact.table})
        case facts.PuzzleFound():
            progress = replace(progress, own={**progress.own, fact.puzzle: OwnPuzzle(fact, at)})
        case facts.PuzzleAttempted():
            progress = _attempted(progress, fact, at)
            if fact.solved and (day := day_of(at)) > learner.last_day:
                learner = replace(learner, streak=learner.streak_on(day) + 1, last_day=day)
        case _:
            assert_never(fact)
    return replace(learner, by_game={**learner.by_game, fact.game: progress})


def _attempted(progress: Progress, attempt: facts.PuzzleAttempted, at: Millis) -> Progress:
    puzzle, solved = attempt.puzzle, attempt.solved
    progress = replace(progress, attempts=progress.attempts + 1, solved=progress.solved + solved)
    if (own := progress.own.get(puzzle)) is not None:
        return replace(progress, own={**progress.own, puzzle: _rescheduled(own, solved, at)})
    if puzzle not in progress.tried:
        level = progress.level + (_UP if solved else -_DOWN)
        progress = replace(progress, level=min(max(level, 0.0), 1.0))
    if solved:
        progress = replace(progress, solved_at={**progress.solved_at, puzzle: at})
    return replace(progress, tried={**progress.tried, puzzle: at})


def _rescheduled(own: OwnPuzzle, solved: bool, at: Millis) -> OwnPuzzle:
    if not solved:
        return OwnPuzzle(own.found, at + AFTER_A_FAILURE)
    if own.due_at is None or at < own.due_at:
        return own
    is_learnt = own.successes == len(INTERVALS)
    due_at = None if is_learnt else at + INTERVALS[own.successes]
    return OwnPuzzle(own.found, due_at, own.successes + 1)
