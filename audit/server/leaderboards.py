"""Compares a game's leaderboard, as it is served, with the ratings that the ledger gives."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import msgspec

from drey.audit.report import Unreadable
from drey.audit.server.context import RunContext, readings
from drey.audit.server.findings import Evidence
from drey.audit.server.findings_log import MOST_OF_A_KIND
from drey.audit.server.ratings import Line, decode_standing, misplaced
from drey.domain.ratings.model import MODEL

PAGE = 100
_SPARE_PAGES = 10
_MOST_NAMED = 20


class UnknownModel(Exception):
    def __init__(self, model: str | None) -> None:
        served = f"the rating model {model!r:.80}" if model else "no rating model"
        super().__init__(
            f"ratings were not checked: the server names {served}, and this Drey has {MODEL!r}"
        )


def check_leaderboard(context: RunContext, game: str, catch_up: Callable[[], object]) -> None:
    """A line is false only if it is so at every reading. Raises `UnknownModel`."""
    false: dict[str, tuple[Line, str]] | None = None
    for _ in readings():
        reading = _Reading(context, game)
        catch_up()
        earlier, false, agreed, placed = false, {}, 0, []
        for line, objection in reading.compared():
            if objection is None:
                agreed += 1
                placed += [line] * (line.place is not None)
            elif (earlier is None or line.handle in earlier) and len(false) < MOST_OF_A_KIND:
                false[line.handle] = line, objection
        if not false:
            break
    context.audit.ratings += agreed
    if missing := [*islice(reading.missing(), _MOST_NAMED)]:
        context.audit.warnings.append(
            f"the leaderboard of {game} leaves out {', '.join(missing)}"
            f"{' and maybe more' if len(missing) == _MOST_NAMED else ''},"
            " as it does players who deleted themselves"
        )
    if false:
        lines, objections = zip(*false.values(), strict=True)
        _accuse(context, game, "; ".join(objections), lines)
    elif pair := misplaced(placed):
        objection = "{0.handle}, at {0.rating}, is placed above {1.handle}, at {1.rating}"
        _accuse(context, game, objection.format(*pair), pair)


def _accuse(context: RunContext, game: str, objection: str, lines: tuple[Line, ...]) -> None:
    served = [{"game": game, **msgspec.structs.asdict(line)} for line in lines]
    detail = f"at {game}, {objection}"
    context.findings_log.file(Evidence(kind="rating", detail=detail, served=served, model=MODEL))


class _Reading:
    """All of a leaderboard's pages, kept on disk while the ledger is caught up with."""

    def __init__(self, context: RunContext, game: str) -> None:
        self._remote = context.remote
        self._database = context.state.database
        self._game = game
        self._size = context.state.metadata.size
        self._database.executescript(
            "DROP TABLE IF EXISTS lines; CREATE TEMP TABLE lines (handle, json)"
        )
        for page in self._pages():
            rows = ((line.handle, msgspec.json.encode(line)) for line in page)
            with self._database:
                self._database.executemany("INSERT INTO lines VALUES (?, ?)", rows)

    def compared(self) -> Iterator[tuple[Line, str | None]]:
        """Each line with its objection, but for players who have played since it was read."""
        query = (
            "SELECT lines.json, standings.json FROM lines LEFT JOIN standings"
            " ON game = ? AND standings.handle = lines.handle WHERE coalesce(entry, -1) < ?"
        )
        for served, standing in self._database.execute(query, [self._game, self._size]):
            line = msgspec.json.decode(served, type=Line)
            yield line, line.objection(standing and decode_standing(standing))

    def missing(self) -> Iterator[str]:
        """The handles that have a rating, and no line."""
        query = (
            "SELECT handle FROM standings WHERE game = ? AND entry < ?"
            " AND handle NOT IN (SELECT handle FROM lines)"
        )
        return (handle for (handle,) in self._database.execute(query, [self._game, self._size]))

    def _pages(self) -> Iterator[list[Line]]:
        path = f"games/{self._game}/leaderboard"
        query = "SELECT count(*) FROM standings WHERE game = ?"
        most = self._database.execute(query, [self._game]).fetchone()[0] // PAGE + _SPARE_PAGES
        # Another model may give the lines another shape.
        for page in self._remote.pages(path, dict[str, Any], PAGE, most):
            if page.model != MODEL:
                raise UnknownModel(page.model)
            try:
                yield msgspec.convert(page.items, list[Line])
            except msgspec.ValidationError as error:
                raise Unreadable(f"/v1/{path}: this is no answer of Drey's: {error}") from error
