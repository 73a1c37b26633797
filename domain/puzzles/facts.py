"""What can happen in a player's practice. These are a stored format."""

from drey.domain.advice import Theme, ThemeCost
from drey.domain.puzzles.puzzle import Answer, Json
from drey.domain.shapes import Record
from drey.domain.terms import Millis


class _Tagged(Record, frozen=True, tag_field="type"):
    pass


class PracticeBegan(_Tagged, frozen=True, tag="practice_began"):
    handle: str


class GameReviewed(_Tagged, frozen=True, tag="game_reviewed"):
    """The figures of a review's summary, which outlast the review."""

    table: str
    game: str
    ended_at: Millis
    rated: bool
    won: bool
    decisions: int
    accuracy: float
    skill: float
    luck: float
    themes: list[ThemeCost]


class PuzzleFound(_Tagged, frozen=True, tag="puzzle_found"):
    """A mistake of the player's own. The game up to `ply` is in its table's stream."""

    puzzle: str
    game: str
    table: str
    ply: int
    answer: Answer


class PuzzleAttempted(_Tagged, frozen=True, tag="puzzle_attempted"):
    puzzle: str
    game: str
    theme: Theme
    move: Json
    solved: bool


PracticeFact = PracticeBegan | GameReviewed | PuzzleFound | PuzzleAttempted
