"""Works out every rating from the ledger, and compares the leaderboards with them."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from drey.audit.server.remote import Remote
from drey.audit.server.state import State
from drey.domain.ledger.entries import Closed, LedgerEntry
from drey.domain.ratings.fold import Standing, rate

PAGE = 100
_SPARE_PAGES = 10
_TOLERANCE = 0.0025
"""Machines may differ in the last place of a rating, since their `exp` may."""

_decode = msgspec.json.Decoder(Standing).decode


class Claim(Struct, frozen=True):
    """A line of a leaderboard."""

    handle: str
    rating: float
    deviation: float
    games: int

    def objection(self, standing: Standing | None) -> str | None:
        if standing is None:
            return f"{self.handle:.64} is shown at {self.rating}, and has no rated game"
        gaps = abs(self.rating - standing.rating), abs(self.deviation - standing.deviation)
        if self.games == standing.games and max(gaps) < _TOLERANCE:
            return None
        shown, right = (
            f"{each.rating} ± {each.deviation} after {each.games} games"
            for each in (self, standing)
        )
        return f"{self.handle:.64} is shown at {shown}, and the ledger gives {right}"


def take_result(state: State, index: int, entry: LedgerEntry) -> None:
    if not isinstance(entry, Closed) or not entry.rated:
        return
    known = ((seat.handle, _standing(state, entry.game, seat.handle)) for seat in entry.rated)
    standings = {handle: {entry.game: found} for handle, found in known if handle and found}
    rate(standings, entry)
    state.database.executemany(
        "REPLACE INTO standings VALUES (?, ?, ?, ?)",
        (
            (handle, entry.game, msgspec.json.encode(_bare(games[entry.game])), index)
            for handle, games in standings.items()
        ),
    )


class Leaderboard:
    """One reading of a game's leaderboard, kept on disk while the ledger is caught up with."""

    def __init__(self, remote: Remote, state: State, game: str) -> None:
        self._database = state.database
        self._game = game
        self._size = state.memory.size
        self._database.executescript(
            "DROP TABLE IF EXISTS claims;"
            " CREATE TEMP TABLE claims (handle, rating, deviation, games)"
        )
        query = "SELECT count(*) FROM standings WHERE game = ?"
        most = self._database.execute(query, [game]).fetchone()[0] // PAGE + _SPARE_PAGES
        for page in remote.pages(f"games/{game}/leaderboard", Claim, PAGE, most):
            rows = ((*msgspec.structs.astuple(claim)[:3], str(claim.games)) for claim in page)
            with self._database:
                self._database.executemany("INSERT INTO claims VALUES (?, ?, ?, ?)", rows)

    def compared(self) -> Iterator[tuple[Claim, str | None]]:
        """Each line with its objection, but for players who have played since it was read."""
        query = (
            "SELECT claims.*, json FROM claims LEFT JOIN standings"
            " ON game = ? AND standings.handle = claims.handle WHERE coalesce(entry, -1) < ?"
        )
        for handle, rating, deviation, games, text in self._database.execute(
            query, [self._game, self._size]
        ):
            claim = Claim(handle, rating, deviation, int(games))
            yield claim, claim.objection(text and _decode(text))

    def absent(self) -> Iterator[str]:
        query = (
            "SELECT handle FROM standings WHERE game = ? AND entry < ?"
            " AND handle NOT IN (SELECT handle FROM claims)"
        )
        return (handle for (handle,) in self._database.execute(query, [self._game, self._size]))


def _standing(state: State, game: str, handle: str | None) -> Standing | None:
    query = "SELECT json FROM standings WHERE game = ? AND handle = ?"
    return next((_decode(text) for (text,) in state.database.execute(query, [game, handle])), None)


def _bare(standing: Standing) -> Standing:
    """Without what only a profile shows."""
    return Standing(standing.kind, standing.rating, standing.deviation, standing.games)
