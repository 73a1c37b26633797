"""Which puzzle a player should have next. `games` are those that are asked about."""

from collections.abc import Collection

from drey.domain.puzzles.learner import Learner, OwnPuzzle, day_of
from drey.domain.puzzles.puzzle import Puzzle
from drey.domain.puzzles.stock import daily, stock
from drey.domain.terms import Millis


def due_puzzles(learner: Learner, games: Collection[str], now: Millis) -> list[OwnPuzzle]:
    """The longest overdue first."""
    own = (each for game in games for each in learner.progress(game).own.values())
    due = (each for each in own if each.due_at is not None and each.due_at <= now)
    return sorted(due, key=lambda each: each.due_at or 0)


def daily_puzzle(games: Collection[str], now: Millis) -> Puzzle | None:
    """Several games take turns, day by day."""
    day = day_of(now)
    puzzles = [puzzle for game in games if (puzzle := daily(game, day))]
    return puzzles[day % len(puzzles)] if puzzles else None


def suited_puzzle(learner: Learner, games: Collection[str]) -> Puzzle | None:
    """From the stock of the game that is least practised, for the player's level in that game.

    Once all have been tried it is the one that was tried longest ago.
    """
    stocked = [game for game in games if stock(game)]
    played = [game for game in stocked if learner.progress(game).games]
    game = min(played or stocked, key=lambda game: learner.progress(game).attempts, default=None)
    if game is None:
        return None
    progress, puzzles = learner.progress(game), stock(game)
    best = min(
        puzzles,
        key=lambda id: (
            progress.tried.get(id, -1),
            abs(puzzles[id].answer.difficulty - progress.level),
        ),
    )
    return puzzles[best]
