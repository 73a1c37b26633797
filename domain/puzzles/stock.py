"""The puzzles that come with Drey: one file a game, which `drey.ai.advice.mining` writes."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from drey.domain.advice import Theme
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame
from drey.domain.puzzles.puzzle import Answer, Json, Puzzle, Setting, as_json
from drey.domain.table.local import LocalTable
from drey.domain.terms import Seat


class Row(msgspec.Struct, array_like=True):
    """A line of a file: a puzzle at the default options, with its moves as the game's codes."""

    seed: str
    seats: int
    first_seat: Seat
    moves: list[int]
    accepted: list[int]
    line: list[int]
    reason: str
    theme: Theme
    difficulty: float


def file_name(game: str) -> str:
    return f"{game}.puzzles.jsonl"


@cache
def stock(game: str) -> Mapping[str, Puzzle]:
    """By id, and in that order, which mixes grades and deals. Empty if the game comes with none."""
    file = files(__package__) / file_name(game)
    rows = msgspec.json.Decoder(Row).decode_lines(file.read_bytes()) if file.is_file() else []
    puzzles = sorted((_puzzle(game, row) for row in rows), key=lambda puzzle: puzzle.id)
    return {puzzle.id: puzzle for puzzle in puzzles}


def stock_puzzle(puzzle_id: str) -> Puzzle | None:
    return next(filter(None, (stock(game).get(puzzle_id) for game in GAMES)), None)


def daily(game: str, day: int) -> Puzzle | None:
    """Each comes up once before any comes again. `day` counts days, from whenever."""
    puzzles = list(stock(game).values())
    return puzzles[day % len(puzzles)] if puzzles else None


def _puzzle(game: str, row: Row) -> Puzzle:
    moves, accepted, line = (
        [_move(game, row.seats, code) for code in codes]
        for codes in (row.moves, row.accepted, row.line)
    )
    setting = Setting(game, row.seats, {}, row.first_seat, row.seed, moves)
    return Puzzle.at(setting, Answer(accepted, line, row.reason, row.theme, row.difficulty))


@cache
def _move(game: str, seats: int, code: int) -> Json:
    return as_json(_rules(game, seats).move_of(code))


@cache
def _rules(game: str, seats: int) -> AnyGame:
    return LocalTable.full(game, seats, None, seed=0).table.game
