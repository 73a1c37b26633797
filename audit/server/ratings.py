"""Works out every rating from the copy of the ledger, and says where a served one differs."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.audit.server.entries import entry_in
from drey.audit.server.state import State
from drey.domain.ledger.entries import Closed, LedgerEntry
from drey.domain.ratings.fold import Standing, rate
from drey.domain.ratings.model import MODEL

_TOLERANCE = 0.0025
"""Machines may differ in the last place of a rating, since their `pow` may."""

decode_standing = msgspec.json.Decoder(Standing).decode


class Line(Struct, frozen=True):
    """A player, as a leaderboard shows them."""

    handle: str
    rating: float
    deviation: float
    games: int
    provisional: bool
    place: int | None

    def objection(self, standing: Standing | None) -> str | None:
        shown = f"{self.handle:.64} is shown"
        if standing is None:
            return f"{shown} at {self.rating}, and has no rated game"
        gaps = abs(self.rating - standing.rating), abs(self.deviation - standing.deviation)
        if self.games != standing.games or max(gaps) >= _TOLERANCE:
            served, right = (
                f"{each.rating} ± {each.deviation} after {each.games} games"
                for each in (self, standing)
            )
            return f"{shown} at {served}, and the ledger gives {right}"
        if {self.provisional, self.place is None} != {standing.is_provisional}:
            if standing.is_provisional:
                return f"{shown} as settled or with a place, and the rating is provisional"
            return f"{shown} as provisional or with no place, and the rating is settled"
        return None


def misplaced(lines: Sequence[Line]) -> tuple[Line, Line] | None:
    """Two players of whom the first has the better place, and the lower rating."""
    by_place = sorted((line for line in lines if line.place is not None), key=_place)
    return next(((a, b) for a, b in pairwise(by_place) if a.rating < b.rating), None)


def take_result(state: State, index: int, entry: LedgerEntry) -> None:
    if not isinstance(entry, Closed) or not entry.rated:
        return
    game = entry.game
    known = ((seat.handle, standing_of(state, game, seat.handle)) for seat in entry.rated)
    standings = {handle: {game: found} for handle, found in known if handle and found}
    rate(standings, entry)
    # Only a profile shows the history and the record against each level.
    state.database.executemany(
        "REPLACE INTO standings VALUES (?, ?, ?, ?)",
        (
            (handle, game, msgspec.json.encode(replace(games[game], against={}, history=[])), index)
            for handle, games in standings.items()
        ),
    )


def use_current_model(state: State) -> None:
    """Works all ratings out again, if the folder's are those of another model."""
    if state.metadata.model == MODEL:
        return
    with state.transaction():
        state.database.execute("DELETE FROM standings")
        for index, content in enumerate(state.entries()):
            if not isinstance(entry := entry_in(content), str):
                take_result(state, index, entry)
        state.metadata.model = MODEL


def standing_of(state: State, game: str, handle: str | None) -> Standing | None:
    query = "SELECT json FROM standings WHERE game = ? AND handle = ?"
    found = state.database.execute(query, [game, handle]).fetchone()
    return decode_standing(found[0]) if found else None


def _place(line: Line) -> tuple[int | None, float]:
    return line.place, -line.rating
