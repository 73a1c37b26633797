"""Games and moves as CSV, which pandas and spreadsheets open as they are."""

import codecs
import csv
import re
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from drey.audit.stats.games import Game, SeatPlayed
from drey.domain.catalog import GAMES
from drey.domain.terms import Millis
from drey.domain.words.lines import inert
from drey.files.atomic import BY_UMASK, written_whole

Row = Sequence[object]

_MOST_SEATS = max(game.max_seats for game in GAMES.values())
_OF_A_SEAT = SeatPlayed.__struct_fields__
GAME_COLUMNS = (
    *("number", "table", "game", "seats", "options"),
    *("rated", "tournament", "seeded"),
    *("created_at", "ended_at", "ending"),
    *("moves", "bot_moves", "bot_version", "first_seat"),
    *("head", "public_key"),
    *(f"{column}_{seat}" for seat in range(_MOST_SEATS) for column in _OF_A_SEAT),
)
MOVE_COLUMNS = (
    *("number", "table", "game", "ply", "version"),
    *("at", "seconds", "seat", "name", "player", "level"),
    *("by", "signed", "type", "move"),
    "won",
)

_LAST_SECOND = 253_402_300_799
"""Of the year 9999."""
# What a spreadsheet or pandas would read as a formula, a number, a date, a truth or nothing.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"(?![a-z2-7]{26}$)[\s\d!-/:-@\[-`{-~].*|(true|false|n/?a|nan|null|none|inf(inity)?)\s*"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d.*",
    re.IGNORECASE,
)


@contextmanager
def sheet(path: Path, columns: Row) -> Iterator[Callable[[Iterable[Row]], None]]:
    """With a byte-order mark, without which Excel takes UTF-8 for a local code page."""
    with written_whole(path, BY_UMASK) as file:
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
        writer.writerow(columns)
        yield writer.writerows


def game_rows(number: int, game: Game) -> Iterator[Row]:
    summary = game.summary
    row: list[object] = [
        *(number, as_text(summary.id), summary.game, len(game.seats), game.options),
        *(game.is_rated, as_text(game.tournament), summary.seeded),
        *(_moment(game.created_at), _moment(game.ended_at), summary.ending),
        *(summary.moves, summary.bot_moves, game.bot_version, game.first_seat),
        *(summary.head, summary.public_key),
    ]
    for seat in game.seats:
        row += [*_who(seat), seat.score, seat.rank, seat.won]
    yield row + [None] * (len(GAME_COLUMNS) - len(row))


def move_rows(number: int, game: Game) -> Iterator[Row]:
    table, seats = as_text(game.summary.id), [_who(seat) for seat in game.seats]
    for made in game.moves:
        yield (
            *(number, table, game.summary.game, made.ply, made.version),
            *(_moment(made.at), made.took / 1000, made.seat, *seats[made.seat]),
            *(made.by, made.is_signed, made.move["type"], msgspec.json.encode(made.move).decode()),
            game.seats[made.seat].won,
        )


def as_text(text: str | None) -> str | None:
    """Behind an apostrophe where it has to be. Taking one away always gives the text back."""
    if text and _NOT_TAKEN_AS_TEXT.fullmatch(unicodedata.normalize("NFKC", inert(text))):
        return f"'{inert(text)}"
    return text and inert(text)


def _who(seat: SeatPlayed) -> Row:
    return as_text(seat.name), as_text(seat.player), seat.level


def _moment(at: Millis) -> str:
    """In UTC, and in the one form that spreadsheets and pandas both take for a time."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(min(at // 1000, _LAST_SECOND)))
